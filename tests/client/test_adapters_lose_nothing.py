"""The adapters that follow a framework's own messages undo only what the application has taken back."""

from contextlib import contextmanager

import pytest

from backstory_client import Client, ConnectionFailedError, UnavailableError, wire
from tests.support.api import assistant, user
from tests.support.client import calls_tool, contents, faulty_network, history
from tests.support.frameworks import SCOPE, LangGraphChat, StrandsChat
from tests.support.provider import Http

each_framework = pytest.mark.parametrize("Chat", [LangGraphChat, StrandsChat])
THREE_EXCHANGES = ["One", "Reply 1", "Two", "Reply 2", "Three", "Reply 3"]


def said(client):
    texts = [turn["content"] for turn in history(client, "u", "s")]
    return [text if isinstance(text, str) else text[0]["text"] for text in texts]


@each_framework
def test_two_processes_may_take_turns_in_one_session(Chat, client, talker, loop):
    first, second = Chat(client, loop), Chat(client, loop)
    for chat, text in ((first, "One"), (second, "Two"), (first, "Three"), (second, "Four")):
        chat.say(text)
    assert said(client) == [*THREE_EXCHANGES, "Four", "Reply 4"]


@each_framework
@pytest.mark.parametrize("dropped", [slice(0, 2), slice(1, 3)], ids=["a window", "one that pins the first turn"])
def test_what_the_application_trims_between_runs_stays(Chat, client, talker, loop, dropped):
    chat = Chat(client, loop)
    chat.say("One")
    chat.say("Two")
    chat.remove(dropped)
    chat.say("Three")
    assert said(client) == THREE_EXCHANGES


def test_strands_may_rebuild_its_messages_without_their_ids(client, talker, loop):
    chat = StrandsChat(client, loop)
    chat.say("One")
    chat.say("Two")
    chat.agent.messages = [{"role": one["role"], "content": one["content"]} for one in chat.agent.messages[2:]]
    chat.say("Three")
    assert said(client) == THREE_EXCHANGES


def test_langgraph_keeps_the_steps_that_a_run_trims_and_undoes_those_that_are_replayed(client, talker, loop):
    from langchain.agents.middleware import before_model
    from langchain_core.messages import RemoveMessage

    chat = LangGraphChat(client, loop)
    chat.start(before_model(lambda state, _: {"messages": [RemoveMessage(one.id) for one in state["messages"][1:-2]]}))
    talker.replies += [calls_tool("weather", city=city) for city in ("Paris", "Rome")]
    chat.say("Go")
    chat.regenerate()
    assert [text for text in said(client) if text] == ["Go", "Dry in Paris", "Dry in Rome", "Reply 4"]


def test_langgraph_keeps_the_tool_results_that_context_editing_clears(client, talker, loop):
    from langchain.agents.middleware import ClearToolUsesEdit, ContextEditingMiddleware

    chat = LangGraphChat(client, loop)
    chat.say("And the weather?")
    saver = chat.agent.checkpointer
    chat.start(ContextEditingMiddleware(edits=[ClearToolUsesEdit(trigger=1, keep=0)]))
    chat.agent.checkpointer = saver
    chat.say("Thanks")
    assert "[cleared]" in str(talker.requests[-1]) and "Dry in Paris" in said(client)


@each_framework
def test_a_redaction_leaves_another_writers_turn_untouched(Chat, client, talker, loop):
    chat = Chat(client, loop)
    chat.say("My card is 4111")
    client.add(**SCOPE, turns=[user("A note")], metadata={"by": "staff"}, agent_id="desk", wait=True)
    (note,) = client.list_memories(actor_id="u", agent_id="desk").memories
    chat.redact(0, "My card is REDACTED")
    chat.say("Two")
    chat.say("Three")
    assert said(client) == ["My card is REDACTED", "Reply 1", "A note", *THREE_EXCHANGES[2:]]
    assert "4111" not in str(contents(client, "u")) and note in client.iter_memories(actor_id="u")


@contextmanager
def redacted(stack, loop):
    """A chat whose next run has a redaction to follow, its network, and that network's faults."""
    faults = []
    with faulty_network(stack.url, faults) as network:
        chat = LangGraphChat(Client(network.url, stack.admin_key, max_retries=0), loop)
        chat.say("4111")
        chat.say("Two")
        chat.redact(0, "One")
        yield chat, network, faults


@pytest.mark.parametrize(
    ("fault", "first"), [(Http(503), "4111"), ("drop", "One")], ids=["before the call", "its answer is lost"]
)
def test_an_outage_in_the_middle_of_a_redaction_loses_nothing(client, stack, talker, loop, fault, first):
    with redacted(stack, loop) as (chat, _, faults):
        faults.append(fault)
        with pytest.raises((UnavailableError, ConnectionFailedError)):
            chat.say("Three")
        assert said(client)[:4] == [first, *THREE_EXCHANGES[1:4]]
        chat.invoke(None)
    assert said(client) == THREE_EXCHANGES


def test_a_history_that_another_writer_has_rearranged_is_sent_whole(client, stack, talker, loop):
    with redacted(stack, loop) as (chat, network, _):
        chat.say("Three")
        client.session_pop(**SCOPE)
        client.add(**SCOPE, turns=[user("A note")])
        network.calls.clear()
        chat.say("Four")
    assert network.calls == ["context", "context", "add"]
    assert said(client) == [*THREE_EXCHANGES[:5], "A note", "Reply 3", "Four", "Reply 4"]


def test_a_history_that_is_too_large_for_a_request_goes_in_parts(client, stack, talker, loop, monkeypatch):
    monkeypatch.setattr(wire, "_BATCH_ITEMS", 2)
    with redacted(stack, loop) as (chat, network, faults):
        network.calls.clear()
        faults += [None, Http(503)]
        with pytest.raises(UnavailableError):
            chat.say("Three")
        assert said(client) == THREE_EXCHANGES[:4]
        chat.invoke(None)
    assert network.calls == ["add", "add", "add", "context", "add"] and said(client) == THREE_EXCHANGES


@each_framework
def test_a_session_without_tracking_ids_goes_on(Chat, client, talker, loop):
    """Version 0.1.0 stored none, while the framework kept its own copy."""
    client.add(**SCOPE, turns=[user("One"), assistant("Reply 1")])
    alone, chat = Chat(None, loop), Chat(client, loop)
    alone.say("One")
    if Chat is LangGraphChat:
        chat.agent.checkpointer = alone.agent.checkpointer
    else:
        chat.go_back(alone.mark())
    chat.say("Two")
    chat.say("Three")
    assert said(client) == THREE_EXCHANGES
