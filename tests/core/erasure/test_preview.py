"""What a dry run shows, and what the log says of a deletion's scope."""

from tests.support.erasing import erase, exported
from tests.support.facts import facts_of, restate

ALL = {"all": True}


def preview(api, selector, actor_id="u"):
    return api.delete(actor_id=actor_id, selector=selector, reason="test", dry_run=True, explain=True)["preview"]


def test_a_preview_shows_a_fact_with_its_source_and_handoff_and_changes_nothing(admin, model):
    model.default = restate
    api = admin.new_namespace(model_spec={"llm": model.name})
    added = api.remember("u", "I live in Porto", "I like tea", session_id="s")
    api.session_end(actor_id="u", session_id="s", notes="Ask about the flat")
    porto = next(fact for fact in facts_of(api) if "Porto" in fact["content"])
    before = exported(api)

    shown = preview(api, {"ids": [porto["id"]]})
    assert (shown["message_ids"], shown["erases_actor_id"]) == (added["message_ids"][:1], False)
    assert sorted(text.splitlines()[0] for text in shown["texts"]) == ["Ask about the flat", porto["content"]]
    assert preview(api, ALL)["message_ids"] == added["message_ids"]
    assert exported(api) == before
    assert "dry_run" in api.refused(400, "delete", actor_id="u", selector=ALL, reason="test", explain=True)


def test_a_preview_names_profile_entries(api):
    for name in ("tea", "jam"):
        api.profile_set(actor_id="u", key=f"best {name}", value=[name])
    some, everything = preview(api, {"contains": "tea"}), preview(api, ALL)
    assert some["profile_entries"] == [{"key": "best tea", "session_id": None, "text": '["tea"]'}]
    assert [entry["key"] for entry in everything["profile_entries"]] == ["best jam", "best tea"]


def test_a_preview_is_bounded(api):
    added = api.add(actor_id="u", turns=[{"role": "user", "content": f"tea {n}"} for n in range(60)])
    api.profile_set(actor_id="u", key="drink", value=["tea " * 1000])
    shown = preview(api, {"contains": "tea"})
    assert (shown["message_ids"], list(map(len, shown["texts"]))) == (added["message_ids"][:50], [2000])


def test_a_preview_says_where_the_actors_id_is_still_held(api):
    api.profile_set(actor_id="u", key="k", value=1)
    working, revoked, _ = (api.create_key(role="read", actor_id=actor_id)["key_id"] for actor_id in "uuv")
    api.revoke_key(key_id=revoked)
    assert preview(api, ALL).items() >= {"erases_actor_id": True, "bound_key_ids": [working]}.items()
    erase(api, ALL)
    assert not preview(api, ALL)["erases_actor_id"]
    api.revoke_key(key_id=working)
    assert preview(api, ALL)["erases_actor_id"]


def test_the_log_says_how_a_deletion_was_narrowed_without_naming_anything(api):
    api.session_delete(actor_id="u", session_id="private")
    erase(api, {"since": "2025-06-01", "before": "2025-07-01"}, agent_id="private")
    erase(api, ALL)
    whole = {"one_session": False, "one_agent": False, "since": None, "before": None}
    june = {"one_agent": True, "since": "2025-06-01T00:00:00Z", "before": "2025-07-01T00:00:00Z"}
    scopes = [entry["scope"] for entry in api.list_deletions()["deletions"]]
    assert scopes == [whole, whole | june, whole | {"one_session": True}]
