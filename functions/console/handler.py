"""Serves the console's static files. The page then calls the public API, like any other client."""

import hashlib
from pathlib import Path
from typing import Any

from backstory.base.pings import answers_pings

_FOLDER = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# A request only ever picks from this table, so no path can lead out of the folder.
_FILES = {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in _TYPES}

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser refuses every way of turning a string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "cross-origin-opener-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    # Always revalidated, so that a deployment never leaves a browser with modules of two versions.
    "cache-control": "no-cache",
}


@answers_pings
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    path = _FILES.get(event.get("pathParameters", {}).get("proxy") or "index.html")
    if path is None:
        return {"statusCode": 404, "headers": _HEADERS | {"content-type": "text/plain"}, "body": "Not found"}
    content = path.read_bytes()
    etag = f'"{hashlib.sha256(content).hexdigest()[:32]}"'
    headers = _HEADERS | {"content-type": f"{_TYPES[path.suffix]}; charset=utf-8", "etag": etag}
    if event["headers"].get("if-none-match") == etag:
        return {"statusCode": 304, "headers": headers}
    return {"statusCode": 200, "headers": headers, "body": content.decode()}
