"""From features to an order, and to a score that means the same from one query to the next."""

import json
from pathlib import Path

import numpy as np

from backstory.search.features import Passages, closeness
from backstory.search.intent import Intent
from backstory.search.keywords import Floats

# Written by benchmarks/fit.py.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_WEIGHTS = json.loads(WEIGHTS_FILE.read_bytes())

# A score falls by a factor of e for each this many points that its total lies behind the best.
_LAG_SCALE = 3


def contributions(features: dict[str, Floats], intent: Intent) -> Floats:
    """A row for each feature and a column for each passage. The columns' sums give the order.

    A question about the past and a request for help each have weights of their own.
    """
    weights = np.array([_WEIGHTS[name] for name in features]) @ [1 - intent.wants_help, intent.wants_help]
    return np.array(list(features.values())) * weights[:, None]  # type: ignore[no-any-return]


def match(features: dict[str, Floats], passages: Passages, unrelated_similarity: float) -> Floats:
    """How well each passage itself fits the query, from 0 to 1, whatever the other passages are like.

    It is a half at a closeness of 0.45 with no shared word, or at 0.33 with half of the query's words.
    """
    # The features are on a scale halfway between the best match and a full one. This undoes that.
    to_full = (features["keywords_in_turn"] + features["keywords_nearby"]).max()
    share = np.minimum(np.sqrt(features["keywords"] * features["keywords_in_turn"]) * to_full, 1)
    # "Blood" or "type" alone says little about a blood type. But where meaning is unknown, words are all there is.
    has_no_meaning = np.isnan(passages["similarity"])
    by_words = 4 * share + 5 * np.sqrt(share)
    log_odds = np.where(has_no_meaning, by_words, 10 * closeness(passages, unrelated_similarity) + 5 * share**2) - 4.5
    log_odds += 4 * features["identifier"] + 2.5 * features["date"]
    return 1 / (1 + np.exp(-log_odds))  # type: ignore[no-any-return]


def scores(matches: Floats, totals: Floats) -> Floats:
    """Totals compare only within a query, so the first result gets the best match, and the rest fall behind it."""
    return matches.max() * np.exp((totals - totals.max()) / _LAG_SCALE)  # type: ignore[no-any-return]
