"""A `MemoryStore` for Strands Agents."""

import hashlib
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from strands.memory import InvocationTrigger
from strands.memory.extraction.types import ExtractionConfig
from strands.memory.types import AddMessagesContext, MemoryEntry, MemoryStore, Metadata, SearchOptions
from strands.types.content import Message

from backstory_client import wire
from backstory_client.adapters import log_warnings
from backstory_client.adapters.settings import MAX_QUERY_CHARS
from backstory_client.adapters.shrinking import shrunk
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun
from backstory_client.generated.models import SearchResult
from backstory_client.tools.catalog import without_retracted


class BackstoryStore(MemoryStore):
    """One actor's memory. It records each exchange when it ends, and Backstory does the extraction."""

    def __init__(
        self,
        client: AnyClient,
        *,
        actor_id: str | None = None,
        session_id: str | None = None,
        agent_id: str | None = None,
        name: str = "backstory",
        description: str | None = "What this user said in earlier conversations.",
        max_search_results: int | None = None,
        writable: bool = True,
        extraction: ExtractionConfig | bool = True,
        include: Sequence[str] = (),
    ) -> None:
        self.name, self.description, self.max_search_results = name, description, max_search_results
        self.writable = writable
        # Strands would wait five turns, and lose them if the process ended first.
        self.extraction = writable and (
            ExtractionConfig(trigger=InvocationTrigger()) if extraction is True else extraction
        )
        self._client, self._api, self._session_id = client, Flows(client), session_id
        self._searched: dict[str, Any] = {"actor_id": actor_id} | ({"include": include} if include else {})
        self._owner: dict[str, Any] = {"actor_id": actor_id, "agent_id": agent_id}
        self._unconfirmed: dict[bytes, str] = {}

    async def search(self, query: str, options: SearchOptions | None = None) -> list[MemoryEntry]:
        # Strands searches with whatever the user last sent, however long.
        if not (query := query.strip()[-MAX_QUERY_CHARS:]):
            return []
        limit = (options or {}).get("max_search_results") or self.max_search_results or 10
        found = await arun(self._client, self._api.search(query=query, limit=limit, **self._searched))
        log_warnings(found.warnings)
        return [
            MemoryEntry(
                f"[{self._label(memory)}] {without_retracted(memory)}",
                metadata=memory.metadata | {"id": memory.id, "score": memory.score},
            )
            for memory in found.results
            if not memory.answers_erased
        ]

    def _label(self, memory: SearchResult) -> str:
        """A model is shown only an entry's content, so this prefix says when it was said, by whom, and whose it is."""
        parts = [f"{memory.occurred_at:%Y-%m-%d}", memory.role or memory.kind]
        if memory.document_id:
            parts.append(wire.encode(memory.title or memory.document_id).decode())
        if memory.actor_id in self._searched.get("include", ()):
            parts.append(f"shared by {wire.encode(memory.actor_id).decode()}")
        return ", ".join(parts + ["outdated"] * memory.outdated)

    async def add(self, content: str, metadata: Metadata | None = None) -> None:
        turns = [{"role": "user", "content": content}]
        await arun(self._client, self._api.add(turns=turns, metadata=metadata, **self._owner))

    async def add_messages(self, messages: list[Message], context: AddMessagesContext | None = None) -> None:
        # After a failure Strands sends the messages again, with newer ones, and some may have been stored.
        numbers = (context and context.sequence_numbers) or range(len(messages))
        sent = []
        for number, message in zip(numbers, messages, strict=True):
            if text := "\n".join(block["text"] for block in message["content"] if "text" in block):
                turn = shrunk({"role": message["role"], "content": text})
                sent.append(identity := hashlib.sha256(wire.encode([number, turn])).digest())
                key = self._unconfirmed.setdefault(identity, str(uuid4()))
                adding = self._api.add(turns=[turn], session_id=self._session_id, idempotency_key=key, **self._owner)
                await arun(self._client, adding)
        # The numbers start again with each agent, so the same number and text may later be a new turn.
        for identity in sent:
            self._unconfirmed.pop(identity, None)
