import uuid

import pytest

from tests.support.api import assistant, process, skip_waits, user
from tests.support.facts import current, fact, facts_of, history, outdated_turns, says
from tests.support.prompts import ask, text_of

WRONG, RIGHT = "The user is allergic to penicillin.", "The user's sister reacts badly to antibiotics."


@pytest.fixture
def wrong(api, tell):
    tell("Allergic to penicillin, poor thing", fact(WRONG), occurred_at="2024-01-01", session_id="s", metadata={"k": 1})
    return history(api)[WRONG]


def facts_found(api, query, **fields):
    return [found["content"] for found in api.search(actor_id="u", query=query, kinds=["fact"], **fields)["results"]]


def test_a_correction_keeps_the_id_and_the_history_and_can_be_repeated(api, wrong):
    for _ in range(2):
        assert api.update_memory(actor_id="u", id=wrong["id"], content=RIGHT) == wrong | {
            "content": RIGHT,
            "version": 2,
        }
    earlier = history(api)[WRONG]
    assert earlier["superseded_by"] == wrong["id"] and earlier["valid_to"] and earlier["retracted_at"]
    assert len(facts_of(api, include_history=True)) == 2
    assert outdated_turns(api) == ["Allergic to penicillin, poor thing"]
    assert facts_found(api, "sibling") == facts_found(api, "penicillin", as_of="2024-06-01") == [RIGHT]
    results = api.search(actor_id="u", query="allergic to penicillin")["results"]
    assert results[0]["content"] == RIGHT


def test_a_retracted_fact_is_history_and_was_never_true(api, wrong):
    retracted = api.update_memory(actor_id="u", id=wrong["id"], retract=True)
    assert retracted["valid_to"] and retracted["superseded_by"] is None
    assert api.update_memory(actor_id="u", id=wrong["id"], retract=True) == retracted == history(api)[WRONG]
    assert facts_found(api, "penicillin") == facts_found(api, "penicillin", as_of="2024-06-01") == []
    assert len(outdated_turns(api)) == 1
    assert "retracted" in api.refused(409, "update_memory", actor_id="u", id=wrong["id"], content=RIGHT)


@pytest.mark.parametrize(("change", "left"), [({"content": RIGHT}, [RIGHT]), ({"retract": True}, [])])
def test_only_a_user_who_says_it_afterwards_brings_a_wrong_fact_back(api, model, sql, tell, wrong, change, left):
    waiting = api.add(actor_id="u", turns=[user("As I said, allergic to penicillin")])
    api.update_memory(actor_id="u", id=wrong["id"], **change)
    model.replies.append(says(fact(WRONG)))
    process()
    assert api.event(waiting)["dropped_facts"] == 1

    tell(
        [user("List my allergies, anything I'm allergic to."), assistant("You are allergic to penicillin.")],
        fact(WRONG),
    )
    model.replies.append(says(fact("Penicillin gives the user a bad reaction.")))
    sql(
        """UPDATE backstory.events SET status = 'ACCEPTED', stage = 'extract', extract_number = 0
           WHERE id = (SELECT event_id FROM backstory.memories WHERE id = %s)""",
        wrong["id"],
    )
    skip_waits()
    assert not model.replies and current(api) == left

    tell("It turns out that I am allergic to penicillin too", fact(WRONG))
    assert WRONG in current(api)


@pytest.mark.parametrize(
    ("old", "new"), [("as AB-1041", "as CD-2077"), ("to Lisbon", "to Porto"), ("for 30", "for 45")]
)
def test_a_retraction_spares_a_waiting_fact_with_other_details(api, model, tell, old, new):
    wrong, other = (f"The user posted a heavy blue parcel {details}." for details in (old, new))
    tell(f"I posted a heavy blue parcel {old}", fact(wrong))
    api.add(actor_id="u", turns=[user(f"I posted a heavy blue parcel {new}")])
    api.update_memory(actor_id="u", id=history(api)[wrong]["id"], retract=True)
    model.replies.append(says(fact(other)))
    process()
    assert current(api) == [other]


def test_a_turn_that_was_waiting_cannot_supersede_a_correction(api, model, wrong):
    api.add(actor_id="u", turns=[user("My sister is not allergic to antibiotics")])
    api.update_memory(actor_id="u", id=wrong["id"], content=RIGHT)
    model.replies.append(says(fact("The user's sister is not allergic to antibiotics.", supersedes=["sister"])))
    process()
    assert current(api) == [RIGHT]


@pytest.mark.parametrize("change", [{"content": "The user lives in Braga."}, {"retract": True}])
@pytest.mark.parametrize("was_quoted", [True, False], ids=["quoted", "stored by 0.1.0"])
def test_a_wrong_statement_and_its_echo_leave_the_prompt_and_the_rest_of_the_turn_stays(
    api, sql, tell, change, was_quoted
):
    turns = [user("I live in Porto, and the booking reference is QX7741."), assistant("Noted, you live in Porto.")]
    tell(turns, fact("The user lives in Porto."), session_id="s")
    (porto,) = facts_of(api)
    if not was_quoted:
        sql("UPDATE backstory.memory_sources SET quote = NULL WHERE memory_id = %s", porto["id"])
    api.update_memory(actor_id="u", id=porto["id"], **change)
    prompts = [
        text_of(ask(api, query)) for query in ("booking reference", "Do I live in Porto?", "Where did we leave off?")
    ]
    assert "QX7741" in prompts[0] and "Porto" not in "".join(prompts)
    assert ("Braga" in prompts[1]) == ("content" in change)


def test_a_retracted_statement_stays_out_when_its_fact_is_erased(api, tell):
    asked = tell([user("hello"), assistant("Are you diabetic?")], session_id="s")
    tell("Yes, ever since school", fact("The user is diabetic."), session_id="s")
    api.update_memory(actor_id="u", id=facts_of(api)[0]["id"], retract=True)
    api.delete(actor_id="u", selector={"message_ids": asked["message_ids"]}, reason="asked")
    assert not history(api) and "school" not in text_of(ask(api, "ever since school"))


def test_bad_requests_name_their_cure(api, wrong):
    def refused(status, **fields):
        return api.refused(status, "update_memory", **{"actor_id": "u", "id": wrong["id"], **fields})

    assert "either" in refused(400) and "either" in refused(400, content="x", retract=True)
    assert "retract" in refused(400, retract=False) and "content" in refused(400, content=" ")
    assert "4000" in refused(413, content="x" * 4001)
    api.remember("other", "hello")
    for stranger in ({"actor_id": "other"}, {"actor_id": "nobody"}, {"id": str(uuid.uuid4())}):
        assert "no such memory" in refused(404, content="x", **stranger)
    assert "version 1" in refused(409, content=RIGHT, if_version=2)
    api.update_memory(actor_id="u", id=wrong["id"], content=RIGHT)
    assert wrong["id"] in refused(409, id=history(api)[WRONG]["id"], content="x")
    api.update_namespace(name=api.namespace, state="INACTIVE")
    refused(409, content="x")
    assert api.update_memory(actor_id="u", id=wrong["id"], retract=True)["retracted_at"]
