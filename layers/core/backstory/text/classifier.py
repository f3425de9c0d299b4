"""A small fitted model that labels a sentence by its built-in vector and its words."""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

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
    by_cue: dict[str, list[float]]

    def chances(self, text: str, vector: NDArray[np.float32]) -> dict[str, float]:
        """Each label's probability. `vector` is the built-in model's for the text."""
        own = cues(text)
        known = np.sum([self.by_cue[cue] for cue in sorted(own) if cue in self.by_cue], axis=0)
        log_odds = vector @ self.by_dimension + self.by_cue[""] + known * cue_weight(own)
        odds = np.exp(log_odds - log_odds.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@cache
def load(path: Path) -> Classifier:
    """benchmarks/fit_classifiers.py writes these files."""
    stored = json.loads(path.read_bytes())
    return Classifier(stored["labels"], np.array(stored["by_dimension"]), stored["by_cue"])
