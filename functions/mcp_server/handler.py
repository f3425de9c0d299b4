"""The agent tools over MCP. This function is a client of the public API, and calls it with the caller's own key."""

import base64
import os
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from backstory.access.authentication import caller_of
from backstory.base.errors import BadCredentialError, BadInputError, ForbiddenError, UnauthorizedError
from backstory.base.invocation import entry_point
from backstory.base.scope import Access
from backstory.web.responses import error_response
from backstory_client import Client, ConfigurationError
from backstory_client.mcp_endpoint import answer
from backstory_client.settings import is_loopback
from backstory_client.tools import DEFAULT_TOOLS, MemoryTools

Event = dict[str, Any]


@entry_point
def handler(event: Event, context: object) -> dict[str, Any]:
    try:
        tools = _tools(event)
        if event["requestContext"]["http"]["method"] != "POST":
            # There is no stream to open and no session to end.
            return {"statusCode": 405, "headers": {"allow": "POST"}}
        text = event.get("body") or ""
        response = answer(
            tools, event["headers"], base64.b64decode(text) if event.get("isBase64Encoded") else text.encode()
        )
    except BadCredentialError as error:
        refusal = error_response(UnauthorizedError(str(error)), event["requestContext"]["requestId"])
        refusal["headers"]["www-authenticate"] = 'Bearer error="invalid_token"'
        return refusal
    except Exception as error:  # noqa: BLE001 (the runtime would log the message, which may hold users' text)
        return error_response(error, event["requestContext"]["requestId"])
    headers = {"content-type": response.headers.get("content-type", "application/json"), "cache-control": "no-store"}
    return {"statusCode": response.status_code, "headers": headers, "body": response.text}


def _tools(event: Event) -> MemoryTools:
    namespace, actor_id = _header(event, "Backstory-Namespace"), _header(event, "Backstory-Actor")
    caller, url = caller_of(event, namespace), _api_url(event)
    if (origin := event["headers"].get("origin")) and origin != url and not is_loopback(origin):
        raise ForbiddenError("Origin: pages of other sites may not call this endpoint")
    caller.require_reach(namespace, actor_id)
    if not (actor_id := actor_id or caller.actor_id):
        raise BadInputError("Backstory-Actor: send this header, or use a key that is bound to an actor")
    key = event["headers"]["authorization"].partition(" ")[2]
    client = _client(url, key, namespace or caller.namespace or "default")
    try:
        return MemoryTools(
            client,
            actor_id,
            _header(event, "Backstory-Agent"),
            read_only=caller.access is Access.READ,
            session_id=_header(event, "Backstory-Session"),
            include=_list_header(event, "Backstory-Include"),
            offer=_list_header(event, "Backstory-Tools") or DEFAULT_TOOLS,
        )
    except ConfigurationError as error:
        raise BadInputError(f"Backstory-Tools: {error}") from None


def _header(event: Event, name: str) -> str | None:
    value = event["headers"].get(name.lower())
    return None if value is None else _decoded(name, value)


def _list_header(event: Event, name: str) -> list[str]:
    value = event["headers"].get(name.lower())
    return [] if value is None else [_decoded(name, item.strip()) for item in value.split(",")]


def _decoded(name: str, value: str) -> str:
    try:
        decoded = unquote(value.encode("ascii"), errors="strict")
    except UnicodeError:
        raise BadInputError(f"{name}: must be percent-encoded UTF-8") from None
    if not decoded:
        raise BadInputError(f"{name}: must not be empty")
    return decoded


def _api_url(event: Event) -> str:
    """The API's own URL. The caller's key is sent there, so it never comes from the Host header."""
    if url := os.environ.get("BACKSTORY_URL"):
        return url
    region = os.environ.get("AWS_REGION", "")
    suffix = "amazonaws.com.cn" if region.startswith("cn-") else "amazonaws.com"
    return f"https://{event['requestContext']['apiId']}.execute-api.{region}.{suffix}"


@lru_cache(maxsize=32)
def _client(url: str, key: str, namespace: str) -> Client:
    # Two attempts must fit in the gateway's 30 seconds.
    return Client(url, key, namespace, timeout=12, max_retries=1)
