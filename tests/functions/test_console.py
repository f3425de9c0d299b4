import re

import pytest

from backstory_local.gateway import call_api


def test_the_page_and_what_it_links_to_come_without_a_key_under_a_strict_policy():
    page = call_api("GET", "/console")
    linked = re.findall(r'(?:src|href)="([^"]+)"', page.body.decode())
    responses = [page, *(call_api("GET", path) for path in linked)]
    assert {response.status for response in responses} == {200}
    types = {response.headers["content-type"].split(";")[0] for response in responses}
    assert types == {"text/html", "text/css", "text/javascript", "image/svg+xml"}
    for response in responses:
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert set(re.findall(r" ([^ ;]+)(?:;|$)", policy)) == {"'none'", "'self'", "'script'"}


@pytest.mark.parametrize("name", ["../handler.py", "%2e%2e/handler.py", "views", "missing.js"])
def test_nothing_but_the_static_files_is_served(name):
    assert call_api("GET", f"/console/{name}").status == 404


def test_an_unchanged_file_is_not_sent_again():
    known = {"if-none-match": call_api("GET", "/console/main.js").headers["etag"]}
    assert call_api("GET", "/console/main.js", known).status == 304
    assert call_api("GET", "/console/icon.svg", known).status == 200
