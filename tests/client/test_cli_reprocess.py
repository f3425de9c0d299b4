import threading

import pytest

from backstory_client.cli import waiting
from tests.support.api import user, wait_until
from tests.support.facts import facts_of, restate
from tests.support.provider import Http


@pytest.fixture(autouse=True)
def _two_actors(client):
    client.add(actor_id="u", turns=[user("I kept bees")], occurred_at="2020-01-01T00:00:00Z", wait=True)
    client.add(actor_id="u", turns=[user("I keep hens")], occurred_at="2024-01-01T00:00:00Z", wait=True)
    client.add(actor_id="v", turns=[user("I like tea")], occurred_at="2024-01-01T00:00:00Z", wait=True)


def listed(cli, name):
    return next(one for one in cli("namespaces", "list", "--json")["namespaces"] if one["name"] == name)


def embedded(model):
    return {text for request in model.requests for text in request["input"] if text.startswith("I ")}


def test_a_dry_run_counts_what_the_options_choose(cli, live, model):
    cli("namespaces", "update", live.namespace, "--llm", model.name)
    dry_run = ("reprocess", "--stage", "index", "--dry-run", "--wait")
    assert cli(*dry_run, "--json")["events"] == 3
    assert cli(*dry_run, "--stage", "index", "--actor", "u", "--json")["events"] == 2
    assert cli(*dry_run, "--actor", "u", "--since", "2024-01-01", "--json")["events"] == 1
    printed = cli(*dry_run, "--stage", "extract").stdout
    assert "would be queued: 3" in printed and "tokens" in printed
    assert {event["status"] for event in live.status()["events"]} == {"READY"} and not model.requests


def test_reprocess_refuses_what_it_cannot_do(cli):
    cli("reprocess", exits=2)
    cli("reprocess", "--stage", "everything", exits=2)
    assert "since" in cli("reprocess", "--stage", "index", "--since", "lately", exits=1).stderr
    assert "actor_id" in cli("reprocess", "--stage", "index", "--actor", "", exits=1).stderr
    assert "needs a chat model" in cli("reprocess", "--stage", "extract", exits=1).stderr


def test_waiting_for_extraction_ends_with_the_facts_or_the_failure(cli, live, model):
    cli("namespaces", "update", live.namespace, "--llm", model.name)
    model.default = Http(404)
    for _ in range(2):
        assert "failed: 1" in cli("reprocess", "--stage", "extract", "-a", "v", "--wait", exits=1).stderr
    model.default = restate
    assert "reprocessed: 2" in cli("reprocess", "--stage", "extract", "--since", "2024-01-01", "--wait").stdout
    assert [fact["content"] for fact in facts_of(live)] == ["Noted: I keep hens"]


def test_waiting_for_vectors_ends_when_they_are_made(cli, live, model):
    changed = cli("namespaces", "update", live.namespace, "--embedding", model.name, "--wait", "--json")
    assert changed["rebuilding"] is None and len(embedded(model)) == 3
    model.requests.clear()
    assert cli("reprocess", "--stage", "embed", "-a", "v", "--wait", "--json")["events"] == 1
    assert embedded(model) == {"I like tea"} and listed(cli, live.namespace)["rebuilding"] is None


def test_a_rebuild_under_way_is_shown_and_is_no_fault(cli, live, model):
    released = threading.Event()

    def hold_back_the_tea(request):
        if "I like tea" in request["input"]:
            released.wait()

    model.default = hold_back_the_tea
    try:
        assert "rebuilding" in cli("namespaces", "update", live.namespace, "--embedding", model.name).stdout
        wait_until(lambda: listed(cli, live.namespace)["rebuilding"]["done"] == 2)
        assert "rebuilding, 2 of 3" in cli("namespaces", "list").stdout
        assert "2 of 3" in cli("doctor").stdout
    finally:
        released.set()


def test_a_failing_rebuild_is_reported_until_it_is_mended(cli, live, model, monkeypatch):
    monkeypatch.setattr(waiting, "STUCK_SECONDS", 0)
    model.default = Http(401)
    update = ("namespaces", "update", live.namespace, "--wait", "--embedding")
    assert "rejected the API key" in cli(*update, model.name, exits=1).stderr
    assert "rejected the API key" in cli("namespaces", "list").stdout
    checks = {check["check"]: check for check in cli("doctor", "--json", exits=1)["checks"]}
    assert checks["rebuild"]["verdict"] == "FAILED" and "rejected the API key" in checks["rebuild"]["detail"]
    monkeypatch.setattr(waiting, "STUCK_SECONDS", 60)
    assert cli(*update, "builtin", "--json")["rebuilding"] is None
    cli("doctor")


def test_the_language_changes(cli, live):
    changed = cli("namespaces", "update", live.namespace, "--language", "german", "--wait", "--json")
    assert (changed["config"]["language"], changed["rebuilding"]) == ("german", None)


def test_delete_takes_a_range_of_time(cli, live):
    cli("delete", "-a", "u", "--since", "2021-01-01", "--before", "2024-01-01", "--yes")
    assert len(live.list_memories(actor_id="u")["memories"]) == 2
    cli("delete", "-a", "u", "--since", "2024-01-01", "--yes")
    assert [memory["content"] for memory in live.list_memories(actor_id="u")["memories"]] == ["I kept bees"]
