"""The process that puts the gateway on HTTP."""

import asyncio
import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import uvicorn
from starlette.types import Receive, Scope, Send

from backstory.base import sqs
from backstory.providers import builtin
from backstory_local.child import become_child
from backstory_local.gateway import TIMED_OUT, TIMEOUT_SECONDS, TOO_LARGE, Response, call_api, with_cors

GATEWAY_PAYLOAD_BYTES = 10 * 1024 * 1024

# Threads start on demand and then stay, each with one database connection, much like warm Lambdas.
_functions = ThreadPoolExecutor(32, "function")
# The MCP server calls the API back, so it must never hold the threads that those calls need.
_api_callers = ThreadPoolExecutor(16, "mcp")
# Threads share one interpreter, so more than a few busy ones only slow each other.
_busy_calls = asyncio.Semaphore(4)
# A call that takes longer is probably waiting for a model or a lock, and lets the next one start.
_BUSY_SECONDS = 0.25


async def app(scope: Scope, receive: Receive, send: Send) -> None:
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            return
        if len(body) <= GATEWAY_PAYLOAD_BYTES:
            body += message["body"]
        if not message["more_body"]:
            break
    response = await _answer(scope, bytes(body))
    headers = {**response.headers, "content-length": str(len(response.body))}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": response.status, "headers": encoded})
    await send({"type": "http.response.body", "body": response.body})


async def _answer(scope: Scope, body: bytes) -> Response:
    headers: dict[str, str] = {}
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]},{value}" if name in headers else value
    if len(body) > GATEWAY_PAYLOAD_BYTES:
        return with_cors(TOO_LARGE, scope["method"], headers)
    path = b"?".join((scope["raw_path"], scope["query_string"])).decode("latin-1")
    call = partial(call_api, scope["method"], path, headers, body)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            if scope["path"] == "/mcp":
                return await asyncio.wrap_future(_api_callers.submit(call))
            async with _busy_calls:
                answer = asyncio.wrap_future(_functions.submit(call))
                await asyncio.wait([answer], timeout=_BUSY_SECONDS)
            return await answer
    except TimeoutError:
        return with_cors(TIMED_OUT, scope["method"], headers)


def _prepare() -> None:
    """Before the first caller: make the namespace `default`, and load what is slow to load."""
    headers = {"authorization": f"Bearer {os.environ['BACKSTORY_ADMIN_KEY']}", "content-type": "application/json"}
    created = call_api("POST", "/v1/init", headers, json.dumps({"name": "default"}).encode())
    if created.status != 200:
        sys.exit(f"Could not create the namespace 'default': {created.json().get('error', {}).get('message')}")
    builtin.embed(["ready"])
    sqs.client()


def main() -> None:
    become_child()
    _functions.submit(_prepare).result()
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        # Longer than clients keep an idle connection, so that none sends on one that is closing.
        timeout_keep_alive=120,
    )
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])


if __name__ == "__main__":
    main()
