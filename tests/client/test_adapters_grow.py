"""Each framework, against APIs that enforce their vendors' rules: prompts only grow, and each takes two calls."""

import asyncio

import pytest

from backstory_client import Client
from tests.support.api import assistant, user
from tests.support.client import contents, faulty_network, history
from tests.support.frameworks import CHATS, QUESTIONS, SCOPE, AgentsChat, LangGraphChat, StrandsChat, without_memory
from tests.support.vendor_apis import assert_prompts_grow


def langgraph(client, loop, checkpoints=True, **options):
    chat = LangGraphChat(client, loop, model="anthropic:claude-sonnet-5-5", **options)
    chat.start(checkpoints=checkpoints)
    return chat


def langgraph_without_a_checkpointer(client, loop, **options):
    return langgraph(client, loop, checkpoints=False, **options)


def strands(client, loop, **options):
    from strands.models import BedrockModel

    return StrandsChat(client, loop, model=BedrockModel(model_id="anthropic.claude-sonnet-5-5"), **options)


def openai_agents(client, loop, **options):
    from agents import OpenAIResponsesModel
    from openai import AsyncOpenAI

    return AgentsChat(client, loop, model=OpenAIResponsesModel("m", AsyncOpenAI()), **options)


each_framework = pytest.mark.parametrize("start", [langgraph, langgraph_without_a_checkpointer, strands, openai_agents])


@each_framework
def test_a_returning_users_prompts_grow_and_each_takes_two_calls(start, client, returning, network, vendor, loop):
    chat = start(network.client, loop, offer=["profile_set"], agent_id="desk")
    for text in QUESTIONS:
        network.calls.clear()
        chat.say(text)
    assert network.calls == ["context", "add"]
    if start is langgraph_without_a_checkpointer:
        # Earlier runs come back without their thinking, which Claude allows.
        for message in (one for request in vendor.requests for one in request["messages"]):
            if isinstance(message["content"], list):
                message["content"] = [block for block in message["content"] if block["type"] != "thinking"]
    assert_prompts_grow(vendor.requests)
    assert all(text in str(vendor.requests[-1]) for text in ("Welsh", "dandelions", "Reply 1", "pet"))
    assert {event.agent_id for event in client.iter_events(**SCOPE)} == {"desk"}


@each_framework
def test_a_prompt_stays_valid_when_it_is_cut_or_a_turn_is_erased(start, client, returning, vendor, loop):
    chat = start(client, loop, max_tokens=700)
    for number in range(8):
        chat.say(f"Day {number} was wet{', Quibblewick' * (number == 5)}. " * 20)
        if number == 5:
            client.delete(actor_id="u", selector={"contains": "Quibblewick"}, reason="test")
    assert "Quibblewick" not in str([vendor.requests[6:], list(client.iter_records())])
    assert str(vendor.requests[-1]).count("Day 0") < 20 and "Reply 8" in contents(client, "u")


@pytest.mark.parametrize("Chat", CHATS)
def test_a_call_sends_only_what_is_new(Chat, client, network, talker, loop):
    chat = Chat(network.client, loop)
    for text in ("One", "Two", "Three"):
        network.bodies.clear()
        chat.say(text)
    assert b"Three" in network.bodies[0] and not any(b"Two" in body for body in network.bodies)


def texts(request):
    return [text for _, text, *_ in without_memory(request)[1:]]


def test_openai_agents_sees_what_others_have_done_to_its_session(client, talker, loop):
    chat = AgentsChat(client, loop)
    chat.say("One")
    client.add(**SCOPE, turns=[user("A note"), assistant("Noted")])
    chat.say("Two")
    assert texts(talker.requests[-1]) == ["One", "Reply 1", "A note", "Noted", "Two"]
    client.session_clear(**SCOPE)
    chat.say("Three")
    assert texts(talker.requests[-1]) == ["Three"] and len(history(client, "u", "s")) == 2


def test_openai_agents_does_not_send_a_stored_reply_again(client, network, talker, loop):
    chat = AgentsChat(network.client, loop)
    chat.say("One")
    network.bodies.clear()
    chat.say("Two")
    assert b"Reply 1" not in network.bodies[0]


def test_openai_agents_stores_a_reply_once_if_its_answer_is_lost_and_another_writes(client, stack, talker, loop):
    def lose_answer(_):
        client.add(**SCOPE, turns=[user("A note")])
        raise ConnectionResetError

    faults = []
    with faulty_network(stack.url, faults) as network:
        chat = AgentsChat(Client(network.url, stack.admin_key), loop)
        chat.say("One")
        faults += [None, lose_answer]
        chat.say("Two")
        chat.say("Three")
    assert texts(talker.requests[-1]) == ["One", "Reply 1", "Two", "Reply 2", "A note", "Three"]
    assert len(history(client, "u", "s")) == 7


def test_openai_agents_stores_a_question_that_never_reaches_the_model(client, talker):
    from agents import GuardrailFunctionOutput, InputGuardrail, InputGuardrailTripwireTriggered

    with asyncio.Runner() as loop:
        chat = AgentsChat(client, loop)
        chat.say("One")
        trips = InputGuardrail(lambda *_: GuardrailFunctionOutput(None, True), run_in_parallel=False)
        chat.agent.input_guardrails.append(trips)
        with pytest.raises(InputGuardrailTripwireTriggered):
            chat.say("Two")
    assert history(client, "u", "s")[2:] == [user("Two")]


def test_openai_agents_takes_two_calls_in_a_streamed_run_too(client, returning, network, vendor, loop):
    from agents import Runner

    chat = openai_agents(network.client, loop)

    async def say(text):
        async for _ in Runner.run_streamed(
            chat.agent, text, session=chat.session, run_config=chat.config
        ).stream_events():
            pass

    for text in ("Hello", QUESTIONS[0], "Thanks"):
        network.calls.clear()
        loop.run(say(text))
    assert network.calls == ["context", "add"] and "dandelions" in str(vendor.requests[-1])
    assert_prompts_grow(vendor.requests[1:])
    assert [turn["content"] for turn in history(client, "u", "s")[::3]] == ["Hello", QUESTIONS[0], "Thanks"]


def test_openai_agents_recalls_what_a_limit_leaves_out(client, talker, loop):
    from agents import SessionSettings

    chat = AgentsChat(client, loop, session_settings=SessionSettings(limit=2))
    for text in ("The vet said that the tortoise needs dandelions", "Nice day", QUESTIONS[0]):
        contents(client, "u")
        chat.say(text)
    assert texts(talker.requests[-1]) == ["Nice day", "Reply 2", QUESTIONS[0]]
    assert "dandelions" in str(talker.requests[-1]) and len(history(client, "u", "s")) == 6


def test_openai_agents_loses_nothing_to_a_pop_with_the_wrong_key(client, loop):
    from agents.extensions.memory import EncryptedSession
    from cryptography.fernet import InvalidToken

    from backstory_client.adapters.openai_agents import BackstorySession

    right, wrong = (EncryptedSession("s", BackstorySession(client, **SCOPE), key) for key in ("right", "wrong"))
    loop.run(right.add_items([user("One"), assistant("Two")]))
    with pytest.raises(InvalidToken):
        loop.run(wrong.pop_item())
    assert loop.run(right.pop_item()) == assistant("Two") and loop.run(right.get_items()) == [user("One")]
