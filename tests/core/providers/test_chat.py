import json
import socket
import threading
import time

import pytest

from backstory.providers import chat
from backstory.providers.errors import (
    CredentialError,
    CutOffError,
    EmptyReplyError,
    InputTooLongError,
    ProviderError,
    RefusedError,
    UnusableReplyError,
)
from backstory.providers.registry import Provider
from tests.support.provider import Http, completion

SCHEMA = {"type": "object", "properties": {}, "additionalProperties": False}


@pytest.fixture
def configure(monkeypatch, provider):
    def set_provider(**fields):
        monkeypatch.setenv("BACKSTORY_PROVIDERS", json.dumps({"scripted": {"base_url": provider.url, **fields}}))

    set_provider()
    return set_provider


@pytest.fixture
def ask(configure, model):
    return lambda text="hello", seconds=20, **options: chat.complete(
        model.name, "rules", text, seconds=seconds, **options
    )


def test_a_call_sends_no_optional_parameter_and_reports_usage(ask, model):
    model.default = "<think>hm</think>\nHi."
    assert ask("tea\x00pot \ud83c") == chat.Reply("Hi.", (100, 20))
    assert set(model.requests[0]) == {"model", "messages"}
    assert model.requests[0]["messages"][1]["content"] == "tea\ufffdpot \ufffd"


def test_configured_parameters_are_sent_and_a_format_only_when_json_is_wanted(ask, configure, model):
    model.default = "{}"
    ask(schema=SCHEMA)
    configure(chat_params={"temperature": 0, "response_format": {"type": "json_object"}})
    ask(schema=SCHEMA)
    ask()
    strict, loose, plain = model.requests
    assert strict["response_format"]["json_schema"]["schema"] == SCHEMA
    assert (loose["temperature"], loose["response_format"]) == (0, {"type": "json_object"})
    assert set(plain) == {"model", "messages", "temperature"}


@pytest.mark.parametrize(
    ("url", "options"),
    [
        ("https://api.openai.com/v1", {"store": False}),
        ("https://eu.api.openai.com/v1", {"store": False}),
        ("https://models.example.test/v1", {}),
    ],
)
def test_only_openai_is_told_not_to_store(url, options):
    assert chat.request_for(Provider(base_url=url), "m", "rules", "hello", None)["extra_body"] == options


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (completion("half a", "length"), CutOffError),
        (completion(None), EmptyReplyError),
        (completion("<think>never done"), EmptyReplyError),
        (completion(None, refusal="No."), RefusedError),
        (completion("", "content_filter"), RefusedError),
    ],
)
def test_each_kind_of_unusable_reply_has_its_own_error_and_its_usage(ask, model, reply, error):
    model.default = reply
    with pytest.raises(error) as raised:
        ask()
    assert raised.value.usage == (100, 20)


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Http(200, b"<html>secret</html>", {"content-type": "text/html"}), UnusableReplyError),
        (Http(200, {"choices": [], "note": "secret"}), UnusableReplyError),
        (Http(400, {"error": {"message": "secret exceeds the available context size"}}), InputTooLongError),
        (Http(401, {"error": {"message": "secret"}}), CredentialError),
    ],
)
def test_an_error_never_quotes_the_provider(ask, model, reply, error):
    model.default = reply
    with pytest.raises(ProviderError) as raised:
        ask()
    assert type(raised.value) is error
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nx-slow: ", b"HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n"])
def test_a_server_that_drips_bytes_is_hung_up_on(ask, configure, start, take_seconds):
    hung_up = threading.Event()

    def drip(server):
        peer, _ = server.accept()
        with peer:
            try:
                peer.sendall(start)
                for _ in range(400):
                    time.sleep(0.05)
                    peer.sendall(b" ")
                    take_seconds(1)
            except ConnectionError:
                hung_up.set()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, args=[server], daemon=True).start()
        configure(base_url=f"http://127.0.0.1:{server.getsockname()[1]}/v1")
        with pytest.raises(ProviderError, match="in time"):
            ask(seconds=20)
        assert hung_up.wait(10)


THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": "Let me see."}]}


@pytest.mark.parametrize(
    ("asked", "content", "text"),
    [
        ("hello", [THINKING, {"type": "text", "text": "Hi "}, {"type": "text", "text": "there."}], "Hi there."),
        ("hello", "They greet me.</think>Hi.", "Hi."),
        ("what is </think>?", "They ask about </think>.\n</think>\n\nA </think> ends it.", "A </think> ends it."),
        ("what is </think>?", "The user asked about </think> tags.", "The user asked about </think> tags."),
    ],
)
def test_only_the_answer_is_read_from_a_reply_that_also_thinks(ask, model, asked, content, text):
    model.default = completion(content)
    assert ask(asked).text == text


@pytest.mark.parametrize(
    ("status", "error", "ending"),
    [
        (400, {"code": "content_filter", "param": "prompt"}, "400 (code content_filter, parameter prompt)"),
        (400, {"type": "invalid_request_error", "param": "top_k"}, "(code invalid_request_error, parameter top_k)"),
        (429, {"code": "insufficient_quota", "param": None}, "429 (code insufficient_quota)"),
        (400, {"code": "my secret words", "param": ["secret"]}, "HTTP 400"),
    ],
)
def test_an_error_names_the_providers_code_and_parameter(ask, model, status, error, ending):
    model.default = Http(status, {"error": error | {"message": "secret"}})
    with pytest.raises(ProviderError) as raised:
        ask()
    assert str(raised.value).endswith(ending)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "2500", "retry-after": "3"}, 2.5),
        ({"retry-after": "1.5"}, 1.5),
        ({"retry-after": "Fri, 01 Jan 2999 00:00:00 GMT"}, 3600),
        ({"retry-after": "Mon, 01 Jan 2001 00:00:00 GMT"}, 0),
        ({"retry-after": "9" * 400}, 3600),
        ({"retry-after": "nan"}, 0),
    ],
)
def test_the_providers_wait_is_kept(ask, model, headers, seconds):
    model.default = Http(429, headers=headers)
    with pytest.raises(ProviderError) as raised:
        ask()
    assert raised.value.retry_after == seconds
