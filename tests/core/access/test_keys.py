import json
import uuid

import pytest

from backstory.base.scope import Access
from backstory.web.operation import Operation
from backstory_local import gateway
from backstory_local.runtime import load_handler
from backstory_local.template import load_template
from tests.support.api import Api, user

OPEN_PATHS = {"/health", "/openapi.json", "/console", "/console/{proxy+}"}
READ_OPERATIONS = {
    *("search", "list_memories", "status", "session_get", "list_sessions", "get_messages", "profile_get", "context"),
    *("get_standing", "list_documents", "get_document", "list_changes", "get_prompt"),
    "whoami",
}
ADMIN_OPERATIONS = {
    *("init", "list_namespaces", "update_namespace", "delete_namespace", "list_actors", "usage"),
    *("create_key", "list_keys", "revoke_key", "restore", "retry", "reprocess", "list_deletions"),
}
GUARDED_ROUTES = [route for route in load_template().routes if route.path not in OPEN_PATHS]


def call_route(route, key, namespace, actor_id):
    """Whether the route refused to let this key reach that actor."""
    headers = {"authorization": f"Bearer {key}", "content-type": "application/json"}
    # MCP takes its scope from headers, and the operations from the body.
    headers |= {"backstory-namespace": namespace, "backstory-actor": actor_id}
    body = {"namespace": namespace, "actor_id": actor_id}
    if route.path == "/v1/search_actors":
        body = {"namespace": namespace, "query": "anything"}
    refusals = (401, 403) if route.path == "/mcp" else (403,)
    return gateway.call_api(route.method, route.path, headers, json.dumps(body).encode()).status in refusals


@pytest.mark.parametrize("route", GUARDED_ROUTES, ids=lambda route: route.path)
def test_every_route_refuses_keys_and_tokens_that_do_not_reach(route, api, issuer):
    assert gateway.call_api(route.method, route.path, {}, b"{}").status == 401
    assert call_route(route, "bsk_unknown", api.namespace, "u1")
    foreign = api.new_namespace()
    assert call_route(route, foreign.with_key("write", may_search_actors=True).key, api.namespace, "u1")
    assert call_route(route, api.with_key("write", actor_id="u2", may_include=["u1"]).key, api.namespace, "u1")
    issuer.accepted_by(foreign, claims={"org": "foreign"})
    issuer.accepted_by(api, claims={"org": "own"}, include_claim="teams")
    assert call_route(route, issuer.token(sub="u1", org="foreign"), api.namespace, "u1")
    assert call_route(route, issuer.token(sub="u2", org="own", teams=["u1"]), api.namespace, "u1")

    name = route.path.removeprefix("/v1/")
    for own in (api.with_key("write", actor_id="u1").key, issuer.token(sub="u1", org="own")):
        assert call_route(route, own, api.namespace, "u1") == (name in {*ADMIN_OPERATIONS, "search_actors"})
    if route.path.startswith("/v1/"):
        assert call_route(route, api.with_key("read").key, api.namespace, "u1") == (name not in READ_OPERATIONS)
        operation = load_handler(route.function)
        assert isinstance(operation, Operation) and operation.name == name
        # The check reads these two fields, so an operation that named its scope otherwise would escape it.
        assert (
            operation.needs is Access.ADMIN
            or "actor_id" in operation.request_model.model_fields
            or name in ("whoami", "merge_actors", "search_actors")
        )


def test_a_bound_key_means_its_own_actor_when_none_is_named(api):
    other = api.add(actor_id="u2", turns=[user("theirs")])
    bound = api.with_key("write", actor_id="u1")
    own = bound.add(turns=[user("mine")])
    assert [(event["event_id"], event["actor_id"]) for event in bound.status()["events"]] == [(own["event_id"], "u1")]
    bound.refused(404, "status", id=other["event_id"])
    assert bound.whoami() | {"key_id": ""} == {
        "key_id": "",
        "role": "write",
        "namespace": api.namespace,
        "actor_id": "u1",
        "may_include": [],
        "may_search_actors": False,
    }


def test_a_remembered_key_does_not_reach_a_new_namespace_of_the_same_name(api):
    old = api.with_key("write", actor_id="u")
    old.whoami()
    api.delete_namespace(name=api.namespace, reason="moved")
    api.init(name=api.namespace)
    api.remember("u", "the new tenant's", session_id="s")
    session = {"session_id": "s"}
    calls = {
        "add": {"turns": [user("x")]},
        "search": {"query": "tenant"},
        "context": session | {"max_tokens": 500},
        "delete": {"selector": {"all": True}, "reason": "x"},
        "profile_set": {"key": "k", "value": 1},
        "session_rewind": session | {"to_seq": 0},
        **{name: {} for name in ("status", "list_memories", "list_sessions", "profile_get", "get_standing", "export")},
        "list_changes": {},
        "get_prompt": session | {"seq": 2},
        **dict.fromkeys(["get_messages", "session_get", "session_pop", "session_clear", "session_end"], session),
    }
    assert {name: old.call(name, **body).status for name, body in calls.items()} == dict.fromkeys(calls, 403)


def test_a_key_is_stored_hashed_and_listed_without_its_secret(api, sql):
    created = [api.create_key(role="read") for _ in range(3)]
    first = api.list_keys(limit=2)
    listed = first["keys"] + api.list_keys(cursor=first["next_cursor"])["keys"]
    assert [key["key_id"] for key in listed] == [key["key_id"] for key in created]
    assert created[0]["key"] not in str(listed) + str(sql("SELECT * FROM backstory.api_keys"))


def test_revoked_and_expired_keys_stop_working(api, sql):
    revoked, expired = api.with_key("read"), api.with_key("read", expires_at="2999-01-01")
    revoked_id, expired_id = revoked.whoami()["key_id"], expired.whoami()["key_id"]
    assert api.revoke_key(key_id=revoked_id) == api.revoke_key(key_id=revoked_id)
    sql("UPDATE backstory.api_keys SET expires_at = now() WHERE id = %s", expired_id)
    gateway.forget_authorizations()
    assert (revoked.call("status").status, expired.call("status").status) == (403, 403)
    assert load_template().authorizer_cache_seconds <= 60
    api.refused(404, "revoke_key", key_id=str(uuid.uuid4()))
    assert api.refused(400, "create_key", role="read", expires_at="2001-01-01").startswith("expires_at:")


def test_while_the_database_is_away_callers_get_503_and_no_key_slips_in(api, postgres):
    good, bad = api.with_key("read"), Api(api.post, "bsk_made_up", api.namespace)
    postgres.stop()
    try:
        answers = [caller.call("status") for caller in (api, good, bad)] + [gateway.call_api("GET", "/health")]
    finally:
        postgres.start()
    assert [(answer.status, "retry-after" in answer.headers) for answer in answers] == [(503, True)] * 4
    assert (good.call("status").status, bad.call("status").status) == (200, 403)
