"""A model that fails is retried and then reported. It never costs a turn, and never doubles a fact."""

from contextlib import suppress
from datetime import datetime

import pytest

from backstory.providers import chat, deadline
from tests.support.api import process, skip_waits, user, wait_until
from tests.support.facts import current, fact, restate, says, shown
from tests.support.provider import Http, completion

BEES = says(fact("The user keeps bees."))


def outcome(api, added):
    for _ in range(6):
        if api.event(added)["status"] == "PROCESSING":
            skip_waits()
    return api.event(added)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion('{"facts": [', "length"), "cut off"),
        (completion(""), "empty"),
        (completion(None, refusal="No."), "refused"),
        ("There is nothing to remember.", "not the JSON"),
        ({"facts": ["The user keeps bees."]}, "shape"),
    ],
)
def test_an_unusable_reply_is_retried_and_then_fails_with_its_cost(api, model, reply, reason):
    model.default = reply
    event = outcome(api, api.remember("u", "I keep bees"))
    assert (event["status"], event["attempts"], event["usage"]["input_tokens"]) == ("FAILED", 4, 400)
    assert reason in event["error"]
    assert api.search(actor_id="u", query="bees")["results"][0]["content"] == "I keep bees"


@pytest.mark.parametrize("too_much", [completion("{", "length"), Http(400, {"error": "maximum context length"})])
def test_what_the_model_cannot_finish_is_sent_again_in_smaller_parts(api, model, too_much):
    model.default = lambda request: too_much if len(shown(request)["new"]) > 2 else restate(request)
    added = api.remember("u", *(f"I own boat {n}" for n in range(8)))
    assert (api.event(added)["status"], len(current(api))) == ("READY", 8)


def test_rate_limits_are_waited_out(api, model):
    model.replies.extend([Http(429), Http(429), BEES])
    event = outcome(api, api.remember("u", "I keep bees"))
    assert (event["status"], event["attempts"], event["error"], len(current(api))) == ("READY", 3, None, 1)


def test_an_outage_delays_only_facts_and_fails_in_the_end_until_it_is_retried(api, model, monkeypatch):
    model.default = Http(503, headers={"retry-after": "600"})
    first, second = api.remember("u", "I keep bees"), api.remember("u", "I sail a dinghy")
    assert [outcome(api, first)["status"], api.event(second)["stage"]] == ["PROCESSING", "extract"]
    assert api.search(actor_id="u", query="boats")["results"][0]["content"] == "I sail a dinghy"
    monkeypatch.setenv("BACKSTORY_RETRY_HOURS", "0")
    assert [outcome(api, added)["error"] for added in (first, second)] == ["the provider answered HTTP 503"] * 2
    model.default = restate
    assert api.retry() == {"retried": 2, "released": 0}
    process()
    assert (api.event(first)["status"], len(current(api))) == ("READY", 2)


def test_retry_ends_the_wait_for_a_provider_that_has_been_mended(api, model):
    model.default = Http(503, headers={"retry-after": "600"})
    first, second = api.remember("u", "I keep bees"), api.remember("u", "I sail a dinghy")
    tried, due = (datetime.fromisoformat(api.event(first)[name]) for name in ("updated_at", "next_attempt_at"))
    assert (due - tried).total_seconds() >= 600
    model.default = restate
    assert api.retry() == {"retried": 0, "released": 2}
    process()
    assert (api.event(second)["status"], api.event(second)["next_attempt_at"]) == ("READY", None)


def test_an_unknown_model_fails_at_once(api, model):
    model.default = Http(404)
    event = api.event(api.remember("u", "I keep bees"))
    assert (event["status"], event["attempts"]) == ("FAILED", 1) and "no such model" in event["error"]


def test_a_rejected_key_is_waited_out(api, model):
    model.default = restate
    model.replies.extend([Http(401), Http(403), Http(400, {"error": {"message": "API key expired"}})] * 2)
    added = api.remember("u", "I keep bees")
    assert "API key" in api.event(added)["error"]
    assert outcome(api, added)["status"] == "READY"


def test_a_retry_goes_on_where_a_large_event_stopped_however_often_it_stumbles(api, model):
    model.default = restate
    model.replies.extend([restate, completion("")] * 5)
    added = api.remember("u", *(f"Crate {n} holds " + "apples " * 400 for n in range(6)))
    assert (outcome(api, added)["status"], len(current(api)), len(model.requests)) == ("READY", 6, 11)


def test_an_embedder_outage_does_not_cost_a_second_chat_call(admin, provider, model, long_waits):
    embedder = provider.new_model()
    api = admin.new_namespace(model_spec={"llm": model.name, "embedding": embedder.name})
    embedder.replies.extend([None, Http(503)])
    model.default = BEES
    added = api.remember("u", "I keep bees")
    assert "503" in api.event(added)["error"]
    assert (outcome(api, added)["status"], len(model.requests)) == ("READY", 1)
    assert embedder.requests[-1]["input"] == current(api) == ["The user keeps bees."]


def test_reading_an_event_again_doubles_nothing(api, model, sql, tell):
    added = tell("I keep bees", fact("The user keeps bees."))
    tell("I gave up my bees", fact("The user gave up bees.", supersedes=["keeps"]))
    model.replies.append(says(fact("The user keeps bees.", supersedes=["gave up"])))
    again = "UPDATE backstory.events SET status = 'ACCEPTED', stage = 'extract', extract_number = 0 WHERE id = %s"
    sql(again, added["event_id"])
    skip_waits()
    assert (len(model.requests), api.event(added)["memory_count"]) == (3, 2)
    assert current(api) == ["The user gave up bees."]


def test_a_slow_call_keeps_its_lease(api, model, sql, monkeypatch):
    monkeypatch.setattr(deadline, "HEARTBEAT_SECONDS", 0.02)
    added = api.add(actor_id="u", turns=[user("I keep bees")])

    def answer_once_renewed(request):
        lease = "SELECT lease_expires_at FROM backstory.jobs WHERE task = 'extract'"
        first = sql(lease)
        wait_until(lambda: sql(lease) != first, seconds=10)
        return BEES(request)

    model.default = answer_once_renewed
    process()
    assert (api.event(added)["status"], len(current(api))) == ("READY", 1)


def test_an_event_that_kills_every_worker_fails_and_lets_later_events_run(api, model, monkeypatch):
    complete = chat.complete

    def die_on_poison(model_name, system, turns, **options):
        if "poison" in turns:
            # No handler catches this, so the lease is left behind as by a killed process.
            raise SystemExit
        return complete(model_name, system, turns, **options)

    monkeypatch.setattr(chat, "complete", die_on_poison)
    model.default = BEES
    poisoned, later = (api.add(actor_id="u", turns=[user(text)]) for text in ("poison", "I keep bees"))
    for _ in range(6):
        with suppress(SystemExit):
            skip_waits()
    assert (api.event(poisoned)["status"], api.event(later)["status"]) == ("FAILED", "READY")
    assert "died" in api.event(poisoned)["error"]
