"""Random lives of several actors, checked against a model that is a few lists."""

import json
import os
import re
from dataclasses import dataclass, field

from backstory.processing import nudges
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.support import leftovers
from tests.support.api import process, skip_waits, user
from tests.support.erasing import exported, history, marker, remembered
from tests.support.facts import restate

ACTORS = ["u_1", "ux1", "U_1"]
SESSIONS = ["s", "t"]
# Weighted, so that one session grows long enough to be summarised.
actors = st.sampled_from(ACTORS[:1] * 2 + ACTORS)
sessions = st.sampled_from(SESSIONS[:1] + SESSIONS)
choices = st.integers(0, 1000)


@dataclass
class Message:
    actor_id: str
    session_id: str | None
    word: str
    id: str
    event_id: str
    label: int
    erased: bool = False
    cleared: bool = False

    @property
    def text(self):
        return f"I keep a small green notebook by the kitchen window, and its name is {self.word}."


@dataclass
class Model:
    messages: list = field(default_factory=list)
    gone: set = field(default_factory=set)

    def of(self, actor_id, session_id=None):
        return [m for m in self.messages if m.actor_id == actor_id and session_id in (None, m.session_id)]

    def history(self, actor_id, session_id):
        return [m for m in self.of(actor_id, session_id) if not m.cleared]

    def words(self, actor_id):
        return {m.word for m in self.of(actor_id) if not m.erased}

    def erase(self, messages, placeholders=True):
        self.gone.update(m.word for m in messages)
        for message in messages:
            message.erased = True
            if not placeholders:
                self.messages.remove(message)


class Lives(RuleBasedStateMachine):
    def __init__(self, api):
        super().__init__()
        self.api, self.model = api, Model()
        self.calls, self.exports = [], [[]]

    @rule(
        actor_id=actors,
        session_id=sessions | st.none(),
        count=st.integers(1, 5),
        label=st.integers(0, 2),
        settle=st.booleans(),
    )
    def add(self, actor_id, session_id, count, label, settle):
        new = [Message(actor_id, session_id, marker(), "", "", label) for _ in range(count)]
        call = {"actor_id": actor_id, "session_id": session_id, "idempotency_key": str(len(self.calls))}
        call |= {"turns": [user(m.text) for m in new], "metadata": {"label": label}, "occurred_at": f"202{label}-06-01"}
        added = self.api.add(**call)
        for message, message_id in zip(new, added["message_ids"], strict=True):
            message.id, message.event_id = message_id, added["event_id"]
        self.model.messages += new
        self.calls.append(call)
        if settle:
            process()

    @precondition(lambda self: self.calls)
    @rule(choice=choices)
    def redeliver(self, choice):
        call = self.calls[choice % len(self.calls)]
        assert self.api.add(**call)["replayed"]
        if self.model.words(call["actor_id"]):
            key = leftovers.actor_key(self.api, call["actor_id"])
            nudges.send([nudges.Nudge(job, key) for job in ("facts", "turns", "turns")])
        process()

    @rule(actor_id=actors, session_id=sessions, end=st.booleans())
    def compact(self, actor_id, session_id, end):
        answer = self.api.session_get(actor_id=actor_id, session_id=session_id, limit_chars=300)
        assert self.known_words(answer["items"]) <= {
            m.word for m in self.model.history(actor_id, session_id) if not m.erased
        }
        if end:
            self.api.session_end(actor_id=actor_id, session_id=session_id)

    @rule(actor_id=actors, session_id=sessions)
    def pop(self, actor_id, session_id):
        newest = self.model.history(actor_id, session_id)[-1:]
        popped = self.api.session_pop(actor_id=actor_id, session_id=session_id)["message"]
        assert [m.id for m in newest] == ([popped["message_id"]] if popped else [])
        self.model.erase(newest, placeholders=False)

    @rule(actor_id=actors, session_id=sessions)
    def clear(self, actor_id, session_id):
        self.api.session_clear(actor_id=actor_id, session_id=session_id)
        for message in self.model.of(actor_id, session_id):
            message.cleared = True

    @precondition(lambda self: self.model.messages)
    @rule(
        choice=choices,
        kind=st.sampled_from(["message_ids", "event_ids", "contains", "filter", "before", "all"]),
        narrowed=st.booleans(),
    )
    def delete(self, choice, kind, narrowed):
        example = self.model.messages[choice % len(self.model.messages)]
        value, selects = {
            "message_ids": ([example.id], lambda m: m is example),
            "event_ids": ([example.event_id], lambda m: m.event_id == example.event_id),
            "contains": (example.word.upper(), lambda m: m is example),
            "filter": ({"label": example.label}, lambda m: m.label == example.label),
            "before": (f"202{example.label}-01-01", lambda m: m.label < example.label),
            "all": (True, lambda m: True),
        }[kind]
        narrowing = {"session_id": example.session_id} if narrowed and example.session_id else {}
        selected = list(filter(selects, self.model.of(example.actor_id, **narrowing)))
        self.exports.append(exported(self.api))
        answer = self.api.delete(actor_id=example.actor_id, selector={kind: value}, reason="test", **narrowing)
        assert answer["deleted"]["messages"] == sum(not m.erased for m in selected)
        self.model.erase(selected, placeholders=kind != "all")

    @rule(choice=choices)
    def restore(self, choice):
        self.exports.append(exported(self.api))
        self.api.restore(records=self.exports[choice % len(self.exports)])

    @invariant()
    def each_actor_has_its_own_turns_once_and_nothing_else(self):
        for actor_id in ACTORS:
            assert self.known_words(exported(self.api, actor_id=actor_id)) == self.model.words(actor_id)
            for session_id in SESSIONS:
                expected = ["[erased]" if m.erased else m.text for m in self.model.history(actor_id, session_id)]
                assert history(self.api, session_id, actor_id) == expected

    def teardown(self):
        skip_waits()
        for actor_id in ACTORS:
            texts = [m.text for m in self.model.of(actor_id) if not m.erased]
            assert remembered(self.api, actor_id) == sorted(texts + [f"Noted: {text}" for text in texts])
        assert leftovers.holders(*self.model.gone) == set()
        self.api.delete_namespace(name=self.api.namespace, reason="test")

    def known_words(self, value):
        return set(re.findall(r"[a-z]+", json.dumps(value))) & ({m.word for m in self.model.messages} | self.model.gone)


def test_no_actor_sees_anothers_data_nothing_is_lost_or_doubled_and_nothing_erased_returns(admin, model):
    def summarise_or_extract(request):
        if "response_format" in request:
            return restate(request)
        return " ".join(re.findall(r"\b[a-z]{10}ing\b", request["messages"][-1]["content"])[:4]) or "Nothing."

    model.default = summarise_or_extract
    run_state_machine_as_test(
        lambda: Lives(admin.new_namespace(model_spec={"llm": model.name})),
        settings=settings(max_examples=int(os.environ.get("LIVES", 3)), stateful_step_count=25),
    )
