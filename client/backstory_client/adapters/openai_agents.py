"""A `Session` and tools for the OpenAI Agents SDK."""

import asyncio
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, TypeVar, Unpack
from uuid import uuid4

from agents import FunctionTool, SessionSettings, Tool, TResponseInputItem
from agents.memory import SessionABC
from agents.memory.session import await_session_mutation
from agents.memory.session_settings import resolve_session_limit
from agents.run import CallModelData, ModelInputData

from backstory_client import wire
from backstory_client.adapters import log_warnings, read_messages
from backstory_client.adapters.edits import edited, prepended, with_text
from backstory_client.adapters.history import History
from backstory_client.adapters.settings import MAX_QUERY_CHARS, Options, Settings
from backstory_client.adapters.shrinking import Turn, storable
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun
from backstory_client.errors import ConflictError
from backstory_client.exchange import Flow
from backstory_client.generated.models import MessageItem
from backstory_client.tools import MemoryTools, ToolOptions

T = TypeVar("T")

_QUESTION_WAITS_SECONDS = 2
_NOT_GIVEN: Any = object()


class BackstorySession(SessionABC):
    """Keeps a run's items as one of the actor's sessions, where they also become searchable memory.

    While `add_memory` is in use, a run starts from the items that this object holds, and its question is stored by the
    call that makes the prompt. That call also finds out what others have changed.
    """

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
        self._history = History(self._api, self._scope, self._settings)
        self._originals: dict[str, Turn] = {}
        """The whole form of each item that was too large to store, by message id."""
        self._unsent: dict[str, list[Turn]] = {}
        """The items that an outage has held up, by idempotency key."""
        self._held: list[Turn] = []
        """The session's items, as far as this object knows."""
        self._given: list[Turn] | None = None
        """The items that the run has read and added. None if it has not read the whole session."""
        self._question: list[Turn] = []
        """The run's input, while it waits for `add_memory`."""
        self._stored_early: list[Turn] = []
        """Input that `add_memory` has stored, and that a streamed run will add afterwards."""
        self._awaits_input = self._prompt_follows = self._held_is_checked = False
        self._is_wrapped = False
        self._waiting: asyncio.Task[None] | None = None
        self._lock = asyncio.Lock()

    async def add_memory(self, call: CallModelData[Any]) -> ModelInputData:
        """For `RunConfig(call_model_input_filter=...)`: adds memory to the model's input, and keeps it in budget."""
        items, system = await self._do(self._prompt(call.model_data.input), (call.model_data.input, ""))
        if self._waiting and not self._question:
            self._waiting.cancel()
        return ModelInputData(items, with_text(call.model_data.instructions, system, "responses"))

    async def get_items(self, limit: int | None = _NOT_GIVEN) -> list[TResponseInputItem]:
        # The runner leaves an absent limit out, while a wrapper such as `EncryptedSession` passes None on.
        self._is_wrapped = limit is None
        limit = resolve_session_limit(None if limit is _NOT_GIVEN else limit, self.session_settings)
        # The SDK marks the read with which a run begins.
        is_for_run = self._take_history_window() is not None and limit is None
        if limit is not None and limit <= 0:
            return []
        self._prompt_follows = is_for_run and self._held_is_checked and not self._question
        known: list[Any] = self._held[-limit:] if limit else list(self._held)
        items = known if self._prompt_follows else await self._do(self._read(limit), known)
        if is_for_run:
            is_whole = self._prompt_follows or items is not known
            self._given, self._held_is_checked, self._stored_early = list(items) if is_whole else None, False, []
        self._awaits_input = True
        return items if is_for_run else deepcopy(items)

    _windowed_get_items = get_items

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        turns: list[Any] = deepcopy(items)
        may_wait, early = self._prompt_follows, self._stored_early
        self._awaits_input, self._prompt_follows, self._stored_early = False, False, []
        if early and _are_same(early, turns):
            return
        if may_wait and _can_go_with_prompt(turns):
            self._question, self._waiting = turns, asyncio.create_task(self._store_question_soon())
        else:
            keys = {str(uuid4()): batch for batch in wire.batches(turns, storable)}
            try:
                await self._do(self._send(keys), None)
            except BaseException:
                # The runner sees this failure, so the items must not be stored later.
                self._unsent = {key: batch for key, batch in self._unsent.items() if key not in keys}
                raise
        self._note(turns)

    async def pop_item(self) -> TResponseInputItem | None:
        return await self._pop_item_with_validation()  # type: ignore[no-any-return]

    # With these two names, `EncryptedSession` checks its key before an item is removed.
    _validatable_pop = pop_item

    async def _pop_item_with_validation(self, validate: Callable[[Any], None] | None = None) -> Any:
        return await self._change(self._pop(validate))

    async def clear_session(self) -> None:
        """History starts afresh. What was said stays searchable; `session_delete` erases it."""
        await self._change(self._send())
        await self._change(self._api.session_clear(**self._scope))
        self._held, self._originals, self._given, self._held_is_checked = [], {}, None, False

    async def _change(self, flow: Flow[T]) -> T:
        # A cancelled run must not go on to its next step while a write is still in flight.
        async with self._lock:
            return await await_session_mutation(arun(self._client, flow))

    async def _do(self, flow: Flow[T], in_an_outage: T) -> T:
        return await self._change(self._settings.unless_outage(flow, in_an_outage))

    async def _store_question_soon(self) -> None:
        """Store the question if no prompt follows, as when a guardrail trips. A closing loop also ends the wait."""
        try:
            await asyncio.sleep(_QUESTION_WAITS_SECONDS)
        finally:
            if self._question and self._waiting is asyncio.current_task():
                await self._do(self._send(), None)

    def _note(self, turns: list[Turn]) -> None:
        self._held += turns
        if self._given is not None:
            self._given += turns

    def _prompt(self, items: list[Any]) -> Flow[tuple[list[Any], str]]:
        given, self._prompt_follows = self._given, False
        # An empty session does not show whether a wrapper will encrypt the input, so its question is not stored.
        if given and self._awaits_input and _can_go_with_prompt(items[-1:]) and _are_same(given, items[:-1]):
            self._question = self._stored_early = deepcopy(items[-1:])
            self._note(self._question)
        if not (given and _are_same(given, items)):
            self._held_is_checked = False
            return (yield from self._prompt_of_other_items(items))
        if self._unsent:
            yield from self._send()
        try:
            changes = yield from self._history.changes(self._held, "responses", mode="tracked", exact=True)
        except ConflictError as error:
            if error.reason != "stale_cursor":
                raise
            self._history.forget()
            yield from self._read(None)
            changes = yield from self._history.changes(self._held, "responses", mode="tracked")
        self._question, self._held_is_checked = [], True
        items = items if _are_same(self._held, items) else self._held
        return edited(items, range(len(items)), changes.edits, "responses"), changes.system

    def _prompt_of_other_items(self, items: list[Any]) -> Flow[tuple[list[Any], str]]:
        """Add memory to input that is not the session's items, as under a limit, a filter or encryption."""
        yield from self._send()
        items, asked = list(items), [place for place, item in enumerate(items) if item.get("role") == "user"]
        query = _text_of(items[asked[-1]]).strip()[-MAX_QUERY_CHARS:] or None if asked else None
        if self._may_be_encrypted:
            query = None
        is_unstored = self._awaits_input and asked[-1:] == [len(items) - 1]
        request: dict[str, Any] = {**self._scope, **self._settings.for_context, "preview": True}
        context = yield from self._api.context(query=query if is_unstored else None, **request)
        log_warnings(context.warnings)
        shown = sum(message.get("role") == "user" for message in context.messages) + is_unstored
        if query and shown > len(asked):
            # The session's prompt would not recall the turns that it shows, and this input lacks some of them.
            request |= {"session_id": None, "max_tokens": request["max_tokens"] // 3}
            context = yield from self._api.context(query=query, **request)
        if asked and context.memory.recalled:
            items[asked[-1]] = prepended(context.memory.recalled, items[asked[-1]], "responses")
        if context.usage.summary and len(asked) > max(shown, 1):
            del items[asked[0] : asked[-max(shown, 1)]]
        return items, context.memory.system

    @property
    def _may_be_encrypted(self) -> bool:
        """Whether the service must not see the input's text. An empty session shows only whether it is wrapped."""
        return "__enc__" in self._held[-1] if self._held else self._is_wrapped

    def _send(self, batches: dict[str, list[Turn]] | None = None) -> Flow[None]:
        self._unsent |= batches or {}
        if self._question:
            # A call for a prompt may have stored the question and lost its answer, so it is sent as a history.
            yield from History(self._api, self._scope, self._settings).store(self._question, mode="latest")
            self._question = []
        for key, items in list(self._unsent.items()):
            turns = list(map(storable, items))
            if list(batches or ()) == [key] and turns == items and (yield from self._extend_history(key, items)):
                self._unsent.pop(key, None)
                continue
            agent_id = self._settings.agent_id
            added = yield from self._api.add(turns=turns, agent_id=agent_id, idempotency_key=key, **self._scope)
            for message_id, turn, item in zip(added.message_ids, turns, items, strict=True):
                if turn is not item:
                    self._originals[message_id] = item
            self._unsent.pop(key, None)

    def _extend_history(self, key: str, items: list[Turn]) -> Flow[bool]:
        """Store a model's output after the cursor, so that the next prompt need not send and align it.

        False if the cursor is behind the session. The caller then adds the items under the same key, so only once.
        """
        if not self._held or self._history.sent != self._held or any(item.get("role") == "user" for item in items):
            return False
        try:
            yield from self._history.store([*self._held, *items], key, mode="tracked", exact=True)
        except ConflictError as error:
            if error.reason != "stale_cursor":
                raise
            return False
        return True

    def _pop(self, validate: Callable[[Any], None] | None) -> Flow[Turn | None]:
        yield from self._send()
        self._given, self._held_is_checked = None, False
        if validate is None:
            popped = (yield from self._api.session_pop(**self._scope)).message
        elif popped := next(iter((yield from read_messages(self._api, self._scope, 1))), None):
            validate(self._whole(popped))
            to_seq = (popped.seq or 1) - 1
            yield from self._api.session_rewind(to_seq=to_seq, last_message_id=popped.message_id, **self._scope)
        self._history.forget()
        del self._held[-1:]
        return self._whole(popped) if popped else None

    def _read(self, limit: int | None) -> Flow[list[Any]]:
        yield from self._send()
        exchanges: list[list[MessageItem]] = [[]]
        for item in (yield from read_messages(self._api, self._scope, limit)):
            if item.message.get("role") == "user":
                exchanges.append([])
            exchanges[-1].append(item)
        turns = [turn for exchange in exchanges for turn in self._as_input(exchange)]
        if limit is None or len(turns) > len(self._held):
            self._held = list(turns)
        return turns

    def _whole(self, item: MessageItem) -> Turn:
        return item.message if item.erased else self._originals.get(item.message_id, item.message)

    def _as_input(self, exchange: list[MessageItem]) -> list[Turn]:
        """An exchange's items as they came. If one was erased, the rest lose their ids, reasoning and hosted calls.

        A provider takes its reasoning and hosted tool items only intact and together, and ties the rest to them by id.
        """
        turns = list(map(self._whole, exchange))
        if not any(item.erased for item in exchange):
            return turns
        kinds = (None, "message", "function_call", "function_call_output")
        return [{name: turn[name] for name in turn if name != "id"} for turn in turns if turn.get("type") in kinds]


def _can_go_with_prompt(items: list[Turn]) -> bool:
    return len(items) == 1 and items[0].get("role") == "user" and storable(items[0]) is items[0]


def _are_same(first: list[Turn], second: list[Turn]) -> bool:
    """Compare items by what they say, since the runner may take ids and its own notes out of them."""
    said = ("role", "content", "call_id", "arguments", "output")
    pairs = (pair for pair in zip(first, second, strict=False) if pair[0] != pair[1])
    return len(first) == len(second) and all(one.get(name) == other.get(name) for one, other in pairs for name in said)


def _text_of(item: Turn) -> str:
    content = item.get("content") or ""
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


def memory_tools(client: AnyClient, **options: Unpack[ToolOptions]) -> list[Tool]:
    tools = MemoryTools(client, **options)

    async def invoke(name: str, context: object, arguments: str) -> str:
        return (await tools.acall(name, arguments)).text

    return [
        FunctionTool(tool.name, tool.description, tool.parameters, partial(invoke, tool.name), strict_json_schema=False)
        for tool in tools.definitions
    ]
