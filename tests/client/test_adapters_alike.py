"""In each framework, the model sees what it would see without Backstory, plus memory."""

import random

import openai
import pytest

from backstory_client import AsyncClient, Client, UnavailableError
from tests.support.api import user
from tests.support.client import calls_tool, contents, faulty_network, history
from tests.support.frameworks import CHATS, SYSTEM, VET, AgentsChat, without_memory
from tests.support.provider import Http

pytestmark = pytest.mark.parametrize("Chat", CHATS)


def said(client):
    return [without_memory({"messages": [turn]})[0][1] for turn in history(client, "u", "s") if "role" in turn]


@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_through_edit_regenerate_branch_redaction_and_a_failed_call(Chat, kind, client, talker, loop):
    client.profile_set(actor_id="u", key="language", value="Welsh")
    client.add(actor_id="u", turns=[user(VET)], wait=True)

    def talk(chat):
        talker.requests.clear()
        chat.say("My card is 4111")
        chat.say("Something embarrassing")
        fork = chat.mark()
        chat.say("Book Paris")
        paris = chat.mark()
        chat.go_back(fork)
        chat.say("Book Rome")
        chat.regenerate()
        chat.go_back(paris)
        chat.say("And the weather?")
        chat.redact(0, "My card is REDACTED")
        chat.remove(slice(2, 4))
        talker.replies.append(Http(400))
        with pytest.raises(openai.BadRequestError):
            chat.say("Are you there?")
        chat.say("What did the vet say about the tortoise?")
        return list(talker.requests)

    alone, through = talk(Chat(None, loop)), kind()
    ours = talk(Chat(through, loop))
    if kind is AsyncClient:
        loop.run(through.close())
    assert list(map(without_memory, ours)) == list(map(without_memory, alone))
    system, *_, question = ours[-1]["messages"]
    assert "Welsh" in str(system) and "dandelions" in str(question)

    _, *seen = [text for role, text, *_ in without_memory(alone[-1]) if text and role != "tool"]
    assert [text for text in said(client) if text and not text.startswith("Dry")] == [*seen, "Reply 9"]
    assert contents(client, "u") == sorted([*seen, "Reply 9", VET])
    assert not any(gone in str(ours[-1]) for gone in ("is 4111", "embarrassing", "Rome"))


def test_include_brings_another_actors_documents_and_profile(Chat, client, talker, loop):
    client.profile_set(actor_id="team", key="tone", value="formal")
    client.wait(client.put_document(actor_id="team", document_id="pets", text=VET).event_id)
    Chat(client, loop, include=["team"]).say("What did the vet say about the tortoise?")
    system, question = talker.requests[-1]["messages"]
    assert "formal" in str(system) and "dandelions" in str(question)


def test_a_call_to_forget_a_phrase_does_not_store_it_again(Chat, client, talker, loop):
    talker.replies.append(calls_tool("memory_forget", phrase="Elm Street"))
    Chat(client, loop, offer=["memory_forget"]).say("Forget that I live on Elm Street")
    assert len(history(client, "u", "s")) == 4 and "Elm Street" not in str(list(client.iter_records()))


def test_a_long_history_is_cut_to_the_budget_behind_a_summary(Chat, client, talker, loop):
    chat = Chat(client, loop, max_tokens=600)
    for number in range(5):
        chat.say(f"Chapter {number} is about gardens. " + "It rained on the beans all day. " * 20)
    messages = talker.requests[-1]["messages"]
    roles, texts, *_ = zip(*without_memory(talker.requests[-1]), strict=True)
    assert roles[:2] == ("system", "user") and len(roles) <= 6 and texts[-1].startswith("Chapter 4")
    assert texts[0] == SYSTEM and "Chapter 0" in str(messages[0])
    assert len(said(client)) == 10


def test_the_model_sees_a_photo_that_is_too_large_to_store(Chat, client, talker, loop):
    chat = Chat(client, loop)
    chat.say("Whose dog is this?", photo=random.Random(0).randbytes(5_000_000))
    chat.say("And this?", photo=random.Random(1).randbytes(900_000))
    first, second = map(without_memory, talker.requests)
    assert first[1] == second[1] and len(str(talker.requests[-1])) > (5_000_000 + 900_000) * 4 / 3
    assert said(client)[::2] == ["Whose dog is this?[attachment omitted]", "And this?[attachment omitted]"]
    assert said(client)[1::2] == ["Reply 1", "Reply 2"]


def test_a_run_may_go_on_while_the_service_is_away(Chat, client, stack, talker, loop):
    faults = []
    with faulty_network(stack.url, faults) as network:
        through = Client(network.url, stack.admin_key, max_retries=0)
        chat = Chat(through, loop, fail_open=True)
        chat.say("One")
        faults += [Http(503)] * 99
        chat.say("Two")
        with pytest.raises(UnavailableError):
            Chat(through, loop).say("Never sent")
        faults.clear()
        chat.say("Three")
    assert [text for _, text, *_ in without_memory(talker.requests[1])] == [SYSTEM, "One", "Reply 1", "Two"]
    assert said(client) == ["One", "Reply 1", "Two", "Reply 2", "Three", "Reply 3"]


@pytest.mark.parametrize("selector", [{"all": True}, {"contains": "secret"}, {"contains": "Reply 2"}], ids=str)
def test_the_frameworks_copy_does_not_bring_back_what_was_erased(Chat, client, talker, loop, selector):
    chat = Chat(client, loop)
    chat.say("Hello")
    chat.say("A secret")
    client.delete(actor_id="u", selector=selector, reason="test")
    left = [text for text in contents(client, "u") if text != "Hello"]
    chat.say("Go on")
    chat.redact(0, "Hi")
    chat.say("Bye")
    new = {"Hi", "Go on", "Reply 3", "Bye", "Reply 4"}
    if Chat is AgentsChat:
        # Its program pops the placeholders, and adds them again.
        new.add("[erased]")
    assert [text for text in contents(client, "u") if text not in new] == left and "Bye" in said(client)
