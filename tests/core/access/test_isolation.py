"""Well-formed calls of every operation, by callers who know the ids of another actor's data and may not have it."""

import pytest

from backstory.base.scope import Access
from backstory_local.runtime import load_handler
from backstory_local.template import load_template
from tests.support.api import process, user
from tests.support.erasing import exported
from tests.support.facts import facts_of, restate

SECRET = "The vault opens with the word marzipan."
OPERATIONS = [load_handler(route.function) for route in load_template().routes if route.path.startswith("/v1/")]


@pytest.fixture
def tenant(admin, model):
    model.default = restate
    api = admin.new_namespace(model_spec={"llm": model.name})
    api.remember("owner", SECRET, session_id="s", idempotency_key="k")
    api.put_document(actor_id="owner", document_id="d", text=SECRET)
    api.profile_set(actor_id="owner", key="k", value=SECRET)
    process()
    return api


def requests_about(tenant):
    """Each operation, with whichever of these fields it takes."""
    (fact,) = facts_of(tenant, "owner")
    (document,) = tenant.list_memories(actor_id="owner", kinds=["document"])["memories"]
    events = [event["event_id"] for event in tenant.status()["events"]]
    fields = {"session_id": "s", "document_id": "d", "key": "k", "idempotency_key": "k", "query": "vault"}
    fields |= {"text": "x", "value": "x", "content": "x", "reason": "x", "turns": [user("x")], "to_seq": 0}
    fields |= {"max_tokens": 500, "source": "owner", "into": "intruder"}
    selectors = [
        *({"document_ids": ["d"]}, {"ids": [fact["id"], document["id"]]}, {"event_ids": events}),
        *({"message_ids": document["source_message_ids"]}, {"contains": "vault"}, {"all": True}),
    ]
    variants = {
        "delete": [{"selector": one, "dry_run": dry, "explain": dry} for one in selectors for dry in (True, False)],
        "get_prompt": [{"seq": 2}],
        "update_memory": [{"id": fact["id"]}],
        "status": [{}, {"id": events[0]}],
    }
    for operation in OPERATIONS:
        taken = operation.request_model.model_fields
        if operation.needs is not Access.ADMIN:
            for variant in variants.get(operation.name, [{}]):
                yield operation.name, taken, {name: fields[name] for name in taken if name in fields} | variant


@pytest.mark.parametrize("credential", ["key", "token"])
def test_another_actor_is_reached_only_by_a_granted_include(tenant, issuer, credential):
    def intruder(*granted):
        if credential == "key":
            return tenant.with_key("write", actor_id="intruder", may_include=granted)
        return issuer.caller(issuer.accepted_by(tenant, include_claim="teams"), sub="intruder", teams=granted)

    before, granted, stranger = exported(tenant, actor_id="owner"), intruder("owner"), intruder("someone")
    including = set()
    for name, taken, body in requests_about(tenant):
        answer = granted.call(name, **body)
        assert answer.status in (200, 202, 403, 404, 409) and b"marzipan" not in answer.body, (name, answer)
        if "include" in taken:
            including.add(name)
            assert b"marzipan" in granted.call(name, **body, include=["owner"]).body
            assert stranger.refused(403, name, **body, include=["owner"]).startswith("include:")
    process()
    assert (including, exported(tenant, actor_id="owner")) == ({"search", "context"}, before)


def test_an_include_stays_in_the_callers_own_namespace(tenant, issuer):
    other = issuer.accepted_by(tenant.new_namespace(), may_include=["owner"])
    for caller in (issuer.caller(other), other.with_key("read", actor_id="ada", may_include=["owner"])):
        assert caller.search(query="vault", include=["owner"])["results"] == []
        assert "marzipan" not in str(caller.context(session_id="s", query="vault", max_tokens=500, include=["owner"]))
        caller.refused(403, "search", namespace=tenant.namespace, query="vault", include=["owner"])


def test_the_source_of_a_merge_reaches_nothing_that_has_moved(tenant):
    former, requests = tenant.with_key("write", actor_id="owner"), list(requests_about(tenant))
    tenant.merge_actors(source="owner", into="heir")
    before = exported(tenant, actor_id="heir")
    for name, _, body in requests:
        answer = former.call(name, **body)
        assert answer.status < 500 and b"marzipan" not in answer.body and b"heir" not in answer.body, (name, answer)
    assert exported(tenant, actor_id="heir") == before
