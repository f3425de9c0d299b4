import time
from typing import Any

from backstory import registry
from backstory.base.observability import LoggedError, logger, record_metric, without_text
from backstory.erasure.retention import expire
from backstory.history.stages import oldest_wait_seconds
from backstory.jobs import worker

# Leaves room for a last batch within the function's timeout.
_EXPIRY_SECONDS = 35


def handler(event: dict[str, Any], context: object) -> None:
    deadline = time.monotonic() + _EXPIRY_SECONDS
    with without_text("Sweep failed"):
        record_metric("OldestUnprocessedEventSeconds", oldest_wait_seconds())
        logger.info("Swept", nudged=worker.sweep(registry.tasks()))
        failures = expire(registry.KINDS, deadline)
    if failures:
        raise LoggedError("Expiry failed")
