"""Taking messages and sessions out of history. The caller holds the actor's lock, and has erased what was derived."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from backstory.base import exact_json
from backstory.db.batches import array_text
from backstory.db.connection import Connection
from backstory.db.lookups import by_ids, has_id, lookup
from backstory.db.tables import Table
from backstory.history import reading
from backstory.history.replays import WITHOUT_POPPED_MESSAGE
from backstory.namespaces.actors import Actor
from backstory.turns.calls import chars_of
from backstory.turns.placeholder import placeholder

# An emptied event keeps its id, status and times, and the hashes that recognise a replay.
_EMPTY_EVENT = """
erased = true, session_id = NULL, agent_id = NULL, idempotency_key = NULL, body_digest = NULL, metadata = NULL,
size_bytes = 0, input_tokens = 0, output_tokens = 0, dropped_facts = 0, extract_offset = 0, error = NULL,
stage = NULL, dropped_reasons = NULL, updated_at = now(),
status = CASE status WHEN 'READY' THEN 'READY' ELSE 'SKIPPED' END
"""

# Children before their parents. Pops and events stay, emptied, so that a late replay is still recognised.
TABLES = [
    Table("pops", emptied=WITHOUT_POPPED_MESSAGE),
    Table("messages", 5000, "messages", counted="NOT erased", text="body", size="size_bytes"),
    Table("sessions", 2000, "sessions", barred_by=("started_at", "session_id")),
    Table("events", 5000, counted="NOT erased", emptied=_EMPTY_EVENT, barred_by=("created_at", "id")),
]

_MESSAGES_OF_EVENTS = f"""
SELECT id, event_id, erased, session_key IS NULL AS is_loose,
       EXISTS (SELECT FROM {lookup("memory_sources", "message_id = m.id")} AS s) AS is_cited
FROM {by_ids("messages", "event_id")} AS m
"""

_ADJUST_TOTALS = """
UPDATE backstory.sessions s
SET message_count = s.message_count - coalesce(lost.messages, 0), chars = s.chars - coalesce(lost.chars, 0),
    revision = revision + 1, rewrites = rewrites + is_shorter::integer
FROM (SELECT place, bool_or(lost_messages > 0) AS is_shorter,
             sum(lost_messages) FILTER (WHERE seq > cleared) AS messages,
             sum(lost_chars) FILTER (WHERE seq > cleared) AS chars
      FROM changed, LATERAL (SELECT ctid AS place, cleared_through_seq AS cleared FROM backstory.sessions
                             WHERE key = session_key OFFSET 0) AS own
      GROUP BY place) AS lost
WHERE s.ctid = lost.place
"""

_BLANK = f"""
WITH changed AS (
    UPDATE backstory.messages m
    SET body = blank.body::json, size_bytes = octet_length(blank.body), chars = blank.chars,
        fingerprint = NULL, stub = NULL, salience = 0, sentence_salience = NULL, digest = NULL,
        repeat_of = NULL, utc_offset = NULL, erased = true
    FROM unnest(%(ids)b::uuid[], %(bodies)b::text[], %(chars)s::integer[]) AS blank (id, body, chars),
         {lookup("messages", "id = blank.id", "ctid, chars")} AS found
    WHERE m.ctid = found.ctid
    RETURNING session_key, seq, 0 AS lost_messages, found.chars - m.chars AS lost_chars
)
{_ADJUST_TOTALS}
"""

_DELETE = f"""
WITH changed AS (
    DELETE FROM backstory.messages WHERE {has_id("messages")}
    RETURNING session_key, seq, 1 AS lost_messages, chars AS lost_chars
)
{_ADJUST_TOTALS}
"""

_EMPTY_EVENTS = f"""
UPDATE backstory.events e SET {_EMPTY_EVENT}
WHERE {has_id("events")} AND NOT erased AND NOT EXISTS (SELECT FROM {lookup("memories", "event_id = e.id")} AS m)
RETURNING id
"""
_MARK_SKIPPED = f"UPDATE backstory.events SET status = 'SKIPPED' WHERE {has_id('events')}"
_ERASE_DIGESTS = f"UPDATE backstory.events SET body_digest = NULL WHERE {has_id('events')} AND body_digest IS NOT NULL"
_ERASE_KEYS = f"UPDATE backstory.events SET idempotency_key = NULL WHERE {has_id('events')}"

_DELETE_PLACEHOLDERS = "DELETE FROM backstory.messages WHERE session_key = ANY(%s::bigint[])"
_DELETE_SESSIONS = "DELETE FROM backstory.sessions WHERE key = ANY(%s::bigint[])"


@dataclass(frozen=True)
class Erased:
    messages: int
    emptied_events: set[UUID]
    placeholders: set[UUID]
    """The placeholders of earlier erasures that have now been deleted too."""


def erase_messages(
    conn: Connection, actor: Actor, leaving: set[UUID], event_ids: set[UUID], *, leave_placeholders: bool
) -> Erased:
    """Erase messages, and empty the events that have nothing left. `event_ids` must include the messages' own."""
    values = {"actor": actor.key, "ids": list(event_ids)}
    messages = conn.execute(_MESSAGES_OF_EVENTS, values).fetchall()
    erased = [message for message in messages if message["erased"] or message["id"] in leaving]
    # A placeholder stays while its message is in a session, or while a fact cites it.
    unplaced = set() if leave_placeholders else leaving
    deleted = {m["id"] for m in erased if not m["is_cited"] and (m["is_loose"] or m["id"] in unplaced)}
    delete_messages(conn, actor, deleted)
    blank_messages(conn, actor, [m["id"] for m in erased if not m["erased"] and m["id"] not in deleted])

    in_use = {m["event_id"] for m in messages if m["is_cited"] or not (m["erased"] or m["id"] in leaving)}
    emptied = {event["id"] for event in conn.execute(_EMPTY_EVENTS, values | {"ids": list(event_ids - in_use)})}
    # An unkeyed digest of the whole call would confirm a guess at the part that is gone.
    _update(conn, _ERASE_DIGESTS, actor, {m["event_id"] for m in erased} - emptied)
    placeholders = {message["id"] for message in erased if message["erased"]} & deleted
    return Erased(sum(not message["erased"] for message in erased), emptied, placeholders)


def blank_messages(conn: Connection, actor: Actor, ids: Collection[UUID]) -> None:
    """Leave placeholders in place of these messages."""
    left = {
        message["id"]: exact_json.dumps(placeholder(message["body"])).decode()
        for message in reading.bodies(conn, actor.key, ids)
    }
    if left:
        # Most placeholders are the same, so each is measured once.
        chars = {body: chars_of(json.loads(body)) for body in set(left.values())}
        columns = {"bodies": list(left.values()), "chars": array_text(chars[body] for body in left.values())}
        conn.execute(_BLANK, {"actor": actor.key, "ids": list(left)} | columns)


def delete_messages(conn: Connection, actor: Actor, ids: Collection[UUID]) -> None:
    _update(conn, _DELETE, actor, ids)


def mark_skipped(conn: Connection, actor: Actor, event_ids: Collection[UUID]) -> None:
    _update(conn, _MARK_SKIPPED, actor, event_ids)


def erase_idempotency_keys(conn: Connection, actor: Actor, event_ids: Collection[UUID]) -> None:
    _update(conn, _ERASE_KEYS, actor, event_ids)


def erase_sessions(conn: Connection, session_keys: Collection[int]) -> int:
    """Delete sessions that have nothing but placeholders left, and return how many."""
    if not session_keys:
        return 0
    conn.execute(_DELETE_PLACEHOLDERS, [list(session_keys)])
    return conn.execute(_DELETE_SESSIONS, [list(session_keys)]).rowcount


def _update(conn: Connection, statement: str, actor: Actor, ids: Collection[UUID]) -> None:
    if ids:
        conn.execute(statement, {"actor": actor.key, "ids": list(ids)})
