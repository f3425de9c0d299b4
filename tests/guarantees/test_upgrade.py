"""A database as the first release left it, opened by today's code. released/README.md says what it holds."""

import json
import re
import uuid
from datetime import datetime

import pytest

from backstory_local import poller
from tests.support import leftovers
from tests.support.api import Api, process, skip_waits, sweep, unique, user
from tests.support.erasing import erase, exported, history, produce, remembered
from tests.support.facts import facts_of
from tests.support.released import Release, all_records, assert_reads_the_same, cut_to, in_any_format, remembered_then

RELEASE = Release("0009")
NOTES, frozen, assert_nothing_erased_is_held = RELEASE.notes, RELEASE.lines, RELEASE.assert_nothing_erased_is_held
# Whatever today's date, this event is still backing off.
STILL_BACKING_OFF = """UPDATE backstory.events SET queued_at = now(), due_at = now() + interval '15 minutes'
                       WHERE status = 'PROCESSING' AND outages > 0"""
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@pytest.fixture
def upgraded(admin, postgres, chat):
    with RELEASE.upgraded(admin, postgres, "plain", "facts", "doomed", prepare=STILL_BACKING_OFF) as apis:
        yield apis


@pytest.fixture
def settled(upgraded):
    skip_waits()
    return upgraded


def status_of(api, actor_id):
    (event,) = api.status(actor_id=actor_id)["events"]
    return event["status"]


def redrive(queues, body):
    """Send a producer's message that was first sent before the erasures, as a dead letter comes back."""
    sent_ms = int(datetime.fromisoformat(NOTES["before_erasures"]).timestamp() * 1000)
    origin = {"OriginalMessageId": str(uuid.uuid4()), "OriginalSentTimestamp": str(sent_ms)}
    poller.sqs_client().send_message(
        QueueUrl=queues.urls["IngestQueue"],
        MessageBody=json.dumps(body),
        MessageGroupId=body["actor_id"],
        MessageDeduplicationId=unique("message"),
        MessageAttributes={name: {"DataType": "String", "StringValue": text} for name, text in origin.items()},
    )


def test_everything_reads_the_same_before_and_after_the_waiting_work(upgraded, chat):
    reads = frozen("reads")
    # This query shares no word with its answer, and the old built-in model's vectors are no longer compared.
    by_meaning = [read for read in reads if read["request"].get("query") == "What is my pet's name?"]
    assert_reads_the_same(upgraded["plain"], [read for read in reads if read not in by_meaning])
    assert chat.requests == []
    skip_waits()
    # One event holds a tool's result, which is a memory by now.
    (statuses,) = (read for read in reads if (read["operation"], read["request"].get("actor_id")) == ("status", "ana"))
    (with_result,) = (event for event in statuses["answer"]["events"] if event["idempotency_key"] == "call-1")
    with_result["memory_count"] += 1
    assert_reads_the_same(upgraded["plain"], [read for read in reads if read["lasting"] or read in by_meaning])


def test_a_prompt_draws_on_the_old_profile_history_and_memories(settled):
    plain = settled["plain"]
    prompt = plain.context(actor_id="ana", session_id="chat", max_tokens=4000, query="penicillin")
    text = json.dumps(prompt["messages"])
    assert [word for word in ("vegetarian", "formal", "cello", "allergic to penicillin") if word not in text] == []
    started = plain.session_start(actor_id="ana", agent_id="planner")
    assert started["prev_handoff"]["notes"] == "Ask about the return flight."


def test_waiting_events_finish_once_each(upgraded):
    plain, facts = upgraded["plain"], upgraded["facts"]
    sweep()
    process()
    assert (status_of(plain, "leased"), status_of(facts, "backing-off")) == ("READY", "READY")
    skip_waits()
    assert (status_of(facts, "failed"), facts.retry()["retried"]) == ("FAILED", 1)
    skip_waits()
    for actor_id, text, query in [
        ("leased", "I bake sourdough.", "homemade bread"),
        ("at-embed", "I drive a tractor.", "farm vehicle"),
    ]:
        assert (status_of(plain, actor_id), remembered(plain, actor_id)) == ("READY", [text])
        # No word is shared, so only a vector finds it.
        assert [found["content"] for found in plain.search(actor_id=actor_id, query=query)["results"]] == [text]
    for actor_id, text in [
        ("at-index", "I restore clocks."),
        ("at-extract", "I grow tomatoes."),
        ("backing-off", "I keep bees."),
        ("failed", "I collect stamps."),
    ]:
        assert (status_of(facts, actor_id), remembered(facts, actor_id)) == ("READY", [text, f"Noted: {text}"])


def test_deletions_in_flight_finish_and_take_only_what_they_selected(upgraded):
    facts = upgraded["facts"]
    for word in ("closurbing", "datorzing", "backlozing", "purgaxing", "doomarving"):
        assert leftovers.holders(word), word
    pending = {
        entry["reason"]: api
        for api in upgraded.values()
        for entry in api.list_deletions()["deletions"]
        if entry["state"] == "PENDING"
    }
    skip_waits()
    outcomes = {
        reason: (entry["state"], entry["deleted"]["messages"])
        for reason, api in pending.items()
        for entry in api.list_deletions()["deletions"]
        if entry["reason"] == reason
    }
    assert outcomes == {
        f"Request {number}": ("DONE", count) for number, count in {2: 3, 3: 1, 4: 1, 5: 3, 6: 3}.items()
    }
    for actor_id in ("closed", "closed-by-date", "unindexing"):
        assert history(facts, "s", actor_id) == ["[erased]"] * 3 + ["Drink green tea."]
        assert remembered(facts, actor_id) == ["Drink green tea."]
    assert_nothing_erased_is_held(upgraded)


def test_old_keys_reach_what_they_reached(upgraded):
    keys = {name: Api(upgraded["plain"].post, key, "plain") for name, key in NOTES["keys"].items()}

    def statuses(api):
        return [
            api.call("list_memories", actor_id="ana").status,
            api.call("add", actor_id="ana", turns=[user("Hello.")]).status,
            api.call("list_memories", actor_id="leased").status,
            api.call("list_memories", actor_id="ana", namespace="doomed").status,
            api.call("list_keys").status,
        ]

    assert {name: statuses(api) for name, api in keys.items()} == {
        "write": [200, 202, 200, 403, 403],
        "read": [200, 403, 200, 403, 403],
        "bound": [200, 202, 403, 403, 403],
        "revoked": [403] * 5,
        "of a deleted namespace": [403] * 5,
    }


def test_replays_store_nothing(settled):
    before, api = all_records(settled), settled["plain"]
    for add in frozen("adds"):
        if add["erased"]:
            assert api.call("add", **add["request"]).status in (202, 409), add
            continue
        answer = api.add(**add["request"])
        assert answer["replayed"], add
        assert (answer["event_id"], answer["message_ids"]) == (add["event_id"], add["message_ids"])
        api.refused(409, "add", **add["request"] | {"turns": [user("Something else.")]})
    assert api.session_pop(**NOTES["pop"])["replayed"]
    process()
    assert all_records(settled) == before
    assert_nothing_erased_is_held(settled)


def test_an_old_export_brings_back_nothing_that_was_erased(settled):
    before = all_records(settled)
    for name in ("plain", "facts"):
        assert settled[name].restore(records=frozen(f"export-{name}"))["restored"] == 0
    process()
    assert all_records(settled) == before
    assert_nothing_erased_is_held(settled)


def test_old_deletions_bar_records_that_the_namespace_never_held(settled):
    facts = settled["facts"]
    barred = {message["actor_id"] for message in NOTES["late_messages"]}
    records = [record for record in frozen("export-facts") if record["actor_id"] in barred]
    keyless = [record | {"idempotency_key": None} if record["type"] == "event" else record for record in records]
    under_new_ids = UUID.sub(lambda old: str(uuid.uuid5(uuid.NAMESPACE_OID, old[0])), json.dumps(keyless))
    facts.restore(records=json.loads(under_new_ids))
    process()
    assert history(facts, "s", "by-dotted-i").count("I like green tea.") == 2
    assert_nothing_erased_is_held(settled)


def test_late_messages_of_producers_lose_what_was_erased_and_keep_the_rest(upgraded, queues):
    skip_waits()
    dead_letters = queues.depth("IngestDeadLetterQueue")
    for message in NOTES["late_messages"]:
        redrive(queues, message)
        redrive(queues, message | {"turns": [user("I row.")], "session_id": "new", "agent_id": None, "metadata": None})
    process()
    assert (queues.depth("IngestQueue"), queues.depth("IngestDeadLetterQueue")) == (0, dead_letters)
    assert_nothing_erased_is_held(upgraded)
    without_the_rest = {
        message["actor_id"]
        for message in NOTES["late_messages"]
        if history(upgraded[message["namespace"]], "new", message["actor_id"]) != ["I row."]
    }
    # The first three were erased whole, and the last one's message keeps its early date.
    assert without_the_rest == {"by-all", "purging", "eve", "by-before"}


def test_what_is_said_after_an_old_deletion_is_stored(settled, queues):
    facts = settled["facts"]
    produce(facts, queues, [user("İbrahim is back.")], "by-dotted-i", session_id="new")
    produce(facts, queues, [user("So am I.")], "by-all", session_id="new")
    process()
    assert history(facts, "new", "by-dotted-i") + history(facts, "new", "by-all") == ["İbrahim is back.", "So am I."]


def test_old_data_can_be_erased(settled):
    plain, facts = settled["plain"], settled["facts"]
    assert erase(plain, {"contains": "penicillin"}, "ana") == {"messages": 1, "memories": 1, "summaries": 1}
    assert erase(plain, {"contains": "mango"}, "ana") == {"messages": 2, "memories": 1}
    assert erase(facts, {"contains": "midwife"}, "dana") == {"messages": 1, "memories": 3}
    assert leftovers.holders("penicillin", "mango", "midwife", "nurse") == set()


@pytest.mark.parametrize(("erased", "left"), [("one", ("two", "waiter", "June")), ("two", ("one", "cook", "April"))])
def test_an_old_fact_that_was_said_twice_stands_on_either_source(settled, erased, left):
    facts = settled["facts"]
    facts.session_delete(actor_id="dana", session_id=erased)
    process()
    standing = [fact for fact in facts_of(facts, "dana") if "peanuts" in fact["content"]]
    assert [(fact["session_id"], fact["agent_id"], fact["metadata"]["month"]) for fact in standing] == [left]


@pytest.mark.parametrize("name", ["plain", "facts"])
def test_a_format_1_export_restores_whole_into_a_new_namespace(admin, model, name):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    records = frozen(f"export-{name}")
    answer = api.restore(records=records)
    assert (answer["restored"], answer["skipped"]) == (len(records), 0)
    process()
    old = in_any_format(records)
    assert cut_to(old, in_any_format(exported(api))) == old
    memories = NOTES["memories_at_export"][name]
    assert {actor_id: remembered_then(api, actor_id) for actor_id in memories} == memories
    assert {event["status"] for event in api.status(limit=1000)["events"]} <= {"READY", "SKIPPED"}
    api.delete_namespace(name=api.namespace, reason="test")
