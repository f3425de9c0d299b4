import pytest

from backstory.base.errors import UnavailableError
from backstory.history import appending
from backstory.sessions import lifecycle
from tests.support import leftovers
from tests.support.api import process, user
from tests.support.erasing import history, marker
from tests.support.facts import current, fact, says
from tests.support.turns import small_talk

SESSION = {"actor_id": "u", "session_id": "s"}


def test_it_undoes_the_later_messages_and_what_they_changed(admin, model):
    api, place = admin.new_namespace(model_spec={"llm": model.name}), marker()
    for town, rivals in (("Leeds", []), (place, ["Leeds"]), ("Porto", [place])):
        model.replies.append(says(fact(f"The user lives in {town}.", supersedes=rivals)))
        api.remember("u", f"I live in {town}", session_id="s")
    assert [api.session_rewind(**SESSION, to_seq=1)["removed"] for _ in range(2)] == [2, 0]
    assert (history(api, "s"), current(api)) == (["I live in Leeds"], ["The user lives in Leeds."])
    assert leftovers.holders(place) == set()


def test_it_spares_cleared_messages_and_takes_an_unknown_session_as_empty(api):
    assert api.session_rewind(**SESSION, to_seq=0)["removed"] == 0
    api.remember("u", "I keep bees", session_id="s")
    api.session_clear(**SESSION)
    api.remember("u", "I keep goats", session_id="s")
    assert api.session_rewind(**SESSION, to_seq=0)["removed"] == 1
    assert [memory["content"] for memory in api.list_memories(actor_id="u")["memories"]] == ["I keep bees"]


def test_one_that_runs_out_of_time_says_so_and_a_repeat_goes_on(api, monkeypatch):
    monkeypatch.setattr(lifecycle, "REWIND_SECONDS", 0)
    turns = small_talk(300)
    api.add(**SESSION, turns=turns)
    assert "to_seq" in api.refused(413, "session_rewind", **SESSION, to_seq=2, turns=[user("Instead")])
    assert len(history(api, "s")) == 300
    assert "repeat" in api.refused(503, "session_rewind", **SESSION, to_seq=2, idempotency_key="k")
    assert history(api, "s") == [turn["content"] for turn in turns[:100]]
    assert api.session_rewind(**SESSION, to_seq=2, idempotency_key="k")["removed"] == 98


@pytest.fixture
def edit(api):
    """Of the second of three messages."""
    ids = api.add(**SESSION, turns=[user("One"), user("Tow"), user("Three")])["message_ids"]
    turns = [user("Two") | {"occurred_at": "2020-01-02T00:00:00Z"}, user("Three")]
    return SESSION | {"to_seq": 1, "last_message_id": ids[-1], "turns": turns, "idempotency_key": "k"}


def test_its_turns_take_the_place_of_what_is_undone(api, edit):
    answer = api.session_rewind(**edit, agent_id="desk", metadata={"by": "staff"})
    _, two, three = api.get_messages(**SESSION)["messages"]
    assert (two["message"], two["occurred_at"]) == (user("Two"), "2020-01-02T00:00:00Z")
    assert (answer["removed"], answer["message_ids"]) == (2, [two["message_id"], three["message_id"]])
    assert api.event(answer)["agent_id"] == "desk"
    deleted = api.delete(actor_id="u", selector={"filter": {"by": "staff"}}, reason="test", dry_run=True)["deleted"]
    assert deleted["messages"] == 2


@pytest.mark.parametrize("has_turns", [True, False])
def test_a_repeat_spares_what_was_added_since(api, edit, has_turns):
    request = edit if has_turns else edit | {"turns": None}
    first = api.session_rewind(**request)
    api.add(**SESSION, turns=[user("Four")])
    assert api.session_rewind(**request) == first | {"removed": 0, "replayed": True}
    assert "idempotency_key" in api.refused(409, "session_rewind", **edit | {"turns": [user("Other")]})
    assert history(api, "s") == ["One", *["Two", "Three"] * has_turns, "Four"]


def test_it_is_refused_if_the_history_has_gone_on_or_an_add_has_used_its_key(api, edit):
    api.add(**SESSION, turns=edit["turns"], idempotency_key="k")
    assert "last_message_id" in api.refused(409, "session_rewind", **edit)
    assert "idempotency_key" in api.refused(409, "session_rewind", **edit | {"last_message_id": None})
    assert history(api, "s") == ["One", "Tow", "Three", "Two", "Three"]


def test_nothing_is_undone_if_its_turns_cannot_be_stored(api, edit, monkeypatch):
    def fail(*_):
        raise UnavailableError("The write failed")

    with monkeypatch.context() as patch:
        patch.setattr(appending, "append", fail)
        assert "write failed" in api.refused(503, "session_rewind", **edit)
    assert history(api, "s") == ["One", "Tow", "Three"]
    api.session_rewind(**edit)
    assert history(api, "s") == ["One", "Two", "Three"]


def test_with_clear_the_history_is_replaced_once_and_stays_searchable(api):
    api.remember("u", "I keep bees", "I keep goats", session_id="s")
    call = SESSION | {"to_seq": 0, "clear": True, "turns": [user("I keep goats")], "idempotency_key": "k"}
    assert [api.session_rewind(**call)["removed"] for _ in range(2)] == [2, 0]
    process()
    assert history(api, "s") == ["I keep goats"]
    memories = api.list_memories(actor_id="u")["memories"]
    assert sorted(memory["content"] for memory in memories) == ["I keep bees", "I keep goats"]
    assert "to_seq" in api.refused(400, "session_rewind", **call | {"to_seq": 1})
