"""What the console says and offers when a call fails."""

import pytest
from playwright.sync_api import expect

from tests.support.api import user

MAYA = "maya-example"
WAKING = {
    "status": 503,
    "headers": {"retry-after": "0.05"},
    "json": {"error": {"code": "unavailable", "message": "The database is away", "request_id": "r"}},
}


def gateway(status, message):
    return {"status": status, "json": {"message": message}}


def answer(console, operation, response, times=1):
    console.page.route(f"**/v1/{operation}", lambda route: route.fulfill(**response), times=times)


def test_what_may_pass_is_named_and_can_be_tried_again(console, story):
    def expect_way_out(words):
        console.visit("sessions", actor=MAYA, attempt=words)
        expect(console.main.get_by_role("alert")).to_contain_text(words)
        console.press("Try again")
        expect(console.main).to_contain_text("trip-to-ghent")

    console.open(story, "erase", actor=MAYA)
    console.page.route("**/v1/list_sessions", lambda route: route.abort(), times=1)
    expect_way_out("Backstory did not answer")
    for response, times, words in [
        (gateway(429, "Too Many Requests"), 1, "Wait a moment"),
        (gateway(503, "Service Unavailable"), 1, "took too long"),
        ({"status": 504, "body": "<html>"}, 1, "too long to answer"),
        (WAKING, 4, "The database is away (request r)"),
    ]:
        answer(console, "list_sessions", response, times)
        expect_way_out(words)

    # A call whose time has run out. A short timer instead would race the request.
    console.page.evaluate(
        """() => {
            const timeout = AbortSignal.timeout;
            AbortSignal.timeout = () => {
                AbortSignal.timeout = timeout;
                return AbortSignal.abort(new DOMException("", "TimeoutError"));
            };
        }"""
    )
    expect_way_out("Backstory took too long")


def test_a_read_waits_for_the_database_and_a_write_is_sent_once(console, live):
    live.add(actor_id="u", turns=[user("Hello")], remember=False)
    answer(console, "profile_get", WAKING, times=3)
    console.open(live, "profile", actor="u")
    expect(console.main).to_contain_text("The profile is empty")
    console.press("Add an entry")
    console.dialog.get_by_label("Key").fill("k")
    for response, words in [(WAKING, "The database is away"), (gateway(504, "Timeout"), "may still have been made")]:
        answer(console, "profile_set", response)
        console.press("Save", console.dialog)
        expect(console.dialog.get_by_role("alert")).to_contain_text(words)
    assert live.profile_get(actor_id="u")["entries"] == []


@pytest.mark.parametrize("response", [gateway(401, "Unauthorized"), gateway(403, "Forbidden")], ids=["401", "403"])
def test_a_refused_key_can_be_replaced_without_losing_the_place(console, story, response):
    answer(console, "list_sessions", response)
    console.open(story, "sessions", actor=MAYA)
    expect(console.main.get_by_role("alert")).to_contain_text("revoked or expired")
    expect(console.main.get_by_role("button")).to_have_text(["Use another key"])
    console.press("Use another key")
    console.sign_in(story)
    expect(console.main).to_contain_text("trip-to-ghent")


def test_an_outage_at_a_reload_does_not_cost_the_key(console, live):
    console.open(live, "actors")
    answer(console, "whoami", gateway(429, "Too Many Requests"))
    console.page.reload()
    console.press("Try again")
    expect(console.main).to_contain_text("No actors yet")


def test_a_bad_link_or_filter_gets_plain_words_and_no_try_again(console, story):
    console.open(story, "erase", actor=MAYA)
    for view, params, words in [
        ("search", {"query": "dog", "limit": 201}, "The number of results: should be less than or equal to 200"),
        ("search", {"filter": "topic=travel"}, "Write the filter as a JSON object"),
        ("conversation", {"message": "1b4e28ba-2f"}, "the link is cut short"),
        ("sessions", {"after": "nonsense"}, "Go to the previous one"),
    ]:
        console.visit(view, actor=MAYA, **params)
        expect(console.main).to_contain_text(words)
        expect(console.main.get_by_role("button", name="Try again")).to_have_count(0)
    console.press("Previous")
    expect(console.main).to_contain_text("trip-to-ghent")
