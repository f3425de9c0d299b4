from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import assistant, user
from tests.support.turns import answer_item, call_item, calls, output_item, reasoning, result, small_talk, turns_of

S = {"actor_id": "u", "session_id": "s"}


def history(api, **where):
    return turns_of(api.session_get(**S | where)["items"])


def all_pages(call, field, **request):
    page = call(**request)
    found = page[field]
    while page["next_cursor"]:
        page = call(**request, cursor=page["next_cursor"])
        found += page[field]
    return found


def test_history_comes_back_as_it_was_sent_the_moment_add_returns(api):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    turns = [
        user("tea\0pot, great trip \ud83c <|endoftext|>", vendor={"\ud83c": [1.5, None, 10**30]}),
        user([{"type": "text", "text": "look"}, image]),
        calls("c1"),
        result("c1"),
        reasoning(),
        call_item("c2"),
        output_item("c2"),
        answer_item("Cold."),
        {"type": "not_invented_yet", "content": 7, "summary": {"a": 1}},
    ]
    added = api.add(**S, turns=turns)
    items = api.session_get(**S)["items"]
    assert turns_of(items) == turns
    assert [item["message_id"] for item in items] == added["message_ids"]
    assert api.get_messages(**S)["messages"] == items
    assert api.session_end(**S, notes="a\0b \ud83c")["handoff"]["notes"] == "a\0b \ud83c"


def test_order_is_that_of_arrival_whatever_the_dates(api):
    turns = small_talk(31)
    api.add(**S, turns=turns[:30], occurred_at="2024-05-01T10:00:00")
    api.add(**S, turns=turns[30:], occurred_at="2020-01-01T00:00:00")
    assert history(api) == turns


def test_concurrent_writers_get_unbroken_numbers_and_their_turns_stay_together(api):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: api.add(**S, turns=[user(f"q{n}"), assistant(f"a{n}")]), range(24)))
    items = api.session_get(**S)["items"]
    assert [item["seq"] for item in items] == list(range(1, 49))
    numbers = [turn["content"][1:] for turn in turns_of(items)]
    assert numbers[::2] == numbers[1::2] and len(set(numbers)) == 24


def test_a_session_that_does_not_exist_reads_as_empty_and_another_actors_is_another_session(api):
    api.add(actor_id="other", session_id="s", turns=[user("theirs")])
    assert history(api) == []
    assert api.get_messages(**S) == {"messages": [], "total_count": 0, "next_cursor": None}
    assert api.session_pop(**S) == {"message": None, "replayed": False}
    assert api.session_clear(**S) == {"cleared": 0}
    assert api.list_sessions(actor_id="u")["sessions"] == []
    assert [actor["actor_id"] for actor in api.list_actors()["actors"]] == ["other"]
    api.refused(404, "session_get", **S, namespace="missing")


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_pages_of_messages_hold_each_once(api, order):
    turns = small_talk(25)
    ids = api.add(**S, turns=turns)["message_ids"]
    for choice in ({"session_id": "s"}, {"message_ids": sorted(ids)}):
        found = all_pages(api.get_messages, "messages", actor_id="u", order=order, limit=10, **choice)
        assert turns_of(found) == (turns if order == "asc" else turns[::-1])
    window = api.get_messages(**S, after_seq=3, before_seq=7, order=order)
    assert sorted(item["seq"] for item in window["messages"]) == [4, 5, 6] and window["total_count"] == 25


def test_messages_by_id_are_found_without_a_session_but_never_across_actors(api):
    mine = api.add(actor_id="u", turns=[user("mine")])["message_ids"]
    theirs = api.add(actor_id="v", turns=[user("theirs")])["message_ids"]
    page = api.get_messages(actor_id="u", message_ids=mine + theirs)
    assert turns_of(page["messages"]) == [user("mine")] and page["total_count"] == 1
    assert "session_id or message_ids" in api.refused(400, "get_messages", actor_id="u")
    assert "session_id or message_ids" in api.refused(400, "get_messages", **S, message_ids=mine)


def test_large_histories_stay_within_the_response_limit_and_say_what_is_missing(api):
    turns = [user(str(number) * 1_000_000) for number in range(8)]
    for turn in turns:
        api.add(**S, turns=[turn])
    for budget in ({}, {"limit_chars": 9_000_000}):
        read = api.session_get(**S, **budget)
        assert turns_of(read["items"]) == turns[4:] and read["overflow_chars"] == 4_000_000
        assert [warning["code"] for warning in read["warnings"]] == ["response_limit"]
    assert turns_of(all_pages(api.get_messages, "messages", **S)) == turns


def test_sessions_are_listed_by_latest_activity(api):
    for name in "abc":
        api.add(actor_id="u", session_id=name, agent_id="nurse" if name == "b" else None, turns=small_talk(2))
    api.add(actor_id="u", session_id="a", turns=small_talk(1))
    listed = all_pages(api.list_sessions, "sessions", actor_id="u", limit=2)
    assert [(row["session_id"], row["message_count"]) for row in listed] == [("a", 3), ("c", 2), ("b", 2)]
    assert [row["session_id"] for row in api.list_sessions(actor_id="u", agent_id="nurse")["sessions"]] == ["b"]


def test_starting_and_ending_are_idempotent_and_call_no_model(api, model):
    api = api.new_namespace(model_spec={"llm": model.name})
    started = api.session_start(**S)
    assert api.session_start(**S) == started and started["closed_at"] is None
    turns = [user("I am allergic to penicillin."), *small_talk(20)]
    api.add(**S, turns=turns)
    with ThreadPoolExecutor(4) as pool:
        ends = list(pool.map(lambda n: api.session_end(**S, notes=f"note {n}"), range(4)))
    assert all(end == ends[0] for end in ends)
    handoff = ends[0]["handoff"]
    assert handoff["message_count"] == 21 and "penicillin" in handoff["summary"]
    assert turns_of(handoff["last_turns"]) == turns[-6:]

    api.add(**S, turns=[user("late")])
    assert history(api)[-1] == user("late")
    assert api.session_end(**S) == ends[0]
    assert api.session_start(**S)["closed_at"] == ends[0]["closed_at"]
    assert api.session_get(**S)["handoff"] == handoff
    assert model.requests == []


def test_the_previous_handoff_is_the_latest_of_the_same_actor_and_agent(api):
    for name, agent in [("old", "nurse"), ("new", "nurse"), ("plain", None), ("bills", "clerk")]:
        api.session_start(actor_id="u", session_id=name, agent_id=agent)
        api.session_end(actor_id="u", session_id=name, notes=name)

    def notes(**request):
        return (api.session_start(**{"actor_id": "u"} | request)["prev_handoff"] or {}).get("notes")

    assert notes(agent_id="nurse") == "new"
    assert notes(session_id="new") == "old"
    assert notes() == "plain"
    assert notes(agent_id="stranger") is None
    assert notes(actor_id="v") is None


def test_a_handoff_goes_with_a_message_that_it_was_made_from_and_stays_null(api):
    api.add(**S, turns=small_talk(2))
    api.session_end(**S)
    api.add(**S, turns=[user("late")])
    api.session_pop(**S)
    assert api.session_end(**S)["handoff"] is not None
    api.session_pop(**S)
    assert api.session_end(**S)["handoff"] is None
    assert api.session_start(actor_id="u")["prev_handoff"] is None


def test_pop_takes_the_newest_message_and_a_replay_takes_nothing(api, sql):
    api.add(**S, turns=[user("one"), user("two \ud83c")])
    popped = api.session_pop(**S, idempotency_key="k")
    assert popped["message"]["message"] == user("two \ud83c") and not popped["replayed"]
    assert api.session_pop(**S, idempotency_key="k") == popped | {"replayed": True}
    sql("UPDATE backstory.pops SET created_at = now() - interval '11 minutes'")
    assert api.session_pop(**S, idempotency_key="k") == {"message": None, "replayed": True}
    api.add(**S, turns=[user("three")])
    assert history(api) == [user("one"), user("three")]
    assert api.get_messages(**S)["total_count"] == 2


def test_the_replay_of_a_pop_that_found_nothing_takes_nothing_either(api):
    api.session_pop(**S, idempotency_key="k")
    api.add(**S, turns=[user("one")])
    assert api.session_pop(**S, idempotency_key="k") == {"message": None, "replayed": True}
    assert history(api) == [user("one")]


def test_cleared_messages_stay_searchable_and_adding_them_again_makes_no_second_memory(api):
    first = api.remember("u", "I keep bees", session_id="s")
    assert api.session_clear(**S) == {"cleared": 1}
    assert history(api) == [] and api.session_pop(**S)["message"] is None
    assert api.get_messages(actor_id="u", message_ids=first["message_ids"])["total_count"] == 1
    for _ in range(2):
        api.session_clear(**S)
        api.remember("u", "I keep bees", session_id="s")
    assert history(api) == [user("I keep bees")]
    assert [memory["content"] for memory in api.search(actor_id="u", query="bees")["results"]] == ["I keep bees"]


def test_an_inactive_namespace_still_reads_and_removes(api):
    api.add(**S, turns=small_talk(2))
    api.update_namespace(name=api.namespace, state="INACTIVE")
    api.refused(409, "session_start", actor_id="u")
    api.refused(409, "profile_set", actor_id="u", key="k", value=1)
    assert api.session_start(**S)["session_id"] == "s"
    assert api.session_pop(**S)["message"]["seq"] == 2
    assert api.session_clear(**S) == {"cleared": 1}
