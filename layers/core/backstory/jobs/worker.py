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

# A worker starts no slice after this long, which leaves time for the longest model call before Lambda's timeout.
WORK_SECONDS = 20
_DATABASE_WAIT_SECONDS = 15


@dataclass(frozen=True)
class Task:
    name: str
    run: Callable[[Lease], None]
    """Does one slice: about half a second of work, or one call to a model. It finishes the lease after the last."""
    waiting: str
    """A query for the (namespace key, subject) of each job that should exist. The sweeper adds missing ones."""


def work(tasks: Sequence[Task], lane: Lane, first_namespace: int) -> None:
    """Run slices until no job of the lane is due. After `WORK_SECONDS`, hand over to a fresh invocation."""
    by_name = {task.name: task for task in tasks}
    position = (first_namespace, "")
    stop_at = time.monotonic() + WORK_SECONDS
    went_again = None
    while lease := queue.take(lane, by_name, position):
        ended = _run_slice(by_name[lease.task], lease)
        next_lane, has_more = Lane.of_model(lease.model), _release(lease, ended)
        position = (lease.namespace_key, lease.task)
        went_again = went_again if went_again == lease.namespace_key else None
        # A finished job may have added the next stage's job, so its namespace gets one more turn at once.
        if not has_more and went_again is None:
            position, went_again = (lease.namespace_key, ""), lease.namespace_key
        if has_more and (ended.seconds or next_lane is not lane):
            nudges.send(next_lane, lease.namespace_key, ended.seconds)
        if time.monotonic() >= stop_at:
            nudges.send(lane, lease.namespace_key + 1)
            return


def sweep(tasks: Sequence[Task]) -> int:
    """Add missing jobs and nudge for overdue ones. Returns how many nudges were sent."""
    for task in tasks:
        queue.add_missing(task.name, task.waiting)
    return queue.nudge_overdue([task.name for task in tasks])


def reason_of(error: Exception) -> str:
    """The description of a failure that callers may see. Only a provider's error is known to hold no users' text."""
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
    """Release the lease, retrying while the database is away: one left behind stalls its job and counts as a crash."""
    give_up_at = time.monotonic() + _DATABASE_WAIT_SECONDS
    while time.monotonic() < give_up_at:
        with suppress(psycopg.OperationalError):
            return lease.release(ended.seconds, ended.reason)
        time.sleep(0.5)
    return lease.release(ended.seconds, ended.reason)
