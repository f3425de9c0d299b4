"""Finding an actor's memories, in two round trips to the database and with no chat model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from backstory.base.fields import Notice
from backstory.base.paging import MAX_PAGE_BYTES, take_page
from backstory.base.scope import Scope
from backstory.db.connection import connection
from backstory.index.traits import Trait
from backstory.memories.models import Narrowing
from backstory.providers import embedding
from backstory.providers.errors import ProviderError
from backstory.providers.registry import BUILTIN
from backstory.search import candidates, features, index_totals, overlaps, scoring
from backstory.search.candidates import Candidates, Wanted
from backstory.search.features import Passages
from backstory.search.keywords import Floats, Matches
from backstory.search.models import SearchRequest, SearchResponse, SearchResult
from backstory.search.query import understand, words_of
from backstory.text import terms

_EMBEDDING_SECONDS = 4
# A result with its longest passage and metadata, escaped at worst, is below this many bytes.
_MAX_RESULT_BYTES = 120_000
_MIN_CONTEXT_SCORE = 0.05
_USER_MEMORIES_ON_TRUST = 3


@dataclass(frozen=True)
class Shortlist:
    candidates: Candidates
    features: dict[str, Floats]
    matches: Floats


def search(scope: Scope, request: SearchRequest) -> SearchResponse:
    found, warnings = shortlist(scope, request.query, Wanted(request.limit, request, request.as_of))
    ranked = _ranked(found, request.min_score or 0, explain=request.explain)
    results = list(islice(ranked, request.limit))
    if len(results) * _MAX_RESULT_BYTES > MAX_PAGE_BYTES:
        results, cut = take_page(results, request.limit, lambda _: None)
        if cut:
            warnings.append(Notice(code="response_too_large", message="Only the best results fit in a response"))
    return SearchResponse(results=results, warnings=warnings)


def search_for_context(
    scope: Scope, query: str, limit: int, *, agent_id: str | None = None, without_message_ids: Sequence[UUID] = ()
) -> SearchResponse:
    """Only memories worth a place in a prompt, and none that is outdated or made just of these messages."""
    narrowing = Narrowing.model_validate({"agent_id": agent_id})
    wanted = Wanted(limit, narrowing, without_message_ids=without_message_ids)
    found, warnings = shortlist(scope, query, wanted)
    results = list(islice(_ranked(found, 0, for_prompt=True), limit))
    return SearchResponse(results=results, warnings=warnings)


def shortlist(scope: Scope, text: str, wanted: Wanted) -> tuple[Shortlist | None, list[Notice]]:
    known = index_totals.read(connection(), scope, words_of(text))
    if known is None:
        return None, []
    query = understand(text, known.language, known.speaker_names, wanted.as_of or datetime.now(UTC))
    matches = Matches(query.terms, known.postings, known.passages, known.total_length)
    vector, warnings = None, []
    try:
        (vector,) = embedding.embed(
            known.model, [query.text_to_embed], _EMBEDDING_SECONDS, known.dimensions, are_queries=True
        )
    except ProviderError as error:
        warnings.append(Notice(code="embedding_unavailable", message=f"These are keyword matches only: {error}"))
    found = candidates.fetch(connection(), known, query, matches, vector, wanted)
    if not len(found.passages):
        return None, warnings
    measured = features.measure(found.passages, query, matches, known.unrelated_similarity)
    foreign = known.model == BUILTIN and (known.language != "english" or not terms.is_latin(text))
    fits = scoring.match(measured, found.passages, known.unrelated_similarity, foreign=foreign)
    return Shortlist(found, measured, fits), warnings


def _ranked(
    found: Shortlist | None, min_score: float, *, for_prompt: bool = False, explain: bool = False
) -> Iterator[SearchResult]:
    if found is None:
        return
    passages = found.candidates.passages
    contributions = scoring.contributions(found.features)
    on_topic = scoring.on_topic(found.matches, passages) if for_prompt else np.ones(len(passages), dtype=bool)
    standing = overlaps.Standing(contributions.sum(axis=0), on_topic)
    order = overlaps.order(found.candidates, found.features, standing)
    scores = scoring.scores(found.matches, standing.totals).tolist()
    if for_prompt:
        order = _worth_a_prompt(order, passages, on_topic, scores)
    for position in order:
        if (score := scores[position]) < min_score:
            return
        shares = None
        if explain:
            own = contributions[:, position]
            shares = dict(zip(found.features, (own * score / (own.sum() or 1)).tolist(), strict=True))
        yield SearchResult(**found.candidates.rows[position], score=score, explain=shares)


def _worth_a_prompt(
    order: list[int], passages: Passages, on_topic: NDArray[np.bool_], scores: list[float]
) -> list[int]:
    """Nothing unless something matches. Then also the user's best few, since an update may use other words."""
    if not on_topic.any():
        return []
    # Outdated turns go only now, since one may be what led to the current fact.
    current = [position for position in order if not passages["outdated"][position]]
    told = (passages["traits"] & Trait.ASSISTANT == 0) & (passages["question_share"] < 1)
    trusted = [position for position in current if told[position]][:_USER_MEMORIES_ON_TRUST]
    return [p for p in current if p in trusted or (on_topic[p] and scores[p] >= _MIN_CONTEXT_SCORE)]
