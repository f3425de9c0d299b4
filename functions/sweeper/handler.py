import time
from typing import Any

from backstory import registry
from backstory.base import settings
from backstory.base.invocation import entry_point
from backstory.base.observability import LoggedError, logger, record_metric, without_text
from backstory.db import reminders
from backstory.erasure.retention import expire
from backstory.history.stages import oldest_wait_seconds
from backstory.jobs import queue, worker

# Leaves room for a last batch within the function's timeout.
_EXPIRY_SECONDS = 35


@entry_point
def handler(event: dict[str, Any], context: object) -> None:
    deadline = time.monotonic() + _EXPIRY_SECONDS
    with without_text("Sweep failed"):
        if not settings.database_may_pause():
            _sweep(deadline)
        elif event.get("daily"):
            reminders.send()
        elif receipts := reminders.take():
            _sweep(deadline)
            if time.monotonic() >= deadline or queue.has_jobs([task.name for task in registry.tasks()]):
                reminders.send()
            reminders.delete(receipts)
        else:
            # No work waits, so the database is left asleep. The metric tells the alarm that the sweeper still runs.
            record_metric("OldestUnprocessedEventSeconds", 0)


def _sweep(deadline: float) -> None:
    record_metric("OldestUnprocessedEventSeconds", oldest_wait_seconds())
    logger.info("Swept", nudged=worker.sweep(registry.tasks()))
    if expire(registry.KINDS, deadline):
        raise LoggedError("Expiry failed")
