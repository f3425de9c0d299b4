import json
import re
import uuid

import pytest

from backstory_local import gateway
from tests.support import leftovers
from tests.support.api import assistant, process, skip_waits, unique, user
from tests.support.erasing import erase, everything, exported, history, marker, remembered
from tests.support.facts import confirms, fact, facts_of, restate, says

ALL = {"all": True}


def call(call_id, arguments):
    function = {"name": "look_up", "arguments": arguments}
    return assistant(None, tool_calls=[{"id": call_id, "type": "function", "function": function}])


def turn_id(api, content):
    return next(m["id"] for m in api.list_memories(actor_id="u", kinds=["turn"])["memories"] if m["content"] == content)


@pytest.fixture
def with_facts(admin, model):
    def extract_or_summarise(request):
        pets = re.findall(r"called (\w+)", request["messages"][-1]["content"])
        return restate(request) if "response_format" in request else f"Owns {' and '.join(pets)}."

    model.default = extract_or_summarise
    return admin.new_namespace(model_spec={"llm": model.name})


def spread(api, word, actor_id):
    """Put a word in every place that can hold an actor's text. Returns the event that holds it first."""
    scope = {"actor_id": actor_id, "session_id": "s", "agent_id": "a"}
    turns = [user(f"My cat is called {word}.", name=word), call("c1", json.dumps({"cat": word}))]
    turns += [{"role": "tool", "tool_call_id": "c1", "content": word}, assistant(f"Hello to {word.upper()}!")]
    added = api.remember(actor_id, *turns, session_id="s", agent_id="a", metadata={"pet": word}, idempotency_key=word)
    api.remember(actor_id, *(f"Filler number {n} about the weather today." for n in range(12)), session_id="s")
    answer = api.session_get(actor_id=actor_id, session_id="s", limit_chars=450)
    assert answer["items"][0]["method"] == "model", answer["warnings"]
    api.add(**scope, turns=[user(f"Undo {word}")])
    api.session_pop(actor_id=actor_id, session_id="s", idempotency_key="pop")
    api.session_end(actor_id=actor_id, session_id="s", notes=f"Ask about {word}")
    api.profile_set(actor_id=actor_id, session_id="s", key="pet", value={word: True})
    api.add(**scope, turns=[user(f"Still queued: {word}")])
    assert leftovers.holders(word) >= {
        "events",
        "messages",
        "memories",
        "posting_blocks",
        "passages",
        "speakers",
        "pops",
    }
    assert leftovers.holders(word) >= {"compactions", "handoffs", "profile_entries"}
    return added


def test_deleting_an_actor_counts_its_memories_and_spares_the_others(api):
    api.remember("u1", *(f"Note {n}" for n in range(130)))
    api.remember("u10", "one", "two", "three")
    assert erase(api, ALL, "u1") == {"memories": 130, "messages": 130}
    assert (len(remembered(api, "u1")), len(remembered(api, "u10"))) == (0, 3)
    assert [actor["actor_id"] for actor in api.list_actors()["actors"]] == ["u10"]


def test_nothing_of_a_deleted_actor_is_left_in_any_table(with_facts):
    word, actor_id = marker(), marker()
    added = spread(with_facts, word, actor_id)
    with_facts.profile_set(actor_id=actor_id, key=word, value=1)
    with_facts.revoke_key(key_id=with_facts.create_key(role="read", actor_id=actor_id)["key_id"])
    key = leftovers.actor_key(with_facts, actor_id)
    erase(with_facts, ALL, actor_id, reason=f"{actor_id} wrote 'my cat is called {word}', and wants it gone")
    skip_waits()
    assert leftovers.holders(word) | leftovers.holders(actor_id) == set()
    assert leftovers.tables_with_rows_of(key) == {"events"}
    assert with_facts.event(added)["status"] == "READY"
    assert with_facts.list_deletions()["deletions"][0]["reason"] == "[erased] wrote '[erased]', and wants it gone"


def test_the_planner_keeps_no_samples_of_what_users_wrote(admin, sql):
    sampled = sql(
        """SELECT relname || '.' || attname AS name FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
           WHERE relnamespace = 'backstory'::regnamespace AND relkind = 'r' AND attstattarget IS DISTINCT FROM 0
             AND atttypid::regtype::text IN ('text', 'text[]', 'jsonb', 'integer[]', 'halfvec', 'vector', 'tsvector')"""
    )
    assert {column["name"] for column in sampled} == {
        *("migrations.name", "namespaces.name", "namespaces.state", "api_keys.role", "events.status", "events.stage"),
        *("messages.role", "memories.kind", "memories.role", "compactions.model"),
        *("memories.category", "memories.date_precision", "usage.model", "usage.purpose", "changes.type"),
        *(
            "jobs.task",
            "jobs.model",
            "jobs.error",
            "breakers.model",
            "indexes.state",
            "indexes.language",
            "indexes.model",
        ),
        *(
            "deletions.namespace",
            "deletions.key_id",
            "deletions.selector",
            "barriers.session_seal",
            "barriers.agent_seal",
        ),
    }


@pytest.mark.parametrize("how", ["contains", "session", "agent", "session_delete", "namespace"])
def test_no_other_deletion_leaves_the_word_either(how, with_facts):
    word, kept = marker(), marker()
    spread(with_facts, word, "u")
    with_facts.remember("u", f"Keep {kept}", session_id="other")
    if how == "session_delete":
        with_facts.session_delete(actor_id="u", session_id="s")
    elif how == "namespace":
        with_facts.delete_namespace(name=with_facts.namespace, reason="test")
    elif how == "contains":
        erase(with_facts, {"contains": word.upper()}, reason=f"About {word.title()}")
    else:
        erase(with_facts, ALL, **({"session_id": "s"} if how == "session" else {"agent_id": "a"}))
    skip_waits()
    assert leftovers.holders(word) == set()
    assert bool(leftovers.holders(kept)) == (how != "namespace")


def test_an_erased_message_leaves_a_placeholder_that_keeps_its_exchange_whole(api):
    result = {"role": "tool", "tool_call_id": "c1", "content": "42"}
    added = api.remember("u", user("hi", name="Ann"), call("c1", '{"q": 1}'), result, "bye", session_id="s")
    assert erase(api, {"message_ids": added["message_ids"][:3]}) == {"memories": 2, "messages": 3}
    items = api.get_messages(actor_id="u", session_id="s")["messages"]
    assert [item["erased"] for item in items] == [True, True, True, False]
    assert items[0]["message"] == user("[erased]")
    assert items[1]["message"]["tool_calls"][0] | {"function": None} == {
        "id": "c1",
        "type": "function",
        "function": None,
    }
    assert items[2]["message"] == result | {"content": "[erased]"}
    assert erase(api, {"message_ids": added["message_ids"][:3]}) == {}


def test_each_selector_takes_what_it_names_and_no_more(api):
    api.remember("other", "old", occurred_at="2020-01-01", metadata={"priority": 100})
    api.remember("u", user("old", occurred_at="2020-01-01"), user("on the day", occurred_at="2021-01-01"))
    for priority in (7, 20, "high"):
        api.remember("u", f"priority {priority}", metadata={"priority": priority})
    added = api.remember("u", "by event", "also by event")
    api.remember("u", "by id", "stays")
    one = {"memories": 1, "messages": 1}
    assert erase(api, {"before": "2021-01-01"}) == one
    assert erase(api, {"filter": {"priority": {"gte": 20}}}) == one
    assert erase(api, {"ids": [turn_id(api, "by id"), str(uuid.uuid4())]}) == one
    assert erase(api, {"event_ids": [added["event_id"]]}, "other") == {}
    assert erase(api, {"event_ids": [added["event_id"]]}) == {"memories": 2, "messages": 2}
    assert remembered(api) == ["on the day", "priority 7", "priority high", "stays"]
    assert remembered(api, "other") == ["old"]


def test_a_session_or_an_agent_narrows_every_selector(api):
    ids = [api.remember("u", f"tea {n}", session_id=f"s{n}", agent_id=f"a{n}")["message_ids"][0] for n in range(4)]
    erase(api, {"contains": "tea"}, session_id="s0")
    erase(api, {"message_ids": ids}, agent_id="a1")
    erase(api, {"before": "2999-01-01"}, session_id="s2", agent_id="a3")
    assert remembered(api) == ["tea 2", "tea 3"]


def test_an_agent_takes_its_sessions_unless_they_hold_another_agents_turns(api):
    api.session_start(actor_id="u", session_id="own", agent_id="a")
    api.remember("u", "names no agent", session_id="own")
    api.remember("u", "to a", session_id="shared", agent_id="a")
    api.remember("u", "to b", session_id="shared", agent_id="b")
    for session_id in ("own", "shared", None):
        api.profile_set(actor_id="u", session_id=session_id, key="k", value=session_id)
    assert erase(api, ALL, agent_id="a") == {"memories": 2, "messages": 2, "sessions": 1, "profile_entries": 1}
    assert history(api, "shared") == ["[erased]", "to b"]
    assert [record["value"] for record in exported(api) if record["type"] == "profile_entry"] == [None, "shared"]


@pytest.mark.parametrize(
    ("turn", "needle"),
    [
        (user("Ich wohne in der Hauptstraße"), "HAUPTSTRASSE"),
        (user("Меня зовут Ольга"), "ольга"),
        (user("Zoe\u0308 is here"), "zoë"),
        (user('100% of "C:\\temp"_'), '% of "c:\\temp"_'),
        (user("tea\x00pot \ud83c"), "a\x00pot \ud83c"),
        (user([{"type": "text", "text": "in a part"}]), "A PART"),
        (call("c", json.dumps({"who": "Zoë"})), "ZOË"),
        ({"type": "function_call_output", "call_id": "c", "output": [{"phone": 5551234}]}, "5551234"),
        (user("hi", extra={"type": "diabetic"}), "diabetic"),
    ],
)
def test_contains_is_literal_in_any_case_and_anywhere_in_a_turn(api, turn, needle):
    api.add(actor_id="u", session_id="s", turns=[turn, user("100 of temp")])
    assert erase(api, {"contains": needle}) == {"messages": 1}
    assert history(api)[1] == "100 of temp"


def test_contains_does_not_mistake_the_message_format_for_text(api):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAannAA=="}}
    api.add(actor_id="u", turns=[user([{"type": "text", "text": "hi"}, image]), call("call_ann", "{}")])
    for needle in ("user", "content", "text", "function", "ann", "null"):
        assert erase(api, {"contains": needle}) == {}


def test_a_message_takes_its_facts_and_what_they_superseded_stays_history(with_facts, model):
    model.replies.extend([says(fact("Lives in Lisbon.")), says(fact("Lives in Porto.", supersedes=["Lisbon"]))])
    with_facts.remember("u", "I live in Lisbon")
    moved = with_facts.remember("u", "I moved to Porto")
    assert erase(with_facts, {"message_ids": moved["message_ids"]}) == {"memories": 2, "messages": 1}
    (lisbon,) = facts_of(with_facts, include_history=True)
    assert (lisbon["content"], lisbon["superseded_by"], facts_of(with_facts)) == ("Lives in Lisbon.", None, [])


@pytest.mark.parametrize("session_id", ["s", None])
def test_a_fact_takes_its_versions_and_sources_but_not_their_other_facts(with_facts, model, session_id):
    word = marker()
    model.replies.extend([says(fact(f"Has a cat, {word}."), fact("Is a baker.")), says(confirms("cat"))])
    said = with_facts.remember("u", f"I am a baker with a cat, {word}", session_id=session_id, metadata={"n": 1})
    with_facts.remember("u", f"My cat {word} is asleep", session_id=session_id)
    cat = next(memory for memory in facts_of(with_facts) if "cat" in memory["content"])
    with_facts.update_memory(actor_id="u", id=cat["id"], content="Has two cats.")
    assert erase(with_facts, {"ids": [cat["id"]]}) == {"memories": 4, "messages": 2}
    assert leftovers.holders(word) == set()
    (baker,) = with_facts.list_memories(actor_id="u", include_history=True)["memories"]
    assert (baker["content"], baker["source_message_ids"]) == ("Is a baker.", said["message_ids"])
    assert with_facts.get_messages(actor_id="u", message_ids=said["message_ids"])["messages"][0]["erased"]
    # Later selectors still reach it through the placeholder.
    assert erase(with_facts, {"before": "2999-01-01"}) == {"memories": 1}
    assert [record for record in exported(with_facts) if record.get("metadata")] == []


def test_a_repeat_goes_with_a_named_message_but_outlives_one_that_is_only_old(api):
    api.remember("u", "named", "old", session_id="s", occurred_at="2020-01-01")
    api.session_clear(actor_id="u", session_id="s")
    again = api.remember("u", "named", "old", session_id="s")
    assert erase(api, {"message_ids": again["message_ids"][:1]}) == {"memories": 1, "messages": 2}
    assert erase(api, {"before": "2021-01-01"}) == {"memories": 1, "messages": 1}
    skip_waits()
    assert (history(api), remembered(api)) == (["[erased]", "old"], ["old"])


def test_a_replay_stores_nothing_and_is_skipped_once_all_of_its_event_is_erased(api):
    body = {"actor_id": "u", "session_id": "s", "idempotency_key": "k", "turns": [user("one"), user("two")]}
    first = api.add(**body)
    process()
    erase(api, {"contains": "one"})
    assert api.add(**body) == first | {"status": "READY", "replayed": True}
    assert history(api) == ["[erased]", "two"]
    erase(api, ALL)
    assert api.add(**body) == first | {"status": "SKIPPED", "replayed": True}
    assert (history(api), api.list_actors()["actors"]) == ([], [])


@pytest.mark.parametrize(
    "fields",
    [
        *({"selector": s} for s in ({}, {"all": False}, {"all": None}, {"all": True, "contains": "a"}, {"id": []})),
        *({"selector": s} for s in ({"ids": []}, {"ids": [""]}, {"contains": " "}, {"before": ""}, {"filter": {}})),
        *(
            {"selector": {"filter": f}}
            for f in ({"a": ""}, {"a": None}, {"a": {}}, {"a": {"in": []}}, {"a": {"ne": ""}})
        ),
        *({"session_id": None}, {"agent_id": None}, {"session_id": ""}, {"sesion_id": "s"}, {"reason": ""}),
    ],
    ids=json.dumps,
)
def test_a_request_that_might_delete_more_than_was_meant_is_refused(api, fields):
    api.add(actor_id="u", session_id="s", turns=[user("kept")], metadata={"a": 1})
    message = api.refused(400, "delete", **{"actor_id": "u", "selector": ALL, "reason": "test"} | fields)
    assert message.startswith(next(iter(fields)))
    assert (history(api), api.list_deletions()["deletions"]) == (["kept"], [])


@pytest.mark.parametrize(
    ("selector", "reason", "kept"),
    [
        ({"contains": "STRASSE"}, "Moved from Elmstraße\x00\ud83c", "Moved from Elm[erased]\x00\ud83c"),
        ({"filter": {"\ud83c": {"in": ["Ann Lee", 7]}}}, "ann lee, in case 77", "[erased], in case 77"),
        ({"before": "2999-01-01"}, "Ticket 123456: wrote to ann@example.test", "Ticket 123456: wrote to [erased]"),
        (ALL, "She regrets I LIVE ON ELMSTRAßE and so on", "She regrets [erased] and so on"),
    ],
)
def test_a_reason_loses_what_it_quotes_and_keeps_the_rest(api, selector, reason, kept):
    api.add(actor_id="u", turns=[user("I live on Elmstraße; mail ann@example.test")], metadata={"\ud83c": "Ann Lee"})
    assert erase(api, selector, reason=reason) == {"messages": 1}
    assert api.list_deletions()["deletions"][0]["reason"] == kept


def test_the_log_says_who_deleted_what_and_outlives_the_namespace(api):
    api.remember("u", "one", session_id="s")
    bound = api.with_key("write", actor_id="u")
    api.update_namespace(name=api.namespace, state="INACTIVE")
    first = bound.delete(selector={"contains": "one"}, reason="Ticket 4411: u asked")
    api.delete(actor_id="never seen", selector=ALL, reason="just in case")
    key_id = bound.whoami()["key_id"]
    assert api.list_actors()["actors"][0]["actor_id"] == "u"
    assert api.delete_namespace(name=api.namespace, reason="done", dry_run=True)["deleted"]["sessions"] == 1
    assert api.delete_namespace(name=api.namespace, reason="done")["deleted"]["sessions"] == 1
    api.refused(404, "search", actor_id="u", query="one")
    entries = everything(api, "list_deletions", "deletions")
    assert [(entry["selector"], entry["key_id"], entry["reason"], entry["state"]) for entry in entries] == [
        ("namespace", "admin", "done", "DONE"),
        ("all", "admin", "just in case", "DONE"),
        ("contains", key_id, "Ticket 4411: [erased] asked", "DONE"),
    ]
    assert api.list_deletions(actor_id="u")["deletions"] == api.list_deletions(id=first["deletion_id"])["deletions"]
    assert entries[2]["deleted"] == first["deleted"]
    api.refused(404, "list_deletions", namespace=unique("never"))
    api.init(name=api.namespace)
    gateway.forget_authorizations()
    assert (exported(api), bound.call("status").status) == ([], 403)


def test_a_range_of_time_includes_its_start_and_not_its_end(api):
    api.remember("u", *(user(month, occurred_at=f"2026-{month}-01") for month in ("05", "06", "07", "08")))
    assert erase(api, {"since": "2026-06-01", "before": "2026-07-01"})["messages"] == 1
    assert erase(api, {"since": "2026-08-01"})["messages"] == 1
    assert remembered(api) == ["05", "07"]
    for selector in ({"since": "2026-07-01", "before": "2026-06-01"}, {"since": None, "before": "2027-01-01"}):
        assert "since" in api.refused(400, "delete", actor_id="u", selector=selector, reason="test")
