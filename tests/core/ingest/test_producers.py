import json
import uuid

import pytest

from backstory_local import poller
from backstory_local.template import load_template
from tests.support.api import process, unique, user, wait_until


@pytest.fixture
def send(api, queues):
    group = unique("group")

    def send(body, attributes=None):
        return poller.sqs_client().send_message(
            QueueUrl=queues.urls["IngestQueue"],
            MessageBody=body if isinstance(body, str) else json.dumps(body),
            MessageGroupId=group,
            MessageDeduplicationId=str(uuid.uuid4()),
            MessageAttributes=attributes or {},
        )["MessageId"]

    return send


@pytest.fixture
def take_dead_letters(queues):
    def take():
        client, url = poller.sqs_client(), queues.urls["IngestDeadLetterQueue"]
        answer = client.receive_message(QueueUrl=url, MaxNumberOfMessages=10, MessageAttributeNames=["All"])
        for letter in answer.get("Messages", []):
            client.delete_message(QueueUrl=url, ReceiptHandle=letter["ReceiptHandle"])
        return answer.get("Messages", [])

    while take():
        pass
    return take


def body(api, text, **fields):
    return {"namespace": api.namespace, "actor_id": "u", "session_id": "s", "turns": [user(text)], **fields}


def said(api):
    return [item["message"]["content"] for item in api.get_messages(actor_id="u", session_id="s")["messages"]]


def test_equal_messages_are_all_kept_in_order_under_their_message_ids(api, send):
    ids = [send(body(api, text)) for text in ("yes", "no", "yes")]
    process()
    assert said(api) == ["yes", "no", "yes"]
    assert [event["idempotency_key"] for event in api.status(status="READY")["events"]] == ids[::-1]


def test_hopeless_messages_are_dead_lettered_with_reasons_and_hold_up_nothing(api, send, take_dead_letters):
    hopeless = ["not json", json.dumps(body(api, "x", actor_id=None)), json.dumps(body(api, "x", **{"bad\x00": 1}))]
    ids = [send(text) for text in hopeless]
    send(body(api, "after"))
    process()
    assert said(api) == ["after"]
    letters = take_dead_letters()
    assert [letter["Body"] for letter in letters] == hopeless
    assert [letter["MessageAttributes"]["OriginalMessageId"]["StringValue"] for letter in letters] == ids
    assert letters[1]["MessageAttributes"]["Reason"]["StringValue"] == "bad_input: actor_id: is required"


def test_a_redrive_keeps_the_id_and_send_time_so_a_second_one_adds_nothing(api, send, take_dead_letters):
    api.update_namespace(name=api.namespace, state="INACTIVE")
    first_id = send(body(api, "late"))
    process()
    (letter,) = take_dead_letters()
    api.update_namespace(name=api.namespace, state="ACTIVE")
    letter["MessageAttributes"]["OriginalSentTimestamp"]["StringValue"] = "1600000000000"
    for _ in range(2):
        send(letter["Body"], letter["MessageAttributes"])
    process()
    (item,) = api.get_messages(actor_id="u", session_id="s")["messages"]
    assert item["occurred_at"] == "2020-09-13T12:26:40Z"
    assert [event["idempotency_key"] for event in api.status()["events"]] == [first_id]


def test_an_outage_defers_the_group_and_keeps_its_order(api, send, postgres, take_dead_letters):
    process()
    for text in ("one", "two"):
        send(body(api, text))
    postgres.stop()
    try:
        assert poller.poll_once(load_template().consumers["IngestQueue"]) == 2
    finally:
        postgres.start()
    send(body(api, "three"))
    wait_until(lambda: process() or len(said(api)) == 3)
    assert (said(api), take_dead_letters()) == (["one", "two", "three"], [])
