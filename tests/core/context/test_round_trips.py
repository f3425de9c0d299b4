"""A prompt reads in few round trips, and what it reads ahead changes nothing about it."""

import threading
from functools import partial

import pytest

from backstory.db.trips import at_once
from backstory.history import window
from backstory.providers import builtin
from benchmarks.timing import round_trips
from tests.support.api import assistant, process, unique, user


def talk(count, size=1):
    said = ["I am allergic to food number {}.", "What about topic {}?", "I live in town {}.", "My sister has {} cats."]
    return [
        turn
        for n in range(count)
        for turn in (user(said[n % 4].format(n)), assistant(f"Here is a remark about number {n}. " * size))
    ]


@pytest.mark.parametrize("earlier", [1, 300], ids=["short", "summarised"])
def test_a_turn_with_shared_memory_takes_four_round_trips(api, earlier):
    api.remember(
        "u", "I am vegetarian.", assistant("Do you cook for Priya?"), "Yes, she loves pesto.", session_id="old"
    )
    api.remember("team", "The team dinner is on Fridays, with pesto.")
    api.profile_set(actor_id="u", key="name", value="Ada")
    api.add(actor_id="u", session_id="s", turns=talk(earlier))
    process()
    prompts = []

    def turn():
        asked = {"turns": [user("What does Priya like for dinner, pesto?")], "include": ["team"]}
        prompts.append(api.context(actor_id="u", session_id="s", max_tokens=2000, **asked))

    turn()
    assert round_trips(turn) == 4
    assert all(text in str(prompts[-1]["memory"]) for text in ("Ada", "vegetarian", "Do you cook", "Fridays"))


@pytest.mark.parametrize("mode", ["whole", "cautious", "tracked", "latest"])
def test_a_history_that_only_grows_takes_the_round_trips_of_plain_turns(api, mode):
    api.remember("u", "Priya loves pesto.", session_id="old")
    call = {"id": "c1", "type": "function", "function": {"name": "recipes", "arguments": "{}"}}
    cursor = api.add(actor_id="u", session_id="s", history=talk(1))["history_cursor"]

    def send(operation, *turns, **fields):
        nonlocal cursor
        history = [turn | {"tracking_id": unique("id")} for turn in turns]
        sent = {"history": history, "history_options": {"cursor": cursor, "mode": mode}}
        cursor = getattr(api, operation)(actor_id="u", session_id="s", **sent, **fields)["history_cursor"]

    prompt = partial(send, "context", max_tokens=2000, changes=True)
    results = assistant(None, tool_calls=[call]), {"role": "tool", "tool_call_id": "c1", "content": "Genovese"}
    prompt(user("Hello."))
    steps = [
        partial(send, "add", assistant("Hello!")),
        partial(prompt, user("What does Priya like for dinner, pesto?")),
        partial(prompt, *results),
        prompt,
        partial(send, "add", assistant("Try pesto Genovese.")),
    ]
    assert list(map(round_trips, steps)) == [1, 4, 2, 2, 1]


@pytest.mark.parametrize("tracking", [{}, {"tracking_id": "second"}])
def test_a_question_after_a_reply_needs_no_cursor_and_is_stored_once(api, tracking):
    session = {"actor_id": "u", "session_id": "s"}
    api.add(**session, history=[user("Thanks", tracking_id="first"), assistant("Welcome")])
    latest = {"history": [user("Thanks", **tracking)], "history_options": {"mode": "latest"}}
    answers = []

    def ask():
        answers.append(api.context(**session, **latest, max_tokens=2000, strategy="hierarchical"))

    assert round_trips(ask) == 2
    ask()
    assert answers[0]["history_cursor"] == answers[1]["history_cursor"]
    assert [one["content"] for one in answers[1]["messages"]] == ["Thanks", "Welcome", "Thanks"]


def test_an_answered_question_under_the_same_id_is_not_a_new_turn(api):
    session, question = {"actor_id": "u", "session_id": "s"}, user("Thanks", tracking_id="first")
    api.add(**session, history=[question, assistant("Welcome")])
    prompt = api.context(**session, history=[question], history_options={"mode": "latest"}, max_tokens=2000)
    assert [one["content"] for one in prompt["messages"]] == ["Thanks"]


def test_an_add_takes_one_round_trip(api):
    api.add(actor_id="u", turns=[user("The first makes the actor.")])
    assert round_trips(lambda: api.add(actor_id="u", session_id="s", turns=talk(2), idempotency_key="k")) == 1


@pytest.mark.parametrize(("exchanges", "size"), [(3, 1), (26, 10), (40, 10), (300, 1), (30, 1200)])
def test_reading_ahead_gives_the_same_prompt_as_reading_on_demand(api, monkeypatch, exchanges, size):
    api.add(actor_id="u", session_id="s", turns=talk(2))
    api.session_clear(actor_id="u", session_id="s")
    api.add(actor_id="u", session_id="s", turns=[{"role": "system", "content": "Be kind."}, *talk(exchanges, size)])
    api.session_pop(actor_id="u", session_id="s")

    def prompts():
        budgets = (60, 300, 1000, 2000, 9000)
        request = {"actor_id": "u", "session_id": "s", "strategy": "summarize", "preview": True}
        return [api.context(**request, max_tokens=n) for n in budgets]

    ahead = prompts()
    monkeypatch.setattr(window, "read", lambda *_: at_once(window.Window(None, [], 0, 0, [], [])))
    assert prompts() == ahead


@pytest.mark.parametrize(
    "asking",
    [{"turns": [user("Which tea do I like? " * 300)]}, {"query": "Which tea do I like?"}],
    ids=["turns", "query"],
)
def test_a_request_is_embedded_once_and_beside_the_first_round_trip(api, monkeypatch, asking):
    api.remember("u", "I like jasmine tea.")
    threads, embed = [], builtin.embed_and_guess
    monkeypatch.setattr(builtin, "embed_and_guess", lambda t: threads.append(threading.current_thread()) or embed(t))
    assert "jasmine" in str(api.context(actor_id="u", session_id="s", max_tokens=4000, **asking)["memory"])
    assert len(threads) == 1 and threads != [threading.current_thread()]
