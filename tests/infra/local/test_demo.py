from backstory_local import demo
from tests.support.api import LiveApi, wait_until
from tests.support.stack import running_stack


def test_the_demo_is_ready_for_every_view_and_a_second_load_changes_nothing(tmp_path, provider, model):
    # The operator's default model must not be asked, or even recorded.
    environment = provider.environment | {"BACKSTORY_DEFAULT_LLM": model.name}
    with running_stack(tmp_path / "data", "--demo", environment=environment) as stack:
        api = LiveApi(stack.api().post, stack.admin_key, demo.NAMESPACE)
        wait_until(lambda: "Ctrl-C" in (tmp_path / "data.out").read_text())

        kinds = {record["type"] for record in api.export(limit=1000)["records"]}
        assert kinds == {"session", "event", "message", "fact", "summary", "handoff", "profile_entry"}
        assert api.init(name=demo.NAMESPACE)["config"]["model_spec"]["llm"] is None
        found = api.search(actor_id="maya-example", query="Which pet does she have?", limit=3)["results"]
        assert any("greyhound" in memory["content"] for memory in found)
        assert api.get_document(actor_id="maya-example", document_id="compass-care")["status"] == "READY"
        for actor_id, session_id in [("maya-example", "moving-north"), ("theo-sample", "double-charge")]:
            prompt = api.context(actor_id=actor_id, session_id=session_id, max_tokens=4000)
            assert "tool" in [message["role"] for message in prompt["messages"]]
        for actor_id, session_id, seq in [("maya-example", "trip-to-ghent", 3), ("theo-sample", "failed-export", 11)]:
            assert api.get_prompt(actor_id=actor_id, session_id=session_id, seq=seq)["usage"]["profile"]
        assert {day["model"] for day in api.usage()["usage"]} == {"invented/for-the-demo"}
        assert sum(event["dropped_facts"] for event in api.status()["events"]) == 3

        assert api.profile_delete(actor_id="maya-example", key="tone")["deleted"] == 1
        before = api.export(limit=1000), api.list_deletions()
        demo.load(stack.url, stack.admin_key, stack.settings["database_url"])
        assert (api.export(limit=1000), api.list_deletions()) == before
