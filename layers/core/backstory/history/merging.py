"""What history settles before and after one actor's rows go to another. The caller holds both actors' locks."""

from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR
from backstory.history.events import IS_WAITING
from backstory.jobs import queue
from backstory.namespaces.actors import Actor

# The copy alone answers a replay of the call, and shows in `status`.
VACATED_EVENT = "idempotency_hash = NULL, namespace_key = 0"

_SESSION_IDS = "SELECT session_id FROM backstory.sessions WHERE actor_key = %s"
_STAGES = f"SELECT DISTINCT stage FROM backstory.events WHERE actor_key = {ACTOR} AND {IS_WAITING}"


def session_ids(conn: Connection, actor: Actor) -> set[str]:
    return {row["session_id"] for row in conn.execute(_SESSION_IDS, [actor.key])}


def resume_events(conn: Connection, actor: Actor) -> None:
    """Events go on from the stage where they were."""
    stages = [row["stage"] for row in conn.execute(_STAGES, {"actor": actor.key})]
    queue.wake(conn, stages, actor.namespace.key, actor.key)
    for stage in stages:
        queue.add(conn, stage, actor.namespace.key, actor.key)
