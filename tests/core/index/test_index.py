import struct
import threading
from itertools import chain

import pytest

from backstory.index import layout, postings, vectors
from backstory.providers import builtin
from backstory.search import query_vectors
from backstory.text import terms
from tests.support import leftovers
from tests.support.api import assistant, process, skip_waits, user
from tests.support.erasing import erase, marker
from tests.support.provider import Http

INDEX_TABLES = ("passages", "posting_blocks", "speakers")


@pytest.fixture
def api(admin, model):
    return admin.new_namespace(model_spec={"embedding": model.name})


def actor_key(sql, added):
    return sql("SELECT actor_key FROM backstory.events WHERE id = %s", added["event_id"])[0]["actor_key"]


def index_of(sql, key):
    totals = sql("SELECT passages, fact_passages, length FROM backstory.indexes WHERE actor_key = %s", key)
    return {"totals": totals} | {
        table: sql(f"SELECT t::text FROM backstory.{table} t WHERE actor_key = %s ORDER BY 1", key)
        for table in INDEX_TABLES
    }


def test_namespaces_with_vectors_of_different_sizes_share_a_database(admin, provider):
    for dimensions in (8, 1536, 4096):
        model = provider.new_model()
        model.dimensions = dimensions
        api = admin.new_namespace(model_spec={"embedding": model.name})
        api.remember("u", "it is so", "why not then")

        # Both are all stop words, so only a vector can tell them apart.
        assert api.search(actor_id="u", query="it is so")["results"][0]["content"] == "it is so"


def test_a_vector_of_another_size_is_a_visible_failure_that_drops_nothing(api, model):
    api.remember("u", "green tea")
    model.dimensions = 16
    added = api.remember("u", "black coffee")
    for _ in range(4):
        skip_waits()

    event, answer = api.event(added), api.search(actor_id="u", query="coffee")
    assert event["status"] == "FAILED"
    for message in (event["error"], answer["warnings"][0]["message"]):
        assert "16" in message
        assert "32" in message
    assert answer["results"][0]["content"] == "black coffee"

    model.dimensions = 32
    api.retry()
    api.settle(added)
    assert api.event(added)["status"] == "READY"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"data": []}, "size 0 where 32"),
        ({"data": [{"index": 0, "embedding": None}]}, "size 0, but this index's have size 32"),
        ({"data": [{"index": 0, "embedding": [None] * 32}]}, "not finite"),
        ({"answer": 42}, "no embeddings"),
        (b"<html>", "format"),
    ],
)
def test_a_reply_without_a_vector_is_reported(api, model, body, reason, long_waits):
    api.remember("u", "green tea")
    model.replies.append(Http(200, body))

    added = api.remember("u", "black coffee")

    assert reason in api.event(added)["error"]
    skip_waits()
    assert api.event(added)["status"] == "READY"


def test_a_slow_embedder_does_not_hold_a_search_up(api, model, monkeypatch):
    api.remember("u", "green tea")
    monkeypatch.setattr(query_vectors, "_EMBEDDING_SECONDS", 0.1)
    answered = threading.Event()
    model.replies.append(lambda request: answered.wait(60) and None)

    answer = api.search(actor_id="u", query="tea")
    answered.set()

    assert answer["results"][0]["content"] == "green tea"
    assert "in time" in answer["warnings"][0]["message"]


def test_an_outage_in_a_large_event_keeps_the_vectors_already_made(api, model):
    model.replies.extend([None, Http(503)])
    notes = [f"note {number}" for number in range(200)]

    added = api.remember("u", *notes)
    skip_waits()

    assert api.event(added)["status"] == "READY"
    answered = model.requests[:1] + model.requests[2:]
    assert sorted(text for request in answered for text in request["input"] if text in notes) == sorted(notes)


def test_removing_memories_leaves_the_index_as_if_they_had_never_come(api, sql):
    key = actor_key(sql, api.remember("u", user("green tea", name="Ana"), session_id="s"))
    before = index_of(sql, key)
    api.remember("u", user("green ink " * 200, name="Bo"), user("tea", name="Ana"), "so", session_id="s")
    ids = [memory["id"] for memory in api.list_memories(actor_id="u", limit=3)["memories"]]

    assert erase(api, {"ids": ids})["memories"] == 3

    assert index_of(sql, key) == before


@pytest.mark.parametrize(("speaker", "posted"), [(0, 0), (-1, layout.FACT_SPEAKER), (0x1234FF, 127), (-2, 126)])
def test_a_released_posting_reads_as_an_entry_of_a_block(api, sql, speaker, posted):
    key = actor_key(sql, api.remember("u", "tea"))
    released = struct.pack(">qiHH", 2**55 + 3, speaker, 2, 300)
    sql("INSERT INTO backstory.postings (actor_key, term, entry) VALUES (%s, 7, %s)", key, released)
    (read,) = sql(f"SELECT entries FROM {postings.BLOCKS} AS block WHERE actor_key = %s AND term = 7", key)
    assert read["entries"] == layout.pack_entry(2**55 + 3, posted, 2, 300)


def test_a_word_that_a_passage_repeats_hundreds_of_times_is_found(api):
    api.remember("u", assistant("哈" * 400))
    assert len(api.search(actor_id="u", query="哈哈")["results"]) == 1


def test_a_block_takes_entries_until_it_is_full_and_loses_exactly_those_that_are_erased(api, sql):
    events = [
        api.remember("u", *(f"tea {batch}x{n}" for n in range(40)), session_id=f"s{batch % 3}") for batch in range(5)
    ]
    key, (tea,) = actor_key(sql, events[0]), terms.terms(["tea"], "english")

    def blocks():
        query = "SELECT entries FROM backstory.posting_blocks WHERE actor_key = %s AND term = %s ORDER BY first_batch"
        found = [[address for address, *_ in struct.iter_unpack(">qi", row["entries"])] for row in sql(query, key, tea)]
        passages = sql("SELECT address FROM backstory.passages WHERE actor_key = %s ORDER BY 1", key)
        assert sorted(chain(*found)) == [row["address"] for row in passages]
        return list(map(len, found))

    assert blocks() == [80, 80, 40]
    erase(api, {"contains": "1x7"})
    api.session_delete(actor_id="u", session_id="s2")
    assert blocks() == [79, 40, 40]
    api.session_delete(actor_id="u", session_id="s1")
    api.remember("u", "tea again", session_id="s0")
    assert blocks() == [40, 41]
    erase(api, {"contains": "again"})
    assert blocks() == [40, 40]


@pytest.mark.parametrize("odd", ['é😀 "\\\t', "\0", "\ud83d", "x" * 13_000], ids=["plain", "NUL", "half", "long"])
def test_a_passage_reads_back_exactly_whatever_else_its_turn_holds(api, odd):
    wanted = 'My “café” has a 😀 sign, a \\ and a "walrus".'
    api.remember("u", f"It began like this {odd} and went on. {'So it goes on. ' * 60}{wanted} That is all for now.")

    assert api.search(actor_id="u", query="walrus")["results"][0]["content"].strip() == wanted


def test_search_passes_over_what_a_large_deletion_has_yet_to_unindex(api, sql):
    added = api.remember("u", *["green tea"] * 100)
    api.remember("u", "black coffee")
    gone = sql("DELETE FROM backstory.memories WHERE event_id = %s RETURNING id", added["event_id"])
    backlog = "INSERT INTO backstory.unindexing_backlog (actor_key, memory_ids) VALUES (%s, %s)"
    sql(backlog, actor_key(sql, added), [row["id"] for row in gone])

    assert [result["content"] for result in api.search(actor_id="u", query="green tea")["results"]] == ["black coffee"]


def test_passages_are_the_same_whether_the_model_reads_them_before_or_after_they_are_stored(admin, sql, monkeypatch):
    turns = [user("Thanks a lot! I am allergic to peanuts. Can I eat pesto?"), assistant("Yes, you can.")]
    columns = "address, span, traits, terms, lasting, subject, frame, embedding::text, signs::text, xmin::text"
    found = []
    for seconds in (60, 0):
        monkeypatch.setattr(vectors, "_BUILTIN_SECONDS", seconds)
        key = actor_key(sql, admin.new_namespace().remember("u", *turns, session_id="s"))
        rows = sql(f"SELECT {columns} FROM backstory.passages WHERE actor_key = %s ORDER BY 1", key)
        writers = {row.pop("xmin") for row in rows}
        assert (len(writers) == 1) == (seconds > 0)
        found.append(
            rows + sql("SELECT sentence_salience FROM backstory.messages WHERE actor_key = %s ORDER BY seq", key)
        )
    assert found[0] == found[1] and found[0][0]["lasting"] is not None


def test_a_turn_that_is_erased_while_the_model_reads_it_is_not_stored(admin, monkeypatch):
    api, word, embed = admin.new_namespace(), marker(), builtin.embed

    def erase_meanwhile(texts):
        if word in str(texts):
            erase(api, {"contains": word})
        return embed(texts)

    monkeypatch.setattr(builtin, "embed", erase_meanwhile)
    added = api.remember("u", f"My code is {word}.", "I keep bees.")
    monkeypatch.undo()
    assert (api.event(added)["status"], leftovers.holders(word)) == ("READY", set())
    assert api.search(actor_id="u", query="honey")["results"][0]["content"] == "I keep bees."


def test_a_text_that_the_built_in_model_fails_on_fails_alone_and_keeps_its_keywords(admin, monkeypatch):
    api, embed = admin.new_namespace(), builtin.embed
    monkeypatch.setattr(builtin, "embed", lambda texts: 1 / 0 if "poison" in str(texts) else embed(texts))
    added = [api.add(actor_id="u", turns=[user(text)]) for text in ("poison ivy", "afterwards")]
    process()
    for _ in range(6):
        skip_waits()
    assert [(event["status"], event["stage"]) for event in map(api.event, added)] == [
        ("FAILED", "embed"),
        ("READY", None),
    ]
    assert api.search(actor_id="u", query="ivy")["results"][0]["content"] == "poison ivy"
