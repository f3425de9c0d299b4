"""Nothing that races with a deletion brings text back."""

from datetime import UTC, datetime

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory.base.scope import PRODUCER, Scope
from backstory.history import replays
from backstory.ingest import accept as accepting
from backstory.ingest.models import AddRequest
from tests.support import leftovers
from tests.support.api import process, skip_waits, unique, user
from tests.support.erasing import erase, history, marker, produce, remembered
from tests.support.facts import restate

ALL = {"all": True}


@pytest.mark.parametrize("selector", ["all", "contains"])
def test_queued_work_is_skipped_and_the_actor_can_start_again(api, selector):
    word = marker()
    added = api.add(actor_id="u", turns=[user(word)])
    erase(api, ALL if selector == "all" else {"contains": word})
    process()
    skip_waits()
    assert (api.event(added)["status"], leftovers.holders(word)) == ("SKIPPED", set())
    api.remember("u", "a new start")
    assert remembered(api) == ["a new start"]


@pytest.mark.parametrize("role", ["llm", "embedding"])
@pytest.mark.parametrize("selector", ["all", "contains", "namespace"])
def test_a_deletion_during_a_model_call_wins(admin, model, role, selector):
    api, word = admin.new_namespace(model_spec={role: model.name}), marker()
    model.default = restate if role == "llm" else None

    def delete_meanwhile(request):
        assert word in str(request)
        if selector == "namespace":
            api.delete_namespace(name=api.namespace, reason="test")
        else:
            erase(api, ALL if selector == "all" else {"contains": word})
        return model.default and model.default(request)

    model.replies.append(delete_meanwhile)
    added = api.remember("u", f"I call it {word}", "I like tea")
    assert not model.replies
    assert leftovers.holders(word) == set()
    if selector == "contains":
        assert api.event(added)["status"] == "READY"
        assert remembered(api) == ["I like tea", "Noted: I like tea"][: 1 + (role == "llm")]


def test_a_summary_that_is_being_written_is_not_stored_after_its_source_is_erased(admin, model):
    api, word = admin.new_namespace(), marker()
    api.add(actor_id="u", session_id="s", turns=[user(f"I am {word}"), *(user(f"Filler {n} " * 5) for n in range(20))])
    model.default = "Nothing much."
    model.replies.append(lambda request: erase(api, {"contains": word}) and f"The user is {word}.")
    api.session_get(actor_id="u", session_id="s", limit_chars=500, fallback_model=model.name)
    assert (len(model.replies), leftovers.holders(word)) == (0, set())


@pytest.mark.parametrize("had_data", [True, False])
def test_a_message_sent_before_a_deletion_and_consumed_after_it_stores_nothing(api, queues, had_data):
    word, actor_id = marker(), marker()
    if had_data:
        api.remember(actor_id, "earlier")
    key = produce(api, queues, [user(word)], actor_id, session_id=word, metadata={"note": word})
    erase(api, ALL, actor_id)
    process()
    assert [event["status"] for event in api.status(actor_id=actor_id, idempotency_key=key)["events"]] == ["SKIPPED"]
    assert leftovers.holders(word) | leftovers.holders(actor_id) == set()
    produce(api, queues, [user("sent after")], actor_id)
    process()
    assert remembered(api, actor_id) == ["sent after"]


def test_nor_does_one_sent_to_a_namespace_that_was_deleted_and_made_again(api, queues):
    produce(api, queues, [user("before")])
    api.delete_namespace(name=api.namespace, reason="test")
    api.init(name=api.namespace)
    produce(api, queues, [user("after")])
    process()
    assert remembered(api) == ["after"]


def test_a_narrower_deletion_turns_away_only_what_it_would_have_taken(api, queues):
    word, label = marker(), marker()
    api.session_start(actor_id="u", session_id="of a", agent_id="a")
    produce(api, queues, [user("in the session")], session_id="gone")
    produce(api, queues, [user("with the agent")], agent_id="a")
    produce(api, queues, [user("in the agent's session")], session_id="of a")
    produce(api, queues, [user("labelled")], metadata={"customer": label})
    produce(
        api, queues, [user("old", occurred_at="2020-01-01"), user(f"Ask {word.upper()}!"), user("kept")], session_id="s"
    )
    produce(api, queues, [user(word), user("also kept")], agent_id="b", metadata={"customer": "another"})
    produce(api, queues, [user("old", occurred_at="2020-01-01")], "other", session_id="gone", agent_id="a")
    erase(api, ALL, session_id="gone")
    erase(api, ALL, agent_id="a")
    for selector in ({"filter": {"customer": label}}, {"before": "2021-01-01"}, {"contains": word}):
        erase(api, selector)
    process()
    assert (remembered(api), remembered(api, "other")) == (["also kept", "kept"], ["old"])
    assert history(api) == ["[erased]", "[erased]", "kept"]
    assert leftovers.holders(word) | leftovers.holders(label) == set()


def test_a_replay_is_still_answered_if_the_database_goes_just_after_it_was_recognised(api, postgres, monkeypatch):
    body = {"actor_id": "u", "idempotency_key": "k", "turns": [user("once")]}
    api.add(**body)
    recognise = replays.earlier_event

    def recognise_and_lose_the_connection(conn, *arguments):
        answer = recognise(conn, *arguments)
        with psycopg.connect(postgres.url) as other:
            other.execute("SELECT pg_terminate_backend(%s, 5000)", [conn.info.backend_pid])
        return answer

    monkeypatch.setattr(replays, "earlier_event", recognise_and_lose_the_connection)
    assert api.add(**body)["replayed"]


VALUES = st.sampled_from([1, 1.0, 2.5, True, "1", "b", "é\x00", [1], [1.0], {"k": 1}])
TESTS = st.one_of(
    st.dictionaries(st.sampled_from(["eq", "ne"]), VALUES, min_size=1),
    st.dictionaries(
        st.sampled_from(["gt", "gte", "lt", "lte"]), st.sampled_from([1, 2.5, "1", "b"]), min_size=1, max_size=2
    ),
    st.fixed_dictionaries({"in": st.lists(VALUES, min_size=1, max_size=3)}),
)


@settings(max_examples=25)
@given(
    wanted=st.dictionaries(st.sampled_from("ab"), TESTS, min_size=1),
    labels=st.lists(st.dictionaries(st.sampled_from("ab"), VALUES | st.none()), min_size=4, max_size=4),
)
def test_a_filters_barrier_agrees_with_the_filter(admin, wanted, labels):
    api, sent_at = admin.new_namespace(), datetime.now(UTC)
    held = {unique("turn"): metadata for metadata in labels}
    for text, metadata in held.items():
        api.add(actor_id="u", session_id="s", turns=[user(text)], metadata=metadata)
    erase(api, {"filter": wanted})
    for text, metadata in held.items():
        request = AddRequest(namespace=api.namespace, session_id="late", turns=[user(text)], metadata=metadata)
        accepting.accept_queued(Scope(api.namespace, "u", PRODUCER), request, sent_at)
    assert history(api, "late") == [text for text in history(api) if text != "[erased]"]
    api.delete_namespace(name=api.namespace, reason="test")
