"""Empty states, the keyboard, a phone and dark mode."""

import re

from playwright.sync_api import expect

from tests.support.api import assistant, user

EMPTY = {
    "search": "No memories",
    "sessions": "No sessions",
    "conversation": "Not found",
    "facts": "No facts",
    "profile": "The profile is empty",
    "documents": "No documents",
    "document": "Not found",
    "usage": "No usage",
    "context": "The context is empty",
    "prompt": "No prompt was recorded",
    "all": "Ask a question",
    "events": "No events",
    "deletions": "No deletions",
    "actors": "No actors yet",
}


def test_every_view_says_when_it_has_nothing(console, live):
    console.open(live, "erase", actor="nobody")
    for view, message in EMPTY.items():
        console.visit(view, actor="nobody", session="none", seq=2, budget=100)
        expect(console.main).to_contain_text(message)


def test_the_keyboard_alone_gets_from_a_question_to_a_tool_call(console, story):
    page = console.page

    def tab_to(target):
        expect(target).to_be_attached()
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("Tab never got there")

    console.open(story, "search", actor="maya-example")
    tab_to(console.main.get_by_label("Question"))
    page.keyboard.type("GH-48213\n")
    expect(console.main).to_contain_text("best first")
    expect(console.main.get_by_label("Question")).to_be_focused()
    tab_to(console.main.get_by_role("link", name="Source turn").first)
    page.keyboard.press("Enter")
    call = console.main.locator("details", has_text="book_table").first
    tab_to(call.locator("summary"))
    page.keyboard.press("Enter")
    expect(call.locator("pre")).to_be_visible()


def test_no_view_is_wider_than_a_phone(console, live):
    long = "w" * 250
    result = {"role": "tool", "tool_call_id": "c", "content": long}
    live.context(actor_id=long, session_id=long, agent_id=long, turns=[user(long * 8, name=long[:60])], max_tokens=9000)
    live.remember(long, assistant(long), result, session_id=long)
    live.profile_set(actor_id=long, key=long, value={long: long})
    live.put_document(actor_id=long, document_id=long, title=long, text=long)
    console.page.set_viewport_size({"width": 360, "height": 700})
    console.open(live, "erase", actor=long)
    for view in [*EMPTY, "erase"]:
        console.visit(view, actor=long, session=long, query=long, find=long, id=long, seq=2, budget=9000)
        assert console.page.evaluate("document.documentElement.scrollWidth") <= 360, view


def test_dark_mode_follows_the_system(console, live):
    def is_dark(style):
        colour = console.page.evaluate(f"getComputedStyle(document.body).{style}")
        return max(map(int, re.findall(r"\d+", colour))) < 64

    console.open(live, "actors")
    assert (is_dark("backgroundColor"), is_dark("color")) == (False, True)
    console.page.emulate_media(color_scheme="dark")
    assert (is_dark("backgroundColor"), is_dark("color")) == (True, False)
