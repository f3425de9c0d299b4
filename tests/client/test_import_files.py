"""Reading the formats, without a service."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory_client import BadFileError
from backstory_client.importing import json_file
from backstory_client.importing.chatgpt_markers import as_shown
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
    ],
    ids=["in a string", "after a record", "windows-1252", "zip", "deep"],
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
