"""History's part in a merge, before and after the rows move. The caller holds both actors' locks."""

from uuid import UUID

from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR, has_id
from backstory.history.appending import turn_columns
from backstory.history.events import IS_WAITING
from backstory.history.restoring import measure_events
from backstory.jobs import queue
from backstory.namespaces.actors import Actor
from backstory.turns.parts import Turn

# Cleared in the source's row of a copied event, so that only the copy answers a replay and shows in `status`.
CLEAR_UNIQUE_COLUMNS = "idempotency_hash = NULL, namespace_key = 0"

_SESSION_IDS = "SELECT session_id FROM backstory.sessions WHERE actor_key = %s"
_STAGES = f"SELECT DISTINCT stage FROM backstory.events WHERE actor_key = {ACTOR} AND {IS_WAITING}"
_REWRITE = f"""
UPDATE backstory.messages
SET body = %(body)s::text::json, size_bytes = octet_length(%(body)s::text), chars = %(chars)s, digest = %(digest)s
WHERE {has_id("messages")}
"""


def session_ids(conn: Connection, actor: Actor) -> set[str]:
    return {row["session_id"] for row in conn.execute(_SESSION_IDS, [actor.key])}


def rewrite_message(conn: Connection, actor: Actor, event_id: UUID, message_id: UUID, turn: Turn) -> None:
    """Replace the body of a message that is in no session."""
    conn.execute(_REWRITE, turn_columns(turn) | {"actor": actor.key, "ids": [message_id]})
    measure_events(conn, actor, [event_id])


def resume_events(conn: Connection, actor: Actor) -> None:
    """Start the jobs for the actor's unfinished events, each at the stage where it was."""
    stages = [row["stage"] for row in conn.execute(_STAGES, {"actor": actor.key})]
    queue.start(conn, stages, actor.namespace.key, actor.key)
