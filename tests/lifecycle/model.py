"""What several actors must hold, as a few lists, and what each selector takes of that."""

import json
import re
from dataclasses import dataclass, field
from uuid import UUID

from backstory.memories.models import turn_memory_id
from tests.support.erasing import marker

ACTORS = ["u_1", "ux1", "U_1"]
SESSIONS = ["s", "t"]
# What users say more than once.
FOODS = ["peanuts", "shellfish"]
DOCUMENTS = ["menu", "rota"]
SELECTORS = ["message", "event", "memory", "document", "word", "food", "filter", "before", "since", "range", "all"]
# A document is dated when it is put, which is after every label's date.
NOW = 9


def allergy(food):
    return f"The user is allergic to {food}."


def date(label):
    return f"202{label}-06-01"


@dataclass
class Message:
    actor_id: str
    session_id: str | None
    agent_id: str | None
    label: int
    call: int
    food: str | None
    document_id: str | None = None
    word: str = field(default_factory=marker)
    id: str = ""
    event_id: str = ""
    erased: bool = False
    cleared: bool = False

    @property
    def text(self):
        if self.food:
            return f"I am allergic to {self.food}. Signed, {self.word}."
        return f"I keep a small green notebook by the kitchen window, and its name is {self.word}."

    @property
    def fact(self):
        return allergy(self.food) if self.food else f"Noted: {self.text}"

    @property
    def year(self):
        return NOW if self.document_id else self.label

    @property
    def metadata(self):
        return {"label": self.label, "call": self.call}


def deletion_like(example, kind, narrowed_by):
    """A selector and a narrowing that are made from a message, and a function that says which messages they take."""
    label, food, document_id = example.label, example.food or FOODS[0], example.document_id or DOCUMENTS[0]
    selector, selects = {
        "message": ({"message_ids": [example.id]}, lambda m: m.id == example.id),
        "event": ({"event_ids": [example.event_id]}, lambda m: m.call == example.call),
        "memory": ({"ids": [str(turn_memory_id(UUID(example.id)))]}, lambda m: m.id == example.id),
        "document": ({"document_ids": [document_id]}, lambda m: m.document_id == document_id),
        "word": ({"contains": example.word.upper()}, lambda m: m.id == example.id),
        "food": ({"contains": food}, lambda m: m.food == food),
        "filter": ({"filter": {"label": label}}, lambda m: m.label == label),
        "before": ({"before": date(label)}, lambda m: m.year < label),
        "since": ({"since": date(label)}, lambda m: m.year >= label),
        "range": ({"since": date(label), "before": date(label + 1)}, lambda m: m.year == label),
        "all": ({"all": True}, lambda m: True),
    }[kind]
    narrowing = {name: getattr(example, name) for name in narrowed_by if getattr(example, name)}
    if kind == "all":
        # Which sessions go with an agent is more than this model knows.
        narrowing.pop("agent_id", None)
    scope = narrowing | {"actor_id": example.actor_id}
    return selector, narrowing, lambda m: selects(m) and scope.items() <= vars(m).items()


@dataclass
class Model:
    messages: list = field(default_factory=list)
    # Every message that there ever was, for steps to pick from.
    ever: list = field(default_factory=list)
    gone: set = field(default_factory=set)

    def of(self, actor_id, session_id=None, agent_id=None):
        return [
            m
            for m in self.messages
            if m.actor_id == actor_id and session_id in (None, m.session_id) and agent_id in (None, m.agent_id)
        ]

    def history(self, actor_id, session_id):
        return [m for m in self.of(actor_id, session_id) if not m.cleared]

    def live(self, actor_id=None):
        return [m for m in self.messages if not m.erased and actor_id in (None, m.actor_id)]

    def facts(self, actor_id):
        """Each fact's wording, with the messages that still state it."""
        live = [m for m in self.live(actor_id) if not m.document_id]
        return {m.fact: [source for source in live if source.fact == m.fact] for m in live}

    def document_ids(self):
        return {(m.actor_id, m.document_id) for m in self.live() if m.document_id}

    def words_in(self, value):
        return set(re.findall(r"[a-z]+", json.dumps(value))) & {m.word for m in self.ever}

    def pick(self, random):
        """Mostly a source of a fact that has several, or else a live message."""
        shared = [m for a in ACTORS for sources in self.facts(a).values() if len(sources) > 1 for m in sources]
        return random.choice(random.choice([shared, shared, self.live(), self.ever]) or self.live() or self.ever)

    def erase(self, messages, placeholders=True):
        self.gone.update(m.word for m in messages)
        for message in messages:
            message.erased = True
            if not placeholders:
                self.messages.remove(message)
