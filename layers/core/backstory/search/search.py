"""The operation `search`."""

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter

from backstory.base.fields import Notice
from backstory.base.paging import MAX_PAGE_BYTES, take_page
from backstory.base.scope import Scope
from backstory.db.connection import Row
from backstory.db.trips import Trips, at_once, both, each, run
from backstory.index import passage_text
from backstory.memories import outdated, reading
from backstory.namespaces.actors import unless_closed
from backstory.search.candidates import CHOSEN_PASSAGES, Wanted, is_at_most
from backstory.search.models import SearchRequest, SearchResponse, SearchResult
from backstory.search.query_vectors import QueryVectors
from backstory.search.shortlist import Shortlist, find
from backstory.text import passages
from backstory.text.distinctive import repeats

# A result with its longest passage and metadata, escaped at worst, is below this many bytes.
_MAX_RESULT_BYTES = 240_000
# An actor's own results of this score keep half of the places, however well an included actor's match.
_WORTH_A_PLACE = 0.2

# A turn that is no longer than a passage is given whole.
_IS_SHORT = f"m.kind = 'turn' AND {is_at_most('m.content', passages.MAX_CHARS)}"
RESULTS = f"""
SELECT p.address, {reading.COLUMNS}, CASE WHEN m.outdated THEN {passage_text.excerpt()} END AS matched,
       CASE WHEN {_IS_SHORT} THEN m.content ELSE {passage_text.TEXT} END AS content
FROM {CHOSEN_PASSAGES}, {reading.ITS_EVENT}
"""


def search(scope: Scope, request: SearchRequest) -> SearchResponse:
    vectors, others = QueryVectors(), scope.including(request.include or ())
    warnings: list[Notice] = []
    of_each_other = each(unless_closed(_of_actor(other, request, vectors), warnings, []) for other in others)
    results, of_others = run(both(_of_actor(scope, request, vectors), of_each_other))
    if others:
        kept = [result for result in results if result.score >= _WORTH_A_PLACE][: (request.limit + 1) // 2]
        shared = (result for theirs in of_others for result in theirs)
        results = _best_first([*kept, *_best_first([*results[len(kept) :], *shared])][: request.limit])
    results = [result for result in results if result.score >= (request.min_score or 0)]
    return response_of(results, warnings + vectors.warnings)


def response_of(results: list[SearchResult], warnings: list[Notice]) -> SearchResponse:
    if len(results) * _MAX_RESULT_BYTES > MAX_PAGE_BYTES:
        results, cut = take_page(results, len(results), lambda _: None)
        if cut:
            warnings.append(Notice(code="response_too_large", message="Only the best results fit in a response"))
    return SearchResponse(results=results, warnings=warnings)


def _of_actor(scope: Scope, request: SearchRequest, vectors: QueryVectors) -> Trips[list[SearchResult]]:
    found = yield from find(scope, request.query, Wanted(request, request.limit, request.as_of), vectors)
    if found is None:
        return []
    reading_said = _results(found.said, found.said.best_passages, request) if found.said else at_once([])
    if found.facts is None:
        return (yield from reading_said)
    known = found.facts.candidates.passages
    current = [n for n in found.facts.best_passages if not (known["has_ended"][n] or known["is_wrong"][n])]
    said, facts = yield from both(reading_said, _results(found.facts, current, request))
    successors = _lift_successors(facts, said, dict(known[["memory_id", "successor"]].tolist()))
    # A fact that only repeats a result gets a place that nothing else wants. The others compete for a third.
    news = [fact for fact in _best_first(facts) if fact in successors or not _repeats(fact, said, found.index.language)]
    chosen = _best_first([*news[: max(request.limit // 3, 1)], *said])[: request.limit]
    return _best_first([*chosen, *(fact for fact in facts if fact not in chosen)][: request.limit])


def _results(found: Shortlist, positions: list[int], request: SearchRequest) -> Trips[list[SearchResult]]:
    results = []
    for position, row in (yield from found.candidates.load(RESULTS, positions[: request.limit])).items():
        score, shares = found.scores[position], found.explain(position) if request.explain else None
        fields = memory_fields(row, request.as_of)
        results.append(SearchResult(**fields, actor_id=found.index.actor.actor_id, score=score, explain=shares))
    return results


def memory_fields(row: Row, as_of: datetime | None) -> Row:
    if row["ended_facts"]:
        row["ended_facts"] = [
            fact
            for fact in row["ended_facts"]
            if as_of is None or fact["is_wrong"] or datetime.fromisoformat(fact["at"]) <= as_of
        ]
        is_whole = row["matched"] is None
        row["outdated"] = bool(
            outdated.endings(row["matched"] or row["content"], row["ended_facts"], is_whole=is_whole)
        )
    return reading.fields_of(row, is_whole=row["matched"] is None)


def _lift_successors(
    facts: list[SearchResult], said: list[SearchResult], successor_of: dict[bytes, bytes]
) -> list[SearchResult]:
    """What holds now scores as well as the outdated statement that it replaced. Returns those facts."""
    by_id, successors = {fact.id.bytes: fact for fact in facts}, []
    for turn in filter(attrgetter("outdated"), said):
        for ended in turn.ended_statements:
            successor = by_id.get(successor_of.get(ended.fact_id.bytes, b""))
            # A successor that is far behind replaced another statement of the turn than the one that matches.
            if successor and successor.score >= turn.score / 2:
                score = max(successor.score, turn.score)
                successor.explain = successor.explain and {
                    name: share * score / successor.score for name, share in successor.explain.items()
                }
                successor.score = score
                successors.append(successor)
    return successors


def _repeats(fact: SearchResult, said: list[SearchResult], language: str) -> bool:
    sources = set(fact.source_message_ids)
    return any(repeats(fact.content, turn.content, language) for turn in said if sources & set(turn.source_message_ids))


def _best_first(results: Iterable[SearchResult]) -> list[SearchResult]:
    return sorted(results, key=lambda result: (-result.score, result.outdated))
