"""Correcting facts and retrying events."""

from playwright.sync_api import expect

from tests.support.api import user, wait_until
from tests.support.facts import current, facts_of, restate
from tests.support.provider import Http


def test_a_fact_is_reworded_after_a_conflict_and_then_retracted(console, live, model):
    model.default = restate
    api = live.new_namespace(model_spec={"llm": model.name})
    api.remember("u", "I live in Proto")
    console.open(api, "facts", actor="u")
    console.press("Reword")
    console.dialog.get_by_label("Right wording").fill("Lives in Porto")
    api.update_memory(actor_id="u", id=facts_of(api)[0]["id"], content="Lives in Faro")
    console.press("Save", console.dialog)
    expect(console.dialog.locator(".stored")).to_have_text(["Lives in Faro", "Lives in Porto"])
    assert current(api) == ["Lives in Faro"]
    console.press("Make my change", console.dialog)
    expect(console.main.locator(".stored").first).to_have_text("Lives in Porto")

    console.press("Retract")
    console.press("Retract", console.dialog)
    expect(console.main.locator(".badge")).to_have_text(["Retracted"] * 3)
    assert current(api) == []


def test_a_waiting_event_says_when_it_is_next_tried_and_retry_says_what_it_did(console, live, model):
    model.default = Http(503, headers={"retry-after": "600"})
    api = live.new_namespace(model_spec={"llm": model.name})
    added = api.add(actor_id="u", turns=[user("I live in Porto")])
    wait_until(lambda: (event := api.event(added))["error"] and event["next_attempt_at"])
    console.open(api, "events")
    due = console.main.locator("p", has_text="Next attempt").locator("time")
    expect(due).to_have_attribute("datetime", api.event(added)["next_attempt_at"])

    model.default = restate
    console.press("Retry all")
    console.press("Retry", console.dialog)
    expect(console.page.locator(".toast")).to_contain_text("Ended the wait of 1 event.")
    expect(console.main.locator(".badge")).to_have_text("Ready")


def test_a_failed_event_appears_with_its_error_and_can_be_retried(console, live, model):
    model.default = Http(404)
    api = live.new_namespace(model_spec={"llm": model.name})
    console.open(api, "events")
    expect(console.main).to_contain_text("No events")
    added = api.remember("u", "I live in Porto")
    expect(console.main).to_contain_text(api.event(added)["error"])

    model.default = restate
    console.press("Retry")
    expect(console.main.locator(".badge")).to_have_text("Ready")
