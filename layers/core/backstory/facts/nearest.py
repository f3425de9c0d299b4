"""The current facts that new turns are most likely to repeat or contradict."""

from collections.abc import Sequence
from uuid import UUID

from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR, by_ids, passages_of
from backstory.index.catalog import Index
from backstory.index.traits import Trait
from backstory.memories import reading
from backstory.memories.models import Memory
from backstory.namespaces.actors import Actor

# Bounds the work for a very long turn.
_MAX_PASSAGES = 64

# Facts are ordered by their best rank for any passage, so that one topic cannot take all the places.
_NEAREST = f"""
WITH facts AS MATERIALIZED (
    SELECT m.id, m.number, p.embedding
    FROM backstory.memories m, {passages_of("m.id")} AS p
    WHERE m.actor_key = {ACTOR} AND m.kind = 'fact' AND {reading.CURRENT}
), said AS (
    SELECT p.embedding
    FROM {by_ids("memory_sources", "message_id")} AS s,
         {passages_of("s.memory_id")} AS p
    ORDER BY p.traits & {Trait.ASSISTANT}, p.address
    LIMIT {_MAX_PASSAGES}
)
SELECT id
FROM said, LATERAL (
    SELECT id, distance, row_number() OVER (ORDER BY distance) AS rank
    FROM (SELECT id, facts.embedding <#> said.embedding AS distance FROM facts
          ORDER BY distance, number DESC LIMIT %(limit)s) AS nearest
) AS ranked
GROUP BY id
ORDER BY min(rank), min(distance)
LIMIT %(limit)s
"""


def nearest_facts(
    conn: Connection, actor: Actor, index: Index, message_ids: Sequence[UUID], limit: int
) -> list[Memory]:
    """The facts nearest to these messages' stored vectors, nearest first. This calls no model."""
    rows = conn.execute(_NEAREST, index.parameters | {"ids": list(message_ids), "limit": limit})
    return reading.load(conn, actor, [row["id"] for row in rows])
