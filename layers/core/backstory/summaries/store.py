"""Reading and writing summaries and handoffs. Whoever writes holds the actor's lock."""

from collections.abc import Collection
from uuid import UUID

from psycopg.types.json import Json

from backstory.db.connection import Connection
from backstory.db.lookups import by_ids, lookup
from backstory.history import sessions
from backstory.history.models import Session
from backstory.prompts import withdrawal
from backstory.summaries.models import Handoff, Summary

_SUMMARIES = """
SELECT id, through_seq, message_count, budget_chars, content, model FROM backstory.compactions
WHERE session_key = %(key)s AND after_seq = %(cleared_through_seq)s
  AND through_seq > %(after)s AND through_seq <= %(through)s AND budget_chars >= %(min_budget)s
ORDER BY through_seq DESC, budget_chars DESC
LIMIT %(limit)s
"""

INSERT_SUMMARY = """
INSERT INTO backstory.compactions
    (actor_key, id, session_key, after_seq, through_seq, message_count, budget_chars, content, model, created_at)
VALUES (%(actor)s, %(id)s, %(session)s, %(after_seq)s, %(through_seq)s, %(message_count)s, %(budget_chars)s,
        %(content)s, %(model)s, coalesce(%(created_at)s, now()))
ON CONFLICT DO NOTHING
"""
_DELETE_SUMMARY = "DELETE FROM backstory.compactions WHERE actor_key = %s AND id = %s"
_DELETE_SUMMARIES = "DELETE FROM backstory.compactions WHERE session_key = %s"

_HANDOFF = "SELECT body FROM backstory.handoffs WHERE session_key = %s"
INSERT_HANDOFF = """
INSERT INTO backstory.handoffs (session_key, actor_key, after_seq, through_seq, body, created_at)
VALUES (%(session)s, %(actor)s, %(after_seq)s, %(through_seq)s, %(body)s, coalesce(%(created_at)s, now()))
ON CONFLICT DO NOTHING
"""

_FIRST_SOURCES = f"""
SELECT m.session_key, min(m.seq) AS seq
FROM {by_ids("memory_sources", "memory_id")} AS s, {lookup("messages", "id = s.message_id")} AS m
WHERE m.session_key IS NOT NULL GROUP BY m.session_key
"""
_REACHING = "session_key = %(session_key)s AND through_seq >= %(seq)s"
_DELETE_STALE_SUMMARIES = f"DELETE FROM backstory.compactions WHERE {_REACHING}"
_STALE_HANDOFF = f"SELECT body FROM backstory.handoffs WHERE {_REACHING}"
_UPDATE_HANDOFF = "UPDATE backstory.handoffs SET body = %s WHERE session_key = %s"


def summaries(
    conn: Connection, session: Session, after: int, through: int, min_budget: int, limit: int
) -> list[Summary]:
    wanted = {"after": after, "through": through, "min_budget": min_budget, "limit": limit}
    return [Summary(**row) for row in conn.execute(_SUMMARIES, vars(session) | wanted)]


def add_summary(conn: Connection, actor_key: int, session: Session, summary: Summary, replacing: UUID | None) -> None:
    conn.execute(_DELETE_SUMMARY, [actor_key, replacing])
    conn.execute(INSERT_SUMMARY, vars(summary) | _place(actor_key, session) | {"content": Json(summary.content)})
    sessions.revise(conn, [session.key])


def delete_summaries(conn: Connection, session: Session) -> None:
    conn.execute(_DELETE_SUMMARIES, [session.key])


def handoff(conn: Connection, session: Session) -> Handoff | None:
    row = conn.execute(_HANDOFF, [session.key]).fetchone()
    return Handoff(**row["body"]) if row else None


def add_handoff(conn: Connection, actor_key: int, session: Session, body: Handoff) -> None:
    conn.execute(INSERT_HANDOFF, _place(actor_key, session) | {"through_seq": session.last_seq, "body": Json(body)})


def invalidate(conn: Connection, actor_key: int, memory_ids: Collection[UUID]) -> None:
    """Drop the summaries made from these corrected memories' messages. A handoff keeps only its notes."""
    if not memory_ids:
        return
    sources = conn.execute(_FIRST_SOURCES, {"actor": actor_key, "ids": list(memory_ids)}).fetchall()
    for source in sources:
        conn.execute(_DELETE_STALE_SUMMARIES, source)
        if stale := conn.execute(_STALE_HANDOFF, source).fetchone():
            body = stale["body"] | {"summary": None, "last_turns": []}
            conn.execute(_UPDATE_HANDOFF, [Json(body), source["session_key"]])
    first_seqs = {source["session_key"]: source["seq"] for source in sources}
    sessions.revise(conn, first_seqs)
    withdrawal.of_sessions(conn, actor_key, first_seqs, is_shown=False)


def _place(actor_key: int, session: Session) -> dict[str, object]:
    return {"actor": actor_key, "session": session.key, "after_seq": session.cleared_through_seq, "created_at": None}
