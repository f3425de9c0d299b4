"""An export whose namespace changes between two of its pages."""

from itertools import count, permutations

import pytest

from tests.support.api import user
from tests.support.erasing import exported
from tests.support.facts import current, fact, says


def export_with(api, change, after_page, **request):
    """The records, one to a page, and whether the export lasted until the change. No records if it was refused."""
    records, cursor = [], None
    for number in count(1):
        response = api.call("export", limit=1, cursor=cursor, **request)
        if response.status == 409:
            assert "merged" in response.json()["error"]["message"]
            return None, True
        records += response.json()["records"]
        if (cursor := response.json()["next_cursor"]) is None:
            return records, number > after_page
        if number == after_page:
            change()


def messages(records, field="content"):
    return sorted(record["message"][field] for record in records if record["type"] == "message")


@pytest.mark.parametrize(("source", "into"), [*permutations("ac"), ("a", "new"), ("c", "new")])
def test_with_a_merge_each_turn_is_there_once_or_the_export_fails(admin, source, into):
    outcomes = set()
    for after_page in (1, 3, 5, 7, 9):
        api = admin.new_namespace()
        for actor_id in "0abcz":
            api.add(actor_id=actor_id, turns=[user(actor_id)])
        records, _ = export_with(api, lambda: api.merge_actors(source=source, into=into), after_page)  # noqa: B023
        assert records is None or messages(records) == list("0abcz")
        outcomes.add(records is None)
    assert outcomes == {True, False}


def test_a_visitor_who_came_after_it_began_stops_no_export_unless_it_carries_older_turns(api):
    def sign_in(*merges):
        api.add(actor_id="visitor", turns=[user("late")])
        for source, into in merges:
            api.merge_actors(source=source, into=into)

    for actor_id in "abc":
        api.add(actor_id=actor_id, turns=[user(actor_id)])
    assert messages(export_with(api, lambda: sign_in(("visitor", "a")), 3)[0]) == list("abc")
    assert export_with(api, lambda: sign_in(("c", "visitor"), ("visitor", "a")), 5)[0] is None


@pytest.mark.parametrize(("actor_id", "fails"), [("a", True), ("b", True), ("c", False)])
def test_one_actors_export_fails_only_if_that_actor_is_merged(api, actor_id, fails):
    for each in "acb":
        api.add(actor_id=each, turns=[user(each), user(each)])
    records, _ = export_with(api, lambda: api.merge_actors(source="b", into="a"), 2, actor_id=actor_id)
    assert (records is None) == fails


def test_a_document_that_is_replaced_meanwhile_is_there_once(admin, api):
    api.add(actor_id="u", turns=[user("tea", text="turn")])
    versions = count()

    def put_all():
        for name in "ab":
            api.put_document(actor_id="u", document_id=name, text=f"{name} {next(versions)}")

    put_all()
    for after_page in range(1, 6):
        records, was_changed = export_with(api, put_all, after_page)
        assert was_changed and [text.split()[0] for text in messages(records, "text")] == ["a", "b", "turn"]
        target = admin.new_namespace()
        target.restore(records=records)
        assert len(target.list_documents(actor_id="u")["documents"]) == 2


def test_a_fact_is_not_ended_by_a_turn_that_the_export_leaves_out(admin, model):
    source, target = admin.new_namespace(model_spec={"llm": model.name}), admin.new_namespace()
    model.replies.extend([says(fact("Lives in Lisbon.")), says(fact("Lives in Porto.", supersedes=["Lisbon"]))])
    source.remember("u", "I live in Lisbon")
    records, _ = export_with(source, lambda: source.remember("u", "I moved to Porto"), 1)
    target.restore(records=records)
    assert (current(source), current(target)) == (["Lives in Porto."], ["Lives in Lisbon."])


def test_a_turn_that_looks_like_a_document_stays_a_turn(admin, api):
    lookalike = {"type": "backstory_document", "document_id": "a", "title": None, "text": "turn"}
    api.add(actor_id="u", turns=[user("first", text="first"), lookalike, lookalike | {"document_id": "b"}])
    api.put_document(actor_id="u", document_id="a", text="real")
    records, target = exported(api), admin.new_namespace()
    target.restore(records=records)
    assert exported(target) == records
    assert [document["document_id"] for document in target.list_documents(actor_id="u")["documents"]] == ["a"]
    assert target.get_document(actor_id="u", document_id="a")["text"] == "real"
