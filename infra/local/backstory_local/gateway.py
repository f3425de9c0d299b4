"""API Gateway's HTTP API as one function: CORS, route, authorize, invoke."""

import base64
import json
import logging
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, unquote

from backstory_local import cors
from backstory_local.runtime import ACCOUNT_ID, REGION, invoke
from backstory_local.template import Route, load_template

TIMEOUT_SECONDS = 30
LAMBDA_PAYLOAD_BYTES = 6 * 1024 * 1024
TEXT_TYPES = ("application/json", "application/xml", "application/javascript", "text/")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    """Names are in lower case."""
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


def _refusal(status: int, message: str) -> Response:
    return Response(status, {"content-type": "application/json"}, f'{{"message":"{message}"}}'.encode())


UNAUTHORIZED = _refusal(401, "Unauthorized")
FORBIDDEN = _refusal(403, "Forbidden")
NOT_FOUND = _refusal(404, "Not Found")
TOO_LARGE = _refusal(413, "Request Entity Too Large")
CRASHED = _refusal(500, "Internal Server Error")
TIMED_OUT = _refusal(503, "Service Unavailable")


def call_api(method: str, path: str, headers: Mapping[str, str] | None = None, body: bytes = b"") -> Response:
    """Answer one request as the deployed API would. `path` may end in a query string."""
    headers = {name.lower(): value for name, value in (headers or {}).items()}
    response = Response(204, {}, b"") if cors.is_preflight(method, headers) else _route(method, path, headers, body)
    return with_cors(response, method, headers)


def with_cors(response: Response, method: str, headers: Mapping[str, str]) -> Response:
    return replace(response, headers=response.headers | cors.headers_for(method, headers))


def _route(method: str, path: str, headers: dict[str, str], body: bytes) -> Response:
    path, _, query = path.partition("?")
    for route in load_template().routes:
        parameters = route.match(method, unquote(path))
        if parameters is not None:
            break
    else:
        return NOT_FOUND
    event = _event(route, path, query, headers, parameters)
    try:
        if route.authorizer != "NONE" and (refusal := _authorize(route.authorizer, event)):
            return refusal
        if body:
            event |= _encoded(body, event["headers"].get("content-type", ""))
        if _exceeds_payload_limit(event):
            return TOO_LARGE
        return _response(invoke(route.function, event))
    except Exception:
        logger.exception("The function %s or its authorizer crashed", route.function.name)
        return CRASHED


def forget_authorizations() -> None:
    """Empty the authorizer's cache, as if its time had passed."""
    _cache_slot.cache_clear()


@lru_cache(maxsize=4096)
def _cache_slot(authorizer: str, identity: str) -> dict[str, Any]:
    return {"expires": 0.0}


def _authorize(authorizer: str, event: dict[str, Any]) -> Response | None:
    """Add the authorizer's context to the event, or return the refusal."""
    identity = event["headers"].get("authorization")
    if not identity:
        return UNAUTHORIZED
    template = load_template()
    cached = _cache_slot(authorizer, identity)
    if cached["expires"] <= time.monotonic():
        arn = f"arn:aws:execute-api:{REGION}:{ACCOUNT_ID}:local/$default/{event['routeKey'].replace(' ', '')}"
        answer = invoke(
            template.authorizer, {**event, "type": "REQUEST", "routeArn": arn, "identitySource": [identity]}
        )
        cached.update(answer=json.dumps(answer), expires=time.monotonic() + template.authorizer_cache_seconds)
    answer = json.loads(cached["answer"])
    if not answer["isAuthorized"]:
        return FORBIDDEN
    event["requestContext"]["authorizer"] = {"lambda": answer.get("context")}
    return None


def _event(route: Route, path: str, query: str, headers: dict[str, str], parameters: dict[str, str]) -> dict[str, Any]:
    route_key = f"{route.method} {route.path}"
    now = time.time()
    event: dict[str, Any] = {
        "version": "2.0",
        "routeKey": route_key,
        "rawPath": path,
        "rawQueryString": query,
        "headers": headers,
        "requestContext": {
            "accountId": ACCOUNT_ID,
            "apiId": "local",
            "domainName": headers.get("host", "localhost"),
            "domainPrefix": "local",
            "http": {
                "method": route.method,
                "path": unquote(path),
                "protocol": "HTTP/1.1",
                "sourceIp": "127.0.0.1",
                "userAgent": headers.get("user-agent", ""),
            },
            "requestId": secrets.token_urlsafe(12),
            "routeKey": route_key,
            "stage": "$default",
            "time": time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(now)),
            "timeEpoch": int(now * 1000),
        },
        "isBase64Encoded": False,
    }
    if query:
        event["queryStringParameters"] = dict(parse_qsl(query))
    if parameters:
        event["pathParameters"] = parameters
    return event


def _encoded(body: bytes, content_type: str) -> dict[str, Any]:
    """The gateway passes text as it is, and anything else, curl's default form type included, as base64."""
    if content_type.lower().startswith(TEXT_TYPES):
        try:
            return {"body": body.decode()}
        except UnicodeDecodeError:
            pass
    return {"body": base64.b64encode(body).decode(), "isBase64Encoded": True}


def _exceeds_payload_limit(payload: dict[str, Any]) -> bool:
    # JSON spends at most six bytes on a character, so a small body needs no measuring.
    if len(payload.get("body") or "") < LAMBDA_PAYLOAD_BYTES // 8:
        return False
    return len(json.dumps(payload, ensure_ascii=False).encode()) > LAMBDA_PAYLOAD_BYTES


def _response(result: dict[str, Any]) -> Response:
    if _exceeds_payload_limit(result):
        raise ValueError("The response is larger than Lambda allows")
    body = result.get("body") or ""
    return Response(
        result["statusCode"],
        {name.lower(): str(value) for name, value in result.get("headers", {}).items()},
        base64.b64decode(body) if result.get("isBase64Encoded") else body.encode(),
    )
