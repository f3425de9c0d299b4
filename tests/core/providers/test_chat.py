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
def test_a_server_that_drips_bytes_is_hung_up_on(ask, configure, start):
    hung_up = threading.Event()

    def drip(server):
        peer, _ = server.accept()
        with peer:
            try:
                peer.sendall(start)
                for _ in range(400):
                    time.sleep(0.05)
                    peer.sendall(b" ")
            except ConnectionError:
                hung_up.set()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, args=[server], daemon=True).start()
        configure(base_url=f"http://127.0.0.1:{server.getsockname()[1]}/v1")
        with pytest.raises(ProviderError, match="in time"):
            ask(seconds=1)
        assert hung_up.wait(10)
