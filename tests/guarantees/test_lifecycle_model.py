"""Random lives of several actors, checked against a model that is a few lists."""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from uuid import UUID

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from backstory.db.connection import connection
from backstory.memories.models import turn_memory_id
from backstory_local import poller
from backstory_local.template import load_template
from tests.support import leftovers
from tests.support.api import process, skip_waits, sweep, user
from tests.support.erasing import erase, exported, history, marker, remembered
from tests.support.facts import confirms, fact, facts_of, says, shown

ACTORS = ["u_1", "ux1", "U_1"]
SESSIONS = ["s", "t"]
# What users say more than once.
FOODS = ["peanuts", "shellfish"]
DOCUMENTS = ["menu", "rota"]
SELECTORS = ["message", "event", "memory", "document", "word", "food", "filter", "before", "since", "range", "all"]
# A document is dated when it is put, which is after every label's date.
NOW = 9
RETENTION = {"days": 30}
# Weighted, so that one session grows long enough to be summarised.
actors = st.sampled_from(ACTORS[:1] * 3 + ACTORS)
sessions = st.sampled_from(SESSIONS[:1] + SESSIONS)
agents = st.sampled_from(["a", "b"])
labels = st.integers(0, 2)
documents = st.sampled_from(DOCUMENTS[:1] + DOCUMENTS)
pairs = st.permutations(ACTORS).map(lambda order: order[:2])
narrowings = st.sampled_from([(), ("session_id",), ("agent_id",), ("session_id", "agent_id")])
page_sizes = st.sampled_from([2, 5, 1000])
choices = st.integers(0, 1000)


def allergy(food):
    return f"The user is allergic to {food}."


def date(label):
    return f"202{label}-06-01"


def summarise_or_extract(request):
    """Each turn gives a fact of its own, but for one about a food, which states that allergy or says it again."""
    if "response_format" not in request:
        return " ".join(re.findall(r"\b[a-z]{10}ing\b", request["messages"][-1]["content"])[:4]) or "Nothing."
    items = []
    for turn in shown(request)["new"]:
        food = next((food for food in FOODS if food in turn["text"]), None)
        if food and any(food in known for known in shown(request)["known"].values()):
            items.append(confirms(food, source=turn["id"]))
        else:
            items.append(fact(allergy(food) if food else f"Noted: {turn['text']}", source=turn["id"]))
    return says(*items)(request)


def expire(event_id):
    """Its date is put back afterwards, or what is left of it would seem older than deletions that came before it."""
    move = "UPDATE backstory.events SET created_at = created_at + make_interval(days => %s) WHERE id = %s"
    connection().execute(move, [-365, event_id])
    sweep()
    connection().execute(move, [365, event_id])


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


def texts_in(records):
    """Of turns and documents, with repeats."""
    live = (record["message"] for record in records if record["type"] == "message" and not record["erased"])
    return sorted(message.get("content") or message["text"] for message in live)


def restore_in_pages(api, records, size):
    answers = [api.restore(records=records[start : start + size]) for start in range(0, len(records), size)]
    return sum(answer["restored"] for answer in answers)


@dataclass
class Model:
    messages: list = field(default_factory=list)
    # Every message that there ever was, for rules to pick from.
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

    def pick(self, choice):
        """Most choices are a source of a fact that has several, if there is one."""
        shared = [m for a in ACTORS for sources in self.facts(a).values() if len(sources) > 1 for m in sources]
        among = shared if shared and choice % 4 < 3 else self.ever
        return among[choice // 4 % len(among)]

    def erase(self, messages, placeholders=True):
        self.gone.update(m.word for m in messages)
        for message in messages:
            message.erased = True
            if not placeholders:
                self.messages.remove(message)


class Lives(RuleBasedStateMachine):
    def __init__(self, new_namespace):
        super().__init__()
        self.new_namespace, self.api, self.model = new_namespace, new_namespace(), Model()
        self.numbers, self.calls = count(), []
        # Each export so far, with copies of the messages that were live in it.
        self.exports = []
        # Both actors of a merge may have stated one fact, and each one's stays.
        self.has_merged = False
        # The actor of the last step, and whether the processor has caught up since.
        self.actor_id, self.settled = ACTORS[0], True

    @initialize(first=labels, second=labels, settle=st.booleans(), data=st.data())
    def say_one_thing_in_two_sessions_and_export_it(self, first, second, settle, data):
        self.add(ACTORS[0], "s", "a", 2, first, FOODS[0], settle)
        self.put_document(ACTORS[0], DOCUMENTS[0], second, settle=False)
        self.add(ACTORS[1], "s", "a", 1, first, None, settle=False)
        self.add(ACTORS[0], "t", "b", 1, second, FOODS[0], True)
        self.export_between_writes(4, data)

    @rule(session_id=sessions | st.none(), agent_id=agents, label=labels)
    def say_it_again(self, session_id, agent_id, label):
        self.add(ACTORS[0], session_id, agent_id, 1, label, FOODS[0], settle=True)

    @rule(choice=choices, settle=st.booleans())
    def erase_one_message(self, choice, settle):
        self.delete(choice, "message", (), settle)

    @rule(
        actor_id=actors,
        session_id=sessions | st.none(),
        agent_id=agents,
        count=st.integers(1, 4),
        label=labels,
        food=st.sampled_from([*FOODS, None]),
        settle=st.booleans(),
    )
    def add(self, actor_id, session_id, agent_id, count, label, food, settle):
        number = next(self.numbers)
        new = [Message(actor_id, session_id, agent_id, label, number, about) for about in [None] * (count - 1) + [food]]
        call = {"actor_id": actor_id, "session_id": session_id, "agent_id": agent_id, "idempotency_key": str(number)}
        call |= {"turns": [user(m.text) for m in new], "metadata": new[0].metadata, "occurred_at": date(label)}
        added = self.api.add(**call)
        for message, message_id in zip(new, added["message_ids"], strict=True):
            message.id, message.event_id = message_id, added["event_id"]
        self.model.messages += new
        self.model.ever += new
        self.calls.append(call)
        self.changed(actor_id, settle)

    @rule(actor_id=actors, document_id=documents, label=labels, settle=st.booleans())
    def put_document(self, actor_id, document_id, label, settle):
        new = Message(actor_id, None, None, label, next(self.numbers), None, document_id)
        put = self.api.put_document(actor_id=actor_id, document_id=document_id, text=new.text, metadata=new.metadata)
        (stored,) = (r for r in exported(self.api, actor_id=actor_id) if r.get("event_id") == put["event_id"])
        new.id, new.event_id = stored["id"], put["event_id"]
        self.model.erase([m for m in self.model.live(actor_id) if m.document_id == document_id])
        self.model.messages.append(new)
        self.model.ever.append(new)
        self.changed(actor_id, settle)

    @rule(actor_id=actors, session_id=sessions | st.none(), value=labels | st.none())
    def change_the_profile(self, actor_id, session_id, value):
        """The model holds no entries. Round trips and restores compare them."""
        entry = {"actor_id": actor_id, "key": "k"} | ({"session_id": session_id} if session_id else {})
        if value is None:
            self.api.profile_delete(**entry)
        else:
            self.api.profile_set(**entry, value=value)

    @rule(pair=pairs, settle=st.booleans())
    def merge(self, pair, settle):
        source, into = pair
        renamed = self.api.merge_actors(source=source, into=into)["renamed"]
        new_names = {(each["kind"], each["old"]): each["new"] for each in renamed}
        for m in self.model.ever:
            if m.actor_id == source:
                m.actor_id = into
                m.session_id = new_names.get(("session", m.session_id), m.session_id)
                m.document_id = new_names.get(("document", m.document_id), m.document_id)
        self.has_merged = True
        self.changed(into, settle)

    @precondition(lambda self: self.calls)
    @rule(choice=choices)
    def replay(self, choice):
        call = self.calls[choice % len(self.calls)]
        response = self.api.call("add", **call)
        assert (response.status, response.json()["replayed"]) == (202, True)
        self.actor_id = call["actor_id"]

    @precondition(lambda self: self.calls)
    @rule(choice=choices)
    def reuse_a_key(self, choice):
        call = self.calls[choice % len(self.calls)]
        self.api.refused(409, "add", **call | {"turns": [user("Something else.")]})
        self.actor_id = call["actor_id"]

    @rule()
    def deliver_twice(self):
        for consumer in load_template().consumers.values():
            if messages := poller.receive(consumer, 0):
                poller.deliver(consumer, messages)
                poller.deliver(consumer, messages)
        self.changed(self.actor_id, settle=True)

    @rule(actor_id=actors, session_id=sessions, end=st.booleans())
    def compact(self, actor_id, session_id, end):
        answer = self.api.session_get(actor_id=actor_id, session_id=session_id, limit_chars=300)
        assert self.known_words(answer["items"]) <= {
            m.word for m in self.model.history(actor_id, session_id) if not m.erased
        }
        if end:
            self.api.session_end(actor_id=actor_id, session_id=session_id)
        self.actor_id = actor_id

    @rule(actor_id=actors, session_id=sessions, settle=st.booleans())
    def pop(self, actor_id, session_id, settle):
        newest = self.model.history(actor_id, session_id)[-1:]
        popped = self.api.session_pop(actor_id=actor_id, session_id=session_id)["message"]
        assert [m.id for m in newest] == ([popped["message_id"]] if popped else [])
        self.model.erase(newest, placeholders=False)
        self.changed(actor_id, settle)

    @rule(actor_id=actors, session_id=sessions)
    def clear(self, actor_id, session_id):
        self.api.session_clear(actor_id=actor_id, session_id=session_id)
        for message in self.model.of(actor_id, session_id):
            message.cleared = True
        self.actor_id = actor_id

    @rule(choice=choices, kind=st.sampled_from(SELECTORS), narrowed_by=narrowings, settle=st.booleans())
    def delete(self, choice, kind, narrowed_by, settle):
        example = self.model.pick(choice)
        if kind == "memory":
            process()
        selector, narrowing, takes = deletion_like(example, kind, narrowed_by)
        selected = list(filter(takes, self.model.messages))
        deleted = erase(self.api, selector, example.actor_id, **narrowing)
        assert deleted.get("messages", 0) == sum(not m.erased for m in selected)
        self.model.erase(selected, placeholders=kind != "all")
        self.changed(example.actor_id, settle)

    @rule(choice=choices)
    def delete_a_fact(self, choice):
        example = self.model.pick(choice)
        process()
        if ids := [found["id"] for found in facts_of(self.api, example.actor_id) if found["content"] == example.fact]:
            sources = self.model.facts(example.actor_id)[example.fact]
            assert erase(self.api, {"ids": ids}, example.actor_id)["messages"] == len(sources)
            self.model.erase(sources)
        self.changed(example.actor_id, settle=True)

    @rule(choice=choices, settle=st.booleans())
    def grow_old(self, choice, settle):
        example = self.model.pick(choice)
        expire(example.event_id)
        self.model.erase([m for m in self.model.messages if m.call == example.call])
        self.changed(example.actor_id, settle)

    @rule(choice=choices, size=page_sizes, settle=st.booleans())
    def restore(self, choice, size, settle):
        records, _ = self.exports[-1 - choice % len(self.exports)]
        restore_in_pages(self.api, records, size)
        self.changed(self.actor_id, settle)

    @rule(size=page_sizes)
    def delete_the_namespace_and_restore_it(self, size):
        process()
        records, config = exported(self.api), self.api.init(name=self.api.namespace)["config"]
        self.api.delete_namespace(name=self.api.namespace, reason="test")
        self.api.init(name=self.api.namespace, config=config)
        restore_in_pages(self.api, records, size)
        by_actor = partial(sorted, key=lambda record: record["actor_id"])
        assert by_actor(exported(self.api)) == by_actor(records), "a round trip lost what nobody erased"
        # The keys of erased calls, and those that a merge moved, went with the namespace.
        self.calls = []
        self.changed(self.actor_id, settle=True)

    @rule(choice=choices, kind=st.sampled_from(SELECTORS), narrowed_by=narrowings, pair=pairs, size=page_sizes)
    def delete_then_merge_and_make_a_round_trip(self, choice, kind, narrowed_by, pair, size):
        """Chance alone seldom puts these three in a row."""
        into = self.model.pick(choice).actor_id
        self.delete(choice, kind, narrowed_by, settle=False)
        self.merge([next(each for each in pair if each != into), into], settle=False)
        self.delete_the_namespace_and_restore_it(size)

    @rule(
        choice=choices,
        deletions=st.lists(st.tuples(choices, st.sampled_from(SELECTORS), narrowings), max_size=2),
        size=page_sizes,
    )
    def restore_into_another_namespace(self, choice, deletions, size):
        records, live = self.exports[-1 - choice % len(self.exports)]
        target, left = self.new_namespace(), live
        for place, kind, narrowed_by in deletions if live else ():
            example = live[place % len(live)]
            selector, narrowing, takes = deletion_like(example, kind, narrowed_by)
            target.delete(actor_id=example.actor_id, selector=selector, reason="test", **narrowing)
            left = [m for m in left if not takes(m)]
        restore_in_pages(target, records, size)
        held = exported(target)
        assert self.known_words(held) <= {m.word for m in left}, "a restore revived what its target had deleted"
        assert texts_in(held) == sorted(m.text for m in left)
        target.delete_namespace(name=target.namespace, reason="test")

    @rule(size=st.integers(1, 6), data=st.data())
    def export_between_writes(self, size, data):
        before = [replace(m) for m in self.model.live()]
        records, cursor, has_merged, put_before = [], None, False, self.document_ids()
        while (response := self.api.call("export", limit=size, cursor=cursor)).status == 200:
            records += response.json()["records"]
            if (cursor := response.json()["next_cursor"]) is None:
                break
            # Later pages are larger, so that a long life takes few calls.
            size += 2
            write = data.draw(st.sampled_from([None, "merge", "merge", "document", "add", "delete"]))
            if write == "merge":
                has_merged = True
                self.merge(data.draw(pairs), settle=False)
            elif write == "document":
                self.put_document(data.draw(actors), data.draw(documents), 0, settle=False)
            elif write == "add":
                self.add(data.draw(actors), data.draw(sessions), "a", 1, 0, FOODS[0], settle=True)
            elif write == "delete":
                self.delete(data.draw(choices), data.draw(st.sampled_from(SELECTORS)), (), settle=False)
                put_before &= self.document_ids()
        else:
            assert has_merged and response.status == 409
            return
        times = Counter(texts_in(records))
        stayed = {m.text for m in before} & {m.text for m in self.model.live()}
        assert stayed <= times.keys() and set(times.values()) <= {1}, "an export lost or doubled a turn"
        target = self.new_namespace()
        target.restore(records=records)
        assert stayed <= set(texts_in(exported(target)))
        for actor_id, document_id in () if has_merged else put_before:
            assert target.call("get_document", actor_id=actor_id, document_id=document_id).status == 200, "no version"
        target.delete_namespace(name=target.namespace, reason="test")

    @invariant()
    def each_actor_has_its_own_turns_once_and_nothing_else(self):
        records = exported(self.api)
        self.exports.append((records, [replace(m) for m in self.model.live()]))
        for actor_id in ACTORS:
            own, live = [record for record in records if record["actor_id"] == actor_id], self.model.live(actor_id)
            assert texts_in(own) == sorted(m.text for m in live)
            assert self.known_words(own) == {m.word for m in live}
        self.check(self.actor_id)

    def check(self, actor_id):
        for session_id in {*SESSIONS, *(m.session_id for m in self.model.of(actor_id))} - {None}:
            expected = ["[erased]" if m.erased else m.text for m in self.model.history(actor_id, session_id)]
            assert history(self.api, session_id, actor_id) == expected
        if not self.settled:
            return
        facts, stated = facts_of(self.api, actor_id), self.model.facts(actor_id)
        assert {found["content"] for found in facts} == stated.keys()
        assert len(facts) == len(stated) or self.has_merged
        for wording, sources in stated.items():
            alike = [found for found in facts if found["content"] == wording]
            assert {cited for found in alike for cited in found["source_message_ids"]} == {m.id for m in sources}
            origins = [(m.session_id, m.agent_id, m.metadata) for m in sources]
            assert all((found["session_id"], found["agent_id"], found["metadata"]) in origins for found in alike)

    def document_ids(self):
        return {(m.actor_id, m.document_id) for m in self.model.live() if m.document_id}

    def changed(self, actor_id, settle):
        self.actor_id, self.settled = actor_id, settle
        if settle:
            process()

    def teardown(self):
        skip_waits()
        self.settled = True
        for actor_id in ACTORS:
            self.check(actor_id)
            live = self.model.live(actor_id)
            assert remembered(self.api, actor_id, kinds=["turn", "document"]) == sorted(m.text for m in live)
            assert self.known_words(exported(self.api, actor_id=actor_id)) == {m.word for m in live}
        assert leftovers.holders(*self.model.gone) == set()
        self.api.delete_namespace(name=self.api.namespace, reason="test")

    def known_words(self, value):
        return set(re.findall(r"[a-z]+", json.dumps(value))) & {m.word for m in self.model.ever}


@pytest.fixture
def new_namespace(admin, provider, model):
    model.default = summarise_or_extract
    model_spec = {"llm": model.name, "embedding": provider.new_model().name}
    return lambda: admin.new_namespace(model_spec=model_spec, retention=RETENTION)


def test_no_actor_sees_anothers_data_nothing_is_lost_or_doubled_and_nothing_erased_returns(new_namespace):
    run_state_machine_as_test(
        lambda: Lives(new_namespace),
        settings=settings(max_examples=int(os.environ.get("LIVES", 12)), stateful_step_count=25),
    )


REMOVALS = {
    "erased": lambda api, added, session_id: erase(api, {"message_ids": added["message_ids"]}),
    "erased with its session": lambda api, added, session_id: api.session_delete(actor_id="u", session_id=session_id),
    "erased by its text": lambda api, added, session_id: erase(api, {"contains": "peanuts"}, session_id=session_id),
    "popped": lambda api, added, session_id: api.session_pop(actor_id="u", session_id=session_id),
    "expired": lambda api, added, session_id: expire(added["event_id"]),
}


@pytest.mark.parametrize("how", REMOVALS)
def test_a_fact_loses_what_only_its_first_source_said_and_goes_with_its_last(new_namespace, model, how):
    api, detail, label = new_namespace(), marker(), marker()
    model.replies.append(says(fact(f"The user is allergic to {detail} peanuts.")))
    first = api.remember(
        "u", f"I am allergic to {detail} peanuts.", session_id="s", agent_id="a", metadata={"by": label}
    )
    second = api.remember("u", "I am allergic to peanuts.", session_id="t", agent_id="b", metadata={"by": "chat"})
    assert [len(found["source_message_ids"]) for found in facts_of(api)] == [2]
    records = exported(api)

    REMOVALS[how](api, first, "s")
    api.restore(records=records)
    process()
    assert [
        ("peanuts" in found["content"], found["source_message_ids"], found["session_id"], found["agent_id"])
        for found in facts_of(api, filter={"by": "chat"})
    ] == [(True, second["message_ids"], "t", "b")]
    assert len(api.search(actor_id="u", query="peanuts", kinds=["fact"], session_id="t")["results"]) == 1
    assert leftovers.holders(detail, label) == set()

    REMOVALS[how](api, second, "t")
    api.restore(records=records)
    process()
    assert remembered(api) == []


@pytest.mark.parametrize("narrowing", [{"session_id": "s"}, {"agent_id": "a"}], ids=["session", "agent"])
def test_a_narrowed_deletion_of_a_fact_spares_its_sources_elsewhere(new_namespace, narrowing):
    api = new_namespace()
    for session_id, agent_id in (("s", "a"), ("t", "b")):
        api.remember("u", "I am allergic to peanuts.", session_id=session_id, agent_id=agent_id)
    (found,) = facts_of(api)
    erase(api, {"ids": [found["id"]]}, **narrowing)
    assert (history(api, "s"), history(api, "t")) == (["[erased]"], ["I am allergic to peanuts."])
