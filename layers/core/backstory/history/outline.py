"""A session's messages without their text, to be compared and rearranged. The caller holds the actor's lock."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from uuid import UUID

from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, Row
from backstory.db.lookups import ACTOR, by_ids, lookup
from backstory.history.appending import turn_columns
from backstory.history.models import Session
from backstory.namespaces.actors import Actor
from backstory.turns.parts import Turn

_OUTLINE = f"""
SELECT m.id, m.seq, m.event_id, m.role, m.fingerprint, m.tracking, m.follows, m.is_held, m.erased, m.occurred_at,
       m.utc_offset, (SELECT agent_id FROM {lookup("events", "id = m.event_id")} AS e)
FROM backstory.messages m
WHERE session_key = %(session)s AND seq > %(after)s
ORDER BY seq
"""
_BODIES = f"SELECT id, body FROM {by_ids('messages')} AS m"
_UNFINGERPRINTED = up_to_size(
    f"SELECT * FROM backstory.messages WHERE actor_key = {ACTOR} AND fingerprint IS NULL LIMIT 2000", "id", 4_000_000
)

# The last message before the user's last run of turns.
_BEFORE_LAST_QUESTION = """
SELECT seq FROM backstory.messages
WHERE session_key = %(session)s AND coalesce(role, '') NOT IN ('user', 'system', 'developer') AND seq < (
    SELECT seq FROM backstory.messages WHERE session_key = %(session)s AND role = 'user' ORDER BY seq DESC LIMIT 1)
ORDER BY seq DESC LIMIT 1
"""

_SAVE = f"""
UPDATE backstory.messages m
SET seq = new.seq, fingerprint = new.fingerprint, tracking = new.tracking, follows = new.follows, is_held = new.is_held
FROM unnest(%(id)b::uuid[], %(seq)s::integer[], %(fingerprint)b::bigint[], %(tracking)s::bigint[],
            %(follows)s::bigint[], %(is_held)b::boolean[]) AS new (id, seq, fingerprint, tracking, follows, is_held),
     {lookup("messages", "id = new.id", "ctid")} AS found
WHERE m.ctid = found.ctid
"""
_RECOUNT = """
UPDATE backstory.sessions s
SET (last_seq, message_count, chars) = (
        SELECT greatest(max(seq), s.last_seq), count(*), coalesce(sum(chars), 0)
        FROM backstory.messages WHERE session_key = s.key AND seq > s.cleared_through_seq),
    revision = revision + 1, rewrites = rewrites + 1
WHERE key = %s
"""
_RESTATE = """
UPDATE backstory.messages
SET body = %(body)s::text::json, size_bytes = octet_length(%(body)s::text), digest = %(digest)s
WHERE actor_key = %(actor)s AND id = %(id)s AND NOT erased AND digest <> %(digest)s
"""
_SAVED = ("id", "seq", "fingerprint", "tracking", "follows", "is_held")


@dataclass(eq=False)
class Stored:
    id: UUID
    seq: int
    event_id: UUID
    role: str | None
    fingerprint: int
    tracking: int | None
    follows: int | None
    is_held: bool
    erased: bool
    occurred_at: datetime
    utc_offset: int | None
    agent_id: str | None

    @property
    def zoned_time(self) -> datetime:
        return self.occurred_at.astimezone(timezone(timedelta(minutes=self.utc_offset or 0)))


def read(conn: Connection, actor: Actor, session: Session, after: int) -> list[Stored]:
    values = {"actor": actor.key, "session": session.key, "after": max(after, session.cleared_through_seq)}
    rows = {row["id"]: row for row in conn.execute(_OUTLINE, values, binary=True)}
    lacking = [row["id"] for row in rows.values() if row["fingerprint"] is None]
    for found in conn.cursor().stream(_BODIES, {"actor": actor.key, "ids": lacking}) if lacking else ():
        row, columns = rows[found["id"]], turn_columns(found["body"])
        row |= {name: row[name] or columns[name] for name in ("fingerprint", "tracking", "follows", "is_held")}
    stored = {message_id: _stored(row) for message_id, row in rows.items()}
    save(conn, actor, [stored[message_id] for message_id in lacking])
    return list(stored.values())


def fingerprint_batch(conn: Connection, actor: Actor) -> bool:
    """Give fingerprints to a batch of the actor's messages that have none. True if there may be more."""
    rows = conn.execute(_UNFINGERPRINTED, {"actor": actor.key}).fetchall()
    for row in rows:
        columns = turn_columns(row.pop("body"))
        row |= {name: row[name] or columns[name] for name in ("fingerprint", "tracking", "follows", "is_held")}
    if rows:
        conn.execute(_SAVE, {name: [row[name] for row in rows] for name in _SAVED} | {"actor": actor.key})
    return bool(rows)


def before_last_question(conn: Connection, session: Session) -> int:
    row = conn.execute(_BEFORE_LAST_QUESTION, {"session": session.key}).fetchone()
    return row["seq"] if row else 0


def save(conn: Connection, actor: Actor, messages: Collection[Stored]) -> None:
    if messages:
        columns = {name: [getattr(message, name) for message in messages] for name in _SAVED}
        conn.execute(_SAVE, columns | {"actor": actor.key})


def recount(conn: Connection, session: Session) -> None:
    """Update a session's totals after its messages have moved."""
    conn.execute(_RECOUNT, [session.key])


def replace_bodies(conn: Connection, actor: Actor, turns: Sequence[tuple[UUID, Turn]]) -> None:
    """Replace messages' bodies with equivalent ones, such as those with a newly signed URL."""
    rows = [turn_columns(turn) | {"actor": actor.key, "id": message_id} for message_id, turn in turns]
    conn.cursor().executemany(_RESTATE, rows)


def _stored(row: Row) -> Stored:
    if row["role"] == "developer":
        row["role"] = "system"
    return Stored(**row)
