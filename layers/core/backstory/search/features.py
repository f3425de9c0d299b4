"""The evidence for each candidate passage. Every feature is zero or more, and more is better."""

import numpy as np
from numpy.typing import NDArray

from backstory.index.traits import Trait
from backstory.search import dates
from backstory.search.keywords import Addresses, Floats, Matches
from backstory.search.query import Query

Passages = NDArray[np.void]

# Similarity counts for a passage's surroundings only as far as it exceeds that of the candidate in this place.
_ORDINARY_RANK = 40
# Beyond this many terms, length is no merit. So long answers cannot crowd out short statements.
_ENOUGH_TERMS = 6
# Meaning is relative to the nearest passage, unless even that one is farther than this.
_LEAST_BEST_CLOSENESS = 0.3


def measure(passages: Passages, query: Query, matches: Matches, unrelated_similarity: float) -> dict[str, Floats]:
    addresses, traits = passages["address"], passages["traits"]
    meaning = closeness(passages, unrelated_similarity)
    meaning /= max(meaning.max(), _LEAST_BEST_CLOSENESS)
    alone, with_neighbours, in_stretch = matches.scores(addresses)
    # Between the best match and a full one: the best of a poor lot is not worth as much as a good match.
    scale = np.sqrt(with_neighbours.max() * matches.full_score) or 1
    # A passage's form counts only as far as its content fits, or any remark with a date would answer "when".
    fit = np.minimum(np.maximum(meaning, with_neighbours / scale), 1)
    return {
        "meaning": meaning,
        **_meaning_around(passages, meaning),
        "keywords": alone / scale,
        "keywords_nearby": (with_neighbours - alone) / scale,
        "keywords_in_session": np.maximum(in_stretch - with_neighbours, 0) / scale,
        "identifier": _exact(addresses, query, matches),
        "speaker": _speaker(passages, query, matches),
        "role": np.where(traits & Trait.ASSISTANT, 1 + query.leans_to_assistant, 1 - query.leans_to_assistant) / 2,
        "date": _date(passages["occurred_at"], query.periods),
        "answer_type": fit * (traits & query.asks_for != 0),
        "statement": fit * (1 - passages["question_share"]),
        "recency": fit * _recency(passages["occurred_at"], meaning) * (1 if query.about_now else 0.25),
        "substance": np.log1p(np.minimum(passages["length"], _ENOUGH_TERMS)) / np.log1p(_ENOUGH_TERMS),
    }


def closeness(passages: Passages, unrelated: float) -> Floats:
    """Cosine, on a scale where this model's unrelated texts get 0."""
    meaning: Floats = np.maximum((passages["similarity"] - unrelated) / (1 - unrelated), 0)
    waiting = np.isnan(meaning)
    if waiting.any():
        # A passage that has no vector yet was found by keyword, so it is likely nearer than most.
        meaning[waiting] = 0 if waiting.all() else np.quantile(meaning[~waiting], 0.75)
    return meaning


def _meaning_around(passages: Passages, meaning: Floats) -> dict[str, Floats]:
    ordinary = np.sort(meaning)[-_ORDINARY_RANK:][0]
    (notable,) = np.nonzero(meaning > ordinary)
    excess = (meaning[notable] - ordinary)[:, None]
    addresses = passages["address"]
    places_after = addresses - addresses[notable, None]
    asks = passages["question_share"][notable, None] > 0

    def best(related: NDArray[np.bool_]) -> Floats:
        return (excess * related).max(axis=0, initial=0)  # type: ignore[no-any-return]

    distance = np.abs(places_after)
    return {
        "meaning_of_question": best((places_after == 1) & asks),
        "meaning_nearby": best((distance <= 2) & (distance > 0)),
        "meaning_in_session": best(distance <= 20),
    }


def _exact(addresses: Addresses, query: Query, matches: Matches) -> Floats:
    """Whoever looks up a code or a bare word wants the passage that holds it, not the reply to that passage."""
    if query.is_lookup and not query.identifiers:
        return (matches.holding(query.terms, addresses) > 0.999).astype(np.float64)
    return matches.holding(query.identifiers, addresses)


def _recency(occurred_at: Floats, meaning: Floats) -> Floats:
    """The share of the near passages that came before this one. Of two statements on a subject, the later holds."""
    order = np.argsort(occurred_at)
    earlier = np.concatenate([[0], np.cumsum(np.exp(8 * meaning[order]))])
    return earlier[np.searchsorted(occurred_at[order], occurred_at)] / earlier[-1]  # type: ignore[no-any-return]


def _speaker(passages: Passages, query: Query, matches: Matches) -> Floats:
    """Of several speakers, the first named is usually the subject. A fact has no speaker, but names its subject."""
    spoke = np.zeros(len(passages))
    if not query.speakers:
        return spoke
    spoke[passages["speaker"] == query.speakers[0]] = 1
    for other in query.speakers[1:]:
        spoke[passages["speaker"] == other] = 0.5
    (facts,) = np.nonzero(passages["traits"] & Trait.FACT)
    if len(facts):
        spoke[facts] = matches.holding(query.name_terms, passages["address"][facts]) > 0
    return spoke


def _date(occurred_at: Floats, periods: list[dates.Period]) -> Floats:
    """1 inside a named period, and fading in the days after it."""
    fit = np.zeros(len(occurred_at))
    for start, stop in periods:
        late = np.maximum(occurred_at - stop.timestamp(), 0) / dates.TOLD_WITHIN.total_seconds()
        fit = np.maximum(fit, (occurred_at >= start.timestamp()) * np.where(late > 0, 0.7 * np.exp(-late), 1))
    return fit
