"""The evidence for each candidate passage. Every feature is zero or more, and more is better."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from backstory.index.traits import Trait
from backstory.search import dates
from backstory.search.intent import Intent
from backstory.search.keywords import Addresses, Floats, Matches
from backstory.search.query import Query

Passages = NDArray[np.void]

# Similarity counts for a passage's surroundings only as far as it exceeds that of the candidate in this place.
_ORDINARY_RANK = 40
# Beyond this many terms, length is no merit. So long answers cannot crowd out short statements.
_ENOUGH_TERMS = 6
# Meaning is relative to the nearest passage, unless even that one is farther than this.
_LEAST_BEST_CLOSENESS = 0.3


def measure(
    passages: Passages, query: Query, intent: Intent, matches: Matches, unrelated_similarity: float
) -> dict[str, Floats]:
    addresses, traits = passages["address"], passages["traits"]
    turns = addresses >> matches.passage_bits
    meaning = closeness(passages, unrelated_similarity)
    meaning /= max(meaning.max(), _LEAST_BEST_CLOSENESS)
    distinct, turn_of = np.unique(turns, return_inverse=True)
    of_turns = partial(_best_of_turns, turn_of, len(distinct))
    by_turn = of_turns(meaning)
    in_turn = by_turn[turn_of]
    around = _meaning_around(distinct, by_turn, of_turns(meaning * (passages["question_share"] > 0)))
    alone, of_turn, with_neighbours, in_stretch = matches.scores(addresses)
    # Between the best match and a full one: the best of a poor lot is not worth as much as a good match.
    scale = np.sqrt(with_neighbours.max() * matches.full_score) or 1
    # A passage's form counts only as far as its content fits, or any remark with a date would answer "when".
    fit = np.minimum(np.maximum(in_turn, with_neighbours / scale), 1)
    from_assistant = traits & Trait.ASSISTANT != 0
    # Either side may have the answer to "what was that shop called?".
    either = 0 if query.in_first_person else intent.recall + intent.overview + intent.wants_help * query.is_lookup
    asks_assistant = intent.assistant + either / 2
    # A document was saved on purpose, so where it matches it is worth as much as what users say of themselves.
    in_document = traits & Trait.DOCUMENT != 0
    # How near a lasting statement is to what the request needs, which is seldom what it says.
    need = np.fmax((passages["need"] - unrelated_similarity) / (1 - unrelated_similarity), 0)
    return {
        "meaning": meaning,
        **{name: values[turn_of] for name, values in around.items()},
        "keywords": alone / scale,
        "keywords_in_turn": of_turn / scale,
        "keywords_nearby": (with_neighbours - of_turn) / scale,
        "keywords_in_session": np.maximum(in_stretch - with_neighbours, 0) / scale,
        "identifier": _exact(addresses, query, matches),
        "speaker": _speaker(passages, query, matches),
        "role": np.where(from_assistant, asks_assistant, 1 - asks_assistant),
        "date": _date(passages["occurred_at"], query.periods),
        "answer_type": fit * of_turns((traits & query.asks_for != 0).astype(np.float64))[turn_of],
        "statement": fit * (1 - passages["question_share"]),
        "personal": fit * (((traits & Trait.FIRST_PERSON != 0) & ~from_assistant) | in_document),
        "specific": fit * (traits & (Trait.HAS_NUMBER | Trait.HAS_TIME | Trait.HAS_NAME) != 0),
        "opening": (addresses == turns << matches.passage_bits).astype(np.float64),
        "lasting": np.where(in_document, meaning, passages["lasting"] * need / max(need.max(), _LEAST_BEST_CLOSENESS)),
        "about_the_user": passages["lasting"].astype(np.float64),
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


def _best_of_turns(turn_of: Addresses, turns: int, values: Floats) -> Floats:
    best = np.zeros(turns)
    np.maximum.at(best, turn_of, values)
    return best


def _meaning_around(turns: Addresses, in_turn: Floats, of_questions: Floats) -> dict[str, Floats]:
    """Each array has a value for each distinct turn."""
    ordinary = np.sort(in_turn)[-_ORDINARY_RANK:][0]
    notable = in_turn > ordinary
    turns_after = turns - turns[notable][:, None]
    distance = np.abs(turns_after)

    def best(meaning: Floats, related: NDArray[np.bool_]) -> Floats:
        return ((meaning[notable] - ordinary)[:, None] * related).max(axis=0, initial=0)  # type: ignore[no-any-return]

    return {
        "meaning_of_question": best(of_questions, turns_after == 1),
        "meaning_nearby": best(in_turn, (distance <= 2) & (distance > 0)),
        "meaning_in_session": best(in_turn, distance <= 20),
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
