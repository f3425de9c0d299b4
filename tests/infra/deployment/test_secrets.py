import json
from datetime import timedelta

import psycopg
import pytest

from backstory.base import aws_secrets
from backstory.db import connection
from backstory_local import gateway
from tests.support.api import Api, post_in_process, process, user


@pytest.fixture
def half_a_minute_later(deployment, deployed, monkeypatch):
    """Keeps one warm instance, and gives a function that lets its caches age."""
    deployment.cold = False

    def wait():
        cache = aws_secrets._provider().store
        cache.update({key: kept._replace(ttl=kept.ttl - timedelta(seconds=30)) for key, kept in cache.items()})
        gateway.forget_authorizations()

    wait()
    deployed.list_namespaces()
    return wait


def test_a_warm_function_follows_a_rotated_database_password(deployed, account, half_a_minute_later):
    with psycopg.connect(account.url_as("ApplicationSecret")) as conn:
        conn.execute("ALTER ROLE backstory_app PASSWORD 'rotated'")
    account.put_secret("Database.Outputs.ApplicationSecret", '{"username": "backstory_app", "password": "rotated"}')
    connection.close()
    assert deployed.list_namespaces()["namespaces"]


def test_a_replaced_admin_key_stops_working(deployed, account, half_a_minute_later):
    account.put_secret("AdminKeySecret", "the-next-admin-key")
    half_a_minute_later()
    assert deployed.call("list_namespaces").status == 403
    assert Api(post_in_process, "the-next-admin-key").list_namespaces()["namespaces"]


def test_a_replaced_provider_key_is_the_one_sent(deployed, account, provider, model, half_a_minute_later):
    for key in ("first", "second"):
        named = {"scripted": {"base_url": provider.url, "api_key": key}}
        account.put_secret("ProvidersSecret", json.dumps({"BACKSTORY_PROVIDERS": named}))
        half_a_minute_later()
        deployed.new_namespace(model_spec={"embedding": model.name}).add(actor_id="u", turns=[user("tea")])
        process()
        assert model.headers[-1]["authorization"] == f"Bearer {key}"


def test_a_providers_secret_that_is_not_json_is_named_but_not_quoted(deployed, account):
    account.put_secret("ProvidersSecret", "sk-pasted-without-json")
    message = deployed.refused(503, "init", name="new", config={"model_spec": {"llm": "openai/any"}})
    account.put_secret("ProvidersSecret", "{}")
    assert "providers secret" in message
    assert "sk-pasted" not in message


def test_a_warm_function_outlives_an_outage_of_secrets_manager(deployed, deployment, half_a_minute_later):
    key = deployed.with_key("read")
    account = deployment.account
    arns = [account.values[name] for name in ("AdminKeySecret", "Database.Outputs.ApplicationSecret")]
    for arn in arns:
        account.secrets_manager.delete_secret(SecretId=arn)
    try:
        half_a_minute_later()
        assert key.call("status").status == 200
        deployment.cold = True
        assert "Secrets Manager" in key.refused(503, "status")
    finally:
        for arn in arns:
            account.secrets_manager.restore_secret(SecretId=arn)
