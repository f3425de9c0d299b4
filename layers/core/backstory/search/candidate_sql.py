"""The statement that gathers a search's candidates, put together from the parts that this search needs."""

from dataclasses import dataclass
from functools import lru_cache

from backstory.db.lookups import ACTOR, among, lookup
from backstory.index.traits import Trait
from backstory.memories.outdated import facts_behind

_FIRST_PASS_FACTOR = 8

_IN_INDEX = "generation = %(generation)s"
_DISTANCE = "(embedding <#> %(vector)b::halfvec)"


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

_FIRST_PASS = f"""
(SELECT address AS likely FROM {{all_vectors}}
 ORDER BY (signs <~> (SELECT binary_quantize(%(vector)b::halfvec))) {{head_start}}
 LIMIT {{count}}) AS first_pass, {_passage_at("likely")}
"""

_BY_KEYWORD = "SELECT unnest((SELECT %(promising)s::bigint[]))"
_IS_ALLOWED = among("p.memory_id", "SELECT id FROM allowed")
_ALLOWED_BY_KEYWORD = f"""
SELECT address FROM unnest(%(promising)s::bigint[]) AS promising, {_passage_at("promising")}
WHERE {_IS_ALLOWED} LIMIT {{count}}
"""

# From each outdated turn and old fact among the candidates to the facts that stand in their place.
_SUCCESSION = f""",
lineage (id, successor) AS (
    SELECT m.id, f.superseded_by
    FROM matched, {_passage_at("matched.address")},
         {lookup("memories", "id = p.memory_id AND (outdated OR valid_to IS NOT NULL)")} AS m, {facts_behind("m.id")}
    WHERE (m.outdated OR f.id = m.id) AND f.superseded_by IS NOT NULL AND {{has_ended}}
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

# The first columns are the fields of `candidates.PASSAGE`. Text is read afterwards, for the few that are chosen.
_CANDIDATES = f"""
WITH RECURSIVE {{allowed}} matched (address) AS (({{by_keyword}}) UNION ({{by_vector}})) {{succession}}
SELECT p.address, p.speaker, p.traits, p.length, p.question_share, coalesce({{similarity}}, 'NaN') AS similarity,
       date_part('epoch', p.occurred_at) AS epoch, uuid_send(p.memory_id) AS memory_id, {{outdated}} AS outdated,
       hash_array(p.terms) AS text_hash, coalesce(p.lasting, 0) AS lasting, p.subject {{of_facts}}
FROM {{chosen}} AS chosen, {_passage_at("chosen.address")} {{memory}}
WHERE p.memory_id <> ALL(%(shown_turns)b::uuid[]) AND {{conditions}}
"""
_OF_FACTS = f""",
ARRAY(SELECT message_id FROM {lookup("memory_sources", "memory_id = m.id")} AS s) AS source_message_ids,
ARRAY(SELECT fact_id FROM latest WHERE m.outdated AND id = m.id) AS replaced_by
"""

# The passages `p` at the parameter `addresses`, and their memories `m`.
CHOSEN_PASSAGES = f"unnest(%(addresses)s::bigint[]) AS chosen, {_passage_at('chosen')}, {_ITS_MEMORY}"


def is_at_most(column: str, chars: int) -> str:
    """Whether a stored text is about this short. A long one is not read to find out."""
    return f"CASE WHEN pg_column_size({column}) <= {4 * chars} THEN length({column}::text) <= {chars + 2} END"


@dataclass(frozen=True)
class Shape:
    limit: int
    count: int
    """How many passages to take by vector."""
    narrowing: str
    """Conditions on the memory `m` to apply before choosing, if any."""
    conditions: str
    """Those to apply after. Without any, no memory is read."""
    dimensions: int
    """Zero without a query vector."""
    two_passes: bool
    favours_users: bool
    favours_lasting: bool
    names_speakers: bool
    names_periods: bool
    follows_facts: bool
    in_the_past: bool


@lru_cache(maxsize=64)
def statement(shape: Shape) -> str:
    parts = {
        "allowed": "",
        "by_keyword": _BY_KEYWORD,
        "by_vector": "SELECT NULL::bigint WHERE false",
        "similarity": "NULL::float8",
        "outdated": "m.outdated" if shape.conditions else "false",
        "memory": f", {_ITS_MEMORY}" if shape.conditions else "",
        "succession": "",
        "chosen": "matched",
        "of_facts": "",
    }
    has_ended = "f.valid_to IS NOT NULL"
    if shape.narrowing:
        allowed = f"SELECT id FROM backstory.memories m WHERE actor_key = {ACTOR} AND {shape.narrowing}"
        parts["allowed"] = f"allowed AS MATERIALIZED ({allowed}),"
        parts["by_keyword"] = _ALLOWED_BY_KEYWORD.format(count=3 * shape.count)
    if shape.dimensions:
        parts |= {"by_vector": _nearest(shape), "similarity": f"-{_DISTANCE}"}
    if shape.in_the_past:
        has_ended = "(f.valid_to <= %(as_of)s OR f.retracted_at IS NOT NULL)"
        parts["outdated"] = f"m.outdated AND EXISTS (SELECT FROM {facts_behind('m.id')} WHERE {has_ended})"
    if shape.follows_facts:
        parts["succession"] = _SUCCESSION.format(has_ended=has_ended)
        parts["chosen"] = "with_successors"
        parts["of_facts"] = _OF_FACTS
    return _CANDIDATES.format(**parts, conditions=shape.conditions or "true")


def _nearest(shape: Shape) -> str:
    all_vectors = f"backstory.passages p WHERE actor_key = {ACTOR} AND {_IN_INDEX} AND signs IS NOT NULL"
    if shape.narrowing:
        all_vectors += f" AND {_IS_ALLOWED}"
    source = all_vectors
    if shape.two_passes:
        # Two vectors' signs differ in about a third of their bits for each unit of cosine between them.
        head_start = _head_start(shape, shape.dimensions / 3)
        source = _FIRST_PASS.format(
            all_vectors=all_vectors, head_start=head_start, count=_FIRST_PASS_FACTOR * shape.count
        )
    return _NEAREST.format(
        source=source, all_vectors=all_vectors, head_start=_head_start(shape, 1), count=shape.count, limit=shape.limit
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
