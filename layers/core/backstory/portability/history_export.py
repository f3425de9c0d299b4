"""Sessions, events and messages in an export."""

from collections import defaultdict

from backstory.base.fields import KIB, Identifier
from backstory.base.paging import BigInt
from backstory.db.batches import leading
from backstory.db.lookups import ACTOR, lookup
from backstory.kinds.exporting import Entries, Exporter, Section
from backstory.portability import history_restore
from backstory.portability.records import EventRecord, MessageRecord, SessionRecord

_BATCH_BYTES = 256 * KIB

_SESSIONS = """
SELECT * FROM backstory.sessions WHERE actor_key = %(actor)s AND session_id > %(after)s ORDER BY session_id LIMIT 500
"""

_EVENTS = f"""
SELECT number, size_bytes, id, session_id, agent_id, idempotency_key, metadata, erased, created_at,
       %(has_llm)s AND wants_facts AND stage IS NOT NULL AS facts_pending
FROM backstory.events e
WHERE actor_key = {ACTOR} AND number >= %(first)s AND number <= %(horizon)s
  AND (NOT erased OR EXISTS (SELECT FROM {lookup("messages", "event_id = e.id")} AS m))
ORDER BY number
LIMIT 100
"""

_MESSAGES = f"""
SELECT m.number, m.id, m.event_id, m.seq, m.body AS message, m.erased, m.repeat_of, m.occurred_at, m.created_at,
       m.utc_offset, m.remember, (SELECT session_id FROM backstory.sessions WHERE key = m.session_key),
       EXISTS (SELECT FROM {lookup("memory_sources", "message_id = m.id")} AS s,
                           {lookup("memories", "id = s.memory_id AND outdated")} AS t) AS outdated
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


def _events_and_messages(exporter: Exporter, after: tuple[int, int] | None) -> Entries:
    """A position is an event's number, and that of one of its messages or 0."""
    has_llm = exporter.actor.namespace.config.model_spec.llm is not None
    last_event, last_message = after or (0, 0)
    first = last_event
    while events := exporter.rows(_EVENTS, first=first, has_llm=has_llm):
        events = events[: leading((event["size_bytes"] for event in events), _BATCH_BYTES)]
        seen = [last_message if event["number"] == last_event else 0 for event in events]
        messages = defaultdict(list)
        for row in exporter.rows(_MESSAGES, ids=[event["id"] for event in events], after=seen, limit=exporter.limit):
            messages[row["event_id"]].append(row)
        for event in events:
            if event["number"] != last_event:
                yield (event["number"], 0), exporter.record(EventRecord, event)
            for row in messages[event["id"]]:
                yield (event["number"], row["number"]), exporter.record(MessageRecord, row)
        first = events[-1]["number"] + 1


SECTIONS = [
    Section("sessions", Identifier, _sessions, {SessionRecord: history_restore.sessions}),
    Section(
        "events",
        tuple[BigInt, BigInt],
        _events_and_messages,
        {EventRecord: history_restore.events, MessageRecord: history_restore.messages},
    ),
]
