"""A walk applies a request to reprocess, or a namespace's new settings, to each of its actors in turn."""

import time
from collections.abc import Sequence
from datetime import datetime

from psycopg.types.json import Json

from backstory.db.connection import Connection, Row, connection, one, transaction
from backstory.db.lookups import ACTOR
from backstory.history import events
from backstory.index import catalog, rebuilding
from backstory.jobs import breakers, queue
from backstory.jobs.leases import Lease
from backstory.jobs.worker import Task
from backstory.memories import results
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor

STAGES = ("index", "embed", "extract")
RESULTS = "results"
"""Passed to `start` in place of stages, after a change to the namespace's `tools`."""
EAGER_SECONDS = 3.0
_SLICE_SECONDS = 0.5

# SQL for whether the event `e` has a message that occurred at or after the parameter `since`.
IS_CHOSEN = """
NOT e.erased AND EXISTS (SELECT FROM backstory.messages m
                         WHERE m.actor_key = e.actor_key AND m.event_id = e.id AND NOT m.erased
                           AND coalesce(m.occurred_at >= %(since)s, true))
"""

_START = """
INSERT INTO backstory.reprocessings (namespace_key, stages, since, next_actor, last_actor)
VALUES (%(namespace)s, %(stages)s, %(since)s, coalesce(%(actor)s, 0),
        coalesce(%(actor)s, (SELECT max(key) FROM backstory.actors), 0))
RETURNING key
"""
_TAKE = """
SELECT *, (SELECT min(key) FROM backstory.actors
           WHERE namespace_key = r.namespace_key AND key BETWEEN next_actor AND last_actor) AS actor_key
FROM backstory.reprocessings r WHERE key = %s FOR UPDATE
"""
_ADVANCE = "UPDATE backstory.reprocessings SET next_actor = %(actor_key)s + 1 WHERE key = %(key)s"
_END = "DELETE FROM backstory.reprocessings WHERE key = %s"
_EVENTS = f"SELECT id FROM backstory.events e WHERE actor_key = {ACTOR} AND {IS_CHOSEN}"


def start(
    conn: Connection,
    namespace_key: int,
    stages: Sequence[str],
    actor: Actor | None = None,
    since: datetime | None = None,
) -> int:
    """Start a walk and return its key. With no stages, it only brings indexes and jobs in line with the namespace."""
    values = {"namespace": namespace_key, "stages": Json(stages), "since": since, "actor": actor and actor.key}
    key: int = one(conn.execute(_START, values))["key"]
    breakers.close_all(conn, namespace_key)
    queue.add(conn, WALK.name, namespace_key, key)
    return key


def advance(key: int, seconds: float) -> bool:
    """Continue a walk for about this long, with a transaction for each actor. True once it has reached every actor."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with transaction() as conn:
            walk = conn.execute(_TAKE, [key]).fetchone()
            if walk is None or walk["actor_key"] is None:
                conn.execute(_END, [key])
                return True
            if actor := actors.lock_by_key(conn, walk["actor_key"]):
                _apply_to_actor(conn, actor, walk)
            conn.execute(_ADVANCE, walk)
    return False


def _apply_to_actor(conn: Connection, actor: Actor, walk: Row) -> None:
    stages = [stage for stage in STAGES if stage in walk["stages"]]
    if RESULTS in walk["stages"]:
        results.request_review(conn, actor)
    if not stages:
        queue.wake(conn, STAGES, actor.namespace.key, actor.key)
        serving, building = catalog.live(conn, actor)
        if not (building or serving).suits(actor):
            rebuilding.request(conn, actor)
        return
    event_ids = [row["id"] for row in conn.execute(_EVENTS, {"actor": actor.key, "since": walk["since"]})]
    if event_ids and stages != ["extract"]:
        catalog.start_building(conn, actor, (walk["since"] or catalog.ALWAYS) if "embed" in stages else None)
        rebuilding.request(conn, actor)
    events.set_wants_facts(conn, actor, event_ids, "extract" in stages)
    events.queue_again(conn, actor, event_ids, stages[0], earlier=STAGES[: STAGES.index(stages[0])])


def _run_slice(lease: Lease) -> None:
    if advance(lease.subject, _SLICE_SECONDS):
        lease.finish(connection())


WALK = Task("reprocess", _run_slice, "SELECT namespace_key, key FROM backstory.reprocessings")
