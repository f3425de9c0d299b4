"""The SQS client, loaded only by the calls that send."""

import threading
from functools import cache
from typing import Any

_creating = threading.Lock()


def client() -> Any:
    with _creating:
        return _create()


def errors() -> tuple[type[Exception], ...]:
    from botocore.exceptions import BotoCoreError, ClientError

    return BotoCoreError, ClientError


@cache
def _create() -> Any:
    import boto3
    from botocore.config import Config

    # Callers are waiting, and whatever is not sent now is sent again later.
    config = Config(connect_timeout=1, read_timeout=2, retries={"total_max_attempts": 1}, max_pool_connections=32)
    return boto3.Session().client("sqs", config=config)
