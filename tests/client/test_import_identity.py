"""Which conversation a file's turns belong to, and which of them are stored already."""

import json
import time
from pathlib import Path

import pytest

from backstory_client import Client
from backstory_client.importing import import_file
from backstory_client.importing.conversation import Conversation
from tests.support.api import assistant, unique, user
from tests.support.client import faulty_network, history
from tests.support.provider import Http

OPENING = user("Please help me plan my week.")
CATS = [OPENING, assistant("With what?"), user("The cats."), assistant("Noted.")]
DOGS = [OPENING, assistant("With what?"), user("The dogs."), assistant("Noted.")]
FISH = [OPENING, assistant("With what?"), user("The fish."), assistant("Noted.")]
LONG = [OPENING, *(user(f"Day {number}") for number in range(30))]
MORE = user("One more thing.")
ERASED = "turns that were erased since an earlier import"
# The calls of `add` that version 0.1.0 made for files of CATS and DOGS, and for one of mem0's.
RELEASED = json.loads(Path(__file__).with_name("imports_by_0_1_0.json").read_bytes())


@pytest.fixture
def bring(client, tmp_path):
    def bring(records, through=client, **options):
        path = tmp_path / f"{unique('chat')}.jsonl"
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return import_file(through, path, actor_id="u", **options)

    return bring


@pytest.fixture
def holds(client):
    def holds(*conversations):
        found = [history(client, "u", session.session_id) for session in client.iter_sessions(actor_id="u")]
        assert sorted(found, key=str) == sorted(conversations, key=str)

    return holds


@pytest.fixture
def released(client):
    def released(case):
        for call in RELEASED[case]:
            client.add(**call)

    return released


def erase(client, **selector):
    client.delete(actor_id="u", selector=selector or {"all": True}, reason="test")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (CATS, DOGS),
        ([*LONG, user("cats")], [*LONG, user("dogs")]),
        ([OPENING, user("a"), user("b")], [OPENING, user("b"), user("a")]),
        ([OPENING, user("Thanks")], [OPENING, user("And the cats?"), user("Thanks")]),
        ([OPENING, user("And the cats?"), user("Thanks")], [OPENING, user("Thanks")]),
    ],
    ids=["same opening", "same first batch", "another order", "a turn more", "a turn less"],
)
def test_different_files_stay_apart_and_each_may_grow(bring, holds, first, second):
    assert [bring(turns).imported for turns in (first, second, first, second)] == [len(first), len(second), 0, 0]
    assert [bring([*turns, MORE]).imported for turns in (second, first, second)] == [1, 1, 0]
    holds([*first, MORE], [*second, MORE])


def test_conversations_of_one_day_stay_apart(bring, holds):
    for turns in (CATS, DOGS):
        bring([{"date": "2025-03-01", "messages": turns}])
    holds(CATS, DOGS)


def test_a_file_may_gain_conversations_at_its_top(bring, holds):
    bring([CATS])
    assert bring([CATS[:2], DOGS, CATS]).imported == 6
    assert bring([CATS[:2], DOGS, CATS]).imported == 0
    holds(CATS[:2], DOGS, CATS)


def test_an_older_copy_adds_nothing(bring, holds):
    bring(CATS)
    assert bring(CATS[:3]).already_there == 3
    holds(CATS)


def test_a_file_may_grow_from_a_greeting(bring, holds):
    for turns in ([assistant("Hello")], [assistant("Hello"), user("Hi")], [assistant("Hello"), user("Hi"), *CATS]):
        bring(turns)
    holds(turns)


def test_a_mended_turn_may_equal_a_later_one(bring, holds):
    yes = user("yes")
    bring([OPENING, yes, "bad", assistant("Sure?"), yes])
    assert [bring([OPENING, yes, yes, assistant("Sure?"), yes]).imported for _ in range(2)] == [1, 0]
    holds([OPENING, yes, assistant("Sure?"), yes, yes])


def test_a_second_file_of_one_session_keeps_the_words_that_the_first_had_too(bring, holds):
    first, second = ([assistant(question), user("yes"), assistant("Noted.")] for question in ("Tea?", "Milk?"))
    assert [bring(turns, session_id="s").imported for turns in (first, second, second, first)] == [3, 3, 0, 0]
    holds([*first, *second])


@pytest.mark.parametrize("start", [[], LONG], ids=["short", "long"])
def test_an_erasure_lasts_and_bars_no_other_conversation(client, bring, holds, start):
    files = [[*start, *turns] for turns in (CATS, DOGS)]
    for turns in files:
        bring(turns[:-1])
        bring(turns)
    erase(client)
    assert bring(FISH).imported == 4
    assert [bring(turns).left_out[ERASED] for turns in reversed(files)] == [len(turns) for turns in files]
    holds(FISH)


@pytest.mark.parametrize("session_id", [None, "s"])
@pytest.mark.parametrize("sizes", [(3, 7), (1, 27, 31), (24, 30)], ids=str)
def test_an_erasure_lasts_while_the_file_grows(client, bring, holds, session_id, sizes):
    for size in sizes:
        bring(LONG[:size], session_id=session_id)
    erase(client)
    assert bring(LONG[:size], session_id=session_id).left_out[ERASED] == size
    grown = [*LONG[:size], MORE, user("Bye")]
    assert [bring(grown, session_id=session_id).imported for _ in range(2)] == [2, 0]
    holds(grown[size:])


@pytest.mark.parametrize("session_id", [None, "s"])
@pytest.mark.parametrize("place", [0, 5, 24])
def test_an_erasure_lasts_in_a_file_with_a_turn_that_the_service_refuses(client, bring, holds, session_id, place):
    records = [*LONG[:place], {"role": "human", "content": "x"}, *LONG[place:]]
    bring(records, session_id=session_id)
    erase(client)
    report = bring(records, session_id=session_id)
    assert (report.imported, report.refused, report.left_out[ERASED]) == (0, 1, len(LONG))


@pytest.mark.parametrize("place", [9, 27])
def test_an_erasure_lasts_when_a_dated_conversation_has_changed_inside(client, bring, holds, place):
    turns = [turn | {"timestamp": 1_700_000_000 + number} for number, turn in enumerate(LONG)]
    bring(turns, session_id="s")
    erase(client)
    turns[place] |= {"content": "Edited"}
    report = bring([*turns, MORE | {"timestamp": time.time() + 1}], session_id="s")
    assert (report.imported, report.left_out[ERASED]) == (1, len(LONG))
    holds([MORE])


def test_an_erased_first_turn_bars_nothing_that_follows_the_stored_ones(client, bring):
    turns = [turn | {"timestamp": 1_700_000_000 + number} for number, turn in enumerate(LONG)]
    bring(turns[:4], session_id="s")
    erase(client, contains="plan my week")
    assert bring(turns, session_id="s").imported == len(LONG) - 4


def test_many_conversations_that_open_alike_are_each_compared_with_few(bring, holds, monkeypatch):
    compared, compare = [], Conversation.compare
    monkeypatch.setattr(Conversation, "compare", lambda *args, **kw: compared.append(1) or compare(*args, **kw))
    chats = [[OPENING, user(f"Week {number}"), assistant("Noted.")] for number in range(30)]
    bring(chats[:24])
    grown, older, new = [[*chat, MORE] for chat in chats[:6]], [chat[:2] for chat in chats[6:12]], chats[24:]
    report = bring([*grown, *older, *new])
    assert (report.imported, report.already_there) == (6 + 18, 18 + 12)
    assert len(compared) < 3 * 18
    holds(*grown, *chats[6:])


def test_an_erased_conversation_does_not_return_as_the_growth_of_another(client, bring, holds):
    bring(CATS)
    erase(client)
    bring(CATS[:2])
    assert bring(CATS).imported == 0
    holds(CATS[:2])


def test_a_file_that_the_released_version_imported_may_grow(bring, holds, released):
    released("one file")
    assert [bring(turns).imported for turns in (CATS, DOGS, [*CATS, MORE])] == [0, 4, 1]
    holds([*CATS, MORE], DOGS)


def test_files_that_the_released_version_joined_are_not_doubled(bring, holds, released):
    released("two files that were joined")
    assert [bring(turns).imported for turns in (CATS, DOGS, FISH)] == [0, 0, 4]
    assert [bring([*CATS, MORE]).imported for _ in range(2)] == [1, 0]
    assert [bring([*DOGS, user("Bye")]).imported for _ in range(2)] == [1, 0]
    holds([*CATS, user("The dogs."), MORE, user("Bye")], FISH)


@pytest.mark.parametrize(
    ("case", "records", "new"),
    [
        ("two in one file", [FISH, [*DOGS, MORE], CATS], 5),
        ("a bad line", CATS, 1),
        ("a short opening", [user("Hi"), *CATS], 4),
    ],
)
def test_only_what_is_new_follows_the_released_version(bring, released, case, records, new):
    released(case)
    assert [bring(records).imported for _ in range(2)] == [new, 0]


@pytest.mark.parametrize(
    ("case", "records"),
    [("one file", CATS), ("two in one file", [CATS, DOGS]), ("a bad line", [OPENING, 7, *CATS[2:]])],
)
def test_an_erasure_of_what_the_released_version_imported_lasts(client, bring, holds, released, case, records):
    released(case)
    erase(client)
    assert (bring(FISH).imported, bring(records).imported) == (4, 0)
    holds(FISH)


def test_an_erasure_of_mem0s_memories_that_the_released_version_imported_lasts(client, bring, holds, released):
    released("mem0, newest first")
    erase(client)
    memories = [{"id": day, "memory": f"Day {day}", "created_at": f"2025-01-0{day}"} for day in (2, 1)]
    assert bring(memories, session_id="s").left_out[ERASED] == 2
    holds()


def test_it_also_lasts_when_that_file_has_grown(client, bring, holds, released):
    released("one file")
    erase(client)
    assert [bring([*CATS, MORE]).imported for _ in range(2)] == [1, 0]
    holds([MORE])


def test_a_key_that_the_service_cannot_compare_is_counted_and_the_import_goes_on(client, stack, bring, holds):
    conflict = {"code": "conflict", "message": "idempotency_key: was already used", "request_id": "r"}
    records = [{"id": "erased", "messages": CATS}, {"id": "new", "messages": DOGS}]
    with faulty_network(stack.url, [None, Http(409, {"error": conflict})]) as network:
        report = bring(records, Client(network.url, stack.admin_key))
    assert (report.imported, report.already_there, report.refused, report.left_out) == (4, 0, 0, {ERASED: 4})
    holds(DOGS)
