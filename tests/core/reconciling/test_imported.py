"""The field `imported` of `add`. tests/client/test_import_identity.py tests its rules through the importer."""

import pytest

from tests.support.api import user


def test_each_record_has_an_outcome_and_a_bad_one_costs_no_other(api):
    records = [{"turn": user("tea")}, {"turn": 7}, {"turn": user("x"), "agent_id": ""}, {"turn": user("milk")}]
    for good in ("new", "present"):
        added = api.add(actor_id="u", imported={"records": records, "finds_session": True})
        assert added["imported"]["outcomes"] == [good, "refused", "refused", good]
        assert added["imported"]["problems"][1].startswith("agent_id: ") and api.event(added)


def test_a_call_that_stores_nothing_makes_no_actor(api):
    for _ in range(2):
        assert api.event(api.add(actor_id="u", imported={"records": [{}]}))["status"] == "SKIPPED"
    assert api.list_actors()["actors"] == [] and len(api.status()["events"]) == 1


@pytest.mark.parametrize(
    ("fields", "part"), [({"turns": [user("a")]}, {}), ({"agent_id": "a"}, {}), ({}, {"cursor": "x"})]
)
def test_a_bad_request_is_refused(api, fields, part):
    api.refused(400, "add", actor_id="u", imported={"records": [{"turn": user("tea")}], **part}, **fields)
