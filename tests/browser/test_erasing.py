"""Dry runs, erasing, and the deletion log."""

import pytest
from playwright.sync_api import expect

from tests.support.api import user

SMALL_PHONE = {"width": 360, "height": 400}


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
    expect(console.main.locator("mark")).to_have_text("4815")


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
    release = console.hold("get_messages")
    console.press("Dry run")
    console.main.get_by_label("What to erase").select_option("Everything")
    release()
    expect(confirm).to_have_count(0)


def test_nothing_is_erased_if_more_matches_than_the_dry_run_showed(console, live, dry_run):
    live.remember("u", "Again, 4815", session_id="s")
    console.page.set_viewport_size(SMALL_PHONE)
    console.main.get_by_role("button", name="Erase for good").evaluate("button => button.scrollIntoView()")
    console.press("Erase for good")
    expect(console.main.get_by_text("The data changed after the dry run")).to_be_in_viewport(ratio=1)
    expect(console.main.get_by_role("listitem")).to_have_text(["2 messages", "2 memories"])
    assert "[erased]" not in said(live)


def try_erasing(console, what, **fields):
    console.main.get_by_label("What to erase").select_option(what)
    for label, value in {"Reason": "Asked by mail", **fields}.items():
        console.main.get_by_label(label, exact=True).fill(value)
    console.press("Dry run")


def test_a_dry_runs_outcome_comes_into_view_on_a_phone_and_its_button_does_not(console, story):
    console.page.set_viewport_size(SMALL_PHONE)
    console.open(story, "erase", actor="maya-example")
    for what, fields, outcome in [
        ("Memories", {"Memory ids": "42"}, "is not an id"),
        ("Everything", {}, "4 sessions"),
    ]:
        console.main.get_by_label("What to erase").select_option(what)
        for label, value in {"Reason": "Asked by mail", **fields}.items():
            console.main.get_by_label(label).fill(value)
        console.main.get_by_role("button", name="Dry run").evaluate("button => button.scrollIntoView(false)")
        console.press("Dry run")
        expect(console.main.get_by_text(outcome)).to_be_in_viewport(ratio=1)
    confirm = console.main.get_by_role("button", name="Erase for good")
    expect(confirm).not_to_be_in_viewport()
    # A box that scrolls by itself would hide some, with no sign of it on a phone.
    assert console.main.get_by_role("article").last.bounding_box()["y"] < confirm.bounding_box()["y"]


def test_erase_opens_the_actor_that_was_typed_without_enter(console, live):
    console.open(live, "search", actor="ada")
    console.page.get_by_label("Actor", exact=True).fill("bob")
    expect(console.page.locator("main")).to_have_attribute("inert", "")
    # A tap on a phone need not take the focus from the field first.
    console.page.get_by_role("link", name="Erase").dispatch_event("click")
    expect(console.main).to_contain_text("Remove data of bob")
    console.page.get_by_label("Actor", exact=True).fill("cy")
    console.page.get_by_role("link", name="Erase").click()
    expect(console.main).to_contain_text("Remove data of cy")


def test_a_month_then_a_session_then_the_bare_id_are_erased_and_the_log_tells_them_apart(console, live):
    times = ["2025-05-31T23:59:59Z", "2025-06-01T00:00:00Z", "2025-06-30T23:59:59Z", "2025-07-01T00:00:00Z"]
    live.remember("u", *(user(time, occurred_at=time) for time in times), session_id="s")
    console.open(live, "erase", actor="u")
    try_erasing(console, "A period of time", From="2025-06-01", To="2025-06-30")
    expect(console.main).to_contain_text("starting on 1 Jun 2025, through 30 Jun 2025 (UTC). This cannot be undone.")
    console.press("Erase for good")
    expect(console.main).to_contain_text("Erased 2 messages")
    assert said(live) == [times[0], "[erased]", "[erased]", times[3]]

    try_erasing(console, "Everything", **{"Only in session": "s"})
    expect(console.main).to_contain_text(f"From u in {live.namespace}, only in session s.")
    console.press("Erase for good")
    expect(console.main).to_contain_text("1 session.")
    try_erasing(console, "Everything", **{"Only in session": ""})
    expect(console.main.get_by_role("listitem")).to_have_text(["The actor's id"])
    suggestions = console.page.locator("#actors option")
    expect(suggestions).to_have_count(1)
    console.press("Erase for good")
    console.main.get_by_role("link", name="Deletion log").click()
    assert live.list_actors()["actors"] == []
    june = "Messages from 1 Jun 2025, 00:00 and before 1 Jul 2025, 00:00"
    scopes = console.main.locator("[data-title=Erased]")
    expect(scopes).to_contain_text(["The whole actor", "Everything in one session", june])
    console.page.get_by_label("Actor", exact=True).focus()
    expect(suggestions).to_have_count(0)


def test_a_whole_actors_dry_run_names_its_documents_and_profile_entries(console, story):
    console.open(story, "erase", actor="maya-example")
    try_erasing(console, "Everything")
    shown = console.main.locator(".dry-run")
    expect(shown.get_by_role("listitem")).to_contain_text(["1 document", "4 profile entries"])
    expect(shown).to_contain_text("toneShort answers, no exclamation marks.")


def test_a_facts_dry_run_shows_its_text_its_source_and_the_actors_keys(console, story):
    key_id = story.create_key(role="read", actor_id="maya-example")["key_id"]
    console.open(story, "facts", actor="maya-example")
    console.main.locator(".fact", has_text="greyhound").get_by_role("link", name="Erase").click()
    console.main.get_by_label("Reason").fill("Asked by mail")
    console.press("Dry run")
    shown = console.main.locator(".dry-run")
    expect(shown.get_by_role("article")).to_contain_text(["I adopted a greyhound called Compass"])
    expect(shown).to_contain_text("Maya has a greyhound called Compass.")
    expect(shown).to_contain_text(key_id)
    console.main.get_by_label("Also erase the assistant's replies").check()
    console.press("Dry run")
    expect(shown).to_contain_text("Paper Moon Vets is eight minutes away")


def test_a_mistake_in_the_form_is_put_in_plain_words(console, live):
    console.open(live, "erase", actor="u")
    for what, fields, words in [
        ("Memories", {"Memory ids": "42"}, "“42” is not an id"),
        ("By metadata", {"Filter": "{topic: x}"}, "with double quotes"),
        ("By metadata", {"Filter": "{}"}, "The filter: must not be empty"),
        ("A period of time", {}, "Choose a day"),
        ("A period of time", {"From": "2025-07-01", "To": "2025-06-01"}, "From is later than To"),
    ]:
        try_erasing(console, what, **fields)
        expect(console.main.get_by_role("alert")).to_contain_text(words)
        expect(console.main.get_by_role("button", name="Try again")).to_have_count(0)
