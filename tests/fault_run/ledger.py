"""What the service must hold, going by the calls that it has acknowledged."""

import itertools
import math
import re
import threading
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import Enum, auto

from backstory.text import terms
from tests.fault_run.feed import Follower

WORD = re.compile(r"zq\d{7}k")
PHRASE = "I posted parcel {}."
# It shares no word with PHRASE, or a retraction would take it for an echo.
REPLY = "Your receipt says {}."
FACT = f"Noted: {PHRASE}"

_FIRST_DAY = datetime(2020, 1, 1, tzinfo=UTC)


@dataclass(eq=False)
class Word:
    """Stands in one turn, one call's metadata or one part of a document, so wherever it is seen, it tells whose."""

    number: int
    owner: "Actor"
    erased_at: float = math.inf
    retracted_at: float = math.inf

    def __str__(self):
        return f"zq{self.number:07}k"

    @property
    def term(self):
        return terms.number(str(self))

    @property
    def is_erased(self):
        return self.erased_at < math.inf

    @property
    def is_retracted(self):
        return self.retracted_at < math.inf


@dataclass(eq=False)
class Turn:
    word: Word
    role: str
    label: Word
    """In the metadata and the idempotency key of its call."""
    seq: int
    event_id: str | None = None
    message_id: str | None = None

    @property
    def text(self):
        return (PHRASE if self.role == "user" else REPLY).format(self.word)

    @property
    def occurred_at(self):
        return (_FIRST_DAY + timedelta(minutes=self.word.number)).isoformat()

    @property
    def as_sent(self):
        return {"role": self.role, "content": self.text, "occurred_at": self.occurred_at}


class Style(Enum):
    """How a session is written."""

    PLAIN = auto()
    QUEUED = auto()
    """Through SQS, so its newest turns may be yet to arrive."""
    TALK = auto()
    """One turn a call, with a prompt for each question."""
    HELD = auto()
    """Likewise, by an application that sends its whole history."""


@dataclass(eq=False)
class Session:
    style: Style
    turns: list = field(default_factory=list)
    last_seq: int = 0
    copy: list = field(default_factory=list)
    """The turns that the application holds, erased ones too."""
    last_prompt: dict | None = None
    prompts: dict = field(default_factory=dict)
    """For each reply, its seq and the messages of its prompt."""

    @property
    def words(self):
        return {word for turn in self.turns for word in (turn.word, turn.label)}

    def erase(self, leaving):
        """A call's label goes with the last of its turns."""
        before, leaving = self.words, set(leaving)
        self.turns = [turn for turn in self.turns if turn not in leaving]
        erase(before - self.words)


@dataclass
class Document:
    words: list

    @property
    def title(self):
        return f"Parcel {self.words[0]}"

    @property
    def text(self):
        return "\n\n".join(map(PHRASE.format, self.words[1:]))


@dataclass(eq=False)
class Actor:
    namespace: str
    actor_id: str
    has_facts: bool = False
    sessions: dict = field(default_factory=dict)
    documents: dict = field(default_factory=dict)
    last_export: list = field(default_factory=list)

    @property
    def scope(self):
        return {"namespace": self.namespace, "actor_id": self.actor_id}

    @property
    def is_visitor(self):
        return self.actor_id.startswith("visitor")

    @property
    def turns(self):
        return [turn for session in list(self.sessions.values()) for turn in session.turns]

    @property
    def remembered(self):
        return [turn for turn in self.turns if not turn.word.is_retracted]


def erase(words):
    now = time.monotonic()
    for word in words:
        word.erased_at = now


class Ledger:
    """Two calls whose order would change the result never overlap, so each has only one right outcome."""

    def __init__(self, first_number=1):
        self.actors = []
        self.words = {}
        self.counts = Counter()
        self.followers = defaultdict(Follower)
        """By namespace."""
        self._numbers = itertools.count(first_number)
        self._terms = set()
        self._changed = threading.Condition()
        self._shared, self._alone = Counter(), set()

    def actors_of(self, namespace):
        return [actor for actor in self.actors if actor.namespace == namespace]

    def count(self, name, amount=1):
        with self._changed:
            self.counts[name] += amount

    def new_number(self):
        return next(self._numbers)

    def new_word(self, owner):
        """Its keyword term is its own, and negative, so that no counter or key in a table can be taken for it."""
        with self._changed:
            word = Word(self.new_number(), owner)
            while word.term >= -1 or word.term in self._terms:
                word = Word(self.new_number(), owner)
            self._terms.add(word.term)
            self.words[str(word)] = word
        return word

    @contextmanager
    def claim(self, shared=(), alone=()):
        """Waits until nobody has any of these alone, and nobody shares those that are wanted alone."""

        def is_free():
            return self._alone.isdisjoint([*shared, *alone]) and not any(self._shared[thing] for thing in alone)

        with self._changed:
            self._changed.wait_for(is_free)
            self._shared.update(shared)
            self._alone.update(alone)
        try:
            yield
        finally:
            with self._changed:
                self._shared.subtract(shared)
                self._alone.difference_update(alone)
                self._changed.notify_all()
