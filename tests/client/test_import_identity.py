"""Which conversation a file's turns belong to, and which of them are stored already."""

import json
import random
import time
from pathlib import Path

import pytest

from backstory_client.importing import import_file, sender
from tests.support.api import assistant, unique, user
from tests.support.client import SAMPLES, history, in_process

OPENING = user("Please help me plan my week.")
CATS = [OPENING, assistant("With what?"), user("The cats."), assistant("Noted.")]
DOGS = [OPENING, assistant("With what?"), user("The dogs."), assistant("Noted.")]
FISH = [OPENING, assistant("With what?"), user("The fish."), assistant("Noted.")]
LONG = [OPENING, *(user(f"Day {number}") for number in range(30))]
REPEATS = [OPENING, *[assistant("Go on?"), user("yes")] * 15]
DATED = [turn | {"timestamp": f"2025-03-01T09:30:0{number}+01:00"} for number, turn in enumerate(CATS)]
TRIP = [user("Hi"), assistant("With what?"), user("A trip to Lisbon in May."), assistant("Noted.")]
MORE = user("One more thing.")
ERASED = "turns that were erased since an earlier import"
# The calls of `add` that version 0.1.0 made for files of CATS and DOGS, and for one of mem0's. Then those of 0.2.0.
RELEASED = json.loads(Path(__file__).with_name("imports_by_0_1_0.json").read_bytes())
RELEASED |= json.loads(Path(__file__).with_name("imports_by_0_2_0.json").read_bytes())


@pytest.fixture
def client(api):
    return in_process(api)


@pytest.fixture(params=[1000, 26], ids=["whole", "in parts"])
def any_part_size(request, monkeypatch):
    monkeypatch.setattr(sender, "_MAX_TURNS", request.param)


@pytest.fixture
def erase_before_the_upgrade(client, api, sql):
    def erase_then(**fields):
        client.delete(actor_id="u", reason="test", **({"selector": {"all": True}} | fields))
        namespace = "namespace_key = (SELECT key FROM backstory.namespaces WHERE name = %s)"
        sql(f"DELETE FROM backstory.removed_turns WHERE {namespace}", api.namespace)
        sql(f"UPDATE backstory.events SET created_at = '2025-06-01' WHERE {namespace}", api.namespace)
        owner = "owner_hash = backstory.keyed_hash(%s, 'u')"
        sql(f"UPDATE backstory.barriers SET erased_at = '2025-06-02' WHERE {owner}", api.namespace)

    return erase_then


@pytest.fixture
def bring(client, tmp_path):
    def bring(records, actor_id="u", **options):
        path = tmp_path / f"{unique('chat')}.jsonl"
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return import_file(client, path, actor_id=actor_id, **options)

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
    assert bring(TRIP).imported == 4
    assert [bring(turns).left_out[ERASED] for turns in reversed(files)] == [len(turns) for turns in files]
    holds(TRIP)


@pytest.mark.parametrize("session_id", [None, "s"])
@pytest.mark.parametrize("sizes", [(3, 7), (1, 27, 31), (24, 30)], ids=str)
def test_an_erasure_lasts_while_the_file_grows(any_part_size, client, bring, holds, session_id, sizes):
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


def test_each_of_many_conversations_that_open_alike_finds_its_session(bring, holds):
    chats = [[OPENING, user(f"Week {number}"), assistant("Noted.")] for number in range(30)]
    bring(chats[:24])
    grown, older, new = [[*chat, MORE] for chat in chats[:6]], [chat[:2] for chat in chats[6:12]], chats[24:]
    report = bring([*grown, *older, *new])
    assert (report.imported, report.already_there) == (6 + 18, 18 + 12)
    holds(*grown, *chats[6:])


def test_an_erased_conversation_does_not_return_as_the_growth_of_another(client, bring, holds):
    bring(CATS)
    erase(client)
    assert bring(CATS[:2]).imported == bring(CATS).imported == 0
    holds()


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
    assert (bring(TRIP).imported, bring(records).imported) == (4, 0)
    holds(TRIP)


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


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([user("yes"), assistant("Tea it is.")], [user("yes"), assistant("Milk it is.")]),
        ([assistant("Tea?"), user("yes")], [user("yes"), assistant("Milk it is.")]),
        ([OPENING, user("a"), assistant("b")], [OPENING, user("c"), assistant("d")]),
    ],
)
def test_undated_logs_of_one_session_are_each_kept_whole_and_may_grow(bring, holds, first, second):
    counts = [bring(turns, session_id="s").imported for turns in (first, second, first, second)]
    assert counts == [len(first), len(second), 0, 0]
    assert [bring([*first, user("yes")], session_id="s").imported for _ in range(2)] == [1, 0]
    holds([*first, *second, user("yes")])


@pytest.mark.parametrize("turns", [CATS, DATED], ids=["undated", "dated"])
def test_a_mended_turn_is_added_and_undoes_nothing(bring, holds, turns):
    bring(turns, session_id="s")
    mended = [*turns[:2], turns[2] | {"content": "The dogs."}, turns[3]]
    assert [bring(each, session_id="s").imported for each in (mended, mended, turns, turns[:2])] == [1, 0, 0, 0]
    holds([*CATS, user("The dogs.")])


def test_an_import_keeps_what_an_application_wrote_and_restores_nothing_that_it_popped(client, bring, holds):
    bring(CATS, session_id="s")
    client.session_pop(actor_id="u", session_id="s")
    client.add(actor_id="u", session_id="s", turns=[user("yes")])
    assert bring([*CATS, user("yes")], session_id="s").imported == 1
    holds([*CATS[:3], user("yes"), user("yes")])


@pytest.mark.parametrize(
    ("sessions", "selector"),
    [((None, None), "messages"), (("s", "s"), "session"), (("s", "renamed"), "all"), ((None, "s"), "messages")],
    ids=str,
)
@pytest.mark.parametrize(
    ("turns", "place"),
    [([user("I have HIV."), assistant("I am sory.")], 1), (CATS, 0), (CATS, 2), (DATED[2:], 0), (DATED[2:3], 0)],
    ids=["the reply", "the first", "a short one", "dated", "dated and alone"],
)
def test_erased_turns_stay_out_when_one_is_mended(client, bring, turns, place, sessions, selector):
    bring(turns, session_id=sessions[0])
    (session,) = client.iter_sessions(actor_id="u")
    ids = [item.message_id for item in client.iter_messages(actor_id="u", session_id=session.session_id)]
    target = {"session": {"session_id": session.session_id}, "messages": {"selector": {"message_ids": ids}}}.get(
        selector, {}
    )
    client.delete(actor_id="u", reason="test", **({"selector": {"all": True}} | target))
    mended = [turn | {"content": "Mended"} if number == place else turn for number, turn in enumerate(turns)]
    assert [bring(each, session_id=sessions[1]).left_out[ERASED] for each in (mended, turns)] == [len(turns)] * 2
    assert [actor.actor_id for actor in client.list_actors().actors] == ([] if selector == "all" else ["u"])


@pytest.mark.parametrize("is_before_the_upgrade", [False, True])
@pytest.mark.parametrize("sessions", [(None, None), ("s", "s"), ("s", "renamed")], ids=str)
def test_one_erased_turn_stays_out_when_it_is_mended(
    client, bring, erase_before_the_upgrade, sessions, is_before_the_upgrade
):
    bring(CATS, session_id=sessions[0])
    erase_before_the_upgrade(selector={"contains": "cats"}) if is_before_the_upgrade else erase(client, contains="cats")
    report = bring([*CATS[:2], user("The kittens."), CATS[3], MORE], session_id=sessions[1])
    assert report.left_out[ERASED] == 1 and report.imported == (4 if "renamed" in sessions else 1)
    assert "kittens" not in str(list(client.iter_records()))


@pytest.mark.parametrize("sessions", [(None, None), ("s", "t")], ids=str)
@pytest.mark.parametrize("opening", [TRIP[:2], [assistant("Hello! How can I help you today?")]], ids=["hi", "a bot's"])
def test_a_conversation_that_shares_only_a_greeting_with_an_erased_one_is_imported(client, bring, opening, sessions):
    bring([*opening, user("Where is my parcel?")], session_id=sessions[0])
    erase(client)
    assert bring([*opening, user("Cancel my plan.")], session_id=sessions[1]).imported == 1
    assert bring([*opening, user("Where is my parcel?")], session_id=sessions[0]).imported == 0
    stored = str(list(client.iter_records()))
    assert "Cancel my plan." in stored and "parcel" not in stored


def test_a_conversation_that_follows_the_script_of_several_erased_ones_is_imported(client, bring):
    bring([CATS, DOGS])
    erase(client)
    bring([CATS, FISH, DOGS])
    stored = str(list(client.iter_records()))
    assert ["The cats." in stored, "The dogs." in stored, "The fish." in stored] == [False, False, True]


def test_what_is_said_again_after_an_erasure_is_imported(client, bring):
    bring(DATED, session_id="s")
    erase(client)
    assert bring([turn | {"timestamp": time.time() + 1} for turn in CATS], session_id="later").imported == 4


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_an_import_follows_a_merge(client, name):
    count = import_file(client, SAMPLES / name, actor_id="guest").imported
    for session in client.iter_sessions(actor_id="guest"):
        client.add(actor_id="u", session_id=session.session_id, turns=[MORE])
    client.merge_actors(source="guest", into="u")
    assert import_file(client, SAMPLES / name, actor_id="u").already_there == count
    erase(client)
    assert import_file(client, SAMPLES / name, actor_id="u").left_out[ERASED] == count


def test_a_file_grows_in_the_session_that_a_merge_renamed(client, bring, holds):
    bring(CATS, "guest", session_id="s")
    client.delete(actor_id="guest", selector={"contains": "cats"}, reason="test")
    bring(TRIP, session_id="s")
    client.merge_actors(source="guest", into="u")
    assert bring([*CATS, MORE], session_id="s").imported == 1
    assert history(client, "u", "s") == TRIP and history(client, "u", "s~2")[-2:] == [CATS[-1], MORE]


@pytest.mark.parametrize(
    ("case", "records", "session_id"),
    [
        ("one file", CATS, None),
        ("two in one file", [CATS, DOGS], None),
        ("twice in one file", [CATS, CATS], None),
        ("a refused turn", [*CATS[:2], {"role": "human", "content": "x"}, *CATS[2:]], None),
        ("repeats", REPEATS, None),
        ("dated", DATED, "s"),
        ("mem0, newest first", [{"id": n, "memory": f"Day {n}", "created_at": f"2025-01-0{n}"} for n in (2, 1)], "s"),
    ],
)
def test_what_a_release_imported_is_known_and_what_it_erased_stays_out(
    any_part_size, bring, holds, released, erase_before_the_upgrade, case, records, session_id
):
    released(case)
    count = sum(len(call["turns"]) for call in RELEASED[case])
    assert bring(records, session_id=session_id).already_there == count
    erase_before_the_upgrade()
    assert bring(records, session_id=session_id).left_out[ERASED] == count
    holds()


def test_a_file_that_a_release_erased_may_grow(any_part_size, bring, holds, released, erase_before_the_upgrade):
    released("repeats")
    erase_before_the_upgrade()
    assert [bring([*REPEATS, MORE]).imported for _ in range(2)] == [1, 0]
    holds([MORE])


@pytest.mark.parametrize(("place", "target"), [(2, {}), (0, {"session_id": "s"})])
def test_a_dated_session_that_a_release_erased_may_change(bring, released, erase_before_the_upgrade, place, target):
    released("dated")
    erase_before_the_upgrade(**target)
    mended = [turn | {"content": "Mended"} if number == place else turn for number, turn in enumerate(DATED)]
    report = bring([*mended, MORE | {"timestamp": "2025-07-01"}], session_id="s")
    assert (report.imported, report.left_out[ERASED]) == (1, 4)


@pytest.mark.parametrize("seed", range(12))
def test_a_repetitive_file_that_grows_is_stored_once_wherever_its_parts_end(bring, holds, monkeypatch, seed):
    chance = random.Random(seed)
    turns = [chance.choice([user("yes"), user("no"), assistant("Sure?")]) for _ in range(40)]
    when, session_id = {"date": "2025-03-01"} if seed % 3 == 0 else {}, "s" if seed % 2 else None
    for size in [*sorted(chance.sample(range(1, 40), 3)), 40, 40, chance.randrange(1, 40)]:
        monkeypatch.setattr(sender, "_MAX_TURNS", chance.choice([7, 11, 1000]))
        bring([{"messages": turns[:size], **when}], session_id=session_id)
    holds(turns)
