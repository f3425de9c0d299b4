"""`wrap`, with the vendors' own SDKs, against APIs that enforce their rules."""

import json
from contextlib import suppress

import anthropic
import boto3
import openai
import pytest

from backstory_client import AsyncClient, Client, ConfigurationError, UnavailableError, wrap
from backstory_client.tools import MemoryTools
from tests.support.api import assistant, user
from tests.support.client import contents, faulty_network, history
from tests.support.frameworks import QUESTIONS, SCOPE, SYSTEM
from tests.support.provider import Http
from tests.support.vendor_apis import ENTRY, SAVE, assert_prompts_grow, messages_of

FORMATS = ["chat", "responses", "anthropic", "bedrock"]
CLAUDE = {"model": "m", "max_tokens": 100}


def bare(format_, is_async=False):
    if format_ == "bedrock":
        return boto3.client("bedrock-runtime")
    kinds = (
        (anthropic.Anthropic, anthropic.AsyncAnthropic)
        if format_ == "anthropic"
        else (openai.OpenAI, openai.AsyncOpenAI)
    )
    return kinds[is_async](max_retries=0)


def question(format_, text):
    return user([{"text": text}] if format_ == "bedrock" else text)


def ask(model, format_, messages, **more):
    """The reply's turns, as an application would keep them."""
    if format_ == "chat":
        messages = [{"role": "system", "content": SYSTEM}, *messages]
        return [model.chat.completions.create(model="m", messages=messages, **more).choices[0].message]
    if format_ == "responses":
        return model.responses.create(model="m", instructions=SYSTEM, input=messages, **more).output
    if format_ == "anthropic":
        return [assistant(model.messages.create(**CLAUDE, system=SYSTEM, messages=messages, **more).content)]
    return [model.converse(modelId="m", system=[{"text": SYSTEM}], messages=messages, **more)["output"]["message"]]


def result(format_, call_id, text):
    return {
        "chat": {"role": "tool", "tool_call_id": call_id, "content": text},
        "responses": {"type": "function_call_output", "call_id": call_id, "output": text},
        "anthropic": user([{"type": "tool_result", "tool_use_id": call_id, "content": text}]),
        "bedrock": user([{"toolResult": {"toolUseId": call_id, "content": [{"text": text}]}}]),
    }[format_]


def replies(client):
    return [text for text in contents(client, "u") if text.startswith("Reply")]


@pytest.mark.parametrize("sends", ["everything", "the new turn"])
@pytest.mark.parametrize("format_", FORMATS)
def test_a_returning_users_prompts_grow_and_each_takes_two_calls(client, returning, network, vendor, format_, sends):
    original = bare(format_)
    model, messages = wrap(original, memory=network.client, **SCOPE), []
    assert type(model) is type(original)
    for text in QUESTIONS:
        messages = [*(messages if sends == "everything" else ()), question(format_, text)]
        before = repr(messages)
        reply = ask(model, format_, messages)
        assert repr(messages) == before
        messages += reply
        if SAVE in text:
            messages.append(
                result(format_, "call_2", MemoryTools(client, actor_id="u").call("profile_set", ENTRY).text)
            )
            messages += ask(model, format_, messages)
    assert network.calls == ["context", "add"] * 4
    assert_prompts_grow(vendor.requests)
    last = json.dumps(vendor.requests[-1])
    assert all(text in last for text in (SYSTEM, "Welsh", "dandelions", "Reply 1", "pet"))
    stored = str(history(client, "u", "s"))
    assert [stored.count(text) for text in (*QUESTIONS, SYSTEM, "dandelions")] == [1, 1, 1, 0, 0]
    assert replies(client) == ["Reply 1", "Reply 3", "Reply 4"]
    ask(original, format_, [question(format_, "Unrecorded")])
    assert len(network.calls) == 8


@pytest.mark.parametrize("format_", FORMATS)
def test_a_prompt_stays_valid_when_it_is_cut_or_a_turn_is_erased(client, returning, vendor, format_):
    model, messages = wrap(bare(format_), memory=client, max_tokens=700, **SCOPE), []
    for number in range(8):
        messages.append(question(format_, f"Day {number} was wet{', Quibblewick' * (number == 5)}. " * 20))
        messages += ask(model, format_, messages)
        if number == 5:
            client.delete(actor_id="u", selector={"contains": "Quibblewick"}, reason="test")
    assert "Quibblewick" not in str([vendor.requests[6:], list(client.iter_records())])
    assert str(messages_of(vendor.requests[-1])).count("Day 0") < 20 and len(replies(client)) == 8


def events(model, format_, messages):
    if format_ == "bedrock":
        return model.converse_stream(modelId="m", messages=messages)["stream"]
    if format_ == "anthropic":
        return model.messages.create(**CLAUDE, messages=messages, stream=True)
    if format_ == "chat":
        return model.chat.completions.create(model="m", messages=messages, stream=True)
    return model.responses.create(model="m", input=messages, stream=True)


@pytest.mark.parametrize("format_", FORMATS)
def test_a_stream_is_stored_as_the_whole_answer_would_be_unless_it_stops_early(client, vendor, format_):
    def talk(session_id, call):
        vendor.requests.clear()
        model = wrap(bare(format_), memory=client, actor_id=session_id, session_id=session_id)
        for turn in (question(format_, SAVE), result(format_, "call_1", "Saved")):
            call(model, [turn])
        return history(client, session_id, session_id)

    def whole(model, messages):
        if format_ in ("chat", "responses"):
            return ask(model, format_, messages)
        return (
            model.messages.create(**CLAUDE, messages=messages)
            if format_ == "anthropic"
            else model.converse(modelId="m", messages=messages)
        )

    assert talk("streamed", lambda model, messages: list(events(model, format_, messages))) == talk("whole", whole)

    model = wrap(bare(format_), memory=client, **SCOPE)
    stream = events(model, format_, [question(format_, "Hi")])
    next(iter(stream))
    stream.close()
    vendor.breaks_off = True
    with suppress(openai.APIError, anthropic.APIError):
        list(events(model, format_, [question(format_, "Hi")]))
    assert history(client, "u", "s") == [question(format_, "Hi")]


HI = {"model": "m", "messages": [user("Hi")]}
HELPERS = {
    "chat": [
        lambda model: model.chat.completions.parse(**HI),
        lambda model: model.with_options(timeout=9).chat.completions.with_raw_response.create(**HI),
        lambda model: model.chat.completions.with_streaming_response.create(**HI),
        lambda model: model.chat.completions.with_raw_response.create(**HI, stream=True),
        lambda model: model.chat.completions.stream(**HI),
    ],
    "responses": [
        lambda model: model.responses.parse(model="m", input="Hi"),
        lambda model: model.responses.stream(model="m", input="Hi"),
        lambda model: model.responses.with_streaming_response.create(model="m", input="Hi", stream=True),
    ],
    "anthropic": [
        lambda model: model.messages.parse(**HI, max_tokens=9),
        lambda model: model.messages.stream(**HI, max_tokens=9),
        lambda model: model.copy(timeout=9).beta.messages.create(**HI, max_tokens=9),
        lambda model: model.beta.messages.stream(**HI, max_tokens=9),
        lambda model: model.messages.with_raw_response.create(**HI, max_tokens=9),
        lambda model: model.messages.with_raw_response.create(**HI, max_tokens=9, stream=True),
    ],
}


def use(answer):
    if hasattr(answer, "http_response"):
        use(answer.parse())
    elif hasattr(answer, "__next__"):
        list(answer)
    elif hasattr(answer, "__enter__"):
        with answer as opened:
            use(opened)


async def ause(answer):
    if hasattr(answer, "http_response"):
        await ause(answer.parse())
    elif hasattr(answer, "__anext__"):
        [_ async for _ in answer]
    elif hasattr(answer, "__aenter__"):
        async with answer as opened:
            await ause(opened)
    elif hasattr(answer, "__await__"):
        await ause(await answer)


@pytest.mark.parametrize("is_async", [False, True], ids=["blocking", "async"])
@pytest.mark.parametrize("format_", HELPERS)
def test_every_way_to_call_an_sdk_has_memory(client, returning, vendor, loop, format_, is_async):
    memory = AsyncClient() if is_async else client
    model = wrap(bare(format_, is_async), memory=memory, **SCOPE)
    for call in HELPERS[format_]:
        loop.run(ause(call(model))) if is_async else use(call(model))
    if is_async:
        loop.run(memory.close())
    assert replies(client) == [f"Reply {number + 1}" for number in range(len(HELPERS[format_]))]
    assert "Welsh" in str(vendor.requests[-1]) and "parsed" not in str(history(client, "u", "s"))
    assert_prompts_grow(vendor.requests)


@pytest.mark.parametrize("kept_by", [None, "app"])
def test_an_edited_question_is_undone_only_if_the_application_keeps_the_history(client, vendor, kept_by):
    model = wrap(bare("chat"), memory=client, history=kept_by, **SCOPE)
    first = [user("One"), *ask(model, "chat", [user("One")])]
    for text in ("Paris", "Rome", "Rome"):
        ask(model, "chat", [*first, user(text)])
    assert [turn["content"] for turn in history(client, "u", "s")] == ["One", "Reply 1", "Rome", "Reply 4"]
    assert ("Paris" in contents(client, "u")) == (kept_by is None)


def test_examples_before_a_new_turn_are_not_recorded(client, vendor):
    model = wrap(bare("chat"), memory=client, history="stored", **SCOPE)
    for text in ("One", "Two"):
        ask(model, "chat", [user("Example"), assistant("Answer"), user(text)])
    seen = [turn["content"] for turn in vendor.requests[-1]["messages"]]
    assert seen == [SYSTEM, "Example", "Answer", "One", "Reply 1", "Two"] and len(history(client, "u", "s")) == 4


def test_turns_that_the_provider_holds_are_not_sent_again(client, returning, vendor):
    model = wrap(bare("responses"), memory=client, **SCOPE)
    first = model.responses.create(model="m", input="Hello")
    model.responses.create(model="m", input=QUESTIONS[0], previous_response_id=first.id)
    [asked] = vendor.requests[-1]["input"]
    assert "dandelions" in asked["content"] and replies(client) == ["Reply 1", "Reply 2"]


def test_a_picture_in_a_stored_turn_reaches_bedrock_as_it_was(client, vendor):
    model = wrap(bare("bedrock"), memory=client, **SCOPE)
    ask(model, "bedrock", [user([{"text": "Look"}, {"image": {"format": "png", "source": {"bytes": b"\x89PNG"}}}])])
    ask(model, "bedrock", [question("bedrock", "Well?")])
    assert_prompts_grow(vendor.requests)


def test_a_call_may_go_on_while_the_service_is_away(client, stack, vendor):
    with faulty_network(stack.url, [Http(503)] * 3) as network:
        memory = Client(network.url, stack.admin_key, max_retries=0)
        with pytest.raises(UnavailableError):
            ask(wrap(bare("chat"), memory=memory, **SCOPE), "chat", [user("Never sent")])
        model = wrap(bare("chat"), memory=memory, fail_open=True, **SCOPE)
        ask(model, "chat", [user("One"), *ask(model, "chat", [user("One")]), user("Two")])
    assert [turn["content"] for turn in history(client, "u", "s")] == ["One", "Reply 1", "Two", "Reply 2"]


def test_a_mistake_is_named(client, vendor):
    for model, options, named in [
        (boto3.client("sqs"), {}, "not SQS"),
        (bare("chat"), {"memory": AsyncClient()}, "not an AsyncClient"),
        (bare("chat"), {"history": "whole"}, "stored"),
    ]:
        with pytest.raises(ConfigurationError, match=named):
            wrap(model, **SCOPE, **options)


@pytest.mark.parametrize("is_streamed", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("format_", FORMATS)
def test_pydantic_ai_takes_a_wrapped_client(client, returning, network, vendor, loop, format_, is_streamed):
    from pydantic_ai import Agent
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.anthropic import AnthropicProvider
    from pydantic_ai.providers.bedrock import BedrockProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    ours = wrap(bare(format_, is_async=True), memory=network.client, **SCOPE)
    model = {
        "chat": lambda: OpenAIChatModel(
            "gpt-6-luna", provider=OpenAIProvider(openai_client=ours), settings={"thinking": False}
        ),
        "responses": lambda: OpenAIResponsesModel("gpt-6-luna", provider=OpenAIProvider(openai_client=ours)),
        "anthropic": lambda: AnthropicModel("claude-sonnet-5-5", provider=AnthropicProvider(anthropic_client=ours)),
        "bedrock": lambda: BedrockConverseModel(
            "anthropic.claude-sonnet-5-5", provider=BedrockProvider(bedrock_client=ours)
        ),
    }[format_]()
    agent, messages = Agent(model, instructions=SYSTEM), []

    @agent.tool_plain
    def profile_set(key: str, value: str) -> str:
        return MemoryTools(client, actor_id="u").call("profile_set", {"key": key, "value": value}).text

    async def say(text):
        if not is_streamed:
            return (await agent.run(text, message_history=messages)).all_messages()
        async with agent.run_stream(text, message_history=messages) as run:
            await run.get_output()
        return run.all_messages()

    for text in QUESTIONS:
        messages = loop.run(say(text))
    assert network.calls == ["context", "add"] * 4 and replies(client) == ["Reply 1", "Reply 3", "Reply 4"]
    assert_prompts_grow(vendor.requests)
    assert "Welsh" in str(vendor.requests[-1]) and "dandelions" in str(vendor.requests[-1])
