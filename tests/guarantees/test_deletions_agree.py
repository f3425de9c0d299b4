"""A dry run, a deletion, and the rules that keep erased data from returning all select the same turns."""

from collections import Counter
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import assistant, process, user
from tests.support.erasing import erase, exported, produce
from tests.support.facts import restate
from tests.support.turns import call_item, calls, result

# Each row is spellings that a comparison might take for one another.
SPELLINGS = [
    ["Bob", "BOB", "bobcat"],
    ["İbrahim", "ibrahim", "IBRAHIM"],
    ["Yıldız", "YILDIZ", "yildiz"],
    ["Zoë", "Zoe\u0308", "ZOË"],
    ["Straße", "STRASSE", "strasse"],
    ["12345", "234", "123-45"],
    ['a"b', "a\\b", "a\0b", "a\ud83db", "a%b"],
    ["user", "content", "text"],
]
# The middle two are one moment.
TIMES = [
    "2023-12-31T23:59:59.999999Z",
    "2024-01-01T00:00:00Z",
    "2023-12-31T19:00:00-05:00",
    "2024-01-01T00:00:00.000001Z",
    "2024-06-01T00:00:00Z",
]
VALUES = [1, 1.0, 2, 2**53 + 1, 1e22, 10**22, "1", "a", "B", "\0", "\uffff", "😀", True, None, [1.0], {"x": 1}]
SHAPES = [
    lambda word: user(f"I know {word} well."),
    lambda word: assistant([{"type": "text", "text": f"About {word}."}]),
    lambda word: user("I like tea.", name=word),
    lambda word: user("I like rain.", extra={word: 12345}),
    lambda word: calls("Bob", arguments=f'{{"who": "{word.encode("unicode_escape").decode()}"}}'),
    lambda word: result("c1", [{"type": "json", "json": {"id": word}}]),
    lambda word: call_item("c1", word, id="Bob"),
    lambda word: user([{"type": "input_audio", "input_audio": {"data": "AABobA12345A" * 30, "format": "wav"}}]),
]

times = st.sampled_from(TIMES)
values = st.sampled_from(VALUES)
bounds = st.sampled_from([value for value in VALUES if type(value) in (int, float, str)])
conditions = st.one_of(
    st.dictionaries(st.sampled_from(["eq", "ne"]), values, min_size=1, max_size=1),
    st.dictionaries(st.sampled_from(["gt", "gte", "lt", "lte"]), bounds, min_size=1, max_size=1),
    st.fixed_dictionaries({"in": st.lists(values, min_size=3, max_size=6)}),
    bounds,
)
ranges = st.lists(times, min_size=2, max_size=2, unique_by=datetime.fromisoformat).map(
    lambda pair: dict(zip(("since", "before"), sorted(pair, key=datetime.fromisoformat), strict=True))
)
narrowings = st.sampled_from([{}, {"session_id": "s"}, {"agent_id": "a"}, {"session_id": "s", "agent_id": "a"}])


@st.composite
def cases(draw, kind):
    """Calls of `add` whose turns each carry a `tag`, and a selector. One of ids is left as a place to start from."""
    words = st.sampled_from(draw(st.sampled_from(SPELLINGS)))
    adds = []
    for number in range(draw(st.integers(4, 6))):
        turns = [
            draw(st.sampled_from(SHAPES))(draw(words | st.just("nobody")))
            | {"tag": f"#{number}.{place}", "occurred_at": draw(times)}
            for place in range(draw(st.integers(1, 3)))
        ]
        metadata = st.fixed_dictionaries({"k": values}, optional={"note": words | values})
        adds.append(
            {
                "turns": turns,
                "session_id": draw(st.sampled_from(["s", "s", "t", None])),
                "agent_id": draw(st.sampled_from(["a", None, "b"])),
                "metadata": draw(metadata | st.none()),
            }
        )
    selectors = {
        "contains": st.fixed_dictionaries({"contains": words}),
        "filter": st.fixed_dictionaries({"filter": st.fixed_dictionaries({"k": conditions})}),
        "before": st.fixed_dictionaries({"before": st.sampled_from(TIMES[1:])}),
        "since": st.fixed_dictionaries({"since": st.sampled_from(TIMES[1:])}),
        "since and before": ranges,
        "all": st.just({"all": True}),
    }
    return adds, draw(selectors.get(kind, st.integers(0, 1)))


def tags(records):
    return {record["message"]["tag"] for record in records if record["type"] == "message" and not record["erased"]}


def in_scope(adds, session_id=None, agent_id=None):
    """The turns that a narrowed deletion may take. A turn that names no agent has that of its session's first."""
    agents = {add["session_id"]: add["agent_id"] for add in reversed(adds) if add["session_id"]}
    return [
        turn
        for add in adds
        if session_id in (None, add["session_id"])
        and agent_id in (None, add["agent_id"] or agents.get(add["session_id"]))
        for turn in add["turns"]
    ]


def in_range(turn, since="0002-01-01T00:00Z", before="9998-01-01T00:00Z"):
    return datetime.fromisoformat(since) <= datetime.fromisoformat(turn["occurred_at"]) < datetime.fromisoformat(before)


def fill(api, adds):
    for add in adds:
        api.add(actor_id="u", **add)
    process()
    api.profile_set(actor_id="u", session_id="s", key="friend", value="Bob")
    if any(add["session_id"] == "t" for add in adds):
        api.session_end(actor_id="u", session_id="t", notes="Ask Zoë.")
    return exported(api)


def counts(records):
    return Counter("summary" if record["type"] == "handoff" else record["type"] for record in records)


def erase_held(api, records, selector, narrowing):
    """Check the dry run and the counts against what goes, and that none of it can be restored. Returns what is kept."""
    deleted = erase(api, selector, **narrowing)
    after = exported(api)
    kept, gone = tags(after), counts(records) - counts(after)
    assert [deleted.get(name, 0) for name in ("messages", "sessions", "summaries", "profile_entries")] == [
        len(tags(records) - kept),
        *(gone[name] for name in ("session", "summary", "profile_entry")),
    ]
    assert api.restore(records=records)["restored"] == 0
    return kept


@pytest.fixture
def new_namespace(admin, provider, model):
    chat = provider.new_model()
    chat.default = restate

    def new(facts=False):
        return admin.new_namespace(model_spec={"embedding": model.name, "llm": chat.name if facts else None})

    return new


@pytest.fixture
def agree(new_namespace, queues):
    def check(adds, selector, narrowing):
        """Returns how many turns went."""
        held, queued, restored = new_namespace(facts=True), new_namespace(), new_namespace()
        records = fill(held, adds)
        kept = erase_held(held, records, selector, narrowing)
        gone, scope = tags(records) - kept, in_scope(adds, **narrowing)
        assert gone <= {turn["tag"] for turn in scope}
        if selector.keys() <= {"since", "before", "all"}:
            limits = {} if "all" in selector else selector
            assert gone == {turn["tag"] for turn in scope if in_range(turn, **limits)}

        for add in adds:
            produce(queued, queues, **add)
        for empty in (queued, restored):
            assert erase(empty, selector, **narrowing) == {}
        restored.restore(records=records)
        process()
        assert {"queued": tags(exported(queued)), "restored": tags(exported(restored))} == {
            "queued": kept,
            "restored": kept,
        }
        return len(gone)

    return check


@pytest.mark.parametrize(
    ("kind", "examples"),
    [("contains", 12), ("filter", 10), ("before", 4), ("since", 4), ("since and before", 5), ("all", 6)],
)
def test_held_queued_and_restored_turns_are_erased_alike(agree, kind, examples):
    erased = []

    @settings(max_examples=examples)
    @given(cases(kind), narrowings)
    def check(case, narrowing):
        erased.append(agree(*case, narrowing))

    check()
    assert any(erased)


@pytest.mark.parametrize("selector", [{"all": True}, {"contains": "Bob"}], ids=["all", "contains"])
def test_a_turn_without_an_agent_goes_with_the_agent_that_opened_its_session(agree, selector):
    adds = [
        {"session_id": "s", "agent_id": agent_id, "turns": [user("I know Bob.", tag=tag, occurred_at=TIMES[0])]}
        for agent_id, tag in (("a", "#first"), (None, "#second"))
    ]
    assert agree(adds, selector, {"agent_id": "a"}) == 2


@pytest.mark.parametrize("kind", ["ids", "message_ids", "event_ids"])
def test_a_deletion_by_id_is_foretold_stays_in_scope_and_is_final(new_namespace, kind):
    """Ids name only what is stored, so there is nothing to bar in a queue or in an empty namespace."""
    erased = []

    @settings(max_examples=4)
    @given(cases(kind), narrowings)
    def check(case, narrowing):
        adds, start = case
        api = new_namespace(facts=True)
        records = fill(api, [*adds, {"session_id": None, "turns": [user("I row.", tag="#last")]}])
        if kind == "ids":
            listed = api.list_memories(actor_id="u")["memories"]
            ids = [memory["id"] for memory in sorted(listed, key=lambda memory: (memory["content"], memory["kind"]))]
        else:
            ids = [record["id"] for record in records if record["type"] == kind.removesuffix("_ids")]
        gone = tags(records) - erase_held(api, records, {kind: ids[start::2]}, narrowing)
        assert gone <= {turn["tag"] for turn in in_scope(adds, **narrowing)} | (set() if narrowing else {"#last"})
        erased.append(gone)

    check()
    assert any(erased)
