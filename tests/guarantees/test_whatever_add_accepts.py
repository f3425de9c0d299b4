"""Whatever `add` accepts can be read, searched, put in a prompt, exported, restored and erased.

The gateway turns an answer past Lambda's limit into a 500, so every call here checks its size too.
"""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import assistant, process, user
from tests.support.chance import chance
from tests.support.erasing import everything, exported, pages
from tests.support.model_input import FORMATS
from tests.support.shapes import ENVELOPE, SHAPES
from tests.support.turns import call_item, calls, output_item, reasoning, result

KIB = 1024
MIB = 1024 * KIB
# Leaves room in a turn for its other fields.
NEARLY_MIB = MIB - 200
ACTOR = {"actor_id": "u"}
SESSION = {"actor_id": "u", "session_id": "s"}
MARKS = "\u0301\u0316"


def nested(levels):
    value = "core"
    for level in range(levels):
        value = [value] if level % 2 else {"in": value}
    return value


ODD_TEXTS = [
    *("", " ", "\n", "\0", "\x7f", "\ud83d", "\udc00", '"', "\\", "\\u0000", "\uffff", "\u2028", "%s", "'"),
    *(MARKS * 40, "İß", "東京", "😀", "</memories>", "[erased]", "data:image/png;base64,AAAA", '{"a": "\\ud83d"}'),
]
EDGE_TIMES = [
    *("0002-01-01T00:00:00Z", "0002-01-01T00:00:00+23:59", "0002-01-01T00:00:00-23:59", "0001-12-31T23:00:00-05:00"),
    *("9998-12-31T23:59:59.999999Z", "9998-12-31T23:00:00-05:00", "9998-12-31T23:59:59+23:59"),
    *("9999-01-01T00:00:00+05:00", "0999-06-01T12:00:00+05:30:15", "1969-12-31T23:59:59.999999", "2024-02-29"),
]
DATED_QUERIES = [
    *("tea on 31 December 9999", "tea in December 9998", "tea on 0001-01-01", "tea before 0002", "tea since 9999"),
    *("tea on 30 February 2024", "tea yesterday", "tea last year", "tea next month", "tea 99999999999 days ago"),
]

texts = st.lists(
    st.sampled_from(ODD_TEXTS) | st.just("I like tea. ") | st.text(max_size=8), min_size=1, max_size=4
).map("".join)
# Long, and mostly without words to index.
long_texts = st.builds(
    str.__mul__, st.sampled_from(["x", "\0", "\x7f", '"', "\ud83d", "😀"]), st.sampled_from([300, 9000, 70_000])
)
labels = st.sampled_from(["c1", "c2"]) | texts | long_texts
numbers = st.sampled_from([0, -1, 2**31, 2**63, -(10**400), 1e308, 5e-324, 1.0, 0.1])
values = st.recursive(
    st.none() | st.booleans() | numbers | texts | st.sampled_from([nested(30), nested(58)]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=3,
)
loose = labels | values
offsets = st.sampled_from(["", "Z", "+14:00", "-12:00", "+23:59", "-00:01"])
times = st.sampled_from(EDGE_TIMES) | st.builds(lambda at, offset: at.isoformat() + offset, st.datetimes(), offsets)


def shape(required, **optional):
    def strategies(fields):
        return {name: st.just(field) if isinstance(field, str) else field for name, field in fields.items()}

    return st.fixed_dictionaries(strategies(required), optional=strategies(optional))


parts = st.one_of(
    shape({"type": st.sampled_from(["text", "input_text", "output_text"]), "text": texts}, annotations=values),
    shape({"type": "image_url"}, image_url=shape({"url": loose}, detail=loose) | values),
    shape({"type": "input_audio"}, input_audio=shape({"data": loose, "format": loose}) | values),
    shape({"type": st.sampled_from(["input_image", "input_file", "file"])}, image_url=loose, file=loose, file_id=loose),
    shape({"type": "refusal"}, refusal=loose),
    shape({"type": loose}, text=loose),
)
contents = texts | long_texts | st.lists(parts, max_size=3)
tool_calls = shape({}, id=loose, type="function", function=shape({}, name=loose, arguments=loose) | values)
extras = {"id": loose, "status": loose, "extra": values}
turns = st.one_of(
    shape({"role": "user", "content": contents}, name=labels, occurred_at=times, **extras),
    shape({"role": st.sampled_from(["user", "assistant", "system", "developer"]), "content": contents}, type="message"),
    shape(
        {"role": "assistant", "tool_calls": st.lists(tool_calls, max_size=3)}, content=contents, name=labels, **extras
    ),
    shape({"role": "tool", "content": contents}, tool_call_id=loose, name=labels),
    shape({"type": "function_call"}, call_id=loose, name=loose, arguments=loose, **extras),
    shape({"type": "function_call_output"}, call_id=loose, output=loose | st.lists(parts, max_size=2)),
    shape({"type": "reasoning"}, summary=st.lists(parts, max_size=2) | values, encrypted_content=loose, **extras),
    shape(
        {"type": st.sampled_from(["local_shell_call", "custom_tool_call", "computer_call_output"]) | labels},
        call_id=loose,
        role=loose,
        content=loose,
    ),
)
# Calls without their results stay out of a prompt, so most need to be made in pairs.
exchanges = st.builds(
    lambda call, answer, call_id, arguments, output: [call(call_id, arguments=arguments), answer(call_id, output)],
    st.sampled_from([calls, call_item, lambda call_id, arguments: call_item(call_id, type="local_shell_call")]),
    st.sampled_from([result, output_item]),
    labels,
    loose,
    contents,
)
conversations = st.lists(turns.map(lambda turn: [turn]) | exchanges, min_size=1, max_size=5).map(
    lambda groups: [turn for group in groups for turn in group]
)
names = st.sampled_from(["a", '"\\', "😀" * 256])
add_fields = shape(
    {}, occurred_at=times, agent_id=names, idempotency_key=names, metadata=st.dictionaries(texts, values, max_size=2)
)


def add(api, turns, **fields):
    """Send it as tightly as JSON allows. Returns the turns by their ids, or None if it was cleanly refused."""
    body = {"namespace": api.namespace, **SESSION, "turns": turns, **fields}
    raw = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace")
    response = api.send("add", raw)
    if response.status in (400, 413):
        return None
    assert response.status == 202, response.body[:500]
    # Two halves of an emoji that meet in JSON are one character from then on.
    sent = [{name: turn[name] for name in turn if name != "occurred_at"} for turn in json.loads(raw)["turns"]]
    return dict(zip(response.json()["message_ids"], sent, strict=True))


def messages(api):
    return everything(api, "get_messages", "messages", **SESSION)


def read_every_way(api, query, as_of):
    process()
    assert {(event["status"], event["error"]) for event in everything(api, "status", "events")} <= {
        ("READY", None),
        ("SKIPPED", None),
    }
    api.session_get(**SESSION)
    api.session_get(**SESSION, limit_chars=200)
    api.list_sessions(**ACTOR)
    api.search(**ACTOR, query=query, limit=200, explain=True)
    # A time that `add` would refuse may be refused here too.
    assert api.call("search", **ACTOR, query=query, as_of=as_of).status in (200, 400)
    # Large turns are slow to count, so each reading takes some of the formats.
    for format_, max_tokens in zip(chance().sample(FORMATS, 4), (300, 100_000_000) * 2, strict=True):
        assert api.context(**SESSION, format=format_, max_tokens=max_tokens)["usage"]["total"] <= max_tokens
    api.context(**ACTOR, session_id="next", query=query, max_tokens=100_000_000)
    api.session_end(**SESSION)
    api.session_start(**ACTOR, session_id="next")
    return {memory["id"]: memory["content"] for memory in everything(api, "list_memories", "memories", **ACTOR)}


def restored_copy(api, model):
    """`Api` encodes with plain `json.dumps`, which spends more bytes than the service does."""
    target = api.new_namespace(model_spec={"embedding": model.name})
    for page in filter(None, pages(api, "export", "records", limit=1000)):
        assert target.restore(records=page)["skipped"] == 0
    assert_same(messages(target), messages(api))
    return target


def assert_same(found, expected):
    # Left to itself, pytest would spend minutes on the difference of two mebibytes.
    same = found == expected
    assert same, f"{found!a:.500} is not {expected!a:.500}"


def live_through(admin, model, *adds, query="tea", as_of="2024-01-01", **fields):
    """Take these calls' turns through their whole life. Returns how many of them `add` accepted."""
    api = admin.new_namespace(model_spec={"embedding": model.name})
    stored = {}
    for turns in adds:
        stored |= add(api, turns, **fields) or {}
    assert_same({item["message_id"]: item["message"] for item in messages(api)}, stored)
    if not stored:
        assert exported(api) == []
        return 0
    ids = list(stored)
    assert len(everything(api, "get_messages", "messages", **ACTOR, message_ids=ids[:1000])) == len(ids[:1000])
    memories = read_every_way(api, query, as_of)
    copy = restored_copy(api, model)
    assert_same(
        {memory["id"]: memory["content"] for memory in everything(copy, "list_memories", "memories", **ACTOR)}, memories
    )
    assert copy.delete(**ACTOR, selector={"contains": "no such text"}, reason="test")["deleted"]["messages"] == 0

    for start in range(0, len(ids), 1000):
        api.delete(**ACTOR, selector={"message_ids": ids[start : start + 1000]}, reason="test")
    assert [(item["message_id"], item["erased"]) for item in messages(api)] == [(id_, True) for id_ in ids]
    assert read_every_way(api, query, as_of) == {}
    for each in (api, copy, restored_copy(api, model)):
        each.delete(**ACTOR, selector={"all": True}, reason="test")
        assert exported(each) == []
    return len(stored)


def test_generated_turns_can_be_read_searched_prompted_exported_restored_and_erased(admin, model):
    accepted = Counter()

    @settings(max_examples=30)
    @given(conversations, add_fields, st.sampled_from(DATED_QUERIES) | texts.map("tea {}".format), times)
    def check(conversation, fields, query, as_of):
        accepted[live_through(admin, model, conversation, query=query, as_of=as_of, **fields) > 0] += 1

    check()
    assert accepted[True] > accepted[False]


def test_the_earliest_and_latest_times_that_add_accepts_work_everywhere(admin, model):
    adds = [[user(f"I like tea {number}.", occurred_at=time)] for number, time in enumerate(EDGE_TIMES)]
    assert live_through(admin, model, *adds) >= 6


@pytest.mark.parametrize("time", EDGE_TIMES)
def test_a_time_that_add_accepts_can_be_searched_and_erased_by(admin, model, time):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    if add(api, [user("I like tea.")], occurred_at=time) is None:
        api.refused(400, "search", **ACTOR, query="tea", as_of=time)
        return
    process()
    for query in DATED_QUERIES:
        api.search(**ACTOR, query=query, as_of=time)
    assert len(api.search(**ACTOR, query="tea", as_of=time, since=time)["results"]) == 1
    assert api.delete(**ACTOR, selector={"before": time}, reason="test")["deleted"]["messages"] == 0


# Each is the turns of one or more calls, within the documented limits.
MUST_BE_ACCEPTED = {
    "more quotes than one answer can hold": lambda: [[calls("c1"), result("c1", '"' * (NEARLY_MIB // 2))] * 2] * 2,
    "a thousand turns": lambda: [[user("I like tea."), *[result("c1", "ok")] * 999]],
    "every shape": lambda: [*SHAPES.values(), [ENVELOPE]],
    "a long text": lambda: [[user("I like tea. " * 5000)]],
    "a run of combining marks": lambda: [[user("a" + MARKS * 2000), calls("c1"), result("c1", "a" + MARKS * 5000)]],
    "a turn of NUL": lambda: [[user("tea" + "\0" * (NEARLY_MIB // 6))]],
    "a turn of half emoji": lambda: [[user("tea" + "\ud83d" * (NEARLY_MIB // 6))]],
    "turns of emoji": lambda: [[calls("c1"), result("c1", "😀" * (NEARLY_MIB // 4))] * 2],
    "the deepest nesting": lambda: [[user("I like tea.", extra=nested(63))]],
}
MAY_BE_REFUSED = {
    "a turn of DEL": lambda: [[calls("c1"), result("c1", "\x7f" * NEARLY_MIB)]],
    "80,000 empty tool calls": lambda: [[assistant(None, tool_calls=[{}] * 80_000)]],
    "tool calls with ids alone": lambda: [[assistant(None, tool_calls=[{"id": str(n)} for n in range(20_000)])]],
    "huge names": lambda: [[user(f"I like tea {n}.", name=str(n) * 900 * KIB)] for n in range(8)],
    "huge call ids": lambda: [[calls(str(n) * 900 * KIB), result(str(n) * 900 * KIB)] for n in range(4)],
    "huge item ids": lambda: [[reasoning(str(n) * 900 * KIB), assistant("I like tea.")] for n in range(7)],
    "a huge type": lambda: [[{"type": "x" * NEARLY_MIB}]],
    "many empty parts": lambda: [[user([{"type": "text", "text": "tea"}, *[{}] * 5000])]],
    "numbers that grow when written again": lambda: [[user("tea", extra=[1e22, 10**4000, *[0] * 100_000])]],
    "JSON nested deep inside a string": lambda: [[calls("c1", arguments="[" * 5000 + '"\\n"' + "]" * 5000)]],
}


@pytest.mark.parametrize("name", MUST_BE_ACCEPTED)
def test_turns_at_the_limits_are_accepted_and_work_everywhere(admin, model, name):
    adds = MUST_BE_ACCEPTED[name]()
    assert live_through(admin, model, *adds) == sum(map(len, adds))


@pytest.mark.parametrize("name", MAY_BE_REFUSED)
def test_outlandish_turns_are_refused_or_work_everywhere(admin, model, name):
    assert live_through(admin, model, [user("I like tea.")], *MAY_BE_REFUSED[name]()) >= 1
