"""Finds the passages worth scoring among many actors. It reads each actor's own index, so needs no global one."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector
from psycopg.rows import tuple_row

from backstory.db.batches import array_text
from backstory.db.connection import Row, connection, one
from backstory.db.lookups import ACTOR, lookup, passages_of
from backstory.index import postings, vectors
from backstory.index.layout import ENTRY_FIELDS
from backstory.index.traits import Trait
from backstory.memories import reading
from backstory.providers.embedding import Vector
from backstory.search.keywords import Floats
from backstory.search.models import SearchActorsRequest
from backstory.search.query import Query

# This many passages are found by their vectors' sign bits, and as many by keyword, before whole vectors are compared.
FIRST_PASS = 1000
# Under a filter, this many keyword matches are tested against it.
MAX_FILTERED = 8000
# Subtracted from the cosine of an assistant's passage, so that a question put to every user does not outrank answers.
ASSISTANT_PENALTY = 0.1
_MIN_FOR_EACH_ACTOR = 20

PASSAGE = np.dtype(
    [("actor", "i8"), ("address", "i8"), ("memory_id", "V16"), ("similarity", "f8"), ("traits", "i2"), ("date", "f8")]
)
_BLOCK = np.dtype([("actor", ">i8"), ("term", ">i4"), ("generation", ">i2"), ("size", ">i4")])
_ENTRY = np.dtype([(name, f">{code}") for name, code in ENTRY_FIELDS.items()])
_POSTING = np.dtype([("actor", "i8"), ("term", "i4"), ("generation", "i2"), ("address", "i8"), ("length", "i4")])

_OWNERS = "unnest(%(actors)s::bigint[], %(generations)s::smallint[]) AS owner (key, generation)"
_IS_IN_PERIOD = "p.occurred_at <@ %(periods)s::tstzmultirange"

# One index scan with both lists stays on an actor's pages from term to term.
_POSTINGS = f"""
SELECT string_agg(int8send(actor_key) || int4send(term) || int2send(generation) || int4send(length(entries)), '')
           AS blocks, string_agg(entries, '') AS entries
FROM {postings.BLOCKS} AS block
WHERE actor_key = ANY((SELECT %(actors)s::bigint[])::bigint[]) AND term = ANY((SELECT %(terms)s::integer[])::integer[])
"""
_BY_KEYWORD = "SELECT * FROM unnest(%(keys)s::bigint[], %(their_generations)s::smallint[], %(addresses)s::bigint[])"

# Two vectors' signs differ in about a third of their bits for each unit of cosine between them.
_BY_SIGNS = f"""
SELECT owner.key, owner.generation, p.address FROM {_OWNERS}, LATERAL (
    SELECT address, (signs <~> (SELECT binary_quantize(%(vector)b::halfvec)))
                    + CASE WHEN traits & {Trait.ASSISTANT} > 0 THEN %(bits)s * {ASSISTANT_PENALTY}::float8 ELSE 0 END
                    {{by_date}} AS distance
    FROM {{passages}} ORDER BY distance LIMIT %(for_each_actor)s) AS p
ORDER BY distance
LIMIT %(tries)s
"""
_BY_DATE = f"- CASE WHEN {_IS_IN_PERIOD} THEN %(bits)s * 0.25::float8 ELSE 0 END"
_EMBEDDED = "generation = owner.generation AND signs IS NOT NULL"
_ALL_PASSAGES = f"backstory.passages p WHERE actor_key = {ACTOR} AND {_EMBEDDED}"
_ALLOWED_PASSAGES = f"""
(SELECT id FROM backstory.memories m WHERE actor_key = {ACTOR} AND {{}} OFFSET 0) AS m,
{passages_of("m.id", _EMBEDDED)} AS p
"""

# The columns are the fields of `PASSAGE`.
_MEASURE = f"""
SELECT owner.key, p.address, uuid_send(p.memory_id), coalesce({{similarity}}, 'NaN'), p.traits,
       ({_IS_IN_PERIOD})::integer
FROM ({{chosen}}) AS owner (key, generation, address),
     {lookup("passages", "generation = owner.generation AND address = owner.address")} AS p,
     {lookup("memories", "id = p.memory_id")} AS m
WHERE {{conditions}}
LIMIT %(count)s
"""


@dataclass(frozen=True)
class Group:
    """Actors whose indexes share a language and a model. A namespace has several groups only while it is rebuilt."""

    language: str
    model: str
    version: int
    dimensions: int | None
    unrelated_similarity: float
    generations: dict[int, int]
    """The generation of each actor's serving index, by the actor's key in ascending order."""
    passages: int

    @property
    def parameters(self) -> Row:
        return {"actors": array_text(self.generations), "generations": array_text(self.generations.values())}


class Keywords:
    """Which passages hold which of a query's terms. A term's weight is its rarity among all the actors."""

    def __init__(self, group: Group, terms: list[int]) -> None:
        self._terms = np.sort(np.array(terms, np.int64))
        entries = _read_postings(group, terms)
        serving = np.array(list(group.generations.values()))[np.searchsorted(list(group.generations), entries["actor"])]
        entries = entries[entries["generation"] == serving]
        self._term_of = np.searchsorted(self._terms, entries["term"])
        self._weights = rarity(np.bincount(self._term_of, minlength=len(terms)), group.passages)
        self._hashes, first, self._match_of = np.unique(
            _passage_hashes(entries), return_index=True, return_inverse=True
        )
        self._matches = entries[first]

    def __len__(self) -> int:
        return len(self._matches)

    def best(self, for_each_actor: int) -> NDArray[np.void]:
        """Matches by their share of the query, then shortest first. Those past an actor's quota come last."""
        ranked = self._matches[np.lexsort((self._matches["length"], -self._sums(self._weights)))]
        by_actor = np.argsort(ranked["actor"], kind="stable")
        actors, is_surplus = ranked["actor"][by_actor], np.empty(len(ranked), bool)
        is_surplus[by_actor] = np.arange(len(ranked)) - np.searchsorted(actors, actors) >= for_each_actor
        return np.concatenate([ranked[~is_surplus], ranked[is_surplus]])

    def shares(self, passages: NDArray[np.void], of_terms: set[int] | None = None) -> Floats:
        """The weighted share of the query's terms, or of these terms among them, that each passage holds."""
        weights = self._weights * [of_terms is None or term in of_terms for term in self._terms]
        hashes = _passage_hashes(passages)
        at = np.searchsorted(self._hashes, hashes)
        holds = np.append(self._hashes, 0)[at] == hashes
        shares: Floats = holds * np.append(self._sums(weights), 0)[at] / (weights.sum() or 1)
        return shares

    def _sums(self, weights: Floats) -> Floats:
        return np.bincount(self._match_of, weights[self._term_of], len(self)).astype(np.float64)


def _read_postings(group: Group, terms: list[int]) -> NDArray[np.void]:
    row = one(connection().execute(_POSTINGS, group.parameters | {"terms": array_text(terms)}, binary=True))
    blocks, entries = np.frombuffer(row["blocks"] or b"", _BLOCK), np.frombuffer(row["entries"] or b"", _ENTRY)
    found = np.empty(len(entries), _POSTING)
    found[["actor", "term", "generation"]] = blocks[["actor", "term", "generation"]].repeat(
        blocks["size"] // _ENTRY.itemsize
    )
    found[["address", "length"]] = entries[["address", "length"]]
    return found


def rarity(counts: NDArray[np.int64], passages: int) -> Floats:
    """BM25's inverse document frequency. A word that nobody has used counts as used once."""
    counts = np.maximum(counts, 1)
    return np.log1p((np.maximum(passages - counts, 0) + 0.5) / (counts + 0.5))


def fetch(
    group: Group, query: Query, keywords: Keywords, vector: "Vector | None", request: SearchActorsRequest
) -> tuple[NDArray[np.void], bool]:
    """The candidate passages, and whether some keyword matches were never tested against the filter."""
    filter_for_many, values = reading.conditions(request)
    filter_for_few, _ = reading.conditions(request, for_a_few=True)
    is_narrowed = bool(filter_for_many or request.as_of)
    is_valid = reading.AS_OF if request.as_of else reading.CURRENT
    # A quota for each actor leaves room for `limit` actors, however much one of them has on the subject.
    for_each_actor = max(FIRST_PASS // request.limit, _MIN_FOR_EACH_ACTOR)
    count = for_each_actor * request.limit
    matched = keywords.best(for_each_actor)[: MAX_FILTERED if is_narrowed else 2 * count]
    values |= group.parameters | {
        "keys": array_text(matched["actor"].tolist()),
        "their_generations": array_text(matched["generation"].tolist()),
        "addresses": array_text(matched["address"].tolist()),
        "periods": array_text(f"[{start},{stop})" for start, stop in query.periods),
        "as_of": request.as_of,
        "count": count,
        "tries": 4 * count,
        "for_each_actor": for_each_actor,
    }
    if vector is not None:
        values |= {"vector": HalfVector(vector), "bits": len(vector) / 3}
    cursor: Any = vectors.cursor(connection())
    cursor.row_factory = tuple_row

    def measure(chosen: str) -> list[Any]:
        similarity = "NULL::float8" if vector is None else "-(p.embedding <#> %(vector)b::halfvec)"
        conditions = " AND ".join([*filter_for_few, is_valid])
        statement = _MEASURE.format(chosen=chosen, similarity=similarity, conditions=conditions)
        # The SQL fragments are written for one actor, and here apply to each actor in turn.
        return list(cursor.execute(statement.replace(ACTOR, "owner.key"), values))

    by_keyword, by_meaning = measure(_BY_KEYWORD), []
    if vector is not None:
        by_signs = partial(_BY_SIGNS.format, by_date=_BY_DATE if query.periods else "")
        by_meaning = measure(by_signs(passages=_ALL_PASSAGES))
        # Filtering first reads every memory, which costs more than comparing all signs. Do it only if few passed.
        if is_narrowed and len(by_meaning) < count / 2:
            allowed = _ALLOWED_PASSAGES.format(" AND ".join([*filter_for_many, is_valid]))
            by_meaning = measure(by_signs(passages=allowed))
    is_cut = is_narrowed and len(by_keyword) < count and len(matched) < len(keywords)
    return np.array(by_keyword + by_meaning, PASSAGE), is_cut


def _passage_hashes(passages: NDArray[np.void]) -> NDArray[np.uint64]:
    """A hash of each passage's actor and address, since numpy sorts pairs slowly."""
    spread: NDArray[np.uint64] = passages["actor"].astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return spread + passages["address"].astype(np.uint64)
