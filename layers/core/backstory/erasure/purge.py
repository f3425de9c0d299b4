"""Counts and clears out the rows of whole actors, a batch at a time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from backstory.base.fields import MIB
from backstory.db.connection import Connection, one
from backstory.db.tables import Table
from backstory.history import erasing as history
from backstory.kinds.erasing import DeletedCounts
from backstory.kinds.kind import Kind

# Counting stops here, since more rows would take too long to count before answering.
MAX_COUNTED = 1_000_000

_CLEAR = f"""
WITH next AS (
    SELECT ctid AS place, {{text}} AS value, ARRAY[{{conditions}}]::boolean[] AS matches,
           sum({{size}}) OVER (ROWS UNBOUNDED PRECEDING) - {{size}} AS size_before
    FROM backstory.{{name}} WHERE actor_key = ANY(%s::bigint[]) AND {{pending}} LIMIT {{batch_rows}}
), batch AS (
    SELECT * FROM next WHERE size_before < {4 * MIB}
), cleared AS (
    {{action}} WHERE ctid = ANY(ARRAY(SELECT place FROM batch))
)
SELECT count(*) AS rows, ARRAY[{{counts}}]::bigint[] AS counts,
       json_agg(value) FILTER (WHERE value IS NOT NULL) AS values
FROM batch
"""

_COUNT = f"""
SELECT count(*)
FROM (SELECT FROM backstory.{{name}} WHERE {{counted}} AND actor_key IN ({{actors}}) LIMIT {MAX_COUNTED}) AS rows
"""
_ACTORS_OF_NAMESPACE = "SELECT key FROM backstory.actors WHERE namespace_key = %(key)s AND actor_id IS NOT NULL"


class Cleared(NamedTuple):
    deleted: DeletedCounts
    values: list[object]


def tables_of(kinds: Sequence[Kind]) -> list[Table]:
    """Every table with actors' data, children before their parents."""
    named = tuple((kind.name, f"kind = '{kind.naming.memory_kind}'") for kind in kinds if kind.naming)
    tables = [*(table for kind in reversed(kinds) for table in kind.tables), *history.TABLES]
    return [replace(table, also_counts=named) if table.name == "memories" else table for table in tables]


def clear_batch(conn: Connection, table: Table, actor_keys: list[int], *, keep_emptied: bool) -> Cleared | None:
    """Clear a batch of hidden actors' rows, under their locks. None if the table had nothing left."""
    action, pending = f"DELETE FROM backstory.{table.name}", "true"
    if table.emptied and keep_emptied:
        action, pending = f"UPDATE backstory.{table.name} SET {table.emptied}", table.counted
    conditions = ", ".join(table.counts.values())
    counts = ", ".join(f"count(*) FILTER (WHERE matches[{place + 1}])" for place in range(len(table.counts)))
    statement = _CLEAR.format(**vars(table), action=action, pending=pending, conditions=conditions, counts=counts)
    batch = one(conn.execute(statement, [actor_keys]))
    deleted = DeletedCounts(**dict(zip(table.counts, batch["counts"], strict=True)))
    return Cleared(deleted, batch["values"] or []) if batch["rows"] else None


def count_actor(conn: Connection, kinds: Sequence[Kind], actor_key: int) -> DeletedCounts:
    return _count(conn, kinds, "%(key)s", actor_key)


def count_namespace(conn: Connection, kinds: Sequence[Kind], namespace_key: int) -> DeletedCounts:
    return _count(conn, kinds, _ACTORS_OF_NAMESPACE, namespace_key)


def is_whole(counts: DeletedCounts) -> bool:
    return all(count < MAX_COUNTED for _, count in counts)


def _count(conn: Connection, kinds: Sequence[Kind], actors: str, key: int) -> DeletedCounts:
    counts = DeletedCounts()
    for table in tables_of(kinds):
        for field, condition in table.counts.items():
            found = one(conn.execute(_COUNT.format(name=table.name, counted=condition, actors=actors), {"key": key}))
            counts += DeletedCounts(**{field: found["count"]})
    return counts
