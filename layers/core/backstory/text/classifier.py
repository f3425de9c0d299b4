"""A small fitted model that labels a sentence by its built-in vector and its words."""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WORD = re.compile(r"[^\W\d]+|\d+|\?")
_MAX_WORDS = 80


def cues(text: str) -> set[str]:
    """Its words and pairs of words, with marks for its start, its end and its length."""
    words = ["0" if word.isdecimal() else word for word in _WORD.findall(text.casefold())[:_MAX_WORDS]]
    pairs = (f"{first} {second}" for first, second in pairwise(["^", *words, "$"]))
    return {*words, *pairs, f"#{len(words).bit_length()}"}


def cue_weight(own: set[str]) -> float:
    """Otherwise a long sentence would add up to certainty, whatever it said."""
    return 1 / math.sqrt(len(own))


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    by_dimension: NDArray[np.float64]
    by_cue: NDArray[np.float64]
    row_of: dict[str, int]

    def chances(self, text: str, vector: NDArray[np.float32]) -> dict[str, float]:
        """Each label's probability. `vector` is the built-in model's for the text."""
        own = cues(text)
        known = self.by_cue[sorted(self.row_of[cue] for cue in own if cue in self.row_of)].sum(axis=0)
        log_odds = vector @ self.by_dimension + self.by_cue[self.row_of[""]] + known * cue_weight(own)
        odds = np.exp(log_odds - log_odds.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@cache
def load(path: Path) -> Classifier:
    """benchmarks/fit_classifiers.py writes these files."""
    return of_stored(json.loads(path.read_bytes()))


def of_stored(stored: dict[str, Any]) -> Classifier:
    by_cue, row_of = np.array(list(stored["by_cue"].values())), dict(zip(stored["by_cue"], count()))
    return Classifier(stored["labels"], np.array(stored["by_dimension"]), by_cue, row_of)
