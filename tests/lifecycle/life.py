"""One random life of several actors: its state, and the steps that write and erase."""

from itertools import count
from random import Random

from backstory_local import poller
from backstory_local.template import load_template
from tests.lifecycle.model import ACTORS, DOCUMENTS, FOODS, SELECTORS, SESSIONS, Message, Model, date, deletion_like
from tests.lifecycle.service import expire
from tests.support.api import process, user
from tests.support.erasing import erase, exported
from tests.support.facts import facts_of

# What a step's arguments are drawn from. They are weighted, so that one session grows long enough to be summarised.
_CHOICES = {
    "actor_id": ACTORS[:1] * 3 + ACTORS,
    "session_id": SESSIONS[:1] + SESSIONS,
    "session_or_none": [*SESSIONS[:1], *SESSIONS, None],
    "agent_id": ["a", "b"],
    "document_id": DOCUMENTS[:1] + DOCUMENTS,
    "label": range(3),
    "count": range(1, 5),
    "food": [*FOODS, None],
    "kind": SELECTORS,
    "narrowed_by": [(), ("session_id",), ("agent_id",), ("session_id", "agent_id")],
    "page_size": [2, 5, 1000],
    "settle": [True, False],
}


class Life:
    def __init__(self, new_namespace, seed):
        self.new_namespace, self.api, self.model, self.random = new_namespace, new_namespace(), Model(), Random(seed)
        self.numbers, self.calls = count(), []
        # Each export so far, with copies of the messages that were live in it.
        self.exports = []
        # Both actors of a merge may have stated one fact, and each one's stays.
        self.has_merged = False
        # The actor of the last step, and whether the processor has caught up since.
        self.actor_id, self.settled = ACTORS[0], True

    def any(self, name):
        return self.random.choice(_CHOICES[name])

    def changed(self, actor_id, settle=None):
        self.actor_id, self.settled = actor_id, self.any("settle") if settle is None else settle
        if self.settled:
            process()

    def say_one_thing_in_two_sessions(self):
        self.add(ACTORS[0], session_or_none="s", agent_id="a", count=2, food=FOODS[0])
        self.put_document(ACTORS[0], settle=False)
        self.add(ACTORS[1], settle=False, session_or_none="s", count=1, food=None)
        self.add(ACTORS[0], settle=True, session_or_none="t", agent_id="b", count=1, food=FOODS[0])

    def say_it_again(self):
        self.add(ACTORS[0], settle=True, count=1, food=FOODS[0])

    def add(self, actor_id=None, settle=None, **given):
        actor_id, number = actor_id or self.any("actor_id"), next(self.numbers)
        names = ("session_or_none", "agent_id", "count", "label", "food")
        session_id, agent_id, turns, label, food = (given.get(name, self.any(name)) for name in names)
        new = [Message(actor_id, session_id, agent_id, label, number, about) for about in [None] * (turns - 1) + [food]]
        call = {"actor_id": actor_id, "session_id": session_id, "agent_id": agent_id, "idempotency_key": str(number)}
        call |= {"turns": [user(m.text) for m in new], "metadata": new[0].metadata, "occurred_at": date(label)}
        added = self.api.add(**call)
        for message, message_id in zip(new, added["message_ids"], strict=True):
            message.id, message.event_id = message_id, added["event_id"]
        self.model.messages += new
        self.model.ever += new
        self.calls.append(call)
        self.changed(actor_id, settle)

    def put_document(self, actor_id=None, settle=None):
        actor_id, document_id = actor_id or self.any("actor_id"), self.any("document_id")
        new = Message(actor_id, None, None, self.any("label"), next(self.numbers), None, document_id)
        put = self.api.put_document(actor_id=actor_id, document_id=document_id, text=new.text, metadata=new.metadata)
        (stored,) = (r for r in exported(self.api, actor_id=actor_id) if r.get("event_id") == put["event_id"])
        new.id, new.event_id = stored["id"], put["event_id"]
        self.model.erase([m for m in self.model.live(actor_id) if m.document_id == document_id])
        self.model.messages.append(new)
        self.model.ever.append(new)
        self.changed(actor_id, settle)

    def change_the_profile(self):
        """The model holds no entries. Round trips and restores compare them."""
        session_id = self.any("session_or_none")
        entry = {"actor_id": self.any("actor_id")} | ({"session_id": session_id} if session_id else {})
        for key in ("kept", "deleted"):
            self.api.profile_set(**entry, key=key, value=self.any("label"))
        self.api.profile_delete(**entry, key=self.random.choice(["kept", "deleted", "deleted"]))

    def merge(self, into=None, settle=None):
        into = into or self.random.choice(ACTORS)
        source = self.random.choice([each for each in ACTORS if each != into])
        renamed = self.api.merge_actors(source=source, into=into)["renamed"]
        new_names = {(each["kind"], each["old"]): each["new"] for each in renamed}
        for m in self.model.ever:
            if m.actor_id == source:
                m.actor_id = into
                m.session_id = new_names.get(("session", m.session_id), m.session_id)
                m.document_id = new_names.get(("document", m.document_id), m.document_id)
        self.has_merged = True
        self.changed(into, settle)

    def replay_a_call_and_reuse_its_key(self):
        if not self.calls:
            self.add()
        call = self.random.choice(self.calls)
        response = self.api.call("add", **call)
        assert (response.status, response.json()["replayed"]) == (202, True)
        self.api.refused(409, "add", **call | {"turns": [user("Something else.")]})
        self.actor_id = call["actor_id"]

    def deliver_twice(self):
        self.add(settle=False)
        for consumer in load_template().consumers.values():
            if messages := poller.receive(consumer, 0):
                poller.deliver(consumer, messages)
                poller.deliver(consumer, messages)
        self.changed(self.actor_id, settle=True)

    def compact(self):
        session = self._any_session()
        answer = self.api.session_get(**session, limit_chars=300)
        assert self.model.words_in(answer["items"]) <= {m.word for m in self.model.history(**session) if not m.erased}
        if self.random.random() < 0.5:
            self.api.session_end(**session)

    def pop(self):
        session = self._any_session()
        newest, popped = self.model.history(**session)[-1:], self.api.session_pop(**session)["message"]
        assert [m.id for m in newest] == ([popped["message_id"]] if popped else [])
        self.model.erase(newest, placeholders=False)
        self.changed(self.actor_id)

    def clear(self):
        session = self._any_session()
        self.api.session_clear(**session)
        for message in self.model.of(**session):
            message.cleared = True

    def erase_one_message(self):
        self.delete("message", narrowed_by=())

    def delete(self, kind=None, example=None, narrowed_by=None, settle=None):
        kind, example = kind or self.any("kind"), example or self.model.pick(self.random)
        if kind == "memory":
            process()
        narrowed_by = self.any("narrowed_by") if narrowed_by is None else narrowed_by
        selector, narrowing, takes = deletion_like(example, kind, narrowed_by)
        selected = list(filter(takes, self.model.messages))
        deleted = erase(self.api, selector, example.actor_id, **narrowing)
        assert deleted.get("messages", 0) == sum(not m.erased for m in selected)
        self.model.erase(selected, placeholders=kind != "all")
        self.changed(example.actor_id, settle)

    def delete_a_fact(self):
        example = self.model.pick(self.random)
        process()
        if ids := [found["id"] for found in facts_of(self.api, example.actor_id) if found["content"] == example.fact]:
            sources = self.model.facts(example.actor_id)[example.fact]
            assert erase(self.api, {"ids": ids}, example.actor_id)["messages"] == len(sources)
            self.model.erase(sources)
        self.changed(example.actor_id, settle=True)

    def grow_old(self):
        example = self.model.pick(self.random)
        expire(example.event_id)
        self.model.erase([m for m in self.model.messages if m.call == example.call])
        self.changed(example.actor_id)

    def _any_session(self):
        """Mostly one that has turns. It becomes the last step's."""
        held = [(m.actor_id, m.session_id) for m in self.model.messages if m.session_id and not m.cleared]
        self.actor_id, session_id = self.random.choice([*held, (self.any("actor_id"), self.any("session_id"))])
        return {"actor_id": self.actor_id, "session_id": session_id}
