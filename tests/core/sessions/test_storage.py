"""The contract of `SessionStorage`. To check another backend, add it to the `backend` fixture."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from backstory.backend.postgres import PostgresSessions
from backstory.base.errors import ConflictError
from backstory.base.scope import ADMIN, Scope
from backstory.erasure.models import DeleteRequest
from backstory.ingest.accept import accept
from backstory.ingest.models import AddRequest
from backstory.ingest.rewinding import SessionRewindRequest, rewind
from backstory.profile.models import ProfileDeleteRequest, ProfileGetRequest, ProfileSetRequest
from backstory.registry import KINDS
from backstory.sessions import lifecycle, reading
from backstory.sessions.models import (
    GetMessagesRequest,
    ListSessionsRequest,
    SessionEndRequest,
    SessionGetRequest,
    SessionPopRequest,
    SessionRequest,
    SessionStartRequest,
)
from backstory.summaries.models import Summary
from tests.support.api import assistant
from tests.support.memory_sessions import MemorySessions
from tests.support.turns import small_talk

ACTOR = {"namespace": "any"}
S = ACTOR | {"session_id": "s"}


@pytest.fixture(params=["postgres", "memory"])
def backend(request, api):
    """A function that opens the storage as one request would."""
    if request.param == "memory":
        memory = MemorySessions()
        return lambda: memory
    return lambda: PostgresSessions(Scope(api.namespace, "u", ADMIN), KINDS)


@pytest.fixture
def storage(backend):
    return backend()


@pytest.fixture
def append(backend):
    return lambda name, turns, **fields: accept(backend(), AddRequest(**ACTOR, session_id=name, turns=turns, **fields))


def profile(storage, **fields):
    return {entry.key: entry.value for entry in storage.get_entries(ProfileGetRequest(**ACTOR | fields)).entries}


def session_ids(storage):
    return [row.session_id for row in reading.list_sessions(storage, ListSessionsRequest(**ACTOR)).sessions]


def seqs(messages):
    return [message.seq for message in messages]


def add_summary(storage, through, budget=100, replacing=None):
    summary = Summary(uuid4(), through, through, budget, f"through {through} \0\ud83c", "p/m")
    with storage.writing():
        storage.add_summary(storage.find("s"), summary, replacing)
    return summary


def test_a_session_is_created_once_and_listed(backend, append):
    first, again = (lifecycle.start(backend(), SessionStartRequest(**S)) for _ in range(2))
    append("other", small_talk(1))
    assert first == again and session_ids(backend()) == ["other", "s"]


def test_turns_are_added_once_and_read_in_pages(storage, append):
    first, again = (append("s", small_talk(3), idempotency_key="k") for _ in range(2))
    assert (again.replayed, again.event_id, again.message_ids) == (True, first.event_id, first.message_ids)
    page = reading.get_messages(storage, GetMessagesRequest(**S, limit=2))
    rest = reading.get_messages(storage, GetMessagesRequest(**S, cursor=page.next_cursor))
    assert [item.message_id for item in (*page.messages, *rest.messages)] == first.message_ids
    assert (page.total_count, len(rest.messages), rest.next_cursor) == (3, 1, None)


def test_a_rewind_appends_in_the_same_write(storage, append):
    append("s", small_talk(3))
    rewind(storage, SessionRewindRequest(**S, to_seq=1, turns=[assistant("Instead")]))
    assert seqs(storage.messages(storage.find("s"), 0, 9, 9)) == [1, 4]


@pytest.mark.parametrize(
    ("within", "counts", "sessions", "entries"), [(S, (2, 1), ["other"], {"units": "metric"}), (ACTOR, (3, 2), [], {})]
)
def test_a_deletion_takes_a_session_or_an_actor_with_its_entries(backend, append, within, counts, sessions, entries):
    ids = append("s", small_talk(2)).message_ids
    append("other", small_talk(1))
    backend().set_entry(ProfileSetRequest(**ACTOR, key="units", value="metric"))
    backend().set_entry(ProfileSetRequest(**S, key="mood", value="calm"))
    request = DeleteRequest(**within, selector={"all": True}, reason="test")
    for answer in (backend().preview_delete(request), backend().delete(request, request.reason)):
        assert (answer.deleted.messages, answer.deleted.profile_entries) == counts
    assert backend().find("s") is None and backend().existing_ids(ids) == []
    assert (session_ids(backend()), profile(backend(), **S)) == (sessions, entries)


def test_profile_entries_have_versions_and_are_read_in_pages(storage):
    versions = [storage.set_entry(ProfileSetRequest(**ACTOR, key=key, value=n)).version for n, key in enumerate("bab")]
    assert versions == [1, 1, 2]
    with pytest.raises(ConflictError):
        storage.set_entry(ProfileSetRequest(**ACTOR, key="b", value="late", if_version=1))
    with pytest.raises(ConflictError):
        storage.delete_entries(ProfileDeleteRequest(**ACTOR, key="b", if_version=1))
    cursor = storage.get_entries(ProfileGetRequest(**ACTOR, limit=1)).next_cursor
    assert profile(storage, cursor=cursor) == profile(storage, key="b") == {"b": 2}
    assert storage.delete_entries(ProfileDeleteRequest(**ACTOR, key="b")).deleted == 1 and profile(storage) == {"a": 1}


def test_a_sessions_entries_lie_over_the_actors_until_it_ends(storage):
    storage.set_entry(ProfileSetRequest(**ACTOR, key="units", value="metric"))
    storage.set_entry(ProfileSetRequest(**S, key="units", value="imperial"))
    assert (profile(storage), profile(storage, **S)) == ({"units": "metric"}, {"units": "imperial"})
    lifecycle.end(storage, SessionEndRequest(**S))
    assert profile(storage, **S) == {"units": "metric"}


def test_messages_are_read_by_range_from_either_end(storage, append):
    assert storage.find("s") is None
    append("s", small_talk(6))
    append("other", small_talk(2))
    session = storage.find("s")
    assert (session.last_seq, session.message_count, session.chars) == (6, 6, 300)
    assert [message.item.message for message in storage.messages(session, 0, 6, 9)] == small_talk(6)
    assert seqs(storage.messages(session, 1, 5, 2)) == [2, 3]
    assert seqs(storage.messages(session, 1, 5, 9, newest_first=True)) == [5, 4, 3, 2]


def test_messages_are_found_by_id(storage, append):
    append("s", small_talk(3))
    items = [message.item for message in storage.messages(storage.find("s"), 0, 3, 3)]
    ids = [item.message_id for item in items]
    assert [id_ for _, id_ in storage.existing_ids([uuid4(), *ids[::-1]])] == ids
    assert storage.items(ids[::-1]) == items[::-1]


def test_salient_messages_come_from_both_ends_of_each_level(api):
    homes = [f"I live in {town}." for town in ("Hull", "York", "Bath", "Ely")]
    api.remember("u", *homes[:3], "I am diabetic.", assistant("I am a model."), homes[3], session_id="s")
    storage = PostgresSessions(Scope(api.namespace, "u", ADMIN), KINDS)
    assert sorted(seqs(storage.salient_messages(storage.find("s"), 0, 6, 1))) == [1, 4, 6]


def test_summaries_are_found_by_where_they_end_and_their_budget(storage, append):
    append("s", small_talk(9))
    revision = storage.find("s").revision
    part = add_summary(storage, 2)
    small, large = add_summary(storage, 4, replacing=part.id), add_summary(storage, 4, budget=900)
    later = add_summary(storage, 7)
    session = storage.find("s")
    assert session.revision == revision + 4
    assert storage.summaries(session, 0, 9, 0, 9) == [later, large, small]
    assert storage.summaries(session, 0, 6, 0, 1) == storage.summaries(session, 0, 9, 101, 9) == [large]
    assert storage.summaries(session, 4, 9, 0, 9) == [later]


def test_a_pop_takes_what_was_made_from_the_message_and_its_number_is_not_used_again(storage, append):
    append("s", small_talk(3))
    kept, _ = add_summary(storage, 2), add_summary(storage, 3)
    lifecycle.end(storage, SessionEndRequest(**S))
    before = storage.find("s")
    popped = lifecycle.pop(storage, SessionPopRequest(**S, idempotency_key="k")).message
    append("s", small_talk(1))
    assert lifecycle.pop(storage, SessionPopRequest(**S, idempotency_key="k")).message == popped
    after = storage.find("s")
    assert seqs(storage.messages(after, 0, 9, 9)) == [1, 2, 4] and (after.message_count, after.chars) == (3, 150)
    assert storage.summaries(after, 0, 9, 0, 9) == [kept] and storage.handoff(after) is None
    assert after.revision != before.revision


def test_a_clear_empties_the_history_and_keeps_the_messages(storage, append):
    append("s", small_talk(3))
    add_summary(storage, 2)
    before = storage.find("s")
    ids = [message.item.message_id for message in storage.messages(before, 0, 3, 3)]
    lifecycle.clear(storage, SessionRequest(**S))
    after = storage.find("s")
    assert (after.cleared_through_seq, after.message_count, after.chars) == (3, 0, 0)
    assert after.revision != before.revision and storage.summaries(after, 0, 9, 0, 9) == []
    assert len(storage.existing_ids(ids)) == 3


def test_sessions_are_ordered_by_activity_and_by_closing(storage):
    for name, agent_id in [("a", "nurse"), ("b", "nurse"), ("c", None)]:
        with storage.writing(new_data=True):
            storage.create(name, agent_id)
    newest, *older = storage.overviews(None, None, None, 9)
    assert [row.session_id for row in (newest, *older)] == ["c", "b", "a"]
    assert storage.overviews(None, None, (newest.updated_at, "c"), 9) == storage.overviews("nurse", None, None, 9)
    handoffs = {name: lifecycle.end(storage, SessionEndRequest(**S | {"session_id": name})).handoff for name in "bac"}
    assert storage.handoff(storage.last_closed("nurse", other_than="c")) == handoffs["a"]
    assert storage.last_closed("nurse", other_than="a").session_id == "b"
    assert storage.last_closed(None, other_than="c") is None


def test_a_write_that_fails_leaves_nothing(storage):
    with pytest.raises(KeyError), storage.writing(new_data=True):
        storage.create("s", None)
        raise KeyError
    assert storage.find("s") is None


def test_writers_take_turns(backend, append):
    append("s", small_talk(8))
    with ThreadPoolExecutor(4) as pool:
        pops = pool.map(lambda _: lifecycle.pop(backend(), SessionPopRequest(**S)), range(8))
    assert sorted(pop.message.seq for pop in pops) == list(range(1, 9))


def test_compaction_runs_on_it(storage, append, model):
    model.replies.append("Summary")
    append("s", small_talk(40))
    for _ in range(2):
        read = reading.get_session(storage, SessionGetRequest(**S, limit_chars=1000, fallback_model=model.name))
        assert read.items[0].content == "Summary" and read.warnings == []
