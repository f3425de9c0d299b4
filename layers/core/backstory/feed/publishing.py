"""Puts each change on the EventBridge bus, at least once. It is a job with a cursor of its own for each namespace."""

import time
from functools import cache
from typing import Any

from backstory.base import aws, exact_json, settings
from backstory.changes import feeds
from backstory.changes.recording import PUBLISH
from backstory.db.connection import connection
from backstory.feed import reading
from backstory.feed.models import Change
from backstory.jobs.leases import Lease
from backstory.jobs.worker import Task

_CHANGES_PER_CALL = 10
_SLICE_SECONDS = 0.5

_WAITING = f"""
SELECT namespace_key, namespace_key AS subject
FROM ({feeds.UNNUMBERED}
      UNION SELECT namespace_key FROM backstory.feeds WHERE published_through < last_number) AS behind
"""
_IS_WAITING = f"{_WAITING} WHERE namespace_key = %s"


class EntriesRefusedError(Exception):
    """EventBridge answered, but did not take every change."""


def tasks() -> list[Task]:
    return [Task(PUBLISH, _run_slice, _WAITING)] if settings.event_bus() else []


def _run_slice(lease: Lease) -> None:
    deadline = time.monotonic() + _SLICE_SECONDS
    feeds.number(lease.subject)
    feed = reading.state_of(lease.subject)
    through = feed["published_through"]
    while through < feed["last_number"]:
        changes, through = reading.read(feed, through, _CHANGES_PER_CALL)
        if changes and _client().put_events(Entries=list(map(_entry, changes)))["FailedEntryCount"]:
            raise EntriesRefusedError
        feeds.mark_published(lease.subject, through)
        if time.monotonic() >= deadline:
            break
    conn = connection()
    # A writer adds the job after its change has committed. So either the check below sees the change, or the writer
    # waits for this transaction and adds the job again.
    with conn.transaction() as finishing:
        lease.finish(conn)
        finishing.force_rollback = conn.execute(_IS_WAITING, [lease.subject]).rowcount > 0


def _entry(change: Change) -> dict[str, Any]:
    return {
        "EventBusName": settings.event_bus(),
        "Source": "backstory",
        "DetailType": change.type,
        "Time": change.at,
        "Detail": exact_json.dumps(change).decode(),
    }


@cache
def _client() -> Any:
    """A client that gives up well within a lease, since the job is retried anyway."""
    return aws.new_client("events", attempts=2, connect_seconds=2, read_seconds=5)
