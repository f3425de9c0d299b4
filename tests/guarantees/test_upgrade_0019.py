"""A database as the release with schema 0019 left it, opened by today's code. released/README.md says what it holds."""

import hashlib

import pytest

from backstory_client.importing import import_file
from tests.support import leftovers
from tests.support.api import Api, process, skip_waits
from tests.support.client import in_process
from tests.support.erasing import erase, exported, history, remembered
from tests.support.facts import facts_of
from tests.support.released import MIGRATIONS, Release, all_records, assert_reads_the_same, cut_to, in_any_format

RELEASE = Release("0019")
NAMESPACES = ("plain", "facts", "apps", "rebuilt")


@pytest.fixture
def upgraded(admin, postgres, chat):
    with RELEASE.upgraded(admin, postgres, *NAMESPACES) as apis:
        yield apis


@pytest.fixture
def settled(upgraded):
    skip_waits()
    return upgraded


def found(api, actor_id, query, **fields):
    return " ".join(result["content"] for result in api.search(actor_id=actor_id, query=query, **fields)["results"])


def assert_is_findable(apis):
    assert "thirty days" in found(apis["plain"], "team", "refund")
    assert "I keep bees." in found(apis["plain"], "ben", "bees")
    assert "York" in found(apis["facts"], "dana", "York", kinds=["fact"])
    assert "parrot" not in found(apis["facts"], "dana", "parrot", kinds=["fact"])
    for word in ("apples", "lanterns"):
        assert word in found(apis["rebuilt"], "eli", word)


def test_the_released_migrations_are_unchanged():
    assert Release("0009").digests.items() <= RELEASE.digests.items()
    first = sorted(MIGRATIONS.glob("*.sql"))[:19]
    assert {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in first} == RELEASE.digests


def test_everything_reads_the_same_and_the_waiting_work_finishes(upgraded, chat, sql):
    plain, facts, rebuilt = upgraded["plain"], upgraded["facts"], upgraded["rebuilt"]
    reads = RELEASE.lines("reads")
    assert_reads_the_same(plain, reads)
    assert_is_findable(upgraded)
    assert leftovers.holders("closurbing") and rebuilt.init(name="rebuilt")["rebuilding"]

    skip_waits()
    assert_reads_the_same(plain, [read for read in reads if read["lasting"]] + RELEASE.lines("reads-when-finished"))
    assert_is_findable(upgraded)
    assert "The visitor says thing 6." in found(facts, "owner", "visitor thing 6")
    # No word is shared, so only a vector finds these.
    assert "tractor" in found(plain, "waiting", "farm vehicle")
    assert "cello" in found(plain, "ben", "Which musical instrument?")
    assert [api.init(name=name)["rebuilding"] for name, api in upgraded.items()] == [None] * 4
    assert {entry["state"] for entry in facts.list_deletions()["deletions"]} == {"DONE"}
    logged = plain.list_deletions()["deletions"]
    assert [entry["deleted"]["documents"] for entry in logged if entry["selector"] == "document_ids"] == [1]
    assert (sql("SELECT FROM backstory.merges"), chat.requests) == ([], [])
    RELEASE.assert_nothing_erased_is_held(upgraded)

    reader = Api(plain.post, RELEASE.notes["keys"]["includes"], "plain")
    assert "thirty days" in found(reader, "ana", "refund", include=["team"])
    reader.refused(403, "search", query="bees", include=["ben"])


def test_old_results_are_remembered_for_their_own_actor_alone(settled):
    plain = settled["plain"]
    assert "RF-5521" in found(plain, "ana", "What was the reference of my refund?")
    assert "RF-5521" not in found(plain, "ben", "refund RF-5521", include=["ana"])
    assert plain.init(name="plain")["config"]["tools"] is None


def test_the_old_built_in_models_vectors_are_replaced_and_never_compared(upgraded):
    def meanings():
        results = upgraded["plain"].search(actor_id="ben", query="keeping bees", explain=True)["results"]
        return {result["explain"]["meaning"] for result in results}

    assert meanings() == {0}
    skip_waits()
    assert max(meanings()) > 0


def test_an_old_export_brings_back_nothing_that_was_erased_merged_or_retracted(settled):
    before = all_records(settled)
    for name, api in settled.items():
        assert api.restore(records=RELEASE.lines(f"export-{name}"))["restored"] == 0
    process()
    assert all_records(settled) == before
    RELEASE.assert_nothing_erased_is_held(settled)


def test_what_an_old_merge_brought_survives_a_round_trip_past_an_older_deletion(settled):
    plain = settled["plain"]
    records = exported(plain)
    plain.delete_namespace(name="plain", reason="test")
    plain.init(name="plain")
    assert plain.restore(records=records)["skipped"] == 0
    assert history(plain, "old", "ben") == ["I restore clocks."]
    assert plain.restore(records=RELEASE.lines("export-plain"))["restored"] == 0


def test_the_files_that_were_imported_add_nothing(settled):
    for path in (RELEASE.folder / "imported").iterdir():
        report = import_file(in_process(settled["apps"]), path, actor_id=f"import-{path.stem}")
        assert report.already_there and not report.imported, path.name
    RELEASE.assert_nothing_erased_is_held(settled)


def test_old_data_can_be_erased(settled):
    plain, facts = settled["plain"], settled["facts"]
    assert erase(plain, {"document_ids": ["refunds"]}, "team")["messages"] == 1
    assert erase(plain, {"contains": "RF-5521"}, "ana")["messages"] == 1
    assert erase(facts, {"all": True}, "owner", session_id="s~2")["messages"] == 7
    assert history(facts, "s", "owner") == ["The owner says thing 0."]
    assert leftovers.holders("parcels", "rf-5521") == set()


@pytest.mark.parametrize("name", NAMESPACES)
def test_an_export_restores_whole_into_a_new_namespace(admin, model, name):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    records = RELEASE.lines(f"export-{name}")
    answer = api.restore(records=records)
    assert (answer["restored"], answer["skipped"]) == (len(records), 0)
    process()
    old = in_any_format(records)
    assert cut_to(old, in_any_format(exported(api))) == old
    for actor_id, memories in RELEASE.notes["memories_at_export"][name].items():
        assert set(memories) <= set(remembered(api, actor_id))
    assert not any("parrot" in fact["content"] for fact in facts_of(api, "dana"))
    api.delete_namespace(name=api.namespace, reason="test")
