"""Drives the console in a real Chromium, against a real `backstory serve`."""

import os
import shutil
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from backstory_local import demo
from tests.support.api import LiveApi, wait_until

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MILLISECONDS = 30_000

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="session")
def tab():
    """One for all tests, since opening a window costs more than most of them do."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    assert path, "Install Chromium, or set CHROMIUM to the path of Chromium or Chrome"
    # Playwright turns off the browser's background traffic. With no names to look up, nothing else gets out either.
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=flags).new_page()
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        yield page


@pytest.fixture(scope="session")
def story(stack):
    """The admin key in the demo's namespace. Tests leave its data as it is."""
    demo.load(stack.url, stack.admin_key, stack.settings["database_url"])
    return LiveApi(stack.api().post, stack.admin_key, demo.NAMESPACE)


class Console:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.main = page.get_by_role("main")
        self.dialog = page.get_by_role("dialog")

    def open(self, api, view, **params):
        """Follow a link, and paste the key."""
        self.namespace = api.namespace
        self.page.goto(self._address(view, params))
        self.sign_in(api)

    def sign_in(self, api):
        self.page.get_by_label("API key").fill(api.key)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("button", name="Sign out")).to_be_visible()

    def visit(self, view, **params):
        # The view before may have the same title, and stays until the page hears of the new address.
        self.page.evaluate("document.title = ''")
        self.page.goto(self._address(view, params))
        expect(self.page).to_have_title(f"{view.title()} · Backstory")
        expect(self.page.locator("[aria-busy]")).to_have_count(0)

    def press(self, name, within=None):
        (within or self.main).get_by_role("button", name=name, exact=True).click()

    def hold(self, operation):
        """Keep the next call of an operation waiting. Returns the function that lets it through."""
        held = []

        def hold_first(route):
            held.append(route)
            if len(held) > 1:
                route.continue_()

        def release():
            # Playwright hands over routes only while it is being called.
            wait_until(lambda: self.page.wait_for_timeout(10) or held, pause=0)
            with self.page.expect_event("requestfinished", lambda request: request == held[0].request):
                held[0].continue_()
            # Long enough for the page to draw the answer, if it were going to.
            self.page.wait_for_timeout(150)

        self.page.route(f"**/v1/{operation}", hold_first)
        return release

    def _address(self, view, params):
        return f"{self.url}/console#/{view}?{urlencode({'namespace': self.namespace, **params})}"


@pytest.fixture
def console(tab, stack):
    """Also fails a test whose page threw, broke its policy, or asked for anything but the console and the API."""
    problems, requested = [], []
    listeners = {
        "pageerror": lambda error: problems.append(error.message),
        "dialog": lambda dialog: (problems.append(dialog.message), dialog.dismiss()),
        "console": lambda message: "Content Security Policy" in message.text and problems.append(message.text),
        "request": lambda request: requested.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(color_scheme="light")
    yield Console(tab, stack.url)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.unroute_all()
    tab.goto(f"{stack.url}/console/icon.svg")
    tab.evaluate("sessionStorage.clear()")
    assert problems == []
    ours = (f"{stack.url}/console", f"{stack.url}/v1/")
    assert [url for url in requested if not url.startswith(ours) or urlsplit(url).query] == []
