"""With a bound key, the tools, MCP and the store draw on an included actor, and say whose the memory is."""

import asyncio
import json

import pytest

from backstory_client import Client, ForbiddenError
from backstory_client.tools import ALL_TOOLS, MemoryTools
from tests.client.test_tools_and_mcp import connected

POLICY = "A voucher is refunded within 30 days."
QUESTION = "Is a voucher refunded?"


@pytest.fixture
def key(client):
    client.wait(client.put_document(actor_id="acme", document_id="refunds", title="Refunds", text=POLICY).event_id)
    return client.create_key(role="write", actor_id="u", may_include=["acme"]).key


def test_the_store_for_strands(key):
    from backstory_client.adapters.strands import BackstoryStore

    (entry,) = asyncio.run(BackstoryStore(Client(api_key=key), include=["acme"]).search(QUESTION))
    assert entry.content.endswith(f'document, "Refunds", shared by "acme"] {POLICY}')


def test_the_tools_and_mcp(key, stack):
    async def over_mcp(include):
        async with connected(stack, key, include=include) as session:
            return await session.call_tool("memory_search", {"query": QUESTION})

    def directly(include):
        tools = MemoryTools(Client(api_key=key), include=[include], offer=ALL_TOOLS)
        return tools.call("memory_search", {"query": QUESTION})

    for text in (directly("acme").text, asyncio.run(over_mcp("acme")).content[0].text):
        (memory,) = json.loads(text)["memories"]
        assert memory.items() >= {"content": POLICY, "title": "Refunds", "shared_by": "acme"}.items()
        assert "id" not in memory
    assert asyncio.run(over_mcp("acme,bob")).is_error
    with pytest.raises(ForbiddenError):
        directly("bob")
