"""Answers one request of MCP's streamable HTTP transport, statelessly and in JSON, with the official SDK."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Any

import httpx2
import mcp_types as types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError

from backstory_client.errors import BackstoryError
from backstory_client.tools import MemoryTools, ToolResult

_INSTRUCTIONS = "Long-term memory of one user. Search it before answering anything that may depend on their past."

# The SDK logs a message that it cannot handle, and that may be a user's text.
logging.getLogger("mcp.server").setLevel(logging.CRITICAL)
logging.getLogger("mcp.shared").setLevel(logging.CRITICAL)


def answer(tools: MemoryTools, headers: Mapping[str, str], body: bytes) -> httpx2.Response:
    async def post() -> httpx2.Response:
        # A session manager can run only once, so a warm function needs a new one for each request.
        manager = StreamableHTTPSessionManager(_server(tools), json_response=True, stateless=True)
        request = httpx2.Request("POST", "http://mcp/mcp", headers=httpx2.Headers(headers, "utf-8"), content=body)
        async with manager.run():
            response = await httpx2.ASGITransport(manager.handle_request).handle_async_request(request)
            await response.aread()
        return response

    return asyncio.run(post())


def _server(tools: MemoryTools) -> Server[Any]:
    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.parameters,
                    annotations=types.ToolAnnotations(
                        read_only_hint=tool.read_only, destructive_hint=tool.destructive, open_world_hint=False
                    ),
                )
                for tool in tools.definitions
            ]
        )

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if not tools.has(params.name):
            raise MCPError(types.INVALID_PARAMS, "There is no such tool for this key; see tools/list")
        try:
            result = await tools.acall(params.name, params.arguments or {})
        except BackstoryError as error:
            result = ToolResult(str(error), is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=result.text)], is_error=result.is_error)

    return Server(
        "backstory", version="1", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
