import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from backstory import registry
from backstory.db import connection
from backstory.jobs import queue, worker
from backstory.jobs.nudges import Lane
from backstory.kinds import merging
from backstory.portability import merge, merge_steps
from tests.support import leftovers
from tests.support.api import assistant, process, skip_waits, user
from tests.support.erasing import copy, erase, exported, history, marker, produce, remembered
from tests.support.facts import fact, restate, says


def visit(api, actor_id, word):
    """Data of every kind."""
    session = {"actor_id": actor_id, "session_id": f"{actor_id}'s"}
    turns = [f"Turn {number} is about {word} and goes on for a while." for number in range(6)]
    added = api.remember(actor_id, *turns, assistant("Noted."), session_id=session["session_id"], metadata={"k": word})
    api.remember(actor_id, f"I keep {word}.", idempotency_key="first")
    erase(api, {"message_ids": added["message_ids"][:1]}, actor_id)
    api.session_get(**session, limit_chars=200)
    api.session_end(**session)
    api.profile_set(actor_id=actor_id, key=f"{actor_id}'s", value=word)
    manual = "\n\n".join(f"Part {n} of this manual says how to look after {word} in winter." for n in range(3))
    api.put_document(actor_id=actor_id, document_id=f"{actor_id}'s", text=manual, title=word)
    process()


def records(api, *actor_ids):
    found = [record for actor_id in actor_ids for record in exported(api, actor_id=actor_id)]
    return sorted((record | {"actor_id": None} for record in found), key=str)


def indexed(api, sql, *actor_ids):
    """What search reads, but for the addresses, which are each actor's own."""
    keys = [leftovers.actor_key(api, actor_id) for actor_id in actor_ids]
    queries = {
        "passages": "memory_id, span, excerpt::text, terms, traits, occurred_at, embedding::text, lasting, subject",
        "posting_blocks": "term, generate_series(1, length(entries), 12) * 0",
        "indexes": "sum(passages), sum(fact_passages) AS facts, sum(length) AS length",
    }
    return [
        sorted(sql(f"SELECT {columns} FROM backstory.{table} WHERE actor_key = ANY(%s)", keys), key=str)
        for table, columns in queries.items()
    ]


@pytest.fixture
def embedder(provider):
    return provider.new_model()


@pytest.fixture
def busy(admin, model, embedder):
    model.default = lambda request: restate(request) if "response_format" in request else "They talked."
    api = admin.new_namespace(model_spec={"llm": model.name, "embedding": embedder.name})
    visit(api, "visitor", "walruses")
    visit(api, "u", "bees")
    return api


@pytest.fixture
def one_slice(monkeypatch):
    """Makes a merge take a transaction for each small batch. Gives a function that runs the next, if there is one."""
    monkeypatch.setattr(merge, "EAGER_SECONDS", 0)
    monkeypatch.setattr(merge, "SLICE_SECONDS", 0)
    monkeypatch.setattr(merging, "_BATCH_ROWS", 5)

    def run():
        if lease := queue.take(Lane.LOCAL, ["merge"], (0, "")):
            try:
                merge.task(registry.KINDS).run(lease)
            finally:
                lease.release()
        return lease

    return run


def test_everything_moves_and_is_found_at_once_without_a_call_to_a_model(busy, model, embedder, sql):
    for said, category, date in (("I plan to see Oslo in 2099.", "plan", "2099"), ("I wed in 2019.", "other", "2019")):
        model.replies.append(says(fact(said, category=category, date=date)))
        busy.remember("visitor", said, occurred_at="2026-01-01T09:00:00+02:00")
    index = indexed(busy, sql, "visitor", "u")
    before, source_key = records(busy, "visitor", "u"), leftovers.actor_key(busy, "visitor")
    assert {record["type"] for record in before} >= {
        "session",
        "message",
        "fact",
        "summary",
        "handoff",
        "profile_entry",
    }
    fields = {name for record in before if record["type"] == "fact" for name in record}
    assert fields >= {"quotes", "category", "date_precision", "lapses_at", "utc_offset"}
    calls = len(model.requests + embedder.requests)
    assert busy.with_key("write").merge_actors(source="visitor", into="u") == {"state": "DONE", "renamed": []}
    found = busy.search(actor_id="u", query="I keep walruses.")["results"]
    assert "I keep walruses." in found[0]["content"]
    process()
    assert len(model.requests + embedder.requests) == calls + 1
    assert (records(busy, "u"), indexed(busy, sql, "u")) == (before, index)
    assert [actor["actor_id"] for actor in busy.list_actors()["actors"]] == ["u"]
    assert leftovers.tables_with_rows_of(source_key) == set()
    assert busy.add(actor_id="visitor", turns=[user("I keep walruses.")], idempotency_key="first")["replayed"]
    assert busy.merge_actors(source="visitor", into="nobody")["state"] == "DONE"
    assert len(busy.list_actors()["actors"]) == 1


def test_what_both_have_is_kept_under_a_new_id(api):
    long_id = "s" * 256
    for actor_id in ("u", "visitor"):
        for session_id in ("s", long_id):
            api.remember(actor_id, f"{actor_id} speaks", session_id=session_id)
        api.profile_set(actor_id=actor_id, key="same", value=1)
        api.profile_set(actor_id=actor_id, key="plan", value=actor_id)
        api.profile_set(actor_id=actor_id, key="draft", value=actor_id, session_id="s")
    api.session_start(actor_id="u", session_id="s~2")
    assert api.merge_actors(source="visitor", into="u")["renamed"] == [
        {"kind": "session", "old": "s", "new": "s~3"},
        {"kind": "session", "old": long_id, "new": long_id[:254] + "~2"},
        {"kind": "profile_key", "old": "plan", "new": "plan~2"},
    ]
    assert (history(api, "s"), history(api, "s~3")) == (["u speaks"], ["visitor speaks"])
    entries = api.profile_get(actor_id="u", session_id="s~3")["entries"]
    assert {e["key"]: e["value"] for e in entries} == {"same": 1, "plan": "u", "plan~2": "visitor", "draft": "visitor"}
    assert erase(api, {"all": True}, session_id="s~3") == {
        "memories": 1,
        "messages": 1,
        "profile_entries": 1,
        "sessions": 1,
    }


@pytest.mark.parametrize("in_slices", [False, True])
def test_a_document_that_both_have_lives_on_under_a_new_id(api, request, in_slices):
    def documents(api):
        names = [one["document_id"] for one in api.list_documents(actor_id="u")["documents"]]
        return {name: api.get_document(actor_id="u", document_id=name)["text"] for name in names}

    if in_slices:
        request.getfixturevalue("one_slice")
    replaced, erased = marker(), marker()
    for actor_id, texts in (("u", ["Tea", "Jam"]), ("visitor", [f"{replaced} \0", erased, "Figs"])):
        for name, text in zip(["a", "b", "a~2"], texts, strict=False):
            api.put_document(actor_id=actor_id, document_id=name, text=text, title="Notes")
    renamed = api.merge_actors(source="visitor", into="u")["renamed"]
    assert [(each["kind"], each["old"], each["new"]) for each in renamed] == [
        ("document", "a", "a~3"),
        ("document", "b", "b~2"),
    ]
    skip_waits()
    restored = api.new_namespace()
    copy(api, restored)
    kept = {"a": "Tea", "b": "Jam", "a~2": "Figs"}
    assert documents(api) == documents(restored) == kept | {"a~3": f"{replaced} \0", "b~2": erased}
    assert api.list_documents(actor_id="u") == restored.list_documents(actor_id="u")
    assert api.search(actor_id="u", query=erased)["results"][0]["document_id"] == "b~2"

    api.delete_namespace(name=restored.namespace, reason="asked")
    api.put_document(actor_id="u", document_id="a~3", text="Rye")
    erase(api, {"document_ids": ["b~2"]})
    assert (documents(api), leftovers.holders(replaced, erased)) == (kept | {"a~3": "Rye"}, set())


def test_erasures_of_either_actor_hold_before_and_after(api, queues):
    words = {name: marker() for name in ("visitor", "u", "later", "late")}
    api.remember("visitor", words["visitor"], words["later"], "kept")
    api.profile_set(actor_id="visitor", key="k", value=words["later"])
    api.remember("u", words["u"])
    old = exported(api)
    produce(api, queues, [user(words["late"]), user("still in the queue")], "visitor")
    for actor_id, word in (("visitor", "visitor"), ("visitor", "late"), ("u", "u")):
        erase(api, {"contains": words[word]}, actor_id)
    api.merge_actors(source="visitor", into="u")
    erase(api, {"contains": words["later"]})
    api.restore(records=old)
    api.restore(records=[record | {"actor_id": "u"} for record in old])
    process()
    assert (remembered(api, "u"), remembered(api, "visitor")) == (["kept"], ["still in the queue"])
    assert leftovers.holders(*words.values()) == set()


def test_many_clashes_take_no_more_statements_or_tries_than_a_few(admin, monkeypatch):
    def statements(clashes):
        api, counted = admin.new_namespace(), []
        for actor_id in ("u", "visitor"):
            shared = {"version": 1, "actor_id": actor_id, "updated_at": "2025-01-01"}
            session = shared | {"type": "session", "started_at": "2025-01-01"}
            entry = shared | {"type": "profile_entry", "value": actor_id}
            names = list(map(str, range(clashes)))
            api.restore(records=[*(session | {"session_id": n} for n in names), *(entry | {"key": n} for n in names)])
        with monkeypatch.context() as patch:
            patch.setattr(merging.Merge, "rows", lambda *args, **values: counted.append(1) or rows(*args, **values))
            assert len(api.merge_actors(source="visitor", into="u")["renamed"]) == 2 * clashes
        return len(counted)

    rows = merging.Merge.rows
    assert statements(150) == statements(2)
    names = merging.FreeNames(set())
    assert len({names.take(f"{'s' * 251}{n:05}") for n in range(50_000)}) == 50_000


def test_waiting_events_are_processed_for_the_new_actor(api):
    added = api.add(actor_id="visitor", turns=[user("I keep bees.")])
    api.merge_actors(source="visitor", into="u")
    process()
    assert (api.event(added)["status"], api.event(added)["actor_id"], remembered(api)) == (
        "READY",
        "u",
        ["I keep bees."],
    )


def test_a_merge_that_loses_its_connection_in_every_batch_loses_nothing(busy, one_slice, monkeypatch):
    before, work, attempts = records(busy, "visitor", "u"), merge_steps.Progress.work, count()

    def dies_every_other_time(progress, merging, kinds, deadline):
        has_ended = work(progress, merging, kinds, deadline)
        if next(attempts) % 2 == 0:
            merging.conn.execute("SELECT pg_terminate_backend(pg_backend_pid())")
        return has_ended

    monkeypatch.setattr(merge_steps.Progress, "work", dies_every_other_time)
    busy.refused(503, "merge_actors", source="visitor", into="u")
    assert records(busy, "visitor", "u") == before
    for _ in range(2):
        assert busy.call("merge_actors", source="visitor", into="u").status == 202
    busy.refused(503, "add", actor_id="u", turns=[user("not yet")])
    busy.refused(503, "merge_actors", source="u", into="other")
    busy.add(actor_id="visitor", turns=[user("afterwards")])
    # Even the job is lost.
    connection.connection().execute("DELETE FROM backstory.jobs WHERE task = 'merge'")
    worker.sweep(registry.tasks())
    process()
    assert next(attempts) > 30
    assert (records(busy, "u"), remembered(busy, "visitor", kinds=["turn"])) == (before, ["afterwards"])


@pytest.mark.parametrize("slices", [3, 14])
@pytest.mark.parametrize("what", ["actor", "namespace"])
def test_an_erasure_in_the_middle_of_a_merge_leaves_nothing(api, one_slice, sql, what, slices):
    word = marker()
    api.remember("visitor", *[word] * 7, session_id="s")
    api.merge_actors(source="visitor", into="u")
    assert all(one_slice() for _ in range(slices))
    if what == "actor":
        api.delete(actor_id="u", selector={"all": True}, reason="asked")
    else:
        api.delete_namespace(name=api.namespace, reason="asked")
    skip_waits()
    assert (leftovers.holders(word), sql("SELECT FROM backstory.merges")) == (set(), [])


def test_concurrent_writes_and_opposed_merges_lose_nothing(api):
    done, accepted = threading.Event(), []

    def write(actor_id):
        for number in count():
            if done.is_set():
                return connection.close()
            api.add(actor_id=actor_id, session_id="s", turns=[user(f"{actor_id} {number}")])
            accepted.append(f"{actor_id} {number}")

    def merge_often(source, into):
        for _ in range(4):
            api.merge_actors(source=source, into=into)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, actor_id) for actor_id in "ab"]
        try:
            api.add(actor_id="a", turns=[user("first")])
            list(pool.map(merge_often, "ab", "ba"))
        finally:
            done.set()
        for writer in writers:
            writer.result()
    api.merge_actors(source="a", into="b")
    stored = [record["message"]["content"] for record in exported(api, actor_id="b") if record["type"] == "message"]
    assert sorted(stored) == sorted(["first", *accepted])
    assert sum(session["message_count"] for session in api.list_sessions(actor_id="b")["sessions"]) == len(accepted)


def test_merges_that_must_not_happen_change_nothing(api):
    api.remember("visitor", "I keep bees.")
    api.restore(records=[record | {"actor_id": "twin"} for record in exported(api)])
    before = exported(api)
    for actor_id in ("visitor", "u"):
        bound = api.with_key("write", actor_id=actor_id, may_include=["visitor", "u"])
        bound.refused(403, "merge_actors", source="visitor", into="u")
    api.refused(400, "merge_actors", source="visitor", into="visitor")
    api.refused(409, "merge_actors", source="visitor", into="twin")
    api.update_namespace(name=api.namespace, state="INACTIVE")
    api.refused(409, "merge_actors", source="visitor", into="u")
    assert exported(api) == before
