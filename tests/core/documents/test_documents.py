import pytest

from tests.support import leftovers
from tests.support.api import process, sweep
from tests.support.erasing import erase, exported, marker
from tests.support.prompts import ask, lines_in, text_of

POLICY = """# Refunds

We refund any order within thirty days of delivery, to the card that paid for it.

# Shipping

Parcels leave the warehouse on the next working day, and reach the islands in a week.

# Refunds for gifts

A gift is refunded as a voucher, which the person who received it can spend for a year.
"""


def put(api, text=POLICY, document_id="policy", **fields):
    added = api.put_document(actor_id="u", document_id=document_id, text=text, **fields)
    process()
    return added


def texts(api):
    listed = api.list_documents(actor_id="u")["documents"]
    return [api.get_document(actor_id="u", document_id=one["document_id"])["text"] for one in listed]


def test_several_passages_of_one_document_are_found_and_quoted(api):
    added = put(api, title="Shop rules", metadata={"team": "care"})
    first, second, _ = api.search(actor_id="u", query="How do refunds work?", filter={"team": "care"})["results"]
    assert {(found["kind"], found["document_id"], found["title"]) for found in (first, second)} == {
        ("document", "policy", "Shop rules")
    }
    assert "thirty days" in first["content"] + second["content"] and "voucher" in first["content"] + second["content"]
    (line,) = lines_in(ask(api, "When do parcels reach the islands?"), "memories")
    assert ' document "Shop rules": ' in line and "in a week" in line
    document = api.get_document(actor_id="u", document_id="policy")
    assert (document["text"], document["status"], document["event_id"]) == (POLICY, "READY", added["event_id"])
    assert api.get_standing(actor_id="u")["statements"] == api.list_sessions(actor_id="u")["sessions"] == []


def test_a_new_version_erases_the_old_for_good_and_the_same_one_changes_nothing(api):
    old = marker()
    first, before = put(api, f"Ask {old}", title=old), exported(api)
    assert put(api, f"Ask {old}", title=old) == first | {"changed": False}
    assert put(api, "Ask the desk")["changed"]
    api.restore(records=before)
    assert (texts(api), leftovers.holders(old)) == (["Ask the desk"], set())


def test_an_equal_one_is_stored_anew_if_it_failed_or_is_halfway_to_its_expiry(api, sql):
    api.update_namespace(name=api.namespace, config={"retention": {"days": 30}})
    aged = "UPDATE backstory.memories SET occurred_at = now() - %s::interval WHERE event_id = %s"
    for age, is_stored in (("14 days", False), ("16 days", True)):
        sql(aged, age, put(api)["event_id"])
        assert put(api)["changed"] == is_stored
    sql("UPDATE backstory.events SET status = 'FAILED' WHERE id = %s", put(api)["event_id"])
    assert api.event(put(api))["status"] == "READY"


def test_no_chat_model_is_shown_a_document(admin, model):
    model.default = {"facts": []}
    api = admin.new_namespace(model_spec={"llm": model.name})
    put(api)
    api.remember("u", "I want a refund for my gift.")
    api.reprocess(stages=["extract"])
    process()
    assert "my gift" in str(model.requests) and "voucher" not in str(model.requests)


def test_an_erasure_of_something_else_leaves_it(api):
    put(api)
    for words in ("document", "backstory", "title", "text", "type"):
        assert erase(api, {"contains": words}) == {}
    assert erase(api, {"all": True}, session_id="s") == erase(api, {"all": True}, agent_id="a") == {}
    assert erase(api, {"document_ids": ["policy"]}, "other") == erase(api, {"document_ids": ["Policy"]}) == {}
    assert texts(api) == [POLICY]


@pytest.mark.parametrize(
    "how",
    [
        *("document_ids", "ids", "message_ids", "event_ids", "filter", "since", "before", "all"),
        *("text", "title", "id", "retention"),
    ],
)
def test_every_way_of_erasing_takes_it(api, sql, how):
    words = {part: marker() for part in ("text", "title", "id")}
    added = put(api, f"Ask {words['text']}", words["id"], title=words["title"], metadata={"team": "care"})
    before = exported(api)
    if how == "retention":
        api.update_namespace(name=api.namespace, config={"retention": {"days": 30}})
        sql("UPDATE backstory.events SET created_at = now() - interval '1 year' WHERE id = %s", added["event_id"])
        sweep()
    else:
        (memory,) = api.list_memories(actor_id="u", kinds=["document"])["memories"]
        values = {"document_ids": [words["id"]], "ids": [memory["id"]], "filter": {"team": "care"}, "all": True}
        values |= {"message_ids": memory["source_message_ids"], "event_ids": [added["event_id"]]}
        values |= {"since": "2020-01-01", "before": "2999-01-01"}
        erase(api, {"contains": words[how]} if how in words else {how: values[how]})
    api.restore(records=before)
    assert (texts(api), leftovers.holders(*words.values())) == ([], set())
    logged = api.list_deletions()["deletions"][0]["deleted"]
    assert (logged["documents"], logged["messages"], logged["memories"]) == (1, 1, 1)


def test_only_documents_are_counted_as_documents(api):
    put(api, "All about tea", "tea")
    put(api, "All about jam", "jam")
    api.remember("u", {"role": "user", "content": "I like tea"}, {"type": "note", "text": "More tea"})
    counted = api.delete_namespace(name=api.namespace, reason="test", dry_run=True)["deleted"]
    assert (counted["documents"], counted["messages"]) == (2, 4)
    assert erase(api, {"contains": "tea"}) == {"documents": 1, "messages": 3, "memories": 2}


def test_a_restore_brings_documents_back_and_overwrites_none(api):
    loser = marker()
    put(api, title="Shop rules")
    put(api, f"Ask {loser}", "taken")
    copy, records = api.new_namespace(), exported(api)
    erase(api, {"all": True})
    put(copy, "Ask the desk", "taken")
    for record in records * 2:
        copy.restore(records=[record])
    process()
    assert (texts(copy), leftovers.holders(loser)) == ([POLICY, "Ask the desk"], set())
    assert "islands" in copy.search(actor_id="u", query="How soon is a package dispatched?")["results"][0]["content"]


def test_documents_are_listed_in_pages_and_bad_requests_name_their_cause(api):
    for name in ("b", "a", "C"):
        put(api, "tea\x00pot \ud83c", name)
    page = api.list_documents(actor_id="u", limit=2)
    rest = api.list_documents(actor_id="u", cursor=page["next_cursor"])
    assert [one["document_id"] for one in page["documents"] + rest["documents"]] == ["C", "a", "b"]
    assert set(texts(api)) == {"tea\x00pot \ud83c"}
    assert "no such document" in api.refused(404, "get_document", actor_id="other", document_id="a")
    assert "text" in api.refused(400, "put_document", actor_id="u", document_id="a", text=" ")
    assert "limit" in api.refused(413, "put_document", actor_id="u", document_id="a", text="x" * 2**20)


def test_a_passage_is_found_by_its_headings_and_quoted_under_them_once(api):
    sections = [("Sofas", "30 days"), ("Mattresses", "100 nights")]
    rule = (
        "Unused items go back within {}, in the box that they came in.\n\nWe collect returns from your door for free."
    )
    text = "".join(f"## {name}\n\n### Returns\n\n{rule.format(time)}\n\n" for name, time in sections)
    api.put_document(actor_id="u", document_id="policy", text=text)
    process()
    for name, time in sections:
        assert (
            time
            in api.search(actor_id="u", query=f"Within how long do unused {name} go back?")["results"][0]["content"]
        )
    prompt = text_of(ask(api, "How do returns of mattresses work, and do you collect them?"))
    assert "100 nights" in prompt and prompt.count("## Mattresses") == 1
