"""A loopback server for the AWS services that a test scripts, with Bedrock's and CloudFormation's usual answers."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

from tests.support.provider import Http, word_vector

SERVICES = ("BEDROCK_RUNTIME", "CLOUDFORMATION", "LAMBDA", "RDS")
HANG_UP = Http(0)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict


def refusal(status, code, message="refused"):
    return Http(status, {"message": message}, {"x-amzn-errortype": code})


def conversed(text, stop_reason="end_turn"):
    content = [{"reasoningContent": {"reasoningText": {"text": "hm"}}}, {"text": text}]
    usage = {"inputTokens": 100, "outputTokens": 20, "totalTokens": 120}
    return Http(200, {"output": {"message": {"content": content}}, "stopReason": stop_reason, "usage": usage})


def xml_result(action, content):
    return Http(200, f"<{action}Response><{action}Result>{content}</{action}Result></{action}Response>".encode())


def stack_resources(types_by_id, next_token=None):
    members = "".join(
        f"<member><ResourceType>{kind}</ResourceType><PhysicalResourceId>{name}</PhysicalResourceId></member>"
        for name, kind in types_by_id.items()
    )
    more = f"<NextToken>{next_token}</NextToken>" if next_token else ""
    return xml_result("ListStackResources", f"<StackResourceSummaries>{members}</StackResourceSummaries>{more}")


def usual_answer(request):
    body = request.body
    if request.path.endswith("/converse"):
        return conversed('{"facts": []}')
    if "inputText" in body:
        return Http(200, {"embedding": word_vector(body["inputText"], 32)})
    if "texts" in body:
        if len(body["texts"]) > 96 or ("-v3" in request.path and max(map(len, body["texts"])) > 2048):
            return refusal(400, "ValidationException")
        vectors = [word_vector(text, 32) for text in body["texts"]]
        return Http(200, {"embeddings": vectors if "-v3" in request.path else {"float": vectors}})
    if body.get("Action") == "ListStackResources":
        return stack_resources({"add": "AWS::Lambda::Function"})
    return Http(202, b"")


class ScriptedAws(ThreadingHTTPServer):
    """Answers with each of `replies` in turn, and then with what `default` makes of the request."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {f"AWS_ENDPOINT_URL_{service}": self.url for service in SERVICES}
        self.reset()

    def reset(self):
        self.requests, self.replies, self.default = [], [], usual_answer


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        text = self.rfile.read(int(self.headers["content-length"])).decode()
        body = json.loads(text) if text.startswith("{") else dict(parse_qsl(text))
        request = Request(unquote(self.path), {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.replies.pop(0) if self.server.replies else self.server.default(request)
        if reply is HANG_UP:
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in ({"content-length": len(content)} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, format, *args):
        pass


@contextmanager
def scripted_aws():
    with ScriptedAws() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
