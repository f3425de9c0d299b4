import asyncio
import json
from contextlib import asynccontextmanager
from urllib.parse import quote

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from backstory_client import AsyncClient, Client, ConfigurationError, ForbiddenError
from backstory_client.tools import ALL_TOOLS, MemoryTools
from functions.mcp_server.handler import _api_url
from tests.support.api import assistant, unique, user
from tests.support.client import contents
from tests.support.facts import fact, says

NAMES = ["memory_search", "memory_add", "profile_set"]
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def search(tools, query, **arguments):
    found = json.loads(tools.call("memory_search", {"query": query, **arguments}).text)
    return [memory["content"] for memory in found["memories"]]


def test_the_tools_reach_the_bound_actor_alone(client):
    client.add(actor_id="other", turns=[user("My tea is oolong")], wait=True)
    tools = MemoryTools(client, "u")
    assert [tool["function"]["name"] for tool in tools.for_chat()] == NAMES
    assert [tool["name"] for tool in tools.for_responses()] == NAMES
    tools.call("memory_add", '{"content": "My tea is sencha"}')
    tools.call("save_memory", {"key": "language", "value": "Welsh"})
    assert contents(client, "u") == ["My tea is sencha"]
    found = json.loads(tools.call("memory_search", {"query": "tea"}).text)
    assert [memory["content"] for memory in found["memories"]] == ["My tea is sencha"]
    assert found["profile"] == {"language": "Welsh"}
    for field in ("actor_id", "namespace", "session_id"):
        assert search(tools, "tea", **{field: "other"}) == ["My tea is sencha"]
    assert not tools.has("memory_forget") and not tools.has("memory_correct")


def test_the_tools_take_the_async_client(client):
    async def use():
        async with AsyncClient() as other:
            tools = MemoryTools(other, "u")
            with pytest.raises(ConfigurationError, match="AsyncClient"):
                tools.call("memory_add", {"content": "Never sent"})
            await tools.acall("memory_add", {"content": "My tea is sencha"})

    asyncio.run(use())
    assert contents(client, "u") == ["My tea is sencha"]


def test_a_search_leaves_out_the_question_that_is_being_asked_and_nothing_else(client):
    client.add(actor_id="u", session_id="old", turns=[user("My cat is called Miso")], wait=True)
    assert search(MemoryTools(client, "u"), "cat") == ["My cat is called Miso"]
    client.add(actor_id="u", session_id="new", turns=[user("What is my cat called?")], wait=True)
    assert search(MemoryTools(client, "u"), "What is my cat called?", limit=1) == ["My cat is called Miso"]
    client.add(actor_id="u", session_id="new", turns=[user("Name my cat"), assistant("One moment")], wait=True)
    found = search(MemoryTools(client, "u", session_id="new"), "Name my cat")
    assert "Name my cat" not in found and "What is my cat called?" in found


def id_of(tools, content):
    found = json.loads(tools.call("memory_search", {"query": content}).text)["memories"]
    return next(memory["id"] for memory in found if memory["content"] == content)


def test_a_model_may_correct_a_fact_or_a_turn(client, model):
    name = client.init(name=unique("ns"), config={"model_spec": {"llm": model.name}}).name
    client, model.default = Client(namespace=name), says()
    model.replies.append(says(fact("The user lives in Porto")))
    client.add(actor_id="u", turns=[user("My cat is Mizo"), user("I live in Porto")], wait=True)
    tools = MemoryTools(client, "u", offer=ALL_TOOLS)
    for wrong, right in [("The user lives in Porto", "The user lives in Braga"), ("My cat is Mizo", "My cat is Miso")]:
        assert not tools.call("memory_correct", {"id": id_of(tools, wrong), "content": right}).is_error
        assert right in contents(client, "u") and wrong not in contents(client, "u")
    assert "Porto" not in str(search(tools, "I live in Porto"))


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ({"content": "I live at 14 Elm Street."}, "I live at 14 Elm Street, and never phone me."),
        ({"quote": "12", "content": "14"}, "I live at 14 Elm Street, and never phone me."),
        ({"quote": "I live at 12 Elm Street,", "retract": True}, "… and never phone me."),
        ({"content": "We have moved to a new flat"}, None),
        ({"retract": True}, None),
    ],
)
def test_a_correction_changes_only_what_it_is_about(client, arguments, left):
    said = "I live at 12 Elm Street, and never phone me."
    client.add(actor_id="u", session_id="s", turns=[user(said)], wait=True)
    tools = MemoryTools(client, "u", offer=ALL_TOOLS)
    (memory,) = client.list_memories(actor_id="u").memories
    assert tools.call("memory_correct", {"id": memory.id} | arguments).is_error == (left is None)
    assert contents(client, "u") == [left or said]
    assert client.get_messages(actor_id="u", session_id="s").messages[0].message["content"] == said


@pytest.mark.parametrize(("arguments", "kept"), [({}, 0), ({"with_replies": False}, 1)])
def test_forgetting_takes_the_replies_unless_told_not_to_and_no_search_shows_them(client, arguments, kept):
    turns = [user("going through chemo"), assistant("Sorry about your cancer treatment.")]
    client.add(actor_id="u", session_id="s", turns=turns, wait=True)
    tools = MemoryTools(client, "u", offer=ALL_TOOLS)
    assert not tools.call("memory_forget", {"phrase": "chemo"} | arguments).is_error
    assert (len(contents(client, "u")), search(tools, "cancer treatment")) == (kept, [])


def test_a_model_may_forget_a_little_of_its_own_actor(client):
    notes = [user(f"Diary entry {number}") for number in range(21)]
    said = [user("I live on Elm Street"), user("I keep bees"), user("Forget Elm Street")]
    client.add(actor_id="u", turns=[*notes, *said], wait=True)
    client.add(actor_id="other", turns=[user("I keep wasps")], wait=True)
    client.profile_set(actor_id="u", key="language", value="Welsh")
    tools = MemoryTools(client, "u", offer=ALL_TOOLS)
    ids = [id_of(tools, "I keep bees"), id_of(MemoryTools(client, "other", offer=ALL_TOOLS), "I keep wasps")]
    for arguments in ({}, {"phrase": "Elm"}, {"ids": ids, "phrase": "Diary"}, {"ids": ["1"]}):
        assert tools.call("memory_forget", arguments).is_error
    assert tools.call("memory_correct", {"id": ids[1], "content": "Hornets"}).is_error
    result = tools.call("memory_forget", {"ids": ids, "phrase": "Elm Street", "profile_key": "language"})
    assert json.loads(result.text) == {"erased": {"memories": 3, "profile_entries": 1}}
    assert (len(contents(client, "u")), contents(client, "other")) == (21, ["I keep wasps"])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("session_clear", "{}"),
        ("memory_add", "{"),
        ("memory_add", "[]"),
        ("memory_add", {"content": " "}),
        ("memory_search", {"query": ""}),
        ("save_memory", {"key": "", "value": "x"}),
    ],
)
def test_a_models_mistake_goes_back_to_the_model(client, name, arguments):
    result = MemoryTools(client, "u").call(name, arguments)
    assert result.is_error and json.loads(result.text)["error"]


def test_the_applications_mistake_is_raised(client):
    with pytest.raises(ForbiddenError):
        MemoryTools(Client(api_key=client.create_key(role="read").key), "u").call("memory_add", {"content": "x"})
    assert MemoryTools(client, "u", read_only=True).call("memory_add", {"content": "x"}).is_error


@asynccontextmanager
async def connected(stack, key, mode="auto", **headers):
    headers = {f"backstory-{name}": quote(value, safe=",") for name, value in headers.items()}
    async with (
        httpx2.AsyncClient(headers=headers | {"authorization": f"Bearer {key}"}, trust_env=False, timeout=30) as http,
        mcp.Client(streamable_http_client(f"{stack.url}/mcp", http_client=http), mode=mode) as session,
    ):
        yield session


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_makes_repeated_calls_for_two_actors(client, live, stack, mode):
    bound = client.create_key(role="write", actor_id="ann").key

    async def use():
        async with (
            connected(stack, bound, mode) as ann,
            connected(stack, stack.admin_key, mode, namespace=live.namespace, actor="组 50%") as other,
        ):
            assert [tool.name for tool in (await ann.list_tools()).tools] == NAMES
            for number in range(3):
                for session, name in ((ann, "Ann"), (other, "Other")):
                    assert not (await session.call_tool("memory_add", {"content": f"{name} {number}"})).is_error
            assert contents(client, "组 50%") == ["Other 0", "Other 1", "Other 2"]
            assert contents(client, "ann") == ["Ann 0", "Ann 1", "Ann 2"]
            assert not (await ann.call_tool("save_memory", {"key": "language", "value": "Welsh"})).is_error
            arguments = {"query": "Other or Ann", "limit": None, "toolCallId": "c1", "actor_id": "组 50%"}
            return (await ann.call_tool("memory_search", arguments)).content[0].text

    found = asyncio.run(use())
    assert "Ann 2" in found and "Welsh" in found and "Other" not in found


def test_a_header_chooses_the_tools(client, stack):
    async def use():
        key = client.create_key(role="write").key
        async with connected(stack, key, actor="u", tools="memory_search,memory_forget") as session:
            return {tool.name: tool.annotations.destructive_hint for tool in (await session.list_tools()).tools}

    assert asyncio.run(use()) == {"memory_search": False, "memory_forget": True}


def test_a_header_includes_another_actors_documents_which_cannot_be_changed(client, stack):
    text = "Refunds are paid within 14 days."
    client.wait(client.put_document(actor_id="team", document_id="d", title="Refunds", text=text).event_id)

    async def use():
        key = client.create_key(role="write", actor_id="u", may_include=["team"]).key
        async with connected(stack, key, include="team", tools="memory_search,memory_forget") as session:
            return json.loads((await session.call_tool("memory_search", {"query": "refunds"})).content[0].text)

    (found,) = asyncio.run(use())["memories"]
    assert (found["content"], found["title"], found["shared_by"], "id" in found) == (text, "Refunds", "team", False)


def test_a_read_key_is_offered_search_alone(client, stack):
    client.add(actor_id="u", turns=[user("tea \ud83c")], wait=True)

    async def use():
        async with connected(stack, client.create_key(role="read").key, actor="u") as session:
            assert [tool.name for tool in (await session.list_tools()).tools] == ["memory_search"]
            with pytest.raises(MCPError, match="no such tool"):
                await session.call_tool("memory_add", {"content": "x"})
            return json.loads((await session.call_tool("memory_search", {"query": "tea"})).content[0].text)

    assert asyncio.run(use())["memories"][0]["content"] == "tea \ud83c"


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("POST", {"backstory-actor": "u"}, 200),
        ("POST", {}, 400),
        ("POST", {"backstory-actor": "%ff"}, 400),
        ("POST", {"backstory-actor": "u", "backstory-tools": "session_clear"}, 400),
        ("POST", {"backstory-actor": "u", "backstory-namespace": ""}, 400),
        ("POST", {"backstory-actor": "u", "origin": "https://elsewhere.test"}, 403),
        ("GET", {"backstory-actor": "u"}, 405),
    ],
)
def test_the_endpoint_checks_its_headers(stack, method, headers, status):
    headers = headers | {"authorization": f"Bearer {stack.admin_key}", "accept": "application/json, text/event-stream"}
    response = httpx2.request(method, f"{stack.url}/mcp", headers=headers, json=PING, timeout=35, trust_env=False)
    assert response.status_code == status, response.text


def test_on_aws_the_apis_address_does_not_come_from_the_caller(monkeypatch):
    monkeypatch.delenv("BACKSTORY_URL", raising=False)
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    event = {"headers": {"host": "elsewhere.test"}, "requestContext": {"apiId": "abc", "domainName": "elsewhere.test"}}
    assert _api_url(event) == "https://abc.execute-api.eu-west-1.amazonaws.com"
