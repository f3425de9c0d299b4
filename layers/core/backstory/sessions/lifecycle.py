"""Starting, ending, popping, rewinding and clearing. None of it calls a model."""

import time
from datetime import UTC, datetime
from uuid import UUID, uuid4

from backstory.history.models import Session
from backstory.sessions.extractive import extract
from backstory.sessions.models import (
    SessionClearResponse,
    SessionEndRequest,
    SessionEndResponse,
    SessionPopRequest,
    SessionPopResponse,
    SessionRequest,
    SessionStartRequest,
    SessionStartResponse,
)
from backstory.sessions.storage import NO_SESSION, SessionStorage
from backstory.sessions.tail import Exchange, Tail, in_order
from backstory.summaries.models import Handoff

_HANDOFF_SUMMARY_CHARS = 2000
_HANDOFF_EXCHANGES = 6
_HANDOFF_TURN_BYTES = 64_000
_REWIND_BATCH = 200
REWIND_SECONDS = 20.0


def start(storage: SessionStorage, request: SessionStartRequest) -> SessionStartResponse:
    session_id = request.session_id or str(uuid4())
    session = storage.find(session_id)
    if session is None:
        with storage.writing(new_data=True):
            session = storage.find(session_id) or storage.create(session_id, request.agent_id)
    previous = storage.last_closed(request.agent_id or session.agent_id, other_than=session_id)
    return SessionStartResponse(
        session_id=session_id,
        prev_handoff=handoff_of(storage, previous) if previous else None,
        started_at=session.started_at,
        closed_at=session.closed_at,
    )


def end(storage: SessionStorage, request: SessionEndRequest) -> SessionEndResponse:
    session = storage.find(request.session_id)
    if session is None or session.closed_at is None:
        with storage.writing(new_data=True):
            session = storage.find(request.session_id) or storage.create(request.session_id, None)
            if session.closed_at is None:
                handoff = _make_handoff(storage, session, request.notes)
                storage.close(session, handoff)
                return SessionEndResponse(session_id=session.session_id, closed_at=handoff.closed_at, handoff=handoff)
    return SessionEndResponse(
        session_id=session.session_id, closed_at=session.closed_at, handoff=handoff_of(storage, session)
    )


def pop(storage: SessionStorage, request: SessionPopRequest) -> SessionPopResponse:
    key = request.idempotency_key
    with storage.writing():
        if key and (earlier := storage.earlier_pop(request.session_id, key)):
            return earlier
        item = None
        if session := storage.find(request.session_id):
            for newest in storage.messages(
                session, session.cleared_through_seq, session.last_seq, 1, newest_first=True
            ):
                storage.pop(session, newest)
                item = newest.item
        if key:
            storage.record_pop(request.session_id, key, item)
    return SessionPopResponse(message=item, replayed=False)


def last_message_id(storage: SessionStorage, session_id: str) -> UUID | None:
    session = storage.find(session_id) or NO_SESSION
    newest = storage.messages(session, session.cleared_through_seq, session.last_seq, 1, newest_first=True)
    return newest[0].item.message_id if newest else None


def undo_after(storage: SessionStorage, session_id: str, to_seq: int) -> tuple[int, bool]:
    """Undo the messages after a seq, inside `storage.writing()`. Returns how many, and whether that was all.

    The newest go first, so a call that runs out of time leaves a consistent history, and a repeat goes on from there.
    """
    deadline, removed = time.monotonic() + REWIND_SECONDS, 0
    session = storage.find(session_id) or NO_SESSION
    after = max(to_seq, session.cleared_through_seq)
    while later := storage.messages(session, after, session.last_seq, _REWIND_BATCH, newest_first=True):
        if removed and time.monotonic() > deadline:
            return removed, False
        storage.pop(session, *later)
        removed += len(later)
    return removed, True


def clear(storage: SessionStorage, request: SessionRequest) -> SessionClearResponse:
    with storage.writing():
        if session := storage.find(request.session_id):
            storage.clear(session)
    return SessionClearResponse(cleared=session.message_count if session else 0)


def handoff_of(storage: SessionStorage, session: Session) -> Handoff | None:
    """A closed session's handoff. If a correction has emptied it, it is made again from the corrected turns."""
    stored = storage.handoff(session)
    if stored is None or stored.summary is not None or not stored.message_count:
        return stored
    return _make_handoff(storage, session, stored.notes).model_copy(update={"closed_at": stored.closed_at})


def _make_handoff(storage: SessionStorage, session: Session, notes: str | None) -> Handoff:
    """A handoff reaches other sessions, so it holds nothing that is history only, or that has been retracted."""
    summary = None
    if session.message_count:
        usable = [] if storage.has_unremembered(session) else storage.summaries(session, 0, session.last_seq, 0, 1)
        stored = next(iter(usable), None)
        summary = extract(storage, session, session.last_seq, stored, _HANDOFF_SUMMARY_CHARS, len, for_handoff=True)
    newest, _ = Tail(storage, session).within(_HANDOFF_TURN_BYTES, _handoff_share)
    corrected = storage.corrected_texts(in_order(newest))
    last = [one for one in newest if all(m.item.remember and m.item.message_id not in corrected for m in one.messages)]
    return Handoff(
        session_id=session.session_id,
        notes=notes,
        started_at=session.started_at,
        closed_at=max(datetime.now(UTC), session.started_at),
        message_count=session.message_count,
        summary=summary,
        last_turns=[message.item for message in in_order(last)],
    )


def _handoff_share(exchange: Exchange) -> int:
    return max(exchange.wire_bytes, _HANDOFF_TURN_BYTES // _HANDOFF_EXCHANGES)
