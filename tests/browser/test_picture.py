"""The standing picture, and putting it right."""

from playwright.sync_api import expect


def picture(api):
    return {statement["content"] for statement in api.get_standing(actor_id="u")["statements"]}


def test_a_line_is_retracted_reworded_added_and_taken_out_while_the_allergy_stays(console, live):
    allergy, missed = "I'm allergic to peanuts.", "The bus was slow."
    said = ["I'm vegetarian.", allergy, "I live at 12 Elm Street."]
    live.remember("u", " ".join([*said, missed]), session_id="s")
    # Pinned, so that the test does not rest on what the built-in model makes of each new wording.
    (turn,) = live.list_memories(actor_id="u")["memories"]
    for sentence in said:
        live.update_memory(actor_id="u", id=turn["id"], quote=sentence, standing=True)
    console.open(live, "profile", actor="u")
    rows, lines = console.main.get_by_role("row"), console.main.get_by_role("table").locator(".stored")

    console.press("Retract", rows.filter(has_text="vegetarian"))
    console.press("Retract", console.dialog)
    expect(lines).to_have_count(2)
    console.press("Reword", rows.filter(has_text="Elm"))
    console.dialog.get_by_label("Right wording").fill("I live at 14 Elm Street.")
    console.press("Save", console.dialog)
    expect(lines.filter(has_text="14 Elm")).to_have_count(1)
    console.main.get_by_label("Is a line missing?").fill("bus")
    console.press("Find")
    console.press("Add to the picture")
    expect(console.dialog.get_by_label("Words to add")).to_have_value(missed)
    console.press("Add", console.dialog)
    expect(lines).to_have_count(3)
    assert picture(live) == {allergy, missed, "I live at 14 Elm Street."}

    console.press("Take out", rows.filter(has_text="Elm"))
    console.press("Take out", console.dialog)
    expect(lines).to_have_count(2)
    assert picture(live) == {allergy, missed}
    rows.filter(has_text="peanuts").get_by_role("link", name="Source turn").click()
    expect(console.main.locator("mark")).to_have_text(allergy)
    expect(console.main).not_to_contain_text("Sample data.")


def test_the_picture_marks_facts_and_what_no_longer_holds(console, story):
    console.open(story, "profile", actor="maya-example")
    rows = console.main.get_by_role("row")
    expect(rows.filter(has_text="vegetarian for years")).to_contain_text("Outdated since")
    fact = rows.filter(has_text="Maya has a severe peanut allergy")
    expect(fact.locator(".badge")).to_have_text(["Health", "Fact"])
    fact.get_by_role("link", name="Source turn").click()
    expect(console.main.locator("[aria-current]")).to_contain_text("I'm allergic to peanuts")
    expect(console.main).to_contain_text("Sample data.")

    # Such a link can outlast its fact's time.
    facts = story.list_memories(actor_id="maya-example", kinds=["fact"], include_history=True)["memories"]
    ended = next(each["id"] for each in facts if "Porto" in each["content"])
    console.visit("conversation", actor="maya-example", memory=ended)
    expect(console.main.locator("[aria-current]")).to_contain_text("I moved to Porto")
