"""A fact that a user stated more than once outlives any one of its sources."""

import pytest

from tests.support import leftovers
from tests.support.api import process, sweep
from tests.support.erasing import erase, exported, marker
from tests.support.erasing import history as session_history
from tests.support.facts import confirms, current, fact, facts_of, history, outdated_turns

SAID, ALLERGY = "I am allergic to peanuts", "The user is allergic to peanuts."
JANUARY = {"session_id": "january", "occurred_at": "2026-01-10", "agent_id": "a", "metadata": {"month": 1}}
JUNE = {"session_id": "june", "occurred_at": "2026-06-10", "agent_id": "b", "metadata": {"month": 6}}


@pytest.fixture
def twice(tell):
    return {"january": tell(SAID, fact(ALLERGY), **JANUARY), "june": tell(SAID, confirms("peanuts"), **JUNE)}


def expire(api, sql, added):
    api.update_namespace(name=api.namespace, config={"retention": {"days": 30}})
    sql("UPDATE backstory.events SET created_at = now() - interval '1 year' WHERE id = %s", added["event_id"])
    sweep()


@pytest.mark.parametrize("how", ["session", "contains", "retention", "pop", "filter"])
@pytest.mark.parametrize(("lost", "kept"), [(JANUARY, JUNE), (JUNE, JANUARY)], ids=["first", "second"])
def test_it_stands_on_the_surviving_source_under_that_sources_scope(api, sql, twice, how, lost, kept):
    session_id, before = lost["session_id"], exported(api)
    {
        "session": lambda: erase(api, {"all": True}, session_id=session_id),
        "contains": lambda: erase(api, {"contains": "peanuts"}, session_id=session_id),
        "retention": lambda: expire(api, sql, twice[session_id]),
        "pop": lambda: api.session_pop(actor_id="u", session_id=session_id),
        "filter": lambda: erase(api, {"filter": lost["metadata"]}),
    }[how]()
    api.restore(records=before)

    (left,) = facts_of(api, include_history=True)
    assert (left["content"], left["source_message_ids"]) == (ALLERGY, twice[kept["session_id"]]["message_ids"])
    assert {name: left[name] for name in kept} == kept | {"occurred_at": f"{kept['occurred_at']}T00:00:00Z"}
    assert session_history(api, kept["session_id"]) == [SAID]
    assert api.event(twice[session_id])["session_id"] is None
    erase(api, {"all": True}, session_id=kept["session_id"])
    assert history(api) == {}


def test_it_keeps_nothing_that_only_the_erased_source_said(api, tell):
    doctor = marker()
    tell(f"Dr {doctor} says that {SAID}", fact(f"The user is allergic to peanuts, says {doctor}."), **JANUARY)
    tell(f"Hello. {SAID}, my doctor says. Any ideas?", confirms("peanuts"), **JUNE)
    erase(api, {"all": True}, session_id="january")
    assert (current(api), leftovers.holders(doctor)) == ([f"The user said: {SAID}, my doctor says."], set())
    process()
    found = api.search(actor_id="u", query="nut intolerance", kinds=["fact"], explain=True)["results"]
    assert found[0]["explain"]["meaning"] > 0


def test_a_correction_stays_with_it(api, twice):
    corrected = "The user is allergic to cashews."
    api.update_memory(actor_id="u", id=history(api)[ALLERGY]["id"], content=corrected)
    erase(api, {"all": True}, session_id="january")
    assert (current(api), set(history(api)), outdated_turns(api)) == ([corrected], {ALLERGY, corrected}, [SAID])


@pytest.mark.parametrize("lost", [0, 1])
@pytest.mark.parametrize(
    "texts",
    [
        ["I have a dog", "He is called Rex", "The user has a dog called Rex."],
        ["ひなが来た", "娘は五歳です", "ユーザーの娘ひなは五歳である。"],
    ],
)
def test_a_fact_that_needs_two_messages_goes_with_either(api, tell, lost, texts):
    added = tell(texts[:2], fact(texts[2]))
    assert current(api) == texts[2:]
    erase(api, {"message_ids": added["message_ids"][lost : lost + 1]})
    assert history(api) == {}


def test_a_common_verb_does_not_tie_a_fact_to_an_earlier_message(api, tell):
    first = tell("I live in Lisbon", fact("The user lives in Lisbon."), session_id="s")
    tell("We moved to Porto", fact("The user lives in Porto.", supersedes=["Lisbon"]), session_id="s")
    erase(api, {"message_ids": first["message_ids"]})
    assert current(api) == ["The user lives in Porto."]


def test_a_fact_that_is_named_within_one_session_goes_and_spares_the_others_messages(api, twice):
    erase(api, {"ids": [history(api)[ALLERGY]["id"]]}, session_id="january")
    assert (history(api), session_history(api, "january"), session_history(api, "june")) == ({}, ["[erased]"], [SAID])


def test_a_turn_that_was_put_back_after_a_clear_is_a_surviving_source_too(api, sql, tell):
    first = tell(SAID, fact(ALLERGY), session_id="s")
    api.session_clear(actor_id="u", session_id="s")
    again = api.remember("u", SAID, session_id="s")
    expire(api, sql, first)
    process()
    assert [memory["source_message_ids"] for memory in api.list_memories(actor_id="u")["memories"]] == [
        again["message_ids"]
    ] * 2
