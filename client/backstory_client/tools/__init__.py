"""Tools that let a model search and change one actor's memory.

The application binds the namespace and the actors, and no argument can change them. Sessions are not among the tools,
because an agent must not choose its own history.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypedDict

from pydantic import ValidationError

from backstory_client import wire
from backstory_client.base import Flows
from backstory_client.client import AnyClient, arun, run
from backstory_client.errors import (
    BackstoryError,
    BadInputError,
    ConfigurationError,
    ConflictError,
    NotFoundError,
    TooLargeError,
    is_outage,
)
from backstory_client.exchange import Flow
from backstory_client.tools.catalog import TOOLS, Binding

DEFAULT_TOOLS = ("memory_search", "memory_add", "profile_set", "read_tool_result")
ALL_TOOLS = (*DEFAULT_TOOLS, "memory_correct", "memory_forget")

_BOUND_FIELDS = ("namespace", "actor_id", "agent_id", "session_id", "include")


@dataclass(frozen=True)
class ToolResult:
    text: str
    """JSON, for the model to read."""
    is_error: bool = False


@dataclass(frozen=True)
class ToolDefinition:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""
    read_only: bool
    destructive: bool


class ToolOptions(TypedDict, total=False):
    """The fields of `MemoryTools`, as each framework's `memory_tools` takes them."""

    actor_id: str | None
    agent_id: str | None
    read_only: bool
    session_id: str | None
    include: Sequence[str]
    offer: Sequence[str]
    fail_open: bool


@dataclass(frozen=True)
class MemoryTools:
    """The tools of one actor in the client's namespace. A key that is bound to an actor needs no `actor_id`."""

    client: AnyClient
    actor_id: str | None = None
    agent_id: str | None = None
    read_only: bool = False
    """Offer only the tools that change nothing."""
    _: KW_ONLY
    session_id: str | None = None
    """The current conversation. A search leaves out its last question, and read_tool_result needs it."""
    include: Sequence[str] = ()
    """More actors to search."""
    offer: Sequence[str] = DEFAULT_TOOLS
    fail_open: bool = False
    """Tell the model that the service is away, and do not raise."""

    def __post_init__(self) -> None:
        if not set(self.offer) <= set(TOOLS):
            raise ConfigurationError(f"The tools to offer must be among {', '.join(ALL_TOOLS)}.")
        if isinstance(self.include, str):
            raise ConfigurationError("include must be a list of actors' ids.")

    @property
    def definitions(self) -> list[ToolDefinition]:
        found = []
        for name in self._offered:
            tool, schema = TOOLS[name], TOOLS[name].model_json_schema()
            del schema["title"]
            description = " ".join(schema.pop("description").split())
            found.append(ToolDefinition(name, description, schema, tool.read_only, tool.destructive))
        return found

    def for_chat(self) -> list[Any]:
        """The `tools` of a Chat Completions request."""
        return [{"type": "function", "function": function} for function in self._described("parameters")]

    def for_responses(self) -> list[Any]:
        """The `tools` of a Responses request."""
        return [{"type": "function", **function, "strict": False} for function in self._described("parameters")]

    def for_anthropic(self) -> list[Any]:
        """The `tools` of a Messages request."""
        return self._described("input_schema")

    def for_bedrock(self) -> dict[str, Any]:
        """The `toolConfig` of a Converse request."""
        specs = [spec | {"inputSchema": {"json": spec["inputSchema"]}} for spec in self._described("inputSchema")]
        return {"tools": [{"toolSpec": spec} for spec in specs]}

    def has(self, name: str) -> bool:
        """Whether this tool is offered, under this name or another."""
        return TOOLS.get(name) in [TOOLS[offered] for offered in self._offered]

    def call(self, name: str, arguments: str | Mapping[str, Any]) -> ToolResult:
        """Run a tool. The model's own mistake comes back as a result, for it to correct. Other failures are raised."""
        return run(self.client, self._call(name, arguments))

    async def acall(self, name: str, arguments: str | Mapping[str, Any]) -> ToolResult:
        """`call`, without blocking the event loop."""
        return await arun(self.client, self._call(name, arguments))

    def _call(self, name: str, arguments: str | Mapping[str, Any]) -> Flow[ToolResult]:
        if not self.has(name):
            return _mistake(f"The tools are {', '.join(self._offered)}")
        try:
            tool = TOOLS[name].model_validate(json.loads(arguments) if isinstance(arguments, str) else dict(arguments))
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, item['loc'])) or 'arguments'}: {item['msg']}" for item in error.errors())
            return _mistake("; ".join(problems))
        except (ValueError, RecursionError):
            return _mistake("arguments: must be a JSON object")
        binding = Binding(self.actor_id, self.agent_id, self.session_id, self.include, shows_ids=self._needs_ids)
        try:
            answer = yield from tool.run(Flows(self.client), binding)
        except (BadInputError, TooLargeError, NotFoundError, ConflictError) as error:
            if (error.field or "").startswith(_BOUND_FIELDS):
                raise
            return _mistake(error.message)
        except BackstoryError as error:
            if not (self.fail_open and is_outage(error)):
                raise
            return _mistake("Memory is unavailable just now; go on without it")
        return ToolResult(wire.encode(answer).decode())

    @property
    def _offered(self) -> list[str]:
        allowed = [name for name in dict.fromkeys(self.offer) if TOOLS[name].read_only or not self.read_only]
        return [name for name in allowed if self.session_id or not TOOLS[name].needs_session]

    @property
    def _needs_ids(self) -> bool:
        return self.has("memory_correct") or self.has("memory_forget")

    def _described(self, schema_field: str) -> list[dict[str, Any]]:
        return [
            {"name": tool.name, "description": tool.description, schema_field: tool.parameters}
            for tool in self.definitions
        ]


def _mistake(message: str) -> ToolResult:
    return ToolResult(wire.encode({"error": message}).decode(), is_error=True)
