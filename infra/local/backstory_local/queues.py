"""The template's queues, served by moto on loopback."""

import json
import os
import secrets
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from moto.sqs.models import Message, sqs_backends
from werkzeug.serving import WSGIRequestHandler, make_server

from backstory_local.message_files import MessageFiles
from backstory_local.moto_queues import DurableQueue, MemoryQueue
from backstory_local.network import HOST, listen
from backstory_local.runtime import ACCOUNT_ID, REGION
from backstory_local.sqs_front import SqsFront
from backstory_local.template import Queue, load_template

# The other queues hold only nudges, which the sweeper replaces.
DURABLE_QUEUES = ("IngestQueue", "IngestDeadLetterQueue")

NO_AWS_ACCOUNT = {
    "AWS_REGION": REGION,
    "AWS_DEFAULT_REGION": REGION,
    "AWS_ACCESS_KEY_ID": "local",
    "AWS_SECRET_ACCESS_KEY": "local",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
}


@dataclass(frozen=True)
class LocalQueues:
    endpoint: str
    urls: dict[str, str]
    """By logical id."""
    _front: SqsFront
    _tidy: Callable[[], None]

    @property
    def environment(self) -> dict[str, str]:
        """What handlers need to use these queues, and to leave the user's own AWS account alone."""
        return {
            **{variable: self.urls[queue] for variable, queue in load_template().queue_variables.items()},
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ENDPOINT_URL_SQS": self.endpoint,
            **NO_AWS_ACCOUNT,
        }

    def depth(self, logical_id: str) -> int:
        """How many messages the queue holds, those in flight included."""
        with self._front.lock:
            return len(self._messages(logical_id))

    def drop_expired(self) -> None:
        with self._front.lock:
            self._tidy()

    def close_to_senders(self, logical_id: str) -> None:
        self._front.closed_queues.add(self.urls[logical_id])

    def release_in_flight(self) -> None:
        """Offer again at once whatever a consumer that has died was holding or waiting for."""
        with self._front.lock:
            self._front.cancel_polls()
            for logical_id in load_template().consumers:
                for message in self._messages(logical_id):
                    message.change_visibility(0)

    def _messages(self, logical_id: str) -> list[Message]:
        queue = sqs_backends[ACCOUNT_ID][REGION].get_queue(self.urls[logical_id].rpartition("/")[2])
        return list(queue._messages)


class _QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: Any) -> None:
        """Request lines hold the secret."""


@contextmanager
def local_queues(port: int = 0, secret: str | None = None, folder: Path | None = None) -> Iterator[LocalQueues]:
    """Serve the queues. The endpoint and every queue's URL hold the secret, and either lets a caller in.

    Producers' messages and their dead letters are kept in `folder`, or without one in a temporary folder.
    """
    secret = secret or secrets.token_hex(16)
    backend = sqs_backends[ACCOUNT_ID][REGION]
    declared = load_template().queues
    names = {name: f"{name}-{secret}{'.fifo' if queue.fifo else ''}" for name, queue in declared.items()}
    with ExitStack() as parts:
        files = MessageFiles(folder or Path(parts.enter_context(tempfile.TemporaryDirectory())))
        queues: dict[str, Any] = {}
        for queue in sorted(declared.values(), key=lambda queue: queue.dead_letter_queue is not None):
            queues[queue.logical_id] = backend.create_queue(names[queue.logical_id], **_attributes(queue, names))
            parts.callback(backend.delete_queue, names[queue.logical_id])
        # moto cannot be told which class to make.
        for logical_id, created in queues.items():
            created.__class__ = DurableQueue if logical_id in DURABLE_QUEUES else MemoryQueue
        for logical_id in DURABLE_QUEUES:
            queues[logical_id].logical_id, queues[logical_id].files = logical_id, files
        for logical_id, message in files.load():
            queues[logical_id]._messages.append(message)
        tidy = partial(_tidy, [queues[logical_id] for logical_id in DURABLE_QUEUES], files)
        tidy()

        front = SqsFront(secret, list(queues.values()), after_removal=tidy)
        with listen(port, "--sqs-port") as listener:
            server = make_server(HOST, port, front, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())
            origin = f"http://{HOST}:{listener.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, args=(0.05,), name="sqs", daemon=True).start()
        parts.callback(server.shutdown)
        urls = {logical_id: f"{origin}/{ACCOUNT_ID}/{name}" for logical_id, name in names.items()}
        yield LocalQueues(f"{origin}/{secret}", urls, front, tidy)


def _tidy(queues: list[DurableQueue], files: MessageFiles) -> None:
    """Take the text of deleted, purged and expired messages off the disk."""
    for queue in queues:
        queue.drop_expired()
    files.keep_only({message.id for queue in queues for message in queue._messages})


def _attributes(queue: Queue, names: dict[str, str]) -> dict[str, Any]:
    attributes = {
        "VisibilityTimeout": str(queue.visibility_timeout),
        "MessageRetentionPeriod": str(queue.retention_seconds),
    }
    if queue.fifo:
        attributes |= {"FifoQueue": "true", "DeduplicationScope": queue.deduplication_scope}
    if queue.dead_letter_queue:
        target = f"arn:aws:sqs:{REGION}:{ACCOUNT_ID}:{names[queue.dead_letter_queue]}"
        redrive = {"deadLetterTargetArn": target, "maxReceiveCount": queue.max_receive_count}
        attributes["RedrivePolicy"] = json.dumps(redrive)
    return attributes
