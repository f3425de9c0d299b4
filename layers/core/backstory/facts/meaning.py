"""How near two texts are to the built-in model, whichever model the index uses. It reads only English."""

import calendar
import re
from collections.abc import Iterable

from backstory.providers.embedding import Vector, embed
from backstory.providers.registry import BUILTIN

_MONTHS = "|".join(calendar.month_name[1:])
# Any two texts would be near for naming the user, or for holding a date.
_BESIDE_THE_POINT = re.compile(rf"\bthe user\b(?:['’]s)?|\b(?:\d\d? )?(?:{_MONTHS})\b|\b(?:19|20)\d\d\b", re.IGNORECASE)
_SAME_WORD = 0.6
_STEM_CHARS = 4
_MOST_WORDS_COMPARED = 40


class Meanings:
    """For one reply, so that no text is kept."""

    def __init__(self) -> None:
        self._vectors: dict[str, Vector] = {}

    def closeness(self, text: str, other: str) -> float:
        return float(self._vector(text) @ self._vector(other))

    def is_foreign(self, text: str) -> bool:
        # Functions that only delete or export load this module, and do not carry numpy.
        from backstory.search import intent

        return intent.of_query(text, self._vector(text)).is_foreign

    def has_word_for(self, word: str, words: Iterable[str]) -> bool:
        """As "veggie" is for "vegetarian", and "Brit" for "British"."""
        others = list(dict.fromkeys(words))[:_MOST_WORDS_COMPARED]
        stem = word.casefold()[:_STEM_CHARS]
        return any(other.casefold()[:_STEM_CHARS] == stem for other in others) or any(
            self.closeness(word, other) >= _SAME_WORD for other in others
        )

    def _vector(self, text: str) -> Vector:
        if text not in self._vectors:
            (self._vectors[text],) = embed(BUILTIN, [_BESIDE_THE_POINT.sub("", text)], 0, None)
        return self._vectors[text]
