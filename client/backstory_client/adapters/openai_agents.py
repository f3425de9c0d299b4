"""A `Session` and tools for the OpenAI Agents SDK."""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from agents import FunctionTool, SessionSettings, Tool, TResponseInputItem
from agents.memory import SessionABC
from agents.memory.session import await_session_mutation
from agents.memory.session_settings import resolve_session_limit

from backstory_client import wire
from backstory_client.client import Client
from backstory_client.generated.models import MessageItem
from backstory_client.tools import MemoryTools

T = TypeVar("T")


class BackstorySession(SessionABC):
    """Keeps a run's items as one of the actor's sessions, where they also become searchable memory."""

    def __init__(
        self,
        client: Client,
        *,
        session_id: str,
        actor_id: str | None = None,
        agent_id: str | None = None,
        session_settings: SessionSettings | None = None,
    ) -> None:
        self.session_id, self.session_settings = session_id, session_settings
        self._client, self._agent_id = client, agent_id
        self._scope: dict[str, Any] = {"actor_id": actor_id, "session_id": session_id}

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        return await asyncio.to_thread(self._latest, resolve_session_limit(limit, self.session_settings))

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        for batch in wire.batches(items):
            await _change(partial(self._client.add, turns=batch, agent_id=self._agent_id, **self._scope))

    async def pop_item(self) -> TResponseInputItem | None:
        popped = await _change(partial(self._client.session_pop, **self._scope))
        return popped.message.message if popped.message else None  # type: ignore[return-value]

    async def clear_session(self) -> None:
        """History starts afresh. What was said stays searchable; `session_delete` erases it."""
        await _change(partial(self._client.session_clear, **self._scope))

    def _latest(self, limit: int | None) -> list[Any]:
        if limit is not None and limit <= 0:
            return []
        newest_first = self._client.iter_messages(order="desc", limit=min(limit or 1000, 1000), **self._scope)
        exchanges: list[list[MessageItem]] = [[]]
        for item in reversed(list(islice(newest_first, limit))):
            if item.message.get("role") == "user":
                exchanges.append([])
            exchanges[-1].append(item)
        return [turn for exchange in exchanges for turn in _as_input(exchange)]


def _as_input(exchange: list[MessageItem]) -> list[dict[str, Any]]:
    """Items go back as they came, unless one was erased.

    A provider takes its reasoning and hosted tool items only intact and together, and ties the rest to them by id.
    """
    turns = [item.message for item in exchange]
    if not any(item.erased for item in exchange):
        return turns
    plain = [turn for turn in turns if turn.get("type") in (None, "message", "function_call", "function_call_output")]
    return [{name: value for name, value in turn.items() if name != "id"} for turn in plain]


async def _change(call: Callable[[], T]) -> T:
    # A cancelled run must not go on to its next step while this write is still in flight.
    return await await_session_mutation(asyncio.to_thread(call))


def memory_tools(
    client: Client, *, actor_id: str | None = None, agent_id: str | None = None, read_only: bool = False
) -> list[Tool]:
    tools = MemoryTools(client, actor_id, agent_id, read_only)

    async def invoke(name: str, context: object, arguments: str) -> str:
        return (await tools.acall(name, arguments)).text

    return [
        FunctionTool(tool.name, tool.description, tool.parameters, partial(invoke, tool.name), strict_json_schema=False)
        for tool in tools.definitions
    ]
