"""Middleware and tools for LangGraph's agents.

What is not given to them is read from each run's `configurable`: the actor from `actor_id`, and the session from
`thread_id`. One compiled graph can thus serve every user.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, BaseMessage, convert_to_messages, convert_to_openai_messages
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.config import get_config

from backstory_client import wire
from backstory_client.adapters import log_warnings
from backstory_client.client import Client
from backstory_client.errors import ConfigurationError
from backstory_client.tools import MemoryTools, ToolDefinition


def _setting(given: str | None, name: str) -> str | None:
    value = get_config().get("configurable", {}).get(name) if given is None else given
    return None if value is None else str(value)


def memory_tools(
    client: Client, *, actor_id: str | None = None, agent_id: str | None = None, read_only: bool = False
) -> list[BaseTool]:
    def bind(tool: ToolDefinition) -> BaseTool:
        def call(**arguments: Any) -> str:
            result = MemoryTools(client, _setting(actor_id, "actor_id"), agent_id).call(tool.name, arguments)
            if result.is_error:
                raise ToolException(result.text)
            return result.text

        return StructuredTool(
            name=tool.name, description=tool.description, args_schema=tool.parameters, func=call, handle_tool_error=True
        )

    return [bind(tool) for tool in MemoryTools(client, read_only=read_only).definitions]


class BackstoryMiddleware(AgentMiddleware[Any, Any]):
    """Records every turn, and gives the model the session's `context` in place of the graph's own history."""

    def __init__(
        self,
        client: Client,
        *,
        actor_id: str | None = None,
        session_id: str | None = None,
        agent_id: str | None = None,
        max_tokens: int = 16_000,
    ) -> None:
        super().__init__()
        self._client, self._max_tokens = client, max_tokens
        self._actor_id, self._session_id, self._agent_id = actor_id, session_id, agent_id

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        response = handler(self._with_context(request))
        self._record_reply(response)
        return response

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        response = await handler(await asyncio.to_thread(self._with_context, request))
        await asyncio.to_thread(self._record_reply, response)
        return response

    def after_agent(self, state: Any, runtime: object) -> None:
        """A run can end on a tool's result, which no model call has seen."""
        self._record(_since_last(state["messages"], "ai")[1:])

    async def aafter_agent(self, state: Any, runtime: object) -> None:
        await asyncio.to_thread(self.after_agent, state, runtime)

    def _scope(self) -> dict[str, Any]:
        if (session_id := _setting(self._session_id, "thread_id")) is None:
            raise ConfigurationError("Give BackstoryMiddleware a session_id, or the run a thread_id in `configurable`.")
        return {"actor_id": _setting(self._actor_id, "actor_id"), "session_id": session_id}

    def _with_context(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        scope, history = self._scope(), request.state["messages"]
        new = _since_last(history, "ai")
        # Replies are recorded as they come. A thread that began before Backstory did is recorded from its start.
        is_known = new and new[0].type == "ai" and self._client.get_messages(limit=1, **scope).messages
        self._record(new[1:] if is_known else history)
        context = self._client.context(max_tokens=self._max_tokens, **scope)
        log_warnings(context.warnings)
        messages: list[Any] = convert_to_messages(context.messages)
        # The replies of the exchange in progress go as the graph has them: a provider may need its reasoning back.
        live = _since_last(request.messages, "human")
        if [message.type for message in messages[-len(live) :]] == [message.type for message in live]:
            for index in range(-len(live), 0):
                if live[index].type == "ai":
                    messages[index] = live[index]
        return request.override(messages=messages)

    def _record_reply(self, response: ModelResponse[Any]) -> None:
        self._record([message for message in response.result if isinstance(message, AIMessage)])

    def _record(self, messages: Sequence[BaseMessage]) -> None:
        scope = self._scope()
        for message in messages:
            turns = convert_to_openai_messages([message])
            # A step that is retried or resumed brings the same messages again.
            key = message.id and hashlib.sha256(wire.encode([scope["session_id"], message.id, turns])).hexdigest()
            self._client.add(turns=turns, agent_id=self._agent_id, idempotency_key=key, **scope)


def _since_last(messages: Sequence[BaseMessage], kind: str) -> Sequence[BaseMessage]:
    """From the last message of this kind on. Empty if there is none."""
    starts = [index for index, message in enumerate(messages) if message.type == kind]
    return messages[starts[-1] :] if starts else []
