"""Clients of AWS's services. boto3 is slow to load, so it is imported only when a client is needed."""

import threading
from functools import cache
from typing import Any

_creating = threading.Lock()


def new_client(service: str, *, attempts: int = 3, connect_seconds: float = 3, read_seconds: float = 10) -> Any:
    from botocore.config import Config

    config = Config(
        connect_timeout=connect_seconds,
        read_timeout=read_seconds,
        retries={"total_max_attempts": attempts, "mode": "standard"},
        max_pool_connections=32,
    )
    # A session is not safe to share between threads, though its clients are.
    with _creating:
        return _session().client(service, config=config)


client = cache(new_client)


def load_descriptions(*services: str) -> None:
    """Most of a first client's time goes on these. Given a key, boto3 does not look for the function's own."""
    with _creating:
        for service in services:
            _session().client(service, aws_access_key_id="unused", aws_secret_access_key="unused")


def errors() -> tuple[type[Exception], ...]:
    from botocore.exceptions import BotoCoreError, ClientError

    return BotoCoreError, ClientError


@cache
def _session() -> Any:
    import boto3

    return boto3.Session()
