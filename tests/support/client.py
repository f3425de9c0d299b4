"""Helpers for the tests of the SDK and what stands on it."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2

from backstory_client import Client
from tests.support.api import post_over_http, unique
from tests.support.provider import Http, completion

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "examples/data"


def in_process(api):
    """A client that calls `api`'s handlers in its namespace, with no network between."""

    def handle(request):
        answer = api.post(request.url.path, dict(request.headers), request.content)
        return httpx2.Response(answer.status, headers=answer.headers, content=answer.body)

    client = Client("http://127.0.0.1", api.key, api.namespace)
    client.close()
    client._open(
        base_url=client.url, headers={"content-type": "application/json"}, transport=httpx2.MockTransport(handle)
    )
    return client


def history(client, actor_id, session_id):
    return [item.message for item in client.iter_messages(actor_id=actor_id, session_id=session_id)]


def contents(client, actor_id):
    """The text of an actor's memories but for tools' results, once all that was added is processed."""
    for event in client.iter_events(actor_id=actor_id):
        client.wait(event.event_id)
    return sorted(memory.content for memory in client.iter_memories(actor_id=actor_id) if memory.role != "tool")


def calls_tool(name, **arguments):
    """A chat completion that calls one tool."""
    reply = completion(None, "tool_calls")
    call = {"id": unique("call"), "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    reply.body["choices"][0]["message"]["tool_calls"] = [call]
    return reply


@contextmanager
def faulty_network(url, faults):
    """A way to the stack at `url` on which each call takes the next of `faults`, until none is left.

    An `Http` answers in its place, "drop" loses its answer, a function alters that, and None does nothing.
    """
    forward = post_over_http(url)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            server.calls.append(self.path.removeprefix("/v1/"))
            server.bodies.append(body)
            reply = fault = faults.pop(0) if faults else None
            if not isinstance(fault, Http):
                headers = {name: self.headers[name] for name in ("authorization", "content-type")}
                real = forward(self.path, headers, body)
                if fault == "drop":
                    return
                reply = Http(real.status, fault(real.json()) if fault else real.json())
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode())

        def log_message(self, format, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.bodies, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
