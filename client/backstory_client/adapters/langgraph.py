"""Middleware and tools for LangGraph's agents.

What is not given to them is read from each run's `configurable`: the actor from `actor_id`, and the session from
`thread_id`. One compiled graph can thus serve every user.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, NotRequired, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import BaseMessage, SystemMessage, convert_to_messages, convert_to_openai_messages
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.config import get_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER

from backstory_client.adapters.edits import edited, with_text, with_text_first
from backstory_client.adapters.history import History
from backstory_client.adapters.removals import taken_back
from backstory_client.adapters.settings import Options, Settings
from backstory_client.adapters.shrinking import Turn
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun, run
from backstory_client.errors import ConfigurationError
from backstory_client.exchange import Flow
from backstory_client.tools import MemoryTools, ToolDefinition, ToolOptions, ToolResult

_THREADS_KEPT = 128

_Held = tuple[str, type[BaseMessage] | None, dict[str, Any]]
"""A message's id, class and fields, which compare much faster than messages. With no class, only the id is sent."""


def _setting(given: str | None, name: str) -> str | None:
    value = get_config().get("configurable", {}).get(name) if given is None else given
    return None if value is None else str(value)


def memory_tools(client: AnyClient, **options: Unpack[ToolOptions]) -> list[BaseTool]:
    tools = MemoryTools(client, **options)

    def of_run() -> MemoryTools:
        actor_id, session_id = _setting(tools.actor_id, "actor_id"), _setting(tools.session_id, "thread_id")
        return replace(tools, actor_id=actor_id, session_id=session_id)

    def text_of(result: ToolResult) -> str:
        if result.is_error:
            raise ToolException(result.text)
        return result.text

    def bind(tool: ToolDefinition) -> BaseTool:
        async def acall(**arguments: Any) -> str:
            return text_of(await of_run().acall(tool.name, arguments))

        return StructuredTool(
            name=tool.name,
            description=tool.description,
            args_schema=tool.parameters,
            func=lambda **arguments: text_of(of_run().call(tool.name, arguments)),
            coroutine=acall,
            handle_tool_error=True,
        )

    return [bind(tool) for tool in tools.definitions]


class _State(AgentState[Any]):
    backstory_held: NotRequired[Annotated[list[str], PrivateStateAttr]]
    """The ids of the messages when the last run ended."""
    backstory_start: NotRequired[Annotated[dict[str, Any], PrivateStateAttr]]
    """The ids that were `removed` since the last run, and the `last` of those that remain."""


class BackstoryMiddleware(AgentMiddleware[Any, Any]):
    """Records the graph's messages, and adds memory to them. List it last, so that it sees what the model sees."""

    state_schema = _State

    def __init__(
        self,
        client: AnyClient,
        *,
        actor_id: str | None = None,
        session_id: str | None = None,
        keep_removed: bool = False,
        **options: Unpack[Options],
    ) -> None:
        super().__init__()
        self._client, self._settings = client, Settings(**options)
        self._actor_id, self._session_id, self._keep_removed = actor_id, session_id, keep_removed
        self._histories = lru_cache(_THREADS_KEPT)(lambda **scope: History(Flows(client), scope, self._settings, _turn))

    def before_agent(self, state: Any, runtime: object) -> dict[str, Any] | None:
        if not (held := state.get("backstory_held")):
            return None
        present = {message.id for message in state["messages"]}
        replies = {message.id for message in state["messages"] if message.type == "ai"}
        removed = taken_back(held, present, replies, self._keep_removed)
        last = next((name for name in reversed(held) if name in present or not removed), None)
        # The list is emptied, so that what a failed run trimmed is not later taken for removed.
        return {"backstory_start": {"removed": removed, "last": last}, "backstory_held": []}

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(run(self._client, self._settings.unless_outage(self._with_memory(request), request)))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await handler(
            await arun(self._client, self._settings.unless_outage(self._with_memory(request), request))
        )

    def after_agent(self, state: Any, runtime: object) -> dict[str, Any]:
        return run(self._client, self._finish(state))

    async def aafter_agent(self, state: Any, runtime: object) -> dict[str, Any]:
        return await arun(self._client, self._finish(state))

    def _history(self) -> History:
        if (session_id := _setting(self._session_id, "thread_id")) is None:
            raise ConfigurationError("Give BackstoryMiddleware a session_id, or the run a thread_id in `configurable`.")
        return self._histories(actor_id=_setting(self._actor_id, "actor_id"), session_id=session_id)

    def _with_memory(self, request: ModelRequest[Any]) -> Flow[ModelRequest[Any]]:
        messages, places, held = _held(request.state["messages"], request.messages)
        if not held:
            return request
        history, options = self._history(), dict[str, Any](mode=_mode(messages))
        if options["mode"] == "tracked":
            start = dict[str, Any](request.state).get("backstory_start", {})
            # To empty the list is to start a new conversation, and not to take the last one back.
            is_emptied = start.get("last", "") is None and all(one.type != "ai" for one in messages)
            forks = _has_checkpoints() and _may_have_forked(request.state["messages"], held, history, start.get("last"))
            options |= {"removed": start.get("removed", []), "clear": is_emptied, "forks": forks}
        changes = yield from history.changes(held, "chat", **options)
        messages = edited(messages, places, changes.edits, "chat", convert_to_messages, _prepended)
        # Memory joins the system message, since many models take only one.
        system, opens_with_system = request.system_message, bool(messages) and messages[0].type == "system"
        text = changes.system
        if system is None and opens_with_system:
            system, *messages = messages
        elif not opens_with_system:
            text = with_text(changes.instructions, text, "chat")
        if text:
            system = system or SystemMessage("")
            system = system.model_copy(update={"content": with_text(system.content, text, "chat")})
        return request.override(messages=messages, system_message=system)

    def _finish(self, state: Any) -> Flow[dict[str, Any]]:
        """Record the reply. This waits for the run's end, so that other middleware can change the reply first."""
        messages = [message for message in state["messages"] if not _is_summary(message)]
        if replies := [place for place, message in enumerate(messages) if message.type == "ai"]:
            history, mode = self._history(), _mode(state["messages"])
            before, ending = messages[: replies[-1]], _held(messages, messages[replies[-1] :])[2]
            if before and (sent := history.sent) and sent[-1][0].startswith(before[-1].id):
                held = [*sent, *ending]
            else:
                # Earlier middleware may mask the other messages, so only their ids go until the model's next call.
                held, mode = [*((message.id, None, {}) for message in before), *ending], "tracked"
            yield from self._settings.unless_outage(history.store(held, mode=mode), None)
        return {"backstory_held": [message.id for message in messages if message.type != "system"]}


def _is_summary(message: BaseMessage) -> bool:
    return message.additional_kwargs.get("lc_source") == "summarization"


def _has_checkpoints() -> bool:
    return bool(get_config().get("configurable", {}).get(CONFIG_KEY_CHECKPOINTER))


def _mode(messages: Sequence[BaseMessage]) -> str:
    """The history mode. With no checkpointer a graph has only this run's messages, unless the caller sent more."""
    if _has_checkpoints() or any(map(_is_summary, messages)):
        return "tracked"
    asked = max((place for place, message in enumerate(messages) if message.type == "human"), default=0)
    return "tracked" if any(message.type == "ai" for message in messages[:asked]) else "latest"


def _may_have_forked(own: Sequence[BaseMessage], held: list[_Held], history: History, last_kept: str | None) -> bool:
    """Whether the run may be on a new branch. Messages trimmed from the middle must not pass for a branch."""
    if own[-1].type == "human":
        return {last_kept, *(message.id for message in own[-2:-1])} - {None} <= {one[0] for one in held}
    # Within a run, only a replay asks the model to go on from a reply that it has gone on from before.
    reply = next((message.id for message in reversed(own) if message.type == "ai"), None)
    return any(one[0] == reply for one in history.sent)


def _own_ids(own: Sequence[BaseMessage], sent: Sequence[BaseMessage]) -> list[str | None]:
    """Each sent message's id in the graph. One that middleware rebuilt is recognised by its place and type."""
    places = {message.id: place for place, message in enumerate(own)}
    ids = [message.id if message.id in places else None for message in sent]
    taken, place = set(ids), len(own)
    # The first message of a shortened list may be a summary, so it is not matched by its place.
    for at in reversed(range(1 < len(sent) < len(own), len(sent)) if None in taken else ()):
        if ids[at]:
            place = places[ids[at]]
        elif place and own[place - 1].id not in taken and own[place - 1].type == sent[at].type:
            place -= 1
            ids[at] = None if _is_summary(own[place]) else own[place].id
    return ids


def _held(own: Sequence[BaseMessage], sent: Sequence[BaseMessage]) -> tuple[list[Any], list[int], list[_Held]]:
    """The messages for the model, the indexes of those that are the graph's own, and what to send for those."""
    messages: list[BaseMessage] = []
    places, held = [], list[_Held]()
    for name, message in zip(_own_ids(own, sent), sent, strict=True):
        if name is None or _is_summary(message):
            messages.append(message)
            continue
        # ContextEditingMiddleware clears old tool calls to make room, which is no redaction.
        is_cleared = "context_editing" in message.response_metadata
        for number, part in enumerate(_parts(message)):
            places.append(len(messages))
            messages.append(part)
            held.append((f"{name}/{number}" if number else name, None if is_cleared else type(part), vars(part)))
    return messages, places, held


def _parts(message: BaseMessage) -> Sequence[BaseMessage]:
    """Split a message that holds Anthropic's tool results into one message for each turn."""
    blocks = () if isinstance(message.content, str) else message.content
    if any(isinstance(block, dict) and block.get("type") == "tool_result" for block in blocks):
        return convert_to_messages(convert_to_openai_messages([message]))
    return (message,)


def _turn(held: _Held) -> Turn:
    name, kind, fields = held
    turn = convert_to_openai_messages([kind.model_construct(**fields)])[0] if kind else {}
    return turn | {"tracking_id": name}


def _prepended(text: str, message: BaseMessage, format: str) -> BaseMessage:
    return message.model_copy(update={"content": with_text_first(text, message.content, format)})
