"""Stored text, keys, roles and late answers."""

import re

import pytest
from playwright.sync_api import Error, expect

from tests.support.api import assistant, user
from tests.support.facts import restate

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
ODD_ID = f"{MARKUP}?#&/é"
CHANGES = re.compile("Erase|Reword|Retract|Take out|Find|Edit|Delete|Add a|Retry|Rebuild")


def test_markup_is_shown_as_text_in_every_view(console, live, model):
    model.default = restate
    api = live.new_namespace(model_spec={"llm": model.name})
    call = {"id": "c", "type": "function", "function": {"name": MARKUP, "arguments": MARKUP}}
    image = {"type": "image_url", "image_url": {"url": f"{console.url}/picture.png"}}
    api.remember(
        ODD_ID,
        assistant(None, tool_calls=[call]),
        {"role": "tool", "tool_call_id": "c", "content": MARKUP},
        user([{"type": "text", "text": f"My favourite page holds {MARKUP}"}, image], name=MARKUP),
        session_id=ODD_ID,
        agent_id=MARKUP,
    )
    api.profile_set(actor_id=ODD_ID, key=MARKUP, value=MARKUP)
    api.put_document(actor_id=ODD_ID, document_id=MARKUP, title=MARKUP, text=MARKUP)
    api.session_end(actor_id=ODD_ID, session_id=ODD_ID, notes=MARKUP)
    api.delete(actor_id=ODD_ID, selector={"contains": "nothing like it"}, reason=MARKUP)

    console.open(api, "actors")
    console.main.get_by_role("link", name=ODD_ID).click()
    expect(console.page.get_by_label("Actor", exact=True)).to_have_value(ODD_ID)
    of_the_actor = ("sessions", "search", "conversation", "facts", "profile", "documents", "document", "context")
    for view in (*of_the_actor, "all", "events", "deletions"):
        console.visit(view, actor=ODD_ID, session=ODD_ID, query=MARKUP, find=MARKUP, id=MARKUP, budget=2000)
        expect(console.main.locator(".card:visible", has_text=MARKUP).first).to_be_visible()
        expect(console.main.locator("script, img, [style]")).to_have_count(0)


def test_the_browser_refuses_to_turn_a_string_into_markup(console, live):
    console.open(live, "actors")
    with pytest.raises(Error, match="TrustedHTML"):
        console.page.evaluate("document.body.innerHTML = '<b>bold</b>'")


def test_the_key_stays_in_its_tab_until_sign_out(console, live):
    console.open(live, "actors")
    page = console.page
    page.reload()
    expect(console.main).to_contain_text("No actors yet")
    assert live.key not in page.url + page.content()
    assert page.context.storage_state() == {"cookies": [], "origins": []}

    console.press("Sign out", page)
    expect(page.get_by_label("API key")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0
    page.get_by_label("API key").fill("not-a-key")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("This key was refused")


def test_a_read_only_key_sees_no_control_that_it_cannot_use(console, story):
    console.open(story.with_key("read"), "erase")
    expect(console.main).to_contain_text("Erase needs a key that can write.")
    console.main.get_by_role("link", name="Go on with this key").click()
    console.main.get_by_label("Actor id").fill("maya-example")
    console.press("Open")
    links = console.page.get_by_role("navigation", name="Views").get_by_role("link")
    expect(links).to_have_text(["Search", "Sessions", "Facts", "Profile", "Documents", "Context", "Events"])
    for view in ("conversation", "search", "facts", "profile", "documents", "document", "events"):
        console.visit(view, actor="maya-example", session="trip-to-ghent", id="compass-care")
        expect(console.main.locator(".card").first).to_be_visible()
        expect(console.main.locator("a, button").filter(has_text=CHANGES)).to_have_count(0)
        expect(console.main.get_by_role("alert")).to_have_count(0)


def test_a_bound_key_says_when_a_link_is_for_someone_else(console, story):
    bound = story.with_key("write", actor_id="theo-sample")
    console.open(bound, "search", actor="maya-example", query="invoice")
    expect(console.main).to_contain_text("is for the actor maya-example, and this key reaches only theo-sample")
    expect(console.main).not_to_contain_text("INV-20417")
    console.namespace = "default"
    console.visit("sessions", actor="theo-sample")
    expect(console.main).to_contain_text("is for the namespace default")
    console.main.get_by_role("link", name="Go on with this key").click()
    expect(console.main).to_contain_text("double-charge")
    expect(console.page.get_by_role("combobox")).to_have_count(0)
    expect(console.page.get_by_role("link", name="Erase")).to_be_visible()

    console.namespace = story.namespace
    for view in ("search", "context"):
        console.visit(view)
        expect(console.main.get_by_label("Metadata filter")).to_have_count(1)
        expect(console.main.get_by_label("Also draw on")).to_have_count(0)
    console.open(story.with_key("read", actor_id="theo-sample", may_include=["team"]), "search")
    expect(console.main.get_by_label("Also draw on")).to_have_attribute("placeholder", "team")


def test_a_late_answer_is_not_shown_under_another_actor(console, story):
    console.open(story, "erase", actor="maya-example")
    release = console.hold("list_sessions")
    console.page.get_by_role("link", name="Sessions").click()
    expect(console.main.get_by_role("status")).to_have_text("Loading…")
    console.page.get_by_label("Actor", exact=True).fill("theo-sample")
    console.page.keyboard.press("Enter")
    expect(console.main).to_contain_text("double-charge")
    release()
    expect(console.main.get_by_role("link")).to_have_text(["double-charge", "failed-export", "choosing-a-plan"])
