"""The operation `search`."""

from backstory.base.fields import Notice
from backstory.base.paging import MAX_PAGE_BYTES, take_page
from backstory.base.scope import Scope
from backstory.db.connection import connection
from backstory.memories import reading
from backstory.search import scoring
from backstory.search.candidate_sql import CHOSEN_PASSAGES, is_at_most
from backstory.search.candidates import Wanted
from backstory.search.models import SearchRequest, SearchResponse, SearchResult
from backstory.search.shortlist import Shortlist, shortlist
from backstory.text import passages

# A result with its longest passage and metadata, escaped at worst, is below this many bytes.
_MAX_RESULT_BYTES = 120_000

# A turn that is no longer than a passage is given whole.
_RESULTS = f"""
SELECT p.address, {reading.COLUMNS},
       CASE WHEN {is_at_most("m.content", passages.MAX_CHARS)} THEN m.content
            ELSE coalesce(p.excerpt, m.content) END AS content
FROM {CHOSEN_PASSAGES}, {reading.ITS_EVENT}
"""


def search(scope: Scope, request: SearchRequest) -> SearchResponse:
    found, warnings = shortlist(scope, request.query, Wanted(request.limit, request, request.as_of))
    results = _results(found, request) if found else []
    if len(results) * _MAX_RESULT_BYTES > MAX_PAGE_BYTES:
        results, cut = take_page(results, request.limit, lambda _: None)
        if cut:
            warnings.append(Notice(code="response_too_large", message="Only the best results fit in a response"))
    return SearchResponse(results=results, warnings=warnings)


def _results(found: Shortlist, request: SearchRequest) -> list[SearchResult]:
    scores = scoring.scores(found.matches, found.totals).tolist()
    chosen = [
        position for position in found.best_passages[: request.limit] if scores[position] >= (request.min_score or 0)
    ]
    rows = found.candidates.load(connection(), _RESULTS, chosen)
    results = []
    for position, row in rows.items():
        shares = None
        if request.explain:
            own = found.contributions[:, position]
            shares = dict(zip(found.features, (own * scores[position] / (own.sum() or 1)).tolist(), strict=True))
        results.append(SearchResult(**row, score=scores[position], explain=shares))
    return results
