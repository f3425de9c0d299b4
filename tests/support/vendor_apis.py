"""Anthropic's Messages API and Bedrock's Converse API on loopback. Each calls one tool, and then says "Noted"."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ENTRY = {"key": "pet", "value": "cat"}


def anthropic_reply(is_first):
    thought = {"type": "thinking", "thinking": "Save it", "signature": "c2lnbmVk"}
    call = {"type": "tool_use", "id": "toolu_1", "name": "profile_set", "input": ENTRY}
    content = [thought, call] if is_first else [{"type": "text", "text": "Noted"}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "model": "m", "content": content}


def bedrock_reply(is_first):
    thought = {"reasoningContent": {"redactedContent": "/wA="}}
    call = {"toolUse": {"toolUseId": "tooluse_1", "name": "profile_set", "input": ENTRY}}
    return {
        "output": {"message": {"role": "assistant", "content": [thought, call] if is_first else [{"text": "Noted"}]}}
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        requests = self.server.requests
        requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        reply = bedrock_reply if self.path.endswith("/converse") else anthropic_reply
        body = json.dumps(reply(len(requests) == 1)).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format, *args):
        pass


@contextmanager
def vendor_apis():
    """`environment` points both SDKs at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        server.environment = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "test",
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": url,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
