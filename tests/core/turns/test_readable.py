"""Every vendor's turns, as a person reads them."""

import pytest

from backstory.turns.readable import readable
from tests.support.api import assistant, user
from tests.support.shapes import ANSWER, ENVELOPE, PNG, QUESTION, SHAPES, SIGNATURE

UI_TOOL = {"type": "tool-pay", "toolCallId": "c", "input": {}}
DENIED = {"type": "tool-result", "toolCallId": "c", "toolName": "pay", "output": {"type": "execution-denied"}}
FOUND = {"type": "search_result", "title": "Policy", "source": "s", "content": [{"type": "text", "text": "60 days"}]}
MCP_CALL = {"type": "mcp_call", "id": "m", "name": "weather", "arguments": "{}", "output": "Sunny"}


def parts_of(*turns):
    parts = [part for turn in turns for part in readable(turn)["parts"]]
    return [" ".join(filter(None, [part["kind"], part.get("name"), part["text"]])) for part in parts]


@pytest.mark.parametrize("turns", SHAPES.values(), ids=SHAPES)
def test_a_conversation_reads_alike_in_every_shape(turns):
    parts = parts_of(*turns)
    assert f"text {QUESTION}" in parts and parts[-1] == f"text {ANSWER}"
    assert sum(part.startswith("call weather") for part in parts) == 2
    assert sum(part.startswith("result") and "degrees" in part for part in parts) == 2
    assert PNG not in str(parts) and SIGNATURE not in str(parts)


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (user([{"guardContent": {"text": {"text": "Is it safe?"}}}]), ["text Is it safe?"]),
        (assistant([{"citationsContent": {"content": [{"text": "It is."}], "citations": []}}]), ["text It is."]),
        (user([FOUND]), ["attachment Policy 60 days"]),
        (user([{"toolResult": {"toolUseId": "c", "content": [{"text": "No"}], "status": "error"}}]), ["error No"]),
        (assistant([{"type": "server_tool_use", "id": "s", "name": "web", "input": {}}]), ["call web {}"]),
        (MCP_CALL, ["call weather {}", "result weather Sunny"]),
        ({"type": "mcp_approval_response", "approval_request_id": "a", "approve": False}, ['denied {"approve":false}']),
        (assistant(None, function_call={"name": "weather", "arguments": "{}"}), ["call weather {}"]),
        ({"role": "assistant", "parts": [{"type": "source-url", "url": "u", "title": "Atlas"}]}, ["source Atlas u"]),
        (assistant([{"type": "tool-approval-request", "approvalId": "a"}]), ["approval Requested"]),
        ({"role": "tool", "content": [{"type": "tool-approval-response", "approved": True}]}, ["approval Granted"]),
        (
            {"role": "tool", "content": [{"type": "tool-approval-response", "approved": False, "reason": "Dear"}]},
            ["denied Dear"],
        ),
        ({"role": "tool", "content": [DENIED]}, ["denied The call was denied."]),
        (
            {"role": "assistant", "parts": [UI_TOOL | {"state": "output-denied"}]},
            ["call pay {}", "denied The call was denied."],
        ),
        (
            {"role": "assistant", "parts": [UI_TOOL | {"state": "approval-requested"}]},
            ["call pay {}", "approval Requested"],
        ),
        ({"type": "novelty"}, ['other novelty {"type":"novelty"}']),
        (ENVELOPE, ["other an encrypted turn [not readable]"]),
    ],
)
def test_rarer_blocks_are_read_too(turn, expected):
    assert parts_of(turn) == expected


def test_messages_and_prompts_can_be_asked_for_in_this_form(api):
    session = {"actor_id": "u", "session_id": "s"}
    api.profile_set(actor_id="u", key="city", value="Ghent")
    prompt = api.context(**session, turns=[user("Hello")], max_tokens=900, format="bedrock", readable=True)
    added = api.add(**session, turns=[assistant([{"text": "Hi"}])])
    hello = {"role": "user", "name": "", "parts": [{"kind": "text", "text": "Hello"}]}
    past = api.get_prompt(**session, seq=2, readable=True)
    assert prompt["messages"] == past["messages"] == [hello]
    assert prompt["system"] == past["system"] and '"Ghent"' in past["system"]
    assert api.get_messages(**session, readable=True)["messages"][0]["message"] == hello
    (reply,) = api.get_messages(actor_id="u", message_ids=added["message_ids"], readable=True)["messages"]
    assert reply["message"]["parts"] == [{"kind": "text", "text": "Hi"}]
    assert "readable" in api.refused(400, "get_messages", **session, readable=True, result_offset=0)
