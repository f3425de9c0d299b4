"""A query's candidates, measured and put in order. It takes two round trips to the database, and no chat model."""

from dataclasses import dataclass
from datetime import UTC, datetime

from backstory.base.fields import Notice
from backstory.base.scope import Scope
from backstory.db.connection import connection
from backstory.index.layout import passage_bits
from backstory.providers import embedding
from backstory.providers.errors import ProviderError
from backstory.providers.registry import BUILTIN
from backstory.search import candidates, features, index_totals, intent, overlaps, scoring
from backstory.search.candidates import Candidates, Wanted
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent
from backstory.search.keywords import Floats, Matches
from backstory.search.query import understand, words_of

_EMBEDDING_SECONDS = 4


@dataclass(frozen=True)
class Shortlist:
    """Each array has a value for each candidate."""

    index: IndexTotals
    intent: Intent
    candidates: Candidates
    features: dict[str, Floats]
    contributions: Floats
    totals: Floats
    matches: Floats
    """How well the passage itself fits the query, from 0 to 1."""
    best_passages: list[int]
    """The position of the best passage of each memory that keeps a place, best first."""


def shortlist(scope: Scope, text: str, wanted: Wanted) -> tuple[Shortlist | None, list[Notice]]:
    """None if the actor has nothing to search."""
    index = index_totals.read(connection(), scope, words_of(text))
    if index is None:
        return None, []
    query = understand(text, index.language, index.speaker_names, wanted.as_of or datetime.now(UTC))
    (own_vector,) = embedding.embed(BUILTIN, [query.text_to_embed], 0, None)
    asked = intent.of_query(query.text_to_embed, own_vector)
    vector: embedding.Vector | None = own_vector
    warnings = []
    if index.model != BUILTIN:
        try:
            (vector,) = embedding.embed(
                index.model, [query.text_to_embed], _EMBEDDING_SECONDS, index.dimensions, are_queries=True
            )
        except ProviderError as error:
            vector = None
            warnings.append(Notice(code="embedding_unavailable", message=f"These are keyword matches only: {error}"))
    terms = query.foreign_terms if asked.is_foreign else query.terms
    matches = Matches(terms, index.postings, index.passages, index.total_length, passage_bits(index.version))
    found = candidates.fetch(connection(), index, query, asked, matches, vector, wanted)
    if not found.rows:
        return None, warnings
    is_unreadable = index.model == BUILTIN and (asked.is_foreign or index.language != "english")
    measured = features.measure(found.passages, query, asked, matches, index.unrelated_similarity)
    contributions = scoring.contributions(measured, asked, is_unreadable=is_unreadable)
    fits = scoring.match(measured, found.passages, index.unrelated_similarity, is_unreadable=is_unreadable)
    totals = contributions.sum(axis=0)
    order = overlaps.order(found, measured, overlaps.Standing(totals, fits))
    return Shortlist(index, asked, found, measured, contributions, totals, fits, order), warnings
