import pytest

from backstory.reprocessing import walk
from tests.support import leftovers
from tests.support.api import process, user
from tests.support.facts import current, restate


@pytest.fixture
def api(admin, model):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    api.remember("u", "old tea", occurred_at="2020-01-01")
    api.remember("u", "new tea")
    api.remember("v", "their tea")
    model.requests.clear()
    return api


@pytest.mark.parametrize(
    ("narrowing", "texts"),
    [
        ({}, {"old tea", "new tea", "their tea"}),
        ({"actor_id": "u"}, {"old tea", "new tea"}),
        ({"since": "2021-01-01"}, {"new tea", "their tea"}),
        ({"actor_id": "nobody"}, set()),
    ],
)
@pytest.mark.parametrize("eager_seconds", [0, 3])
def test_embed_makes_new_vectors_for_what_it_names(api, model, monkeypatch, narrowing, texts, eager_seconds):
    monkeypatch.setattr(walk, "EAGER_SECONDS", eager_seconds)
    assert api.reprocess(stages=["embed"], dry_run=True, **narrowing)["events"] == len(texts)
    assert api.init(name=api.namespace)["rebuilding"] is None
    assert api.reprocess(stages=["embed"], **narrowing) == {"events": len(texts), "estimated_tokens": None}
    assert bool(api.init(name=api.namespace)["rebuilding"]) == bool(texts)
    process()
    assert {text for request in model.requests for text in request["input"] if "tea" in text} == texts
    assert {event["status"] for event in api.status()["events"]} == {"READY"}


def test_embed_follows_a_model_whose_vectors_changed_size(api, model):
    model.dimensions = 16
    assert api.search(actor_id="u", query="tea")["warnings"]
    api.reprocess(stages=["embed"])
    process()
    assert api.search(actor_id="u", query="tea")["warnings"] == []


def test_index_rebuilds_everything_from_the_messages(api, model, sql):
    for table in ("posting_blocks", "passages", "memories"):
        sql(f"DELETE FROM backstory.{table} WHERE actor_key = %s", leftovers.actor_key(api, "u"))
    api.reprocess(stages=["index"])
    process()
    found = api.search(actor_id="u", query="new tea", explain=True)["results"]
    assert [result["content"] for result in found] == ["new tea", "old tea"]
    assert found[0]["explain"]["meaning"] > 0 and not any("their tea" in request["input"] for request in model.requests)


def test_only_extract_has_a_chat_model_read_older_turns_and_it_does_so_in_order(api, provider):
    assert "chat model" in api.refused(409, "reprocess", stages=["extract"])
    chat = provider.new_model()
    chat.default = restate
    api.update_namespace(name=api.namespace, config={"model_spec": {"llm": chat.name}})
    api.reprocess(stages=["index", "embed"])
    estimate = api.reprocess(stages=["extract"], actor_id="u", dry_run=True)["estimated_tokens"]
    process()
    assert chat.requests == []
    for _ in range(2):
        api.reprocess(stages=["extract"], actor_id="u")
        process()
    assert current(api) == ["Noted: new tea", "Noted: old tea"]
    assert "old tea" in chat.requests[0]["messages"][-1]["content"]
    sent_chars = sum(len(message["content"]) for request in chat.requests[:2] for message in request["messages"])
    assert sent_chars / 4 < estimate < sent_chars


def test_an_erased_event_is_not_queued_and_a_bad_stage_is_named(api):
    api.delete(actor_id="u", selector={"contains": "old"}, reason="test")
    api.add(actor_id="u", turns=[user("waiting")])
    assert api.reprocess(stages=["embed"], actor_id="u")["events"] == 2
    process()
    assert api.search(actor_id="u", query="waiting")["results"][0]["content"] == "waiting"
    assert api.refused(400, "reprocess", stages=["vectors"]).startswith("stages")
