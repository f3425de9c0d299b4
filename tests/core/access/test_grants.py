import json

import pytest

from backstory.base.errors import ForbiddenError
from backstory.base.scope import Access, Caller, Scope
from backstory_local import gateway
from backstory_local.template import load_template

OPERATIONS = [route.path.removeprefix("/v1/") for route in load_template().routes if route.path.startswith("/v1/")]


def test_a_bound_caller_includes_what_it_was_granted_and_only_to_read():
    scope = Scope("ns", "ada", Caller("k", Access.WRITE, "ns", "ada", 7, frozenset({"acme", "team"})))
    included = scope.including(["team", "ada", "acme", "team"])
    assert [other.caller for other in included] == [Caller("k", Access.READ, "ns", id, 7) for id in ("team", "acme")]
    assert [other.actor_id for other in included] == ["team", "acme"]
    with pytest.raises(ForbiddenError, match=r"^include:"):
        scope.including(["team", "bob"])
    with pytest.raises(ForbiddenError):
        included[0].including(["acme"])


def test_an_unbound_caller_includes_anyone_in_its_namespace():
    (other,) = Scope("ns", "ada", Caller("k", Access.READ, "ns")).including(["bob"])
    assert (other.namespace, other.actor_id) == ("ns", "bob")


def test_a_key_keeps_its_grants(api):
    granted = ["acme, inc", 'the "team"']
    assert api.with_key("read", actor_id="ada", may_include=granted).whoami()["may_include"] == granted
    assert [key["may_include"] for key in api.list_keys()["keys"]] == [granted]
    assert api.refused(400, "create_key", role="read", may_include=granted).startswith("may_include:")


def test_erasing_an_actor_takes_its_id_off_dead_keys(api):
    dead, _ = (api.create_key(role="read", actor_id="ada", may_include=["bob", "team"]) for _ in range(2))
    api.revoke_key(key_id=dead["key_id"])
    api.remember("bob", "hello")
    api.delete(actor_id="bob", selector={"all": True}, reason="asked")
    assert [key["may_include"] for key in api.list_keys()["keys"]] == [["team"], ["bob", "team"]]


def test_a_key_that_belongs_to_a_namespace_need_not_name_it(api):
    api.remember("ada", "I keep bees.")
    own = api.with_key("write", actor_id="ada")
    assert own.send("search", json.dumps({"query": "bees"}).encode()).json()["results"]
    for name in OPERATIONS:
        assert b"namespace: " not in own.send(name, b"{}").body, name
    assert api.send("status", b"{}").json()["error"]["message"] == "namespace: is required with the admin key"
    schemas = gateway.call_api("GET", "/openapi.json").json()["components"]["schemas"]
    assert "namespace" not in schemas["SearchRequest"]["required"]


def test_only_the_admin_key_and_a_key_made_for_it_may_search_actors(api, issuer):
    api.remember("ada", "My kettle leaks.")
    staff = api.with_key("read", may_search_actors=True)
    assert staff.search_actors(query="kettle")["results"] and staff.whoami()["may_search_actors"]
    assert [key["may_search_actors"] for key in api.list_keys()["keys"]] == [True]
    token = issuer.caller(issuer.accepted_by(api), may_search_actors=True)
    for caller in (api.with_key("write"), api.with_key("write", actor_id="ada"), token):
        assert "may_search_actors" in caller.refused(403, "search_actors", query="kettle")
    foreign = api.new_namespace().with_key("read", may_search_actors=True)
    foreign.refused(403, "search_actors", namespace=api.namespace, query="kettle")
    api.refused(400, "create_key", role="read", actor_id="ada", may_search_actors=True)
