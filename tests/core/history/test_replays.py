"""An idempotency key stands for one call, whatever has happened to that call's turns since."""

import pytest

from tests.support.api import process, user
from tests.support.erasing import copy, erase, exported, history, remembered

CALL = {"actor_id": "u", "session_id": "s", "idempotency_key": "s1-turn-1", "turns": [user("one"), user("two")]}


def restored(admin, api):
    target = admin.new_namespace()
    copy(api, target)
    return target


FATES = {
    "restored": restored,
    "partly erased": lambda admin, api: erase(api, {"contains": "one"}) and api,
    "erased": lambda admin, api: erase(api, {"all": True}, session_id="s") and api,
    "erased with its actor": lambda admin, api: erase(api, {"all": True}) and api,
    "erased by its key": lambda admin, api: erase(api, {"contains": "s1-turn"}) or api,
    "popped": lambda admin, api: [api.session_pop(actor_id="u", session_id="s") for _ in range(2)] and api,
    "restored and erased": lambda admin, api: erase(target := restored(admin, api), {"all": True}) and target,
}


@pytest.mark.parametrize("fate", FATES)
def test_other_turns_are_refused_and_a_true_replay_stores_nothing(admin, api, fate):
    first = api.add(**CALL)
    process()
    api = FATES[fate](admin, api)
    before = exported(api)
    for change in ({"turns": [user("other")]}, {"turns": [user("two")]}, {"session_id": "t"}, {"metadata": {"a": 1}}):
        assert api.refused(409, "add", **CALL | change).startswith("idempotency_key")
    replay = api.add(**CALL)
    assert (replay["replayed"], replay["message_ids"], exported(api)) == (True, first["message_ids"], before)


def test_the_same_turns_with_another_date_are_no_replay(api):
    api.add(**CALL, occurred_at="2024-01-01")
    api.refused(409, "add", **CALL, occurred_at="2026-01-01")
    assert api.add(**CALL, occurred_at="2024-01-01T01:00:00+01:00")["replayed"]


PARIS, LONDON = "I live in Paris", "I live in London"


@pytest.fixture
def cleared(api):
    api.remember("u", user(PARIS, occurred_at="2024-01-01"), user(LONDON, occurred_at="2025-01-01"), session_id="s")
    api.session_clear(actor_id="u", session_id="s")
    return api


@pytest.mark.parametrize(
    ("news", "narrowing"),
    [
        ({"occurred_at": "2026-01-01"}, {"since": "2026-01-01"}),
        ({"metadata": {"year": 2026}}, {"filter": {"year": 2026}}),
        ({"agent_id": "b"}, {"agent_id": "b"}),
    ],
)
def test_a_turn_that_is_said_again_after_a_clear_is_found_as_itself(cleared, news, narrowing):
    added = cleared.remember("u", PARIS, session_id="s", **news)
    (found,) = cleared.search(actor_id="u", query="Where do I live?", **narrowing)["results"]
    assert found["source_message_ids"] == added["message_ids"]


@pytest.mark.parametrize("dated", [True, False])
def test_putting_a_history_back_doubles_nothing_and_what_is_said_after_it_is_new(cleared, dated):
    for _ in range(2):
        cleared.session_clear(actor_id="u", session_id="s")
        for text, date in ((PARIS, "2024-01-01"), (LONDON, "2025-01-01")):
            cleared.remember("u", text, session_id="s", occurred_at=date if dated else None)
    assert (history(cleared), remembered(cleared)) == ([PARIS, LONDON], [LONDON, PARIS])
    cleared.remember("u", PARIS, session_id="s")
    assert remembered(cleared) == [LONDON, PARIS, PARIS]


def test_an_undated_turn_long_after_the_clear_is_new(cleared, sql):
    sql("UPDATE backstory.sessions SET cleared_at = cleared_at - interval '1 day'")
    cleared.remember("u", PARIS, session_id="s")
    assert remembered(cleared) == [LONDON, PARIS, PARIS]
