"""What sessions and prompts look like once messages have been popped or erased."""

import json

import pytest

from tests.support.api import assistant, process, user
from tests.support.facts import fact, says
from tests.support.model_input import check_input
from tests.support.provider import Http
from tests.support.turns import answer_item, call_item, calls, length, output_item, reasoning, result, small_talk

S = {"actor_id": "u", "session_id": "s"}


def erase(api, **selector):
    return api.delete(actor_id="u", selector=selector, reason="test")


def memories(api):
    return {memory["content"]: memory for memory in api.list_memories(actor_id="u")["memories"]}


def test_a_pop_takes_its_memories_and_makes_the_fact_before_current_again(api, model):
    api = api.new_namespace(model_spec={"llm": model.name})
    model.replies.append(says(fact("The user lives in Lisbon.")))
    model.replies.append(says(fact("The user lives in Porto.", supersedes=["Lisbon"])))
    api.remember("u", "I live in Lisbon", session_id="s")
    before = memories(api)
    api.remember("u", "I live in Porto now", session_id="s")
    assert "The user lives in Lisbon." in before.keys() - memories(api).keys()
    api.session_pop(**S)
    assert memories(api) == before


def test_a_message_popped_before_it_is_processed_leaves_no_memory(api):
    api.add(**S, turns=[user("I keep bees"), user("I keep wasps")])
    api.session_pop(**S)
    process()
    assert list(memories(api)) == ["I keep bees"]


def test_popping_a_turn_that_was_added_again_leaves_the_cleared_ones_memory(api):
    first = api.remember("u", "I keep bees", session_id="s")
    api.session_clear(**S)
    api.remember("u", "I keep bees", session_id="s")
    api.session_pop(**S)
    assert memories(api)["I keep bees"]["source_message_ids"] == first["message_ids"]


def test_any_delete_ends_the_replay_of_a_popped_message(api):
    api.add(**S, turns=[user("secret")])
    api.session_pop(**S, idempotency_key="k")
    erase(api, contains="secret")
    assert api.session_pop(**S, idempotency_key="k") == {"message": None, "replayed": True}


@pytest.mark.parametrize("format_", ["chat", "responses"])
def test_prompts_stay_valid_as_each_message_is_erased(api, format_):
    turns = [
        *[user("secret", name="secret"), calls("c1", content="secret"), result("c1", "secret"), assistant("secret")],
        *[reasoning(text="secret"), call_item("c2", '"secret"', id="fc_1"), output_item("c2", "secret")],
        *[reasoning("rs_2"), {"type": "web_search_call", "id": "ws_1", "status": "completed"}, answer_item("secret")],
    ]
    turns[-2]["action"] = {"type": "search", "query": "secret"}
    for message_id in api.add(**S, turns=turns)["message_ids"]:
        erase(api, message_ids=[message_id])
        messages = api.context(**S, max_tokens=2000, format=format_)["messages"]
        check_input(messages, format_)
    assert "secret" not in json.dumps(messages) and json.dumps(messages).count('"c2"') == 2
    items = api.session_get(**S)["items"]
    assert len(items) == len(turns) and all(item["erased"] for item in items) and "secret" not in json.dumps(items)
    assert api.session_get(**S, limit_chars=length(items))["items"] == items


@pytest.mark.parametrize("selector", [{"contains": "secret"}, {"all": True}])
@pytest.mark.parametrize("reply", ["The secret is out", Http(500)])
def test_text_erased_while_a_summary_is_written_is_neither_returned_nor_stored(api, model, sql, selector, reply):
    api = api.new_namespace(model_spec={"llm": model.name})
    api.add(**S, turns=[user("I have a secret."), *small_talk(40)])
    model.replies.append(lambda _: erase(api, **selector) and reply)
    model.default = "Small talk"
    assert "secret" not in json.dumps(api.session_get(**S, limit_chars=1000))
    rows = sql("SELECT content FROM agent_memory.session_compactions WHERE namespace = %s", api.namespace)
    assert rows == ([{"content": "Small talk"}] if "contains" in selector and isinstance(reply, str) else [])
