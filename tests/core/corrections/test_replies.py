import pytest

from tests.support.api import assistant, user
from tests.support.erasing import copy, erase, history, remembered
from tests.support.prompts import ask, text_of

CHEMO, SORRY = "going through chemo", "Sorry about your cancer treatment."
CALL = assistant(None, tool_calls=[{"id": "c", "type": "function", "function": {"name": "find", "arguments": "{}"}}])
RESULT = {"role": "tool", "tool_call_id": "c", "content": "Oncology wards nearby"}
AFTER = [user("Find me a plumber"), assistant("Pipes Ltd is a good plumber.")]


def quoted(api):
    questions = ("What about my cancer treatment?", "Where did we leave off?", "Which plumber was it?")
    return "".join(text_of(ask(api, question)) for question in questions)


@pytest.mark.parametrize("session", [{"session_id": "s"}, {}], ids=["in a session", "in one add"])
def test_a_reply_to_an_erased_turn_is_kept_but_not_quoted(admin, api, session):
    api.remember("u", CHEMO, assistant(SORRY), *AFTER, **session)
    assert "cancer" in quoted(api)

    assert erase(api, {"contains": "chemo"})["messages"] == 1

    restored = admin.new_namespace()
    copy(api, restored)
    for each in (api, restored):
        assert "cancer" not in quoted(each) and "Pipes" in quoted(each)
        memories = each.list_memories(actor_id="u")["memories"]
        assert [memory["content"] for memory in memories if memory["answers_erased"]] == [SORRY]


def test_each_run_of_erased_turns_has_its_own_replies(api):
    runs = [
        CHEMO,
        "more chemo",
        assistant("First."),
        *AFTER,
        CHEMO,
        assistant("Second, on chemo."),
        assistant("Third."),
    ]
    api.remember("u", *runs, session_id="s")
    api.remember("u", "chemo again", assistant("Fourth."), session_id="other")

    erase(api, {"contains": "chemo"})

    memories = api.list_memories(actor_id="u")["memories"]
    assert sorted(one["content"] for one in memories if one["answers_erased"]) == ["First.", "Fourth.", "Third."]


def test_nor_is_one_that_comes_after_the_erasure(api):
    api.remember("u", CHEMO, session_id="s")
    erase(api, {"contains": "chemo"})
    api.remember("u", assistant(SORRY), *AFTER, session_id="s")
    assert SORRY in remembered(api)
    assert "cancer" not in quoted(api) and "Pipes" in quoted(api)


@pytest.mark.parametrize("session", [{"session_id": "s"}, {}], ids=["in a session", "in one add"])
def test_with_replies_erases_the_whole_reply_and_nothing_else(api, session):
    before = [user("hello"), assistant("Hi there")]
    api.remember("u", *before, CHEMO, "any tips?", CALL, RESULT, assistant(SORRY), *AFTER, **session)

    assert erase(api, {"contains": "chemo"}, with_replies=True)["messages"] == 4

    assert remembered(api) == sorted(["any tips?", *(turn["content"] for turn in (*before, *AFTER))])
    assert "Oncology" not in str(history(api))


def test_with_replies_stays_within_the_deletions_scope(api):
    api.remember("u", CHEMO, session_id="s", agent_id="a")
    api.remember("u", assistant(SORRY), session_id="s", agent_id="b")
    assert erase(api, {"contains": "chemo"}, agent_id="a", with_replies=True)["messages"] == 1
    assert remembered(api) == [SORRY] and "cancer" not in quoted(api)
