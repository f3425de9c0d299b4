"""What the clients do. Each action claims what it changes, has its call acknowledged, and then tells the ledger.

An action returns whether it found something to act on.
"""

import json
import time
from contextlib import contextmanager
from itertools import count

from tests.fault_run.audit import check_documents, check_history
from tests.fault_run.backlog import STUCK_AFTER_SECONDS
from tests.fault_run.ledger import PHRASE, WORD, Document, Session, Turn, erase

WEIGHTS = {
    **{"add": 44, "produce": 10, "add_by_context": 2, "put_document": 3, "replace_document": 2},
    **{"search": 8, "context": 3, "read_history": 2, "read_documents": 1, "end_session": 1},
    **{"rewind": 2, "merge": 1.5, "delete_actor": 0.5, "delete_session": 0.7, "delete_time_range": 1},
    **{"delete_text": 2, "delete_by_filter": 1, "delete_messages": 1, "delete_event": 1, "delete_document": 0.5},
    "delete_memories": 1.5,
}

_CHATS, _QUEUED_CHATS = 6, 2


class Actions:
    def __init__(self, caller, random, send, most_turns):
        """`send` puts a message in the ingest queue."""
        self.caller, self.ledger, self.random = caller, caller.ledger, random
        self.send, self.most_turns = send, most_turns

    def add(self, actor):
        with self._adding(actor, f"chat{self.random.randrange(_CHATS)}") as (body, turns):
            added = self.caller.about(actor, "add", **body)
            for turn, message_id in zip(turns, added["message_ids"], strict=True):
                turn.event_id, turn.message_id = added["event_id"], message_id
        return True

    def add_by_context(self, actor):
        with self._adding(actor, f"chat{self.random.randrange(_CHATS)}") as (body, _):
            self.caller.about(actor, "context", max_tokens=1000, **body)
        return True

    def produce(self, actor):
        # Each of a visitor's messages has its own session, which a merge then moves whole or not at all.
        number = self.ledger.new_number() if actor.is_visitor else self.random.randrange(_QUEUED_CHATS)
        with self._adding(actor, f"queued{number}", is_queued=True) as (body, turns):
            # Some are sent twice, as by a producer that lost the answer. The rest go by their SQS message id.
            key, copies = body["idempotency_key"], 1 + (self.random.random() < 0.2)
            if copies == 1:
                del body["idempotency_key"]
            for copy in range(copies):
                message = json.dumps(actor.scope | body)
                self.send(MessageBody=message, MessageGroupId=actor.actor_id, MessageDeduplicationId=f"{key}-{copy}")
        self.ledger.count("turns through SQS", len(turns))
        return True

    def put_document(self, actor):
        with self._documents(actor):
            ids = (f"document{number}" for number in count())
            self._put(actor, next(document_id for document_id in ids if document_id not in actor.documents))
        return True

    def replace_document(self, actor):
        with self._documents(actor) as document_id:
            if document_id:
                old = actor.documents[document_id]
                self._put(actor, document_id)
                erase(old.words)
        return bool(document_id)

    def search(self, actor):
        with self._reading(actor) as (others, body):
            results = self.caller.about(actor, "search", others, **body)["results"]
            for result in results:
                named = [one for one in (actor, *others) if one.actor_id == result["actor_id"]]
                self.caller.findings.check_answer("search", result["content"], self.ledger.words, named, 0)
        return bool(results)

    def context(self, actor):
        with self._reading(actor) as (others, body):
            session_id = self.random.choice([*actor.sessions, "new"])
            self.caller.about(actor, "context", others, session_id=session_id, max_tokens=1000, **body)
        return True

    def read_history(self, actor):
        with self._session(actor) as (_, session):
            return bool(session)

    def read_documents(self, actor):
        with self._documents(actor) as document_id:
            check_documents(self.caller, actor)
        return bool(document_id)

    def end_session(self, actor):
        """Its handoff is one more copy of the text."""
        with self._session(actor, may_be_queued=False) as (session_id, session):
            return bool(session and self.caller.about(actor, "session_end", session_id=session_id))

    def rewind(self, actor):
        with self._session(actor, may_be_queued=False) as (session_id, session):
            if session:
                leaving = session.turns[-self.random.randint(1, self.most_turns) :]
                self.caller.about(actor, "session_rewind", session_id=session_id, to_seq=leaving[0].seq - 1)
                session.erase(leaving)
        return bool(session)

    def merge(self, actor):
        source = self._visitor_beside(actor)
        if source is actor:
            return False
        with self.ledger.claim(alone=[source, actor]):
            if not source.sessions:
                return False
            body = {"namespace": actor.namespace, "source": source.actor_id, "into": actor.actor_id}
            self.ledger.count(("merges", state := self.caller.call("merge_actors", **body)["state"]))
            # The other half go on at once, so that every client's calls meet the merge.
            if state == "PENDING" and self.random.random() < 0.5:
                self._watch_merge(actor, body)
            self._record_merge(source, actor)
        return True

    def delete_actor(self, actor):
        # Mostly visitors, so that the others grow large.
        actor = actor if self.random.random() < 0.1 else self._visitor_beside(actor)
        with self.ledger.claim(alone=[actor]):
            had_turns = bool(actor.turns)
            for session_id in actor.sessions:
                check_history(self.caller, actor, session_id)
            self._delete(actor, {"all": True})
            erase(word for held in (*actor.sessions.values(), *actor.documents.values()) for word in held.words)
            actor.sessions, actor.documents = {}, {}
        return had_turns

    def delete_session(self, actor):
        with self._session(actor) as (session_id, session):
            if session:
                self._count_deletion(self.caller.about(actor, "session_delete", session_id=session_id))
                erase(actor.sessions.pop(session_id).words)
        return bool(session)

    def delete_time_range(self, actor):
        """It cuts through calls and across sessions."""
        with self.ledger.claim(alone=[actor]):
            turns = sorted(actor.turns, key=lambda turn: turn.word.number)
            if len(turns) < 2:
                return False
            start = self._recent(range(len(turns) - 1))
            *leaving, first_to_stay = turns[start : start + 2 + self.random.randrange(2 * self.most_turns)]
            self._delete(actor, {"since": leaving[0].occurred_at, "before": first_to_stay.occurred_at})
            for session in actor.sessions.values():
                session.erase(leaving)
        return True

    def delete_text(self, actor):
        return self._delete_around(actor, lambda turn, _: ({"contains": str(turn.word).upper()}, [turn]))

    def delete_by_filter(self, actor):
        return self._delete_around(actor, lambda turn, call: ({"filter": {"label": str(turn.label)}}, call))

    def delete_messages(self, actor):
        def every_other(_, call):
            return {"message_ids": [turn.message_id for turn in call[::2]]}, call[::2]

        return self._delete_around(actor, every_other, needs_ids=True)

    def delete_event(self, actor):
        return self._delete_around(actor, lambda turn, call: ({"event_ids": [turn.event_id]}, call), needs_ids=True)

    def delete_memories(self, actor):
        """Some of one call's turns and facts. A fact takes its turn with it, and a turn its fact."""
        if self.random.random() < 0.5:
            actor = next(one for one in self.ledger.actors if one.has_facts and one.actor_id == actor.actor_id)
        with self._session(actor) as (_, session):
            if not session:
                return False
            of_call = {"label": str(self._recent(session.turns).label)}
            memories = self.caller.everything(actor, "list_memories", "memories", filter=of_call)
            if not memories:
                return False
            chosen = self.random.sample(memories, len(memories) // 3 + 1)
            self._delete(actor, {"ids": [memory["id"] for memory in chosen]})
            words = {word for memory in chosen for word in WORD.findall(memory["content"])}
            session.erase(turn for turn in session.turns if str(turn.word) in words)
        for memory in chosen:
            self.ledger.count(("memories deleted by id", memory["kind"]))
        return True

    def delete_document(self, actor):
        """Half the time by its memory's id."""
        with self._documents(actor) as document_id:
            if document_id:
                memories = self.caller.everything(actor, "list_memories", "memories", kinds=["document"])
                ids = [memory["id"] for memory in memories if memory["document_id"] == document_id]
                if ids and self.random.random() < 0.5:
                    self._delete(actor, {"ids": ids})
                    self.ledger.count(("memories deleted by id", "document"))
                else:
                    self._delete(actor, {"document_ids": [document_id]})
                erase(actor.documents.pop(document_id).words)
        return bool(document_id)

    @contextmanager
    def _adding(self, actor, session_id, is_queued=False):
        with self.ledger.claim([actor], [(actor, session_id)]):
            session, label = actor.sessions.get(session_id) or Session(is_queued), self.ledger.new_word(actor)
            turns = [
                Turn(self.ledger.new_word(actor), "assistant" if at % 2 else "user", label, session.last_seq + at + 1)
                for at in range(self.random.randint(1, self.most_turns))
            ]
            sent = [{"role": turn.role, "content": turn.text, "occurred_at": turn.occurred_at} for turn in turns]
            labels = {"idempotency_key": str(label), "metadata": {"label": str(label)}}
            yield {"session_id": session_id, "turns": sent, **labels}, turns
            session.turns, session.last_seq = session.turns + turns, turns[-1].seq
            actor.sessions[session_id] = session
        self.ledger.count("turns", len(turns))

    @contextmanager
    def _session(self, actor, may_be_queued=True):
        """One with turns, or None. Its history is checked first, since an erasure would hide what is wrong with it."""
        fitting = [name for name, session in list(actor.sessions.items()) if may_be_queued or not session.is_queued]
        session_id = self.random.choice(fitting or ["chat0"])
        with self.ledger.claim([actor], [(actor, session_id)]):
            check_history(self.caller, actor, session_id)
            session = actor.sessions.get(session_id)
            yield session_id, session if session and session.turns else None

    @contextmanager
    def _documents(self, actor):
        with self.ledger.claim([actor], [(actor, "documents")]):
            yield self.random.choice([*actor.documents] or [None])

    @contextmanager
    def _reading(self, actor):
        """It asks for words that are the likeliest to leak: a namesake's, a neighbour's, and any at all."""
        neighbours = [one for one in self.ledger.actors if one.namespace == actor.namespace and one is not actor]
        namesakes = [one for one in self.ledger.actors if one.actor_id == actor.actor_id]
        others = self.random.sample(neighbours, self.random.choice([0, 0, 1, 2]))
        lures = [self.random.choice(one.turns or [None]) for one in (*namesakes, self.random.choice(neighbours))]
        words = [turn.word for turn in lures if turn]
        gone = [word for word in list(self.ledger.words.values())[-2000:] if word.is_erased and word.owner is actor]
        query = PHRASE.format(" ".join(map(str, words + gone[-3:])))
        with self.ledger.claim([actor, *others]):
            yield others, {"query": query, "include": [other.actor_id for other in others] or None}

    def _put(self, actor, document_id):
        document = Document([self.ledger.new_word(actor) for _ in range(4)])
        self.caller.about(actor, "put_document", document_id=document_id, title=document.title, text=document.text)
        actor.documents[document_id] = document

    def _delete(self, actor, selector):
        """It does not wait for a PENDING deletion, whose data has to be out of reach already."""
        self._count_deletion(self.caller.about(actor, "delete", selector=selector, reason="The fault run"))

    def _count_deletion(self, answer):
        is_closed = any(warning["code"] == "counts_incomplete" for warning in answer["warnings"])
        self.ledger.count(("deletions", "PENDING, with the actor closed" if is_closed else answer["state"]))

    def _delete_around(self, actor, select, needs_ids=False):
        """`select` gets a turn and those of its call, and gives a selector and the turns that it takes."""
        with self._session(actor, may_be_queued=not needs_ids) as (_, session):
            turns = [turn for turn in session.turns if turn.event_id or not needs_ids] if session else []
            if turns:
                chosen = self._recent(turns)
                selector, leaving = select(chosen, [turn for turn in turns if turn.label is chosen.label])
                self._delete(actor, selector)
                session.erase(leaving)
        return bool(turns)

    def _recent(self, things):
        """Half the time one of the newest, which may still be in the queue or with a worker."""
        return self.random.choice(things[-self.most_turns :] if self.random.random() < 0.5 else things)

    def _visitor_beside(self, actor):
        return next(one for one in self.ledger.actors if one.namespace == actor.namespace and one.is_visitor)

    def _watch_merge(self, into, body):
        """Repeats the call until the merge has ended. Until then, `into` may not answer."""
        give_up_at = time.monotonic() + STUCK_AFTER_SECONDS
        while True:
            probe = self.caller.once("list_sessions", **into.scope)
            answer = self.caller.call("merge_actors", **body)
            if answer["state"] == "DONE":
                return
            # A repeat may begin a second merge, of queued messages that came late. That one renames nothing.
            if probe and probe.status == 200 and answer["renamed"]:
                self.caller.findings.add("wrong answers", [f"{into.actor_id} answered during its merge"])
            assert time.monotonic() < give_up_at, f"the merge into {into.scope} never ends"
            time.sleep(0.1)

    def _record_merge(self, source, into):
        """It holds for a PENDING merge too: the source is empty at once, and `into` answers only when it has all."""
        moved = list(source.documents.values())
        for document_id, document in source.documents.items():
            into.documents[_free_name(document_id, into.documents)] = document
        source.documents = {}
        for session_id, session in list(source.sessions.items()):
            # A message that was still queued stays with the source. Either way, it has to be in exactly one place.
            if session.is_queued and not self.caller.history(into, session_id, [source]):
                continue
            into.sessions[_free_name(session_id, into.sessions)] = source.sessions.pop(session_id)
            moved.append(session)
        for held in moved:
            for word in held.words:
                word.owner = into
        # A message that was erased whole is in neither place.
        source.sessions = {name: session for name, session in source.sessions.items() if session.turns}


def _free_name(name, taken):
    """What a merge calls a session or a document."""
    names = (f"{name}~{number}" if number > 1 else name for number in count(1))
    return next(name for name in names if name not in taken)
