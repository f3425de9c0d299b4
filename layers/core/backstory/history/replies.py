"""Finds the replies to users' messages. Outside a session, a reply must be in the same event."""

from collections.abc import Collection, Iterator
from uuid import UUID

from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids
from backstory.namespaces.actors import Actor

# A user may send up to this many messages before one reply answers them all.
_LONGEST_RUN = 10
# For a session and for a lone event: the condition for being in the same conversation as `m`, and the sort column.
_THREADS = (
    ("session_key = m.session_key", "seq"),
    ("m.session_key IS NULL AND actor_key = m.actor_key AND event_id = m.event_id", "number"),
)
# Without statistics, the planner would take a plain comparison for rare, and sort the whole session to find one.
_IS_USERS = "CASE role WHEN 'user' THEN true END"
_IS_OF_A_REPLY = "coalesce(role, 'tool') IN ('assistant', 'tool')"

_REPLIES = " UNION ".join(
    f"""
    SELECT reply.id, reply.role FROM (
        SELECT DISTINCT opening.* FROM {by_ids("messages")} AS m, LATERAL (
            SELECT actor_key, event_id, session_key, {order} FROM (
                SELECT * FROM backstory.messages WHERE {thread} AND {order} > m.{order} AND m.role = 'user'
                ORDER BY {order} LIMIT {_LONGEST_RUN}) AS soon
            WHERE {_IS_OF_A_REPLY} ORDER BY {order} LIMIT 1) AS opening) AS m
    LEFT JOIN LATERAL (
        SELECT {order} FROM backstory.messages WHERE {thread} AND {order} > m.{order} AND {_IS_USERS}
        ORDER BY {order} LIMIT 1) AS next_question ON true, LATERAL (
        SELECT id, role, erased FROM backstory.messages
        WHERE {thread} AND {order} >= m.{order} AND {order} < coalesce(next_question.{order}, {2**63 - 1})
        OFFSET 0) AS reply
    WHERE {_IS_OF_A_REPLY} AND NOT erased
    """
    for thread, order in _THREADS
)

_QUESTIONS = " UNION ALL ".join(
    f"""
    SELECT m.id, asked.body FROM {by_ids("messages")} AS m, LATERAL (
        SELECT body FROM backstory.messages WHERE {thread} AND {order} < m.{order} AND {_IS_USERS}
        ORDER BY {order} DESC LIMIT 1) AS asked
    """
    for thread, order in _THREADS
)

_LAST_ERASED = f"""
SELECT DISTINCT asked.id FROM {by_ids("messages")} AS m, LATERAL (
    SELECT id FROM backstory.messages WHERE session_key = m.session_key AND seq < m.seq AND erased AND role = 'user'
    ORDER BY seq DESC LIMIT 1) AS asked
"""


def to(conn: Connection, actor: Actor, message_ids: Collection[UUID]) -> dict[UUID, str | None]:
    """The role of each message that replies to one of these users' messages, with tools' calls and results."""
    rows = conn.execute(_REPLIES, {"actor": actor.key, "ids": list(message_ids)}).fetchall() if message_ids else []
    return {row["id"]: row["role"] for row in rows}


def questions_of(conn: Connection, actor: Actor, reply_ids: Collection[UUID]) -> Iterator[Row]:
    """Each reply's `id`, with the `body` of the user's last message before it."""
    if reply_ids:
        yield from conn.cursor().stream(_QUESTIONS, {"actor": actor.key, "ids": list(reply_ids)})


def to_erased(conn: Connection, actor: Actor, message_ids: Collection[UUID]) -> dict[UUID, str | None]:
    """The messages among these that reply to an erased turn, with their roles."""
    asked = conn.execute(_LAST_ERASED, {"actor": actor.key, "ids": list(message_ids)}).fetchall() if message_ids else []
    answers = to(conn, actor, [row["id"] for row in asked])
    return {each: answers[each] for each in message_ids if each in answers}
