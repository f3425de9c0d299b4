"""Whose turn it is. benchmarks/fairness.py has the times."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from backstory import registry
from backstory.db import connection
from backstory.index import writing
from backstory.jobs import queue, worker
from backstory.jobs.nudges import Lane
from backstory.sessions import summarising
from tests.support import leftovers
from tests.support.api import process, skip_waits, user, wait_until
from tests.support.facts import current, restate
from tests.support.provider import Http
from tests.support.turns import small_talk


@pytest.fixture
def slices(monkeypatch):
    """The namespace's key, the task and the subject of each slice that is run."""
    taken, take = [], queue.take

    def recording(*arguments):
        if lease := take(*arguments):
            taken.append((lease.namespace_key, lease.task, lease.subject))
        return lease

    monkeypatch.setattr(queue, "take", recording)
    return taken


def test_namespaces_take_turns_and_so_do_their_actors(admin, model, slices, monkeypatch):
    monkeypatch.setattr(writing, "SLICE_POSTINGS", 1)
    busy, quiet = admin.new_namespace(), admin.new_namespace(model_spec={"embedding": model.name})
    for actor_id in "abcd":
        busy.add(actor_id=actor_id, turns=[user(f"note {n}") for n in range(5)])
    quiet.add(actor_id="u", turns=[user("hello")])
    process()
    own = leftovers.actor_key(quiet, "u")
    assert [task for _, task, subject in slices[:6] if subject == own] == ["index", "embed"]
    first, second, *_ = (place for place, (_, _, subject) in enumerate(slices) if subject == own)
    assert second == first + 1
    indexed = [subject for _, task, subject in slices if task == "index" and subject != own]
    assert indexed == [leftovers.actor_key(busy, actor_id) for actor_id in "abcd"] * 5


def test_a_worker_passes_over_an_actor_that_a_long_transaction_holds(api, postgres):
    held, other = (api.add(actor_id=actor_id, turns=[user("hello")]) for actor_id in ("held", "other"))
    with psycopg.connect(postgres.url) as deletion:
        deletion.execute("SELECT FROM backstory.actors WHERE key = %s FOR UPDATE", [leftovers.actor_key(api, "held")])
        process()
        assert [api.event(added)["status"] for added in (held, other)] == ["ACCEPTED", "READY"]
    skip_waits()
    assert (api.event(held)["status"], api.event(held)["attempts"]) == ("READY", 1)


def work_for_providers():
    try:
        worker.work(registry.tasks(), Lane.PROVIDERS, 0)
    finally:
        connection.close()


@pytest.mark.parametrize(("namespaces", "share"), [(1, 5), (10, 7)])
def test_a_model_that_hangs_holds_only_its_share_of_the_workers(admin, provider, model, namespaces, share):
    resume = threading.Event()
    model.default = lambda request: resume.wait(60) and None
    for _ in range(namespaces):
        stuck = admin.new_namespace(model_spec={"embedding": model.name})
        for number in range(20 // namespaces):
            stuck.add(actor_id=f"u{number}", turns=[user("hello")])
    process("EventQueue")
    with ThreadPoolExecutor(10) as pool:
        workers = [pool.submit(work_for_providers) for _ in range(10)]
        try:
            wait_until(lambda: sum(each.done() for each in workers) == 10 - share and len(model.requests) >= share)
            chat = provider.new_model()
            chat.default = restate
            quiet = admin.new_namespace(model_spec={"llm": chat.name})
            quiet.remember("u", "I keep bees")
            assert (current(quiet), len(model.requests)) == (["Noted: I keep bees"], share)
            assert stuck.delete(actor_id="u0", selector={"all": True}, reason="test")["state"] == "DONE"
        finally:
            resume.set()
    assert {event["status"] for event in stuck.status()["events"]} <= {"READY", "SKIPPED"}


def test_a_failing_model_is_left_alone_then_tried_once_and_other_namespaces_still_call_it(admin, model, long_waits):
    failing, other = (admin.new_namespace(model_spec={"embedding": model.name}) for _ in range(2))
    model.default = Http(429)
    for number in range(10):
        failing.add(actor_id=f"u{number}", turns=[user("hello")])
    process()
    assert len(model.requests) == 3
    skip_waits()
    assert len(model.requests) == 4
    model.default = None
    assert other.event(other.remember("u", "hello"))["status"] == "READY"
    skip_waits()
    assert {event["status"] for event in failing.status()["events"]} == {"READY"}


def test_after_one_timeout_reads_do_not_wait_for_a_summary_until_the_model_is_tried_again(api, model, hangs):
    model.replies.append(hangs(summarising.MODEL_SECONDS))
    model.default = "Small talk."
    api.add(actor_id="u", session_id="s", turns=small_talk(40))

    def method():
        answer = api.session_get(actor_id="u", session_id="s", limit_chars=1000, fallback_model=model.name)
        return answer["items"][0]["method"]

    assert ([method() for _ in range(3)], len(model.requests)) == (["extractive"] * 3, 1)
    skip_waits()
    assert method() == "model"


def test_work_of_a_newer_release_is_left_for_it(api, sql):
    added = api.add(actor_id="u", turns=[user("hello")])
    sql("UPDATE backstory.events SET stage = 'rerank' WHERE id = %s", added["event_id"])
    sql("INSERT INTO backstory.jobs (task, subject, namespace_key) VALUES ('rerank', 1, 1)")
    skip_waits()
    assert (api.event(added)["stage"], len(sql("SELECT FROM backstory.jobs WHERE task = 'rerank'"))) == ("rerank", 1)
