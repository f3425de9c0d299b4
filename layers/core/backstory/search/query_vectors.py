"""What a request makes of its query, once however many actors it searches."""

from concurrent.futures import Future
from datetime import UTC, datetime
from typing import Protocol

from backstory.base import overlap
from backstory.base.fields import Notice, local_time, utc_offset_of
from backstory.base.scope import Scope
from backstory.db.trips import Trips, at_once
from backstory.index import labels
from backstory.index.catalog import has_usable_vectors
from backstory.providers import embedding
from backstory.providers.embedding import Vector
from backstory.providers.errors import ProviderError
from backstory.providers.registry import BUILTIN
from backstory.search import index_totals
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent
from backstory.search.query import Query, understand, words_of
from backstory.text.gist import gist

_EMBEDDING_SECONDS = 4
# The model's time grows with the text. Keywords are still taken from the whole query.
BUILTIN_CHARS = 400


class EmbeddedIndex(Protocol):
    @property
    def model(self) -> str: ...
    @property
    def version(self) -> int: ...
    @property
    def dimensions(self) -> int | None: ...


class QueryVectors:
    def __init__(self, asked_at: datetime | None = None) -> None:
        self._asked_at = asked_at or datetime.now(UTC)
        self._intents: dict[str, Intent] = {}
        self._builtin: dict[str, tuple[Vector, Vector]] = {}
        self._begun: Future[Intent] | None = None
        self._hosted: dict[tuple[str, str], Vector] = {}
        self._queries: dict[tuple[object, ...], Query] = {}
        self._indexes: dict[tuple[str, str], IndexTotals | None] = {}
        self.warnings: list[Notice] = []

    def prefetch_index(self, scope: Scope, text: str) -> Trips[None]:
        """Read the text's keywords in a round trip that the caller makes anyway."""
        self._indexes[scope.actor_id, text] = yield from index_totals.read(scope, words_of(text))

    def index(self, scope: Scope, text: str) -> Trips[IndexTotals | None]:
        key = scope.actor_id, text
        return at_once(self._indexes[key]) if key in self._indexes else index_totals.read(scope, words_of(text))

    def query(
        self,
        text: str,
        language: str,
        speaker_names: dict[int, str],
        as_of: datetime | None,
        utc_offset: int | None = None,
    ) -> Query:
        """Days are the asker's own. `utc_offset` is where the actor last spoke, for a request that does not say."""
        moment = as_of or self._asked_at
        now = local_time(moment, utc_offset_of(moment) or utc_offset)
        key = (text, language, now, *speaker_names.items())
        if key not in self._queries:
            self._queries[key] = understand(text, language, speaker_names, now)
        return self._queries[key]

    def begin(self, text: str) -> None:
        """Start on a text whose intent will be asked for, while the caller waits for the database."""
        self._begun = overlap.start(lambda: self._intent(text))

    def intent(self, text: str) -> Intent:
        self._wait()
        return self._intent(text)

    def for_index(self, index: EmbeddedIndex, text: str) -> "Vector | None":
        """None if the index's model is away, which is not waited for twice, or is no longer the built-in one."""
        if not has_usable_vectors(index.model, index.version):
            return None
        if index.model == BUILTIN:
            self._wait()
            return self._embedded(text)[0]
        if (index.model, text) not in self._hosted and not self.warnings:
            try:
                made = embedding.embed(index.model, [text], _EMBEDDING_SECONDS, index.dimensions, are_queries=True)
                self._hosted[index.model, text] = made[0]
            except ProviderError as error:
                message = f"These are keyword matches only: {error}"
                self.warnings.append(Notice(code="embedding_unavailable", message=message))
        return self._hosted.get((index.model, text))

    def _intent(self, text: str) -> Intent:
        if text not in self._intents:
            # This is nearly always the text that the search will embed, so one pass of the model serves both.
            _, guess = self._embedded(self.query(text, "english", {}, None).text_to_embed)
            self._intents[text] = Intent(**labels.of_request(text, guess))
        return self._intents[text]

    def _embedded(self, text: str) -> tuple[Vector, Vector]:
        if text not in self._builtin:
            self._builtin[text] = embedding.embed_and_guess(gist(text, BUILTIN_CHARS))
        return self._builtin[text]

    def _wait(self) -> None:
        if self._begun:
            self._begun.result()
