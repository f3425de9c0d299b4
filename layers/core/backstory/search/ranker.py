"""The fitted model that tells which candidate is needed, and whether any is. benchmarks/fit.py writes its weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from backstory.search.features import Features
from backstory.search.keywords import Floats

WEIGHTS_FILE = Path(__file__).with_name("ranker.json")


@dataclass(frozen=True)
class Ranker:
    """A network with one hidden layer. No weight on a path from evidence is negative."""

    hidden: Floats
    """A row for each feature of `table`."""
    hidden_bias: Floats
    output: Floats
    direct: Floats
    match: Floats
    """A logistic regression on `Features.of_match`, with its bias last."""

    def log_odds(self, features: Features) -> Floats:
        """Each candidate's log odds of being needed, against the other candidates."""
        values = table(features.evidence | features.setting)
        return np.tanh(values @ self.hidden + self.hidden_bias) @ self.output + values @ self.direct

    def matched(self, features: Features, log_odds: Floats) -> float:
        """The chance that memory holds what the query asks for, going by the likeliest candidates."""
        return float(
            1 / (1 + np.exp(-(softmax(log_odds) @ table(features.of_match)) @ self.match[:-1] - self.match[-1]))
        )

    def shares(self, features: Features, position: int) -> dict[str, float]:
        """How much each sign counts for one candidate: its value times its slope. The shares add up to 1."""
        values = table(features.evidence | features.setting)[position]
        slopes = self.hidden @ (self.output * (1 - np.tanh(values @ self.hidden + self.hidden_bias) ** 2)) + self.direct
        counts = (values * slopes)[: len(features.evidence)]
        return dict(zip(features.evidence, (counts / (counts.sum() or 1)).tolist(), strict=True))


@cache
def fitted() -> Ranker:
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    return Ranker(*(np.array(weights[field.name]) for field in fields(Ranker)))


def table(features: Mapping[str, Floats | float]) -> Floats:
    """A row for each candidate and a column for each feature. The first feature is an array."""
    columns = np.empty((len(features), np.size(next(iter(features.values())))))
    for column, values in zip(columns, features.values(), strict=True):
        column[:] = values
    return columns.T


def softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max())
    return odds / odds.sum()  # type: ignore[no-any-return]
