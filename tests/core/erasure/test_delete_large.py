"""Deletions that outgrow a call, here because the call is given no time. benchmarks/erasure.py has real sizes."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from backstory.erasure import delete, selection
from backstory.namespaces import actors
from backstory_local import poller
from benchmarks.timing import round_trips
from tests.support import leftovers
from tests.support.api import process, sweep, user
from tests.support.erasing import history, marker, remembered

ALL = {"all": True}


@pytest.fixture
def word(api, monkeypatch):
    word = marker()
    for number in range(4):
        api.add(actor_id="u", session_id="s", turns=[user(f"{word} {number}"), user(f"kept {number}")])
    api.remember("other", "theirs")
    monkeypatch.setattr(selection, "BATCH_BYTES", 1)
    monkeypatch.setattr(delete, "CLEARING_SECONDS", 0)
    return word


def begin(api, operation, **body):
    answer = api.call(operation, reason="test", **body)
    assert (answer.status, answer.json()["state"], api.list_deletions()["deletions"][0]["state"]) == (
        202,
        *["PENDING"] * 2,
    )
    return answer.json()


def final_counts(api):
    entries = api.list_deletions()["deletions"]
    assert {entry["state"] for entry in entries} == {"DONE"}
    return entries[0]["deleted"]


def test_an_actor_is_hidden_at_once_and_can_return_while_it_is_purged(api, word):
    answer = begin(api, "delete", actor_id="u", selector=ALL)
    assert (answer["deleted"]["messages"], answer["warnings"]) == (8, [])
    assert leftovers.holders(word)
    assert (history(api), remembered(api), api.search(actor_id="u", query=word)["results"]) == ([], [], [])
    assert api.export(actor_id="u")["records"] == []
    api.remember("u", "back again", session_id="s")
    assert (final_counts(api), leftovers.holders(word), history(api)) == (answer["deleted"], set(), ["back again"])


def test_the_sweeper_finishes_a_namespace_whose_nudge_was_lost(api, word, queues, sql):
    answer = begin(api, "delete_namespace", name=api.namespace)
    api.refused(404, "list_memories", actor_id="u")
    api.init(name=api.namespace)
    api.add(actor_id="u", turns=[user("new tenant")])
    poller.sqs_client().purge_queue(QueueUrl=queues.urls["EventQueue"])
    process()
    assert leftovers.holders(word)
    sweep()
    process()
    assert (final_counts(api), leftovers.holders(word), remembered(api)) == (answer["deleted"], set(), ["new tenant"])
    assert sql("SELECT FROM backstory.namespaces WHERE name IS NULL") == []


def test_only_the_search_index_is_left_to_the_background(api, word):
    answer = begin(api, "delete", actor_id="u", selector={"contains": word})
    assert (answer["deleted"]["memories"], answer["warnings"], leftovers.holders(word)) == (
        4,
        [],
        {"passages", "posting_blocks"},
    )
    results = api.search(actor_id="u", query=word, limit=4)["results"]
    assert sorted(result["content"] for result in results) == [f"kept {number}" for number in range(4)]
    process()
    assert (final_counts(api), leftovers.holders(word)) == (answer["deleted"], set())


@pytest.mark.parametrize("selector", [{"contains": "parcel"}, {"before": "2021-01-01"}])
def test_erasing_takes_no_round_trip_for_each_message_or_session(api, selector):
    def trips_for(sessions):
        actor_id = f"with {sessions}"
        for number in range(sessions):
            api.add(actor_id=actor_id, session_id=f"s{number}", turns=[user("A parcel")], occurred_at="2020-01-01")
        api.remember(actor_id, "kept")
        trips = round_trips(lambda: api.delete(actor_id=actor_id, selector=selector, reason="test"))
        assert remembered(api, actor_id) == ["kept"]
        return trips

    # A statement that runs for the fifth time is prepared, which costs a trip.
    assert trips_for(12) < trips_for(2) + 10


def test_an_actor_is_closed_while_erased_text_could_still_be_read(api, word, monkeypatch):
    monkeypatch.setattr(delete, "TAKING_SECONDS", 0)
    request = {"actor_id": "u", "selector": {"contains": word}}
    assert api.delete(**request, reason="test", dry_run=True)["warnings"][0]["code"] == "counts_incomplete"
    assert begin(api, "delete", **request)["warnings"][0]["code"] == "counts_incomplete"
    for operation, body in [("search", {"query": word}), ("session_get", {"session_id": "s"}), ("export", {})]:
        assert "large deletion" in api.refused(503, operation, actor_id="u", **body)
    assert remembered(api, "other") == ["theirs"]
    process()
    assert (final_counts(api)["messages"], leftovers.holders(word), len(remembered(api))) == (4, set(), 4)


@pytest.mark.parametrize("operation", ["list_memories", "context"])
def test_the_next_call_waits_for_a_deletion_that_just_outlasted_its_own(api, word, monkeypatch, operation):
    monkeypatch.setattr(delete, "TAKING_SECONDS", 0)
    monkeypatch.setattr(delete, "_as_long_again", lambda began_at: began_at + timedelta(hours=1))
    # The processor runs while the call waits.
    monkeypatch.setattr(actors, "time", SimpleNamespace(monotonic=lambda: 0, sleep=lambda seconds: process()))
    assert begin(api, "delete", actor_id="u", selector={"contains": word})["warnings"]
    turn = {"session_id": "s", "turns": [user("And now?")], "max_tokens": 2000} if operation == "context" else {}
    answer = str(getattr(api, operation)(actor_id="u", **turn))
    assert "kept 3" in answer and word not in answer
    assert history(api).count("And now?") == bool(turn)


def test_deleting_all_of_a_closed_actor_takes_over(api, word, monkeypatch):
    monkeypatch.setattr(delete, "TAKING_SECONDS", 0)
    begin(api, "delete", actor_id="u", selector={"contains": word})
    begin(api, "delete", actor_id="u", selector=ALL)
    assert remembered(api) == []
    process()
    assert (final_counts(api)["messages"], leftovers.holders(word)) == (8, set())
