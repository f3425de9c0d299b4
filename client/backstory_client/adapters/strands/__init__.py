"""A plugin, tools and a `MemoryStore` for Strands Agents."""

from typing import Any, Unpack

from strands.tools.tools import PythonAgentTool
from strands.types.tools import AgentTool, ToolResult, ToolUse

from backstory_client.adapters.strands.plugin import BackstoryPlugin
from backstory_client.adapters.strands.store import BackstoryStore
from backstory_client.client import AnyClient
from backstory_client.tools import MemoryTools, ToolOptions

__all__ = ["BackstoryPlugin", "BackstoryStore", "memory_tools"]


def memory_tools(client: AnyClient, **options: Unpack[ToolOptions]) -> list[AgentTool]:
    tools = MemoryTools(client, **options)

    async def invoke(use: ToolUse, /, *args: Any, **invocation_state: Any) -> ToolResult:
        result = await tools.acall(use["name"], use["input"])
        return ToolResult(
            toolUseId=use["toolUseId"],
            status="error" if result.is_error else "success",
            content=[{"text": result.text}],
        )

    specs = [tool["toolSpec"] for tool in tools.for_bedrock()["tools"]]
    return [PythonAgentTool(spec["name"], spec, invoke) for spec in specs]
