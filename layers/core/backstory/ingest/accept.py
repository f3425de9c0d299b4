"""Accepting turns: once this commits, they cannot be lost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar
from uuid import UUID, uuid4, uuid5

from backstory.base.fields import Notice, parse_zoned_time
from backstory.base.observability import logger
from backstory.base.scope import Scope
from backstory.db import reminders
from backstory.db.connection import Connection, RollbackError, Row, transaction
from backstory.db.trips import Trips, ask, at_once, both, each, run
from backstory.erasure_rules import barriers
from backstory.erasure_rules.barriers import Barriers
from backstory.erasure_rules.seal import Seal
from backstory.history import appending, erasing, replays, sessions
from backstory.history.appending import Appended, NewEvent, NewMessage
from backstory.history.events import FIRST_STAGE
from backstory.ingest.models import AddRequest, AddResponse, is_reference
from backstory.jobs import nudges, queue
from backstory.jobs.nudges import Lane
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.namespaces.store import HOLD, require_active
from backstory.sessions.storage import SessionStorage
from backstory.turns import written
from backstory.turns.placeholder import placeholder
from backstory.turns.shape import Turn, has_unknown_content

_TURNS_NAMED = 10

Read = TypeVar("Read")

_STORE_IF = f"""
WITH locked AS ({actors.touching(f"{appending.IS_ALL_NEW} AND {{condition}}")}), {appending.APPENDING},
     job AS ({queue.adding(FIRST_STAGE, "SELECT namespace_key, actor_key FROM event")})
SELECT namespace_key, EXISTS (SELECT FROM job) AS needs_nudge FROM event
"""


def accept(storage: SessionStorage, request: AddRequest) -> AddResponse:
    return _reported(request, storage.append(_event(request, datetime.now(UTC))))


@contextmanager
def accepting(scope: Scope, request: AddRequest, read: Callable[[], Trips[Read]]) -> Iterator[tuple[AddResponse, Read]]:
    """Store the turns, and then run `read`. Nearly always, the first statements of both share one round trip.

    The processor is nudged while the caller's block runs.
    """
    with _appending(scope, _event(request, datetime.now(UTC)), read) as (appended, found):
        yield _reported(request, appended), found


def accept_queued(scope: Scope, request: AddRequest, sent_at: datetime) -> AddResponse:
    """Accept turns that have waited in a queue, and that a deletion may have covered meanwhile."""
    return _reported(request, append_step_by_step(scope, _event(request, sent_at), sent_at))


def append(scope: Scope, event: NewEvent) -> Appended:
    with _appending(scope, event, lambda: at_once(None)) as (appended, _):
        return appended


@contextmanager
def _appending(scope: Scope, event: NewEvent, read: Callable[[], Trips[Read]]) -> Iterator[tuple[Appended, Read]]:
    with appending_if(scope, event, read) as (is_stored, found):
        yield (Appended(event.id), found) if is_stored else (append_step_by_step(scope, event), run(read()))


@contextmanager
def appending_if(
    scope: Scope, event: NewEvent, read: Callable[[], Trips[Read]], condition: str = "", values: Row | None = None
) -> Iterator[tuple[bool, Read]]:
    """Stores the event in the first round trip of `read`, if `condition` holds for its actor `a`.

    It stores nothing for a new actor, a replay, a cleared message that is put back, or a call to be refused.
    """
    if reminders.is_needed():
        reminders.cover_writes()
    values = actors.names_of(scope) | event.to_append(event.messages) | (values or {})
    # A statement does not see what was committed while it waited for a lock, so a condition needs the lock first.
    locks = [ask(HOLD, {"name": scope.namespace}), *([ask(actors.LOCK_BY_NAME, values)] if condition else [])]
    storing = each([*locks, ask(_STORE_IF.format(condition=condition or "true"), values)])
    (*_, stored), found = run(both(storing, read()))
    needs_nudge = stored and stored[0]["needs_nudge"]
    with nudges.sending(Lane.LOCAL, stored[0]["namespace_key"]) if needs_nudge else nullcontext():
        yield bool(stored), found


def append_step_by_step(scope: Scope, event: NewEvent, sent_at: datetime | None = None) -> Appended:
    """The general path, which handles every case. It joins the caller's transaction, if there is one."""
    appended = Appended(event.id)
    with transaction() as conn:
        actor, is_new = actors.create_or_lock(conn, scope)
        if event.idempotency_key and (earlier := replays.earlier_event(conn, actor, event)):
            appended = Appended(earlier["id"], earlier["status"], replayed=True)
            # A replay is no activity, and must not bring an erased actor's id back.
            raise RollbackError
        require_active(actor.namespace)
        recorded = sent_at and _barriers_since(conn, actor, event, sent_at)
        erased = _erased_by(recorded, event) if recorded else set()
        if not recorded or len(erased) < len(event.messages):
            store(conn, actor, event, erased)
        else:
            _store_as_erased(conn, actor, event, recorded, is_new)
            appended = Appended(event.id, "SKIPPED")
    return appended


def _reported(request: AddRequest, appended: Appended) -> AddResponse:
    response = AddResponse(**vars(appended), message_ids=_message_ids(appended.event_id, request))
    response.warnings = unknown_content("turns", request.turns or [])
    logger.info("Accepted", event_id=str(response.event_id), replayed=response.replayed, status=response.status)
    return response


def unknown_content(field: str, turns: list[Turn]) -> list[Notice]:
    named = [f"{field}[{at}]" for at, turn in enumerate(turns) if not is_reference(turn) and has_unknown_content(turn)]
    if not named:
        return []
    # This is logged too, since a producer gets no answer.
    logger.warning("Content in no known shape", turns=len(named))
    listed = ", ".join(named[:_TURNS_NAMED]) + (" and more" if named[_TURNS_NAMED:] else "")
    message = f"Content in no known shape is stored, but not remembered: {listed}"
    return [Notice(code="unknown_content", message=message)]


def _event(request: AddRequest, sent_at: datetime) -> NewEvent:
    event_id = uuid4()
    messages = []
    for message_id, sent in zip(_message_ids(event_id, request), request.turns or (), strict=True):
        turn = dict(sent)
        given = turn.pop("occurred_at", None) or request.occurred_at
        occurred_at = parse_zoned_time(given or sent_at)
        messages.append(NewMessage(message_id, turn, occurred_at, given is not None, request.remember))
    session_id, agent_id, metadata = request.session_id, request.agent_id, request.metadata
    parts = [request.turns, session_id, agent_id, metadata or None, request.occurred_at]
    return NewEvent(event_id, session_id, agent_id, metadata, request.idempotency_key, messages, parts)


def _barriers_since(conn: Connection, actor: Actor, event: NewEvent, sent_at: datetime) -> Barriers:
    """The barriers of the deletions that were made while the event waited in the queue, and that cover it."""
    found = barriers.added_since(conn, Seal.of_actor(conn, actor), sent_at, [event.session_id], actor.namespace.name)
    agent_id = event.agent_id
    if found.items and agent_id is None:
        agent_id = sessions.agents_of(conn, actor.key, [event.session_id]).get(event.session_id)
    return found.covering(sent_at, event.session_id, agent_id, bool(event.agent_id))


def _erased_by(recorded: Barriers, event: NewEvent) -> set[UUID]:
    whole = recorded.erases_event(event.metadata)
    return {m.id for m in event.messages if whole or recorded.erases(written.of_turn(m.turn), m.occurred_at)}


def _store_as_erased(conn: Connection, actor: Actor, event: NewEvent, recorded: Barriers, is_new_actor: bool) -> None:
    """Store only what the deletion would have left. That includes the session, which names later turns' agent."""
    appending.append_erased(conn, actor, event)
    if event.session_id and not sessions.find(conn, actor.key, event.session_id):
        if not recorded.erases_all:
            sessions.create(conn, actor.key, event.session_id, event.agent_id)
            return
        recorded.extend_to_session(conn, event.session_id)
    if is_new_actor:
        actors.hide(conn, actor)


def store(conn: Connection, actor: Actor, event: NewEvent, erased: set[UUID]) -> None:
    """Store an event, with placeholders for the messages in `erased`. The caller holds the actor's lock."""
    # The erased text is never written, so that it cannot reach a backup.
    kept = [replace(m, turn=placeholder(m.turn)) if m.id in erased else m for m in event.messages]
    appending.append(conn, actor, event, kept)
    if event.session_id:
        erasing.blank_messages(conn, actor, erased)
    else:
        erasing.delete_messages(conn, actor, erased)
    queue.add(conn, FIRST_STAGE, actor.namespace.key, actor.key)


def _message_ids(event_id: UUID, request: AddRequest) -> list[UUID]:
    # The ids are derived from the event's, so that a replay can name them even after the messages are gone.
    return [uuid5(event_id, str(position)) for position in range(len(request.turns or ()))]
