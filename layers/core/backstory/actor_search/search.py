"""The operation `search_actors`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from backstory.actor_search import candidates
from backstory.actor_search.candidates import Group, Keywords
from backstory.base.errors import ForbiddenError
from backstory.base.fields import Notice
from backstory.base.scope import Access, NamespaceScope, Scope
from backstory.db.batches import array_text
from backstory.db.connection import connection
from backstory.db.trips import Trips, ask, both, each, run
from backstory.index.traits import Trait
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.search import search as one_actor
from backstory.search.features import closeness_of
from backstory.search.keywords import Floats
from backstory.search.models import SearchActorsRequest, SearchResponse, SearchResult
from backstory.search.query_vectors import QueryVectors

MAX_ACTORS, MAX_PASSAGES = 50_000, 3_000_000
_MAX_TERMS = 16
_RESULTS_FOR_EACH_ACTOR = 3
_CLOSED = "An actor is left out while its data is being erased or merged"

# The most recently active actors are searched, as many as stay within the limits.
_GROUPS = """
WITH listed AS (
    SELECT a.key, a.erasing, i.generation, i.version, i.language, i.model, i.dimensions, i.passages,
           i.unrelated_similarity,
           row_number() OVER latest > %(max_actors)s OR sum(i.passages) OVER latest - i.passages >= %(max_passages)s
               AS is_over
    FROM backstory.actors a, LATERAL (
        SELECT * FROM backstory.indexes WHERE actor_key = a.key AND state = 'serving' AND passages > 0 OFFSET 0) AS i
    WHERE a.namespace_key = %(namespace)s AND a.actor_id IS NOT NULL
    WINDOW latest AS (ORDER BY a.last_activity_at DESC ROWS UNBOUNDED PRECEDING)
)
SELECT erasing, is_over, array_agg(key ORDER BY key) AS keys, array_agg(generation ORDER BY key) AS generations,
       sum(passages) AS passages, version, language, model, dimensions,
       avg(unrelated_similarity) AS unrelated_similarity
FROM listed
GROUP BY erasing, is_over, version, language, model, dimensions
"""
_NAMES = "SELECT key, actor_id FROM backstory.actors WHERE key = ANY(%s::bigint[]) AND actor_id IS NOT NULL"


class _Hit(NamedTuple):
    score: float
    actor: int
    generation: int
    address: int
    memory_id: bytes


def search_actors(scope: NamespaceScope, request: SearchActorsRequest) -> SearchResponse:
    if scope.caller.access is not Access.ADMIN and not scope.caller.may_search_actors:
        raise ForbiddenError("Authorization: search_actors needs the admin key, or a key made with may_search_actors")
    vectors, left_out = QueryVectors(), set[str]()
    groups = _groups(namespaces.reach(connection(), scope).key, left_out)
    hits = [hit for group in groups for hit in _hits(group, request, vectors, left_out)]
    chosen = _best(hit for hit in hits if hit.score >= (request.min_score or 0))[: request.limit]
    results = _load(scope, chosen, request, left_out)
    warnings = [Notice(code="partial_search", message=message) for message in sorted(left_out)]
    return one_actor.response_of(results, warnings + vectors.warnings)


def _groups(namespace_key: int, left_out: set[str]) -> list[Group]:
    groups, values = [], {"namespace": namespace_key, "max_actors": MAX_ACTORS, "max_passages": MAX_PASSAGES}
    for row in connection().execute(_GROUPS, values, binary=True):
        if row["is_over"]:
            left_out.add(
                f"Only the most recently active actors were searched: at most {MAX_ACTORS:,}, "
                f"with about {MAX_PASSAGES:,} passages"
            )
        elif row["erasing"]:
            left_out.add(_CLOSED)
        else:
            row["generations"] = dict(zip(row["keys"], row["generations"], strict=True))
            groups.append(Group(**{field.name: row[field.name] for field in fields(Group)}))
    return groups


def _hits(group: Group, request: SearchActorsRequest, vectors: QueryVectors, left_out: set[str]) -> list[_Hit]:
    query = vectors.query(request.query, group.language, {}, request.as_of)
    vector = vectors.for_index(group, query.text_to_embed) if group.dimensions else None
    terms = sorted(query.terms, key=lambda term: term not in query.identifiers)
    if len(terms) > _MAX_TERMS:
        left_out.add(f"Only {_MAX_TERMS} of the query's words were looked up as keywords")
    keywords = Keywords(group, terms[:_MAX_TERMS])
    passages, is_cut = candidates.fetch(group, query, keywords, vector, request)
    if is_cut:
        left_out.add("Only the best keyword matches were tested against the filters")
    if not len(passages):
        return []
    shares = keywords.shares(passages), keywords.shares(passages, query.identifiers)
    scored = zip(scores(passages, *shares, group.unrelated_similarity).tolist(), passages.tolist(), strict=True)
    return [_Hit(score, key, group.generations[key], address, memory) for score, (key, address, memory, *_) in scored]


def scores(passages: NDArray[np.void], of_query: Floats, of_identifiers: Floats, unrelated: float) -> Floats:
    """How well each passage fits by itself, since the ranker compares passages only within one actor.

    A score is a half at a closeness of 0.45 with no shared word, or at 0.33 with half of the query's words.
    """
    similarity = passages["similarity"] - candidates.ASSISTANT_PENALTY * (passages["traits"] & Trait.ASSISTANT > 0)
    fit = 10 * closeness_of(similarity, of_query, unrelated) + 5 * of_query**2
    return 1 / (1 + np.exp(4.5 - fit - 4 * of_identifiers - 2.5 * passages["date"]))  # type: ignore[no-any-return]


def _best(hits: Iterable[_Hit]) -> list[_Hit]:
    """The hits, best first, with one passage of each memory and a few memories of each actor."""
    chosen: dict[tuple[int, bytes], _Hit] = {}
    taken: Counter[int] = Counter()
    for hit in sorted(hits, reverse=True):
        if taken[hit.actor] < _RESULTS_FOR_EACH_ACTOR and (hit.actor, hit.memory_id) not in chosen:
            chosen[hit.actor, hit.memory_id] = hit
            taken[hit.actor] += 1
    return list(chosen.values())


def _load(
    scope: NamespaceScope, hits: list[_Hit], request: SearchActorsRequest, left_out: set[str]
) -> list[SearchResult]:
    """Load the hits' text, and look each actor up again in that trip, so that one just erased gives nothing."""

    def of_hit(hit: _Hit, actor_id: str) -> Trips[list[SearchResult]]:
        values = {"actor": hit.actor, "generation": hit.generation, "addresses": array_text([hit.address])}
        finding = actors.finding(Scope(scope.namespace, actor_id, scope.caller))
        try:
            rows, actor = yield from both(ask(one_actor.RESULTS, values), finding)
        except actors.ClosedActorError:
            left_out.add(_CLOSED)
            return []
        return [
            SearchResult(**one_actor.memory_fields(row, request.as_of), actor_id=actor_id, score=hit.score)
            for row in rows
            if actor and actor.key == hit.actor and row["id"].bytes == hit.memory_id
        ]

    names = {row["key"]: row["actor_id"] for row in connection().execute(_NAMES, [[hit.actor for hit in hits]])}
    loaded = run(each(of_hit(hit, names[hit.actor]) for hit in hits if hit.actor in names))
    return [result for results in loaded for result in results]
