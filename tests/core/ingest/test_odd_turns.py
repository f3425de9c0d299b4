"""Turns at the edges of what `add` accepts."""

import pytest

from tests.support.api import assistant, user
from tests.support.erasing import copy, erase, history, remembered


@pytest.mark.parametrize("moment", ["9998-12-31T23:00:00-05:00", "0002-01-01T00:00:00+14:00"])
def test_the_outermost_times_survive_a_round_trip(admin, api, moment):
    api.remember("u", "one", "two", session_id="s", occurred_at=moment)
    api.session_end(actor_id="u", session_id="s")
    first = api.list_memories(actor_id="u", limit=1)
    assert api.list_memories(actor_id="u", cursor=first["next_cursor"])["memories"][0]["content"] == "one"
    target = admin.new_namespace()
    assert copy(api, target) == (5, 0)
    assert erase(target, {"since": moment})["messages"] == 2


@pytest.mark.parametrize(
    "turn",
    [
        assistant(None, tool_calls=[{}] * 80_000),
        assistant(None, tool_calls=[{"id": str(n)} for n in range(60_000)]),
        {"type": "function_call", "call_id": "c" * (2**20 - 40)},
        {"type": "t" * (2**20 - 30), "call_id": "c"},
    ],
    ids=["empty calls", "many calls", "long id", "long type"],
)
def test_a_placeholder_is_small_whatever_its_turn_was(admin, api, turn):
    added = api.add(actor_id="u", session_id="s", turns=[turn])
    erase(api, {"message_ids": added["message_ids"]})
    target = admin.new_namespace()
    assert copy(api, target) == (3, 0)
    assert len(target.call("get_messages", actor_id="u", session_id="s").body) < 20_000


def test_a_very_long_name_is_kept_in_history_and_shortened_in_memories(api):
    for number in range(8):
        api.remember("u", user(f"tea {number}", name="n" * 900_000), session_id="s")
    results = api.search(actor_id="u", query="tea")["results"]
    assert [result["name"] for result in results] == ["n" * 256] * 8
    assert len(history(api)) == len(remembered(api)) == 8
