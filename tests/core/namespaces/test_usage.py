from datetime import UTC, datetime

import pytest

from backstory.history.stages import oldest_wait_seconds
from tests.support.api import process, skip_waits, sweep
from tests.support.facts import restate
from tests.support.provider import Http, completion

pytestmark = pytest.mark.usefixtures("one_day")

NO_FACTS = {"facts": []}
CHAT = [f"Turn {number} is about tea." for number in range(30)]


def totals(api, **days):
    rows = api.usage(**days)["usage"]
    return {row["purpose"]: (row["calls"], row["input_tokens"], row["output_tokens"]) for row in rows}


@pytest.fixture
def next_day(sql):
    def move():
        sql("UPDATE backstory.usage SET day = day - 1000")
        sql("UPDATE backstory.namespaces SET limit_reached_on = limit_reached_on - 1000")
        sweep()
        process()

    return move


def test_every_call_to_a_hosted_model_is_counted_and_outlives_erasure(admin, provider):
    chat, embedder = provider.new_model(), provider.new_model()
    chat.default = restate
    api, other = (admin.new_namespace(model_spec={"llm": chat.name, "embedding": embedder.name}) for _ in range(2))
    api.remember("u", *CHAT, session_id="s")
    extractions = len(chat.requests)
    reader = api.with_key("read", actor_id="u")
    reader.send("search", b'{"query": "tea"}')
    reader.session_get(session_id="s", limit_chars=400)
    reader.context(session_id="s", max_tokens=2000)
    api.reprocess(stages=["embed"])
    process()
    api.delete(actor_id="u", selector={"all": True}, reason="asked")

    summaries, embeddings = len(chat.requests) - extractions, len(embedder.requests)
    assert summaries
    assert totals(api) == {
        "extract": (extractions, 100 * extractions, 20 * extractions),
        "summary": (summaries, 100 * summaries, 20 * summaries),
        "embed": (embeddings, embeddings, 0),
    }
    today = datetime.now(UTC).date().isoformat()
    assert {(row["day"], row["model"]) for row in api.usage()["usage"]} == {(today, chat.name), (today, embedder.name)}
    assert totals(api, since=today, until=today) == totals(api)
    assert totals(other) == totals(api, until="2020-01-01") == totals(api, since="2999-01-01") == {}
    api.refused(400, "usage", since="2026-02-01", until="2026-01-01")


def test_a_useless_reply_is_counted_and_a_refused_call_is_not(admin, model):
    api = admin.new_namespace(model_spec={"llm": model.name})
    model.replies += [Http(500), completion(None, refusal="No."), Http(200, {"choices": []}), NO_FACTS]
    added = api.remember("u", "I keep bees.")
    for _ in range(3):
        skip_waits()
    assert api.event(added)["status"] == "READY"
    assert totals(api) == {"extract": (3, 200, 40)}


def test_tokens_are_estimated_where_a_server_reports_none(admin, model):
    api = admin.new_namespace(model_spec={"llm": model.name})
    model.default = Http(200, {"choices": [{"message": {"content": '{"facts": []}'}}]})
    api.remember("u", "I keep bees.")
    _, read, written = totals(api)["extract"]
    assert read > 100 and written == 4


@pytest.mark.parametrize("cure", ["a new day", "a higher limit"])
def test_past_its_limit_a_namespaces_model_work_waits_and_then_goes_on(admin, model, next_day, cure):
    model.default = NO_FACTS
    api, other = (admin.new_namespace(model_spec={"llm": model.name}, limits={"tokens_per_day": 240}) for _ in range(2))
    added = [
        api.remember(actor, f"I keep {kept}.")
        for actor, kept in zip("uuuv", ["bees", "hens", "ewes", "koi"], strict=True)
    ]
    for _ in range(2):
        skip_waits()
    events = list(map(api.event, added))
    assert [event["status"] for event in events] == ["READY", "READY", "PROCESSING", "PROCESSING"]
    assert ["limits.tokens_per_day" in (event["error"] or "") for event in events] == [False, False, True, True]
    assert (len(model.requests), oldest_wait_seconds()) == (2, 0)
    assert api.search(actor_id="v", query="koi")["results"]
    assert other.event(other.remember("u", "I keep geese."))["status"] == "READY"

    if cure == "a new day":
        next_day()
    else:
        api.update_namespace(name=api.namespace, config={"limits": {"tokens_per_day": 999}})
        sweep()
        process()
    assert [(event["status"], event["error"]) for event in map(api.event, added)] == [("READY", None)] * 4


def test_past_its_limit_a_read_does_without_hosted_models_and_says_why(admin, provider):
    chat, embedder = provider.new_model(), provider.new_model()
    chat.default = NO_FACTS
    api = admin.new_namespace(model_spec={"llm": chat.name, "embedding": embedder.name})
    api.remember("u", *CHAT, session_id="s")
    api.update_namespace(name=api.namespace, config={"limits": {"tokens_per_day": 1}})
    calls = len(chat.requests + embedder.requests)
    found, session = (
        api.search(actor_id="u", query="tea"),
        api.session_get(actor_id="u", session_id="s", limit_chars=400),
    )
    assert found["results"] and len(chat.requests + embedder.requests) == calls
    assert all("limits.tokens_per_day" in answer["warnings"][0]["message"] for answer in (found, session))
