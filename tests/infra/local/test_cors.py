import pytest

from backstory_local import cors
from backstory_local.errors import StartupError
from backstory_local.gateway import call_api

APP = "https://app.example.test"
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,content-type"}


def test_no_origin_is_allowed_by_default():
    answer = call_api("OPTIONS", "/v1/search", PREFLIGHT | {"Origin": APP})
    assert (answer.status, "access-control-allow-origin" in answer.headers) == (404, False)


def test_a_listed_origin_passes_its_preflight_and_can_read_answers_and_refusals(admin, monkeypatch):
    monkeypatch.setenv("BACKSTORY_CORS_ORIGINS", f"http://localhost:3000, {APP}")
    preflight = call_api("OPTIONS", "/v1/search", PREFLIGHT | {"Origin": APP})
    assert (preflight.status, preflight.headers["access-control-allow-headers"]) == (204, "authorization,content-type")
    answers = [
        call_api("POST", "/v1/whoami", {"Origin": APP, "Authorization": f"Bearer {key}"}) for key in (admin.key, "x")
    ]
    assert [answer.status for answer in answers] == [200, 403]
    assert {answer.headers["access-control-allow-origin"] for answer in (preflight, *answers)} == {APP}
    for other in (f"{APP}.evil.test", "http://app.example.test", "null"):
        assert call_api("OPTIONS", "/v1/search", PREFLIGHT | {"Origin": other}).headers == {}


@pytest.mark.parametrize("origin", [f"{APP}/", "app.example.test", "https://App.example.test"])
def test_an_origin_that_no_browser_would_send_is_refused_at_the_start(origin, monkeypatch):
    monkeypatch.setenv("BACKSTORY_CORS_ORIGINS", f"{APP},{origin}")
    with pytest.raises(StartupError, match="BACKSTORY_CORS_ORIGINS"):
        cors.check_origins()
