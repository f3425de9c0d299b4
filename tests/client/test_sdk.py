import asyncio
import inspect
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseFunctionToolCall

import backstory_client as sdk
from backstory_client import AsyncClient, Client
from backstory_client.sqs import MAX_MESSAGE_BYTES, Producer
from scripts import generate_sdk, sdk_types
from tests.support.api import unique, user, wait_until
from tests.support.client import faulty_network, history
from tests.support.provider import Http
from tests.support.stack import free_port

ODD_TEXT = "tea\x00pot \ud83c 组一 \uffff"
AWAY = Http(503, {"error": {"code": "unavailable", "message": "away", "request_id": "r"}}, {"retry-after": "0"})


def test_the_sdk_matches_the_openapi_document():
    for path, source in generate_sdk.generate().items():
        assert path.read_text(encoding="utf-8") == source, "run make sdk"


def test_generated_types_keep_their_names_and_leave_limits_to_the_service():
    fields = {"state": {"type": "string", "enum": ["a", "b"], "maxLength": 1}, "title": {"type": "string"}}
    thing = {"type": "object", "properties": fields, "required": ["state"], "additionalProperties": False}
    schemas = {"Thing-Input": thing, "Thing-Output": thing}
    sent = sdk_types.annotations_in(sdk_types.request_dicts(schemas, ["Thing-Input"]))
    assert sent == {"Thing": {"state": "Required[Literal['a', 'b']]", "title": "str"}}
    returned = {}
    exec(sdk_types.response_models(schemas, ["Thing-Output"]), returned)
    assert returned["Thing"](state="newer", added=1).model_dump() == {"state": "newer", "title": None, "added": 1}


def test_the_sdk_and_cli_import_nothing_of_the_server():
    program = "import sys, backstory_client.cli; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"backstory", "backstory_local", "psycopg", "boto3", "openai", "mcp"} & set(loaded)


def test_both_clients_add_wait_search_and_page(client):
    turns = [user(f"Note {number} is about bees") for number in range(5)]
    assert client.add(actor_id="u", turns=turns, wait=True).status == "READY"
    listed = [memory.id for memory in client.iter_memories(actor_id="u", limit=2)]
    assert len(set(listed)) == 5

    async def use():
        async with AsyncClient() as other:
            await other.add(actor_id="v", turns=[user("I keep wasps")], wait=True)
            found = await other.search(actor_id="v", query="insects")
            return found.results[0].content, [memory.id async for memory in other.iter_memories(actor_id="u", limit=2)]

    assert asyncio.run(use()) == ("I keep wasps", listed)
    assert inspect.iscoroutinefunction(AsyncClient.search) and "query" in inspect.signature(client.search).parameters


def test_any_text_and_the_openai_sdks_objects_come_back_as_sent(client):
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    reply = {"role": "assistant", "content": None, "tool_calls": [call]}
    item = {"type": "function_call", "call_id": "d", "name": "f", "arguments": "{}"}
    turns = [user(ODD_TEXT), ChatCompletionMessage(**reply), ResponseFunctionToolCall(**item)]
    said_at = datetime(2021, 3, 10, tzinfo=UTC)
    client.add(actor_id="u", session_id="s", turns=turns, metadata={ODD_TEXT: 1}, occurred_at=said_at, wait=True)
    assert history(client, "u", "s") == [user(ODD_TEXT), reply, item]
    (found,) = client.search(actor_id="u", query=ODD_TEXT).results
    assert (found.content, found.metadata, found.occurred_at) == (ODD_TEXT, {ODD_TEXT: 1}, said_at)


def test_the_bytes_of_a_converse_message_come_back_as_bytes(client):
    image = {"image": {"format": "png", "source": {"bytes": b"\x89PNG\xff"}}}
    lookalike = {"toolUseId": "c", "name": "f", "input": {"image": {"source": {"bytes": "abcd"}}}}
    turns = [
        user([{"text": "Look"}, image]),
        {"role": "assistant", "content": [{"reasoningContent": {"redactedContent": b"\x00"}}, {"toolUse": lookalike}]},
        user([{"toolResult": {"toolUseId": "c", "content": [image]}}]),
    ]
    client.add(actor_id="u", session_id="s", turns=turns)
    assert history(client, "u", "s") == turns
    assert [item.message for item in client.session_get(actor_id="u", session_id="s").items] == turns
    assert client.session_pop(actor_id="u", session_id="s").message.message == turns[-1]


def test_a_function_gives_the_key_for_each_attempt(client, stack):
    keys = [client.create_key(role=role).key for role in ("read", "read", "write")]
    with faulty_network(stack.url, [AWAY]) as network:
        assert Client(network.url, iter(keys[1:]).__next__).whoami().role == "write"

    async def fresh():
        return keys[0]

    async def use():
        async with AsyncClient(api_key=fresh) as other:
            return await other.whoami()

    assert asyncio.run(use()).role == "read"
    with pytest.raises(sdk.ConfigurationError, match="function that returns one"):
        Client(api_key=lambda: None).whoami()


def test_none_is_sent_as_null_and_what_is_left_out_is_not_sent(client):
    client.profile_set(actor_id="u", key="k", value=None)
    assert [(entry.key, entry.value) for entry in client.iter_entries(actor_id="u")] == [("k", None)]
    with pytest.raises(sdk.BadInputError, match="session_id"):
        client.delete(actor_id="u", selector={"all": True}, reason="test", session_id=None)
    with pytest.raises(TypeError, match="sesion_id"):
        client.delete(actor_id="u", selector={"all": True}, reason="test", sesion_id="s")
    assert client.delete(actor_id="u", selector={"all": True}, reason="test").deleted.profile_entries == 1


def test_refusals_are_typed(client):
    client.add(actor_id="u", turns=[user("a")], idempotency_key="k")
    with pytest.raises(sdk.ConflictError) as conflict:
        client.add(actor_id="u", turns=[user("b")], idempotency_key="k")
    assert conflict.value.code == "conflict" and conflict.value.request_id in str(conflict.value)
    with pytest.raises(sdk.NotFoundError):
        client.status(namespace="nowhere")
    with pytest.raises(sdk.TooLargeError):
        client.search(actor_id="u", query="x" * 9000)
    with pytest.raises(sdk.ForbiddenError, match="unknown, expired or revoked"):
        Client(api_key="bsk_wrong").whoami()


def test_waiting_raises_when_an_event_fails_or_is_held_up(client, model):
    name = client.init(name=unique("ns"), config={"model_spec": {"embedding": model.name}}).name
    model.default = Http(404)
    with pytest.raises(sdk.EventFailedError) as failure:
        client.add(namespace=name, actor_id="u", turns=[user("tea")], wait=True)
    assert failure.value.event.error in str(failure.value)
    model.default = Http(503)
    added = client.add(namespace=name, actor_id="v", turns=[user("tea")])
    with pytest.raises(sdk.WaitTimeoutError):
        client.wait(added.event_id, namespace=name, timeout=0.1)
    model.default = None


def test_a_key_brings_its_own_namespace_and_actor(client, monkeypatch):
    key = client.create_key(role="write", actor_id="u").key
    monkeypatch.delenv("BACKSTORY_NAMESPACE")
    Client(api_key=key).add(session_id="s", turns=[user("mine")])
    assert history(client, "u", "s") == [user("mine")]
    assert Client().default_namespace() == "default"


def test_the_local_admin_key_goes_to_no_other_url_and_through_no_proxy(client, stack, monkeypatch, tmp_path):
    with faulty_network(stack.url, []) as elsewhere:
        for arguments in ({"url": elsewhere.url}, {"url": ""}, {"api_key": ""}, {"data_dir": tmp_path}):
            with pytest.raises(sdk.ConfigurationError):
                Client(**arguments)
        monkeypatch.setenv("http_proxy", elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        assert Client(f"{stack.url}/").whoami().role == "admin"
    assert elsewhere.calls == []


def test_an_add_is_stored_once_through_throttling_outage_and_a_lost_answer(client, stack):
    with faulty_network(stack.url, [Http(429, headers={"retry-after": "0"}), AWAY, "drop"]) as network:
        added = Client(network.url, stack.admin_key).add(actor_id="u", session_id="s", turns=[user("once")])
    assert (added.replayed, len(network.calls), history(client, "u", "s")) == (True, 4, [user("once")])


def test_the_turns_of_a_context_whose_answer_is_lost_are_stored_once(client, stack):
    with faulty_network(stack.url, ["drop"]) as network:
        Client(network.url, stack.admin_key).context(actor_id="u", session_id="s", max_tokens=99, turns=[user("once")])
    assert (len(network.calls), history(client, "u", "s")) == (2, [user("once")])


def test_a_pop_whose_answer_is_lost_removes_one_message(client, stack):
    client.add(actor_id="u", session_id="s", turns=[user("a"), user("b")])
    with faulty_network(stack.url, ["drop"]) as network:
        popped = Client(network.url, stack.admin_key).session_pop(actor_id="u", session_id="s")
    assert (popped.message.message, history(client, "u", "s")) == (user("b"), [user("a")])


@pytest.mark.parametrize(
    ("fault", "error"), [("drop", sdk.ConnectionFailedError), (Http(503, {"message": ""}), sdk.UnavailableError)]
)
def test_a_call_that_may_have_had_its_effect_is_not_repeated(client, stack, fault, error):
    with faulty_network(stack.url, [AWAY, fault]) as network, pytest.raises(error):
        Client(network.url, stack.admin_key).create_key(role="read")
    assert len(network.calls) == 2


def test_retries_come_to_an_end(client, stack):
    with faulty_network(stack.url, [AWAY] * 9) as network, pytest.raises(sdk.UnavailableError, match="away"):
        Client(network.url, stack.admin_key, max_retries=2).whoami()
    assert len(network.calls) == 3


def test_new_fields_and_values_are_tolerated_but_a_stranger_is_not(client, stack):
    faults = [lambda answer: answer | {"state": "FROZEN", "region": "x"}, Http(200, b"<html>"), lambda answer: {}]
    with faulty_network(stack.url, faults) as network:
        older = Client(network.url, stack.admin_key)
        namespace = older.init(name=unique("ns"))
        assert (namespace.state, namespace.region) == ("FROZEN", "x")
        for _ in range(2):
            with pytest.raises(sdk.UnexpectedResponseError):
                older.whoami()


def test_a_producer_sends_any_text_in_order(client):
    producer = Producer()
    turns = [user(ODD_TEXT), user("yes"), user("yes")]
    keys = [producer.add(actor_id="组 1/a", session_id="s", turns=[turn]) for turn in turns]
    wait_until(lambda: client.status(actor_id="组 1/a", idempotency_key=keys[-1]).events)
    assert history(client, "组 1/a", "s") == turns
    with pytest.raises(sdk.TooLargeError):
        producer.add(actor_id="u", turns=[user("x" * MAX_MESSAGE_BYTES)])


def test_a_producer_for_another_stack_does_not_fall_back_on_the_local_queue(client, monkeypatch):
    monkeypatch.setenv("BACKSTORY_URL", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(sdk.ConfigurationError, match="BACKSTORY_INGEST_QUEUE_URL"):
        Producer()
