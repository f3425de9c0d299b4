"""Drives the console in a real Chromium, against a real `backstory serve`."""

import os
import shutil
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from backstory_local import demo
from tests.support.api import LiveApi

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MILLISECONDS = 60_000

# Views that refresh every three seconds do so ten times as often.
HURRY = "{ const wait = setTimeout; window.setTimeout = (run, ms) => wait(run, ms === 3000 ? 300 : ms); }"
IS_SIGNED_IN = """key => document.querySelector(".shell") && sessionStorage.getItem("backstory-key") === key"""
# The view has changed by the time that this returns.
GO = """address => {
    document.activeElement.blur();
    history.pushState(null, "", address);
    dispatchEvent(new HashChangeEvent("hashchange"));
}"""
HOLD = """operation => {
    const fetchNow = fetch;
    window.release = null;
    window.fetch = async (url, request) => {
        if (url !== `/v1/${operation}`) return fetchNow(url, request);
        window.fetch = fetchNow;
        const response = await fetchNow(url, request);
        const text = await response.text();
        response.text = async () => text;
        return new Promise((answer) => (window.release = () => answer(response)));
    };
}"""
# The answer has been read already, so all that the page does with it is over before the next task.
RELEASE = "() => new Promise((done) => { release(); setTimeout(done); })"

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="session")
def tab():
    """One for all tests, since loading the console costs more than most of them do."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    assert path, "Install Chromium, or set CHROMIUM to the path of Chromium or Chrome"
    # Playwright turns off the browser's background traffic. With no names to look up, nothing else gets out either.
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path, args=flags).new_page()
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.add_init_script(HURRY)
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
        """Follow a link, and paste the key unless the page has it already."""
        self.namespace = api.namespace
        if self.page.evaluate(IS_SIGNED_IN, api.key):
            self.page.evaluate(GO, self._address(view, params))
            return
        self.page.goto(f"{self.url}/console/icon.svg")
        self.page.evaluate("sessionStorage.clear()")
        self.page.goto(self._address(view, params))
        self.sign_in(api)

    def sign_in(self, api):
        self.page.get_by_label("API key").fill(api.key)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("button", name="Sign out")).to_be_visible()

    def visit(self, view, **params):
        self.page.evaluate(GO, self._address(view, params))
        expect(self.page.locator("[aria-busy]")).to_have_count(0)

    def press(self, name, within=None):
        (within or self.main).get_by_role("button", name=name, exact=True).click()

    def hold(self, operation):
        """Keep the next answer of an operation from the page. Returns the function that lets it through."""
        self.page.evaluate(HOLD, operation)

        def release():
            self.page.wait_for_function("() => window.release !== null")
            self.page.evaluate(RELEASE)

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
    tab.unroute_all(behavior="ignoreErrors")
    # This view calls nothing, and leaving the last one closes its dialogs.
    tab.evaluate(GO, "#/all")
    tab.evaluate("document.getElementById('toasts')?.replaceChildren()")
    assert problems == []
    ours = (f"{stack.url}/console", f"{stack.url}/v1/")
    assert [url for url in requested if not url.startswith(ours) or urlsplit(url).query] == []
