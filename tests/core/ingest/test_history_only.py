import json

import pytest

from tests.support.api import assistant, process, skip_waits, user
from tests.support.erasing import copy, erase, history, produce, remembered
from tests.support.facts import restate
from tests.support.prompts import ask, text_of

SECRET, OPEN = "I am allergic to peanuts.", "I live in Bristol."
UNREMEMBERED = {"actor_id": "u", "session_id": "s", "turns": [user(SECRET)], "remember": False}


def assert_history_only(api, actor_id="u"):
    assert SECRET in history(api, actor_id=actor_id)
    assert not any("peanut" in content for content in remembered(api, actor_id))
    assert "peanut" not in json.dumps(api.search(actor_id=actor_id, query=SECRET))
    assert "peanut" not in text_of(ask(api, "What am I allergic to?", actor_id=actor_id))


@pytest.mark.parametrize("way", ["add", "context", "session_rewind", "producer"])
def test_every_way_of_adding_can_keep_turns_as_history_only(api, queues, way):
    if way == "producer":
        produce(api, queues, **UNREMEMBERED)
    else:
        getattr(api, way)(
            **UNREMEMBERED, **{"context": {"max_tokens": 500}, "session_rewind": {"to_seq": 0}}.get(way, {})
        )
    api.remember("u", OPEN, session_id="s")

    assert_history_only(api)
    assert remembered(api) == [OPEN]
    assert SECRET in text_of(api.context(actor_id="u", session_id="s", max_tokens=500))
    messages = api.get_messages(actor_id="u", session_id="s")["messages"]
    assert {item["message"]["content"]: item["remember"] for item in messages} == {SECRET: False, OPEN: True}


def test_it_holds_through_reprocessing_restoring_and_merging_and_no_model_reads_it_for_facts(admin, model):
    model.default = restate
    api, restored = (admin.new_namespace(model_spec={"llm": model.name}) for _ in range(2))
    added = api.add(**UNREMEMBERED)
    api.remember("u", OPEN, session_id="s")
    assert api.event(added)["status"] == "SKIPPED"

    api.reprocess(stages=["index", "embed", "extract"])
    skip_waits()
    assert_history_only(api)

    copy(api, restored)
    assert_history_only(restored)

    api.merge_actors(source="u", into="v")
    api.reprocess(stages=["index", "extract"])
    skip_waits()
    assert_history_only(api, "v")
    assert "Bristol" in json.dumps(model.requests)
    assert "peanut" not in json.dumps(model.requests)
    assert erase(api, {"contains": "peanuts"}, "v")["messages"] == 1


def test_a_handoff_holds_nothing_of_it(admin, model):
    model.default = lambda request: restate(request) if "response_format" in request else "They fear peanuts."
    api = admin.new_namespace(model_spec={"llm": model.name})
    api.add(**UNREMEMBERED)
    api.remember("u", OPEN, *(assistant(f"Filler {n} " * 5) for n in range(25)), session_id="s")
    assert "peanuts" in json.dumps(api.session_get(actor_id="u", session_id="s", limit_chars=450))
    api.add(**UNREMEMBERED)

    handoff = json.dumps(api.session_end(actor_id="u", session_id="s")["handoff"])

    assert "Bristol" in handoff
    assert "peanut" not in handoff + text_of(ask(api, "Where did we leave off?"))


def test_a_replay_cannot_change_it(api):
    api.add(**UNREMEMBERED, idempotency_key="k")
    assert api.add(**UNREMEMBERED, idempotency_key="k")["replayed"]
    assert "another body" in api.refused(409, "add", **UNREMEMBERED | {"remember": True}, idempotency_key="k")


def test_a_cleared_turn_is_remembered_once_it_is_added_to_be(api):
    api.add(**UNREMEMBERED)
    api.session_clear(actor_id="u", session_id="s")
    api.add(**UNREMEMBERED)
    process()
    assert remembered(api) == []
    api.session_clear(actor_id="u", session_id="s")
    api.remember("u", SECRET, session_id="s")
    assert remembered(api) == [SECRET]
