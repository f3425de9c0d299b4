"""Leases, order and failures, seen through a hosted embedding model that the test controls."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from backstory_local import runtime
from backstory_local.template import load_template
from tests.support.api import process, skip_waits, user
from tests.support.provider import Http


@pytest.fixture
def api(admin, model):
    return admin.new_namespace(model_spec={"embedding": model.name})


def statuses(api):
    return [event["status"] for event in reversed(api.status()["events"])]


def nudge(queues, queue="BackgroundQueue", body='{"namespace": 0}'):
    record = {"body": body, "eventSourceARN": f"arn:aws:sqs:us-east-1:0:{queues.urls[queue].rpartition('/')[2]}"}
    runtime.invoke(load_template().functions["processor"], {"Records": [record]})


def test_repeated_nudges_change_nothing(api, queues, model):
    api.remember("u", "only once")
    for queue in ("EventQueue", "BackgroundQueue") * 2:
        nudge(queues, queue)
    assert (len(api.list_memories(actor_id="u")["memories"]), len(model.requests)) == (1, 1)


def test_a_nudge_of_the_first_release_still_wakes_a_worker(api, queues):
    api.add(actor_id="u", turns=[user("waiting")])
    nudge(queues, "EventQueue", '{"job": "turns", "key": 1}')
    assert len(api.list_memories(actor_id="u")["memories"]) == 1


def test_an_outage_holds_back_vectors_in_order_but_not_keywords(api, model):
    model.default = Http(503, headers={"retry-after": "600"})
    first = api.remember("u", "first otter")
    api.remember("u", "second heron")
    assert statuses(api) == ["PROCESSING"] * 2
    assert "503" in api.event(first)["error"]
    assert api.search(actor_id="u", query="heron")["results"][0]["content"] == "second heron"
    model.default = None
    skip_waits()
    assert statuses(api) == ["READY"] * 2
    assert (api.event(first)["attempts"], api.event(first)["error"]) == (2, None)


def test_an_outage_that_outlasts_the_retry_period_fails_and_retry_cures_it(api, model, monkeypatch):
    monkeypatch.setenv("BACKSTORY_RETRY_HOURS", "0")
    model.default = Http(503, headers={"retry-after": "600"})
    added = api.remember("u", "patience")
    skip_waits()
    skip_waits()
    assert (api.event(added)["status"], api.event(added)["attempts"]) == ("FAILED", 3)
    model.default = None
    assert (api.retry(id=added["event_id"])["retried"], api.retry()["retried"]) == (1, 0)
    process()
    assert (api.event(added)["status"], api.event(added)["memory_count"]) == ("READY", 1)


def test_an_event_that_the_provider_rejects_fails_alone_and_its_text_stays_out_of_the_error(api, model):
    rejection = Http(400, {"error": {"message": "cannot embed poison"}})
    model.default = lambda request: rejection if "poison" in str(request["input"]) else None
    added = [api.add(actor_id="u", turns=[user(text)]) for text in ("before", "poison", "after")]
    process()
    assert statuses(api) == ["READY", "FAILED", "READY"]
    error = api.event(added[1])["error"]
    assert "400" in error and "poison" not in error


def test_a_worker_that_lost_its_lease_writes_nothing(api, model, queues):
    called, resume = threading.Event(), threading.Event()

    def stall_then_reject(request):
        called.set()
        resume.wait(60)
        return Http(404)

    model.replies.append(stall_then_reject)
    added = api.add(actor_id="u", turns=[user("contested")])
    process("EventQueue")
    with ThreadPoolExecutor(1) as pool:
        stalled = pool.submit(nudge, queues)
        assert called.wait(60)
        nudge(queues)
        assert len(model.requests) == 1, "a live lease keeps other workers out"
        skip_waits()
        resume.set()
        stalled.result()
    event = api.event(added)
    assert (event["status"], event["attempts"], event["error"]) == ("READY", 2, None)


def test_a_database_restart_in_mid_stage_is_not_held_against_the_event(api, model, postgres):
    back = threading.Timer(0.3, postgres.start)

    def stop_the_database(request):
        postgres.stop()
        back.start()

    model.replies.append(stop_the_database)
    added = api.remember("u", "steady")
    back.join()
    assert (api.event(added)["status"], api.event(added)["attempts"]) == ("READY", 1)
