"""Logs and metrics that cannot carry users' text."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import MetricUnit, single_metric

logger = Logger(service="backstory")

# infra/monitoring.yaml watches these.
Metric = Literal["ProcessedEvents", "FailedEvents", "RejectedCredentials", "OldestUnprocessedEventSeconds"]


def record_metric(name: Metric, value: float) -> None:
    """Write a log line that CloudWatch turns into a metric, under the stack's name."""
    unit = MetricUnit.Seconds if name.endswith("Seconds") else MetricUnit.Count
    with single_metric(name=name, unit=unit, value=value, namespace="Backstory"):
        pass


def log_failure(what: str, error: BaseException, **ids: object) -> None:
    """Log an error's type and stack, but not its message, which may quote a row or a prompt."""
    frames = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(error.__traceback__)]
    details = {"error_type": type(error).__name__, "sqlstate": getattr(error, "sqlstate", None), "frames": frames}
    logger.error(what, extra=details | ids)


class LoggedError(Exception):
    """Raised in place of an error that is already logged, since Lambda would log that error's message."""


@contextmanager
def without_text(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 (raised again without its message)
        log_failure(what, error)
        raise LoggedError(what) from None
