"""Correcting facts and retrying events."""

from playwright.sync_api import expect

from tests.support.facts import current, restate
from tests.support.provider import Http


def test_a_fact_can_be_corrected_and_then_retracted(console, live, model):
    model.default = restate
    api = live.new_namespace(model_spec={"llm": model.name})
    api.remember("u", "I live in Proto")
    console.open(api, "facts", actor="u")

    console.press("Correct")
    console.dialog.get_by_label("Right wording").fill("Lives in Porto")
    console.press("Save", console.dialog)
    expect(console.main.locator(".stored")).to_have_text(["Lives in Porto", "Noted: I live in Proto"])
    assert current(api) == ["Lives in Porto"]

    console.press("Retract")
    console.press("Retract", console.dialog)
    expect(console.main.locator(".badge")).to_have_text(["Retracted", "Retracted"])
    assert current(api) == []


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
