"""Turns as a chat, and keeping one's place in long lists."""

from playwright.sync_api import expect

from tests.support.api import assistant, user

MAYA = "maya-example"


def test_a_session_folds_its_calls_and_shows_its_summary_and_handoff(console, story):
    console.open(story, "sessions", actor=MAYA)
    console.main.get_by_role("link", name="trip-to-ghent").click()

    compacted = console.main.get_by_role("region", name="Compacted messages")
    expect(compacted.get_by_role("article")).to_have_count(9)
    expect(compacted).to_contain_text("is afraid of flying")
    expect(console.main.get_by_role("region", name="Handoff")).to_contain_text("Ask how the interview went")
    result = console.main.locator("details", has_text="price_eur").first
    expect(result.locator("summary")).to_contain_text("search_trains")
    expect(result.locator("pre")).to_be_hidden()
    result.locator("summary").click()
    expect(result.locator("pre")).to_be_visible()


def test_responses_items_and_turns_outside_a_history_can_be_read(console, live):
    items = [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Thinking it over"}]},
        {"type": "function_call", "call_id": "c", "name": "weather", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c", "output": "Sunny"},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Take a hat"}]},
    ]
    cleared = live.add(actor_id="u", session_id="s", turns=[user("Said before the clear")])["message_ids"][0]
    live.session_clear(actor_id="u", session_id="s")
    live.add(actor_id="u", session_id="s", turns=items)
    alone = live.add(actor_id="u", turns=[user("Said in no session")])["message_ids"][0]

    console.open(live, "conversation", actor="u", message=cleared)
    texts = ["Said before the clear", "Thinking it over", "weather", "weatherSunny", "Take a hat"]
    expect(console.main.get_by_role("article")).to_contain_text(texts)
    console.visit("conversation", actor="u", message=alone)
    expect(console.main.locator("[aria-current]")).to_contain_text("Said in no session")


def test_long_lists_and_sessions_come_a_page_at_a_time_and_keep_their_place(console, live):
    added = live.add(actor_id="u", session_id="s", turns=[user(f"Turn {n}.") for n in range(1, 121)], remember=False)
    session = {"version": 1, "type": "session", "actor_id": "v", "started_at": "2025-01-01"}
    times = {n: f"2025-01-01T00:{n // 60:02}:{n % 60:02}Z" for n in range(1, 121)}
    live.restore(records=[session | {"session_id": str(n), "updated_at": time} for n, time in times.items()])

    def expect_turns(numbers):
        expect(console.main.locator(".stored")).to_have_text([f"Turn {number}." for number in numbers])

    for step, numbers in [
        (lambda: console.open(live, "sessions", actor="v"), range(120, 70, -1)),
        (lambda: console.press("Next"), range(70, 20, -1)),
        (lambda: console.press("Next"), range(20, 0, -1)),
        (console.page.reload, range(20, 0, -1)),
        (lambda: console.press("Previous"), range(70, 20, -1)),
        (console.page.go_back, range(20, 0, -1)),
    ]:
        step()
        expect(console.main.locator("[data-title=Session]")).to_have_text(list(map(str, numbers)))

    console.visit("conversation", actor="u", message=added["message_ids"][59])
    expect_turns(range(50, 100))
    steps = {"Later": range(100, 121), "First": range(1, 51), "Latest": range(71, 121), "Earlier": range(21, 71)}
    for step, numbers in steps.items():
        console.press(step)
        expect_turns(numbers)
    console.main.get_by_label("Go to message").fill("111")
    console.page.keyboard.press("Enter")
    expect_turns(range(101, 121))
    expect(console.main.get_by_role("button", name="Later")).to_be_disabled()
    expect(console.main.locator("[aria-current]")).to_contain_text("Turn 111.")

    console.page.reload()
    expect(console.main.locator("[aria-current]")).to_contain_text("Turn 111.")
    console.page.go_back()
    expect_turns(range(21, 71))
    console.main.get_by_role("link", name="#30", exact=True).click()
    expect(console.main.locator("[aria-current]")).to_contain_text("Turn 30.")

    console.main.get_by_label("Go to message").fill("121")
    console.page.keyboard.press("Enter")
    expect(console.main).to_contain_text("There is no message #121, so #120 is marked.")
    console.press("First")
    expect_turns(range(1, 51))
    console.press("Latest")
    expect(console.main.locator("[aria-current]", has_text="Turn 120.")).to_be_in_viewport()


def test_a_result_from_the_end_of_a_long_turn_is_shown_and_marked(console, live):
    passage = "The spare key is under the blue flowerpot."
    live.remember("u", "It rained all day and all night. " * 60 + passage, session_id="s")
    console.open(live, "search", actor="u", query="Where is the spare key?")
    console.main.get_by_role("link", name="Source turn").click()
    expect(console.main.locator("mark")).to_have_text(passage)
    expect(console.main.locator("mark")).to_be_in_viewport()
    assert "flowerpot" not in console.page.url
    console.main.get_by_role("button", name="earlier characters").click()
    expect(console.main.locator(".bubble")).to_have_text("It rained all day and all night. " * 60 + passage)


def test_every_vendors_turns_read_as_a_chat(console, live):
    found = {"type": "search_result", "title": "Policy", "source": "s", "content": [{"type": "text", "text": "Soon"}]}
    denied = {"type": "tool-pay", "toolCallId": "c", "input": {}, "state": "output-denied"}
    turns = [
        user([{"guardContent": {"text": {"text": "Is it safe?"}}}]),
        assistant([{"citationsContent": {"content": [{"text": "It is."}], "citations": []}}]),
        user([found]),
        {"role": "assistant", "parts": [denied, {"type": "source-url", "url": "atlas.example", "title": "Atlas"}]},
        assistant([{"type": "tool-approval-request", "approvalId": "a", "toolCallId": "c"}]),
    ]
    live.add(actor_id="u", session_id="s", turns=turns, remember=False)
    console.open(live, "conversation", actor="u", session="s")
    parts = ["Is it safe?", "It is.", "AttachmentPolicySoon", "Callpay{}", "DeniedpayThe call was denied."]
    parts += ["SourceAtlasatlas.example", "ApprovalpayRequested"]
    expect(console.main.locator(".bubble, summary")).to_have_text(parts)
    console.press("JSON", console.main.get_by_role("article").first)
    expect(console.main.locator(".source")).to_contain_text("guardContent")
