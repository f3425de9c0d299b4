"""What the ranker is told of each candidate passage. Each array has a value for each candidate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from backstory.index.traits import Trait
from backstory.search import dates
from backstory.search.intent import Intent
from backstory.search.keywords import Addresses, Floats, Matches
from backstory.search.passage_rows import Passages
from backstory.search.query import Query

# A passage of this closeness is on the query's subject. If even the best is farther, features are relative to this.
CLOSE = 0.3
# This many of the nearest turns pass their meaning on to their neighbours.
_NOTABLE_TURNS = 40
# The ranker has seen few histories with fewer or more passages than these.
_HISTORY_RANGE = (20, 10_000)

_SIGNS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) * np.float32(2) - 1
_FLAGS = {
    "assistant": Trait.ASSISTANT,
    "tool": Trait.TOOL,
    "document": Trait.DOCUMENT,
    "has_number": Trait.HAS_NUMBER,
    "filler": Trait.FILLER,
    "no_vector": Trait.NO_VECTOR,
}


@dataclass(frozen=True)
class Features:
    evidence: dict[str, Floats]
    """Signs that the passage fits the query. More of one never lowers a score."""
    setting: dict[str, Floats | float]
    """What sort of passage, query and history it is, which decides how much each sign counts."""
    of_match: dict[str, Floats | float]
    """Signs that the passage fits at all, whatever the other passages are like."""
    alike: NDArray[np.float32]
    """The closeness of each passage to each other."""


def measure(
    passages: Passages, query: Query, intent: Intent, matches: Matches, unrelated: float, width: int
) -> Features:
    """`unrelated` is the cosine that the index's model gives to unrelated texts, and `width` its vectors' size."""
    addresses, traits, lasting = passages["address"], passages["traits"], passages["lasting"].astype(np.float64)
    turns, subject = addresses >> matches.passage_bits, passages["subject"]
    alone, of_turn, with_neighbours, in_stretch = matches.scores(addresses)
    share, share_in_turn = (np.minimum(score / (matches.full_score or 1), 1) for score in (alone, of_turn))
    # The scale lies between the best match and a full one, since the best of a poor lot is not a good match.
    scale = np.sqrt(with_neighbours.max() * matches.full_score) or 1
    closeness = closeness_of(passages["similarity"], share, unrelated)
    meaning = closeness / max(closeness.max(), CLOSE)
    around = _meaning_around(turns, meaning, passages["question_share"] > 0, traits & Trait.GENERATED != 0)
    need, alike = lasting * _above(passages["need"], unrelated), _alike(passages, unrelated, width)
    date = _date(passages["occurred_at"], query.periods)
    recency, size = _recency(passages["occurred_at"], meaning), np.log(np.clip(matches.passages, *_HISTORY_RANGE)) / 8
    opens_turn = (addresses == turns << matches.passage_bits).astype(np.float64)
    evidence = {
        "meaning": meaning,
        **around,
        "keywords": alone / scale,
        "keywords_in_turn": of_turn / scale,
        "keywords_nearby": (with_neighbours - of_turn) / scale,
        "keywords_in_session": np.maximum(in_stretch - with_neighbours, 0) / scale,
        "identifier": _identifier(addresses, query, matches),
        "speaker": _speaker(passages, query, matches),
        "role": np.where(traits & Trait.ASSISTANT != 0, intent.assistant, 1 - intent.assistant),
        "date": date,
        "lasting": lasting * _beside_best(passages["need"], subject != b""),
        "update": _update(passages, meaning, alike),
        "like_the_best": _like_the_best(
            turns, meaning + with_neighbours / scale - (traits & Trait.GENERATED != 0), alike
        ),
        "recency": meaning * recency,
        "distinctive": 1 - alike.mean(axis=1, dtype=np.float64),
    }
    setting: dict[str, Floats | float] = {
        **{name: (traits & flag != 0).astype(np.float64) for name, flag in _FLAGS.items()},
        "vital": lasting * ((subject == b"health") | (subject == b"diet")),
        "instruction": lasting * (subject == b"instruction"),
        "preference": lasting * (subject == b"preference"),
        "about_the_user": lasting,
        "question": passages["question_share"].astype(np.float64),
        "length": np.log1p(passages["length"]) / 4,
        "opens_turn": opens_turn,
        "opens_turn_in_overview": opens_turn * (traits & Trait.GENERATED == 0) * intent.overview,
        "lateness": recency,
        "wants_help": intent.wants_help,
        "wants_overview": intent.overview,
        "wants_assistant": intent.assistant,
        "best_closeness": closeness.max(),
        "best_keywords": share_in_turn.max(),
        "history": size,
    }
    # A passage that holds all of the query's words is close, even where the embedding model does not see it.
    by_either = np.maximum(closeness, 0.45 * share**2)
    of_match: dict[str, Floats | float] = {
        "closeness": by_either,
        "best_closeness": by_either.max(),
        "keywords": np.sqrt(share_in_turn),
        "speaker": evidence["speaker"],
        "date": date,
        "need": need * intent.help,
        "wants_overview": intent.overview,
        "wants_assistant": intent.assistant,
        "history": size,
    }
    return Features(evidence, setting, of_match, alike)


def closeness_of(cosines: Floats, keyword_share: Floats, unrelated: float) -> Floats:
    """The cosine, on a scale where unrelated texts get 0. Until a passage has a vector, its keywords stand in."""
    return np.where(np.isnan(cosines), 0.6 * np.sqrt(keyword_share), _above(cosines, unrelated))


def _above(cosines: NDArray[np.floating], unrelated: float) -> Floats:
    return np.fmax((cosines - unrelated) / (1 - unrelated), 0)


def _beside_best(cosines: Floats, among: NDArray[np.bool_]) -> Floats:
    """1 for the nearest of `among`, and less behind it. A statement that a request needs is seldom near it."""
    cosines = np.fmax(cosines, -1)
    return np.exp(4 * np.minimum(cosines - cosines[among].max(initial=0), 0))  # type: ignore[no-any-return]


def _alike(passages: Passages, unrelated: float, width: int) -> NDArray[np.float32]:
    """The share of sign bits in which two vectors differ is about their angle. Without vectors, only copies count."""
    signs = _SIGNS_OF_BYTE.take(passages["signs"], axis=0).reshape(len(passages), -1)[:, :width]
    signs[~passages["has_vector"]] = 0
    alike: NDArray[np.float32] = signs @ signs.T
    np.sin(np.multiply(alike, np.pi / 2 / signs.shape[1], out=alike), out=alike)
    alike -= unrelated
    alike /= 1 - unrelated
    if not passages["has_vector"].all():
        alike[(passages["text_hash"][:, None] == passages["text_hash"]) & (passages["length"] > 0)] = 1
    return np.maximum(alike, 0, out=alike)


def _meaning_around(
    turns: Addresses, meaning: Floats, asks: NDArray[np.bool_], replies: NDArray[np.bool_]
) -> dict[str, Floats]:
    distinct, turn_of = np.unique(turns, return_inverse=True)
    of_turn, of_question = np.zeros((2, len(distinct)))
    np.maximum.at(of_turn, turn_of, meaning)
    np.maximum.at(of_question, turn_of, meaning * asks)
    ordinary = np.sort(of_turn)[-_NOTABLE_TURNS:][0]
    notable = of_turn > ordinary
    turns_after = distinct - distinct[notable][:, None]
    distance = np.abs(turns_after)

    def best(values: Floats, related: NDArray[np.bool_]) -> Floats:
        return ((values[notable] - ordinary)[:, None] * related).max(axis=0, initial=0)[turn_of]  # type: ignore[no-any-return]

    return {
        "meaning_in_turn": of_turn[turn_of],
        "meaning_of_question": np.where(replies, best(of_turn, turns_after == 1), best(of_question, turns_after == 1)),
        "meaning_nearby": best(of_turn, (distance <= 2) & (distance > 0)),
        "meaning_in_session": best(of_turn, distance <= 20),
    }


def _identifier(addresses: Addresses, query: Query, matches: Matches) -> Floats:
    """Whoever looks up a code or a bare word wants the passage that holds it, not the reply to that passage."""
    if query.is_lookup and not query.identifiers:
        return np.floor(matches.holding(query.terms, addresses) + 1e-6)
    return matches.holding(query.identifiers, addresses)


def _update(passages: Passages, meaning: Floats, alike: NDArray[np.float32]) -> Floats:
    """The meaning of the best earlier passage on the same matter, since an update often uses other words."""
    best = np.argsort(-meaning)[:5]
    earlier = passages[best, None]
    same_subject = (earlier["subject"] == passages["subject"]) * np.minimum(earlier["lasting"], passages["lasting"])
    follows = (earlier["occurred_at"] < passages["occurred_at"]) & (earlier["speaker"] == passages["speaker"])
    follows &= (earlier["traits"] ^ passages["traits"]) & Trait.ASSISTANT == 0
    return (meaning[best, None] * np.maximum(same_subject, alike[best]) * follows).max(axis=0)  # type: ignore[no-any-return]


def _like_the_best(turns: Addresses, rough: Floats, alike: NDArray[np.float32]) -> Floats:
    """The mean closeness to the best matches in other turns."""
    best = np.argsort(-rough)[:10]
    return (alike[best] * (turns[best, None] != turns)).mean(axis=0, dtype=np.float64)  # type: ignore[no-any-return]


def _recency(occurred_at: Floats, meaning: Floats) -> Floats:
    """The share of the near passages that came before each passage."""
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
