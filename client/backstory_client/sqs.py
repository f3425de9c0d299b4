"""Sends turns to the ingest queue, for producers that should not wait for the API. Needs the extra `sqs`."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

import boto3
from pydantic import BaseModel

from backstory_client import settings, wire
from backstory_client.errors import ConfigurationError, TooLargeError

# The last KiB of SQS's limit is left for the reason, should the message be dead-lettered.
MAX_MESSAGE_BYTES = 1023 * 1024


class Producer:
    def __init__(
        self,
        queue_url: str | None = None,
        namespace: str | None = None,
        *,
        sqs: Any = None,
        data_dir: str | Path | None = None,
    ) -> None:
        """The queue is BACKSTORY_INGEST_QUEUE_URL by default, or the local stack's. `sqs` is your own boto3 client."""
        queue_url = queue_url or os.environ.get("BACKSTORY_INGEST_QUEUE_URL")
        local = settings.local_stack(data_dir)
        if local and not queue_url and os.environ.get("BACKSTORY_URL", "").rstrip("/") in ("", local.url):
            queue_url = local.ingest_queue_url
        if not queue_url:
            raise ConfigurationError("No ingest queue. Set BACKSTORY_INGEST_QUEUE_URL to the one that the stack names.")
        self.queue_url = queue_url
        self.namespace = (settings.default_namespace() or "default") if namespace is None else namespace
        self._sqs = sqs or _sqs_client(queue_url, local)

    def add(
        self,
        *,
        actor_id: str,
        turns: Sequence[Mapping[str, Any] | BaseModel],
        agent_id: str | None = None,
        session_id: str | None = None,
        idempotency_key: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        occurred_at: datetime | str | None = None,
        remember: bool = True,
    ) -> str:
        """Queue what `Client.add` would send. Returns the idempotency key, by which `status` finds the event."""
        key = str(uuid4()) if idempotency_key is None else idempotency_key
        fields = {
            "namespace": self.namespace,
            "actor_id": actor_id,
            "turns": turns,
            "agent_id": agent_id,
            "session_id": session_id,
            "idempotency_key": key,
            "metadata": metadata,
            "occurred_at": occurred_at,
        } | ({} if remember else {"remember": False})
        # JSON allows these two characters unescaped, and SQS does not.
        body = wire.encode(fields).decode().replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
        if (size := len(body.encode())) > MAX_MESSAGE_BYTES:
            cure = "send fewer turns, or use Client.add"
            raise TooLargeError(f"turns: make {size} bytes, over the queue's {MAX_MESSAGE_BYTES}; {cure}", 413)
        self._sqs.send_message(
            QueueUrl=self.queue_url,
            MessageBody=body,
            # One group keeps an actor's turns in order. A group id is short ASCII, which an actor's id need not be.
            MessageGroupId=hashlib.sha256(wire.encode([self.namespace, actor_id])).hexdigest(),
            MessageDeduplicationId=str(uuid4()),
        )
        return key


def _sqs_client(queue_url: str, local: settings.LocalStack | None) -> Any:
    if local and queue_url == local.ingest_queue_url:
        session = boto3.Session(aws_access_key_id="local", aws_secret_access_key="local", region_name="us-east-1")
        return session.client("sqs", endpoint_url=local.sqs_endpoint)
    region = re.match(r"https://sqs\.([a-z0-9-]+)\.", queue_url)
    return boto3.client("sqs", region_name=region and region[1])
