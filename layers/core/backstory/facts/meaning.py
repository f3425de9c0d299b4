"""The built-in model's vectors and labels for facts and quotations, whichever model the index uses."""

from backstory.index import labels
from backstory.providers.embedding import Vector, embed
from backstory.providers.registry import BUILTIN
from backstory.text.distinctive import THE_USER

_FAIR_CHANCE = 0.1


class Meanings:
    """Caches the model's results for one reply only, so that no text is kept."""

    def __init__(self) -> None:
        self._vectors: dict[str, Vector] = {}
        self._facts: dict[str, dict[str, float]] = {}
        self._sentences: dict[str, list[labels.Sentence]] = {}

    def similarity(self, text: str, other: str) -> float:
        return float(self._vector(text) @ self._vector(other))

    def fact_is(self, fact: str, *kinds: str) -> bool:
        """Whether the fact is likely on one of these topics, or in one of these states."""
        if fact not in self._facts:
            self._facts[fact] = labels.of_whole(fact, "topic", "state")
        return sum(self._facts[fact][kind] for kind in kinds) > 0.5

    def is_only(self, said: str, *kinds: str) -> bool:
        """Whether each sentence of the text likely has one of these labels."""
        return all(sentence.chance(kinds) > 0.5 for sentence in self._read(said))

    def may_be(self, said: str, *kinds: str) -> bool:
        """Whether any sentence of the text has a fair chance of one of these labels."""
        return any(sentence.chance(kinds) > _FAIR_CHANCE for sentence in self._read(said))

    def refers_back(self, said: str) -> bool:
        return any(sentence.leans for sentence in self._read(said))

    def _read(self, said: str) -> list[labels.Sentence]:
        if said not in self._sentences:
            self._sentences[said] = labels.of_sentences(said)
        return self._sentences[said]

    def _vector(self, text: str) -> Vector:
        if text not in self._vectors:
            # Any two facts would be similar for naming the user.
            (self._vectors[text],) = embed(BUILTIN, [THE_USER.sub("", text)], 0, None)
        return self._vectors[text]
