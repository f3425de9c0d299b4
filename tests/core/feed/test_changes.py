"""Each way of learning, ending and erasing shows in the feed, once."""

import pytest

from tests.support import leftovers
from tests.support.api import assistant, process, sweep, unique, user
from tests.support.changes import Copy, Follower
from tests.support.facts import fact, facts_of, restate, says
from tests.support.provider import Http

U, S = {"actor_id": "u"}, {"actor_id": "u", "session_id": "s"}


@pytest.fixture
def with_facts(admin, model):
    return admin.new_namespace(model_spec={"llm": model.name})


def erase(api, actor_id, **selector):
    return api.delete(actor_id=actor_id, selector=selector or {"all": True}, reason="asked")


def test_turns_are_announced_once_they_can_be_found_and_not_again(api):
    feed = Follower(api)
    turns = [user("I am allergic to peanuts."), assistant("Noted.")]
    added = api.add(**S, turns=turns)
    api.add(**S, turns=[assistant("Off the record.")], remember=False)
    assert feed.read() == []
    process()
    said, reply = ([turn["id"]] for turn in reversed(api.list_memories(**U)["memories"]))
    assert feed.news("memory_ids", "message_ids", "session_id", "event_id") == [
        ("turn.searchable", said, added["message_ids"][:1], "s", added["event_id"]),
        ("turn.searchable", reply, added["message_ids"][1:], "s", added["event_id"]),
        ("statement.learnt", said, [], "s", added["event_id"]),
    ]
    api.reprocess(stages=["index", "embed"])
    process()
    assert feed.read() == []
    assert "peanut" not in str(api.list_changes())


def test_a_fact_is_learnt_ended_revived_reworded_and_retracted(with_facts, model):
    api, feed = with_facts, Follower(with_facts)
    model.default = says(fact("The user lives in Lisbon.", category="home"))
    api.remember("u", "I live in Lisbon.", session_id="s")
    (turn,), (old,) = api.list_memories(**U, kinds=["turn"])["memories"], facts_of(api)
    assert feed.news("memory_ids")[-1] == ("fact.learnt", [old["id"]])

    model.default = says(fact("The user lives in Porto.", category="home", supersedes=["Lisbon"]))
    moved = api.remember("u", "I moved, and I live in Porto now.", session_id="s")
    (new,) = facts_of(api)
    assert feed.news("memory_ids")[-3:] == [
        ("fact.learnt", [new["id"]]),
        ("fact.ended", [old["id"]]),
        ("statement.ended", [turn["id"]]),
    ]

    api.session_pop(**S)
    revived, restated, erased = feed.read()
    assert (revived["type"], revived["memory_ids"]) == ("fact.revived", [old["id"]])
    assert (restated["type"], restated["memory_ids"]) == ("statement.revived", [turn["id"]])
    assert (erased["type"], erased["message_ids"]) == ("data.erased", moved["message_ids"])
    assert new["id"] in erased["memory_ids"] and len(erased["memory_ids"]) == 2

    api.update_memory(**U, id=old["id"], content="The user lives in Lisboa.")
    for _ in range(2):
        api.update_memory(**U, id=old["id"], retract=True)
    of_facts = [change for change in feed.news("memory_ids") if change[0].startswith("fact.")]
    assert of_facts == [("fact.reworded", [old["id"]]), ("fact.retracted", [old["id"]])]


def test_a_statement_is_pinned_unpinned_and_retracted(api):
    api.remember("u", "I am allergic to peanuts.")
    feed = Follower(api)
    _, (turn,) = feed.news("memory_ids")[0]
    for change in ({"standing": False}, {"standing": False}, {"standing": True}, {"retract": True}):
        api.update_memory(**U, id=turn, **change)
    process()
    assert feed.news("memory_ids") == [
        (kind, [turn]) for kind in ("standing.removed", "standing.added", "turn.corrected")
    ]
    assert api.search_actors(query="peanuts")["results"] == []

    without_statements = api.new_namespace(standing="facts")
    without_statements.remember("u", "I am allergic to peanuts.")
    assert Follower(without_statements).news() == ["turn.searchable"]


def test_an_edit_through_history_erases_what_it_replaces(api):
    api.add(**S, history=[user("Hello."), assistant("Hi."), user("Book Monday.")])
    process()
    feed = Follower(api)
    *_, (_, replaced) = feed.news("memory_ids")
    api.add(**S, history=[user("Hello."), assistant("Hi."), user("Book Friday.")])
    process()
    (erased, gone), (searchable, _) = feed.news("memory_ids")
    assert (erased, gone, searchable) == ("data.erased", replaced, "turn.searchable")


def test_documents_are_announced_and_replaced(api):
    feed = Follower(api)
    api.put_document(**U, document_id="policy", text="Returns are free.")
    process()
    ((kind, name, first),) = feed.news("document_id", "memory_ids")
    assert (kind, name) == ("document.searchable", "policy")
    api.put_document(**U, document_id="policy", text="Returns cost a euro.")
    process()
    erased, searchable = feed.read()
    assert (erased["type"], erased["memory_ids"], searchable["document_id"]) == ("data.erased", first, "policy")


def test_profile_entries_and_sessions(api, sql):
    feed = Follower(api)
    api.profile_set(**U, key="drink", value="tea")
    api.refused(409, "profile_set", **U, key="drink", value="rum", if_version=7)
    api.profile_set(**S, key="step", value=2)
    api.profile_set(**U, key="mood", value="calm", ttl_seconds=60)
    api.profile_set(**U, key="pet", value="ferret")
    drink, step, mood, pet = changes = feed.read()
    assert [(each["type"], each["key"], each["session_id"]) for each in changes[:2]] == [
        ("profile.set", "drink", None),
        ("profile.set", "step", "s"),
    ]
    for _ in range(2):
        api.profile_delete(**U, key="drink")
        api.session_end(**S)
    sql("UPDATE backstory.profile_entries SET expires_at = now() WHERE entry_id = %s", mood["entry_id"])
    sweep()
    erase(api, "u", contains="ferret")
    assert feed.news("entry_id", "session_id") == [
        ("profile.deleted", drink["entry_id"], None),
        ("session.ended", None, "s"),
        *(("profile.deleted", entry["entry_id"], None) for entry in (step, mood, pet)),
        ("data.erased", None, None),
    ]


def test_a_failed_event(with_facts, model):
    model.default = Http(404)
    added = with_facts.remember("u", "Hello.", session_id="s")
    assert Follower(with_facts).news("event_id", "session_id")[-1] == ("event.failed", added["event_id"], "s")


def test_a_restore_is_announced_as_new_data_is(with_facts, model):
    model.default = restate
    with_facts.remember("u", "The kettle leaks.")
    with_facts.profile_set(**U, key="drink", value="tea")
    copy = with_facts.new_namespace()
    for _ in range(2):
        copy.restore(records=with_facts.export()["records"])
        process()
    assert sorted(Follower(copy).news("memory_ids", "key")) == sorted(Follower(with_facts).news("memory_ids", "key"))


def test_erasing_part_of_an_actor_names_every_id_and_takes_names_out_of_the_feed(api, sql):
    added = api.remember("u", *(f"Note {number}." for number in range(120)), session_id="divorce")
    api.profile_set(**U, session_id="divorce", key="solicitor", value=1)
    api.session_end(**U, session_id="divorce")
    api.remember("u", "An old note.")
    memories = api.list_memories(**U, session_id="divorce", limit=1000)["memories"]
    feed = Follower(api)
    feed.read()
    api.delete(**U, selector={"all": True}, session_id="divorce", reason="asked", dry_run=True)
    erase(api, "u", contains="nothing like it")
    assert feed.read() == []
    api.session_delete(**U, session_id="divorce")
    erased = feed.read()
    assert sorted(each for change in erased for each in change["message_ids"]) == sorted(added["message_ids"])
    assert sorted(each for change in erased for each in change["memory_ids"]) == sorted(m["id"] for m in memories)
    assert not {"divorce", "solicitor"} & {str(value) for change in Follower(api).read() for value in change.values()}

    api.update_namespace(name=api.namespace, config={"retention": {"days": 1}})
    sql("UPDATE backstory.events SET created_at = '2020-01-01' WHERE actor_key = %s", leftovers.actor_key(api, "u"))
    sweep()
    assert feed.news() == ["data.erased"]


def test_an_erased_actor_leaves_only_a_notice_with_the_audit_logs_hash(api):
    name = unique("ada")
    own = Follower(api.with_key("read", actor_id=name))
    for actor_id in (name, "other"):
        api.profile_set(actor_id=actor_id, key="k", value=1)
    ((_, known_as),) = own.news("actor_hash")
    deletion = erase(api, name)
    notice = ("actor.erased", None, known_as, deletion["deletion_id"])
    assert own.news("actor_id", "actor_hash", "deletion_id") == [notice]
    assert Follower(api).news("actor_id") == [("profile.set", "other"), ("actor.erased", None)]
    assert api.list_deletions()["deletions"][0]["actor_hash"] == known_as


@pytest.mark.parametrize("eager_seconds", [10, 0])
def test_a_merge_loses_no_change_and_its_erasure_reaches_a_follower_who_is_behind(api, monkeypatch, eager_seconds):
    monkeypatch.setattr("backstory.portability.merge.EAGER_SECONDS", eager_seconds)
    visitor = unique("visitor")
    api.session_end(actor_id=visitor, session_id="s")
    behind, of_source = Follower(api), Follower(api.with_key("read", actor_id=visitor))
    ((_, source_hash),) = behind.news("actor_hash")
    api.merge_actors(source=visitor, into="u")
    expected = [("session.ended", "u", None), ("actors.merged", "u", visitor)]
    assert Follower(api).news("actor_id", "source_actor_id") == expected
    process()
    assert Follower(api, **U).news("session_id") == [("session.ended", "s"), ("actors.merged", None)]
    assert of_source.news("actor_id", "actor_hash") == [("actors.merged", None, None)]
    erase(api, "u")
    first, second = behind.news("actor_hash")
    assert first == ("actor.erased", source_hash) and second[0] == "actor.erased"
    assert visitor not in str(api.list_changes())


@pytest.mark.parametrize("eager_seconds", [10, 0])
@pytest.mark.parametrize("fate", ["erased", "merged away"])
def test_a_follower_who_is_behind_keeps_merged_turns_apart_from_the_targets_past(api, monkeypatch, eager_seconds, fate):
    api.remember("guest", "The tram leaves at ten")
    api.remember("visitor", "The ferry leaves at noon")
    api.merge_actors(source="guest", into="visitor")
    api.remember("u", "The bus leaves at one")
    erase(api, "u") if fate == "erased" else api.merge_actors(source="u", into="other")
    process()
    monkeypatch.setattr("backstory.portability.merge.EAGER_SECONDS", eager_seconds)
    api.merge_actors(source="visitor", into="u")
    copy = Copy()
    for change in Follower(api).read():
        copy.apply(change)
    process()
    for actor_id, count in (("u", 2), ("other", int(fate == "merged away"))):
        stored = {memory["id"] for memory in api.list_memories(actor_id=actor_id)["memories"]}
        assert copy.memory_ids(actor_id) == stored and len(stored) == count


def test_a_merge_that_is_reversed_leaves_a_follower_who_is_behind_with_every_turn(api):
    api.remember("u", "The tram leaves at ten")
    api.remember("other", "The ferry leaves at noon")
    api.merge_actors(source="u", into="other")
    api.merge_actors(source="other", into="u")
    copy = Copy()
    for change in Follower(api).read():
        copy.apply(change)
    assert len(copy.memory_ids("u")) == 2


def test_a_merged_turn_that_is_processed_again_is_not_announced_again(api):
    api.remember("visitor", "The ferry leaves at noon")
    api.add(actor_id="visitor", turns=[user("The bus leaves at one")])
    api.merge_actors(source="visitor", into="u")
    process()
    api.reprocess(stages=["index", "embed"])
    process()
    assert Follower(api).news().count("turn.searchable") == 2


def test_erasing_the_source_of_a_merge_takes_its_id_out(api):
    visitor = unique("visitor")
    api.profile_set(actor_id=visitor, key="k", value=1)
    api.merge_actors(source=visitor, into="u")
    erase(api, visitor)
    assert Follower(api).news("source_actor_id")[1:] == [("actors.merged", None), ("actor.erased", None)]
    assert not leftovers.holders(visitor)
