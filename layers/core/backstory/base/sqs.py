"""The SQS client."""

from typing import Any

from backstory.base import aws


def client() -> Any:
    # Callers are waiting. The second attempt is for a kept connection that was dropped while the function was frozen.
    return aws.client("sqs", attempts=2, connect_seconds=1, read_seconds=2)
