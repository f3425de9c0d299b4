import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import boto3
import pytest

from backstory_local import environment, gateway, model
from backstory_local.errors import StartupError
from backstory_local.queues import local_queues
from tests.support.api import wait_until


@pytest.fixture
def functions(monkeypatch):
    """Stands in for the handlers, to show the gateway's own behaviour."""
    seen = SimpleNamespace(authorizations=0, events=[], answer={"statusCode": 200, "body": "{}"})

    def invoke(function, event):
        if function.name == "authorizer":
            seen.authorizations += 1
            return {"isAuthorized": event["identitySource"] == ["good"], "context": {"key_id": "k"}}
        seen.events.append(event)
        return seen.answer

    monkeypatch.setattr(gateway, "invoke", invoke)
    gateway.forget_authorizations()
    return seen


@pytest.fixture
def own_queues():
    session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name="eu-west-1")
    with local_queues() as queues, closing(session.client("sqs", endpoint_url=queues.endpoint)) as sqs:
        yield queues, sqs


def post(key, body=b"{}", content_type="application/json"):
    return gateway.call_api("POST", "/v1/add", {"Authorization": key, "Content-Type": content_type}, body)


def test_the_gateway_refuses_in_its_own_words(functions):
    assert (post("").status, post("").json()) == (401, {"message": "Unauthorized"})
    assert (post("bad").status, post("bad").json()) == (403, {"message": "Forbidden"})
    assert gateway.call_api("GET", "/v1/add").status == 404
    assert functions.events == []


def test_a_verdict_is_cached_for_thirty_seconds(functions, monkeypatch):
    now = time.monotonic()
    for seconds_later, authorizations in ((0, 1), (29, 1), (31, 2)):
        clock = SimpleNamespace(time=time.time, strftime=time.strftime, gmtime=time.gmtime)
        clock.monotonic = lambda later=seconds_later: now + later
        monkeypatch.setattr(gateway, "time", clock)
        assert post("good").status == 200
        assert functions.authorizations == authorizations
    assert functions.events[1]["requestContext"]["authorizer"] == {"lambda": {"key_id": "k"}}


def test_lambdas_payload_limit_counts_escaping_both_ways(functions):
    assert post("good", b"a" * 4_000_000).status == 200
    assert post("good", b'"' * 4_000_000).status == 413
    functions.answer = {"statusCode": 200, "body": '"' * 4_000_000}
    assert post("good").status == 500


def test_a_form_body_arrives_as_base64(functions):
    post("good", content_type="application/x-www-form-urlencoded")
    assert (functions.events[0]["body"], functions.events[0]["isBase64Encoded"]) == ("e30=", True)


def test_a_greedy_route_gives_its_decoded_parameter(functions):
    gateway.call_api("GET", "/console/js/a%20b.js?v=1")
    assert functions.events[0]["pathParameters"] == {"proxy": "js/a b.js"}


def test_a_waiting_receiver_gets_a_groups_next_message_once_the_first_is_deleted(own_queues):
    queues, sqs = own_queues
    url = queues.urls["IngestQueue"]
    for body in ("1", "2"):
        sqs.send_message(QueueUrl=url, MessageBody=body, MessageGroupId="g", MessageDeduplicationId=body)
    (first,) = sqs.receive_message(QueueUrl=url)["Messages"]
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(sqs.receive_message, QueueUrl=url, WaitTimeSeconds=10)
        wait_until(lambda: queues._front._changed[url]._waiters)
        sqs.delete_message(QueueUrl=url, ReceiptHandle=first["ReceiptHandle"])
        assert waiting.result()["Messages"][0]["Body"] == "2"


def test_a_queues_counts_stay_current(own_queues):
    queues, sqs = own_queues
    url = queues.urls["EventQueue"]
    for expected in ("1", "2"):
        sqs.send_message(QueueUrl=url, MessageBody="counted")
        attributes = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
        assert attributes["ApproximateNumberOfMessages"] == expected


def test_what_a_dead_consumer_held_is_offered_again(own_queues):
    queues, sqs = own_queues
    url = queues.urls["EventQueue"]
    sqs.send_message(QueueUrl=url, MessageBody="held")
    sqs.receive_message(QueueUrl=url)
    assert not sqs.receive_message(QueueUrl=url).get("Messages")
    queues.release_in_flight()
    assert sqs.receive_message(QueueUrl=url)["Messages"][0]["Body"] == "held"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("BACKSTORY_PROVIDERS", '{"mine": {"api_key": "sk-private"}}'),
        ("BACKSTORY_PROVIDERS", "sk-private"),
        ("BACKSTORY_RETRY_HOURS", "a day"),
        ("BACKSTORY_MODEL_DIR", "no-such-folder"),
        ("BACKSTORY_ADMIN_KEY", "sk-private with spaces"),
    ],
)
def test_a_bad_setting_is_named_at_the_start(variable, value, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, value)
    with pytest.raises(StartupError, match=variable) as refusal:
        environment.check_settings()
        environment.admin_key_for(tmp_path)
        environment.find_model()
    assert "sk-private" not in str(refusal.value)


def test_a_model_file_that_fails_its_checksum_is_never_used(tmp_path, monkeypatch):
    genuine, converted = model.fetch_base(), model.fetch_model()
    downloads = []

    def download(repository, name, local_dir, **options):
        downloads.append(name)
        file = tmp_path / "download"
        file.write_bytes(
            json.dumps("a proxy's error page").encode() if len(downloads) == 1 else (genuine / name).read_bytes()
        )
        return file

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(hf_hub_download=download))
    with pytest.raises(StartupError, match="checksum"):
        model.fetch_model()
    (model.fetch_model() / "tokens").write_text("cut short")
    (model.fetch_base() / "tokenizer.json").write_text("cut short")
    assert (model.fetch_model() / "tokens").read_bytes() == (converted / "tokens").read_bytes()
    assert len(downloads) == 4
