"""The sessions that the adapters of the release with schema 0019 stored go on."""

import json

import httpx2

from backstory_client import Client
from tests.support.api import process
from tests.support.client import history
from tests.support.frameworks import AgentsChat, LangGraphChat, StrandsChat, without_memory
from tests.support.released import Release

RELEASE = Release("0019")
HELD = json.loads(RELEASE.text("applications.json"))


def client_of(api):
    """The SDK, on the handlers in this process."""

    def answer(request):
        response = api.post(request.url.path, dict(request.headers), request.content)
        return httpx2.Response(response.status, content=response.body)

    client = Client("http://127.0.0.1", api.key, api.namespace)
    client._http = httpx2.Client(base_url=client.url, transport=httpx2.MockTransport(answer))
    return client


def resumed(name, client, loop, monkeypatch):
    from langchain_core.messages import messages_from_dict

    monkeypatch.setattr("tests.support.frameworks.SCOPE", {"actor_id": name, "session_id": "s"})
    if name == "langgraph":
        chat = LangGraphChat(client, loop, actor_id=name)
        chat.agent.update_state(chat.thread, HELD[name] | {"messages": messages_from_dict(HELD[name]["messages"])})
    elif name == "strands":
        chat = StrandsChat(client, loop)
        chat.go_back(HELD[name]["messages"])
    else:
        chat = AgentsChat(client, loop)
    return chat


def test_they_go_on_and_nothing_erased_returns(admin, postgres, talker, loop, monkeypatch):
    with RELEASE.upgraded(admin, postgres, "apps") as apis:
        client = client_of(apis["apps"])
        for name in ("langgraph", "strands", "openai-agents"):
            before, chat = history(client, name, "s"), resumed(name, client, loop, monkeypatch)
            chat.say("Next")
            seen = [text for _, text, *_ in without_memory(talker.requests[-1])]
            assert seen[1:5] == ["I keep a tortoise.", "Reply 1", "[erased]", "Reply 2"] and len(seen) == 10
            assert history(client, name, "s")[:-2] == before
            chat.redact(0, "I keep a hare.")
            chat.say("Bye")
            assert len(stored := history(client, name, "s")) == 12 and "hare" in str(stored[0])
        process()
        records = str(list(client.iter_records()))
        assert not [word for word in RELEASE.notes["erased_words"] if word in records + str(talker.requests)]
