"""A database that sleeps and wakes, behind a front that counts every attempt to reach it."""

import json
import time
from types import SimpleNamespace

import httpx2
import psycopg
import pytest

from backstory.base.observability import LoggedError
from backstory.db import reminders, sign_in
from backstory_client import Client
from backstory_client.exchange import Sleep, exchange
from backstory_local import poller
from backstory_local.template import load_template
from infra.invoke import sample_event
from tests.infra.deployment.aws import TEMPLATE, send_turns
from tests.support.api import process, user

NEVER = 10**9


class Clock:
    """Passes only in sleeps."""

    now = time.time()

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(deployment, front, monkeypatch):
    clock = Clock()
    fake_time = SimpleNamespace(time=lambda: clock.now, monotonic=lambda: clock.now, sleep=clock.sleep)
    monkeypatch.setattr(sign_in, "time", fake_time)
    monkeypatch.setattr(sign_in, "_PAUSE_SECONDS", 3)
    monkeypatch.setattr(reminders, "_DELAY_SECONDS", 0)
    monkeypatch.setattr(reminders, "_WAIT_SECONDS", 0)
    monkeypatch.setitem(deployment.account.parameters, "MinCapacity", 0)
    with psycopg.connect(deployment.account.url_as("OwnerSecret")) as conn:
        conn.execute("UPDATE backstory.events SET status = 'SKIPPED', stage = NULL; DELETE FROM backstory.jobs")
    # A delayed reminder of another test would come due at any moment of this one.
    for message in deployment.account.queues._messages("ReminderQueue"):
        message.delay(0)
    # Whatever other tests left behind is done first.
    deployment.run("sweeper", {"daily": True})
    for _ in range(3):
        deployment.skip_waits()
        process()
    return clock


@pytest.fixture
def sweep(deployment, front, account):
    """A minute's sweep. Says whether it went to the database."""

    def run():
        for message in account.queues._messages("ReminderQueue"):
            message.change_visibility(0)
        before = front.attempts
        deployment.run("sweeper", {})
        return front.attempts > before

    return run


def lose_nudges(account):
    for queue in ("EventQueue", "BackgroundQueue"):
        while messages := poller.receive(load_template().consumers[queue], 0):
            for message in messages:
                poller.sqs_client().delete_message(
                    QueueUrl=account.values[queue], ReceiptHandle=message["ReceiptHandle"]
                )


def test_while_nothing_waits_only_the_daily_sweep_touches_the_database(deployment, deployed, sweep, capsys):
    deployed.remember("u", "I drink tea")
    assert sweep()
    deployed.search(actor_id="u", query="tea")
    capsys.readouterr()
    assert not sweep()
    assert "OldestUnprocessedEventSeconds" in capsys.readouterr().out
    daily = TEMPLATE["Resources"]["SweeperFunction"]["Properties"]["Events"]["Daily"]["Properties"]["Input"]
    deployment.run("sweeper", json.loads(daily))
    assert [sweep(), sweep()] == [True, False]


def test_a_lost_nudge_is_made_good_however_often_and_though_the_database_has_gone_to_sleep(
    deployed, account, front, sweep, clock
):
    added = deployed.add(actor_id="u", turns=[user("tea")])
    lose_nudges(account)
    front.sleep(NEVER)
    with pytest.raises(LoggedError):
        sweep()
    front.sleep(2)
    clock.sleep(60)
    assert sweep()
    lose_nudges(account)
    assert sweep()
    process()
    assert deployed.event(added)["status"] == "READY"
    assert [sweep(), sweep()] == [True, False]


def test_a_write_that_adds_no_job_is_looked_at_too(deployed, sweep):
    # The first look is for the new namespace.
    assert [sweep(), sweep()] == [True, False]
    deployed.profile_set(actor_id="u", key="drink", value="tea")
    assert sweep()


def test_one_reminder_covers_a_warm_functions_writes_for_a_minute(deployment, deployed, account, monkeypatch):
    deployment.cold = False
    monkeypatch.setattr(reminders, "_covered_until", 0)
    monkeypatch.setattr(reminders, "_COVERS_SECONDS", 3600)
    before = account.queues.depth("ReminderQueue")
    for drink in ("tea", "coffee"):
        deployed.add(actor_id="u", turns=[user(drink)])
    assert account.queues.depth("ReminderQueue") == before + 1
    process()


def test_nothing_is_accepted_without_a_reminder(deployed, account, monkeypatch):
    # A known actor's turns are written in one round trip, outside `transaction()`.
    earlier = deployed.remember("known", "I drink coffee", session_id="s")
    with monkeypatch.context() as patch:
        patch.setitem(account.values, "ReminderQueue", account.values["ReminderQueue"] + "-gone")
        for actor in ("new", "known"):
            turn = {"actor_id": actor, "session_id": "s", "turns": [user("tea")]}
            deployed.refused(503, "add", **turn)
            deployed.refused(503, "context", **turn, max_tokens=500)
        deployed.refused(503, "put_document", actor_id="known", document_id="menu", text="tea")
    assert [event["event_id"] for event in deployed.status()["events"]] == [earlier["event_id"]]


def test_a_call_waits_for_a_database_that_is_waking(deployed, front):
    key = deployed.with_key("write")
    front.sleep(attempts_to_wake=5)
    assert key.call("add", actor_id="u", turns=[user("tea")]).status == 202
    process()


def test_an_mcp_host_is_not_turned_away_while_the_database_wakes(deployment, deployed, front):
    key = deployed.with_key("read", actor_id="u").key
    front.sleep(attempts_to_wake=3)
    event = sample_event("mcp_server", key)
    event["headers"] |= {"backstory-namespace": deployed.namespace, "backstory-actor": "u"}
    event["requestContext"]["authorizer"] = {"lambda": deployment.run("authorizer", event)["context"]}
    assert event["requestContext"]["authorizer"]["lambda"] == {"access": "UNCHECKED"}
    assert deployment.run("mcp_server", event)["statusCode"] == 200


def test_a_bad_key_is_still_refused_while_the_database_wakes(deployed, front):
    front.sleep(attempts_to_wake=3)
    assert type(deployed)(deployed.post, "bad", deployed.namespace).call("status").status == 403


def test_the_client_rides_out_a_minute_of_waking_and_stores_its_turn_once(deployed, front, clock):
    body = json.dumps({"namespace": deployed.namespace, "actor_id": "u", "turns": [user("tea")]}).encode()
    flow = exchange("add", body, repeatable=False, max_retries=Client.__init__.__kwdefaults__["max_retries"])
    awake_at, statuses, outcome = clock.now + 60, [], None
    with pytest.raises(StopIteration):
        while True:
            if isinstance(step := flow.send(outcome), Sleep):
                clock.sleep(step.seconds)
                continue
            front.sleep(NEVER if clock.now < awake_at else 0)
            response = deployed.send("add", step.body)
            statuses.append(response.status)
            outcome = httpx2.Response(response.status, headers=response.headers, content=response.body)
    assert statuses == [503, 503, 503, 503, 202]
    process()
    assert len(deployed.status()["events"]) == 1


def test_producers_messages_wait_and_a_batch_waits_only_once(deployed, account, front, clock):
    for actor, text in [("a", "first"), ("b", "other"), ("a", "second")]:
        turns = {"namespace": deployed.namespace, "actor_id": actor, "session_id": "s", "turns": [user(text)]}
        send_turns(account, json.dumps(turns), group=actor)
    dead_letters, started = account.queues.depth("IngestDeadLetterQueue"), clock.now
    front.sleep(NEVER)
    ingest = load_template().consumers["IngestQueue"]
    assert poller.poll_once(ingest) == 3
    assert clock.now - started < ingest.function.timeout
    front.sleep(2)
    clock.sleep(2)
    account.queues.release_in_flight()
    process()
    for actor, texts in {"a": ["first", "second"], "b": ["other"]}.items():
        memories = deployed.list_memories(actor_id=actor)["memories"]
        assert sorted(memory["content"] for memory in memories) == texts
    assert account.queues.depth("IngestDeadLetterQueue") == dead_letters
