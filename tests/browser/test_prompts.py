"""The prompt behind a reply, previews, and why a statement was not in one."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import assistant, user

MAYA, THEO = "maya-example", "theo-sample"
SESSION = {"actor_id": "u", "session_id": "s"}


def verdict_on(console, words):
    console.main.get_by_label("Look for a statement").fill(words)
    console.page.keyboard.press("Enter")
    return console.main.get_by_role("region", name="Statement").get_by_role("listitem").filter(has_text=words).first


def test_a_reply_leads_to_its_prompt_which_says_why_a_statement_was_left_out(console, story):
    console.open(story, "conversation", actor=THEO, session="double-charge")
    console.main.get_by_role("article").filter(has_text="no purchase order").get_by_role("link", name="Prompt").click()
    expect(console.main).to_contain_text("agent_id: support")
    expect(verdict_on(console, "PO-7731")).to_contain_text(
        "Left outThe call used only the memories of the agent support."
    )
    expect(console.main).to_contain_text("The prompt lacks 1 memory with these words.")
    expect(verdict_on(console, "charged twice")).to_contain_text("In the prompt")
    expect(console.main.locator("mark").first).to_be_visible()

    console.main.get_by_role("link", name="Preview these settings now").click()
    expect(console.main.get_by_label("Agent")).to_have_value("support")
    expect(console.main.get_by_label("Format")).to_have_value("bedrock")


def test_a_step_of_a_tool_loop_shows_only_its_call_and_result_as_new(console, story):
    console.open(story, "prompt", actor=THEO, session="failed-export", seq=7)
    new = console.main.get_by_role("region", name="New messages").get_by_role("article")
    expect(new).to_contain_text(["read_log", "the storage key expired"])
    expect(new).to_have_count(2)
    expect(console.main).to_contain_text("4 messages that the prompt before had too")
    expect(verdict_on(console, "key expired on")).to_contain_text(re.compile("Toolread_log.*In the prompt", re.DOTALL))
    expect(verdict_on(console, "18204")).to_contain_text("It was stored only after")
    console.main.get_by_text("As JSON").click()
    expect(console.main.locator(".source")).to_contain_text('"role": "user"')


def test_a_past_prompt_lacks_what_a_preview_now_has(console, live):
    live.context(**SESSION, turns=[user("What is the code of my bike lock?")], max_tokens=2000)
    live.add(**SESSION, turns=[assistant("I do not know."), user("Think."), assistant("I cannot.")])
    live.remember("u", "The code of my bike lock is 4417.")
    console.open(live, "prompt", actor="u", session="s", seq=2)
    expect(verdict_on(console, "4417")).to_contain_text("It was stored only after this prompt was made.")
    console.visit("context", actor="u", query="What is the code of my bike lock?", budget=2000, find="4417")
    expect(console.main.get_by_role("region", name="Statement")).to_contain_text("In the prompt")
    console.visit("prompt", actor="u", session="s", seq=4)
    expect(console.main).to_contain_text("No prompt was recorded for this reply")


def test_each_setting_that_kept_a_statement_out_is_named(console, story):
    asked = {"actor": MAYA, "query": "Which vet did I use?", "budget": 2000, "find": "Paper Moon Vets is eight"}
    console.open(story, "context", actor=MAYA)
    for setting, words in [
        ({"strategy": "hierarchical"}, "The strategy hierarchical recalls nothing."),
        ({"memory": 0}, "no tokens for memories"),
        ({"kind": "document,fact"}, "no memories of the kind turn"),
        ({"filter": '{"topic": "food"}'}, "does not pass the call's filter"),
    ]:
        console.visit("context", **asked, **setting)
        expect(console.main.locator(".verdict").first).to_contain_text(words)


def test_a_near_miss_is_listed_with_its_cause(console, story):
    (vet,) = [one for one in story.list_memories(actor_id=MAYA, limit=200)["memories"] if "eight min" in one["content"]]
    miss = {"memory_id": vet["id"], "actor_id": MAYA, "text": vet["content"], "score": 0.25, "cause": "no_room"}
    nothing_else = {"left_out": [miss], "reasons": [], "messages": []}
    console.page.route("**/v1/context", lambda route: route.fulfill(json=route.fetch().json() | nothing_else))
    console.open(story, "context", actor=MAYA, query="Hello", budget=2000, find="eight minutes away")
    expect(console.main.locator(".verdict").first).to_contain_text("There was no room for it. Its score was 0.250.")
    console.main.get_by_text("1 near miss").click()
    expect(console.main.get_by_role("table")).to_contain_text(vet["content"])


def test_a_preview_sends_its_fields_and_shows_where_the_tokens_go(console, story):
    console.open(story, "context", actor=MAYA, session="trip-to-ghent")
    console.main.get_by_text("More options").click()
    console.main.get_by_label("Kind").select_option("Turns and facts")
    typed = {"Tokens": "700", "Agent": "concierge", "Metadata filter": '{"topic": "x"}', "Tokens for memories": "90"}
    for label, value in typed.items():
        console.main.get_by_label(label, exact=True).fill(value)
    with console.page.expect_response("**/v1/context") as called:
        console.press("Preview")

    sent, answer = called.value.request.post_data_json, called.value.json()
    narrowing = {"agent_id": "concierge", "kinds": ["fact", "turn"], "filter": {"topic": "x"}, "memory_tokens": 90}
    assert sent.items() >= (narrowing | {"preview": True}).items()
    usage = console.main.get_by_role("region", name="Token usage")
    expect(usage).to_contain_text(f"{answer['usage']['total']} of 700 tokens")
    expect(console.main.get_by_role("article")).to_have_count(len(answer["messages"]))
    drawn = usage.locator("rect.blue").bounding_box()["width"] / usage.locator("svg").bounding_box()["width"]
    assert drawn == pytest.approx(answer["usage"]["recent"] / 700, abs=0.01)


def test_a_reason_shows_only_what_was_quoted_and_its_link_marks_that(console, live):
    live.remember("u", "The bus was slow. I'm vegetarian, and I'm allergic to peanuts.", session_id="old")
    (turn,) = live.list_memories(actor_id="u")["memories"]
    live.update_memory(actor_id="u", id=turn["id"], quote="I'm vegetarian", retract=True)
    console.open(live, "context", actor="u", query="What am I allergic to?", budget=2000, format="anthropic")
    console.main.get_by_text("and why each is there").click()
    table = console.main.get_by_role("table").first
    expect(table.locator(".stored")).to_contain_text("allergic to peanuts")
    expect(table).not_to_contain_text("vegetarian")
    table.get_by_role("link", name="Source turn").click()
    expect(console.main.locator("mark").last).to_have_text(re.compile(r"^(and )?I'm allergic to peanuts\.?$"))
    expect(console.main.locator("mark", has_text="vegetarian")).to_have_count(0)
    console.visit("context", actor="u", query="What may I eat?", budget=2000, find="vegetarian")
    expect(console.main.locator(".verdict")).to_contain_text("These words have been retracted or reworded")


def test_a_mistyped_session_or_actor_gets_a_notice(console, story):
    notices = console.main.locator(".notice")
    console.open(story, "context", actor=MAYA, session="trip-to-gent", budget=500, include=f"{THEO}, teem")
    expect(notices).to_contain_text(["There is no session trip-to-gent", "Nothing is stored for teem"])
    expect(notices.filter(has_text="Nothing is stored")).to_have_count(1)
    console.visit("facts", actor="Maya-example")
    expect(notices).to_contain_text("Nothing is stored for Maya-example")
