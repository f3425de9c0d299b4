"""A fact that two turns state loses what only an erased one said, and goes with the last."""

import pytest

from tests.lifecycle.service import expire
from tests.support import leftovers
from tests.support.api import process
from tests.support.erasing import erase, exported, history, marker, remembered
from tests.support.facts import fact, facts_of, says

REMOVALS = {
    "erased": lambda api, added, session_id: erase(api, {"message_ids": added["message_ids"]}),
    "erased with its session": lambda api, added, session_id: api.session_delete(actor_id="u", session_id=session_id),
    "erased by its text": lambda api, added, session_id: erase(api, {"contains": "peanuts"}, session_id=session_id),
    "popped": lambda api, added, session_id: api.session_pop(actor_id="u", session_id=session_id),
    "expired": lambda api, added, session_id: expire(added["event_id"]),
}


@pytest.mark.parametrize("how", REMOVALS)
def test_a_fact_loses_what_only_its_first_source_said_and_goes_with_its_last(namespace_with_facts, model, how):
    api, detail, label = namespace_with_facts(), marker(), marker()
    model.replies.append(says(fact(f"The user is allergic to {detail} peanuts.")))
    first = api.remember(
        "u", f"I am allergic to {detail} peanuts.", session_id="s", agent_id="a", metadata={"by": label}
    )
    second = api.remember("u", "I am allergic to peanuts.", session_id="t", agent_id="b", metadata={"by": "chat"})
    assert [len(found["source_message_ids"]) for found in facts_of(api)] == [2]
    records = exported(api)

    REMOVALS[how](api, first, "s")
    api.restore(records=records)
    process()
    assert [
        ("peanuts" in found["content"], found["source_message_ids"], found["session_id"], found["agent_id"])
        for found in facts_of(api, filter={"by": "chat"})
    ] == [(True, second["message_ids"], "t", "b")]
    assert len(api.search(actor_id="u", query="peanuts", kinds=["fact"], session_id="t")["results"]) == 1
    assert leftovers.holders(detail, label) == set()

    REMOVALS[how](api, second, "t")
    api.restore(records=records)
    process()
    assert remembered(api) == []


@pytest.mark.parametrize("narrowing", [{"session_id": "s"}, {"agent_id": "a"}], ids=["session", "agent"])
def test_a_narrowed_deletion_of_a_fact_spares_its_sources_elsewhere(namespace_with_facts, narrowing):
    api = namespace_with_facts()
    for session_id, agent_id in (("s", "a"), ("t", "b")):
        api.remember("u", "I am allergic to peanuts.", session_id=session_id, agent_id=agent_id)
    (found,) = facts_of(api)
    erase(api, {"ids": [found["id"]]}, **narrowing)
    assert (history(api, "s"), history(api, "t")) == (["[erased]"], ["I am allergic to peanuts."])
