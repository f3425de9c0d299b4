"""Erasure and undo, as they meet facts' history and a running extraction."""

import json

import pytest

from tests.support.api import assistant, process, user
from tests.support.facts import confirms, current, fact, facts_of, history, outdated_turns, says

LISBON, PORTO, BRAGA = (f"The user lives in {city}." for city in ("Lisbon", "Porto", "Braga"))


def erase(api, **selector):
    return api.delete(actor_id="u", selector=selector, reason="asked")


def pop(api, session_id):
    api.session_pop(actor_id="u", session_id=session_id)


@pytest.fixture
def moved(tell):
    tell("I live in Lisbon", fact(LISBON), session_id="a")
    tell("I moved to Porto", fact(PORTO, supersedes=["Lisbon"]), session_id="b")


def test_an_erased_fact_takes_its_earlier_wording_and_leaves_what_it_superseded_as_history(api, moved):
    porto = history(api)[PORTO]["id"]
    api.update_memory(actor_id="u", id=porto, content=BRAGA)
    erase(api, ids=[porto])
    (lisbon,) = facts_of(api, include_history=True)
    assert (lisbon["content"], lisbon["superseded_by"], current(api)) == (LISBON, None, [])
    assert outdated_turns(api) == ["I live in Lisbon"]


def test_erasing_an_old_fact_spares_its_successor(api, moved):
    erase(api, message_ids=history(api)[LISBON]["source_message_ids"])
    assert list(history(api)) == [PORTO]


@pytest.mark.parametrize("session_id", ["s", "another"])
def test_a_name_that_a_fact_took_from_elsewhere_is_erased_with_its_message(api, tell, session_id):
    named = tell("My daughter is called Mirabel", fact("The user's daughter is Mirabel."), session_id="s")
    tell("My daughter swims", fact("Mirabel swims."), fact("The user's daughter swims."), session_id=session_id)
    erase(api, message_ids=named["message_ids"])
    assert current(api) == ["The user's daughter swims."]


def test_an_answer_is_erased_with_its_question(api, tell):
    asked = tell([user("hello"), assistant("Are you diabetic?")], session_id="s")
    tell("yes", fact("The user is diabetic."), session_id="s")
    assert current(api)
    erase(api, message_ids=asked["message_ids"][1:])
    assert not history(api)


@pytest.mark.parametrize("change", [None, {"retract": True}, {"content": BRAGA}])
def test_undo_makes_a_superseded_fact_current_again(api, moved, change):
    if change:
        api.update_memory(actor_id="u", id=history(api)[PORTO]["id"], **change)
    pop(api, "b")
    assert (list(history(api)), current(api), outdated_turns(api)) == ([LISBON], [LISBON], [])


def test_undo_does_not_bring_back_a_retracted_fact(api, moved):
    api.update_memory(actor_id="u", id=history(api)[LISBON]["id"], retract=True)
    pop(api, "b")
    assert (current(api), outdated_turns(api)) == ([], ["I live in Lisbon"])


def test_undo_in_the_middle_of_a_history_joins_its_ends(api, moved, tell):
    tell("Now it is Braga", fact(BRAGA, supersedes=["Porto"]), session_id="c")
    pop(api, "b")
    lisbon, braga = history(api)[LISBON], history(api)[BRAGA]
    assert (lisbon["superseded_by"], lisbon["valid_to"]) == (braga["id"], braga["valid_from"])


def test_undoing_a_turn_that_only_confirmed_a_fact_leaves_the_fact(api, moved, tell):
    before = history(api)
    tell("I still live in Porto", confirms("Porto"), session_id="b")
    assert history(api) != before
    pop(api, "b")
    assert history(api) == before


def test_undoing_the_assistants_reply_leaves_what_the_user_said(api, tell):
    turns = [user("I live in Lisbon"), assistant("Lisbon is lovely")]
    tell(turns, fact(LISBON), session_id="s")
    pop(api, "s")
    assert current(api) == [LISBON]


@pytest.mark.parametrize("change", ["erase context", "erase fact", "correct fact", "undo"])
def test_an_answer_is_not_used_if_what_the_model_saw_changed_during_the_call(api, model, tell, change):
    told = tell("My doctor is Quillon", fact("The user's doctor is Quillon."), session_id="a")
    (doctor,) = facts_of(api)

    def change_then_answer(request):
        {
            "erase context": lambda: erase(api, message_ids=told["message_ids"]),
            "erase fact": lambda: erase(api, ids=[doctor["id"]]),
            "correct fact": lambda: api.update_memory(actor_id="u", id=doctor["id"], content="The user has a doctor."),
            "undo": lambda: pop(api, "a"),
        }[change]()
        return says(fact("Quillon retires soon."))(request)

    model.replies.extend([change_then_answer, says(fact("The user's doctor retires soon."))])
    added = api.remember("u", "My doctor retires soon", session_id="a" if change == "erase context" else "b")
    assert "Quillon" not in json.dumps([model.requests[-1], current(api)])
    assert "The user's doctor retires soon." in current(api)
    assert (api.event(added)["status"], api.event(added)["usage"]["input_tokens"]) == ("READY", 200)


@pytest.mark.parametrize("selector", [{"all": True}, {"contains": "bees"}])
def test_a_turn_erased_during_the_call_leaves_no_fact(api, model, selector):
    def erase_then_answer(request):
        erase(api, **selector)
        return says(fact("The user keeps bees."))(request)

    model.replies.append(erase_then_answer)
    added = api.remember("u", "I keep bees")
    assert (history(api), api.event(added)["status"]) == ({}, "SKIPPED")


def test_history_and_undo_survive_export_and_restore(api, model, moved, tell):
    api.update_memory(actor_id="u", id=history(api)[PORTO]["id"], content=BRAGA)
    tell("Braga is where I live", confirms("Braga"), session_id="b")
    copy, calls = api.new_namespace(model_spec={"llm": model.name}), len(model.requests)
    copy.restore(records=api.export()["records"])
    process()
    assert (history(copy), outdated_turns(copy), len(model.requests)) == (history(api), outdated_turns(api), calls)
    pop(copy, "b")
    assert current(copy) == [BRAGA]
    pop(copy, "b")
    assert list(history(copy)) == current(copy) == [LISBON]
