"""Builds an actor a new index while the old one serves, and switches when the new one is whole.

The new index follows the memories in order, so it also gets those that are added meanwhile. Erasure takes a memory
out of every index at once.
"""

from backstory.db.connection import Connection, Row, one
from backstory.history import events
from backstory.index import catalog, lasting, vectors, writing
from backstory.index.catalog import VERSION, Index
from backstory.jobs import queue
from backstory.jobs.leases import Lease
from backstory.jobs.worker import Task
from backstory.namespaces.actors import Actor
from backstory.namespaces.models import Namespace
from backstory.providers.errors import ProviderError
from backstory.providers.registry import BUILTIN

# Jobs share the workers evenly, so a sweep starts rebuilds only for a namespace's most recently active actors.
_ACTORS_AT_ONCE = 500
# Functions of the release before keep running during an upgrade, and give the newest actors no row in `indexes`.
_OUTDATED = f"""
SELECT namespace_key, key, row_number() OVER (PARTITION BY namespace_key ORDER BY last_activity_at DESC) AS place
FROM backstory.actors
WHERE actor_id IS NOT NULL AND key IN (
    SELECT actor_key FROM backstory.indexes WHERE version < {VERSION} AND state = 'serving'
    UNION
    SELECT key FROM (SELECT key FROM backstory.actors ORDER BY key DESC LIMIT 1000) AS newest
    WHERE NOT EXISTS (SELECT FROM backstory.indexes WHERE actor_key = newest.key)
      AND (SELECT true FROM backstory.memories WHERE actor_key = newest.key LIMIT 1))
"""
_WAITING = f"SELECT namespace_key, key FROM ({_OUTDATED}) AS outdated WHERE place <= {_ACTORS_AT_ONCE} ORDER BY place"

_PROGRESS = f"""
SELECT coalesce(sum(s.passages), 0) AS total, count(*) FILTER (WHERE is_pending) AS pending_actors,
       coalesce(sum(greatest(s.passages - coalesce(b.passages - unembedded, 0), 1))
                FILTER (WHERE is_pending), 0) AS left
FROM backstory.actors a
JOIN backstory.indexes s ON s.actor_key = a.key AND s.state = 'serving'
LEFT JOIN backstory.indexes b ON b.actor_key = a.key AND b.state = 'building',
LATERAL (SELECT count(*) AS unembedded FROM backstory.passages
         WHERE actor_key = a.key AND generation = b.generation AND {vectors.LACKS_VECTOR}) AS counted,
LATERAL (SELECT b.state IS NOT NULL OR s.version < {VERSION}
                OR (s.language, s.model) <> (%s, %s) AS is_pending) AS judged
WHERE a.namespace_key = %s AND a.actor_id IS NOT NULL
"""


def request(conn: Connection, actor: Actor) -> None:
    """Have the actor's index brought in line with its namespace, and given any vectors that it lacks."""
    queue.start(conn, [REBUILD.name], actor.namespace.key, actor.key)


def progress(conn: Connection, namespace: Namespace) -> tuple[int, int, bool]:
    """How many passages are done, how many there are, and whether any actor still waits for a new index."""
    config = namespace.config
    row = one(conn.execute(_PROGRESS, [config.language, config.model_spec.embedding, namespace.key]))
    total = max(row["total"], row["left"])
    return total - row["left"], total, row["pending_actors"] > 0


def _run_slice(lease: Lease) -> None:
    with lease.writing() as (conn, actor):
        index = _wanted_index(conn, actor)
        is_caught_up = False
        if len(vectors.missing_elsewhere(conn, index)) < vectors.PASSAGES_PER_CALL:
            index, is_caught_up = _catch_up(conn, actor)
        missing = vectors.missing_elsewhere(conn, index)
        if not missing:
            if is_caught_up and not _switch(conn, actor, index):
                lease.finish(conn)
            return
    if index.model != BUILTIN and (turns := lasting.judge_turns(index, missing)):
        # With their verdicts, these passages can take the old index's vectors, which a provider was paid for.
        with lease.writing() as (conn, actor):
            vectors.store_verdicts(conn, index, turns)
            vectors.reuse(conn, catalog.serving(conn, actor), index, [turn.memory_id for turn in turns])
        return
    made = _embed(lease, index, missing)
    if made is None:
        return
    with lease.writing() as (conn, actor):
        vectors.store(conn, made)
        # Under a stream of adds the index is never quite whole, so the newest passages are embedded after the switch.
        was_last = is_caught_up and len(made.passages) == len(missing) < vectors.PASSAGES_PER_CALL
        if was_last and _catch_up(conn, actor)[1]:
            _switch(conn, actor, index)


def _wanted_index(conn: Connection, actor: Actor) -> Index:
    serving, building = catalog.live(conn, actor)
    if (building or serving).suits(actor):
        return building or serving
    # With the settings changed back, the new index takes over the old one's vectors.
    return catalog.start_building(conn, actor)


def _catch_up(conn: Connection, actor: Actor) -> tuple[Index, bool]:
    """The newest index after one more slice of memories, and whether it has them all."""
    serving, building = catalog.live(conn, actor)
    memory_ids, is_caught_up = writing.catch_up(conn, building or serving)
    if building:
        vectors.reuse(conn, serving, building, memory_ids)
    serving, building = catalog.live(conn, actor)
    return building or serving, is_caught_up


def _embed(lease: Lease, index: Index, missing: list[Row]) -> vectors.Embedded | None:
    """Embed passages. A text that the provider refuses fails its own event, and does not hold up the rebuild."""
    for passages in (missing, missing[:1]):
        try:
            return vectors.embed(index, passages, lease)
        except ProviderError as error:
            if error.retryable:
                raise
            reason = str(error)
    # This raises if the provider refuses every text, and the old index then goes on serving.
    vectors.of_texts(index, vectors.UNRELATED_TEXTS[:1], lease)
    with lease.writing() as (conn, actor):
        events.fail(conn, actor, missing[0]["event_id"], "embed", reason)
    return None


def _switch(conn: Connection, actor: Actor, built: Index) -> bool:
    """Switch to a built index. False if it is not, or no longer, the one to switch to."""
    serving, building = catalog.live(conn, actor)
    if building is None or building.generation != built.generation:
        return False
    catalog.switch(conn, serving, building)
    if building.model != serving.model:
        # The old model may be why events are waiting, or have failed.
        queue.wake(conn, ["embed", "extract"], actor.namespace.key, actor.key)
        events.retry(conn, actor, stage="embed")
    return True


REBUILD = Task("rebuild", _run_slice, _WAITING)
