"""The profile's entries."""

from playwright.sync_api import expect


def entries(api, **fields):
    return api.profile_get(actor_id="u", **fields)["entries"]


def test_profile_entries_can_be_added_and_deleted(console, live):
    console.open(live, "profile", actor="u")
    console.press("Add an entry")
    console.dialog.get_by_label("Key").fill("pets")
    console.dialog.get_by_label("Value").fill('["dog"')
    console.dialog.get_by_label("Format").select_option("JSON")
    console.press("Save", console.dialog)
    expect(console.dialog.get_by_role("alert")).to_contain_text("Check its quotes and brackets")
    console.dialog.get_by_label("Value").fill('["dog"]')
    console.press("Save", console.dialog)
    expect(console.main.get_by_role("table")).to_contain_text("dog")
    assert entries(live)[0]["value"] == ["dog"]

    console.press("Delete")
    console.press("Delete", console.dialog)
    expect(console.main).to_contain_text("The profile is empty")


def test_a_blank_key_is_refused_and_ids_are_trimmed(console, live):
    live.profile_set(actor_id="u", session_id="trip", key="city", value="Ghent")
    console.open(live, "profile", actor="u")
    console.press("Add an entry")
    key = console.dialog.get_by_label("Key")
    key.fill("   ")
    console.press("Save", console.dialog)
    expect(key).to_have_js_property("validity.valueMissing", True)
    key.fill(" mood ")
    console.dialog.get_by_label("Only in session").fill("trip ")
    console.press("Save", console.dialog)
    expect(console.main.locator("[data-title=Key] .name")).to_have_text(["city", "mood"])
    assert live.profile_get(actor_id="u", include_sessions=True)["session_ids"] == ["trip"]


def test_saving_an_entry_keeps_its_exact_value_its_session_and_its_expiry(console, live):
    values = {"digits": "007", "id": {"n": 12345678901234567890}, "lines": "\na\r\nb", "none": None}
    for key, value in values.items():
        live.profile_set(actor_id="u", session_id="s", key=key, value=value, ttl_seconds=3600)
    before = entries(live, session_id="s")
    console.open(live, "profile", actor="u", session="s")
    for row in range(1, len(values) + 1):
        console.press("Edit", console.main.get_by_role("row").nth(row))
        console.press("Save", console.dialog)
        expect(console.main.get_by_role("row").nth(row)).to_contain_text("Version 2")

    for old, new in zip(before, entries(live, session_id="s"), strict=True):
        assert (new["value"], new["session_id"], new["expires_at"]) == (old["value"], "s", old["expires_at"])


def test_an_expiry_is_set_and_cleared_whatever_the_browsers_clock_says(console, live):
    console.open(live, "profile", actor="u")
    console.page.evaluate("window.now = Date.now; Date.now = () => 0")
    console.press("Add an entry")
    console.dialog.get_by_label("Key").fill("mood")
    console.dialog.get_by_label("Only in session").fill("trip")
    console.dialog.get_by_label("Expires").fill("2020-01-01T10:30")
    console.press("Save", console.dialog)
    expect(console.dialog.get_by_role("alert")).to_have_text("The expiry: must be in the future")
    console.dialog.get_by_label("Expires").fill("2999-01-01T10:30")
    console.press("Save", console.dialog)
    expect(console.main.get_by_role("table")).to_contain_text("This session")
    assert entries(live, session_id="trip")[0]["expires_at"] == "2999-01-01T10:30:00Z"

    console.page.evaluate("Date.now = window.now")
    console.main.get_by_role("link", name="The actor's own").click()
    expect(console.main).to_contain_text("The profile is empty")
    console.main.get_by_role("link", name="With session trip").click()
    console.press("Edit")
    expect(console.dialog).to_contain_text("mood of u, only in session trip")
    console.press("Never expire", console.dialog)
    console.press("Save", console.dialog)
    expect(console.main.get_by_role("table")).to_contain_text("Version 2")
    assert entries(live, session_id="trip")[0]["expires_at"] is None


def test_a_conflict_shows_the_new_value_and_lets_the_person_choose(console, live):
    def edit_while_the_agent_writes(theirs):
        console.press("Edit")
        console.dialog.get_by_label("Value").fill("Ghent")
        live.profile_set(actor_id="u", key="city", value=theirs)
        console.press("Save", console.dialog)
        expect(console.dialog.locator(".stored")).to_have_text([theirs, "Ghent"])

    live.profile_set(actor_id="u", key="city", value="Lisbon")
    console.open(live, "profile", actor="u")
    edit_while_the_agent_writes("Porto")
    console.press("Keep what is stored", console.dialog)
    expect(console.main.get_by_role("table")).to_contain_text("Porto")
    edit_while_the_agent_writes("Faro")
    console.press("Save mine", console.dialog)
    expect(console.main.get_by_role("table")).to_contain_text("Ghent")

    console.press("Delete")
    live.profile_set(actor_id="u", key="city", value="Braga")
    console.press("Delete", console.dialog)
    expect(console.dialog.filter(has_text="Braga")).to_contain_text("it was not deleted")
    assert entries(live)[0]["value"] == "Braga"
    console.press("Delete", console.dialog)
    expect(console.main).to_contain_text("The profile is empty")
