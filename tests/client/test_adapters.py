"""Each framework's real runner, with a scripted model. They are slow to import, so each test imports its own."""

import asyncio
import os

import openai
import pytest

from backstory_client import Client, ConnectionFailedError
from tests.support.api import assistant, user
from tests.support.client import calls_tool, contents, faulty_network, history
from tests.support.frameworks import VET, AgentsChat, LangGraphChat, StrandsChat, without_memory
from tests.support.provider import Http

pytestmark = pytest.mark.filterwarnings(
    "ignore:The conversation_manager parameter is deprecated", "ignore:context_window"
)


def test_openai_agents_keeps_its_history_and_uses_the_tools(client):
    from agents import Agent, Runner, SQLiteSession
    from agents.testing import ScriptedModel, assistant_message, function_call

    from backstory_client.adapters.openai_agents import BackstorySession, memory_tools

    client.add(actor_id="u", turns=[user("My cat is called Miso")], wait=True)

    async def talk(session):
        steps = [function_call("memory_search", {"query": "cat", "limit": 1}, call_id="c1"), assistant_message("Miso")]
        model = ScriptedModel([[step] for step in (*steps, assistant_message("Bye"))])
        agent = Agent(name="a", model=model, tools=memory_tools(client, actor_id="u"))
        for text in ("Name?", "Thanks"):
            await Runner.run(agent, text, session=session)
        seen = [model.last_call.input, *[await session.get_items(limit) for limit in (None, 2, 0)]]
        seen += [await session.pop_item(), await session.get_items()]
        await session.clear_session()
        return [*seen, await session.get_items(), await session.pop_item()]

    ours = asyncio.run(talk(BackstorySession(client, actor_id="v", session_id="s")))
    assert ours == asyncio.run(talk(SQLiteSession("s")))
    assert "My cat is called Miso" in str(ours[0])


def test_openai_agents_gets_valid_input_after_an_erasure(client):
    from backstory_client.adapters.openai_agents import BackstorySession

    session = BackstorySession(client, actor_id="u", session_id="s")
    thought = {"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": "a secret"}]}
    intact = [user("Next"), thought | {"summary": []}, assistant("Fine", id="msg_2")]
    asyncio.run(session.add_items([user("Hi"), thought, assistant("Hello", id="msg_1"), *intact]))
    client.delete(actor_id="u", selector={"contains": "secret"}, reason="test")
    assert asyncio.run(session.get_items()) == [user("Hi"), assistant("Hello"), *intact]


def texts(request):
    return [text for _, text, *_ in without_memory(request)[1:]]


def test_openai_agents_may_encrypt_its_session(client, talker, loop):
    from agents.extensions.memory import EncryptedSession

    client.profile_set(actor_id="u", key="language", value="Welsh")
    chat = AgentsChat(client, loop)
    chat.start(lambda session: EncryptedSession("s", session, "a passphrase"))
    chat.say("A secret")
    chat.say("Go on")
    assert texts(talker.requests[-1]) == ["A secret", "Reply 1", "Go on"] and "Welsh" in str(talker.requests[-1])
    assert len(stored := history(client, "u", "s")) == 4 and "A secret" not in str(stored)


def test_openai_agents_sends_no_text_of_an_encrypted_streamed_run(client, loop, monkeypatch):
    from agents import Agent, RunConfig, Runner
    from agents.extensions.memory import EncryptedSession
    from agents.testing import ScriptedModel, assistant_message

    from backstory_client import wire
    from backstory_client.adapters.openai_agents import BackstorySession

    sent, encode = [], wire.encode
    monkeypatch.setattr(wire, "encode", lambda body: sent.append(body) or encode(body))
    agent = Agent(name="a", model=ScriptedModel([[assistant_message("Noted")], [assistant_message("Noted too")]]))
    session = BackstorySession(client, actor_id="u", session_id="s")
    config = RunConfig(call_model_input_filter=session.add_memory)

    async def say(text):
        run = Runner.run_streamed(agent, text, session=EncryptedSession("s", session, "a key"), run_config=config)
        async for _ in run.stream_events():
            pass

    loop.run(say("The first secret"))
    loop.run(say("The second secret"))
    assert len(history(client, "u", "s")) == 4
    requests = str([body for body in sent if "actor_id" in body])
    assert "max_tokens" in requests and " secret" not in requests


def test_openai_agents_gets_memory_in_a_streamed_run(client, loop):
    from agents import Agent, RunConfig, Runner
    from agents.testing import ScriptedModel, assistant_message

    from backstory_client.adapters.openai_agents import BackstorySession

    client.add(actor_id="u", turns=[user(VET)], wait=True)
    model, session = (
        ScriptedModel([[assistant_message("Weeds")]]),
        BackstorySession(client, actor_id="u", session_id="s"),
    )

    async def talk():
        options = {"session": session, "run_config": RunConfig(call_model_input_filter=session.add_memory)}
        async for _ in Runner.run_streamed(
            Agent(name="a", model=model), "What did the vet say?", **options
        ).stream_events():
            pass

    loop.run(talk())
    assert "dandelions" in str(model.last_call.input) and history(client, "u", "s")[0] == user("What did the vet say?")


def test_strands_resumes_a_session_of_its_own_or_in_another_shape(client, talker, loop):
    client.add(actor_id="u", session_id="s", turns=[user("Before"), assistant("Earlier")])
    StrandsChat(client, loop).say("One")
    assert texts(talker.requests[-1]) == ["Before", "Earlier", "One"] and len(history(client, "u", "s")) == 4
    client.session_clear(actor_id="u", session_id="s")
    first = StrandsChat(client, loop)
    first.say("And the weather?", photo=b"\x89PNG")
    first.say("And the weather?")
    second = StrandsChat(client, loop)
    second.say("Thanks")
    assert [message["content"] for message in second.agent.messages[:-2]] == [
        message["content"] for message in first.agent.messages
    ]
    assert len(history(client, "u", "s")) == len(second.agent.messages)


def test_strands_keeps_and_recalls_what_its_window_has_dropped(client, talker, loop):
    from strands.agent.conversation_manager import SlidingWindowConversationManager

    chat = StrandsChat(client, loop)
    chat.start(conversation_manager=SlidingWindowConversationManager(window_size=2))
    for text in (VET, "Nice day"):
        chat.say(text)
    contents(client, "u")
    chat.say("What did the vet say?")
    assert texts(talker.requests[-1]) == ["Nice day", "Reply 2", "What did the vet say?"]
    assert "dandelions" in str(talker.requests[-1]) and len(history(client, "u", "s")) == 6

    chat.agent.messages.clear()
    chat.say("A new chat")
    assert len(history(client, "u", "s")) == 2 and len(contents(client, "u")) == 8


def test_strands_does_not_keep_what_a_guardrail_redacts_or_a_summary_says(client, talker, loop):
    from strands.agent.conversation_manager import SummarizingConversationManager

    chat = StrandsChat(client, loop)
    chat.start(conversation_manager=SummarizingConversationManager(summary_ratio=0.5, preserve_recent_messages=2))
    chat.say("One")
    chat.say("Two")
    talker.replies.append("They counted")
    chat.agent.conversation_manager.reduce_context(chat.agent)
    stream = chat.agent.model.stream

    async def guarded(*args, **options):
        async for event in stream(*args, **options):
            yield event
        yield {"redactContent": {"redactUserContentMessage": "Blocked"}}

    chat.agent.model.stream = guarded
    chat.say("Something vile")
    assert texts(talker.requests[-1]) == ["They counted", "Two", "Reply 2", "Something vile"]
    assert contents(client, "u") == ["Blocked", "One", "Reply 1", "Reply 2", "Reply 4", "Two"]


def test_strands_keeps_the_words_that_a_context_manager_shortens_or_drops(client, talker, loop):
    from strands.context_manager import Offload

    chat = StrandsChat(client, loop)
    shortens = Offload.truncate("user_text", {"preview_tokens": 20}).when(context_utilization="1%", preserve_recent=1)
    chat.start(
        context_manager={
            "strategies": [shortens, Offload.truncate("*").when(context_utilization="1%", preserve_recent=2)]
        }
    )
    said = [f"Chapter {number}. " + "It rained on the beans. " * 400 for number in range(4)]
    for text in said:
        chat.say(text)
    assert len(str(chat.agent.messages)) < len(str(said))
    stored = [turn["content"] for turn in history(client, "u", "s")]
    assert stored == [[{"text": text}] for number in range(4) for text in (said[number], f"Reply {number + 1}")]


def test_strands_uses_the_tools(client, talker, loop):
    from backstory_client.adapters.strands import memory_tools

    chat = StrandsChat(client, loop)
    chat.agent.tool_registry.process_tools(memory_tools(client, actor_id="u"))
    talker.replies.append(calls_tool("profile_set", key="language", value="Welsh"))
    chat.say("Speak Welsh")
    assert client.profile_get(actor_id="u").entries[0].value == "Welsh" and "saved" in str(talker.requests[-1])


def test_strands_records_each_exchange_and_a_later_agent_is_reminded(client, chat_model):
    from strands import Agent
    from strands.memory import MemoryManager
    from strands.models.openai import OpenAIModel

    from backstory_client.adapters.strands import BackstoryStore

    store = BackstoryStore(client, actor_id="u", session_id="s")

    def new_agent():
        model = OpenAIModel(model_id=os.environ["MODEL"], stream=False)
        return Agent(model=model, memory_manager=MemoryManager([store], add_tool_config=True), callback_handler=None)

    chat_model.default = "Noted"
    for _ in range(2):
        new_agent()("My cat is called Miso")
    assert history(client, "u", "s") == [user("My cat is called Miso"), assistant("Noted")] * 2
    contents(client, "u")
    chat_model.replies.append(calls_tool("add_memory", entries=["Has a dog too"]))
    new_agent()("What is my pet's name?")
    assert "My cat is called Miso" in str(chat_model.requests[2]["messages"])
    assert "Has a dog too" in contents(client, "u")


def test_strands_is_not_given_the_reply_to_an_erased_turn(client):
    from backstory_client.adapters.strands import BackstoryStore

    turns = [user("going through chemo"), assistant("Sorry about your cancer treatment.")]
    client.add(actor_id="u", session_id="s", turns=turns, wait=True)
    store = BackstoryStore(client, actor_id="u")
    assert len(asyncio.run(store.search("cancer treatment"))) == 2
    client.delete(actor_id="u", selector={"contains": "chemo"}, reason="Asked to")
    assert asyncio.run(store.search("cancer treatment")) == []


def test_strands_may_send_messages_again_after_a_failure(client, stack):
    from strands.memory.types import AddMessagesContext

    from backstory_client.adapters.strands import BackstoryStore

    messages = [{"role": "user", "content": [{"text": "ok"}]}] * 3
    with faulty_network(stack.url, [None, "drop"]) as network:
        store = BackstoryStore(Client(network.url, stack.admin_key, max_retries=0), actor_id="u", session_id="s")
        with pytest.raises(ConnectionFailedError):
            asyncio.run(store.add_messages(messages[:2], AddMessagesContext([0, 1])))
        asyncio.run(store.add_messages(messages, AddMessagesContext([0, 1, 2])))
    assert history(client, "u", "s") == [user("ok")] * 3


def langgraph_agent(client, **options):
    from langchain.agents import create_agent

    from backstory_client.adapters.langgraph import BackstoryMiddleware, memory_tools

    middleware = [BackstoryMiddleware(client)] if client else []
    tools = memory_tools(client) if client else []
    return create_agent(
        f"openai:{os.environ['MODEL']}", tools, system_prompt="Be kind", middleware=middleware, **options
    )


def run_as(actor_id, thread_id):
    return {"configurable": {"actor_id": actor_id, "thread_id": thread_id}}


@pytest.mark.parametrize("checkpoints", [False, True])
def test_langgraph_records_each_turn_once_and_supplies_context(client, chat_model, checkpoints):
    from langgraph.checkpoint.memory import InMemorySaver

    agent = langgraph_agent(client, checkpointer=InMemorySaver() if checkpoints else None)
    chat_model.default = "Noted"
    chat_model.replies.append(calls_tool("profile_set", key="language", value="Welsh"))
    agent.invoke({"messages": [user("My cat is called Miso")]}, run_as("u", "one"))
    asyncio.run(agent.ainvoke({"messages": [user("Thanks")]}, run_as("u", "one")))
    roles = ["user", "assistant", "tool", "assistant", "user"]
    assert [turn["role"] for turn in history(client, "u", "one")] == [*roles, "assistant"]
    first, *rest = chat_model.requests[-1]["messages"]
    assert first["content"].startswith("Be kind") and [turn["role"] for turn in rest] == roles

    contents(client, "u")
    for actor_id, is_reminded in (("u", True), ("stranger", False)):
        agent.invoke({"messages": [user("What is my cat called?")]}, run_as(actor_id, f"two-{actor_id}"))
        prompt = str(chat_model.requests[-1]["messages"])
        assert ("Miso" in prompt, "Welsh" in prompt) == (is_reminded, is_reminded)


def test_langgraph_takes_over_a_thread_that_began_without_it(client, chat_model):
    from langgraph.checkpoint.memory import InMemorySaver

    saver, chat_model.default = InMemorySaver(), "Noted"
    langgraph_agent(None, checkpointer=saver).invoke({"messages": [user("Before")]}, run_as("u", "s"))
    langgraph_agent(client, checkpointer=saver).invoke({"messages": [user("After")]}, run_as("u", "s"))
    assert [turn["content"] for turn in history(client, "u", "s")] == ["Before", "Noted", "After", "Noted"]


def masks(keeping_ids):
    from langchain.agents.middleware import wrap_model_call

    def masked(message):
        content = message.content.replace("ann@example.com", "[REDACTED_EMAIL]")
        return type(message)(content, id=message.id if keeping_ids else None)

    return wrap_model_call(lambda request, call: call(request.override(messages=list(map(masked, request.messages)))))


@pytest.mark.parametrize("how", ["PIIMiddleware", "a mask", "a mask that drops ids"])
def test_langgraph_never_sends_the_service_what_earlier_middleware_redacts(client, talker, loop, how):
    from langchain.agents.middleware import PIIMiddleware

    chat = LangGraphChat(client, loop)
    chat.start(PIIMiddleware("email", apply_to_output=True) if how == "PIIMiddleware" else masks(how == "a mask"))
    talker.replies.append("Noted, ann@example.com" if how == "PIIMiddleware" else "Noted, [REDACTED_EMAIL]")
    chat.say("I am ann@example.com")
    chat.say("Thanks")
    said = ["I am [REDACTED_EMAIL]", "Noted, [REDACTED_EMAIL]", "Thanks"]
    assert texts(talker.requests[-1]) == said and contents(client, "u") == sorted([*said, "Reply 2"])
    assert len(client.status(actor_id="u").events) == 4


@pytest.mark.parametrize("how", ["summary", "window"])
def test_langgraph_keeps_what_a_run_trims_and_no_summary_of_it(client, talker, loop, how):
    from langchain.agents.middleware import SummarizationMiddleware, before_model
    from langchain_core.language_models import FakeListChatModel
    from langchain_core.messages import RemoveMessage

    summarises = SummarizationMiddleware(
        FakeListChatModel(responses=["Gist"]), trigger=("messages", 3), keep=("messages", 1)
    )
    trims = before_model(
        lambda state, runtime: {"messages": [RemoveMessage(one.id) for one in state["messages"][1:-1]]}
    )
    chat = LangGraphChat(client, loop)
    chat.start(summarises if how == "summary" else trims)
    for text in ("One", "Two", "Three"):
        chat.say(text)
    first, last = texts(talker.requests[-1])
    assert first.endswith("Gist" if how == "summary" else "One") and last == "Three"
    said = [turn["content"] for turn in history(client, "u", "s")]
    assert said == ["One", "Reply 1", "Two", "Reply 2", "Three", "Reply 3"]


def test_langgraph_without_a_checkpointer_retries_a_failed_call_and_takes_a_history_that_is_sent_again(
    client, talker, loop
):
    chat = LangGraphChat(client, loop)
    chat.start(checkpoints=False)
    chat.invoke({"messages": [{"role": "system", "content": "Be brief"}, user("One")]})
    talker.replies.append(Http(400))
    with pytest.raises(openai.BadRequestError):
        chat.say("Two")
    chat.say("Two")
    assert texts(talker.requests[-1]) == ["One", "Reply 1", "Two"] and "Be brief" in str(talker.requests[-1])
    chat.invoke({"messages": [user("Two"), assistant("Reply 3"), user("One")]})
    assert texts(talker.requests[-1]) == ["Two", "Reply 3", "One"]
    said = [turn["content"] for turn in history(client, "u", "s")]
    assert said == ["Be brief", "One", "Reply 1", "Two", "Reply 3", "One", "Reply 4"]


def test_langgraph_keeps_the_dates_of_the_turns_after_a_redacted_one(client, talker, loop):
    chat = LangGraphChat(client, loop)
    chat.say("My card is 4111")
    before = [item.occurred_at for item in client.iter_messages(actor_id="u", session_id="s")]
    chat.redact(0, "My card is REDACTED")
    chat.say("Thanks")
    assert [item.occurred_at for item in client.iter_messages(actor_id="u", session_id="s")][:2] == before
