"""The views that show what is remembered."""

import re
import threading
import uuid
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.facts import fact, says

MAYA = "maya-example"


def test_a_search_explains_its_scores_and_leads_to_the_source_turn(console, story):
    console.open(story, "search")
    console.main.get_by_role("link", name=MAYA).click()
    console.main.get_by_label("Question").fill("What is the hotel reference?")
    console.main.get_by_label("Kind").select_option("Turns")
    console.press("Search")

    best = story.search(actor_id=MAYA, query="What is the hotel reference?", kinds=["turn"], explain=True)["results"][0]
    row = console.main.locator("li:has(.score)").first
    expect(row).to_contain_text(best["content"])
    expect(row.locator(".total")).to_contain_text(f"{best['score']:.3f}")
    shares = sorted((abs(share) for share in best["explain"].values() if share), reverse=True)
    expect(row.locator(".share:not(.total) rect")).to_have_count(len(shares))
    widths = [bar.bounding_box()["width"] for bar in row.locator(".share:not(.total) rect").all()[:2]]
    assert widths[1] / widths[0] == pytest.approx(shares[1] / shares[0], abs=0.02)

    row.get_by_text("Score", exact=True).click()
    expect(row.get_by_text("from 0 to 1")).to_be_visible()

    row.get_by_role("link", name="Source turn").click()
    source = console.main.locator("[aria-current]")
    expect(source).to_contain_text("GH-48213")
    expect(source).to_be_focused()
    expect(source).to_be_in_viewport()
    console.page.go_back()
    expect(console.main.get_by_label("Question")).to_have_value("What is the hotel reference?")


def test_a_search_can_be_narrowed_and_set_in_the_past(console, story):
    facts = story.list_memories(actor_id=MAYA, kinds=["fact"], include_history=True)["memories"]
    moved = next(fact["valid_from"] for fact in facts if "Porto" in fact["content"])
    console.open(story, "search", actor=MAYA, query="Where does Maya live?", kind="fact")
    expect(console.main.locator(".stored").first).to_have_text("Maya lives in Ghent.")
    console.main.get_by_text("More options").click()
    console.main.get_by_label("As of").fill(moved[:10])
    console.main.get_by_label("Metadata filter").fill('{"topic": "personal"}')
    console.press("Search")
    expect(console.main.locator(".stored").first).to_have_text("Maya lives in Porto.")
    console.main.get_by_label("Question").fill("")
    console.press("Search")
    expect(console.main).to_contain_text("What held on that day")
    expect(console.main.locator(".stored").filter(has_text=re.compile("lives in|oysters"))).to_have_text(
        ["Maya lives in Porto."]
    )
    console.main.get_by_label("Question").fill("Where does Maya live?")
    console.main.get_by_label("Session").fill("trip-to-ghent")
    console.press("Search")
    expect(console.main).to_contain_text("No memories found")


def test_a_negative_share_is_drawn_the_other_way_and_never_folded(console, story):
    def penalise(route):
        answer = route.fetch().json()
        answer["results"][0]["explain"] = dict.fromkeys("abcde", 0.2) | {"a_penalty": -0.1}
        route.fulfill(json=answer)

    console.page.route("**/v1/search", penalise)
    console.open(story, "search", actor=MAYA, query="dog")
    shares = console.main.locator(".score").first.locator(".share:not(.total)")
    penalty = shares.filter(has_text="A penalty")
    expect(penalty).to_be_visible()
    expect(penalty).to_contain_text("−0.100")
    against, towards = penalty.locator("rect").bounding_box(), shares.first.locator("rect").bounding_box()
    assert against["x"] + against["width"] == pytest.approx(towards["x"], abs=1)


def test_a_retracted_statement_is_told_from_an_outdated_one(console, story):
    console.open(story, "search", actor=MAYA, session="getting-started", kind="turn")
    rows = console.main.get_by_role("listitem")
    expect(rows.filter(has_text="I live in Lisbon").locator(".badge")).to_have_text(["User", "Outdated"])
    expect(rows.filter(has_text="loves oysters").locator(".badge")).to_contain_text(["Retracted"])
    expect(rows.filter(has_text="loves oysters").locator("mark")).to_contain_text("loves oysters")


def test_a_tools_result_is_found_with_its_name_and_marked_at_its_source(console, story):
    console.open(story, "search", actor="theo-sample", query="EX-903")
    row = console.main.get_by_role("listitem").filter(has_text="18204")
    expect(row).to_contain_text("Toolrun_export")
    row.get_by_role("link", name="Source turn").click()
    expect(console.main.locator("[aria-current] mark", has_text="EX-903")).to_be_visible()


def test_a_search_across_actors_leads_to_each_ones_conversation(console, story):
    console.open(story, "all", actor=MAYA)
    console.main.get_by_label("Question").fill("celíaca")
    console.press("Search")
    row = console.main.get_by_role("listitem").filter(has_text="Soy celíaca")
    expect(row).to_contain_text("of lucia-ejemplo")
    row.get_by_role("link", name="Source turn").click()
    expect(console.main.get_by_role("heading", level=1)).to_have_text("primer-contacto")


def test_facts_stand_with_those_they_superseded(console, story):
    console.open(story, "facts", actor=MAYA)
    chain = console.main.get_by_role("listitem").filter(has_text="Porto")
    expect(chain.locator(".stored")).to_have_text([f"Maya lives in {city}." for city in ("Ghent", "Porto", "Lisbon")])
    expect(chain.locator(".badge")).to_have_text(["Current", "Home", "Superseded", "Home", "Superseded", "Home"])
    expect(console.main.locator(".fact", has_text="an interview").locator(".badge")).to_have_text(["Lapsed", "Plan"])
    expect(console.main.locator(".fact", has_text="GH-48213")).to_contain_text("About the assistant")
    ghent, porto, lisbon = (span.bounding_box() for span in chain.locator("rect").all())
    assert lisbon["x"] + lisbon["width"] == pytest.approx(porto["x"], abs=1)
    assert porto["x"] + porto["width"] == pytest.approx(ghent["x"], abs=1)


def test_the_totals_count_facts_that_are_not_loaded_and_a_vague_date_stays_vague(console, live):
    added = live.remember("u", "I have much to tell", occurred_at="2025-01-01")
    record = {"version": 1, "type": "fact", "actor_id": "u", "event_id": added["event_id"]}
    record |= dict.fromkeys(("occurred_at", "valid_from", "created_at"), "2025-01-01")
    record["source_message_ids"] = added["message_ids"]
    ended = {"valid_to": "2025-02-01"}
    # The first of March, at midnight two hours east of UTC.
    in_march = dict.fromkeys(("occurred_at", "valid_from"), "2025-02-28T22:00:00Z") | {"date_precision": "month"}
    kinds = [ended] * 3 + [{}] * 201 + [in_march]
    live.restore(records=[record | {"id": str(uuid.uuid4()), "content": str(n)} | kind for n, kind in enumerate(kinds)])
    console.open(live, "facts", actor="u")
    expect(console.main).to_contain_text("202 current facts, 3 past. The newest 200 are shown.")
    expect(console.main).to_contain_text("Since Mar 2025")


def test_a_rebuild_is_started_and_shows_its_progress_until_it_ends(console, live, model):
    api = live.new_namespace(model_spec={"embedding": model.name})
    api.remember("u", "I live in Porto")
    may_answer = threading.Event()
    model.default = lambda request: may_answer.wait(30)
    console.open(api, "events")
    console.press("Rebuild the index")
    console.press("Rebuild", console.dialog)
    rebuild = console.main.get_by_role("region", name="Rebuild")
    expect(rebuild).to_contain_text("0 of 1 passage")
    may_answer.set()
    expect(rebuild).to_have_count(0)


def test_dropped_facts_are_explained_and_their_tokens_are_charted(console, live, model):
    model.default = says(fact("The user lives in Porto"), fact("The user owns a yacht", quote="my yacht"))
    api = live.new_namespace(model_spec={"llm": model.name}, limits={"tokens_per_day": 5000})
    api.remember("u", "I live in Porto")
    console.open(api, "events")
    expect(console.main).to_contain_text("Dropped 1 fact: the model quoted no words of the user")

    def with_yesterday(route):
        (today,) = route.fetch().json()["usage"]
        day = date.fromisoformat(today["day"]) - timedelta(days=1)
        route.fulfill(json={"usage": [today | {"day": str(day), "input_tokens": 460}, today]})

    console.page.route("**/v1/usage", with_yesterday)
    console.visit("usage")
    console.main.get_by_role("link", name="Last 7 days").click()
    chart = console.main.get_by_role("region", name="Tokens by day")
    expect(chart).to_contain_text("600 tokens in 7 days. 120 today. The daily limit is 5,000.")
    heights = chart.locator("rect.teal").evaluate_all("bars => bars.map(bar => bar.getAttribute('height'))")
    assert heights == ["0.00%"] * 5 + ["100.00%", "25.00%"]


def test_usage_is_shown_for_any_range_of_days(console, story):
    days = sorted({row["day"] for row in story.usage()["usage"]})[-14:-7]
    rows = story.usage(since=days[0], until=days[-1])["usage"]
    tokens = sum(row["input_tokens"] + row["output_tokens"] for row in rows)
    console.open(story, "usage")
    for (first, last), words in {(0, -1): f"{tokens:,} tokens in 7 days.", (-1, 0): "From is later than To"}.items():
        console.main.get_by_label("From").fill(days[first])
        console.main.get_by_label("To", exact=True).fill(days[last])
        console.press("Show")
        expect(console.main).to_contain_text(words)
