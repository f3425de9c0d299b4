"""Giving passages their vectors, a slice at a time."""

import time
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from operator import itemgetter
from uuid import UUID

import psycopg
from pgvector import HalfVector
from pgvector.psycopg.halfvec import HalfVectorBinaryDumper

from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids, lookup
from backstory.history import salience
from backstory.index import catalog, lasting, passage_text
from backstory.index.catalog import Index
from backstory.index.cutting import title_of
from backstory.index.traits import Trait
from backstory.jobs.leases import Lease
from backstory.providers import embedding
from backstory.providers.embedding import Vector
from backstory.providers.registry import BUILTIN
from backstory.text.gist import gist

CALL_SECONDS = 20
# A server that takes fewer passages at once gets several calls.
PASSAGES_PER_CALL = 64
# The built-in model embeds as many of a slice's passages as it has time for.
_BUILTIN_PASSAGES, _BUILTIN_SECONDS = 160, 0.3

# Models differ widely in the cosine that they give to unrelated texts. These measure it, once for each index.
UNRELATED_TEXTS = [
    "Which train should I take to the coast?",
    "The compiler rejects this function's return type.",
    "My grandmother baked plum cake every autumn.",
    "How are interest rates on bonds decided?",
    "He sprained an ankle during the second half.",
    "Glaciers carve valleys over thousands of years.",
]

_TO_EMBED = f"""
p.address, p.memory_id, p.lasting, m.event_id, m.kind, m.role, {passage_text.COLUMNS}, m.name,
hash_array(p.terms) AS terms_hash
"""
LACKS_VECTOR = f"embedding IS NULL AND traits & {Trait.NO_VECTOR} = 0"
"""SQL for a passage that has yet to be embedded. It is the condition of the index `passages_unembedded`."""
_UNEMBEDDED = f"generation = %(generation)s AND {LACKS_VECTOR}"
_MISSING = f"{_UNEMBEDDED} AND (traits & {Trait.TOOL} = 0 OR %(embeds_results)s)"

# The condition is outside the lookup, or the planner may read all unembedded passages for each memory.
_MISSING_IN_EVENTS = f"""
SELECT {_TO_EMBED}
FROM {by_ids("memories", "event_id")} AS m, {lookup("passages", "memory_id = m.id")} AS p
WHERE {_MISSING}
LIMIT %(limit)s
"""

# Events that have yet to pass the stage `embed` get their vectors there, in the index that serves by then.
_MISSING_ELSEWHERE = f"""
SELECT {_TO_EMBED}
FROM {lookup("passages", _MISSING)} AS p, {lookup("memories", "id = p.memory_id")} AS m,
     {lookup("events", "id = m.event_id")} AS e
WHERE e.stage IS NULL OR e.stage NOT IN ('index', 'embed') OR (%(is_building)s AND e.status <> 'FAILED')
LIMIT %(limit)s
"""

# A row brings a vector, a verdict or both, so that the passage is written once.
_STORE = f"""
UPDATE backstory.passages
SET embedding = coalesce(%(vector)b::halfvec, embedding), signs = coalesce(binary_quantize(%(vector)b::halfvec), signs),
    lasting = coalesce(%(lasting)s::real, lasting),
    subject = CASE WHEN %(lasting)s::real IS NULL THEN subject ELSE %(subject)s END,
    frame = CASE WHEN %(lasting)s::real IS NULL THEN frame ELSE %(frame)s::integer END,
    traits = coalesce(traits & ~{Trait.JUDGED} | %(traits)s::integer, traits)
WHERE actor_key = %(actor)s AND generation = %(generation)s AND address = %(address)s AND memory_id = %(memory_id)s
  AND hash_array(terms) = %(terms_hash)s
"""
_NO_CHANGE = dict.fromkeys(["vector", *lasting.Verdict._fields])
_VERSION_OF = itemgetter("address", "memory_id", "terms_hash")


def _identity(passage: str) -> str:
    content = f"(SELECT content FROM {lookup('memories', f'id = {passage}.memory_id')} AS m)"
    return f"concat({passage}.memory_id, {passage_text.excerpt(passage, content)})"


_KEPT = "backstory.passages WHERE actor_key = (SELECT %(owner)s::bigint)"
# A map from text to address is made once, or each passage of a long document would read all the others.
_ADDRESS_OF_SAME_TEXT = f"""
((SELECT jsonb_object_agg({_identity("p")}, address)
  FROM unnest(%(ids)b::uuid[]) AS wanted (id), LATERAL (SELECT * FROM {_KEPT} AND memory_id = wanted.id OFFSET 0) AS p
  WHERE generation = %(serving)s AND embedding IS NOT NULL
 ) ->> {_identity("fresh")})::bigint
"""
_REUSE = f"""
UPDATE backstory.passages fresh
SET ({{columns}}) = (
    SELECT {{values}}
    FROM (SELECT {_ADDRESS_OF_SAME_TEXT} AS address OFFSET 0) AS same LEFT JOIN LATERAL (
        SELECT * FROM {_KEPT} AND generation = %(serving)s AND address = same.address OFFSET 0
    ) AS kept ON true LIMIT 1)
WHERE ctid = ANY(ARRAY(SELECT ctid FROM {by_ids("passages", "memory_id", "ctid, *")} AS p
                       WHERE {_UNEMBEDDED} AND coalesce(occurred_at < %(embed_since)s, true) AND {{condition}}))
"""
_REUSE_VERDICTS = _REUSE.format(
    columns="lasting, subject, frame, traits",
    values=f"lasting, subject, frame, fresh.traits | coalesce(traits & {Trait.JUDGED}, 0)",
    condition="lasting IS NULL",
)
# A passage with a vector counts as done, so a user's statement gets none before its verdict.
_REUSE_VECTORS = _REUSE.format(
    columns="embedding, signs",
    values="embedding, signs",
    condition=f"(lasting IS NOT NULL OR traits & {Trait.ASSISTANT | Trait.FACT | Trait.DOCUMENT | Trait.TOOL} > 0)",
)


@dataclass(frozen=True)
class Embedded:
    index: Index
    passages: list[Row]
    vectors: list[HalfVector]
    turns: list[lasting.Judged]
    unrelated_similarity: float


def missing_in_events(conn: Connection, index: Index, event_ids: Sequence[UUID], limit: int = 0) -> list[Row]:
    """The passages of these events that have no vector: `limit` of them, or by default a slice."""
    values = {"ids": list(event_ids), "limit": limit or _slice(index), "embeds_results": index.embeds_results}
    return conn.execute(_MISSING_IN_EVENTS, index.parameters | values).fetchall()


def missing_elsewhere(conn: Connection, index: Index) -> list[Row]:
    values = {"is_building": index.state == "building", "limit": _slice(index), "embeds_results": index.embeds_results}
    return conn.execute(_MISSING_ELSEWHERE, index.parameters | values).fetchall()


def _slice(index: Index) -> int:
    return _BUILTIN_PASSAGES if index.model == BUILTIN else PASSAGES_PER_CALL


def embed(index: Index, passages: list[Row], lease: Lease | None = None, seconds: float = CALL_SECONDS) -> Embedded:
    """Vectors for as many of the passages as make a slice. Call it outside any transaction."""
    texts = [text_to_embed(index, passage, passage["text"]) for passage in passages]
    made, unrelated = of_texts(index, texts, lease, seconds)
    passages = passages[: len(made)]
    return Embedded(index, passages, list(map(HalfVector, made)), lasting.judge_turns(index, passages), unrelated)


def of_texts(
    index: Index, texts: list[str], lease: Lease | None = None, seconds: float = CALL_SECONDS
) -> tuple[list[Vector], float]:
    """The vectors of the first texts, at least one, and the cosine that the model gives to unrelated texts."""
    probes = [] if index.dimensions else UNRELATED_TEXTS
    if index.model == BUILTIN:
        made = _embed_for_a_while(texts) + embedding.embed(BUILTIN, probes, 0, None)
    else:
        with lease.calling(index.model) if lease else nullcontext():
            made = embedding.embed(index.model, [*texts, *probes], seconds, index.dimensions)
    if not probes:
        return made, index.unrelated_similarity
    return made[: -len(probes)], embedding.typical_similarity(made[-len(probes) :])


def _embed_for_a_while(texts: list[str]) -> list[Vector]:
    made, stop_at = [], time.monotonic() + _BUILTIN_SECONDS
    for text in texts:
        made += embedding.embed(BUILTIN, [text], 0, None)
        if time.monotonic() >= stop_at:
            break
    return made


def text_to_embed(index: Index, memory: Row, text: str) -> str:
    """Most of a chat is the assistant's long answers, so the built-in model reads only their gist."""
    if index.model == BUILTIN and memory.get("role") == "assistant":
        return gist(text)
    return f"{title}: {text}" if (title := title_of(memory)) else text


def store(conn: Connection, made: Embedded) -> None:
    """Store vectors, under the actor's lock. A passage that has gone or changed meanwhile is skipped."""
    index, size = made.index, made.vectors[0].dimensions()
    if index.dimensions is None:
        index = catalog.describe_vectors(conn, index, size, made.unrelated_similarity)
    embedding.require_size(size, index.dimensions or size)
    store_verdicts(conn, index, made.turns, zip(made.passages, made.vectors, strict=True))


def store_verdicts(
    conn: Connection, index: Index, turns: list[lasting.Judged], with_vectors: Iterable[tuple[Row, HalfVector]] = ()
) -> None:
    rows = {_VERSION_OF(passage): _NO_CHANGE | passage for turn in turns for passage in turn.passages}
    for passage, vector in with_vectors:
        rows.setdefault(_VERSION_OF(passage), passage | _NO_CHANGE)["vector"] = vector
    cursor(conn).executemany(_STORE, [index.parameters | row for row in rows.values()])
    salience.mark(conn, index.actor_key, {turn.memory_id: turn.salience for turn in turns})


def reuse(conn: Connection, serving: Index, building: Index, memory_ids: list[UUID]) -> None:
    """Copy the verdicts on passages whose text is the same in both indexes, and their vectors if the model is too.

    The indexes may be of different actors.
    """
    if not memory_ids or not serving.dimensions or building.embed_since == catalog.ALWAYS:
        return
    values = building.parameters | {"owner": serving.actor_key, "serving": serving.generation}
    values |= {"ids": memory_ids, "embed_since": building.embed_since}
    if serving.version >= catalog.BUILTIN_SINCE:
        conn.execute(_REUSE_VERDICTS, values)
    is_same_model = serving.model == building.model and building.dimensions in (None, serving.dimensions)
    if is_same_model and catalog.has_usable_vectors(serving.model, serving.version):
        catalog.describe_vectors(conn, building, serving.dimensions, serving.unrelated_similarity)
        conn.execute(_REUSE_VECTORS, values)


def cursor(conn: Connection) -> psycopg.Cursor[Row]:
    """A cursor that takes vectors as `%b::halfvec`. The cast saves looking the type up on every new connection."""
    result = conn.cursor(binary=True)
    result.adapters.register_dumper(HalfVector, HalfVectorBinaryDumper)
    return result
