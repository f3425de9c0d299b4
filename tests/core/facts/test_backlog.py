"""An actor's waiting events are read together."""

from tests.support.api import assistant, process, user
from tests.support.facts import current, fact, facts_of, history, restate, says, shown
from tests.support.provider import Http


def test_one_call_reads_many_events_and_each_fact_keeps_the_scope_of_its_own(api, model):
    model.default = restate
    added = [
        api.add(
            actor_id="u",
            session_id=f"s{n % 2}",
            metadata={"n": n},
            turns=[user(f"I own a boat in berth {n}"), assistant("A fine boat. " * 200)],
        )
        for n in range(7)
    ]
    process()
    (request,) = model.requests
    assert [turn["chat"] for turn in shown(request)["new"] if turn["role"] == "user"] == [1, 2, 1, 2, 1, 2, 1]
    scopes = {found["content"]: (found["session_id"], found["metadata"]) for found in facts_of(api)}
    assert scopes == {f"Noted: I own a boat in berth {n}": (f"s{n % 2}", {"n": n}) for n in range(7)}
    events = list(map(api.event, added))
    assert {event["status"] for event in events} == {"READY"}
    assert sum(event["usage"]["input_tokens"] for event in events) == 100


def test_an_event_that_the_model_refuses_fails_alone(api, model):
    model.default = lambda request: Http(404) if "poison" in str(shown(request)["new"]) else restate(request)
    added = [api.add(actor_id="u", turns=[user(text)]) for text in ("I keep bees", "poison", "I keep goats")]
    process()
    assert [api.event(one)["status"] for one in added] == ["READY", "FAILED", "READY"]
    assert current(api) == ["Noted: I keep bees", "Noted: I keep goats"]


def test_history_from_before_the_model_is_read_in_order_for_about_the_estimate(admin, model):
    api = admin.new_namespace()
    for year, town in ((2021, "Leeds"), (2024, "Porto")):
        api.remember("u", f"I live in {town}", session_id=town, occurred_at=f"{year}-01-01")
    api.update_namespace(name=api.namespace, config={"model_spec": {"llm": model.name}})
    estimate = api.reprocess(stages=["extract"], dry_run=True)["estimated_tokens"]
    model.default = says(
        fact("The user lives in Leeds.", source="m1"), fact("The user lives in Porto.", supersedes=["n1"])
    )
    api.reprocess(stages=["extract"])
    process()
    assert history(api)["The user lives in Leeds."]["valid_to"] == "2024-01-01T00:00:00Z"
    (request,) = model.requests
    assert 0.3 < len(str(request["messages"])) / 4 / estimate < 1.5
