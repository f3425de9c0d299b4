"""Where the service is and which key opens it: from arguments, then the environment, then a running local stack."""

import json
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

import httpx2

from backstory_client.errors import ConfigurationError

Key = str | Callable[[], str | Awaitable[str]]
"""An API key, or a function that gives a fresh JWT."""


@dataclass(frozen=True)
class LocalStack:
    url: str
    admin_key: str = field(repr=False)
    sqs_endpoint: str = field(repr=False)
    ingest_queue_url: str = field(repr=False)


def local_stack(data_dir: str | Path | None = None) -> LocalStack | None:
    """The stack that `backstory serve` is running from this folder, if any."""
    path = Path(data_dir or os.environ.get("BACKSTORY_DATA_DIR") or "~/.backstory", "stack.json")
    try:
        stack = json.loads(path.expanduser().read_bytes())
        return LocalStack(stack["url"], stack["admin_key"], stack["sqs_endpoint"], stack["ingest_queue_url"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError) as error:
        raise ConfigurationError(f"Cannot read the local stack's {path}: {error}") from error


def url_and_key(url: str | None, api_key: Key | None, data_dir: str | Path | None) -> tuple[str, Key]:
    if "" in (url, api_key):
        # An empty value is most likely an unset variable, which must not fall back to the local stack's admin key.
        raise ConfigurationError(f"The {'URL' if url == '' else 'key'} is empty.")
    url = (url or os.environ.get("BACKSTORY_URL") or "").strip().rstrip("/")
    api_key = api_key or os.environ.get("BACKSTORY_API_KEY", "").strip()
    if not (url and api_key) and (stack := local_stack(data_dir)):
        url = url or stack.url
        # The local admin key goes to the local stack and nowhere else.
        api_key = api_key or (stack.admin_key if url == stack.url else "")
    if not url:
        raise ConfigurationError(
            "No local stack is running and BACKSTORY_URL is not set. Start one with `backstory serve`, "
            "or set BACKSTORY_URL and BACKSTORY_API_KEY."
        )
    if not _is_web_address(url):
        raise ConfigurationError(f"The URL must be like https://example.com or http://127.0.0.1:8420, not {url!r}.")
    if not api_key:
        raise ConfigurationError(f"No key for {url}. Set BACKSTORY_API_KEY.")
    return url, api_key if callable(api_key) else checked_key(api_key)


def checked_key(key: object) -> str:
    if not (isinstance(key, str) and key.strip()):
        raise ConfigurationError("api_key must be a key, or a function that returns one. Only AsyncClient awaits it.")
    if not (key.strip().isascii() and key.strip().isprintable()):
        raise ConfigurationError("The key holds a character that no key has. Copy it again.")
    return key.strip()


def default_namespace() -> str | None:
    return os.environ.get("BACKSTORY_NAMESPACE") or None


def is_loopback(url: str) -> bool:
    return _is_web_address(url) and httpx2.URL(url).host in ("127.0.0.1", "::1", "localhost")


def _is_web_address(text: str) -> bool:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host) and (url.port or 0) < 65536
