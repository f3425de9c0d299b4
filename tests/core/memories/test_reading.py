import pytest


def listed(api, **fields):
    return [memory["content"] for memory in api.list_memories(actor_id="u", **fields)["memories"]]


@pytest.fixture
def api(admin, model):
    return admin.new_namespace(model_spec={"embedding": model.name})


def test_memories_are_listed_newest_first_and_only_for_their_actor(api):
    api.remember("u", "second", "third", occurred_at="2024-02-01")
    api.remember("u", "first", occurred_at="2024-01-01")
    api.remember("other", "not mine", metadata={"actor_id": "u"})

    assert listed(api) == ["third", "second", "first"]
    assert listed(api, until="2024-02-01") == ["first"]
    assert api.list_memories(actor_id="nobody") == {"memories": [], "next_cursor": None, "total_count": None}


def test_a_total_counts_every_page_and_ids_pick_memories_of_the_actor_alone(api):
    api.remember("u", "one", "two", "three")
    api.remember("other", "not mine")
    first = api.list_memories(actor_id="u", limit=1, include_total=True)
    second = api.list_memories(actor_id="u", limit=1, include_total=True, cursor=first["next_cursor"])
    assert (first["total_count"], second["total_count"]) == (3, 3)
    assert api.list_memories(actor_id="u", kinds=["fact"], include_total=True)["total_count"] == 0
    assert api.list_memories(actor_id="nobody", include_total=True)["total_count"] == 0
    foreign = api.list_memories(actor_id="other")["memories"][0]
    assert listed(api, ids=[second["memories"][0]["id"], foreign["id"]]) == ["two"]


def test_an_insert_between_pages_neither_repeats_nor_hides_a_memory(api):
    originals = [f"note {number}" for number in range(205)]
    api.remember("u", *originals)

    seen, cursor = [], None
    for _ in range(3):
        page = api.list_memories(actor_id="u", cursor=cursor)
        seen += [memory["content"] for memory in page["memories"]]
        cursor = page["next_cursor"]
        api.remember("u", "late")

    assert seen == originals[::-1]
    assert cursor is None


def test_a_page_of_very_long_turns_ends_early(api):
    for number in range(7):
        api.remember("u", f"{number}{' ' * 1_000_000}end")

    first = api.list_memories(actor_id="u")
    rest = listed(api, cursor=first["next_cursor"])

    assert [memory["content"][0] for memory in first["memories"]] == list("65432")
    assert [content[0] for content in rest] == list("10")


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ({"gte": 20}, {20, 100}),
        ({"gt": 7, "lt": 100}, {20}),
        ({"lte": 7.0}, {7}),
        (20.0, {20}),
        ("20", set()),
        ({"in": [7, "high"]}, {7, "high"}),
        ({"in": []}, set()),
        ({"ne": 20}, {7, 100, "high", True, None, "a\\u0000"}),
        ({"gt": "b"}, {"high"}),
        (True, {True}),
        (None, {None}),
        ("a\\u0000", {"a\\u0000"}),
        ("a\0", set()),
    ],
)
def test_filters_match_by_type_and_never_a_missing_key(api, test, expected):
    for value in (7, 20, 100, "high", True, None, "a\\u0000"):
        api.add(actor_id="u", turns=[{"role": "user", "content": "x"}], metadata={"it's 50%": value})
    api.remember("u", "no such key", metadata={"other": 20})

    memories = api.list_memories(actor_id="u", filter={"it's 50%": test})["memories"]

    assert {memory["metadata"]["it's 50%"] for memory in memories} == expected
