"""A long tool loop keeps its task, with no chat model."""

import base64
import json
import random

import pytest

from tests.support.api import assistant, user
from tests.support.loop import Loop, S, text_in
from tests.support.model_input import FORMATS, check_input
from tests.support.turns import calls, result

TICKET = " ".join(f"Step {n}: check that invoice {n} is rounded to the cent." for n in range(60)) + " Do not deploy."
FAILURE = (
    "Running migrations\n" + "applied one\n" * 80 + "psycopg.errors.UndefinedColumn: no invoices.vat\nError: exit 1"
)
NOTE = "Key finding: the rounding happens twice, once in tax.py and once more in totals.py, so I will fix totals.py."


def source(number, lines=60):
    return "\n".join(f"def step_{number}_{line}(amount): return round(amount * {line}, 2)" for line in range(lines))


def routine(first, count, lines=60):
    steps = (
        (calls(f"c{n}", arguments=json.dumps({"path": f"f{n}.py"})), result(f"c{n}", source(n, lines)))
        for n in range(first, first + count)
    )
    return [turn for step in steps for turn in step]


def test_a_loop_that_outgrows_its_budget_keeps_its_ticket_its_notes_and_its_failures(api):
    loop = Loop(api, max_tokens=6000)
    loop.say("hi")
    loop.say(TICKET, reply=None)
    loop.use_tool("make migrate", FAILURE)
    loop.use_tool("cat tax.py", source(0, 20), note=NOTE)
    for number in range(1, 70):
        if number == 40:
            loop.reply("Shall I go on?")
            loop.say("ok continue", reply=None)
        text = text_in(loop.use_tool(f"cat f{number}.py", source(number, 20)))
        assert all(kept in text for kept in (TICKET, NOTE, "make migrate", "no invoices.vat", f"step_{number}_10("))
    assert 3 <= loop.epochs <= 16 and min(prompt["usage"]["total"] for prompt in loop.prompts[15:]) > 3000


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("count", [150, 1500])
def test_so_does_a_session_that_was_stored_before_its_first_prompt(api, format_, count):
    start = [user("hi"), assistant("Hello"), user(TICKET), calls("a", arguments='"make migrate"'), result("a", FAILURE)]
    turns = [*start, assistant(NOTE), *routine(0, count, 60 if count == 150 else 6)]
    for first in range(0, len(turns), 1000):
        api.add(**S, turns=turns[first : first + 1000])
    prompt = Loop(api, format=format_).send()
    kept = (TICKET, *((NOTE, "make migrate", "no invoices.vat") if count == 150 else ()), f"step_{count - 1}_3(")
    assert all(text in text_in(prompt) for text in kept) and prompt["usage"]["total"] > 16_000


@pytest.mark.parametrize("at_once", [False, True])
def test_a_log_larger_than_the_budget_is_clipped_and_the_rest_stays(api, at_once):
    log = "".join(f"test_case_{n} PASSED\n" for n in range(20_000)) + "1 failed, 19999 passed"
    steps = [("cat a.py", source(1)), ("pytest", log), ("git status", "nothing to commit")]
    loop = Loop(api)
    if at_once:
        turns = (
            (calls(f"c{n}", arguments=json.dumps(step[0])), result(f"c{n}", step[1])) for n, step in enumerate(steps)
        )
        loop.send(user("Fix the test"), *(turn for pair in turns for turn in pair))
    else:
        loop.say("Fix the test", reply=None)
        for step in steps:
            loop.use_tool(*step)
    text = text_in(loop.prompt)
    assert all(kept in text for kept in ("Fix the test", "step_1_30(", "1 failed, 19999 passed", "nothing to commit"))
    assert "[result 5]" in text and loop.epochs == 1


def test_a_stub_names_the_message_that_holds_the_whole_and_keeps_its_call(api):
    written = calls("w", arguments=json.dumps({"path": "big.py", "content": source(0)}))
    prompt = Loop(api, format="chat", max_tokens=4000).send(user("Go"), written, result("w", source(0)), *routine(1, 8))
    _, call, stub, *_ = prompt["messages"]
    assert json.loads(call["tool_calls"][0]["function"]["arguments"])["path"] == "big.py"
    assert stub["content"].endswith("[result 3]") and len(json.dumps([call, stub])) < 800
    assert api.get_messages(**S, after_seq=2, limit=1)["messages"][0]["message"]["content"] == source(0)


def test_with_loop_tokens_a_task_is_compacted_only_at_the_next_question(api):
    loop = Loop(api, max_tokens=2000, loop_tokens=20_000)
    loop.say("Read them all", reply=None)
    for number in range(6):
        loop.use_tool("cat", source(number))
    assert loop.epochs == 1 and loop.prompt["usage"]["total"] > 4000
    loop.reply("Done")
    assert loop.say("Thanks")["usage"]["total"] <= 2000


def test_bedrock_gets_the_newest_five_documents(api):
    loop = Loop(api, format="bedrock")
    for number in range(7):
        document = {"format": "txt", "name": f"file {number}", "source": {"bytes": "aGk="}}
        loop.send(user([{"text": "Read this"}, {"document": document}]))
        loop.reply("Read")
    names = [
        part["document"]["name"] for turn in loop.prompt["messages"] for part in turn["content"] if "document" in part
    ]
    assert names == [f"file {number}" for number in range(2, 7)] and "documents" in str(loop.prompt["warnings"])


def test_a_message_does_not_end_in_thinking_when_its_call_has_no_result(api):
    thought = {"type": "thinking", "thinking": "Hm", "signature": "x"}
    call = {"type": "tool_use", "id": "t1", "name": "f", "input": {}}
    turns = [user("Hi"), assistant([{"type": "text", "text": "Wait"}, thought, call]), user("Never mind")]
    prompt = api.context(**S, turns=turns, format="anthropic", max_tokens=1000)
    check_input(prompt["messages"], "anthropic", prompt["system"])
    assert prompt["messages"][1] == assistant([{"type": "text", "text": "Wait"}])


def test_a_prompt_fits_a_response_whatever_its_budget(api):
    for key in range(4):
        api.profile_set(actor_id="u", key=f"k{key}", value="word " * 12_200)
    for number in range(6):
        photo = base64.b64encode(random.Random(number).randbytes(620_000)).decode()
        turn = user([{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{photo}"}}])
        response = api.call("context", **S, turns=[turn], max_tokens=1_000_000)
        assert response.status == 200 and len(json.dumps(response.body.decode())) < 6_000_000
    assert photo in response.body.decode()


@pytest.mark.parametrize("format_", ["chat", "responses", "ai-sdk"])
def test_a_cut_never_leaves_the_assistant_first(api, format_):
    turns = [turn for n in range(6) for turn in (user(f"Question {n}. " + "And why? " * 60), assistant(f"Answer {n}."))]
    api.add(**S, turns=[*turns, user("Thanks")])
    prompt = api.context(**S, format=format_, max_tokens=150, strategy="truncate")
    assert [message["role"] for message in prompt["messages"]] == ["user", "assistant", "user"]
    assert "[start]" in text_in(prompt) and prompt["usage"]["total"] <= 150
