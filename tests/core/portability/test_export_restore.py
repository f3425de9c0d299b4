import json
import uuid

import pytest

from backstory.base.fields import MIB
from tests.support import leftovers
from tests.support.api import assistant, process, user
from tests.support.erasing import copy, erase, everything, exported, history, marker, pages, remembered
from tests.support.facts import confirms, fact, facts_of, says
from tests.support.pages import blocks

ALL = {"all": True}
CALL = {"type": "function_call", "call_id": "c", "name": "f", "arguments": "{}"}


@pytest.fixture(scope="module")
def records(admin, provider):
    return exported(populated(admin, provider.new_model()))


def populated(admin, model):
    """A namespace with a record of every type, in every state."""
    api = admin.new_namespace(model_spec={"llm": model.name})
    model.default = lambda request: says()(request) if "response_format" in request else "They talked of homes."
    model.replies.extend(
        [
            says(fact("Lives in Lisbon."), fact("Likes tea.")),
            says(fact("Lives in Porto.", supersedes=["Lisbon"]), confirms("tea")),
            says(fact("Has a cat."), fact("Is a baker.")),
        ]
    )
    scope = {"session_id": "s", "agent_id": "a"}
    api.remember("u", user("I live in Lisbon and like tea", name="Ann"), **scope, occurred_at="2020-01-01")
    api.remember(
        "u", "I moved to Porto, with my tea", **scope, metadata={"n": 1.5, "\x00": "\ud83c"}, idempotency_key="k"
    )
    api.remember("u", "I am a baker with a cat")
    by_content = {memory["content"]: memory["id"] for memory in facts_of(api)}
    api.update_memory(actor_id="u", id=by_content["Likes tea."], content="Likes green tea.")
    erase(api, {"ids": [by_content["Has a cat."]]})
    api.remember("u", CALL, "tea\x00pot \ud83c", *(assistant(f"Filler {n} " * 5) for n in range(10)), **scope)
    api.session_pop(actor_id="u", session_id="s")
    api.session_get(actor_id="u", session_id="s", limit_chars=450)
    api.session_end(actor_id="u", session_id="s", notes="Call back")
    for _ in range(2):
        api.profile_set(actor_id="u", key="allergy", value=None, ttl_seconds=3600)
        api.session_clear(actor_id="组/2", session_id="t")
        api.remember("组/2", "said twice", session_id="t")
    erase(api, {"event_ids": [api.add(actor_id="组/2", session_id="t", turns=[user("gone")])["event_id"]]}, "组/2")
    api.profile_set(actor_id="组/2", session_id="unstarted", key="k", value={"a": [1]})
    return api


def as_users_see_it(api):
    seen = []
    for actor_id in ("u", "组/2"):
        memories = everything(api, "list_memories", "memories", actor_id=actor_id, include_history=True)
        sessions = api.list_sessions(actor_id=actor_id)["sessions"]
        seen += [sorted(memories, key=lambda memory: memory["id"]), sessions]
        seen += [api.session_get(actor_id=actor_id, session_id=s["session_id"], limit_chars=450) for s in sessions]
        seen += [api.get_messages(actor_id=actor_id, session_id=s["session_id"]) for s in sessions]
        seen += [api.profile_get(actor_id=actor_id, session_id="unstarted")]
    return seen


def test_a_round_trip_to_another_embedding_model_gives_the_same_data(admin, provider, model):
    source = populated(admin, model)
    embedder, asked = provider.new_model(), len(model.requests)
    target = admin.new_namespace(model_spec={"embedding": embedder.name, "llm": model.name})
    records = exported(source)
    assert {r["type"] for r in records} == {
        "session",
        "event",
        "message",
        "fact",
        "summary",
        "handoff",
        "profile_entry",
    }
    assert copy(source, target, limit=1) == (len(records), 0)
    assert as_users_see_it(target) == as_users_see_it(source)
    assert exported(target) == records
    assert len(model.requests) == asked
    assert "Lives in Porto." in [text for request in embedder.requests for text in request["input"]]
    assert {event["status"] for event in target.status()["events"]} == {"READY", "SKIPPED"}
    assert "Porto" in target.search(actor_id="u", query="Porto")["results"][0]["content"]
    call = {"session_id": "s", "agent_id": "a", "metadata": {"n": 1.5, "\x00": "\ud83c"}, "idempotency_key": "k"}
    assert target.add(actor_id="u", turns=[user("I moved to Porto, with my tea")], **call)["replayed"]
    assert copy(source, target) == copy(source, source) == (0, len(records))


def test_a_namespace_can_be_deleted_and_restored_under_its_own_name(admin, model, provider):
    source = populated(admin, model)
    records, seen = exported(source), as_users_see_it(source)
    source.delete_namespace(name=source.namespace, reason="new model")
    source.init(name=source.namespace, config={"model_spec": {"embedding": provider.new_model().name}})
    assert source.restore(records=records) == {"restored": len(records), "skipped": 0}
    assert as_users_see_it(source) == seen


@pytest.mark.parametrize(
    ("selector", "narrowing"),
    [
        (ALL, {}),
        (ALL, {"session_id": "s"}),
        (ALL, {"agent_id": "a"}),
        ({"contains": "tea"}, {}),
        ({"contains": "homes"}, {}),
        ({"contains": "call back"}, {}),
        ({"contains": "allergy"}, {}),
        ({"before": "2021-01-01"}, {}),
        ({"filter": {"n": 1.5}}, {}),
        *(({"ids": kind}, {}) for kind in ("turn", "fact")),
    ],
    ids=json.dumps,
)
def test_restore_never_brings_back_what_was_erased(api, records, selector, narrowing):
    assert api.restore(records=records)["skipped"] == 0
    if "ids" in selector:
        memories = api.list_memories(actor_id="u", kinds=[selector["ids"]])["memories"]
        selector = {"ids": [memory["id"] for memory in memories]}
    assert erase(api, selector, **narrowing)
    left, actors = exported(api), api.list_actors()
    for start in range(0, len(records), 10):
        assert api.restore(records=records[start : start + 10])["restored"] == 0
    assert (exported(api), api.list_actors()) == (left, actors)


def test_nor_what_was_popped_or_its_placeholder(api):
    api.remember("u", "one", "two", "three", session_id="s")
    erase(api, {"contains": "two"})
    records = exported(api)
    for _ in range(2):
        api.session_pop(actor_id="u", session_id="s")
    assert (api.restore(records=records)["restored"], history(api)) == (0, ["one"])


def test_the_records_that_the_manual_shows_are_accepted(api):
    turn, document = blocks("docs/export.md", "json")
    event, message = map(json.loads, turn.splitlines())
    api.restore(records=[event, message])
    assert remembered(api, "u1") == ["I like tea."]
    other = {"actor_id": "acme"}
    api.restore(records=[event | other, message | other | {"message": json.loads(document)}])
    assert api.get_document(document_id="refunds", **other)["text"] == "We refund within 30 days."


def test_an_erasure_also_bars_older_data_that_the_namespace_never_held(admin, api):
    word, target = marker(), admin.new_namespace()
    api.remember("u", f"I am {word}", "kept", session_id="s")
    api.session_end(actor_id="u", session_id="s")
    api.remember("gone", "anything")
    records = exported(api)
    api.delete_namespace(name=api.namespace, reason="moved")
    erase(target, {"contains": word})
    erase(target, ALL, "gone")
    assert target.restore(records=records) == {"restored": 3, "skipped": 4}
    assert (history(target), leftovers.holders(word)) == (["kept"], set())


def test_restored_turns_go_after_those_that_a_session_of_the_same_name_holds(admin, api):
    target = admin.new_namespace()
    api.remember("u", "a", "b", "c", session_id="s")
    api.session_end(actor_id="u", session_id="s")
    api.profile_set(actor_id="u", key="k", value="theirs")
    target.remember("u", "x", "y", session_id="s")
    target.profile_set(actor_id="u", key="k", value="ours")
    assert copy(api, target, limit=2) == (4, 3)
    target.remember("u", "z", session_id="s")
    assert history(target) == ["x", "y", "a", "b", "c", "z"]
    assert target.profile_get(actor_id="u")["entries"][0]["value"] == "ours"


def test_facts_that_were_still_to_be_extracted_are_extracted_after_a_restore(admin, model):
    source, target = (admin.new_namespace(model_spec={"llm": model.name}) for _ in range(2))
    source.add(actor_id="u", turns=[user("I like tea")])
    model.default = says(fact("Likes tea."))
    assert copy(source, target, limit=1) == (2, 0)
    assert remembered(target) == ["I like tea", "Likes tea."]


def test_an_export_that_races_with_new_turns_can_still_be_restored(admin, model):
    source, target = admin.new_namespace(model_spec={"llm": model.name}), admin.new_namespace()
    model.replies.extend([says(fact("Likes tea.")), says(fact("Likes jam."), confirms("tea"))])
    source.remember("u", "I like tea")
    for number, page in enumerate(pages(source, "export", "records", limit=1)):
        target.restore(records=page)
        if number == 1:
            source.remember("u", "I like tea with jam", session_id="s")
    assert remembered(target) == ["I like tea", "Likes tea."]


def test_every_page_of_the_largest_turns_fits_one_restore_however_it_is_encoded(admin, api):
    target = admin.new_namespace()
    turns = [
        {"role": "tool", "content": "é" * (MIB // 2 - 20)},
        {"role": "tool", "content": "", "n": [1] * (MIB // 2 - 30)},
    ]
    for turn in turns * 2:
        api.add(actor_id="u", session_id="s", turns=[turn])
    assert copy(api, target) == (9, 0)
    assert history(target) == [turn["content"] for turn in turns * 2]


def test_an_export_goes_on_past_a_page_of_actors_and_a_key_gets_only_its_own(api):
    for number in range(102):
        api.profile_set(actor_id=f"u{number}", key="k", value=number)
    assert [record["value"] for record in exported(api)] == list(range(102))
    foreign_cursor = api.export(limit=1)["next_cursor"]
    bound = api.with_key("write", actor_id="u7")
    assert [record["value"] for record in bound.export(cursor=foreign_cursor)["records"]] == [7]
    assert "admin key" in api.with_key("write").refused(403, "export")
    api.refused(400, "export", cursor="WzFd" * 2)


FAULTS = [
    ("session", {"version": 2}, "version"),
    ("session", {"cleared_through_seq": 999}, "cleared_through_seq"),
    ("session", {"last_seq": 2**31}, "last_seq"),
    ("event", {"created_at": "2999-01-01"}, "created_at"),
    ("event", {"session_id": "a\x00"}, "session_id"),
    ("event", {"erased": True}, "erased"),
    ("message", {"message": {"role": "wizard"}}, "role"),
    ("message", {"actor_id": "another"}, "event_id"),
    ("message", {"session_id": "t"}, "session_id"),
    ("message", {"seq": None}, "seq"),
    ("fact", {"source_message_ids": [str(uuid.uuid4())]}, "source_message_ids"),
    ("fact", {"actor_id": "组/2"}, "event_id"),
    ("fact", {"valid_to": None}, "valid_to"),
    ("fact", lambda record: {"superseded_by": record["id"]}, "superseded_by"),
    ("summary", {"model": "\x00"}, "model"),
    ("handoff", {"last_turns": [{}]}, "last_turns"),
    ("profile_entry", {"type": "turn"}, "type"),
]


def test_a_faulty_record_is_refused_by_name_and_nothing_of_its_call_is_stored(api, records):
    for kind, change, named in FAULTS:
        index = next(index for index, record in enumerate(records) if record["type"] == kind)
        faulty = records[index] | (change(records[index]) if callable(change) else change)
        message = api.refused(400, "restore", records=[*records[:index], faulty, *records[index + 1 :]])
        assert message.startswith(f"records[{index}]") and named in message
    api.refused(413, "restore", records=records[:1] * 1001)
    api.update_namespace(name=api.namespace, state="INACTIVE")
    api.refused(409, "restore", records=records)
    process()
    assert (exported(api), api.list_actors()["actors"]) == ([], [])


def test_search_finds_the_same_however_a_restore_was_cut(admin, api):
    api.remember("u", "What was the name of that restaurant?", assistant("It was Tasca do Chico."))
    api.remember("u", "I like restaurant reviews", "Restaurant names are hard", "What a name!")
    ranked = []
    for limit in (1000, 2, 1):
        target = admin.new_namespace()
        copy(api, target, limit)
        results = target.search(actor_id="u", query="What is the restaurant called?")["results"]
        ranked.append([(result["content"], round(result["score"], 3)) for result in results])
    assert ranked[0] == ranked[1] == ranked[2]


def test_a_deleted_profile_entry_does_not_return_and_others_do(admin, api):
    for session_id in (None, "s"):
        for key in ("gone", "kept"):
            api.profile_set(actor_id="u", session_id=session_id, key=key, value=1)
    records, target = exported(api), admin.new_namespace()
    target.profile_set(actor_id="u", key="gone", value=2)
    target.profile_delete(actor_id="u", key="gone")
    target.restore(records=records)
    assert [(r["session_id"], r["key"]) for r in exported(target)] == [(None, "kept"), ("s", "gone"), ("s", "kept")]
