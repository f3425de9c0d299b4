"""Giving passages their vectors, a slice at a time."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from uuid import UUID

import psycopg
from pgvector import HalfVector
from pgvector.psycopg.halfvec import HalfVectorBinaryDumper

from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids, lookup
from backstory.index import catalog, lasting
from backstory.index.catalog import Index
from backstory.index.lasting import Verdict
from backstory.index.traits import Trait
from backstory.jobs.leases import Lease
from backstory.providers import embedding
from backstory.providers.embedding import Vector
from backstory.providers.registry import BUILTIN

CALL_SECONDS = 20
# A server that takes fewer gets several calls.
PASSAGES_PER_CALL = 64
# The built-in model does as many of its share as it has time for.
_BUILTIN_PASSAGES, _BUILTIN_SECONDS = 160, 0.4

# Models differ widely in the cosine that they give to unrelated texts. These measure it, once for each index.
UNRELATED_TEXTS = [
    "Which train should I take to the coast?",
    "The compiler rejects this function's return type.",
    "My grandmother baked plum cake every autumn.",
    "How are interest rates on bonds decided?",
    "He sprained an ankle during the second half.",
    "Glaciers carve valleys over thousands of years.",
]

_TO_EMBED = """
p.address, p.memory_id, p.subject, p.lasting, m.event_id, m.role, coalesce(p.excerpt, m.content) AS text,
CASE m.kind WHEN 'document' THEN m.name END AS title, hash_array(p.terms) AS terms_hash
"""
_UNEMBEDDED = "generation = %(generation)s AND embedding IS NULL"

_MISSING_IN_EVENTS = f"""
SELECT {_TO_EMBED}
FROM {by_ids("memories", "event_id")} AS m, {lookup("passages", f"memory_id = m.id AND {_UNEMBEDDED}")} AS p
LIMIT %(limit)s
"""

# Events that have yet to pass the stage `embed` get their vectors there, in the index that serves by then.
_MISSING_ELSEWHERE = f"""
SELECT {_TO_EMBED}
FROM {lookup("passages", _UNEMBEDDED)} AS p, {lookup("memories", "id = p.memory_id")} AS m,
     {lookup("events", "id = m.event_id")} AS e
WHERE e.stage IS NULL OR e.stage NOT IN ('index', 'embed') OR (%(is_building)s AND e.status <> 'FAILED')
LIMIT %(limit)s
"""

_STORE = f"""
UPDATE backstory.passages
SET embedding = %(vector)b::halfvec, signs = binary_quantize(%(vector)b::halfvec), lasting = %(chance)s,
    subject = %(subject)s, traits = traits | CASE WHEN %(subject)s::text IS NULL THEN 0 ELSE {Trait.LASTING} END
WHERE actor_key = %(actor)s AND generation = %(generation)s AND address = %(address)s AND memory_id = %(memory_id)s
  AND hash_array(terms) = %(terms_hash)s
"""

_KEPT = "backstory.passages WHERE actor_key = (SELECT %(owner)s::bigint) AND generation = %(serving)s"
# A map from text to address is made once, or each passage of a long document would read all the others.
# A statement that has not been judged is embedded again, which judges it.
_ADDRESS_OF_SAME_TEXT = f"""
((SELECT jsonb_object_agg(concat(memory_id, excerpt), address)
  FROM unnest(%(ids)b::uuid[]) AS wanted (id), LATERAL (SELECT * FROM {_KEPT} AND memory_id = wanted.id OFFSET 0) AS p
  WHERE embedding IS NOT NULL
    AND (lasting IS NOT NULL OR traits & {Trait.ASSISTANT | Trait.FACT | Trait.DOCUMENT} > 0)
 ) ->> concat(fresh.memory_id, fresh.excerpt))::bigint
"""
_REUSE = f"""
UPDATE backstory.passages fresh
SET (embedding, signs, lasting, subject, traits) = (
    SELECT CASE WHEN %(with_vectors)s THEN embedding END, CASE WHEN %(with_vectors)s THEN signs END,
           lasting, subject, fresh.traits | coalesce(traits & {Trait.LASTING}, 0)
    FROM (SELECT {_ADDRESS_OF_SAME_TEXT} AS address OFFSET 0) AS same LEFT JOIN LATERAL (
        SELECT * FROM {_KEPT} AND address = same.address OFFSET 0
    ) AS kept ON true LIMIT 1)
WHERE ctid = ANY(ARRAY(SELECT ctid FROM {by_ids("passages", "memory_id", "ctid, *")} AS p
                       WHERE {_UNEMBEDDED} AND coalesce(occurred_at < %(embed_since)s, true)))
"""


@dataclass(frozen=True)
class Embedded:
    index: Index
    passages: list[Row]
    vectors: list[HalfVector]
    verdicts: list[Verdict]
    unrelated_similarity: float


def missing_in_events(conn: Connection, index: Index, event_ids: Sequence[UUID], limit: int = 0) -> list[Row]:
    """By default, a slice of them."""
    values = {"ids": list(event_ids), "limit": limit or _slice(index)}
    return conn.execute(_MISSING_IN_EVENTS, index.parameters | values).fetchall()


def missing_elsewhere(conn: Connection, index: Index) -> list[Row]:
    values = {"is_building": index.state == "building", "limit": _slice(index)}
    return conn.execute(_MISSING_ELSEWHERE, index.parameters | values).fetchall()


def _slice(index: Index) -> int:
    return _BUILTIN_PASSAGES if index.model == BUILTIN else PASSAGES_PER_CALL


def embed(index: Index, passages: list[Row], lease: Lease | None = None, seconds: float = CALL_SECONDS) -> Embedded:
    """Vectors for as many of the passages as make a slice. Call it outside any transaction."""
    probes = [] if index.dimensions else UNRELATED_TEXTS
    if index.model == BUILTIN:
        made = _embed_for_a_while(list(map(_titled, passages)))
        passages = passages[: len(made)]
        made += embedding.embed(BUILTIN, probes, 0, None)
    else:
        with lease.calling(index.model) if lease else nullcontext():
            made = embedding.embed(index.model, [*map(_titled, passages), *probes], seconds, index.dimensions)
    unrelated = index.unrelated_similarity if index.dimensions else embedding.typical_similarity(made[len(passages) :])
    made = made[: len(passages)]
    verdicts = [_judge(index, passage, vector) for passage, vector in zip(passages, made, strict=True)]
    return Embedded(index, passages, list(map(HalfVector, made)), verdicts, unrelated)


def _embed_for_a_while(texts: list[str]) -> list[Vector]:
    made, stop_at = [], time.monotonic() + _BUILTIN_SECONDS
    for text in texts:
        made += embedding.embed(BUILTIN, [text], 0, None)
        if time.monotonic() >= stop_at:
            break
    return made


def _titled(passage: Row) -> str:
    return f"{passage['title']}: {passage['text']}" if passage.get("title") else str(passage["text"])


def _judge(index: Index, passage: Row, vector: Vector) -> Verdict:
    if passage.get("role") != "user":
        return lasting.NOT_LASTING
    if passage["lasting"] is not None:
        return Verdict(passage["subject"], passage["lasting"])
    return lasting.judge(passage["text"], vector if index.model == BUILTIN else None)


def store(conn: Connection, made: Embedded) -> None:
    """The caller holds the actor's lock. A passage that has gone or changed meanwhile is passed over."""
    index, size = made.index, made.vectors[0].dimensions()
    if index.dimensions is None:
        index = catalog.describe_vectors(conn, index, size, made.unrelated_similarity)
    embedding.require_size(size, index.dimensions or size)
    rows = [
        index.parameters | passage | verdict._asdict() | {"vector": vector}
        for passage, vector, verdict in zip(made.passages, made.vectors, made.verdicts, strict=True)
    ]
    cursor(conn).executemany(_STORE, rows)


def reuse(conn: Connection, serving: Index, building: Index, memory_ids: list[UUID]) -> None:
    """Copy the verdicts on passages whose text is the same in both indexes, and their vectors if the model is too.

    The indexes may be of different actors.
    """
    if not memory_ids or not serving.dimensions or building.embed_since == catalog.ALWAYS:
        return
    is_same_model = serving.model == building.model and building.dimensions in (None, serving.dimensions)
    if is_same_model:
        catalog.describe_vectors(conn, building, serving.dimensions, serving.unrelated_similarity)
    values = {"ids": memory_ids, "serving": serving.generation, "embed_since": building.embed_since}
    conn.execute(_REUSE, building.parameters | values | {"owner": serving.actor_key, "with_vectors": is_same_model})


def cursor(conn: Connection) -> psycopg.Cursor[Row]:
    """A cursor that takes vectors as `%b::halfvec`. The cast saves looking the type up on every new connection."""
    result = conn.cursor(binary=True)
    result.adapters.register_dumper(HalfVector, HalfVectorBinaryDumper)
    return result
