"""A request's query vectors, made once however many actors it searches."""

from backstory.base.fields import Notice
from backstory.providers import embedding
from backstory.providers.embedding import Vector
from backstory.providers.errors import ProviderError
from backstory.providers.registry import BUILTIN
from backstory.search import intent
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent

_EMBEDDING_SECONDS = 4


class QueryVectors:
    def __init__(self) -> None:
        self._builtin: dict[str, tuple[Vector, Intent]] = {}
        self._hosted: dict[tuple[str, str], Vector] = {}
        self.warnings: list[Notice] = []

    def intent(self, text: str) -> Intent:
        return self._read(text)[1]

    def for_index(self, index: IndexTotals, text: str) -> "Vector | None":
        """None if the index's model is away. It is not waited for twice."""
        if index.model == BUILTIN:
            return self._read(text)[0]
        if (index.model, text) not in self._hosted and not self.warnings:
            try:
                made = embedding.embed(index.model, [text], _EMBEDDING_SECONDS, index.dimensions, are_queries=True)
                self._hosted[index.model, text] = made[0]
            except ProviderError as error:
                message = f"These are keyword matches only: {error}"
                self.warnings.append(Notice(code="embedding_unavailable", message=message))
        return self._hosted.get((index.model, text))

    def _read(self, text: str) -> tuple[Vector, Intent]:
        if text not in self._builtin:
            (vector,) = embedding.embed(BUILTIN, [text], 0, None)
            self._builtin[text] = vector, intent.of_query(text, vector)
        return self._builtin[text]
