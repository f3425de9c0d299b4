import asyncio
import json

import pytest
from typer.testing import CliRunner

from backstory_client import Client
from backstory_client.cli import app
from tests.support.api import user
from tests.support.client import calls_tool, faulty_network
from tests.support.frameworks import VET
from tests.support.vendor_apis import vendor_apis


@pytest.fixture
def client(live, stack, monkeypatch):
    """The SDK with no arguments, as it finds `stack` on a user's machine. The namespace is that of `live`."""
    monkeypatch.setenv("BACKSTORY_DATA_DIR", str(stack.data_dir))
    monkeypatch.setenv("BACKSTORY_NAMESPACE", live.namespace)
    monkeypatch.delenv("BACKSTORY_INGEST_QUEUE_URL", raising=False)
    with Client() as found:
        yield found


@pytest.fixture
def cli(client):
    """Runs a command and checks its exit code. With --json, gives what it printed, parsed."""

    def run(*arguments, exits=0, stdin=None):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return json.loads(result.stdout) if "--json" in arguments else result

    return run


@pytest.fixture
def chat_model(model, provider, monkeypatch):
    """`model`, where the openai SDK looks for it. Its name is in MODEL."""
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    monkeypatch.setenv("MODEL", model.name.removeprefix("scripted/"))
    return model


@pytest.fixture
def talker(chat_model):
    """`chat_model`, which numbers its replies, and calls the tool `weather` when it is asked about that."""

    def reply(request):
        last = request["messages"][-1]
        if last["role"] == "user" and "the weather?" in str(last["content"])[-40:]:
            return calls_tool("weather", city="Paris")
        return f"Reply {len(chat_model.requests)}"

    chat_model.default = reply
    return chat_model


@pytest.fixture
def loop():
    with asyncio.Runner() as runner:
        yield runner


@pytest.fixture
def vendor(monkeypatch):
    """The vendors' APIs, where their SDKs look for them."""
    with vendor_apis() as server:
        for variable, value in server.environment.items():
            monkeypatch.setenv(variable, value)
        monkeypatch.setattr("boto3.DEFAULT_SESSION", None)
        yield server


@pytest.fixture
def network(client, stack):
    """Lists the `calls` that its own `client` makes."""
    with faulty_network(stack.url, []) as server, Client(server.url, stack.admin_key) as server.client:
        yield server


@pytest.fixture
def returning(client):
    """The actor `u` has a profile and a memory."""
    client.profile_set(actor_id="u", key="language", value="Welsh")
    client.add(actor_id="u", turns=[user(VET)], wait=True)
