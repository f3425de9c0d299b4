import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from backstory.base.fields import KIB, MIB
from backstory_local.poller import sqs_client
from tests.support.api import assistant, process, skip_waits, user

AWKWARD_TEXTS = [("tea\x00pot kettle", "kettle"), ("great trip \ud83c", "trip"), ("ends in <|endoftext|>", "ends")]
AWKWARD_IDS = ["team/a", "app:chat:9", "idp|77", "u+1@example.test", "50%", "组一", "NULL", "{a,b}", "😀" * 256]


def nested(levels):
    value = {}
    for _ in range(levels - 1):
        value = {"a": value}
    return value


def history(api, actor_id="u", session_id="s"):
    return [item["message"] for item in api.get_messages(actor_id=actor_id, session_id=session_id)["messages"]]


def contents(api, actor_id="u"):
    return [memory["content"] for memory in api.list_memories(actor_id=actor_id)["memories"]]


def test_an_added_turn_goes_from_accepted_to_ready(api):
    response = api.call("add", actor_id="u", turns=[user("I keep bees."), assistant("How many hives?")], agent_id="a")
    added = response.json()
    assert (response.status, added["status"], added["replayed"], len(added["message_ids"])) == (
        202,
        "ACCEPTED",
        False,
        2,
    )
    process()
    event = api.event(added)
    assert (event["status"], event["attempts"], event["memory_count"], event["agent_id"]) == ("READY", 1, 2, "a")
    assert api.search(actor_id="u", query="beekeeping")["results"][0]["source_message_ids"] == added["message_ids"][:1]


@pytest.mark.parametrize(("text", "word"), AWKWARD_TEXTS, ids=["nul", "half-emoji", "special-token"])
def test_awkward_text_is_kept_as_sent_and_found(api, text, word):
    added = api.remember("u", user(text, name=text), "something else", session_id="s", metadata={text: text})
    assert api.event(added)["status"] == "READY"
    assert history(api)[0] == user(text, name=text)
    for query in (word, text):
        best = api.search(actor_id="u", query=query, filter={text: text})["results"][0]
        assert (best["content"], best["name"], best["metadata"]) == (text, text, {text: text})


def test_only_the_text_of_parts_is_indexed(api):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0KGgo="}}
    turn = user([{"type": "text", "text": "my allotment in June"}, image], unknown={"kept": [1.5, None, 10**30]})
    api.remember("u", turn, session_id="s")
    assert history(api) == [turn]
    assert contents(api) == ["my allotment in June"]


def test_turns_without_words_or_output_make_no_memory(api):
    calls = [{"id": "c1", "type": "function", "function": {"name": "lookup", "arguments": "{}"}}]
    turns = [
        {"role": "system", "content": "Be brief."},
        assistant(None, tool_calls=calls),
        {"role": "assistant", "tool_calls": calls},
        {"role": "tool", "tool_call_id": "c1", "content": " "},
        {"type": "reasoning", "summary": []},
        user("  "),
    ]
    added = api.remember("u", *turns, session_id="s")
    assert (api.event(added)["status"], contents(api), history(api)) == ("SKIPPED", [], turns)


def test_a_turns_own_time_overrides_the_calls_and_is_lifted_out(api):
    turns = [user("a", occurred_at="2021-03-10T01:00:00+02:00"), user("b")]
    api.add(actor_id="u", session_id="s", turns=turns, occurred_at="2020-01-01T12:00:00")
    items = api.get_messages(actor_id="u", session_id="s")["messages"]
    assert [(item["occurred_at"], item["message"]) for item in items] == [
        ("2021-03-09T23:00:00Z", user("a")),
        ("2020-01-01T12:00:00Z", user("b")),
    ]


BAD_BODIES = {
    "turns[1]: is 1048604 bytes as JSON, over the limit of 1 MiB": (413, {"turns": [user("ok"), user("x" * MIB)]}),
    "turns: holds 1001 turns": (413, {"turns": [user("x")] * 1001}),
    "body: is": (413, {"turns": [user("x" * 900 * KIB)] * 5}),
    "metadata: is 16392 bytes": (413, {"metadata": {"k": "x" * 16 * KIB}}),
    "metadata: is nested": (400, {"metadata": nested(65)}),
    "turns[0]: is nested": (400, {"turns": [user("x", deep=nested(64))]}),
    "turns: List should have at least 1": (400, {"turns": []}),
    "turns[0]: Input should be": (400, {"turns": ["hello"]}),
    "turns[0]: role must be": (400, {"turns": [{"role": "human", "content": "x"}]}),
    "turns[0]: content is required": (400, {"turns": [{"role": "user", "text": "x"}]}),
    "turns[0]: content must be": (400, {"turns": [user(7)]}),
    "turns[0]: content[0].text": (400, {"turns": [user([{"type": "text"}])]}),
    "turns[0]: occurred_at must be": (400, {"turns": [user("x", occurred_at="yesterday")]}),
    "occurred_at: must be": (400, {"occurred_at": 1700000000}),
    "occurred_at: must fall": (400, {"occurred_at": "0001-01-01T00:00:00+05:00"}),
    "actor_id: is required": (400, {"actor_id": None}),
    "actor_id: String should have at least": (400, {"actor_id": ""}),
    "actor_id: must not hold control": (400, {"actor_id": "a\nb"}),
    "actor_id: holds half": (400, {"actor_id": "\ud83c"}),
    "session_id: String should have at most": (400, {"session_id": "s" * 257}),
    "sesion_id: is not a known field": (400, {"sesion_id": "s"}),
    "namespace: String should match": (400, {"namespace": "a b"}),
    "namespace: 'absent' does not exist": (404, {"namespace": "absent"}),
    "body: is not valid JSON (numbers must be finite)": (400, {"metadata": {"n": float("nan")}}),
}


@pytest.mark.parametrize("message", BAD_BODIES)
def test_bad_input_is_refused_by_name_and_stores_nothing(api, message):
    status, changes = BAD_BODIES[message]
    assert api.refused(status, "add", **({"actor_id": "u", "turns": [user("x")]} | changes)).startswith(message)
    assert (api.status()["events"], api.list_actors()["actors"]) == ([], [])


@pytest.mark.parametrize("raw", [b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000, b'{"n": 1e999}'], ids=range(5))
def test_a_body_that_is_no_json_object_is_refused(api, raw):
    response = api.send("add", raw)
    error = response.json()["error"]
    assert (response.status, error["message"][:5], error["request_id"]) == (
        400,
        "body:",
        response.headers["x-request-id"],
    )


def test_input_at_the_limits_is_accepted(api):
    assert len(api.add(actor_id="u", turns=[{"type": "reasoning"}] * 1000, metadata=nested(64))["message_ids"]) == 1000


@pytest.mark.parametrize("name", AWKWARD_IDS, ids=range(len(AWKWARD_IDS)))
def test_awkward_ids_work_through_the_queue_and_on_every_operation(api, queues, name):
    where = {"actor_id": name, "session_id": name, "agent_id": name}
    body = {"namespace": api.namespace, "turns": [user("lighthouse")], "idempotency_key": name, **where}
    sqs_client().send_message(
        QueueUrl=queues.urls["IngestQueue"],
        MessageBody=json.dumps(body),
        MessageGroupId="g",
        MessageDeduplicationId=str(uuid.uuid4()),
    )
    process()
    bound = api.with_key("write", actor_id=name)
    session = {"actor_id": name, "session_id": name}
    assert [event["status"] for event in bound.status(idempotency_key=name, **where)["events"]] == ["READY"]
    assert [actor["actor_id"] for actor in api.list_actors()["actors"]] == [name]
    assert (
        len(bound.search(query="lighthouse", **where)["results"]) == len(bound.list_memories(**where)["memories"]) == 1
    )
    assert bound.session_start(**where)["session_id"] == bound.list_sessions()["sessions"][0]["session_id"] == name
    assert bound.session_get(**session)["items"][0]["message"] == user("lighthouse")
    bound.profile_set(key=name, value=name, **session)
    assert bound.profile_get(key=name, **session)["entries"][0]["value"] == name
    assert bound.context(max_tokens=4000, **where)["messages"][-1] == user("lighthouse")
    assert bound.session_end(**session)["handoff"]["session_id"] == name
    assert bound.export(actor_id=name)["records"]
    assert bound.delete(selector={"all": True}, reason="asked", **where)["deleted"]["messages"] == 1


def test_similar_actor_ids_and_metadata_never_mix_actors(api):
    actors = ["u_1", "ux1", "u_10", "U_1"]
    for actor_id in actors:
        api.remember(actor_id, f"note of {actor_id}", session_id="s", metadata={"actor_id": "u2"})
    for actor_id in actors:
        assert [hit["content"] for hit in api.search(actor_id=actor_id, query="note")["results"]] == [
            f"note of {actor_id}"
        ]
        assert history(api, actor_id) == [user(f"note of {actor_id}")]
    assert api.search(actor_id="u2", query="note")["results"] == contents(api, "u2") == []


def test_eight_threads_with_one_idempotency_key_make_one_event(api):
    def add(_):
        return api.add(actor_id="u", session_id="s", turns=[user("a"), user("b")], idempotency_key="k")

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(add, range(8)))
    assert len({(answer["event_id"], *answer["message_ids"]) for answer in answers}) == 1
    assert sorted(answer["replayed"] for answer in answers) == [False] + [True] * 7
    assert history(api) == [user("a"), user("b")]


def test_an_idempotency_key_belongs_to_one_body_and_one_actor(api):
    api.add(actor_id="u", turns=[user("a")], idempotency_key="k")
    assert api.add(actor_id="u", turns=[{"content": "a", "role": "user"}], idempotency_key="k")["replayed"]
    assert api.refused(409, "add", actor_id="u", turns=[user("b")], idempotency_key="k").startswith("idempotency_key:")
    assert not api.add(actor_id="other", turns=[user("b")], idempotency_key="k")["replayed"]


def test_an_edited_turn_under_a_popped_turns_key_is_refused_not_swallowed(api, sql):
    call = {"actor_id": "u", "session_id": "s", "idempotency_key": "s-1", "metadata": {"pet": "cat"}}
    added = api.add(turns=[user("My pet is a cat.")], **call)
    api.session_pop(actor_id="u", session_id="s")
    api.refused(409, "add", turns=[user("My pet is a dog.")], **call)
    assert api.add(turns=[user("My pet is a cat.")], **call)["status"] == "SKIPPED"
    assert history(api) == []
    assert sql("SELECT metadata FROM backstory.events WHERE id = %s", added["event_id"]) == [{"metadata": None}]


def test_a_dropped_idle_connection_is_replaced_and_the_call_writes_once(api, sql, postgres):
    (backend,) = sql("SELECT pg_backend_pid() AS pid")
    with psycopg.connect(postgres.url) as other:
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [backend["pid"]])
    api.add(actor_id="u", session_id="s", turns=[user("once")])
    assert history(api) == [user("once")]


def test_a_failed_queue_send_loses_nothing(api, queues, monkeypatch):
    process()
    with monkeypatch.context() as broken:
        broken.setenv("BACKSTORY_EVENT_QUEUE_URL", queues.urls["EventQueue"] + "-missing")
        added = api.add(actor_id="u", turns=[user("kept all the same")])
    assert api.event(added)["status"] == "ACCEPTED"
    skip_waits()
    assert contents(api) == ["kept all the same"]


def test_status_filters_and_pages_newest_first(api):
    ids = [api.add(actor_id=f"u{n % 2}", session_id=f"s{n}", turns=[user("x")])["event_id"] for n in range(5)][::-1]

    def listed(**filters):
        return [event["event_id"] for event in api.status(**filters)["events"]]

    assert listed() == listed(status="ACCEPTED") == ids
    assert listed(limit=2, offset=1) == ids[1:3]
    assert listed(cursor=api.status(limit=2)["next_cursor"]) == ids[2:]
    assert (listed(actor_id="u1"), listed(session_id="s4"), listed(status="FAILED")) == (ids[1::2], ids[:1], [])
    api.new_namespace().refused(404, "status", id=ids[0])
