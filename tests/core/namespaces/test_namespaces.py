import json

import pytest

from tests.support.api import unique, user


def test_init_keeps_an_existing_namespace(admin):
    name = unique("ns")
    first = admin.init(name=name, config={"retention": {"days": 30}})
    assert set(first) == {"id", "name", "config", "state", "created_at", "updated_at", "rebuilding"}
    assert first["config"]["model_spec"] == {"embedding": "builtin", "llm": None}
    assert admin.init(name=name, config={"language": "german"}) == first


def test_the_operators_default_model_is_recorded_unless_overridden_by_null(admin, model, monkeypatch):
    monkeypatch.setenv("BACKSTORY_DEFAULT_LLM", model.name)
    assert admin.init(name=unique("ns"))["config"]["model_spec"]["llm"] == model.name
    assert admin.init(name=unique("ns"), config={"model_spec": {"llm": None}})["config"]["model_spec"]["llm"] is None


def test_a_provider_key_alone_names_no_model(admin, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    assert admin.init(name=unique("ns"))["config"]["model_spec"] == {"embedding": "builtin", "llm": None}


@pytest.mark.parametrize(
    ("config", "field"),
    [
        ({"model_spec": {"llm": "nobody/model"}}, "config.model_spec.llm"),
        ({"model_spec": {"llm": "builtin"}}, "config.model_spec.llm"),
        ({"model_spec": {"embedding": "http://127.0.0.1/v1"}}, "config.model_spec.embedding"),
        ({"model_spec": {"base_url": "x"}}, "config.model_spec.base_url"),
        ({"language": "elvish"}, "config.language"),
        ({"retention": {"days": 0}}, "config.retention.days"),
        ({"retenshun": {}}, "config.retenshun"),
    ],
)
def test_a_bad_config_is_refused_and_creates_nothing(admin, config, field):
    name = unique("ns")
    assert admin.refused(400, "init", name=name, config=config).startswith(f"{field}:")
    admin.refused(404, "list_actors", namespace=name)


def test_an_update_changes_only_what_it_names(admin, model):
    api = admin.new_namespace(model_spec={"llm": model.name}, retention={"days": 7})
    config = api.update_namespace(name=api.namespace, config={"extraction": {"instructions": "Travel."}})["config"]
    assert (config["model_spec"]["llm"], config["retention"]) == (model.name, {"days": 7})
    config = api.update_namespace(name=api.namespace, config={"retention": None})["config"]
    assert (config["retention"], config["extraction"]) == (None, {"instructions": "Travel.", "assistant": None})


def test_an_inactive_namespace_refuses_new_data_and_still_reads(api):
    first = api.add(actor_id="u", turns=[user("before")], idempotency_key="k")
    api.update_namespace(name=api.namespace, state="INACTIVE")
    assert "INACTIVE" in api.refused(409, "add", actor_id="u", turns=[user("after")])
    assert api.add(actor_id="u", turns=[user("before")], idempotency_key="k")["replayed"]
    assert [event["event_id"] for event in api.status()["events"]] == [first["event_id"]]


def test_actors_and_namespaces_come_in_pages(api):
    names = [f"actor {n}" for n in range(5)]
    for name in reversed(names):
        api.add(actor_id=name, turns=[user("hello")])
    first = api.list_actors(limit=3)
    rest = api.list_actors(limit=3, cursor=first["next_cursor"])
    assert [actor["actor_id"] for actor in first["actors"] + rest["actors"]] == names
    assert rest["next_cursor"] is None
    assert api.refused(400, "list_actors", cursor="nonsense").startswith("cursor:")

    api.new_namespace()
    one = api.list_namespaces(limit=1)
    assert (
        api.list_namespaces(limit=1, cursor=one["next_cursor"])["namespaces"][0]["name"] > one["namespaces"][0]["name"]
    )


def test_a_config_from_a_newer_release_is_read_and_kept(api, sql):
    newer = {"model_spec": {"embedding": "builtin", "reranker": "r"}, "retention": {"days": 30, "grace": 1}, "x": [1]}
    sql("UPDATE backstory.namespaces SET config = %s WHERE name = %s", json.dumps(newer), api.namespace)
    api.remember("u", "I keep bees")
    assert api.search(actor_id="u", query="bees")["results"]
    changed = api.update_namespace(name=api.namespace, config={"retention": {"days": 7}})
    assert changed["config"]["retention"] == {"days": 7}
    (stored,) = sql("SELECT config FROM backstory.namespaces WHERE name = %s", api.namespace)
    assert stored["config"] == newer | {"retention": {"days": 7, "grace": 1}}
