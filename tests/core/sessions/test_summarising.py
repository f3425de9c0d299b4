import json

import pytest

from backstory.sessions import summarising
from tests.support.api import user
from tests.support.provider import Http, completion
from tests.support.turns import length, small_talk, turns_of

S = {"actor_id": "u", "session_id": "s"}
TOO_LONG = Http(400, {"error": {"message": "maximum context length exceeded", "code": "context_length_exceeded"}})


@pytest.fixture
def chatty(api, model):
    """A namespace with a chat model, and a session of 2,000 characters."""
    model.default = lambda _: f"Summary {len(model.requests)}"
    api = api.new_namespace(model_spec={"llm": model.name})
    api.add(**S, turns=small_talk(40))
    return api


def read(api, limit=1000, **request):
    response = api.session_get(**S, limit_chars=limit, **request)
    assert length(response["items"]) <= limit
    return response


def codes(response):
    return [warning["code"] for warning in response["warnings"]]


def shown(request):
    return json.loads(request["messages"][-1]["content"].rpartition("\n")[0])


def stored(api, sql):
    return sql("SELECT * FROM agent_memory.session_compactions WHERE namespace = %s", api.namespace)


def test_the_oldest_part_is_summarised_once_with_headroom_and_then_rolled_forward(chatty, model, sql):
    first = read(chatty)
    summary, *recent = first["items"]
    assert (summary["content"], summary["method"]) == ("Summary 1", "model")
    assert first["compacted_entries"] == summary["through_seq"] == recent[0]["seq"] - 1
    assert (first["overflow_chars"], first["warnings"]) == (0, [])
    for turn in range(40, 47):
        chatty.add(**S, turns=small_talk(1, turn))
        assert read(chatty)["items"][0] == summary
    chatty.add(**S, turns=small_talk(10, 47))
    assert read(chatty)["items"][0]["content"] == "Summary 2"
    asked = shown(model.requests[1])
    assert asked["summary_so_far"] == "Summary 1" and f"Turn {summary['through_seq']} " in asked["turns"][0]
    assert len(stored(chatty, sql)) == len(model.requests) == 2
    assert chatty.list_sessions(**S)["sessions"][0]["compacted_summary"] == "Summary 2"
    assert turns_of(read(chatty, 57 * 50)["items"]) == small_talk(57)


def test_context_stores_and_reuses_summaries_too(chatty, model):
    for _ in range(2):
        built = chatty.context(**S, max_tokens=400)
        assert "Summary 1" in built["messages"][0]["content"] and built["warnings"] == []
    assert len(model.requests) == 1


def test_a_summary_for_a_tiny_budget_is_not_what_a_larger_one_builds_on(chatty, model):
    read(chatty, 200)
    chatty.add(**S, turns=small_talk(40, 40))
    read(chatty, 3000)
    assert shown(model.requests[1])["summary_so_far"] is None


def test_turns_beyond_the_models_window_are_summarised_in_parts_and_stored_as_one_row(chatty, model, sql):
    chatty.add(**S, turns=small_talk(260, 40))
    seen = []

    def small_window(request):
        if len(request["messages"][-1]["content"]) > 3000:
            return TOO_LONG
        seen.extend(shown(request)["turns"])
        return "Summary"

    model.default = small_window
    response = read(chatty)
    through = response["items"][0]["through_seq"]
    assert [int(line.split()[3]) for line in seen] == list(range(through))
    assert turns_of(response["items"]) == small_talk(300)[through:] and response["warnings"] == []
    assert [row["message_count"] for row in stored(chatty, sql)] == [through]


def test_a_read_that_runs_out_of_time_answers_and_the_next_goes_on_from_there(chatty, model, hangs):
    chatty.add(**S, turns=small_talk(260, 40))
    read(chatty, 14_000)
    chatty.add(**S, turns=small_talk(200, 300))
    model.replies.extend(["First part", hangs(summarising.MODEL_SECONDS)])
    response = read(chatty)
    assert codes(response) == ["compaction_call_failed"]
    assert response["items"][0]["method"] == "extractive" and "First part" in response["items"][0]["content"]
    interrupted = len(model.requests)
    assert read(chatty)["items"][0]["method"] == "model"
    assert shown(model.requests[interrupted]) == shown(model.requests[interrupted - 1])


@pytest.mark.parametrize(
    "reply", [Http(500), Http(401), Http(200, b"<html>"), "", completion("Cut", "length"), TOO_LONG, shown]
)
def test_a_failing_model_gives_an_extractive_summary_that_is_not_stored(chatty, model, sql, reply):
    model.default = reply
    response = read(chatty)
    assert response["items"][0]["method"] == "extractive" and codes(response) == ["compaction_call_failed"]
    assert stored(chatty, sql) == []


def test_an_overlong_summary_is_cut_to_a_quarter_of_the_budget(chatty, model):
    model.default = "words " * 500
    response = read(chatty)
    assert len(response["items"][0]["content"]) == 250 and codes(response) == ["compaction_summary_overlength"]
    assert read(chatty)["items"] == response["items"] and len(model.requests) == 1


def test_a_budget_with_no_room_for_a_summary_reports_what_was_left_out(chatty, model):
    response = read(chatty, 110)
    assert turns_of(response["items"]) == small_talk(2, 38) and codes(response) == ["compaction_budget_too_small"]
    assert (response["overflow_chars"], response["compacted_entries"], model.requests) == (1900, 0, [])


def test_a_turn_added_while_the_summary_is_written_survives(chatty, model):
    model.replies.append(lambda _: chatty.add(**S, turns=[user("meanwhile")]) and "Summary")
    items = read(chatty)["items"]
    assert items[0]["content"] == "Summary" and items[-1]["message"] == user("meanwhile")


@pytest.mark.parametrize("reply", ["Summary", Http(500)])
def test_a_session_cleared_while_the_summary_is_written_stays_empty(chatty, model, sql, reply):
    model.replies.append(lambda _: chatty.session_clear(**S) and reply)
    assert read(chatty)["items"] == [] and stored(chatty, sql) == []


def test_of_two_readers_that_compact_at_once_one_stores_its_summary(chatty, model, sql):
    model.replies.extend([lambda _: read(chatty) and "Slower", "Faster"])
    assert read(chatty)["items"][0]["content"] == "Faster"
    assert len(stored(chatty, sql)) == 1


def test_a_summary_of_popped_messages_is_neither_stored_nor_kept(chatty, model, sql):
    def pop(count):
        return [chatty.session_pop(**S) for _ in range(count)]

    model.replies.append(lambda _: pop(10) and "Stale")
    summary = read(chatty)["items"][0]
    assert summary["content"] == "Summary 2"
    pop(30 - summary["through_seq"])
    assert len(stored(chatty, sql)) == 1
    pop(1)
    assert stored(chatty, sql) == []


def test_only_a_write_key_can_name_a_fallback_model(api, model):
    model.default = "Summary"
    api.add(**S, turns=small_talk(40))
    api.with_key("read").refused(403, "session_get", **S, limit_chars=1000, fallback_model=model.name)
    assert codes(read(api)) == codes(read(api, fallback_model="unknown/model")) == ["compaction_model_unavailable"]
    assert model.requests == []
    assert read(api.with_key("write"), fallback_model=model.name)["items"][0]["content"] == "Summary"


@pytest.mark.parametrize(
    ("place", "said"),
    [
        (0, "Morning. Before we start, I'm allergic to penicillin. How are you?"),
        (0, "Hi! Anything with penicillin is out."),
        (40, "Oh, and penicillin gives me hives."),
        (40, "By the way, I have a penicillin allergy."),
        (40, "我对青霉素(penicillin)过敏。"),
        (0, "Olen allerginen, penicillin ei sovi."),
    ],
)
def test_without_a_model_the_summary_keeps_what_a_user_said_about_themselves(api, place, said):
    turns = [user(f"I am looking at invoice {number}, and I like the colour of page {number}.") for number in range(90)]
    turns[place] = user(said)
    api.settle(api.add(**S, turns=turns))
    assert "penicillin" in read(api, 400)["items"][0]["content"]
    assert "penicillin" in api.context(**S, max_tokens=150, strategy="summarize")["messages"][0]["content"]
