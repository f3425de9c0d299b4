"""From features to an order, and to a score that means the same from one query to the next."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from backstory.index.traits import Trait
from backstory.search.features import Passages, closeness
from backstory.search.keywords import Floats

# Written by benchmarks/fit.py.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_WEIGHTS = json.loads(WEIGHTS_FILE.read_bytes())

# A score falls by a factor of e for each this many points that its total lies behind the best.
_LAG_SCALE = 3
_LEAST_MATCH = 0.2
# To a model that reads only English, any two texts in another language are up to this close.
_FOREIGN_SIMILARITY = 0.65


def contributions(features: dict[str, Floats]) -> Floats:
    """A row for each feature and a column for each passage. The columns' sums give the order."""
    weights = np.array([_WEIGHTS[name] for name in features])
    return np.array(list(features.values())) * weights[:, None]  # type: ignore[no-any-return]


def match(features: dict[str, Floats], passages: Passages, unrelated_similarity: float, *, foreign: bool) -> Floats:
    """How well each passage itself fits the query, from 0 to 1, whatever the other passages are like.

    It is a half at a closeness of 0.45 with no shared word, or at 0.25 with half of the query's words.
    """
    keywords = np.minimum(features["keywords"], 1)
    near = closeness(passages, _FOREIGN_SIMILARITY if foreign else unrelated_similarity)
    # Where a vector is missing or the model cannot read the language, shared words stand in for some closeness.
    near = np.maximum(near, 0.4 * keywords * (np.isnan(passages["similarity"]) | foreign))
    log_odds = 10 * near + 4 * keywords - 4.5
    log_odds += 4 * features["identifier"] + 2.5 * features["date"]
    return 1 / (1 + np.exp(-log_odds))  # type: ignore[no-any-return]


def scores(matches: Floats, totals: Floats) -> Floats:
    """Totals compare only within a query, so the first result gets the best match, and the rest fall behind it."""
    return matches.max() * np.exp((totals - totals.max()) / _LAG_SCALE)  # type: ignore[no-any-return]


def on_topic(matches: Floats, passages: Passages) -> NDArray[np.bool_]:
    """True for a passage that matches, or that replies to one which does. Others rank only by their company."""
    matching = matches >= _LEAST_MATCH
    addresses, from_assistant = passages["address"], passages["traits"] & Trait.ASSISTANT != 0
    after_question = np.isin(addresses - 1, addresses[matching & (passages["question_share"] > 0)])
    after_user = np.isin(addresses - 1, addresses[matching & ~from_assistant])
    return matching | after_question | (after_user & from_assistant)  # type: ignore[no-any-return]
