"""Reading the formats, without a service."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory_client import BadFileError
from backstory_client.importing import json_file
from backstory_client.importing.chatgpt_markers import as_shown
from backstory_client.importing.coding_logs import as_typed
from backstory_client.importing.entries import Entry, LeftOut, Problem
from backstory_client.importing.formats import read_file
from backstory_client.importing.sources import Source
from tests.support.api import assistant, user
from tests.support.client import SAMPLES


@pytest.fixture
def read(tmp_path):
    def read(content, name="file.json"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return list(read_file(Source.of_file(tmp_path / name)))

    return read


def essence(found):
    return [(item.turn, item.actor_id, item.session_id, item.metadata) for item in found if isinstance(item, Entry)]


def problems(found):
    return [f"{item.position}: {item.message}" for item in found if isinstance(item, Problem)]


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
        lambda text: text.strip().encode(),
    ],
    ids=["bom", "utf-16", "crlf", "blank lines", "no last newline"],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, name, save):
    clean = essence(read_file(Source.of_file(SAMPLES / name)))
    found = read(save((SAMPLES / name).read_text(encoding="utf-8")), name)
    assert clean and essence(found) == clean and not problems(found)


@pytest.mark.parametrize(
    "time",
    [
        1709285400,
        1709285400.0,
        "1709285400",
        1709285400000,
        1709285400 * 10**9,
        "2024-03-01T10:30:00+01:00",
        "2024-03-01 09:30",
    ],
)
def test_times_may_be_epochs_or_iso(read, time):
    (entry,) = read([user("a", created_at=time)])
    assert entry.turn == user("a", occurred_at=datetime(2024, 3, 1, 9, 30, tzinfo=UTC))


@pytest.mark.parametrize("time", ["01/02/2024", 12, True, 1e30, {}])
def test_an_unclear_time_is_reported_and_not_guessed(read, time):
    (problem,) = problems(read([user("a", timestamp=time)]))
    assert problem.startswith("record 1 (line 1): timestamp must be")


def test_bad_lines_are_reported_with_their_numbers_and_the_rest_is_read(read):
    lines = [b'{"role": "user", ', b"[1,", b"", b"7", b'{"type": "human"}']
    found = read(b"\n".join([*lines, b'{"messages": [null, {"role": "user", "content": "ok"}]}']), "a.jsonl")
    assert [problem.partition(":")[0] for problem in problems(found)] == [
        *("line 1", "line 2", "line 4", "line 5", "line 6, message 1")
    ]
    assert found[-1].turn == user("ok")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[\n{"role": "user", "content": "a"},\n{"role": "user", "content": "b', "line 3, record 2"),
        (b'[{"role": "user", "content": "a"}', "cut short"),
        ('[{"role": "user", "content": "café"}]'.encode("cp1252"), "save the file as UTF-8"),
        (b"PK\x03\x04...", "unpack"),
        (b"[" * 100_000, "nested too deeply"),
        (b"<html><body>My Activity", "export it again as JSON"),
    ],
    ids=["in a string", "after a record", "windows-1252", "zip", "deep", "html"],
)
def test_a_broken_file_names_the_cause(read, content, cause):
    with pytest.raises(BadFileError, match=cause):
        read(content)


JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
    | st.just("\ud83c"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(max_examples=30)
@given(st.lists(JSON_VALUES), st.integers(1, 40), st.sampled_from([None, 2]))
def test_an_array_reads_the_same_wherever_the_window_ends(tmp_path_factory, values, window, indent):
    path = tmp_path_factory.getbasetemp() / "array.json"
    path.write_text(json.dumps(values, indent=indent))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_file, "_CHUNK_CHARS", window)
        assert [record.value for record in json_file.read_records(Source.of_file(path))] == values


def test_a_conversation_lends_its_ids_time_and_metadata_to_its_messages(read):
    messages = [user("a", type="text"), assistant("b", timestamp="2024-01-02", metadata={"n": 1})]
    found = read({"id": 7, "user_id": "u", "created_at": "2024-01-01", "metadata": {"m": 0}, "messages": messages})
    assert essence(found) == [
        (user("a", occurred_at=datetime(2024, 1, 1, tzinfo=UTC)), "u", "7", {"m": 0}),
        (assistant("b", occurred_at=datetime(2024, 1, 2, tzinfo=UTC)), "u", "7", {"m": 0, "n": 1}),
    ]


@pytest.mark.parametrize("current_node", ["n6", None])
def test_chatgpt_gives_the_live_branch_and_counts_the_rest(read, current_node):
    (conversation,) = json.loads((SAMPLES / "conversations.json").read_bytes())
    found = read([conversation | {"current_node": current_node}])
    assert [turn["content"] for turn, *_ in essence(found)] == [
        "My sourdough starter Björn looks flat. Why?",
        "It is probably cold. Keep it near 25 °C.",
        "Thanks, my kitchen is always chilly.",
    ]
    assert sum(item.count for item in found if isinstance(item, LeftOut)) == 4


def test_one_damaged_chatgpt_conversation_spares_the_others(read):
    (good,) = json.loads((SAMPLES / "conversations.json").read_bytes())
    circular = {"current_node": "a", "mapping": {"a": {"parent": "b"}, "b": {"parent": "a"}}}
    authorless = {"current_node": "a", "mapping": {"a": {"message": {"content": {}}}}}
    found = read([circular, authorless, good | {"is_do_not_remember": True}, good])
    assert len(essence(found)) == 3
    assert problems(found) == [
        "record 1 (line 1): has a message that is its own ancestor",
        "record 2 (line 1), message 1: author is missing or of the wrong type",
    ]


def test_mem0_memories_keep_their_owner_date_and_metadata(read):
    memory = {"memory": "Likes tea", "user_id": "u", "actor_id": "Ann", "run_id": "r", "metadata": {"n": 1}}
    found = read([memory | {"created_at": "2024-01-01T00:00:00-08:00"}, memory | {"expiration_date": "2020-01-01"}])
    turn = user("Likes tea", name="Ann", occurred_at=datetime(2024, 1, 1, 8, tzinfo=UTC))
    assert essence(found) == [(turn, "u", "r", {"imported_from": "mem0", "n": 1})]
    assert found[1] == LeftOut("expired memories")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('Visit <entity|["city","Porto, \\"Invicta\\"",0]>.', 'Visit Porto, "Invicta".'),
        ('Buy <product_entity|["turn0product1","a Dutch oven"]> or <entity|Tefal>', "Buy a Dutch oven or Tefal"),
        ("See <url|the timetable|https://example.com/a>.", "See the timetable."),
        ("\ue203It opens at nine.\ue204 <cite|turn0search1|turn0news2> Go early.", "It opens at nine. Go early."),
        ('<image_group|{"query":["bread"]}>Bread <entity|[broken>rises <cite|turn0sea', "Bread rises"),
        ("Yes【7†source】, twice 【4:0†notes.pdf】 :contentReference[oaicite:0]{index=0}.", "Yes, twice."),
        ("【重要】 dagger † stays", "【重要】 dagger † stays"),
    ],
)
def test_chatgpts_markers_become_the_words_that_the_user_saw(written, shown):
    assert as_shown(written.translate(str.maketrans("<>|", "\ue200\ue201\ue202"))) == shown


def test_claude_gives_the_live_branch_or_else_every_message(read):
    (conversation,) = json.loads((SAMPLES / "claude.json").read_bytes())
    question, first, second = "Where can I keep a kayak in Tromsø?", "In the bath.", "Ask a paddling club for a rack."
    older = [message | {"parent_message_uuid": None} for message in conversation["chat_messages"]]
    del older[0]["content"]
    for changes, texts in [
        ({}, [question, second]),
        ({"current_leaf_message_uuid": "m2"}, [question, first]),
        ({"chat_messages": older}, [question, first, second]),
    ]:
        assert [turn["content"] for turn, *_ in essence(read([conversation | changes]))] == texts
    assert "message 1: sender must be" in problems(read([{"chat_messages": [{"sender": "robot"}]}]))[0]


def test_sharegpt_gives_what_was_said_and_counts_the_rest(read):
    said = [("system", "Be brief"), ("human", "Rain?"), ("function_call", "{}"), ("gpt", "No"), ("narrator", "End")]
    found = read({"id": "s", "conversations": [{"from": speaker, "value": text} for speaker, text in said]})
    turns = [{"role": "system", "content": "Be brief"}, user("Rain?"), assistant("No")]
    assert essence(found) == [(turn, None, "s", None) for turn in turns]
    assert LeftOut("tool calls and results") in found and "message 5: from must be" in problems(found)[0]


def test_each_of_langchains_dumps_gives_the_same_turns(read):
    from langchain_core.load import dumpd
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, message_to_dict

    blocks = [{"type": "thinking", "thinking": "Hm"}, "Looking", {"type": "tool_use", "id": "c", "name": "f"}]
    messages = [
        HumanMessage("Rain?", name="Ann", additional_kwargs={"created_at": "2024-01-01"}),
        AIMessage(blocks, tool_calls=[{"id": "c", "name": "f", "args": {"days": 1}}]),
        ToolMessage("dry", tool_call_id="c"),
    ]
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": '{"days":1}'}}
    turns = [
        user("Rain?", name="Ann", occurred_at=datetime(2024, 1, 1, tzinfo=UTC)),
        assistant([{"type": "text", "text": "Looking"}], tool_calls=[call]),
        {"role": "tool", "content": "dry", "tool_call_id": "c"},
    ]
    for records in (
        {"session_id": "s", "messages": list(map(message_to_dict, messages))},
        {"session_id": "s", "messages": dumpd(messages)},
        {"thread_id": "s", "values": {"messages": [message.model_dump() for message in messages]}},
        [{"session_id": "s", "message": message_to_dict(message)} for message in messages],
    ):
        assert essence(read(records)) == [(turn, None, "s", None) for turn in turns]


def said(found):
    return [turn.get("content") for turn, *_ in essence(found)]


def test_open_webui_gives_the_chosen_branch_without_what_is_folded_away(read):
    (record,) = json.loads((SAMPLES / "open_webui.json").read_bytes())
    question, nodes = "Which varnish suits my cedar canoe?", record["chat"]["history"]["messages"]
    assert said(read([record])) == said(read([record["chat"]])) == [question, "A marine spar one, in thin coats."]
    assert essence(read([record]))[0][1:3] == ("b7a41f3c-user", "5c2e91d0-canoe")
    output = [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": "Oil."}]}]
    assert said(read({"chat": {"messages": [nodes["m1"], assistant("", output=output)]}})) == [question, "Oil."]


def test_librechat_gives_the_newest_branch_of_a_tree_or_a_list(read):
    tree = json.loads((SAMPLES / "librechat.json").read_bytes())
    (root,) = tree["messagesTree"]
    listed = [root | {"children": []}, *root["children"]]
    unlinked = [message | {"parentMessageId": None} for message in listed]
    for export in (tree, {"messages": listed}, {"messages": unlinked}):
        assert said(read(export)) == [root["text"], "Start with the Orion Nebula."]


def test_gemini_gives_prompts_in_any_language_and_answers_as_text(read):
    _, activity, _ = json.loads((SAMPLES / "gemini.json").read_bytes())
    answer = "Two things:\n- Ten minutes of scales\n- One slow tune & no more"
    assert said(read([activity])) == ["And for the first week?", answer]
    html = (
        "<table><tr><th>A</th><th>B</th></tr>\n<tr><td>1</td><td>2</td></tr></table><pre><code>a\n  &lt;b</code></pre>"
    )
    japanese = {"header": "Gemini アプリ", "title": "送信したメッセージ: 表: 二つ", "safeHtmlItem": [{"html": html}]}
    found = read([activity | japanese | {"details": [{"url": "https://gemini.google.com/app/ab12"}]}])
    assert said(found) == ["表: 二つ", "A | B\n1 | 2\n\na\n  <b"] and essence(found)[0][2] == "gemini-ab12"
    assert not said(read([activity | {"header": "Search", "products": ["Search"]}]))


@pytest.mark.parametrize(
    ("logged", "typed"),
    [
        ("Fix it\n<system-reminder>Be brief.\n</system-reminder>", "Fix it"),
        ("<command-name>/review</command-name>\n<command-args>the <b> tags</command-args>", "/review the <b> tags"),
        ("<bash-stdout>a</bash-stdout><bash-stderr>b</bash-stderr>", ""),
        ("[Request interrupted by user for tool use]", ""),
        ("# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>Use tabs.</INSTRUCTIONS>", ""),
        ("# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nFix it\n", "Fix it"),
        ("<task>Fix it</task>", "<task>Fix it</task>"),
        ("<system-reminder> shows up in my log. Why?", "<system-reminder> shows up in my log. Why?"),
    ],
)
def test_a_coding_agents_insertions_are_not_the_users_words(logged, typed):
    assert as_typed(logged) == typed


def test_claude_code_gives_what_the_user_and_the_agent_said(read):
    line = {"type": "user", "parentUuid": None, "sessionId": "s", "message": user("Not typed")}
    queued = {"type": "queued_command", "prompt": "Also the docs", "origin": {"kind": "human"}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": [{"type": "image", "source": {}}]}
    found = read(
        [
            *(line | {flag: True} for flag in ("isSidechain", "isMeta", "isCompactSummary")),
            {"type": "ai-title", "sessionId": "s", "aiTitle": "Docs"},
            line | {"type": "attachment", "attachment": queued | {"origin": {"kind": "peer"}}},
            line | {"type": "attachment", "attachment": queued},
            line | {"message": user([result])},
        ]
    )
    assert said(found) == [[{"type": "text", "text": "Also the docs"}], [result | {"content": []}]]
    assert not problems(found)


def test_codex_logs_that_were_joined_keep_their_sessions_and_a_subagents_is_left_out(read):
    first, *rest = map(json.loads, (SAMPLES / "codex.jsonl").read_text().splitlines())
    fork, subagent = (first | {"payload": fields} for fields in ({"id": "f"}, {"id": "s", "source": {"subagent": {}}}))
    found = read([first, *rest, first | {"type": "of_a_later_version"}, subagent, *rest, fork, first, *rest])
    assert [session for _, _, session, _ in essence(found)] == ["0199c1f2-tides"] * 4 + ["f"] * 4
    assert not problems(found)


def spoiled(value):
    """The value with each of its parts in turn replaced by others of the wrong type."""
    yield from (None, 7, "x", [7], {"x": 7})
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []:
        for wrong in spoiled(item):
            copy = value.copy()
            copy[key] = wrong
            yield copy


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_a_field_of_the_wrong_type_costs_only_its_record(read, name):
    records = [record.value for record in json_file.read_records(Source.of_file(SAMPLES / name))]
    found = read([*(wrong for record in records for wrong in spoiled(record)), *records])
    assert problems(found) and said(found)[-1] == said(read(records))[-1]
