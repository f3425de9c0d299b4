"""Reading and writing summaries and handoffs. Whoever writes holds the actor's lock."""

from uuid import UUID

from psycopg.types.json import Json

from backstory.db.connection import Connection
from backstory.history import sessions
from backstory.history.models import Session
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


def _place(actor_key: int, session: Session) -> dict[str, object]:
    return {"actor": actor_key, "session": session.key, "after_seq": session.cleared_through_seq, "created_at": None}
