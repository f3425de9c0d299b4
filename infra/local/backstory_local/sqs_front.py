"""What stands between callers and moto's SQS.

moto checks no signature, so callers must know a secret, which keeps out other local users and web pages. It can drop
a message that is sent during a delete, and it spins while long-polling a busy FIFO group, so it is given one call at
a time and the waiting is done here.
"""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from moto.moto_server.werkzeug_app import create_backend_app
from moto.sqs.models import Queue
from werkzeug.test import EnvironBuilder
from werkzeug.wrappers import Request, Response

from backstory_local.moto_queues import DurableQueue
from backstory_local.runtime import REGION

MAX_REQUEST_BYTES = 8 * 1024 * 1024
# moto keeps a set of queues for each region that callers sign for. With this, all of them share one.
SIGNATURE = f"AWS4-HMAC-SHA256 Credential=local/20260101/{REGION}/sqs/aws4_request"
JSON_PROTOCOL = "application/x-amz-json-1.0"
_REMOVALS = ("AmazonSQS.DeleteMessage", "AmazonSQS.DeleteMessageBatch", "AmazonSQS.PurgeQueue")


class SqsFront:
    def __init__(self, secret: str, queues: list[Queue], after_removal: Callable[[], None]) -> None:
        self.lock = threading.Lock()
        self.closed_queues: set[str] = set()
        """URLs that take no more messages."""
        self.polls_cancelled_at = 0.0
        self._secret = secret
        self._moto = create_backend_app("sqs")
        self._moto.register_error_handler(OSError, _disk_error)
        self._queues = queues
        self._after_removal = after_removal
        self._changed: dict[str, threading.Condition] = defaultdict(lambda: threading.Condition(self.lock))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._answer(Request(environ))(environ, start_response)

    def _answer(self, request: Request) -> Response:
        body = request.stream.read(MAX_REQUEST_BYTES)
        if self._secret not in request.path and self._secret.encode() not in body:
            return _error(403, "AccessDenied", "Use sqs_endpoint and ingest_queue_url from stack.json.")
        try:
            call = dict(json.loads(body))
        except (ValueError, TypeError):
            return _error(400, "InvalidParameterValue", "Send SQS's JSON protocol, as current AWS SDKs do.")
        target, queue = request.headers.get("X-Amz-Target", ""), str(call.get("QueueUrl"))
        with self.lock:
            if target == "AmazonSQS.ReceiveMessage":
                return self._long_poll(request.host_url, target, call, self._changed[queue])
            if target.startswith("AmazonSQS.SendMessage") and queue in self.closed_queues:
                return _error(503, "ServiceUnavailable", "The local stack is stopping.")
            if target == "AmazonSQS.DeleteQueue" and self._is_durable(queue):
                return _error(400, "UnsupportedOperation", "The local stack needs this queue. Purge it instead.")
            self._changed[queue].notify_all()
            response = self._ask_moto(request.host_url, target, call)
            if target in _REMOVALS:
                self._after_removal()
            return response

    def _is_durable(self, url: str) -> bool:
        return any(isinstance(queue, DurableQueue) and url.endswith(queue.name) for queue in self._queues)

    def _long_poll(self, origin: str, target: str, call: dict[str, Any], changed: threading.Condition) -> Response:
        started = time.monotonic()
        deadline = started + call.get("WaitTimeSeconds", 0)
        while True:
            left = deadline - time.monotonic()
            if left <= 0 or not self._is_empty(str(call.get("QueueUrl"))):
                response = self._ask_moto(origin, target, {**call, "WaitTimeSeconds": 0})
                if left <= 0 or response.status_code != 200 or json.loads(response.data).get("Messages"):
                    return response
            # Nothing announces the end of a delay or of a visibility timeout, so look again every second.
            changed.wait(min(left, 1))
            if self.polls_cancelled_at > started:
                return Response("{}", content_type=JSON_PROTOCOL)

    def _is_empty(self, url: str) -> bool:
        """Much quicker than asking moto."""
        return any(url.endswith(queue.name) and not queue.messages for queue in self._queues)

    def cancel_polls(self) -> None:
        """Send every waiting receiver away empty-handed. The caller holds the lock."""
        self.polls_cancelled_at = time.monotonic()
        for changed in self._changed.values():
            changed.notify_all()

    def _ask_moto(self, origin: str, target: str, call: dict[str, Any]) -> Response:
        headers = {"Authorization": SIGNATURE, "X-Amz-Target": target, "Content-Type": JSON_PROTOCOL}
        environ = EnvironBuilder(
            base_url=origin, method="POST", headers=headers.items(), data=json.dumps(call)
        ).get_environ()
        if target.endswith("QueueAttributes"):
            for queue in self._queues:
                vars(queue).pop("attributes", None)
        return Response.from_app(self._moto, environ, buffered=True)


def _disk_error(error: OSError) -> Response:
    return _error(503, "ServiceUnavailable", f"The local stack cannot write to its data folder: {error.strerror}.")


def _error(status: int, code: str, message: str) -> Response:
    return Response(json.dumps({"__type": code, "message": message}), status, content_type=JSON_PROTOCOL)
