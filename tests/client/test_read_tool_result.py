"""A model reads back a tool result that a prompt has shortened."""

import json
import re

import pytest

from backstory_client.tools import MemoryTools
from tests.support.api import user
from tests.support.shapes import SHAPES
from tests.support.turns import calls, result

S = {"actor_id": "u", "session_id": "s"}


def read(client, number, **arguments):
    return json.loads(MemoryTools(client, **S).call("read_tool_result", {"result": number, **arguments}).text)


def test_a_stub_of_a_compacted_loop_leads_to_the_whole_result_until_that_is_erased(client):
    log = "ログの行です。🙂" * 500 + "The code is ZX-81." + "A line of the log. " * 500
    turns = [user("Find the code."), calls("c0"), result("c0", log)]
    for number in range(1, 9):
        turns += [calls(f"c{number}"), result(f"c{number}", "A routine line. " * 200)]
    prompt = json.dumps(client.context(**S, turns=turns, max_tokens=4000).messages)
    assert "ZX-81" not in prompt

    number = int(re.search(r"\[result (\d+)]", prompt)[1])
    pages = [read(client, number)]
    while pages[-1]["next_offset"]:
        pages.append(read(client, number, offset=pages[-1]["next_offset"]))
    assert "".join(page["text"] for page in pages) == log
    assert max(len(page["text"].encode()) for page in pages) <= 10_000 and len(pages) == 3

    client.delete(actor_id="u", selector={"contains": "ZX-81"}, reason="test")
    assert read(client, number) == {"erased": True}
    assert all("no tool result" in read(client, other)["error"] for other in (1, 999))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_result_of_any_shape_reads_as_plain_text(client, shape):
    client.add(**S, turns=SHAPES[shape])
    text = "\n".join(read(client, seq).get("text", "") for seq in range(1, len(SHAPES[shape]) + 1))
    assert re.sub(r"\[call c\d]", "", text).split() == ["4", "degrees", "17", "degrees"]


def test_it_is_offered_only_with_a_session(client):
    assert MemoryTools(client, **S, read_only=True).has("read_tool_result")
    assert not MemoryTools(client, "u").has("read_tool_result")
