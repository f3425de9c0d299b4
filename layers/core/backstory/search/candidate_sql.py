"""The statement that gathers a search's candidates, put together from the parts that this search needs."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from backstory.db.lookups import ACTOR, among, lookup
from backstory.index.labels import LIKELY
from backstory.index.traits import Trait

_IN_INDEX = "generation = %(generation)s"
_DISTANCE = "(embedding <#> %(vector)b::halfvec)"
_NEED = "CASE WHEN subject IS NOT NULL THEN -(embedding <#> %(need)b::halfvec) END"


def _passage_at(address: str) -> str:
    return f"{lookup('passages', f'{_IN_INDEX} AND address = {address}')} AS p"


_ITS_MEMORY = f"{lookup('memories', 'id = p.memory_id')} AS m"

# If a few long turns or copies of one text take all the places, the nearest distinct memories get a chance as well.
_NEAREST = f"""
WITH nearest AS (
    SELECT address, memory_id, {_DISTANCE} {{head_start}} AS distance FROM {{source}} ORDER BY distance LIMIT {{count}}
), variety AS (
    SELECT count(*) = {{count}} AND least(count(DISTINCT memory_id), count(DISTINCT distance)) < {{limit}} AS too_little
    FROM nearest
)
SELECT address FROM nearest
UNION ALL
(SELECT DISTINCT ON (distance) address
 FROM (SELECT DISTINCT ON (memory_id) address, {_DISTANCE} AS distance
       FROM {{all_vectors}} AND (SELECT too_little FROM variety)
       ORDER BY memory_id, distance) AS best_passages
 ORDER BY distance
 LIMIT {{count}})
"""

_BY_SIGNS = """
SELECT {columns} FROM {vectors}
ORDER BY (signs <~> (SELECT binary_quantize(%(vector)b::halfvec))) {head_start} LIMIT {count}
"""

# Listing all that a filter lets through costs more than the search if that is most of a large actor's memories. They
# are then tested one by one, nearest first. A sample of them tells which it is.
_SAMPLE, _LEAST_PASSING, _TRIES_FOR_EACH = 64, 13, 6
_FILTERS = f"""
allowed AS MATERIALIZED (SELECT id FROM backstory.memories m WHERE actor_key = {ACTOR} AND {{of_all}}),
sample AS MATERIALIZED (
    SELECT count(*) >= {_LEAST_PASSING} AS is_broad
    FROM generate_series(1, {_SAMPLE}) AS draw, LATERAL (
        SELECT * FROM backstory.memories WHERE actor_key = {ACTOR} AND id >= md5(draw::text)::uuid
        ORDER BY id LIMIT 1) AS m
    WHERE {{of_one}}),
"""
_IS_BROAD = "(SELECT is_broad FROM sample)"
_IS_ALLOWED = among("p.memory_id", "SELECT id FROM allowed")
_PASSES = f"EXISTS (SELECT FROM {_ITS_MEMORY} WHERE {{of_one}})"
_ALLOWED_BY_SIGNS = f"""
WITH tried AS (SELECT address FROM ({{nearest}}) AS p WHERE {_PASSES} LIMIT {{count}})
SELECT address FROM tried
UNION
SELECT address FROM ({{nearest_allowed}}) AS p WHERE (SELECT count(*) < {{enough}} FROM tried)
"""

_BY_KEYWORD = "SELECT unnest((SELECT %({promising})s::bigint[]))"
_ALLOWED_BY_KEYWORD = f"""
SELECT address FROM unnest(%({{promising}})s::bigint[]) AS promising, {_passage_at("promising")}
WHERE CASE WHEN {_IS_BROAD} THEN {_PASSES} ELSE {_IS_ALLOWED} END LIMIT {{count}}
"""

# From each old fact among the candidates to the fact that stands in its place.
_SUCCESSION = f""",
lineage (id, successor) AS (
    SELECT f.id, f.superseded_by
    FROM matched, {_passage_at(f"matched.address AND traits & {Trait.FACT} > 0")},
         {lookup("memories", "id = p.memory_id")} AS f
    WHERE f.superseded_by IS NOT NULL AND {{has_ended}}
    UNION
    SELECT successor, f.superseded_by FROM lineage, {lookup("memories", "id = successor")} AS f
    WHERE f.superseded_by IS NOT NULL AND {{has_ended}}
),
latest (id, fact_id) AS (
    SELECT * FROM lineage WHERE successor NOT IN (SELECT id FROM lineage)
    UNION
    SELECT lineage.id, fact_id FROM lineage JOIN latest ON latest.id = lineage.successor
),
with_successors AS (
    SELECT address FROM matched
    UNION
    SELECT address FROM latest, {lookup("passages", f"{_IN_INDEX} AND memory_id = fact_id")} AS p
)
"""

# The columns are the fields of `candidates.PASSAGE`. Text is read afterwards, for the few that are chosen.
_CANDIDATES = f"""
WITH RECURSIVE {{filters}} matched (address) AS ({{matched}}) {{succession}}
SELECT p.address, p.speaker, p.traits, p.length, p.question_share, coalesce({{similarity}}, 'NaN') AS similarity,
       coalesce({{need}}, 'NaN') AS need,
       date_part('epoch', p.occurred_at) AS epoch, uuid_send(p.memory_id) AS memory_id,
       hash_array(p.terms) AS text_hash, coalesce(p.lasting, 0) AS lasting,
       coalesce(p.subject = 'home' AND p.lasting >= {LIKELY}, false) AS names_home, {{of_facts}}
FROM {{chosen}} AS chosen, {_passage_at("chosen.address")} {{memory}}
WHERE p.memory_id <> ALL(%(shown_turns)b::uuid[]) AND {{conditions}}
"""
_NOT_OF_FACTS = "false, false, ''::bytea"
_OF_FACTS = """
m.retracted_at IS NOT NULL AS is_wrong, coalesce(least(m.valid_to, m.lapses_at) <= {moment}, false) AS has_ended,
coalesce(CASE WHEN m.superseded_by IS NOT NULL THEN (SELECT uuid_send(fact_id) FROM latest WHERE id = m.id LIMIT 1) END,
         '') AS heir
"""

# The passages `p` at the parameter `addresses`, and their memories `m`.
CHOSEN_PASSAGES = f"unnest(%(addresses)s::bigint[]) AS chosen, {_passage_at('chosen')}, {_ITS_MEMORY}"


def is_at_most(column: str, chars: int) -> str:
    """Whether a stored text is about this short. A long one is not read to find out."""
    return f"CASE WHEN pg_column_size({column}) <= {4 * chars} THEN length({column}::text) <= {chars + 2} END"


@dataclass(frozen=True)
class Lane:
    """Passages that are chosen among themselves: those that were said, or facts."""

    promising: str
    """The parameter that has its keyword matches."""
    condition: str
    count: int
    """How many passages to take by vector."""
    first_pass: int | None
    """How many to take by their sign bits first, unless every vector is to be compared in full."""


class Filters(NamedTuple):
    """The same conditions on the memory `m`, in SQL that suits all of an actor's memories, and SQL that suits one."""

    of_all: str
    of_one: str


@dataclass(frozen=True)
class Shape:
    limit: int
    lanes: tuple[Lane, ...]
    filters: Filters | None
    conditions: str
    """On the memory `m`, to apply after choosing. Without any, no memory is read."""
    dimensions: int
    """Zero without a query vector."""
    favours_users: bool
    favours_lasting: bool
    names_speakers: bool
    names_periods: bool
    follows_facts: bool
    in_the_past: bool


@lru_cache(maxsize=64)
def statement(shape: Shape) -> str:
    by_keyword, filters = (_ALLOWED_BY_KEYWORD, shape.filters._asdict()) if shape.filters else (_BY_KEYWORD, {})
    sources = [by_keyword.format(promising=lane.promising, count=2 * lane.count, **filters) for lane in shape.lanes]
    sources += [_nearest(shape, lane) for lane in shape.lanes] if shape.dimensions else []
    parts = {
        "filters": _FILTERS.format(**filters) if filters else "",
        "matched": " UNION ".join(f"({source})" for source in sources),
        "similarity": f"-{_DISTANCE}" if shape.dimensions else "NULL::float8",
        "need": _NEED if shape.dimensions else "NULL::float8",
        "memory": f", {_ITS_MEMORY}" if shape.conditions else "",
        "succession": "",
        "chosen": "matched",
        "of_facts": _NOT_OF_FACTS,
    }
    if shape.follows_facts:
        # A fact that ends at a later date has ended all the same, unless the search is about the past.
        moment = "%(as_of)s" if shape.in_the_past else "coalesce(m.valid_to, now())"
        has_ended = "(f.valid_to <= %(as_of)s OR f.retracted_at IS NOT NULL)" if shape.in_the_past else "true"
        parts["succession"] = _SUCCESSION.format(has_ended=has_ended)
        parts["chosen"] = "with_successors"
        parts["of_facts"] = _OF_FACTS.format(moment=moment)
    return _CANDIDATES.format(**parts, conditions=shape.conditions or "true")


def _nearest(shape: Shape, lane: Lane) -> str:
    vectors = f"backstory.passages p WHERE actor_key = {ACTOR} AND {_IN_INDEX} AND signs IS NOT NULL"
    vectors += f" AND {lane.condition}"
    source = allowed = f"{vectors} AND {_IS_ALLOWED}" if shape.filters else vectors
    if lane.first_pass:
        # Two vectors' signs differ in about a third of their bits for each unit of cosine between them.
        by_signs = partial(_BY_SIGNS.format, head_start=_head_start(shape, shape.dimensions / 3))
        likely = by_signs(columns="address", vectors=allowed, count=lane.first_pass)
        if shape.filters:
            tries = _TRIES_FOR_EACH * lane.first_pass
            likely = _ALLOWED_BY_SIGNS.format(
                nearest=by_signs(columns="address, memory_id", vectors=f"{vectors} AND {_IS_BROAD}", count=tries),
                nearest_allowed=likely,
                of_one=shape.filters.of_one,
                count=lane.first_pass,
                enough=2 * lane.count,
            )
        source = f"(SELECT address AS likely FROM ({likely}) AS p) AS first_pass, {_passage_at('likely')}"
    return _NEAREST.format(
        source=source, all_vectors=allowed, head_start=_head_start(shape, 1), count=lane.count, limit=shape.limit
    )


def _head_start(shape: Shape, per_cosine: float) -> str:
    """A passage gets one for what will count for it in the final score."""
    bonuses = []
    if shape.favours_users:
        bonuses.append((f"traits & {Trait.ASSISTANT} = 0", 0.15))
    if shape.favours_lasting:
        bonuses.append((f"traits & {Trait.LASTING} > 0", 0.25))
    if shape.names_speakers:
        bonuses.append(("speaker = ANY((SELECT %(speakers)s::integer[])::integer[])", 0.2))
    if shape.names_periods:
        bonuses.append(("occurred_at <@ %(periods)s::tstzmultirange", 0.3))
    return "".join(f" - CASE WHEN {test} THEN {size * per_cosine:g}::float8 ELSE 0 END" for test, size in bonuses)
