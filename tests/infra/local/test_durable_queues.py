"""The ingest queue and its dead letters, stopped and started again on one folder."""

import errno
import json
import os
import stat
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

from backstory_local import message_files, moto_queues
from backstory_local.errors import StartupError
from backstory_local.queues import local_queues

INGEST, DEAD = "IngestQueue", "IngestDeadLetterQueue"
DAY = 24 * 3600


class Served:
    def __init__(self, queues, sqs):
        self.queues, self.urls, self.sqs = queues, queues.urls, sqs

    def send(self, body, queue=INGEST, group="g", once=None, **more):
        return self.sqs.send_message(
            QueueUrl=self.urls[queue],
            MessageBody=body,
            MessageGroupId=group,
            MessageDeduplicationId=once or body,
            **more,
        )

    def receive(self, queue=INGEST):
        everything = {"MessageSystemAttributeNames": ["All"], "MessageAttributeNames": ["All"]}
        answer = self.sqs.receive_message(QueueUrl=self.urls[queue], MaxNumberOfMessages=10, **everything)
        return answer.get("Messages", [])

    def bodies(self, queue=INGEST):
        return [message["Body"] for message in self.receive(queue)]

    def delete(self, message):
        self.sqs.delete_message(QueueUrl=self.urls[INGEST], ReceiptHandle=message["ReceiptHandle"])


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "queues"


@pytest.fixture
def start(folder):
    session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name="us-east-1")
    config = Config(retries={"total_max_attempts": 1}, proxies={})

    @contextmanager
    def start():
        with (
            local_queues(folder=folder) as queues,
            closing(session.client("sqs", endpoint_url=queues.endpoint, config=config)) as sqs,
        ):
            yield Served(queues, sqs)

    return start


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        clock = SimpleNamespace(time=lambda: time.time() + seconds)
        for module in (message_files, moto_queues):
            monkeypatch.setattr(module, "time", clock)

    return wait


def on_disk(folder):
    return "".join(path.name + path.read_text() for path in folder.iterdir())


def lasting(messages):
    for message in messages:
        del message["ReceiptHandle"], message["Attributes"]["ApproximateFirstReceiveTimestamp"]
        del message["Attributes"]["ApproximateReceiveCount"]
    return messages


@pytest.mark.parametrize("queue", [INGEST, DEAD])
def test_messages_come_back_as_they_were_sent(start, folder, queue):
    attributes = {
        "Text": {"DataType": "String", "StringValue": "Zoë"},
        "Bytes": {"DataType": "Binary", "BinaryValue": b"\x00\xff"},
    }
    with start() as served:
        served.send("组一\r\n🐝", queue, once="first", MessageAttributes=attributes)
        entries = [
            {"Id": body, "MessageBody": body, "MessageGroupId": group, "MessageDeduplicationId": body}
            for body, group in zip("zyxw", "ghgh", strict=True)
        ]
        served.sqs.send_message_batch(QueueUrl=served.urls[queue], Entries=entries)
        before = served.receive(queue)
    with start() as served:
        served.send("later", queue)
    with start() as served:
        *after, last = served.receive(queue)
    assert len(before) == 5 and lasting(after) == lasting(before) and last["Body"] == "later"
    assert after[0]["MessageAttributes"] == attributes
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (folder, *folder.iterdir())} == {0}


def test_a_repeat_is_dropped_for_five_minutes_within_its_group(start, wait):
    with start() as served:
        served.send("deleted")
        served.delete(*served.receive())
        served.send("waiting")
    with start() as served:
        served.send("repeat", once="deleted")
        served.send("repeat", once="waiting")
        served.send("another group", group="h", once="waiting")
        wait(301)
        served.send("much later", once="deleted")
        assert served.bodies() == ["waiting", "another group", "much later"]


def test_a_deleted_purged_or_expired_message_leaves_no_text(start, folder, wait):
    with start() as served:
        served.send("secret deleted")
        served.delete(*served.receive())
        served.send("secret purged", DEAD)
        served.sqs.purge_queue(QueueUrl=served.urls[DEAD])
        assert "secret" not in on_disk(folder)
        served.send("secret expired", DEAD)
        wait(13 * DAY)
        served.queues.drop_expired()
        assert "secret expired" in on_disk(folder)
        wait(15 * DAY)
        served.queues.drop_expired()
        assert on_disk(folder) == ""
        served.send("secret that expires while the stack is down")
    (folder / "000000000009.json.new").write_text("secret that was cut off")
    with start() as served:
        assert on_disk(folder) == "" and served.bodies() == served.bodies(DEAD) == []


def test_a_move_by_the_redrive_policy_lasts(start):
    with start() as served:
        url = served.urls[INGEST]
        policy = served.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["RedrivePolicy"])["Attributes"]
        sooner = json.loads(policy["RedrivePolicy"]) | {"maxReceiveCount": 1}
        served.sqs.set_queue_attributes(QueueUrl=url, Attributes={"RedrivePolicy": json.dumps(sooner)})
        served.send("moved", once="same")
        served.send("there first", DEAD, once="same")
        (sent,) = served.receive()
        served.queues.release_in_flight()
        while served.queues.depth(INGEST):
            assert served.receive() == []
    with start() as served:
        first, moved = served.receive(DEAD)
        assert (first["Body"], lasting([moved]), served.receive()) == ("there first", lasting([sent]), [])


def test_a_send_that_cannot_be_written_is_refused_and_may_be_repeated(start, folder, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with start() as served:
        with monkeypatch.context() as patch, pytest.raises(ClientError, match="No space left"):
            patch.setattr(os, "fsync", full)
            served.send("hello")
        assert (on_disk(folder), served.bodies()) == ("", [])
        served.send("hello")
        assert served.bodies() == ["hello"]


def test_what_would_break_the_queue_is_refused(start):
    with start() as served:
        with pytest.raises(ClientError, match="attribute name"):
            served.send("a", MessageAttributes={"bad name": {"DataType": "String", "StringValue": "x"}})
        with pytest.raises(ClientError, match="surrogate"):
            served.send("\ud83c", once="b")
        with pytest.raises(ClientError, match="Purge it"):
            served.sqs.delete_queue(QueueUrl=served.urls[INGEST])
        served.send("fine")
        assert served.bodies() == ["fine"]


def test_a_damaged_file_is_named(start, folder):
    with start() as served:
        served.send("hello")
    (path,) = folder.iterdir()
    path.write_text("{")
    with pytest.raises(StartupError, match=path.name), start():
        pass
