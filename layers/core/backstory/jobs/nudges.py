"""Queue messages that wake a worker. Postgres holds the work, so a lost or doubled nudge is harmless."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from backstory.base import aws, overlap, settings, sqs
from backstory.base.observability import log_failure

_MAX_DELAY_SECONDS = 900


class Lane(Enum):
    """A queue with workers of its own. There are two, so that work which needs no provider never waits for one."""

    LOCAL = "local"
    PROVIDERS = "providers"

    @classmethod
    def of_model(cls, model: str | None) -> "Lane":
        return cls.LOCAL if model is None else cls.PROVIDERS

    @classmethod
    def of_queue(cls, arn: str) -> "Lane":
        return cls.PROVIDERS if cls.PROVIDERS.queue_url.endswith(f"/{arn.rpartition(':')[2]}") else cls.LOCAL

    @property
    def queue_url(self) -> str:
        return settings.event_queue_url() if self is Lane.LOCAL else settings.background_queue_url()


def send(lane: Lane, namespace_key: int, delay_seconds: float = 0) -> None:
    """Wake a worker, which goes round the namespaces starting with this one."""
    try:
        sqs.client().send_message(
            QueueUrl=lane.queue_url,
            MessageBody=json.dumps({"namespace": namespace_key}),
            DelaySeconds=min(math.ceil(delay_seconds), _MAX_DELAY_SECONDS),
        )
    except aws.errors() as error:
        # The work is committed, and the sweeper will find it.
        log_failure("Nudge not sent", error)


@contextmanager
def sending(lane: Lane, namespace_key: int) -> Iterator[None]:
    """Send a nudge on another thread while the block runs."""
    sent = overlap.start(lambda: send(lane, namespace_key))
    try:
        yield
    finally:
        sent.result()


def first_namespace(body: str) -> int:
    return int(json.loads(body).get("namespace", 0))
