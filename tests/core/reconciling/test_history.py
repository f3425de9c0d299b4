"""`history` brings a session into line with an application's messages."""

import json

import pytest

from tests.support import leftovers
from tests.support.api import assistant, process, user
from tests.support.erasing import erase
from tests.support.histories import S, chat, ids, remembered, said, send
from tests.support.turns import calls, result


def test_sending_a_history_twice_changes_nothing(api):
    first, again = (send(api, chat("A", "a", "B")) for _ in range(2))
    assert (len(first["message_ids"]), again["message_ids"], again["replayed"]) == (3, [], True)
    assert again["event_id"] == first["event_id"] and said(api) == ["A", "a", "B"]


@pytest.mark.parametrize(
    "after",
    [
        ["A", "a", "B", "other", "C", "c"],
        ["Z", "a", "B", "b", "C", "c", "D"],
        ["A", "a", "B", "b", "other"],
        ["A", "a", "B", "b", "C"],
        ["A", "a", "C", "c"],
        ["A", "a", "X", "x", "B", "b", "C", "c"],
    ],
    ids=["an edit", "of the first turn", "a branch", "a regeneration", "a removal", "an insertion"],
)
@pytest.mark.parametrize("first", ["history", "turns"])
def test_what_differs_is_undone_and_the_rest_keeps_its_identity(api, first, after):
    api.add(**S, **{first: chat("A", "a", "B", "b", "C", "c")})
    process()
    before = ids(api)
    send(api, chat(*after))
    assert said(api) == after and remembered(api) == sorted(after)
    assert all(before.get(text, message_id) == message_id for text, message_id in ids(api).items())
    assert api.list_sessions(actor_id="u")["sessions"][0]["message_count"] == len(after)


def test_an_edit_keeps_the_seq_and_the_date(api):
    api.add(**S, history=chat("My card is 4111", "a", "B"), occurred_at="2025-03-01T23:30-08:00")
    send(api, chat("My card is ****", "a", "B"))
    first = api.get_messages(**S)["messages"][0]
    assert (first["seq"], first["occurred_at"]) == (1, "2025-03-02T07:30:00Z")


@pytest.mark.parametrize("window", [chat("B", "b", "C"), [user("A summary"), *chat("B", "b", "C")]])
def test_turns_that_are_trimmed_from_the_start_stay(api, window):
    system = {"role": "system", "content": "Be brief"}
    send(api, [system, *chat("A", "a", "B", "b")])
    send(api, [system, *window])
    assert said(api) == ["Be brief", "A", "a", "B", "b", "C"]


@pytest.mark.parametrize(
    ("mode", "after"), [("whole", ["New chat"]), ("shared", ["New chat"]), ("cautious", ["A", "a", "Edited"])]
)
def test_what_may_be_another_conversation_starts_the_session_afresh_and_loses_nothing(api, mode, after):
    send(api, chat("A", "a", "B", "b"), mode=mode)
    send(api, chat(*after), mode=mode)
    assert said(api) == after and remembered(api) == sorted({"A", "a", "B", "b", *after})


@pytest.mark.parametrize("mode", ["whole", "shared", "cautious"])
def test_a_note_between_a_question_and_its_reply_is_undone(api, mode):
    send(api, [user("A"), user("Be brief"), assistant("a")], mode=mode)
    send(api, chat("A", "a", "B"), mode=mode)
    assert said(api) == ["A", "a", "B"] and remembered(api) == ["A", "B", "a"]


def test_a_call_that_was_mended_within_the_latest_exchange_replaces_the_stored_one(api):
    cursor = send(api, [user("A"), calls("broken")], mode="latest")["history_cursor"]
    send(api, [calls("c1"), result("c1")], mode="latest", cursor=cursor, known=1)
    assert [item["message"] for item in api.get_messages(**S)["messages"]] == [user("A"), calls("c1"), result("c1")]


def test_another_writers_turns_stay_but_a_reply_that_came_by_turns_is_the_applications(api):
    send(api, chat("A"))
    api.add(**S, turns=[assistant("first try")])
    send(api, chat("A", "a"))
    api.add(**S, turns=[user("A note"), assistant("Noted")])
    send(api, chat("A", "a", "B", "b"))
    send(api, chat("Z", "a", "B"))
    assert said(api) == ["Z", "a", "A note", "Noted", "B"]


def test_a_turn_is_the_same_in_another_shape_and_under_a_url_that_is_signed_anew(api):
    def photo(signature):
        return user([{"type": "image_url", "image_url": {"url": f"https://example.com/a.png?sig={signature}"}}])

    send(api, [photo(1), calls("c1", arguments='{"a": 1, "b": 2}'), result("c1", "done")])
    name = calls("c1")["tool_calls"][0]["function"]["name"]
    thought = {"type": "thinking", "thinking": "Hm", "signature": "x"}
    call = {"type": "tool_use", "id": "c1", "name": name, "input": {"b": 2, "a": 1}}
    answer = {"type": "tool_result", "tool_use_id": "c1", "content": "done", "cache_control": {"type": "ephemeral"}}
    assert send(api, [photo(2), assistant([thought, call]), user([answer])])["replayed"]
    assert api.get_messages(**S)["messages"][0]["message"] == photo(2)
    assert not send(api, [photo(2), assistant([call | {"name": "mended"}]), user([answer])])["replayed"]


def tracked(*texts):
    return [turn | {"tracking_id": turn["content"].rstrip("'")} for turn in chat(*texts)]


def test_tracked_turns_are_undone_only_when_they_change_are_removed_or_are_left_behind(api):
    send(api, tracked("A", "a", "B", "b", "C", "c"), mode="tracked")
    send(api, [*tracked("A'"), {"tracking_id": "a"}, *tracked("D")], mode="tracked", removed=["B", "b"])
    assert said(api) == ["A'", "a", "C", "c", "D"]
    send(api, tracked("Elsewhere", "e"), mode="tracked", forks=True)
    send(api, tracked("A'", "a", "F"), mode="tracked", forks=True)
    assert said(api) == ["A'", "a", "C", "c", "Elsewhere", "e", "F"]


def test_the_latest_exchange_is_new_unless_it_goes_on_or_is_tried_again(api):
    for turns in (["Hi"], ["Hi", "a"], ["Hi"], ["Hi"], ["Hi", "b"], ["Hi", "b"]):
        send(api, chat(*turns), mode="latest")
    send(api, [user("Go"), calls("c1"), result("c1", "failed")], mode="latest")
    send(api, [user("Go")], mode="latest")
    assert said(api) == ["Hi", "a", "Hi", "b", "Go"]


def test_a_turn_of_a_history_may_be_history_only(api):
    send(api, [user("A"), user("A reminder", remember=False)])
    assert said(api) == ["A", "A reminder"] and remembered(api) == ["A"]


def test_a_cursor_stands_for_the_turns_that_were_sent(api):
    cursor = send(api, chat("A", "a", "B", "b"))["history_cursor"]
    for _ in range(2):
        later = send(api, chat("C", "c"), cursor=cursor)["history_cursor"]
    assert said(api) == ["A", "a", "B", "b", "C", "c"]
    send(api, chat("X"), cursor=later, known=2)
    assert said(api) == ["A", "a", "X"]
    stale = api.call("add", **S, history=chat("D"), history_options={"cursor": later}).json()["error"]
    assert (stale["code"], stale["field"], stale["reason"]) == ("conflict", "history_options", "stale_cursor")


@pytest.mark.parametrize("again", ["My PIN is 4711", "My PIN is changed"], ids=["by its text", "by its id"])
def test_a_question_that_continues_a_cursor_stays_out_if_it_was_erased(api, again):
    secret = user("My PIN is 4711", tracking_id="pin")
    send(api, [*chat("A", "a"), secret])
    if again != secret["content"]:
        erase(api, {"contains": "4711"})
    send(api, chat("A", "a"))
    cursor = send(api, chat("A", "a", "B", "b"))["history_cursor"]
    erase(api, {"contains": "4711"})
    turn = secret | {"content": again} if again != secret["content"] else user(again)
    answer = api.context(**S, max_tokens=2000, history=[turn], history_options={"cursor": cursor})
    assert "PIN" not in str(said(api)) and [one["code"] for one in answer["warnings"]] == ["erased_turns"]


def test_a_cursor_of_another_session_is_stale(api):
    cursor = send(api, chat("A", "a"))["history_cursor"]
    for other in ({"session_id": "other"}, {"actor_id": "other"}):
        api.refused(409, "add", **S | other, history=chat("B"), history_options={"cursor": cursor})


def test_a_history_in_parts_loses_nothing_if_it_stops_halfway(api):
    send(api, chat("A", "a", "B", "b", "C", "c"))
    before = ids(api)
    cursor = send(api, chat("A", "edited"), more=True)["history_cursor"]
    assert {"B", "b", "C", "c"} <= set(said(api))
    send(api, chat("B", "b", "D"), cursor=cursor)
    assert said(api) == ["A", "edited", "B", "b", "D"] and ids(api)["B"] == before["B"]


def test_a_history_may_hold_more_turns_than_an_event(api):
    texts = [f"Turn {number}" for number in range(2100)]
    assert len(send(api, chat(*texts))["message_ids"]) == 2100
    assert len(send(api, chat(*texts[:5], "Edited", *texts[6:]))["message_ids"]) == 1


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({}, "turns"),
        ({"history": []}, "session_clear"),
        ({"history": chat("A"), "turns": chat("A")}, "either"),
        ({"history": chat("A"), "session_id": None}, "session_id"),
        ({"history": [{"role": "wizard"}]}, "history[0]"),
        ({"history": chat("A"), "history_options": {"cursor": "nonsense"}}, "history_cursor"),
        ({"turns": chat("A"), "history_options": {"mode": "latest"}}, "history_options"),
    ],
)
def test_bad_input_is_named(api, fields, named):
    assert named in api.refused(400, "add", **S | fields)


SECRET = "Snodgrassen"
WITH_SECRET = chat("A", "a", f"I live in {SECRET}", "b")


@pytest.mark.parametrize("first", ["history", "turns"])
@pytest.mark.parametrize("merge", [None, "before", "after", "before, and the source goes on"])
@pytest.mark.parametrize(
    ("selector", "scope"),
    [({"contains": SECRET}, {}), ({"all": True}, {}), ({"all": True}, {"session_id": "s"}), ("by id", {})],
    ids=["a phrase", "the actor", "the session", "an id"],
)
def test_erased_text_is_not_stored_again(api, first, merge, selector, scope):
    added = api.add(**S, **{first: WITH_SECRET})
    selector = {"message_ids": added["message_ids"][2:3]} if selector == "by id" else selector
    if merge and merge.startswith("before"):
        api.merge_actors(source="u", into="v")
    api.delete(actor_id="v" if merge and merge != "after" else "u", selector=selector, reason="test", **scope)
    if merge == "after":
        api.add(actor_id="u", turns=[user("Hello")])
        api.merge_actors(source="u", into="v")
    actor = "v" if merge in ("before", "after") else "u"
    api.add(**S | {"actor_id": actor}, history=[user("Edited"), *WITH_SECRET[1:], *chat("Next", "c")])
    process()
    assert leftovers.holders(SECRET) == set() and said(api, actor)[-2:] == ["Next", "c"]


@pytest.mark.parametrize("selector", [{"contains": SECRET}, {"before": "2100-01-01"}], ids=str)
def test_a_branch_that_was_left_does_not_bring_back_what_was_erased_since(api, selector):
    send(api, WITH_SECRET)
    send(api, chat("A", "a", "Other", "x"))
    erase(api, selector)
    answer = send(api, [*WITH_SECRET, user("Next")])
    assert leftovers.holders(SECRET) == set() and said(api)[-1] == "Next"
    assert [warning["code"] for warning in answer["warnings"]] == ["erased_turns"]
    assert send(api, [*WITH_SECRET, user("Next")])["replayed"]


def test_a_short_turn_that_was_erased_may_be_said_again(api):
    send(api, chat("yes", "ok"))
    erase(api, {"all": True})
    send(api, chat("yes", "ok"))
    assert api.list_actors()["actors"] == []
    send(api, chat("yes", "ok", "yes", "ok"))
    api.add(actor_id="u", session_id="other", history=chat("yes", "ok"))
    assert remembered(api) == ["ok", "ok", "yes", "yes"]


def test_a_restored_placeholder_stands_for_whatever_has_its_place(api, admin):
    send(api, WITH_SECRET)
    erase(api, {"contains": SECRET})
    other = admin.new_namespace()
    other.restore(records=api.export()["records"])
    send(other, [*WITH_SECRET, user("Next")])
    assert said(other) == ["A", "a", "[erased]", "b", "Next"] and SECRET not in json.dumps(other.export())
