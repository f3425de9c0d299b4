"""A query's candidates, measured and put in order. It takes two round trips to the database, and no chat model."""

from dataclasses import dataclass, replace
from functools import cached_property

from backstory.base.scope import Scope
from backstory.db.trips import Trips
from backstory.index.layout import passage_bits
from backstory.search import candidates, features, keywords, overlaps, scoring
from backstory.search.candidates import Candidates, Wanted
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent
from backstory.search.keywords import Floats, Matches
from backstory.search.query import Query
from backstory.search.query_vectors import QueryVectors

_TERMS_OF_A_FACT = 6
_LOOKUP_TERMS = 3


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
    """The positions that keep a place, best first. A turn or fact has one, and a document may have several."""

    @cached_property
    def scores(self) -> list[float]:
        return list(scoring.scores(self.matches, self.totals).tolist())


@dataclass(frozen=True)
class Found:
    """Turns and documents are ranked as if there were no facts, so that no model's reply can hide one."""

    index: IndexTotals
    intent: Intent
    said: Shortlist | None
    facts: Shortlist | None


def find(scope: Scope, text: str, wanted: Wanted, vectors: QueryVectors) -> Trips[Found | None]:
    """None if the actor has nothing to search."""
    index = yield from vectors.index(scope, text)
    if index is None:
        return None
    query = vectors.query(text, index.language, index.speaker_names, wanted.as_of, index.utc_offset)
    intent, vector = vectors.intent(text), vectors.for_index(index, query.text_to_embed)
    if query.is_lookup and len(query.terms) <= _LOOKUP_TERMS:
        # Bare words, such as "dentist", are as likely to be typed into a search box as to ask for help.
        intent = replace(intent, help=intent.help / 2, recall=intent.recall + intent.help / 2)
    in_said, in_facts = _matches(index, query.commonest_terms(index.postings))
    said, facts = yield from candidates.fetch(index, query, intent, (in_said, in_facts), vector, wanted)
    return Found(
        index,
        intent,
        _ranked(index, query, intent, in_said, said) if said else None,
        _ranked(index, query, intent, in_facts, facts) if in_facts and facts else None,
    )


def _matches(index: IndexTotals, terms: list[int]) -> tuple[Matches, Matches | None]:
    bits, count = passage_bits(index.version), index.fact_passages
    said, facts = keywords.apart(index.postings) if count else (index.postings, {})
    in_facts = Matches(terms, facts, count, _TERMS_OF_A_FACT * count, bits) if count else None
    # An index of an earlier version has facts' postings among the others.
    passages = index.passages + (0 if index.version >= 2 else count)
    return Matches(terms, said, passages, index.total_length, bits), in_facts


def _ranked(index: IndexTotals, query: Query, intent: Intent, matches: Matches, found: Candidates) -> Shortlist:
    measured = features.measure(found.passages, query, intent, matches, index.unrelated_similarity)
    contributions = scoring.contributions(measured, intent)
    fits = scoring.match(measured, found.passages, index.unrelated_similarity)
    totals = contributions.sum(axis=0)
    order = overlaps.order(found, overlaps.Standing(totals, fits))
    return Shortlist(index, intent, found, measured, contributions, totals, fits, order)
