"""The `deployment` fixture fails each of these on a call that a role forbids, or a setting that a function lacks."""

import json

import psycopg

from backstory.base import aws
from backstory.db.connection import connection
from backstory_local import poller
from backstory_local.template import load_template
from infra.invoke import sample_event
from tests.infra.deployment import samples
from tests.infra.deployment.aws import ROLES, TEMPLATE, send_turns
from tests.infra.deployment.scripted_aws import HANG_UP
from tests.support.api import process, user
from tests.support.facts import facts_of, restate
from tests.support.provider import Http


def test_every_sample_event_runs(deployment, deployed):
    deployed.init(name="default")
    for name in samples.ORDER:
        result = deployment.run(name, sample_event(name, deployed.key))
        assert samples.succeeded(name, result), (name, result)
    assert ("add", "sqs:SendMessage") in deployment.calls


def test_the_checks_notice_a_missing_permission_and_a_missing_setting(deployment, deployed, monkeypatch):
    monkeypatch.setitem(ROLES["SenderRole"]["Properties"], "ManagedPolicyArns", [{"Ref": "UseDatabase"}])
    monkeypatch.delitem(TEMPLATE["Globals"]["Function"]["Environment"]["Variables"], "BACKSTORY_DATABASE_PROXY")
    deployed.add(actor_id="u", turns=[user("tea")])
    assert sorted(violation.split(",")[0].split(" on ")[0] for violation in deployment.violations) == [
        "add calls sqs:SendMessage",
        "add reads BACKSTORY_DATABASE_PROXY",
    ]
    deployment.violations.clear()


def test_ingest_may_set_aside_and_put_off_messages(deployment, deployed, account):
    send_turns(account, "not json")
    process()
    send_turns(account, json.dumps({"namespace": deployed.namespace, "actor_id": "u", "turns": [user("tea")]}))
    account.postgres.stop()
    try:
        poller.poll_once(load_template().consumers["IngestQueue"])
    finally:
        account.postgres.start()
    account.queues.release_in_flight()
    process()
    assert {("ingest", "sqs:SendMessage"), ("ingest", "sqs:ChangeMessageVisibility")} <= deployment.calls
    assert deployed.search(actor_id="u", query="tea")["results"]


def test_paths_that_call_a_model_or_queue_work_again(deployment, deployed, account, provider):
    account.put_secret("ProvidersSecret", json.dumps(provider.environment))
    embedder, chat = provider.new_model(), provider.new_model()
    api = deployed.new_namespace(model_spec={"embedding": embedder.name, "llm": chat.name})
    chat.default = Http(404)
    added = api.remember("u", *(f"Turn {number} is about tea." for number in range(30)), session_id="s")
    assert api.event(added)["status"] == "FAILED"
    assert api.retry()["retried"] == 1
    with psycopg.connect(account.url_as("OwnerSecret")) as conn:
        conn.execute("UPDATE backstory.jobs SET due_at = now() - interval '1 hour'")
    chat.default = restate
    deployment.run("sweeper", {})
    process()
    api.update_memory(actor_id="u", id=facts_of(api)[0]["id"], content="Prefers coffee.")

    before = sum(row["calls"] for row in api.usage()["usage"])
    api.search(actor_id="u", query="tea")
    assert sum(row["calls"] for row in api.usage()["usage"]) == before + 1
    api.session_get(actor_id="u", session_id="s", limit_chars=400)
    api.context(actor_id="u", session_id="s", max_tokens=200, turns=[user("And coffee?")])
    api.update_namespace(name=api.namespace, config={"model_spec": {"embedding": embedder.name, "llm": chat.name}})
    deployed.restore(records=api.export()["records"])
    process()
    senders = {name for name, action in deployment.calls if action == "sqs:SendMessage"}
    assert senders >= {"add", "context", "processor", "retry", "sweeper", "restore"}


def test_a_nudge_survives_a_connection_that_was_dropped(deployed, account, services, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_SQS", services.url)
    aws.client.cache_clear()
    services.replies += [HANG_UP, Http(200, {})]
    try:
        deployed.add(actor_id="u", turns=[user("tea")])
    finally:
        aws.client.cache_clear()
    assert [request.body["QueueUrl"] for request in services.requests] == [account.values["EventQueue"]] * 2


def test_a_function_behind_a_proxy_gets_the_same_plans_without_a_set(deployment, account, monkeypatch):
    def session(proxy):
        monkeypatch.setitem(account.parameters, "Proxy", proxy)
        assert deployment.run("health", sample_event("health", ""))["statusCode"] == 200
        settings = connection().execute("SELECT name, setting, source FROM pg_settings").fetchall()
        planner = {row["name"]: row["setting"] for row in settings if row["name"].startswith("enable_")}
        return planner, [row["name"] for row in settings if row["source"] == "session"]

    (direct, _), (proxied, set_in_session) = session("false"), session("true")
    assert (proxied, proxied["enable_seqscan"], set_in_session) == (direct, "off", [])
