from backstory.sessions import lifecycle
from tests.support import leftovers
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
    assert api.session_rewind(**SESSION, to_seq=0) == {"removed": 0}
    api.remember("u", "I keep bees", session_id="s")
    api.session_clear(**SESSION)
    api.remember("u", "I keep goats", session_id="s")
    assert api.session_rewind(**SESSION, to_seq=0) == {"removed": 1}
    assert [memory["content"] for memory in api.list_memories(actor_id="u")["memories"]] == ["I keep bees"]


def test_one_that_runs_out_of_time_says_so_and_a_repeat_goes_on(api, monkeypatch):
    monkeypatch.setattr(lifecycle, "REWIND_SECONDS", 0)
    turns = small_talk(300)
    api.add(**SESSION, turns=turns)
    assert "repeat" in api.refused(503, "session_rewind", **SESSION, to_seq=2)
    assert history(api, "s") == [turn["content"] for turn in turns[:100]]
    assert api.session_rewind(**SESSION, to_seq=2) == {"removed": 98}
