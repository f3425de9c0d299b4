"""Finds what a selector takes, in named steps and in batches of bounded size."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from backstory.base.fields import KIB
from backstory.db.batches import leading
from backstory.db.connection import Row
from backstory.db.lookups import ACTOR, by_ids, lookup
from backstory.erasure_rules.selector import Selector
from backstory.history import metadata, reading
from backstory.kinds.erasing import EVENT_IN_SCOPE, SESSION_IN_SCOPE, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.turns import written

SelectionStep = Callable[[Scan, Any], tuple[Selection, Any]]
"""Selects the batch after a position. Also returns the next position, which is None at the end."""

BATCH_ROWS = 1000
BATCH_BYTES = 256 * KIB
# Batches are small, since each message may be a mebibyte.
_IDS_PER_BATCH = 100
_SESSIONS_PER_BATCH = 200

_EVENTS = f"""
SELECT e.id, e.number, e.size_bytes, {{more}}
FROM backstory.events e
WHERE e.actor_key = {ACTOR} AND e.number > %(after)s AND NOT e.erased AND {EVENT_IN_SCOPE} AND {{condition}}
ORDER BY e.number
LIMIT {BATCH_ROWS}
"""

MESSAGES_OF_EVENTS = f"SELECT id, event_id, occurred_at FROM {by_ids('messages', 'event_id')} AS m"
_NAMED_MESSAGES = f"""
SELECT m.id FROM {by_ids("messages")} AS m, {lookup("events", "id = m.event_id")} AS e WHERE {EVENT_IN_SCOPE}
"""

# A session stays while it holds another agent's turns.
_SESSIONS = f"""
SELECT s.key, s.session_id,
       %(agent_id)s::text IS NOT NULL AND EXISTS (
           SELECT FROM backstory.messages m, {lookup("events", "id = m.event_id")} AS e
           WHERE m.session_key = s.key AND e.agent_id <> %(agent_id)s) AS is_shared
FROM backstory.sessions s
WHERE s.actor_key = %(actor)s AND s.session_id > %(after)s AND {SESSION_IN_SCOPE}
ORDER BY s.session_id
LIMIT {_SESSIONS_PER_BATCH}
"""


def steps_of(selector: Selector, kinds: Sequence[Kind]) -> dict[str, SelectionStep]:
    if selector.ids:
        return {kind.name: partial(_named, selector.ids, kind.find_ids) for kind in kinds}
    if selector.message_ids:
        return {"messages": partial(_named, selector.message_ids, _messages)}
    for kind in kinds:
        if kind.naming and (names := getattr(selector, kind.naming.selector)):
            return {kind.name: partial(_named, names, kind.naming.select)}
    if selector.contains:
        # Kinds come before events, or a fact could be erased with one source and leave its other sources behind.
        return {kind.name: kind.find_text for kind in kinds} | {"events": _events}
    if selector.all:
        return {"events": _events, "sessions": _sessions}
    return {"events": _events}


def within_batch(events: list[Row]) -> list[Row]:
    return events[: leading((event["size_bytes"] for event in events), BATCH_BYTES)]


def _named(
    ids: list[Any], find: Callable[[Scan, Sequence[Any]], Selection], scan: Scan, start: int | None
) -> tuple[Selection, int | None]:
    stop = (start or 0) + _IDS_PER_BATCH
    return find(scan, ids[start:stop]), stop if stop < len(ids) else None


def _messages(scan: Scan, ids: Sequence[UUID]) -> Selection:
    return Selection(messages=scan.with_repeats([row["id"] for row in scan.rows(_NAMED_MESSAGES, ids=ids)]))


def _events(scan: Scan, after: int | None) -> tuple[Selection, int | None]:
    selector = scan.target.selector
    condition, values = metadata.to_sql(selector.filter or {})
    if selector.event_ids:
        condition = "e.id = ANY(%(ids)b::uuid[])"
    query = _EVENTS.format(condition=condition, more="e.metadata, e.idempotency_key" if selector.contains else "NULL")
    events = within_batch(scan.rows(query, after=after or 0, ids=selector.event_ids, **values))
    if not events:
        return Selection(), None
    messages = scan.rows(MESSAGES_OF_EVENTS, ids=[event["id"] for event in events])
    if selector.contains:
        found = _containing_phrase(scan, events, messages)
    elif selector.is_time_range:
        found = Selection(messages={message["id"] for message in messages if selector.spans(message["occurred_at"])})
    else:
        found = Selection(messages={message["id"] for message in messages}, events={event["id"] for event in events})
        if selector.event_ids:
            found.messages |= scan.with_repeats(found.messages)
    return found, events[-1]["number"]


def _containing_phrase(scan: Scan, events: list[Row], messages: list[Row]) -> Selection:
    """Select what holds the phrase. A match in an event's metadata selects all of the event's messages."""
    found = Selection(
        events={event["id"] for event in events if scan.finds(event["metadata"])},
        idempotency_keys_of={event["id"] for event in events if scan.finds(event["idempotency_key"])},
    )
    bodies = reading.bodies(scan.conn, scan.actor.key, [message["id"] for message in messages])
    found.messages = {row["id"] for row in bodies if scan.target.selector.finds(written.of_turn(row["body"]))}
    found.messages |= {message["id"] for message in messages if message["event_id"] in found.events}
    return found


def _sessions(scan: Scan, after: str | None) -> tuple[Selection, str | None]:
    rows = scan.rows(_SESSIONS, after=after or "")
    found = Selection(sessions={row["session_id"]: row["key"] for row in rows if not row["is_shared"]})
    if scan.target.session_id and not scan.target.agent_id:
        found.sessions.setdefault(scan.target.session_id, None)
    return found, rows[-1]["session_id"] if len(rows) == _SESSIONS_PER_BATCH else None
