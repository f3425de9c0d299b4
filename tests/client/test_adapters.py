"""Each framework's real runner, with a scripted model. They are slow to import, so each test imports its own."""

import asyncio
import os

import pytest

from backstory_client import Client, ConnectionFailedError
from tests.support.api import assistant, user
from tests.support.client import calls_tool, contents, faulty_network, history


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
    assert first["content"] == "Be kind" and [turn["role"] for turn in rest if turn["role"] != "system"] == roles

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
