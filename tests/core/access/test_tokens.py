import base64
import json
import time
from types import SimpleNamespace

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from backstory.access import jwt_verification, token_callers
from backstory_local import gateway
from tests.support.api import Api, user
from tests.support.issuer import AUDIENCE


def status_of(api, token):
    return Api(api.post, token, api.namespace).call("status").status


def test_a_token_is_a_caller_bound_to_its_subject(api, issuer):
    issuer.rotate(rsa.generate_private_key(65537, 2048), "RS256")
    ada = issuer.caller(issuer.accepted_by(api, may_include=["acme"], include_claim="teams"), teams=["sales", 7])
    assert ada.whoami() == {
        "key_id": f"jwt:{issuer.name}",
        "role": "write",
        "namespace": api.namespace,
        "actor_id": "ada",
        "may_include": ["acme", "sales"],
        "may_search_actors": False,
    }
    assert ada.send("add", json.dumps({"turns": [user("I keep bees.")]}).encode()).status == 202
    assert [event["actor_id"] for event in api.status()["events"]] == ["ada"]
    ada.refused(403, "status", actor_id="bob")
    ada.refused(403, "status", actor_id="acme")


def test_a_change_to_auth_holds_at_once_for_a_token_that_the_gateway_remembers(api, issuer):
    ada = issuer.caller(issuer.accepted_by(api))
    ada.profile_set(key="k", value=1)
    issuer.accepted_by(api, role="read")
    ada.refused(403, "profile_set", key="k", value=2)
    api.update_namespace(name=api.namespace, config={"auth": None})
    ada.refused(403, "status")


def test_a_well_signed_token_with_a_number_that_is_none_is_refused(api, issuer):
    issuer.accepted_by(api)
    for number in (float("nan"), float("inf"), -float("inf")):
        for claims in ({"exp": number}, {"nbf": number}, {"iat": number}, {"roles": [{"rank": number}]}):
            assert status_of(api, issuer.token(**claims)) == 403, claims
    for time_ in (10**400, "9" * 400, "nan", [1]):
        assert status_of(api, issuer.token(exp=time_)) == 403, time_
    assert status_of(api, issuer.token(rank=10**400)) == 200


def test_a_remembered_token_stops_when_it_expires(api, issuer, monkeypatch):
    ada = issuer.caller(issuer.accepted_by(api), exp=time.time() + 10)
    ada.status()
    monkeypatch.setattr(token_callers, "time", SimpleNamespace(time=lambda: time.time() + 10))
    assert "expired" in ada.refused(403, "status")


def test_mcp_answers_401_to_a_bad_token_whatever_other_routes_were_told(api, issuer):
    issuer.accepted_by(api)
    for token in ("bsk_unknown", "a.b.c", issuer.token(aud="other"), issuer.token(exp=time.time() - 1)):
        for _ in range(2):
            assert status_of(api, token) == 403
            answer = gateway.call_api("POST", "/mcp", {"authorization": f"Bearer {token}"}, b"{}")
            assert (answer.status, answer.headers["www-authenticate"]) == (401, 'Bearer error="invalid_token"')


def test_tenants_that_share_an_issuer_are_told_apart_by_their_claims(admin, issuer):
    acme, globex = (issuer.accepted_by(admin.new_namespace(), claims={"org": org}) for org in ("acme", "globex"))

    def opens(**claims):
        token = issuer.token(**claims)
        return [status_of(api, token) == 200 for api in (acme, globex, acme)]

    assert opens(org="acme") == opens(org=["x", "acme"], note="\0") == [True, False, True]
    assert opens(org="globex") == [False, True, False]
    for org in (None, "acme-2", "ACME", {"acme": 1}, [["acme"]], [], True):
        assert opens(org=org) == [False] * 3
    assert issuer.caller(acme, org="globex").whoami()["namespace"] == globex.namespace
    both = issuer.caller(acme, org=["acme", "globex"])
    assert both.status() and both.send("status", b"{}").status == 400
    assert both.call("status", namespace={"a": "\0"}).status == 400


def test_a_tenant_cannot_be_left_open_to_another_by_forgetting_its_claims(admin, issuer, monkeypatch):
    others = {"alias": issuer.setting[issuer.name], "apart": {"issuer": issuer.url, "audience": "b"}}
    monkeypatch.setenv("BACKSTORY_ISSUERS", json.dumps(issuer.setting | others))
    acme, globex = issuer.accepted_by(admin.new_namespace()), admin.new_namespace()

    def exposed(operation, name, **auth):
        message = admin.refused(400, operation, name=name, config={"auth": {"issuer": "alias", "role": "read"} | auth})
        return message.split("'")[1]

    assert exposed("update_namespace", globex.namespace, claims={"org": "globex"}) == acme.namespace
    issuer.accepted_by(acme, claims={"org": "acme"})
    assert exposed("init", "forgetful") == "forgetful"
    admin.refused(404, "status", namespace="forgetful")
    admin.new_namespace(auth={"issuer": "apart", "role": "read"})
    issuer.accepted_by(globex, claims={})
    assert exposed("update_namespace", acme.namespace, claims=None) == acme.namespace
    assert [status_of(api, issuer.token()) for api in (acme, globex)] == [403, 200]


def test_a_token_cannot_choose_a_model(api, issuer, model):
    ada = issuer.caller(issuer.accepted_by(api))
    assert "fallback_model" in ada.refused(403, "session_get", session_id="s", fallback_model=model.name)


def test_tokens_that_are_not_right_are_refused(api, issuer):
    issuer.accepted_by(api, may_include=["acme"])
    header, now = {"kid": issuer.key_id}, time.time()
    secret = b"a secret that the issuer publishes"
    issuer.keys.append({"kty": "oct", "kid": "shared", "k": base64.urlsafe_b64encode(secret).decode().rstrip("=")})
    head, _, signature = issuer.token().split(".")
    wrong = {
        "another key": jwt.encode(issuer.claims(), ec.generate_private_key(ec.SECP256R1()), "ES256", header),
        "no signature": jwt.encode(issuer.claims(), None, "none", header),
        "a shared secret": jwt.encode(issuer.claims(), secret, "HS256", {"kid": "shared"}),
        "other claims": f"{head}.{issuer.token(sub='bob').split('.')[1]}.{signature}",
        "another issuer": issuer.token(iss=issuer.url.rstrip("/")),
        "another audience": issuer.token(aud="other", client_id=AUDIENCE),
        "another client": issuer.token(aud=None, client_id="other"),
        "another audience for the right party": issuer.token(aud="other", azp=AUDIENCE),
        "another party": issuer.token(aud=None, azp="https://elsewhere.test"),
        "no audience": issuer.token(aud=None),
        "no expiry": issuer.token(exp=None),
        "just expired": issuer.token(exp=now - 1),
        "not yet valid": issuer.token(nbf=now + 200),
        "no subject": issuer.token(sub=None),
        "a subject that is no id": issuer.token(sub="a\0"),
        "a shared actor": issuer.token(sub="acme"),
        "no token": "a.b.c",
        "not even text": "\xe9.\xff.\udc80",
    }
    assert {why: status_of(api, token) for why, token in wrong.items()} == dict.fromkeys(wrong, 403)
    right = [issuer.token(aud=["x", AUDIENCE]), issuer.token(aud=None, client_id=AUDIENCE), issuer.token(iat=now + 5)]
    assert [status_of(api, token) for token in right] == [200] * 3


def test_the_recipes_for_clerk_and_cognito_fit_their_tokens(api, issuer, monkeypatch):
    audiences = ["https://app.example.com", "client-1", "https://memory.example.com"]
    monkeypatch.setenv("BACKSTORY_ISSUERS", json.dumps({issuer.name: {"issuer": issuer.url, "audience": audiences}}))
    issuer.accepted_by(api)
    clerk = issuer.token(aud=None, azp="https://app.example.com")
    bound_to_a_resource = issuer.token(aud="https://memory.example.com", client_id="client-1")
    assert [status_of(api, token) for token in (clerk, bound_to_a_resource)] == [200, 200]


def test_one_issuer_under_two_names_keeps_its_audiences_apart(api, issuer, monkeypatch):
    monkeypatch.setenv("BACKSTORY_ISSUERS", json.dumps(issuer.setting | {"b": {"issuer": issuer.url, "audience": "b"}}))
    issuer.accepted_by(api, actor_claim="uid")
    assert status_of(api, issuer.token(aud="b", uid=7)) == 403
    assert issuer.caller(api, uid=7).whoami()["actor_id"] == "7"


def test_keys_are_kept_and_follow_a_rotation(api, issuer):
    issuer.accepted_by(api)
    old = issuer.token()
    assert [status_of(api, issuer.token()) for _ in range(3)] == [200] * 3
    issuer.rotate()
    keys = jwt_verification.keys_at(f"{issuer.url}.well-known/jwks.json")
    keys.cooldown_duration = 1000
    assert (status_of(api, issuer.token()), issuer.fetches) == (403, 1)
    keys.cooldown_duration = 0
    assert (status_of(api, issuer.token()), status_of(api, old)) == (200, 403)


@pytest.mark.parametrize("answer", [(500, b""), (200, b"<html>"), (200, b'{"keys": []}')])
def test_while_the_issuer_is_away_no_token_gets_in_and_keys_still_do(api, issuer, answer):
    issuer.accepted_by(api)
    issuer.answer = answer
    keys = jwt_verification.keys_at(f"{issuer.url}.well-known/jwks.json")
    keys.cooldown_duration = 1000
    token = issuer.token()
    assert (status_of(api, token), status_of(api, issuer.token()), issuer.fetches) == (503, 503, 1)
    assert api.with_key("read").status()
    issuer.answer, keys.cooldown_duration = None, 0
    gateway.forget_authorizations()
    assert status_of(api, token) == 200


def test_only_the_operator_names_an_issuer_and_only_with_a_safe_address(api, issuer, monkeypatch):
    config = {"auth": {"issuer": issuer.url, "role": "read"}}
    for operation in ("init", "update_namespace"):
        assert api.refused(400, operation, name=api.namespace, config=config).startswith("config.auth.issuer:")
    monkeypatch.setenv("BACKSTORY_ISSUERS", json.dumps({"a": {"issuer": "urn:a", "audience": "b"}}))
    assert "https" in api.refused(503, "init", name=api.namespace, config=config)
