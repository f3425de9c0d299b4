"""A `Session` and tools for the OpenAI Agents SDK."""

from functools import partial
from typing import Any, TypeVar, Unpack
from uuid import uuid4

from agents import FunctionTool, SessionSettings, Tool, TResponseInputItem
from agents.memory import SessionABC
from agents.memory.session import await_session_mutation
from agents.memory.session_settings import resolve_session_limit
from agents.run import CallModelData, ModelInputData

from backstory_client import wire
from backstory_client.adapters.memory import Memory, Options, Settings, led_by, recall, text_in
from backstory_client.adapters.slimming import Turn, storable
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun
from backstory_client.exchange import Flow
from backstory_client.generated.models import MessageItem
from backstory_client.tools import MemoryTools, ToolOptions

T = TypeVar("T")


class BackstorySession(SessionABC):
    """Keeps a run's items as one of the actor's sessions, where they also become searchable memory."""

    def __init__(
        self,
        client: AnyClient,
        *,
        session_id: str,
        actor_id: str | None = None,
        session_settings: SessionSettings | None = None,
        **options: Unpack[Options],
    ) -> None:
        self.session_id, self.session_settings = session_id, session_settings
        self._client, self._api, self._settings = client, Flows(client), Settings(**options)
        self._scope: dict[str, Any] = {"actor_id": actor_id, "session_id": session_id}
        self._originals: dict[str, Turn] = {}
        """The items that are stored only in part, by message id."""
        self._unsent: dict[str, list[Turn]] = {}
        """What an outage has held up, by idempotency key."""
        self._last_seen: list[Turn] = []
        """The history to go on with in an outage."""
        self._awaits_input = False
        """A streamed run stores its input only after its first call of `add_memory`."""

    async def add_memory(self, call: CallModelData[Any]) -> ModelInputData:
        """For `RunConfig(call_model_input_filter=...)`: adds memory to the model's input, and keeps it in budget."""
        items: list[Any] = call.model_data.input
        questions = [place for place, item in enumerate(items) if item.get("role") == "user"]
        asked = [text_in(items[place].get("content")) for place in questions]
        is_stored = not (self._awaits_input and questions[-1:] == [len(items) - 1])
        memory = await arun(self._client, self._settings.unless_away(self._recall(asked, is_stored), Memory()))
        return ModelInputData(
            memory.fit(items, questions, _reminded), memory.instructions(call.model_data.instructions)
        )

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        limit = resolve_session_limit(limit, self.session_settings)
        self._awaits_input = True
        if limit is not None and limit <= 0:
            return []
        known: list[Any] = self._last_seen[-limit:] if limit else list(self._last_seen)
        return await self._change(self._settings.unless_away(self._latest(limit), known))

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        turns: list[Any] = items
        keys = {str(uuid4()): batch for batch in wire.batches(turns, storable)}
        self._unsent |= keys
        self._awaits_input = False
        try:
            await self._change(self._settings.unless_away(self._send(), None))
        except BaseException:
            # The runner has been told, so they must not be stored later.
            self._unsent = {key: batch for key, batch in self._unsent.items() if key not in keys}
            raise
        if self._settings.fail_open:
            self._last_seen += turns

    async def pop_item(self) -> TResponseInputItem | None:
        await self._change(self._send())
        popped = (await self._change(self._api.session_pop(**self._scope))).message
        del self._last_seen[-1:]
        return self._whole(popped) if popped else None  # type: ignore[return-value]

    async def clear_session(self) -> None:
        """History starts afresh. What was said stays searchable; `session_delete` erases it."""
        await self._change(self._send())
        await self._change(self._api.session_clear(**self._scope))
        self._last_seen, self._originals = [], {}

    async def _change(self, flow: Flow[T]) -> T:
        # A cancelled run must not go on to its next step while a write is still in flight.
        return await await_session_mutation(arun(self._client, flow))

    def _recall(self, asked: list[str], is_stored: bool) -> Flow[Memory]:
        yield from self._send()
        return (yield from recall(self._api, self._scope, self._settings, asked, is_stored))

    def _send(self) -> Flow[None]:
        for key, items in list(self._unsent.items()):
            turns = list(map(storable, items))
            agent_id = self._settings.agent_id
            added = yield from self._api.add(turns=turns, agent_id=agent_id, idempotency_key=key, **self._scope)
            for message_id, turn, item in zip(added.message_ids, turns, items, strict=True):
                if turn is not item:
                    self._originals[message_id] = item
            self._unsent.pop(key, None)

    def _latest(self, limit: int | None) -> Flow[list[Any]]:
        yield from self._send()
        newest_first: list[MessageItem] = []
        cursor, size = None, min(limit or 1000, 1000)
        while limit is None or len(newest_first) < limit:
            page = yield from self._api.get_messages(order="desc", limit=size, cursor=cursor, **self._scope)
            newest_first += page.messages
            if (cursor := page.next_cursor) is None:
                break
        exchanges: list[list[MessageItem]] = [[]]
        for item in reversed(newest_first[:limit]):
            if item.message.get("role") == "user":
                exchanges.append([])
            exchanges[-1].append(item)
        turns = [turn for exchange in exchanges for turn in self._as_input(exchange)]
        if self._settings.fail_open and (limit is None or len(turns) > len(self._last_seen)):
            self._last_seen = list(turns)
        return turns

    def _whole(self, item: MessageItem) -> Turn:
        return item.message if item.erased else self._originals.get(item.message_id, item.message)

    def _as_input(self, exchange: list[MessageItem]) -> list[Turn]:
        """Items go back as they came, unless one was erased.

        A provider takes its reasoning and hosted tool items only intact and together, and ties the rest to them by id.
        """
        turns = list(map(self._whole, exchange))
        if not any(item.erased for item in exchange):
            return turns
        kinds = (None, "message", "function_call", "function_call_output")
        return [{name: turn[name] for name in turn if name != "id"} for turn in turns if turn.get("type") in kinds]


def _reminded(item: Any, recalled: str) -> Any:
    return item | {"content": led_by(recalled, item["content"], "input_text")}


def memory_tools(client: AnyClient, **options: Unpack[ToolOptions]) -> list[Tool]:
    tools = MemoryTools(client, **options)

    async def invoke(name: str, context: object, arguments: str) -> str:
        return (await tools.acall(name, arguments)).text

    return [
        FunctionTool(tool.name, tool.description, tool.parameters, partial(invoke, tool.name), strict_json_schema=False)
        for tool in tools.definitions
    ]
