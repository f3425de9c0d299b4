"""An index is rebuilt while the old one serves."""

import itertools
from unittest.mock import Mock

import pytest

from backstory.db import connection
from backstory.index import lasting, writing
from backstory.index.rebuilding import REBUILD
from backstory.jobs import queue
from tests.support import leftovers
from tests.support.api import assistant, process, skip_waits, sweep, user
from tests.support.erasing import erase, marker, remembered
from tests.support.provider import Http


def embedded(model):
    return [text for request in model.requests for text in request["input"]]


def rebuilding(api):
    return api.init(name=api.namespace)["rebuilding"]


def switch_to(api, model):
    return api.update_namespace(name=api.namespace, config={"model_spec": {"embedding": model.name}})


def best(api, query, actor_id="u"):
    answer = api.search(actor_id=actor_id, query=query, explain=True)
    assert answer["warnings"] == []
    return answer["results"][0]


def generations(sql, api):
    query = "SELECT DISTINCT generation FROM backstory.{} WHERE actor_key = %s"
    key = leftovers.actor_key(api, "u")
    return [len(sql(query.format(table), key)) for table in ("indexes", "passages", "posting_blocks")]


@pytest.fixture
def old(provider):
    return provider.new_model()


@pytest.fixture
def api(admin, old, model):
    model.dimensions = 48
    return admin.new_namespace(model_spec={"embedding": old.name})


def test_the_embedder_changes_while_turns_are_added_searched_and_erased_between_any_two_slices(
    api, old, model, sql, monkeypatch
):
    kept = {marker() for _ in range(150)}
    api.remember("u", *kept, session_id="s")
    monkeypatch.setattr(writing, "SLICE_POSTINGS", 200)
    erased, progress, numbers, take = set(), [], itertools.count(), queue.take

    def meddle_then_take(*arguments):
        if (now := rebuilding(api)) and next(numbers) % 2:
            progress.append(now)
            word = min(kept)
            assert best(api, word)["content"] == word and best(api, word)["explain"]["meaning"] > 0
            erase(api, {"contains": word})
            kept.remove(word)
            erased.add(word)
            api.add(actor_id="u", session_id="s", turns=[user(new := f"zz{marker()}")])
            kept.add(new)
        return take(*arguments)

    assert switch_to(api, model)["rebuilding"] == {"done": 0, "total": 150, "error": None}
    with monkeypatch.context() as meddling:
        meddling.setattr(queue, "take", meddle_then_take)
        process()

    assert len(erased) > 5 and 0 < progress[-1]["done"] < progress[-1]["total"]
    assert (rebuilding(api), remembered(api), leftovers.holders(*erased)) == (None, sorted(kept), set())
    assert kept <= set(embedded(model)) and {event["status"] for event in api.status()["events"]} == {"READY"}
    asked = len(old.requests)
    assert best(api, max(kept))["content"] == max(kept) and len(old.requests) == asked
    skip_waits()
    assert generations(sql, api) == [1, 1, 1]


def test_the_assistants_code_gets_no_vector_is_found_by_keyword_and_holds_nothing_up(api, old, model):
    answer = "\n\n".join(["Otters swim. " * 60 + "\n```", "Herons.wade()\n" * 55, "```\n" + "Badgers dig. " * 60])
    assert api.event(api.remember("u", assistant(answer)))["status"] == "READY"
    switch_to(api, model)
    process()
    assert rebuilding(api) is None and "Herons" in best(api, "heron")["content"]
    for each in (old, model):
        assert {text.strip("`\n")[:6] for text in embedded(each) if len(text) > 500} == {"Otters", "Badger"}


def test_a_new_language_reuses_the_vectors(api, old):
    api.remember("u", "die Häuser", "ein Baum")
    assert best(api, "Haus")["explain"]["keywords"] == 0
    api.update_namespace(name=api.namespace, config={"language": "german"})
    old.requests.clear()
    process()
    assert (old.requests, rebuilding(api)) == ([], None)
    found = best(api, "Haus die")
    assert found["content"] == "die Häuser" and found["explain"]["keywords"] > 0 and found["explain"]["meaning"] > 0


def test_the_old_index_serves_for_as_long_as_the_new_model_fails_and_the_change_can_be_taken_back(api, old, model):
    api.remember("u", "green tea")
    model.default = Http(404)
    switch_to(api, model)
    process()
    assert "no such model" in rebuilding(api)["error"]
    assert api.event(api.remember("u", "black coffee"))["status"] == "READY"
    assert best(api, "black coffee")["explain"]["meaning"] > 0
    switch_to(api, old)
    skip_waits()
    assert (rebuilding(api), best(api, "green tea")["content"]) == (None, "green tea")


def test_a_text_that_the_new_model_refuses_fails_only_its_own_event(api, model):
    added = [api.remember("u", text) for text in ("before", "poison", "after")]
    model.default = lambda request: Http(400) if "poison" in request["input"] else None
    switch_to(api, model)
    process()
    assert ([api.event(each)["status"] for each in added], rebuilding(api)) == (["READY", "FAILED", "READY"], None)


@pytest.mark.parametrize("status", [404, 503])
def test_leaving_a_broken_model_frees_the_events_that_it_held_up(api, old, model, status):
    old.default = Http(status, headers={"retry-after": "600"})
    added = api.remember("u", "green tea")
    switch_to(api, model)
    process()
    assert (api.event(added)["status"], best(api, "green tea")["explain"]["meaning"] > 0) == ("READY", True)


def test_an_index_of_an_older_release_is_rebuilt_unasked_and_one_of_a_newer_release_is_left(api, old, sql):
    for actor_id, change in (("u", -1), ("v", 1)):
        api.remember(actor_id, "green tea")
        sql(
            "UPDATE backstory.indexes SET version = version + %s WHERE actor_key = %s",
            change,
            leftovers.actor_key(api, actor_id),
        )
    old.requests.clear()
    sweep()
    assert rebuilding(api) == {"done": 1, "total": 2, "error": None}
    process()
    assert (rebuilding(api), old.requests, generations(sql, api)) == (None, [], [2, 2, 2])


def test_a_turn_that_is_too_large_for_one_slice_is_indexed_as_if_it_were_not(admin, old, monkeypatch):
    text, found = " ".join(f"Sentence {n} has word{n}." for n in range(300)), []
    for size in (writing.SLICE_POSTINGS, 50):
        monkeypatch.setattr(writing, "SLICE_POSTINGS", size)
        api = admin.new_namespace(model_spec={"embedding": old.name})
        api.remember("u", text, "a reply", session_id="s")
        query = "SELECT address, terms, span, excerpt FROM backstory.passages WHERE actor_key = %s ORDER BY address"
        found.append(connection.connection().execute(query, [leftovers.actor_key(api, "u")]).fetchall())
    assert found[0] == found[1] and len(found[0]) > 10


def test_another_embedder_keeps_the_standing_picture_without_judging_it_again(api, model, monkeypatch):
    api.remember("u", "I am allergic to peanuts.", "The parcel came at noon.", session_id="s")
    before = api.get_standing(actor_id="u")["statements"]
    monkeypatch.setattr(lasting, "judge", judge := Mock(wraps=lasting.judge))
    switch_to(api, model)
    process()
    assert not rebuilding(api) and "I am allergic to peanuts." in embedded(model)
    assert len(before) == 1 and api.get_standing(actor_id="u")["statements"] == before
    judge.assert_not_called()


def test_after_an_upgrade_recent_actors_are_rebuilt_first_and_keep_their_hosted_vectors(api, old, sql):
    for actor_id in ("u", "idle", "busy"):
        api.remember(actor_id, "I am allergic to walnuts.")
    keys = [leftovers.actor_key(api, actor_id) for actor_id in ("busy", "u", "idle")]
    sql("UPDATE backstory.actors SET last_activity_at = '2020-01-01' WHERE key = %s", keys[-1])
    sql("UPDATE backstory.indexes SET version = 2 WHERE actor_key = ANY(%s)", keys)
    sql("UPDATE backstory.passages SET subject = 'home' WHERE actor_key = ANY(%s)", keys)
    old.requests.clear()

    assert [row["key"] for row in sql(REBUILD.waiting) if row["key"] in keys] == keys
    assert [one["subject"] for one in api.get_standing(actor_id="u")["statements"]] == ["home"]
    skip_waits()
    assert [one["subject"] for one in api.get_standing(actor_id="u")["statements"]] == ["health"]
    assert not rebuilding(api) and old.requests == []
