"""With `changes`, an application turns its own messages into the prompt."""

import pytest

from tests.support import claude
from tests.support.api import assistant, user
from tests.support.erasing import erase
from tests.support.histories import S, chat
from tests.support.model_input import check_input
from tests.support.turns import calls, result

VET = "The vet said that my tortoise needs dandelions."


def changed(history, changes):
    messages = list(history)
    for edit in reversed(changes["edits"]):
        turns = edit["turns"]
        if edit["prepend"]:
            turns = [
                messages[edit["start"]] | {"content": f"{edit['prepend']}\n\n{messages[edit['start']]['content']}"}
            ]
        messages[edit["start"] : edit["stop"]] = turns
    return messages


def prompt(api, history, max_tokens=4000, format="chat", **options):
    request = {"history": history, "history_options": options, "max_tokens": max_tokens, "format": format}
    answer = api.context(**S, **request, changes=True)
    assert answer["messages"] == []
    return changed(history, answer["changes"]), answer


def test_the_changes_give_the_same_prompt_as_messages_and_spare_what_they_can(api):
    api.remember("u", VET, session_id="before")
    history = [user("What did the vet say about my tortoise?")]
    for number in range(30):
        messages, answer = prompt(api, history, 2500)
        whole = api.context(**S, history=history, max_tokens=2500)["messages"]
        assert whole[-len(messages) :] == messages and "dandelions" in messages[0]["content"]
        assert answer["changes"]["system"] == (whole[0]["content"] if len(whole) > len(messages) else "")
        assert all(any(one is own for own in history) for one in messages if one.get("tool_calls"))
        history += [calls(f"c{number}"), result(f"c{number}", f"Line {number} of the output. " * 40)]
    assert answer["epoch"] > 2


@pytest.mark.parametrize(
    ("mode", "history", "seen"),
    [
        ("whole", chat("B", "b", "C"), ["A", "a", "B", "b", "C"]),
        ("whole", [user("Summary"), *chat("B", "b", "C")], ["Summary", "A", "a", "B", "b", "C"]),
        ("tracked", chat("B", "b", "C"), ["B", "b", "C"]),
        ("latest", chat("C"), ["A", "a", "B", "b", "A note", "C"]),
    ],
)
def test_what_a_history_lacks_is_shown_as_its_mode_says(api, mode, history, seen):
    api.add(**S, history=chat("A", "a", "B", "b"))
    api.add(**S, turns=[user("A note")])
    assert [one["content"] for one in prompt(api, history, mode=mode)[0]] == seen


def test_an_erased_turn_leaves_the_applications_prompt_too(api):
    history = chat("A", "a", "My PIN is 9876", "b", "C")
    prompt(api, history)
    erase(api, {"contains": "9876"})
    assert [one["content"] for one in prompt(api, history)[0]] == ["A", "a", "[erased]", "b", "C"]
    erase(api, {"all": True})
    assert [one["content"] for one in prompt(api, [*history, *chat("", "c", "D")[1:]])[0]][-2:] == ["c", "D"]
    assert "9876" not in str(prompt(api, [*history, *chat("", "c", "D")[1:]])[0])


def test_a_new_epoch_takes_the_thinking_out_of_the_applications_messages(api):
    api.profile_set(actor_id="u", key="units", value="metric")
    history, epochs = [], set()
    for number in range(12):
        history.append(user(f"Day {number} was wet. " * 20))
        messages, answer = prompt(api, history, 900, "anthropic")
        request = {"system": answer["changes"]["system"], "messages": messages}
        check_input(messages, "anthropic", request["system"])
        claude.check_thinking(request)
        thought = {"type": "thinking", "thinking": "Hm", "signature": claude.thinking(request)}
        history.append(assistant([thought, {"type": "text", "text": "Oh dear"}]))
        epochs.add(answer["epoch"])
    assert 2 <= len(epochs) <= 6


def test_an_applications_model_gets_the_newest_result_whole_once(api):
    history = [user("Go"), calls("c1"), result("c1", "line " * 50_000)]
    assert prompt(api, history)[0] == history
    assert len(str(prompt(api, [*history, calls("c2"), result("c2")])[0])) < 20_000


@pytest.mark.parametrize(
    "thought",
    [
        assistant([{"type": "reasoning_content", "reasoning_content": {"text": "Hm", "signature": "signed"}}]),
        assistant([{"type": "reasoning", "reasoning": "Hm", "extras": {"signature": "signed"}}]),
        {"type": "reasoning", "id": "__fake_id__", "summary": [], "encrypted_content": "signed"},
    ],
    ids=["LangChain's for Bedrock", "LangChain's own", "the Agents SDK's"],
)
def test_thinking_in_a_frameworks_shape_goes_too(api, thought):
    api.profile_set(actor_id="u", key="units", value="metric")
    messages, _ = prompt(api, [user("A"), thought, assistant("a"), user("B")], format="responses", mode="tracked")
    assert "signed" not in str(messages) and [one["content"] for one in messages] == ["A", "a", "B"]


def test_a_cursor_that_is_exact_is_stale_after_another_writers_turn_but_not_after_a_retry(api):
    options = {"mode": "tracked", "exact": True, "cursor": api.add(**S, history=chat("A", "a"))["history_cursor"]}
    for _ in range(2):
        api.add(**S, history=chat("B"), history_options=options)
    api.add(**S, turns=[user("A note")])
    api.refused(409, "add", **S, history=chat("B"), history_options=options)
    assert prompt(api, chat("C"), mode="tracked", shows_trimmed=True)[0][:2] == chat("A", "a")
