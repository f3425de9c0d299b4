"""Sessions, events and messages in an export."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from uuid import UUID

from backstory.base.fields import KIB, Id, Identifier
from backstory.base.paging import BigInt
from backstory.db.batches import leading
from backstory.db.connection import Row
from backstory.db.lookups import ACTOR, lookup
from backstory.kinds.exporting import Entries, Exporter, Section
from backstory.kinds.kind import Kind
from backstory.kinds.naming import Naming
from backstory.memories import corrections
from backstory.portability import history_restore
from backstory.portability.records import EventRecord, MessageRecord, SessionRecord

_BATCH_BYTES = 256 * KIB

_SESSIONS = """
SELECT * FROM backstory.sessions WHERE actor_key = %(actor)s AND session_id > %(after)s ORDER BY session_id LIMIT 500
"""

_EVENT_COLUMNS = """
number, size_bytes, id, session_id, agent_id, idempotency_key, metadata, erased, created_at,
%(has_llm)s AND wants_facts AND stage IS NOT NULL AS facts_pending
"""

_EVENTS = f"""
SELECT {_EVENT_COLUMNS} FROM backstory.events e
WHERE actor_key = {ACTOR} AND number >= %(first)s AND number <= %(horizon)s
  AND (NOT erased OR EXISTS (SELECT FROM {lookup("messages", "event_id = e.id")} AS m))
  AND NOT EXISTS (SELECT FROM {lookup("memories", "event_id = e.id AND kind = ANY(%(named_kinds)s::text[])")} AS n)
ORDER BY number
LIMIT 100
"""

_NAMED_EVENTS = f"""
SELECT name, {_EVENT_COLUMNS}
FROM (SELECT {{column}} AS name, event_id FROM backstory.memories WHERE actor_key = {ACTOR} AND {{column}} >= %(first)s
      ORDER BY {{column}} LIMIT 100) AS n, {lookup("events", "id = n.event_id")} AS e
ORDER BY name
"""

_MESSAGES = f"""
SELECT m.number, m.id, m.event_id, m.seq, m.body AS message, m.erased, m.repeat_of, m.occurred_at, m.created_at,
       m.utc_offset, m.remember, (SELECT session_id FROM backstory.sessions WHERE key = m.session_key),
       EXISTS (SELECT FROM {lookup("memory_sources", "message_id = m.id")} AS s,
                           {lookup("memories", "id = s.memory_id AND outdated")} AS t) AS outdated,
       {corrections.OF_MESSAGE}
FROM (SELECT m.*
      FROM unnest(%(ids)s::uuid[], %(after)s::bigint[]) WITH ORDINALITY AS e (id, after, position),
           {lookup("messages", "event_id = e.id AND number > e.after")} AS m
      ORDER BY e.position, m.number
      LIMIT %(limit)s + 1) AS m
ORDER BY m.number
"""


def _sessions(exporter: Exporter, after: str | None) -> Entries:
    for row in exporter.walk(_SESSIONS, "session_id", after or ""):
        yield row["session_id"], exporter.record(SessionRecord, row)


def _events_and_messages(named_kinds: list[str], exporter: Exporter, after: tuple[int, int] | None) -> Entries:
    """A position is an event's number, and that of one of its messages or 0."""
    last_event, last_message = after or (0, 0)
    first = last_event
    while events := _batch(exporter, _EVENTS, first=first, named_kinds=named_kinds):
        messages = _messages(exporter, events, [last_message if e["number"] == last_event else 0 for e in events])
        for event in events:
            if event["number"] != last_event:
                yield (event["number"], 0), exporter.record(EventRecord, event)
            for row in messages[event["id"]]:
                yield (event["number"], row["number"]), exporter.record(MessageRecord, row)
        first = events[-1]["number"] + 1


def _named_items(naming: Naming, exporter: Exporter, after: tuple[str, UUID | None] | None) -> Entries:
    """Named items go by name and ignore the horizon, so that one which is replaced meanwhile is still exported once.

    A position is an item's name, with its event's id if its message has yet to follow.
    """
    last_name, open_event = after or ("", None)
    # No name holds a NUL, so appending \x01 gives the lowest possible name after the last.
    first = last_name if open_event else f"{last_name}\x01"
    while events := _batch(exporter, _NAMED_EVENTS.format(column=naming.column), first=first):
        messages = _messages(exporter, events, [0] * len(events))
        for event in events:
            if event["id"] != open_event:
                yield (event["name"], event["id"]), exporter.record(EventRecord, event)
            for row in messages[event["id"]]:
                yield (event["name"], None), exporter.record(MessageRecord, row)
        first = f"{events[-1]['name']}\x01"


def _batch(exporter: Exporter, query: str, **values: object) -> list[Row]:
    events = exporter.rows(query, has_llm=exporter.actor.namespace.config.model_spec.llm is not None, **values)
    return events[: leading((event["size_bytes"] for event in events), _BATCH_BYTES)]


def _messages(exporter: Exporter, events: list[Row], after: list[int]) -> dict[UUID, list[Row]]:
    by_event = defaultdict(list)
    for row in exporter.rows(_MESSAGES, ids=[event["id"] for event in events], after=after, limit=exporter.limit):
        by_part = corrections.by_part(row)
        later = {str(part): correction for part, correction in by_part.items() if part}
        by_event[row["event_id"]].append(row | {"correction": by_part.get(0), "result_corrections": later})
    return by_event


def sections(kinds: Sequence[Kind]) -> list[Section]:
    namings = {kind.name: kind.naming for kind in kinds if kind.naming}
    return [
        Section("sessions", Identifier, _sessions, {SessionRecord: history_restore.sessions}),
        Section(
            "events",
            tuple[BigInt, BigInt],
            partial(_events_and_messages, [naming.memory_kind for naming in namings.values()]),
            {EventRecord: history_restore.events, MessageRecord: history_restore.messages},
        ),
        *(Section(name, tuple[Identifier, Id | None], partial(_named_items, one), {}) for name, one in namings.items()),
    ]
