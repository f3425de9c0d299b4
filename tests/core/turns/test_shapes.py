"""Turns in every vendor's shape, and prompts in every format."""

import json
import re

import pytest

from tests.support import shapes
from tests.support.api import assistant, process, user
from tests.support.erasing import erase, remembered
from tests.support.model_input import FORMATS, check_input
from tests.support.shapes import ANSWER, ASIDE, ENVELOPE, PNG, QUESTION, SHAPES, SIGNATURE, THOUGHT, text
from tests.support.turns import call_item, calls, output_item, result, small_talk, turns_of

S = {"actor_id": "u", "session_id": "s"}
each_shape = pytest.mark.parametrize("shape", SHAPES)
IMAGE = shapes.ANTHROPIC[0]["content"][1]


def prompt(api, format_, max_tokens=20_000, strategy="truncate", **request):
    built = api.context(**S | request, format=format_, max_tokens=max_tokens, strategy=strategy)
    check_input(built["messages"], format_, built["system"])
    assert built["usage"]["total"] <= max_tokens
    return built


def warnings(answer):
    return {warning["code"]: warning["message"] for warning in answer["warnings"]}


def tool_use(call_id, **fields):
    return {"type": "tool_use", "id": call_id, "name": "weather", "input": {}} | fields


def tool_result(call_id, content="4 degrees", **fields):
    return {"type": "tool_result", "tool_use_id": call_id, "content": content} | fields


@each_shape
def test_one_conversation_has_the_same_content_in_every_format(api, shape):
    assert api.add(**S, turns=SHAPES[shape])["warnings"] == []
    assert turns_of(api.session_get(**S)["items"]) == SHAPES[shape]
    said = [QUESTION, PNG, ASIDE, "c1", "Oslo", "c2", "Lisbon", "c1", "4 degrees", "c2", "17 degrees", ANSWER]
    pattern = "|".join(map(re.escape, sorted(said, key=len, reverse=True)))
    for format_ in FORMATS:
        built = prompt(api, format_)
        written = json.dumps(built["messages"]).replace("fc_c", "fc_")
        assert re.findall(pattern, written) == said
        if format_ == shape.replace("ui", "ai-sdk"):
            assert built["messages"] == SHAPES[format_] or (shape == "ui" and THOUGHT in written)
            # As in the SDK, both results of a UI message get their calls' metadata.
            signatures = json.dumps(SHAPES[shape]).count(SIGNATURE) + 2 * (shape == "ui")
            assert written.count(SIGNATURE) == signatures and not built["warnings"]
        else:
            assert THOUGHT not in written and SIGNATURE not in written
            assert warnings(built) == {"content_omitted": "Left out of the prompt: reasoning"}


@each_shape
def test_no_reasoning_is_remembered_and_no_result_is_summarised(api, shape):
    api.remember("u", *SHAPES[shape], session_id="s")
    said = [memory for memory in remembered(api) if "degrees" not in memory]
    assert sorted("\n".join(said).splitlines()) == [ASIDE, QUESTION, ANSWER]
    assert api.search(actor_id="u", query="shellfish")["results"][0]["role"] == "user"
    summary = api.session_end(**S)["handoff"]["summary"]
    assert "user: I am allergic to shellfish." in summary and "degrees" not in summary


@each_shape
def test_a_model_that_summarises_sees_calls_and_results_as_such(api, model, shape):
    model.default = lambda _: "A summary."
    api = api.new_namespace(model_spec={"llm": model.name})
    api.add(**S, turns=[*SHAPES[shape], *small_talk(20)])
    api.session_get(**S, limit_chars=600)
    lines = json.loads(model.requests[0]["messages"][-1]["content"].rpartition("\n")[0])["turns"]
    assert "calls weather with" in str(lines) and THOUGHT not in str(lines) and PNG not in str(lines)
    assert [line.split()[1] for line in lines if "17 degrees" in line] == ["assistant:" if shape == "ui" else "tool:"]


@pytest.mark.parametrize("shape", ["anthropic", "bedrock", "ai-sdk"])
def test_no_cut_parts_calls_from_their_results(api, shape):
    api.add(**S, turns=SHAPES[shape])
    kept = {len(turns_of(api.session_get(**S, limit_chars=limit)["items"])) for limit in range(20, 180, 10)}
    assert kept == {1, 3, 4}


@each_shape
def test_erased_turns_leave_placeholders_that_keep_every_prompt_valid(api, shape):
    for message_id in api.add(**S, turns=SHAPES[shape])["message_ids"]:
        api.delete(actor_id="u", selector={"message_ids": [message_id]}, reason="test")
        written = [json.dumps(prompt(api, format_)["messages"]) for format_ in FORMATS]
    assert all(one.count('"c2"') == (0 if shape == "ui" else 2) for one in written)
    left = turns_of(api.session_get(**S)["items"])
    assert not re.search("shellfish|Oslo|degrees|weather|harbours|iVBOR|U0lH", json.dumps(left))
    if shape in ("anthropic", "bedrock", "ai-sdk"):
        check_input(left, shape, [])


def test_contains_finds_text_in_every_shape_and_passes_over_the_format(api):
    tracked = user("Hi", tracking_id="c2", tracking_follows="c2")
    api.add(actor_id="u", turns=[ENVELOPE, tracked, *(turn for turns in SHAPES.values() for turn in turns)])

    def found(phrase):
        return api.delete(actor_id="u", selector={"contains": phrase}, reason="test", dry_run=True)["deleted"][
            "messages"
        ]

    assert {found(phrase) for phrase in ("shellfish", "harbours", "Oslo", "17 degrees")} == {len(SHAPES)}
    labels = ["tool", "content", "text", "type", "image", "png", "google", "signature", "step", "state", "output"]
    assert [phrase for phrase in (PNG[:9], SIGNATURE, "c2", "sealed", "payload", *labels) if found(phrase)] == []


def test_a_tools_data_is_text_however_much_it_looks_like_a_format(api):
    data = {"type": "file", "data": "123-45-6789"}
    part = {"type": "tool-result", "toolCallId": "c", "toolName": "f"}
    turns = [
        user([{"toolResult": {"toolUseId": "c", "content": [{"json": data}]}}]),
        {"role": "tool", "content": [part | {"output": {"type": "json", "value": data}}]},
        {"role": "assistant", "parts": [{"type": "tool-f", "toolCallId": "c", "state": "done", "output": data}]},
        {"role": "assistant", "parts": [{"type": "data-file", "data": data}]},
        user([{"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "123-45-6789"}}]),
        user([{"type": "file", "mediaType": "text/plain", "data": {"type": "text", "text": "123-45-6789"}}]),
        user([text("hi") | {"providerOptions": {"acme": {"note": "123-45-6789"}}}]),
    ]
    api.add(actor_id="u", turns=turns)
    assert erase(api, {"contains": "123-45-6789"}) == {"messages": len(turns)}


@pytest.mark.parametrize("format_", FORMATS)
def test_there_is_one_system_message_and_memories_go_with_the_last_question(api, format_):
    api.remember("u", "Which tea helps me sleep?", assistant("Try chamomile tea."), session_id="before")
    api.profile_set(actor_id="u", key="allergy", value="penicillin")
    turns = [
        {"role": "system", "content": "Be a nurse."},
        assistant("Hello."),
        {"role": "developer", "content": "Be brief."},
    ]
    api.add(**S, turns=[*turns, user("What was that tea for sleep?"), *shapes.ANTHROPIC[1:3]])
    built = prompt(api, format_, strategy="retrieval")
    memory, messages = built["memory"], built["messages"]
    assert "penicillin" in memory["system"] and "chamomile" in memory["recalled"]
    system = built["system"] or messages.pop(0)["content"]
    expected = f"Be a nurse.\n\n{memory['system']}\n\nBe brief."
    assert system == ([{"text": expected}] if format_ == "bedrock" else expected)
    (asking,) = (message for message in messages if "chamomile" in str(message))
    assert asking["role"] == "user" and re.search("</memories>.*What was that tea", str(asking))


def test_without_a_users_turn_memories_go_with_the_system_prompt(api):
    api.remember("u", "Which tea helps me sleep?", assistant("Try chamomile tea."), session_id="before")
    built = prompt(api, "anthropic", strategy="retrieval", query="tea for sleep")
    assert built["messages"] == [] and "Which tea" in built["system"]
    assert [prompt(api, format_)["system"] for format_ in FORMATS] == [None, None, "", [], []]


def test_a_tools_image_is_shown_where_the_format_allows(api):
    api.add(**S, turns=[user("Look."), assistant([tool_use("c1")]), user([tool_result("c1", [text("Here."), IMAGE])])])
    for format_ in FORMATS[1:]:
        built = prompt(api, format_)
        assert PNG in json.dumps(built["messages"][-1]) and built["usage"]["total"] > 1600 and not built["warnings"]
    built = prompt(api, "chat")
    assert (
        built["messages"][-1]["content"] == "Here.\n[image omitted]"
        and "an image" in warnings(built)["content_omitted"]
    )


def test_a_file_without_a_name_gets_one_of_its_type(api):
    files = [{"type": "file", "mediaType": kind, "data": "AAAA"} for kind in ("text/csv", "application/pdf")]
    (message,) = prompt(api, "responses", turns=[user(files)])["messages"]
    assert [part["filename"] for part in message["content"]] == ["document.csv", "document.pdf"]


def test_words_beside_results_are_the_users_and_errors_stay_errors(api):
    mixed = user([text("I live in Bergen."), tool_result("c1", "No such city.", is_error=True)])
    api.remember("u", user("Weather?"), assistant([tool_use("c1")]), mixed, session_id="s")
    assert remembered(api) == ["I live in Bergen.", "No such city.", "Weather?"]
    assert prompt(api, "anthropic")["messages"][-1] == user(mixed["content"][::-1])
    assert prompt(api, "bedrock")["messages"][-1]["content"][0]["toolResult"]["status"] == "error"
    assert prompt(api, "ai-sdk")["messages"][-2]["content"][0]["output"]["type"] == "error-text"


@pytest.mark.parametrize("answer", [result("c1"), output_item("c1") | {"type": "local_shell_call_output", "id": "o"}])
def test_a_call_of_a_providers_tool_is_a_tool_exchange_in_other_formats(api, answer):
    call = {"type": "local_shell_call", "call_id": "c1", "action": {"type": "exec", "command": ["ls"]}}
    api.add(**S, turns=[user("List it."), call, answer])
    for format_ in set(FORMATS) - ({"responses"} if "type" in answer else set()):
        assert re.search("local_shell.*ls.*4 degrees", json.dumps(prompt(api, format_)["messages"]))


def test_anthropics_reply_can_be_added_whole_and_its_own_tools_go_back_only_to_it(api):
    search = {"type": "server_tool_use", "id": "srv_1", "name": "web_search", "input": {"query": "tides"}}
    found = {"type": "web_search_tool_result", "tool_use_id": "srv_1", "content": []}
    content = [search | {"caller": None}, found, text("High at six.") | {"citations": None}]
    asked = user([text("Tides?") | {"cache_control": {"type": "ephemeral"}}])
    api.add(**S, turns=[asked, assistant(content, type="message", id="msg_01", model="claude", stop_reason="end_turn")])
    expected = [asked, assistant([search, found, text("High at six.")])]
    assert prompt(api, "anthropic")["messages"] == expected
    built = prompt(api, "responses")
    assert built["messages"][-1] == assistant("High at six.") and "own tool" in warnings(built)["content_omitted"]


@pytest.mark.parametrize("shape", ["chat", "anthropic", "bedrock", "ai-sdk"])
def test_reasoning_outlasts_the_shortening_of_a_long_result(api, shape):
    api.add(**S, turns=json.loads(json.dumps(SHAPES[shape][1:-1]).replace("17 degrees", "warm " * 5000)))
    built = prompt(api, shape, 600)
    assert "turn_truncated" in warnings(built) and re.search(f"{THOUGHT}.*{SIGNATURE}", json.dumps(built["messages"]))


@pytest.mark.parametrize(
    "arguments", ["", "[1]", "not json", '{"a": NaN}', '{"a": 1e999}', '{"a":' * 900 + "1" + "}" * 900]
)
def test_reused_ids_and_odd_arguments_are_made_acceptable(api, arguments):
    exchange = [calls("f.x:0", arguments=arguments), result("f.x:0", ""), call_item("call1"), output_item("call1")]
    api.add(**S, turns=exchange * 2)
    for format_ in FORMATS:
        assert json.dumps(prompt(api, format_)["messages"]).count("4 degrees") == 2


def test_content_in_no_known_shape_is_stored_with_a_warning(api):
    turns = [user("Hi"), user([{"hologram": "x"}]), {"type": "my_note"}, {"role": "assistant", "parts": "x"}]
    built = prompt(api, "chat", turns=turns)
    assert warnings(built)["unknown_content"].endswith("turns[1], turns[2], turns[3]")
    assert "no known shape" in warnings(built)["content_omitted"]
    assert built["messages"] == [user("Hi"), user([text("[attachment omitted]")])]
    assert "role" in api.refused(400, "add", **S, turns=[{"text": "Hi"}])


def test_encrypted_turns_come_back_as_they_were_and_are_not_indexed(api):
    added = api.remember("u", ENVELOPE, ENVELOPE, session_id="s")
    assert added["warnings"] == [] and api.event(added)["status"] == "SKIPPED"
    assert api.session_pop(**S)["message"]["message"] == ENVELOPE
    assert turns_of(api.session_get(**S)["items"]) == [ENVELOPE]
    assert "encrypted" in warnings(prompt(api, "responses"))["content_omitted"]


def test_turns_that_an_earlier_release_could_not_read_are_found_after_reprocess(api, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("backstory.memories.turns.memorable_text", lambda turn: "")
        added = api.remember("u", shapes.BEDROCK[0])
    assert api.event(added)["status"] == "SKIPPED"
    api.reprocess(stages=["index"])
    process()
    assert api.event(added)["status"] == "READY"
    assert api.search(actor_id="u", query="seafood allergy")["results"][0]["content"] == QUESTION
