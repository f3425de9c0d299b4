"""Middleware and tools for LangGraph's agents.

What is not given to them is read from each run's `configurable`: the actor from `actor_id`, and the session from
`thread_id`. One compiled graph can thus serve every user.
"""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, NotRequired, Unpack

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import BaseMessage, SystemMessage, convert_to_messages, convert_to_openai_messages
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.config import get_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER

from backstory_client.adapters.holding import Held, Removal, taken_back, with_trimmed
from backstory_client.adapters.memory import Memory, Options, Settings, led_by, recall, text_in
from backstory_client.adapters.mirror import Mirror, Outlines
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun, run
from backstory_client.errors import ConfigurationError
from backstory_client.exchange import Flow
from backstory_client.tools import MemoryTools, ToolDefinition, ToolOptions, ToolResult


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
    backstory_start: NotRequired[Annotated[dict[str, list[str]], PrivateStateAttr]]
    """The same when this run began, and those of them that had been taken back."""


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
        self._client, self._settings, self._outlines = client, Settings(**options), Outlines()
        self._actor_id, self._session_id, self._keep_removed = actor_id, session_id, keep_removed

    def before_agent(self, state: Any, runtime: object) -> dict[str, Any] | None:
        if not (held := state.get("backstory_held")):
            return None
        present = {message.id for message in state["messages"]}
        replies = {message.id for message in state["messages"] if message.type == "ai"}
        removed = taken_back(held, present, replies, self._keep_removed)
        # The list is emptied, so that what a failed run trimmed is not later taken for removed.
        return {"backstory_start": {"held": held, "removed": removed}, "backstory_held": []}

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(run(self._client, self._settings.unless_away(self._with_memory(request), request)))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await handler(await arun(self._client, self._settings.unless_away(self._with_memory(request), request)))

    def after_agent(self, state: Any, runtime: object) -> dict[str, Any]:
        return run(self._client, self._finish(state))

    async def aafter_agent(self, state: Any, runtime: object) -> dict[str, Any]:
        return await arun(self._client, self._finish(state))

    def _mirror(self) -> Mirror:
        if (session_id := _setting(self._session_id, "thread_id")) is None:
            raise ConfigurationError("Give BackstoryMiddleware a session_id, or the run a thread_id in `configurable`.")
        scope = {"actor_id": _setting(self._actor_id, "actor_id"), "session_id": session_id}
        has_checkpoints = bool(get_config().get("configurable", {}).get(CONFIG_KEY_CHECKPOINTER))
        return Mirror(Flows(self._client), scope, self._settings.agent_id, self._outlines, can_fork=has_checkpoints)

    def _with_memory(self, request: ModelRequest[Any]) -> Flow[ModelRequest[Any]]:
        mirror, state = self._mirror(), dict[str, Any](request.state)
        start = Removal(**state.get("backstory_start", {}))
        held = _held(state["messages"], _as_sent(state["messages"], request.messages))
        yield from mirror.before_call(with_trimmed(held, start), start)

        messages: list[BaseMessage] = list(request.messages)
        questions = [place for place, one in enumerate(messages) if one.type == "human" and not _is_summary(one)]
        has_history = mirror.can_fork or _brings_history(messages, questions)
        asked = [text_in(messages[place].content) for place in questions] if has_history else None
        memory = yield from recall(mirror.api, mirror.scope, self._settings, asked)
        messages = memory.fit(messages, questions, _reminded)
        if not has_history:
            messages, memory = _after_history(messages, len(questions), memory)
        return _instructed(request, messages, memory)

    def _finish(self, state: Any) -> Flow[dict[str, Any]]:
        """The reply is recorded only now, when other middleware has had its say on it."""
        messages = state["messages"]
        replies = [place for place, message in enumerate(messages) if message.type == "ai"]
        held = _held(messages, {message.id: message for message in messages[replies[-1] :]} if replies else {})
        yield from self._settings.unless_away(self._mirror().after_run(held), False)
        return {"backstory_held": [one.id for one in messages if one.type != "system" and not _is_summary(one)]}


def _is_summary(message: BaseMessage) -> bool:
    return message.additional_kwargs.get("lc_source") == "summarization"


def _as_sent(own: Sequence[BaseMessage], sent: Sequence[BaseMessage]) -> dict[str | None, BaseMessage]:
    """The graph's messages as earlier middleware hands them on. One that it rebuilt is known by its place and type."""
    places = {message.id: place for place, message in enumerate(own)}
    found = {message.id: message for message in sent if message.id in places}
    place = len(own)
    # What leads a shortened list may be a summary, and not the message whose place it has.
    for message in reversed(sent[1:] if 1 < len(sent) < len(own) else sent):
        if message.id in places:
            place = places[message.id]
        elif place and own[place - 1].id not in found and own[place - 1].type == message.type:
            place -= 1
            found[own[place].id] = message
    return found


def _held(own: Sequence[BaseMessage], shown: dict[str | None, BaseMessage]) -> list[Held]:
    def turns(message: BaseMessage) -> Iterator[Held]:
        # ContextEditingMiddleware clears old tool calls to make room, which is no redaction.
        if message.id not in shown or "context_editing" in shown[message.id].response_metadata:
            yield Held(str(message.id))
            return
        # A message of Anthropic's with tool results becomes several turns.
        for number, turn in enumerate(convert_to_openai_messages([shown[message.id]])):
            yield Held(f"{message.id}/{number}" if number else str(message.id), turn)

    return [one for message in own if not _is_summary(message) for one in turns(message)]


def _reminded(message: BaseMessage, recalled: str) -> BaseMessage:
    return message.model_copy(update={"content": led_by(recalled, message.content)})


def _brings_history(messages: list[BaseMessage], questions: list[int]) -> bool:
    before_question = messages[: questions[-1]] if questions else []
    return any(message.type == "ai" for message in before_question) or any(map(_is_summary, messages))


def _after_history(messages: list[BaseMessage], questions: int, memory: Memory) -> tuple[list[BaseMessage], Memory]:
    """A graph without a checkpointer holds only this run's messages, so the session gives those before them."""
    turns, opening = memory.history, next((at for at, one in enumerate(messages) if one.type != "system"), 0)
    if turns and turns[0]["role"] in ("system", "developer"):
        # It holds the instructions of an earlier run, as well as the memory.
        memory = memory if opening else replace(memory, system=turns[0]["content"])
        turns = turns[1:]
    asked = [place for place, turn in enumerate(turns) if turn["role"] == "user"]
    if questions:
        turns = turns[: asked[-questions]] if len(asked) >= questions else []
    return [*messages[:opening], *convert_to_messages(turns), *messages[opening:]], memory


def _instructed(request: ModelRequest[Any], messages: list[Any], memory: Memory) -> ModelRequest[Any]:
    """Memory joins the system message, since many models take only one."""
    system = request.system_message
    if memory.system and system is None and messages and messages[0].type == "system":
        system, *messages = messages
    if memory.system:
        system = system or SystemMessage("")
        own = system.content
        content = memory.instructions(own) if isinstance(own, str) else [*own, {"type": "text", "text": memory.system}]
        system = system.model_copy(update={"content": content})
    return request.override(messages=messages, system_message=system)
