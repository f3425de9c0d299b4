"""Runs jobs in turn, a short slice of each."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import psycopg

from backstory.base.observability import log_failure
from backstory.db.connection import is_lost_connection
from backstory.jobs import nudges, queue
from backstory.jobs.leases import Lease, SliceEndedError, backoff_seconds
from backstory.jobs.nudges import Lane
from backstory.namespaces.metering import NamespaceMeter
from backstory.providers import billing
from backstory.providers.errors import ProviderError

# A slice that starts this late still has time for the longest model call before the function's timeout.
SHIFT_SECONDS = 20
_DATABASE_WAIT_SECONDS = 15


@dataclass(frozen=True)
class Task:
    name: str
    run: Callable[[Lease], None]
    """Does one slice: about half a second of work, or one call to a model. It finishes the lease after the last."""
    waiting: str
    """A query for the namespace's key and the subject of each job that there should be. The sweeper adds them."""


def work(tasks: Sequence[Task], lane: Lane, first_namespace: int) -> None:
    """Until no job of the lane is due. After a while it hands over to a fresh invocation."""
    by_name = {task.name: task for task in tasks}
    position = (first_namespace, "")
    stop_at = time.monotonic() + SHIFT_SECONDS
    went_again = None
    while lease := queue.take(lane, by_name, position):
        ended = _run_slice(by_name[lease.task], lease)
        next_lane, has_more = Lane.of_model(lease.model), _release(lease, ended)
        position = (lease.namespace_key, lease.task)
        went_again = went_again if went_again == lease.namespace_key else None
        # A finished job may have added the next stage's, which should not have to queue behind everyone again.
        if not has_more and went_again is None:
            position, went_again = (lease.namespace_key, ""), lease.namespace_key
        if has_more and (ended.seconds or next_lane is not lane):
            nudges.send(next_lane, lease.namespace_key, ended.seconds)
        if time.monotonic() >= stop_at:
            nudges.send(lane, lease.namespace_key + 1)
            return


def sweep(tasks: Sequence[Task]) -> int:
    """Returns how many nudges were sent."""
    for task in tasks:
        queue.add_missing(task.name, task.waiting)
    return queue.nudge_overdue([task.name for task in tasks])


def reason_of(error: Exception) -> str:
    """What callers are told about a failure."""
    if isinstance(error, ProviderError):
        return str(error)
    return f"the processor failed with {type(error).__name__}; its log has the place"


def _run_slice(task: Task, lease: Lease) -> SliceEndedError:
    try:
        with billing.charging(NamespaceMeter(key=lease.namespace_key)):
            task.run(lease)
    except SliceEndedError as ended:
        return ended
    except Exception as error:  # noqa: BLE001 (a bug that one job trips must hold up no other)
        log_failure("Slice failed", error, task=task.name, subject=lease.subject)
        if not is_lost_connection(error):
            asked_for = error.retry_after if isinstance(error, ProviderError) else 0
            return SliceEndedError(max(backoff_seconds(lease.failures + 1), asked_for), reason_of(error))
    return SliceEndedError()


def _release(lease: Lease, ended: SliceEndedError) -> bool:
    """Waits for a database that is away: a lease that is left behind stalls its job, and then counts as a crash."""
    give_up_at = time.monotonic() + _DATABASE_WAIT_SECONDS
    while time.monotonic() < give_up_at:
        with suppress(psycopg.OperationalError):
            return lease.release(ended.seconds, ended.reason)
        time.sleep(0.5)
    return lease.release(ended.seconds, ended.reason)
