"""Changes reach moto's EventBridge, through the template's own settings and roles."""

import json
import threading

import psycopg
import pytest
from moto.events.models import EventsBackend
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import make_server

from backstory.base import aws
from backstory.db import reminders
from backstory.feed import publishing
from backstory_local import poller
from tests.support.api import process, unique
from tests.support.changes import Follower


@pytest.fixture
def delivered(deployment, account, monkeypatch):
    """Turns the bus on. Gives the events that a rule on it has delivered to a queue since the last call."""
    server = make_server("127.0.0.1", 0, create_backend_app("events"), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    monkeypatch.setenv("AWS_ENDPOINT_URL_EVENTBRIDGE", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setitem(account.parameters, "EventBus", bus := unique("bus"))
    publishing._client.cache_clear()
    with psycopg.connect(account.url_as("OwnerSecret")) as conn:
        conn.execute("DELETE FROM backstory.changes; DELETE FROM backstory.feeds; DELETE FROM backstory.jobs")
        conn.execute("UPDATE backstory.events SET status = 'SKIPPED', stage = NULL")

    events, sqs, url = aws.new_client("events"), poller.sqs_client(), account.values["EventDeadLetterQueue"]
    target = {"Id": "queue", "Arn": f"arn:aws:sqs:us-east-1:123456789012:{url.rpartition('/')[2]}"}
    events.create_event_bus(Name=bus)
    events.put_rule(Name="all", EventBusName=bus, EventPattern=json.dumps({"source": ["backstory"]}))
    events.put_targets(Rule="all", EventBusName=bus, Targets=[target])

    def take():
        found = []
        while messages := sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages"):
            for message in messages:
                found.append(json.loads(message["Body"]))
                sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
        return found

    yield take
    publishing._client.cache_clear()
    server.shutdown()


def test_without_a_bus_nothing_is_published(deployment, deployed):
    deployed.remember("u", "I drink tea.")
    deployment.skip_waits()
    process()
    assert ("processor", "events:PutEvents") not in deployment.calls


def test_each_change_is_published_without_waiting_for_the_sweeper(deployed, delivered):
    deployed.remember("u", *(f"Note {number}." for number in range(25)))
    deployed.profile_set(actor_id="u", key="drink", value="tea")
    process()
    events = delivered()
    assert [event["detail"] for event in events] == Follower(deployed).read()
    assert [event["detail-type"] for event in events] == ["turn.searchable"] * 25 + ["profile.set"]

    deployed.delete(actor_id="u", selector={"all": True}, reason="asked")
    deployed.delete_namespace(name=deployed.namespace, reason="closed")
    process()
    notices = [(event["detail-type"], event["detail"]["namespace"]) for event in delivered()]
    assert notices == [("actor.erased", deployed.namespace), ("namespace.erased", deployed.namespace)]


def test_a_change_that_the_bus_refuses_comes_again(deployment, deployed, delivered, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(EventsBackend, "put_events", lambda self, events: [{"ErrorCode": "ThrottlingException"}])
        deployed.profile_set(actor_id="u", key="drink", value="tea")
        process()
    assert delivered() == []
    deployment.skip_waits()
    process()
    assert [event["detail"]["key"] for event in delivered()] == ["drink"]


def test_publishing_and_reading_let_a_pausing_database_sleep(deployment, deployed, delivered, account, monkeypatch):
    monkeypatch.setitem(account.parameters, "MinCapacity", 0)
    monkeypatch.setattr(reminders, "_DELAY_SECONDS", 0)
    monkeypatch.setattr(reminders, "_WAIT_SECONDS", 0)
    for message in account.queues._messages("ReminderQueue"):
        message.delay(0)
    deployed.profile_set(actor_id="u", key="drink", value="tea")
    deployment.run("sweeper", {})
    process()
    deployment.run("sweeper", {})
    assert len(delivered()) == len(Follower(deployed).read()) == 1
    assert account.queues.depth("ReminderQueue") == 0
