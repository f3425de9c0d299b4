"""Callers' cache marks, and those that `cache_breakpoints` adds."""

import json
import re

import pytest

from tests.support.api import assistant, user
from tests.support.loop import Loop, S
from tests.support.model_input import FORMATS

MARK = re.compile("cache_control|prompt_cache_breakpoint|cachePoint|cacheControl")
HOUR = {"type": "ephemeral", "ttl": "1h"}
MARKED = {
    "anthropic": lambda text: user([{"type": "text", "text": text, "cache_control": HOUR}]),
    "chat": lambda text: user([{"type": "text", "text": text, "prompt_cache_breakpoint": {"mode": "explicit"}}]),
    "responses": lambda text: user(
        [{"type": "input_text", "text": text, "prompt_cache_breakpoint": {"mode": "explicit"}}]
    ),
    "bedrock": lambda text: user([{"text": text}, {"cachePoint": {"type": "default"}}]),
    "ai-sdk": lambda text: user(
        [{"type": "text", "text": text}], providerOptions={"anthropic": {"cacheControl": HOUR}}
    ),
}


def is_marked(value):
    return bool(MARK.search(json.dumps(value)))


@pytest.mark.parametrize("format_", FORMATS)
def test_the_newest_two_of_a_callers_marks_survive(api, format_):
    loop = Loop(api, format=format_)
    for number in range(5):
        loop.send(MARKED[format_](f"Question {number}"))
        loop.reply("Answer")
    marked = list(filter(is_marked, loop.prompt["messages"]))
    assert marked == [MARKED[format_](f"Question {number}") for number in (3, 4)] and loop.epochs == 1


def test_a_mark_on_the_instructions_goes_to_the_end_of_the_head(api):
    api.profile_set(actor_id="u", key="units", value="metric")
    system = {"role": "system", "content": [{"type": "text", "text": "Be brief", "cache_control": HOUR}]}
    (block,) = api.context(**S, turns=[system, user("Hi"), assistant("Hi")], format="anthropic", max_tokens=999)[
        "system"
    ]
    assert block["cache_control"] == HOUR and block["text"].startswith("Be brief") and "metric" in block["text"]


@pytest.mark.parametrize("format_", FORMATS)
def test_cache_breakpoints_mark_the_head_and_the_end(api, format_):
    api.profile_set(actor_id="u", key="units", value="metric")
    loop = Loop(api, format=format_, cache_breakpoints=True)
    loop.say("One")
    loop.say("Two", reply=None)
    loop.use_tool("ls", "a.txt")
    for prompt in loop.prompts:
        head, *middle, last = [prompt["system"]] * (prompt["system"] is not None) + prompt["messages"]
        assert is_marked(last) and is_marked(head) == (format_ != "ai-sdk") and not is_marked(middle)
    assert loop.epochs == 1
