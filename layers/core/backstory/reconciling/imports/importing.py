"""Importing one part of a conversation in one transaction, under the actor's lock."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, groupby
from uuid import uuid4

from backstory.base import exact_json
from backstory.base.errors import UnavailableError
from backstory.base.paging import decode_cursor, encode_cursor
from backstory.base.scope import Scope
from backstory.db.connection import Connection, RollbackError, transaction
from backstory.erasure_rules import barriers
from backstory.erasure_rules.seal import Seal
from backstory.history import appending, outline, removed, sessions
from backstory.history.appending import NewEvent, NewMessage
from backstory.history.removed import Hasher
from backstory.ingest import accept
from backstory.ingest.models import AddRequest, AddResponse, ImportPart, ImportResult
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.namespaces.store import require_active
from backstory.reconciling.imports import erased, present
from backstory.reconciling.imports.logs import KEY_PREFIX, OPENING_KEY_PREFIX, Log, Reader
from backstory.reconciling.imports.naming import OPENING_NAME_CHARS, Names
from backstory.reconciling.imports.progress import Progress
from backstory.reconciling.imports.records import FileTurn, file_turns
from backstory.reconciling.imports.released import TURNS_PER_KEY, ReleasedImports

_PREPARING_SECONDS = 15
_ANY_EVENT = """
SELECT e.id FROM backstory.actors a, LATERAL (SELECT id FROM backstory.events WHERE actor_key = a.key LIMIT 1) e
WHERE a.namespace_key = %s AND a.actor_hash = %s LIMIT 1
"""


def import_part(scope: Scope, request: AddRequest, part: ImportPart) -> AddResponse:
    deadline, response = time.monotonic() + _PREPARING_SECONDS, None
    while response is None:
        if time.monotonic() > deadline:
            raise UnavailableError("actor_id: this actor's older messages are being prepared for imports; try again")
        with transaction() as conn:
            actor, is_new = actors.create_or_lock(conn, scope)
            require_active(actor.namespace)
            if removed.is_incomplete(conn, actor):
                raise UnavailableError("actor_id: a large deletion or merge of this actor is under way; try again")
            # Each batch is committed, so that a retry goes on from there.
            if outline.fingerprint_batch(conn, actor):
                continue
            response = _Import(conn, actor, request.session_id, part).run()
            if response.replayed:
                _answer_without_storing(conn, actor, response, is_new)
    return response


def _answer_without_storing(conn: Connection, actor: Actor, response: AddResponse, is_new_actor: bool) -> None:
    """A call that stores nothing must not bring an erased actor's id back, but still names an event to wait for."""
    if earlier := conn.execute(_ANY_EVENT, [actor.namespace.key, actor.actor_hash]).fetchone():
        response.event_id = earlier["id"]
        raise RollbackError
    appending.append_erased(conn, actor, NewEvent(response.event_id, None, None, None, None, []))
    if is_new_actor:
        actors.hide(conn, actor)


class _Import:
    def __init__(self, conn: Connection, actor: Actor, session_id: str | None, part: ImportPart) -> None:
        self.conn, self.actor, self.session_id, self.part = conn, actor, session_id, part
        self.hashed = Hasher.of(conn, actor.namespace.key)
        self.turns, self.problems = file_turns(part.records, self.hashed)
        self.progress: Progress = decode_cursor(part.cursor, Progress) or Progress()
        self.found: present.Found = {}
        self.settled = len(part.records)

    def run(self) -> AddResponse:
        if self.turns:
            self._compare()
        turns = [turn for turn in self.turns if turn.place < self.settled]
        events = list(self._events([turn for turn in turns if turn.outcome == "new"]))
        for event in events:
            accept.store(self.conn, self.actor, event, set())
        message_ids = [message.id for event in events for message in event.messages]
        outcomes = {turn.place: turn.outcome for turn in turns}
        result = ImportResult(
            session_id=self.session_id,
            outcomes=[outcomes.get(place, "refused") for place in range(self.settled)],
            problems=[problem for place, problem in self.problems.items() if place < self.settled],
            cursor=self._cursor(turns, len(message_ids)) if self.part.more else None,
        )
        return AddResponse(
            event_id=events[-1].id if events else uuid4(),
            status="ACCEPTED" if events else "SKIPPED",
            replayed=not events,
            message_ids=message_ids,
            imported=result,
        )

    def _compare(self) -> None:
        """Give each turn its outcome, and choose the session."""
        turns, named, progress = self.turns, self.session_id, self.progress
        names = Names(self.actor.actor_id, self.part.records) if named is None and self.part.finds_session else None
        own_names = names.by_length() if names else [named] if named else []
        reader = Reader(self.conn, self.actor, self.hashed, turns)
        own = reader.sessions_named([*own_names, *(names.released(1) if names else ())])
        alike = reader.sessions_alike(own_names[-1][:OPENING_NAME_CHARS] if names else None, self.part.taken)
        own_hashes = {*map(self.hashed, own_names if names else [named, *own.values()]), *progress.session_hashes}
        claimed = {progress.session_key: progress.multirange} if progress.session_key in own else {}
        logs = reader.logs(own | alike, own_hashes, claimed)
        varying = erased.varying_turns(turns, [log for log in logs if log.session_hash not in own_hashes])
        for log in logs:
            if erased.mark_removed(turns, log, varying, is_own=log.session_hash in own_hashes):
                progress.note(session_hashes=[log.session_hash])

        def find_present() -> None:
            if names:
                self._find_session(logs, own_names[-1], set(own.values()))
            elif named:
                self._find_in([log for log in logs if log.session_id in own.values()])
            else:
                self.found = present.one_by_one(turns, reader.sessionless())
            for turn, message in self.found.items():
                turn.outcome = "erased" if message.is_erased else "present"

        find_present()
        if new := [turn for turn in turns if turn.outcome == "new"]:
            self._mark_erased_without_hashes(names, named)
            # The erased turns may show that the file was imported before, so look again for its stored turns.
            if any(turn.outcome != "new" for turn in new):
                find_present()

    def _mark_erased_without_hashes(self, names: Names | None, named: str | None) -> None:
        seal = Seal.of_actor(self.conn, self.actor)
        recorded = barriers.added_since(self.conn, seal, erased.ALWAYS, [self.session_id])
        released = ReleasedImports(self.conn, self.actor)
        erased.mark_barred(self.turns, recorded, self.session_id, released.upgraded_at)
        if released.upgraded_at is None:
            return
        self.progress.note(released_names=released.sessions_erased(self.turns, names) if names else ())
        for name in {self.session_id, *self.progress.released_names, *([] if names else [named])}:
            released.mark_erased(self.turns, name)
        if self.part.more:
            # An earlier release's erased call may reach into the next part, so the last turns go again with that.
            last_known = max((turn.place for turn in self.turns if turn.outcome != "new"), default=0)
            self.settled = max(last_known + 1, self.settled - TURNS_PER_KEY + 1)

    def _find_session(self, logs: list[Log], name: str, stored_names: set[str]) -> None:
        """For a conversation with no id, choose the session with the most of it, shortest first, or a new one."""
        fitting = []
        for log in logs:
            if log.session_id and log.session_id.startswith("import-") and log.session_id not in self.part.taken:
                may_be_joined = len(log.session_id) == OPENING_NAME_CHARS
                if found := present.if_continued(self.turns, log, has_more=self.part.more, may_be_joined=may_be_joined):
                    fitting.append((found, log))
        if fitting:
            self.found, log = max(fitting, key=lambda pair: (len(pair[0]), -len(pair[1].messages)))
            self.session_id = log.session_id
        elif self.part.more and name not in self.part.taken:
            # The session of this name may hold only later parts of the conversation, if this part was erased.
            self.session_id = name
        else:
            numbered = (f"{name}~{number}" if number > 1 else name for number in count(1))
            self.session_id = next(free for free in numbered if free not in stored_names)

    def _find_in(self, logs: list[Log]) -> None:
        """Find the turns in the named session, or in its renamed copy after a merge. New turns go where most are."""
        matches = [(present.in_session(self.turns, log), log) for log in logs]
        matches.sort(key=lambda pair: (len(pair[0]), pair[1].session_id == self.session_id))
        for found, log in matches:
            self.found |= found
            self.session_id = log.session_id if found else self.session_id

    def _events(self, new: list[FileTurn]) -> Iterator[NewEvent]:
        """Group new turns into events of neighbours in the file, so that a later import can match whole events."""
        now, gaps, runs = datetime.now(UTC), 0, []
        for number, turn in enumerate(new):
            record, gaps = turn.record, gaps + turn.record.after_gap
            runs.append((turn.place - number, gaps, record.agent_id, exact_json.digest(record.metadata or None)))
        for _, run in groupby(zip(new, runs, strict=True), lambda pair: pair[1]):
            turns = [turn for turn, _ in run]
            messages = [_message(turn, now) for turn in turns]
            event_id, record = uuid4(), turns[0].record
            key = f"{KEY_PREFIX if turns[0].place or self.part.cursor else OPENING_KEY_PREFIX}{event_id}"
            yield NewEvent(event_id, self.session_id, record.agent_id, record.metadata, key, messages)

    def _cursor(self, turns: list[FileTurn], added: int) -> str:
        if self.session_id and (session := sessions.find(self.conn, self.actor.key, self.session_id)):
            stretches = [(self.found[turn].seq, self.found[turn].seq) for turn in turns if turn in self.found]
            stretches += [(session.last_seq - added + 1, session.last_seq)] if added else []
            self.progress.claim(session.key, stretches)
        return encode_cursor(self.progress)


def _message(turn: FileTurn, now: datetime) -> NewMessage:
    tracked = None if turn.tracking is None else {"tracking": turn.tracking}
    return NewMessage(uuid4(), turn.turn, turn.occurred_at or now, turn.occurred_at is not None, held=tracked)
