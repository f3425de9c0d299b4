"""A query's candidates, measured and put in order. It takes two round trips to the database, and no chat model."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from backstory.base.scope import Scope
from backstory.db.trips import Trips
from backstory.index.layout import passage_bits
from backstory.index.traits import Trait
from backstory.search import candidates, keywords, overlaps, ranker
from backstory.search.candidates import Candidates, Wanted
from backstory.search.features import Features, measure
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent
from backstory.search.keywords import Floats, Matches
from backstory.search.query import MAX_LOOKUP_WORDS, Query
from backstory.search.query_vectors import QueryVectors

_TERMS_OF_A_FACT = 6
# How many passages a query needs on average, and how many more if it asks for a list or a summary.
_NEEDED, _NEEDED_FOR_OVERVIEW = 1.3, 5
# A score falls by a factor of e for each this much that its log odds lie behind the best.
_SCORE_FALLOFF = 3


@dataclass(frozen=True)
class Shortlist:
    """Each array has a value for each candidate."""

    index: IndexTotals
    intent: Intent
    candidates: Candidates
    features: Features
    passage_count: int
    """How many passages the candidates were chosen from."""

    @cached_property
    def matched(self) -> float:
        """The chance that any candidate is what the query asks for."""
        return ranker.fitted().matched(self.features, self._own_log_odds)

    @cached_property
    def chances(self) -> Floats:
        """The chance that each passage is needed, if any is."""
        needed = _NEEDED + _NEEDED_FOR_OVERVIEW * self.intent.overview
        return 1 - (1 - ranker.softmax(self._log_odds)) ** needed

    @cached_property
    def scores(self) -> list[float]:
        """Equally good results share one chance, so the first scores `matched` and the others fall off behind it."""
        return list((self.matched * np.exp((self._log_odds - self._log_odds.max()) / _SCORE_FALLOFF)).tolist())

    @cached_property
    def best_passages(self) -> list[int]:
        """Positions, best first: the best passage of each turn or fact, and every passage of a document."""
        order, ids = overlaps.best_first(self.candidates.passages, self._log_odds).tolist(), self.candidates.memory_ids
        best = {ids[position]: position for position in reversed(order)}
        in_document = (self.candidates.passages["traits"] & Trait.DOCUMENT).tolist()
        return [position for position in order if best[ids[position]] == position or in_document[position]]

    @property
    def copies(self) -> Floats:
        """How many better passages say much the same as each."""
        return self._corrected[1]

    def explain(self, position: int) -> dict[str, float]:
        shares = ranker.fitted().shares(self.features, position)
        if np.isnan(self.candidates.passages["similarity"][position]):
            # Without a vector, the passage's keywords stood in for its meaning.
            shares |= {"keywords": shares["keywords"] + shares["meaning"], "meaning": 0}
        return {name: share * self.scores[position] for name, share in shares.items()}

    @cached_property
    def _own_log_odds(self) -> Floats:
        return ranker.fitted().log_odds(self.features)

    @property
    def _log_odds(self) -> Floats:
        return self._corrected[0]

    @cached_property
    def _corrected(self) -> tuple[Floats, Floats]:
        return overlaps.corrected(self.candidates.passages, self.features, self.intent, self._own_log_odds)


@dataclass(frozen=True)
class Found:
    """Turns and documents are ranked as if there were no facts, so that no model's reply can hide one."""

    index: IndexTotals
    intent: Intent
    names_a_speaker: bool
    said: Shortlist | None
    facts: Shortlist | None


def find(scope: Scope, text: str, wanted: Wanted, vectors: QueryVectors) -> Trips[Found | None]:
    """None if the actor has nothing to search."""
    index = yield from vectors.index(scope, text)
    if index is None:
        return None
    query = vectors.query(text, index.language, index.speaker_names, wanted.as_of, index.utc_offset)
    intent, vector = vectors.intent(text), vectors.for_index(index, query.text_to_embed)
    if query.is_lookup and len(query.terms) <= MAX_LOOKUP_WORDS:
        # Bare words, such as "dentist", are as likely to be typed into a search box as to ask for help.
        intent = replace(intent, help=intent.help / 2 + intent.chat, recall=intent.recall + intent.help / 2, chat=0)
    if query.speakers:
        # The model cannot know that "Does Ines like jazz?" is about someone in the conversation.
        intent = replace(intent, recall=intent.recall + intent.general, general=0)
    in_said, in_facts = _matches(index, query.commonest_terms(index.postings))
    said, facts = yield from candidates.fetch(index, query, intent, (in_said, in_facts), vector, wanted)
    return Found(
        index,
        intent,
        bool(query.speakers),
        _measured(index, query, intent, in_said, said) if said else None,
        _measured(index, query, intent, in_facts, facts) if in_facts and facts else None,
    )


def _matches(index: IndexTotals, terms: list[int]) -> tuple[Matches, Matches | None]:
    bits, count = passage_bits(index.version), index.fact_passages
    said, facts = keywords.apart(index.postings) if count else (index.postings, {})
    in_facts = Matches(terms, facts, count, _TERMS_OF_A_FACT * count, bits) if count else None
    # An index of an earlier version has facts' postings among the others.
    passages = index.passages + (0 if index.version >= 2 else count)
    return Matches(terms, said, passages, index.total_length, bits), in_facts


def _measured(index: IndexTotals, query: Query, intent: Intent, matches: Matches, found: Candidates) -> Shortlist:
    features = measure(found.passages, query, intent, matches, index.unrelated_similarity, index.dimensions or 1)
    return Shortlist(index, intent, found, features, matches.passages)
