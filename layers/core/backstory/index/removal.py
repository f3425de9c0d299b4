"""Taking passages out of an actor's indexes. The caller holds the actor's lock."""

from collections.abc import Collection
from uuid import UUID

from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, one
from backstory.db.lookups import ACTOR, by_ids, lookup
from backstory.index import postings
from backstory.index.traits import Trait
from backstory.jobs.leases import Lease
from backstory.jobs.worker import Task

_SLICE_POSTINGS = 30_000
_BACKLOG_ROW_IDS = 1000

_DELETE = f"""
WITH gone AS (
    DELETE FROM backstory.passages WHERE ctid = ANY(ARRAY(SELECT place FROM ({{chosen}}) AS chosen))
    RETURNING generation, batch, address, speaker, traits, length, terms
), {postings.REMOVING}, totals AS (
    UPDATE backstory.indexes i
    SET passages = i.passages - lost.passages, fact_passages = i.fact_passages - facts, length = i.length - lost.length
    FROM (SELECT generation, count(*) AS passages,
                 coalesce(sum(length) FILTER (WHERE traits & {Trait.FACT} = 0), 0) AS length,
                 count(*) FILTER (WHERE traits & {Trait.FACT} > 0) AS facts
          FROM gone GROUP BY generation) AS lost
    WHERE i.actor_key = %(actor)s AND i.generation = lost.generation
), speakers AS (
    MERGE INTO backstory.speakers s
    USING (SELECT speaker, count(*) AS passages FROM gone GROUP BY speaker) AS lost
    ON s.actor_key = %(actor)s AND s.speaker = lost.speaker
    WHEN MATCHED AND s.passages <= lost.passages THEN DELETE
    WHEN MATCHED THEN UPDATE SET passages = s.passages - lost.passages
)
SELECT count(*) AS passages FROM gone
"""


def _deleting(passages: str) -> str:
    listed = f"SELECT p.ctid AS place, cardinality(terms) AS size FROM {passages} LIMIT 2000"
    return _DELETE.format(chosen=up_to_size(listed, "place", _SLICE_POSTINGS, size="size"))


_DELETE_OF_MEMORIES = _deleting(f"{by_ids('passages', 'memory_id', 'ctid, terms')} AS p")
_DELETE_OF_GENERATION = _deleting(f"{lookup('passages', 'generation = %(generation)s', 'ctid, terms')} AS p")

_ADD_TO_BACKLOG = "INSERT INTO backstory.unindexing_backlog (actor_key, memory_ids) VALUES (%s, %b::uuid[])"
_BACKLOG = f"SELECT key, memory_ids FROM backstory.unindexing_backlog WHERE actor_key = {ACTOR} LIMIT 1"
_DELETE_FROM_BACKLOG = "DELETE FROM backstory.unindexing_backlog WHERE key = %s"

# A retired index is kept for a while, since a search that began before the switch may still be reading it.
_IS_UNUSED = "retired_at < now() - interval '30 seconds'"
_UNUSED = f"SELECT generation FROM backstory.indexes WHERE actor_key = %s AND {_IS_UNUSED} LIMIT 1"
_DELETE_INDEX = "DELETE FROM backstory.indexes WHERE actor_key = %(actor)s AND generation = %(generation)s"

_WAITING = f"""
SELECT namespace_key, key FROM backstory.actors
WHERE actor_id IS NOT NULL AND key IN (SELECT actor_key FROM backstory.unindexing_backlog
                                       UNION SELECT actor_key FROM backstory.indexes WHERE {_IS_UNUSED})
"""


def unindex(conn: Connection, actor_key: int, memory_ids: Collection[UUID]) -> bool:
    """Take a slice of these memories' passages out of every index. False if they had none left."""
    return bool(one(conn.execute(_DELETE_OF_MEMORIES, {"actor": actor_key, "ids": list(memory_ids)}))["passages"])


def unindex_later(conn: Connection, actor_key: int, memory_ids: list[UUID]) -> None:
    """Put deleted memories in the backlog. Search passes over their passages meanwhile."""
    for start in range(0, len(memory_ids), _BACKLOG_ROW_IDS):
        conn.execute(_ADD_TO_BACKLOG, [actor_key, memory_ids[start : start + _BACKLOG_ROW_IDS]])


def clear_backlog(conn: Connection, actor_key: int) -> bool:
    """Clear one slice of the backlog. False if it was empty."""
    waiting = conn.execute(_BACKLOG, {"actor": actor_key}).fetchone()
    if waiting and not unindex(conn, actor_key, waiting["memory_ids"]):
        conn.execute(_DELETE_FROM_BACKLOG, [waiting["key"]])
    return waiting is not None


def _run_slice(lease: Lease) -> None:
    with lease.writing() as (conn, actor):
        if clear_backlog(conn, actor.key):
            return
        unused = conn.execute(_UNUSED, [actor.key]).fetchone()
        if unused is None:
            lease.finish(conn)
        elif not one(conn.execute(_DELETE_OF_GENERATION, unused | {"actor": actor.key}))["passages"]:
            conn.execute(_DELETE_INDEX, unused | {"actor": actor.key})


UNINDEX = Task("unindex", _run_slice, _WAITING)
