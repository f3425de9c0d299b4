"""The rows of sessions. Whoever changes one holds its actor's lock."""

from collections.abc import Collection
from datetime import datetime

from backstory.base.scope import Scope
from backstory.changes import recording
from backstory.db.connection import Connection, Row, one
from backstory.db.trips import Trips, ask
from backstory.history.models import Session
from backstory.namespaces import actors

_COLUMNS = """
key, session_id, agent_id, last_seq, cleared_through_seq, message_count, chars, revision, started_at, closed_at,
rewrites
"""

BY_NAME = f"backstory.sessions s WHERE s.actor_key = {actors.KEY_BY_NAME} AND s.session_id = %(session_id)s"
_FIND = f"SELECT {_COLUMNS} FROM backstory.sessions WHERE actor_key = %s AND session_id = %s"
_AGENTS = "SELECT session_id, agent_id FROM backstory.sessions WHERE actor_key = %s AND session_id = ANY(%s)"
_CREATE = f"INSERT INTO backstory.sessions (actor_key, session_id, agent_id) VALUES (%s, %s, %s) RETURNING {_COLUMNS}"
_CLOSE = (
    "UPDATE backstory.sessions SET closed_at = %s, updated_at = clock_timestamp() WHERE key = %s RETURNING actor_key"
)
_REVISE = "UPDATE backstory.sessions SET revision = revision + 1 WHERE key = ANY(%s::bigint[])"

_CLEAR = """
UPDATE backstory.sessions
SET cleared_through_seq = last_seq, cleared_at = now(), message_count = 0, chars = 0, revision = revision + 1,
    rewrites = rewrites + 1, updated_at = clock_timestamp()
WHERE key = %s
"""

_LAST_CLOSED = f"""
SELECT {_COLUMNS} FROM backstory.sessions
WHERE actor_key = %s AND closed_at IS NOT NULL AND agent_id IS NOT DISTINCT FROM %s AND session_id <> %s
ORDER BY closed_at DESC
LIMIT 1
"""

_LATEST = """
SELECT session_id, agent_id, started_at, updated_at, closed_at, message_count,
       (SELECT max(through_seq) FROM backstory.compactions WHERE session_key = s.key) AS compacted_through_seq
FROM backstory.sessions s
WHERE actor_key = %(actor)s
  AND (%(agent_id)s::text IS NULL OR agent_id = %(agent_id)s)
  AND (%(session_id)s::text IS NULL OR session_id = %(session_id)s)
  AND (%(before_time)s::timestamptz IS NULL OR (updated_at, session_id) < (%(before_time)s, %(before_id)s))
ORDER BY updated_at DESC, session_id DESC
LIMIT %(limit)s
"""


def find(conn: Connection, actor_key: int, session_id: str) -> Session | None:
    row = conn.execute(_FIND, [actor_key, session_id]).fetchone()
    return Session(**row) if row else None


def finding(scope: Scope, session_id: str) -> Trips[Session | None]:
    """This checks no scope, so send it in the same trip as a query that finds the actor, which does."""
    rows = yield from ask(f"SELECT {_COLUMNS} FROM {BY_NAME}", names_of(scope, session_id))
    return Session(**rows[0]) if rows else None


def names_of(scope: Scope, session_id: str) -> Row:
    return actors.names_of(scope) | {"session_id": session_id}


def agents_of(conn: Connection, actor_key: int, session_ids: Collection[str | None]) -> dict[str | None, str | None]:
    return {row["session_id"]: row["agent_id"] for row in conn.execute(_AGENTS, [actor_key, list(session_ids)])}


def last_closed(conn: Connection, actor_key: int, agent_id: str | None, other_than: str) -> Session | None:
    row = conn.execute(_LAST_CLOSED, [actor_key, agent_id, other_than]).fetchone()
    return Session(**row) if row else None


def latest(
    conn: Connection,
    actor_key: int,
    agent_id: str | None,
    session_id: str | None,
    before: tuple[datetime, str] | None,
    limit: int,
) -> list[Row]:
    before_time, before_id = before or (None, None)
    filters = {"agent_id": agent_id, "session_id": session_id, "before_time": before_time, "before_id": before_id}
    return conn.execute(_LATEST, filters | {"actor": actor_key, "limit": limit}).fetchall()


def create(conn: Connection, actor_key: int, session_id: str, agent_id: str | None) -> Session:
    return Session(**one(conn.execute(_CREATE, [actor_key, session_id, agent_id])))


def close(conn: Connection, session: Session, closed_at: datetime) -> None:
    closed = one(conn.execute(_CLOSE, [closed_at, session.key]))
    recording.record(conn, closed["actor_key"], "session.ended", session_key=session.key)


def clear(conn: Connection, session: Session) -> None:
    conn.execute(_CLEAR, [session.key])


def revise(conn: Connection, session_keys: Collection[int]) -> None:
    """Raise the sessions' revisions, so that a summary which is being written is not stored."""
    if session_keys:
        conn.execute(_REVISE, [list(session_keys)])
