"""The built-in model's vectors and labels for facts and quotations, whichever model the index uses."""

import calendar
import re
from collections.abc import Iterable, Sequence

from backstory.index import labels
from backstory.providers.embedding import Vector, embed
from backstory.providers.registry import BUILTIN

_MONTHS = "|".join(calendar.month_name[1:])
# Left out before embedding, since any two texts would be close for naming the user or holding a date.
_USER_OR_DATE = re.compile(rf"\bthe user\b(?:['’]s)?|\b(?:\d\d? )?(?:{_MONTHS})\b|\b(?:19|20)\d\d\b", re.IGNORECASE)
_SAME_WORD = 0.6
_STEM_CHARS = 4
_MAX_WORDS_COMPARED = 40


class Meanings:
    """Caches the model's results for one reply only, so that no text is kept."""

    def __init__(self) -> None:
        self._vectors: dict[str, Vector] = {}
        self._facts: dict[str, dict[str, float]] = {}
        self._sentences: dict[str, list[labels.Sentence]] = {}

    def closeness(self, text: str, other: str) -> float:
        return float(self._vector(text) @ self._vector(other))

    def fact_is(self, fact: str, *kinds: str) -> bool:
        """Whether the fact is likely on one of these topics, or in one of these states."""
        if fact not in self._facts:
            self._facts[fact] = labels.of_whole(fact, "topic", "state")
        return sum(self._facts[fact][kind] for kind in kinds) > 0.5

    def is_only(self, said: str, kinds: Sequence[str]) -> bool:
        """Whether each sentence of the text likely has one of these labels."""
        if said not in self._sentences:
            self._sentences[said] = labels.of_sentences(said)
        return all(sentence.chance(kinds) > 0.5 for sentence in self._sentences[said])

    def has_word_for(self, word: str, words: Iterable[str]) -> bool:
        """Whether one of the words means the same, as "veggie" does for "vegetarian", and "Brit" for "British"."""
        others = list(dict.fromkeys(words))[:_MAX_WORDS_COMPARED]
        stem = word.casefold()[:_STEM_CHARS]
        return any(other.casefold()[:_STEM_CHARS] == stem for other in others) or any(
            self.closeness(word, other) >= _SAME_WORD for other in others
        )

    def _vector(self, text: str) -> Vector:
        if text not in self._vectors:
            (self._vectors[text],) = embed(BUILTIN, [_USER_OR_DATE.sub("", text)], 0, None)
        return self._vectors[text]
