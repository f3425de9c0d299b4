"""The views that change what is remembered."""

from datetime import datetime

import pytest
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


def test_profile_entries_can_be_added_and_deleted(console, live):
    console.open(live, "profile", actor="u")
    console.press("Add an entry")
    console.dialog.get_by_label("Key").fill("pets")
    console.dialog.get_by_label("Value").fill('["dog"')
    console.dialog.get_by_label("Format").select_option("JSON")
    console.press("Save", console.dialog)
    expect(console.dialog.get_by_role("alert")).to_contain_text("JSON")
    console.dialog.get_by_label("Value").fill('["dog"]')
    console.press("Save", console.dialog)
    expect(console.main.get_by_role("table")).to_contain_text("dog")
    assert live.profile_get(actor_id="u")["entries"][0]["value"] == ["dog"]

    console.press("Delete")
    console.press("Delete", console.dialog)
    expect(console.main).to_contain_text("The profile is empty")


def test_saving_an_entry_keeps_its_exact_value_its_session_and_its_expiry(console, live):
    values = {"digits": "007", "id": {"n": 12345678901234567890}, "lines": "\na\r\nb", "none": None}
    for key, value in values.items():
        live.profile_set(actor_id="u", session_id="s", key=key, value=value, ttl_seconds=3600)
    before = live.profile_get(actor_id="u", session_id="s")["entries"]
    console.open(live, "profile", actor="u", session="s")
    for row in range(1, len(values) + 1):
        console.press("Edit", console.main.get_by_role("row").nth(row))
        console.press("Save", console.dialog)
        expect(console.main.get_by_role("row").nth(row)).to_contain_text("Version 2")

    for old, new in zip(before, live.profile_get(actor_id="u", session_id="s")["entries"], strict=True):
        assert (new["value"], new["session_id"]) == (old["value"], "s")
        expiries = [datetime.fromisoformat(entry["expires_at"]).timestamp() for entry in (old, new)]
        assert expiries[1] == pytest.approx(expiries[0], abs=10)


def test_an_edit_does_not_overwrite_what_the_agent_wrote_meanwhile(console, live):
    live.profile_set(actor_id="u", key="city", value="Lisbon")
    console.open(live, "profile", actor="u")
    console.press("Edit")
    live.profile_set(actor_id="u", key="city", value="Porto")
    console.press("Save", console.dialog)
    expect(console.dialog.get_by_role("alert")).to_contain_text("version 2")
    assert live.profile_get(actor_id="u")["entries"][0]["value"] == "Porto"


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


@pytest.fixture
def dry_run(console, live):
    """The erase view, showing a dry run that matches one of two turns."""
    live.remember("u", "My code is 4815", "I like tea", session_id="s")
    console.open(live, "erase", actor="u")
    expect(console.main.get_by_role("button", name="Erase for good")).to_have_count(0)
    console.main.get_by_label("Text", exact=True).fill("4815")
    console.main.get_by_label("Reason").fill("Asked by mail")
    console.press("Dry run")
    expect(console.main.get_by_role("listitem")).to_have_text(["1 message", "1 memory"])


def said(api):
    return [item["message"]["content"] for item in api.get_messages(actor_id="u", session_id="s")["messages"]]


def test_erasing_follows_a_dry_run_and_is_logged(console, live, dry_run):
    assert said(live) == ["My code is 4815", "I like tea"]
    console.press("Erase for good")
    expect(console.main).to_contain_text("Erased 1 message, 1 memory.")
    assert said(live) == ["[erased]", "I like tea"]
    console.main.get_by_role("link", name="Deletion log").click()
    expect(console.main.get_by_role("table")).to_contain_text("Asked by mail")


def test_an_edit_withdraws_the_dry_run_even_while_it_is_on_its_way(console, dry_run):
    confirm = console.main.get_by_role("button", name="Erase for good")
    console.main.get_by_label("Text", exact=True).fill("tea")
    expect(confirm).to_have_count(0)
    release = console.hold("delete")
    console.press("Dry run")
    console.main.get_by_label("What to erase").select_option("Everything")
    release()
    expect(confirm).to_have_count(0)


def test_nothing_is_erased_if_more_matches_than_the_dry_run_showed(console, live, dry_run):
    live.remember("u", "Again, 4815", session_id="s")
    console.press("Erase for good")
    expect(console.main).to_contain_text("The data changed after the dry run")
    expect(console.main.get_by_role("listitem")).to_have_text(["2 messages", "2 memories"])
    assert "[erased]" not in said(live)


def test_the_profile_page_shows_the_standing_picture(console, live):
    live.remember("u", "The bus was slow. I'm severely allergic to cashews.")
    console.open(live, "profile", actor="u")
    expect(console.main.get_by_role("table")).to_contain_text("I'm severely allergic to cashews.")
    expect(console.main).not_to_contain_text("The bus was slow")
