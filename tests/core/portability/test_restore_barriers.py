"""A restore skips what its namespace has erased or was asked to erase, and nothing else."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from backstory.db import connection
from backstory.erasure import delete
from backstory.erasure_rules import barriers, seal
from tests.support import leftovers
from tests.support.api import process, user, wait_until
from tests.support.erasing import erase, exported, history, marker, remembered
from tests.support.facts import facts_of, restate

ALL = {"all": True}


@pytest.fixture
def new_namespace(admin, provider, model):
    model.default = restate
    return lambda: admin.new_namespace(model_spec={"llm": model.name, "embedding": provider.new_model().name})


def make_again(api):
    config = api.init(name=api.namespace)["config"]
    api.delete_namespace(name=api.namespace, reason="test")
    api.init(name=api.namespace, config=config)


def assert_survives_a_round_trip(api):
    records = exported(api)
    make_again(api)
    assert api.restore(records=records) == {"restored": len(records), "skipped": 0}


def visit(api, actor_id="visitor"):
    scope = {"actor_id": actor_id, "session_id": "chat"}
    api.remember(actor_id, "I like tea.", session_id="chat", agent_id="a", metadata={"k": 1}, occurred_at="2020-01-01")
    api.session_end(**scope, notes="More tea.")
    api.profile_set(actor_id=actor_id, key="drink", value="tea")
    api.put_document(actor_id=actor_id, document_id="notes", text="Green tea.")


DELETIONS = {
    "session": lambda api: api.session_delete(actor_id="ada", session_id="chat"),
    "actor": lambda api: erase(api, ALL, "ada"),
    "agent": lambda api: erase(api, ALL, "ada", agent_id="a"),
    "contains": lambda api: erase(api, {"contains": "tea"}, "ada"),
    "filter": lambda api: erase(api, {"filter": {"k": 1}}, "ada"),
    "before": lambda api: erase(api, {"before": "2999-01-01"}, "ada"),
    "document": lambda api: erase(api, {"document_ids": ["notes"]}, "ada"),
    "profile": lambda api: api.profile_delete(actor_id="ada", key="drink"),
    "merge": lambda api: api.merge_actors(source="ada", into="visitor"),
}


@pytest.mark.parametrize("deletion", DELETIONS)
def test_what_a_merge_brings_is_not_taken_by_the_targets_earlier_deletions(new_namespace, deletion):
    api = new_namespace()
    visit(api)
    visit(api, "ada")
    old = exported(api)
    DELETIONS[deletion](api)
    api.merge_actors(source="visitor", into="ada")
    assert api.restore(records=old)["restored"] == 0
    assert_survives_a_round_trip(api)
    assert api.restore(records=[record for record in old if record["actor_id"] == "ada"])["restored"] == 0


def test_a_deletion_after_the_merge_does_take_it(api):
    visit(api)
    erase(api, ALL, "ada")
    api.merge_actors(source="visitor", into="ada")
    records = exported(api)
    erase(api, ALL, "ada")
    assert api.restore(records=records)["restored"] == 0


def test_what_a_restore_turned_away_for_one_actor_can_still_arrive_by_a_merge(api):
    api.remember("visitor", "I like tea.")
    erase(api, ALL, "ada")
    assert api.restore(records=[record | {"actor_id": "ada"} for record in exported(api)])["restored"] == 0
    api.merge_actors(source="visitor", into="ada")
    assert_survives_a_round_trip(api)


@pytest.mark.parametrize(
    ("selector", "left", "entries"),
    [(None, ["Jam", "Tea"], 1), ({"contains": "Jam"}, ["Tea"], 0), (ALL, [], 0)],
    ids=["nothing", "a turn", "all"],
)
def test_a_new_namespace_takes_an_export_from_before_a_merge_less_what_was_erased_since(api, selector, left, entries):
    api.remember("visitor", "Tea", "Jam", session_id="s")
    api.remember("household", "Bread")
    api.profile_set(actor_id="visitor", key="spread", value="Jam")
    records = exported(api)
    api.merge_actors(source="visitor", into="ada")
    api.merge_actors(source="ada", into="household")
    if selector:
        erase(api, selector, "household")
    assert [api.restore(records=[record])["restored"] for record in records] == [0] * len(records)
    make_again(api)
    api.restore(records=records)
    assert (remembered(api, "visitor"), len(api.profile_get(actor_id="visitor")["entries"])) == (left, entries)


def test_a_new_namespace_that_has_the_merged_data_takes_no_second_copy(api):
    visit(api)
    before = exported(api)
    api.merge_actors(source="visitor", into="ada")
    assert_survives_a_round_trip(api)
    assert api.restore(records=before)["restored"] == 0


def test_the_profile_of_a_session_that_has_ended_does_not_return(api):
    api.session_start(actor_id="u", session_id="s")
    api.profile_set(actor_id="u", session_id="s", key="card", value="4111")
    records = exported(api)
    api.session_end(actor_id="u", session_id="s")
    assert api.restore(records=records)["restored"] == 0


def test_a_new_namespace_refuses_what_a_deletion_had_yet_to_reach_in_the_old(api, monkeypatch):
    api.remember("visitor", "Jam")
    records = exported(api)
    api.merge_actors(source="visitor", into="ada")
    with monkeypatch.context() as patch:
        patch.setattr(delete, "TAKING_SECONDS", 0)
        assert api.delete(actor_id="ada", selector={"contains": "Jam"}, reason="test")["state"] == "PENDING"
    make_again(api)
    assert api.restore(records=records)["restored"] == 0
    process()


def test_a_turn_that_waited_for_a_deletion_is_newer_than_it(api, monkeypatch, sql):
    api.remember("u", "first")
    add_for_deletion, is_locked = barriers.add_for_deletion, threading.Event()

    def raise_once_a_writer_waits(conn, actor, target):
        is_locked.set()
        wait_until(lambda: sql("SELECT FROM pg_locks WHERE NOT granted"))
        add_for_deletion(conn, actor, target)

    def add():
        is_locked.wait()
        api.add(actor_id="u", turns=[user("tea")])
        connection.close()

    monkeypatch.setattr(barriers, "add_for_deletion", raise_once_a_writer_waits)
    with ThreadPoolExecutor(1) as pool:
        adding = pool.submit(add)
        api.delete(actor_id="u", selector={"contains": "tea"}, reason="test")
        adding.result()
    assert_survives_a_round_trip(api)


@pytest.mark.parametrize("records_per_call", [1, 1000])
@pytest.mark.parametrize("by", ["message_ids", "event_ids", "turn", "fact", "document", "document_ids"])
def test_a_deletion_by_id_bars_what_the_namespace_never_held(new_namespace, by, records_per_call):
    source, target, word = new_namespace(), new_namespace(), marker()
    if by.startswith("document"):
        source.put_document(actor_id="u", document_id="notes", text=word, metadata={"about": word})
    else:
        added = source.remember("u", f"I am {word}.", session_id="s")
    source.remember("u", "I like tea.", session_id="s")
    if by.endswith("_ids"):
        selector = {by: ["notes"] if by == "document_ids" else added.get(by, [added["event_id"]])}
    else:
        memories = source.list_memories(actor_id="u", kinds=[by])["memories"]
        selector = {"ids": [memory["id"] for memory in memories if word in memory["content"]]}
    records = exported(source)
    source.delete_namespace(name=source.namespace, reason="test")

    erase(target, selector)
    for start in range(0, len(records), records_per_call):
        target.restore(records=records[start : start + records_per_call])
    process()
    assert (remembered(target), leftovers.holders(word)) == (["I like tea.", "Noted: I like tea."], set())
    assert target.restore(records=records)["restored"] == 0


def test_a_deletion_by_id_bars_only_within_its_scope_and_takes_the_copies_of_a_cleared_turn(new_namespace):
    source, narrowed, target = new_namespace(), new_namespace(), new_namespace()
    source.remember("u", "I like jam.", session_id="s")
    source.session_clear(actor_id="u", session_id="s")
    again = source.remember("u", "I like jam.", "I like tea.", session_id="s")
    for api, narrowing in ((narrowed, {"session_id": "t"}), (target, {})):
        erase(api, {"message_ids": again["message_ids"][:1]}, **narrowing)
        api.restore(records=exported(source))
    assert (history(narrowed), len(facts_of(narrowed))) == (["I like jam.", "I like tea."], 2)
    assert "jam" not in str(exported(target)) and history(target) == ["I like tea."]


def test_a_deleted_profile_entry_stays_out_of_a_namespace_that_never_knew_its_actor(admin, api):
    api.profile_set(actor_id="u", key="k", value=1)
    target = admin.new_namespace()
    target.profile_delete(actor_id="u", key="k")
    assert target.restore(records=exported(api)) == {"restored": 0, "skipped": 1}


def test_a_document_whose_id_is_taken_is_skipped_whole(admin, api):
    word, target = marker(), admin.new_namespace()
    api.put_document(actor_id="u", document_id="a", text=word, metadata={"k": word})
    target.put_document(actor_id="u", document_id="a", text="ours")
    before = exported(target)
    assert target.restore(records=exported(api))["skipped"] == 1
    assert exported(target) == before


def test_earlier_deletions_of_phrases_add_few_hashes_to_a_restore(admin, api, monkeypatch):
    api.add(actor_id="u", turns=[{"role": "tool", "content": " ".join(marker() for _ in range(10_000))}])
    target, hashed, digest = admin.new_namespace(), [], seal.Seal.digest
    for number in range(10):
        target.delete(actor_id="u", selector={"contains": marker()[number // 2 :] + "!"}, reason="test")
    monkeypatch.setattr(seal.Seal, "digest", lambda self, data: hashed.append(data) or digest(self, data))
    assert target.restore(records=exported(api))["restored"] == 2
    assert len(hashed) < 200
