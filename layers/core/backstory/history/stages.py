"""Takes each actor's events through the stages, oldest first. A stage is a task, with one job for each actor."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from backstory.base.observability import log_failure, logger, record_metric
from backstory.db.batches import leading
from backstory.db.connection import Connection, Row, connection, is_lost_connection, one
from backstory.db.lookups import ACTOR, by_ids, has_id, lookup
from backstory.history import failures
from backstory.history.events import IS_WAITING
from backstory.history.status import WAITS_FOR_TOKENS
from backstory.jobs import queue
from backstory.jobs.leases import Lease, SliceEndedError
from backstory.jobs.worker import Task
from backstory.namespaces.actors import Actor
from backstory.providers.errors import ProviderError


@dataclass(frozen=True)
class Stage:
    name: str
    run: Callable[["Batch"], None]
    """Does one slice of work. It is called until it has finished the batch, and must be safe to call again."""
    max_events: int
    max_bytes: int
    wants: Callable[[Actor, Row], bool] = lambda actor, event: True
    """Whether an event needs this stage, going by its `has_memories` and `wants_facts`."""


_WAITING = f"""
SELECT id, size_bytes, status, error, strikes, outages + strikes > 0 AS is_suspect FROM backstory.events
WHERE actor_key = {ACTOR} AND stage = %(stage)s AND {IS_WAITING}
ORDER BY number
LIMIT %(limit)s
"""

_BEGIN_ATTEMPT = f"""
UPDATE backstory.events
SET status = 'PROCESSING', attempts = attempts + 1, strikes = strikes + %(after_crash)s::integer, updated_at = now()
WHERE {has_id("events")}
"""

# An event that was queued again meanwhile is ACCEPTED, and has to pass the stage once more.
_STILL_HERE = f"""
SELECT id, wants_facts, EXISTS (SELECT FROM {lookup("memories", "event_id = e.id")} AS m) AS has_memories
FROM {by_ids("events")} AS e
WHERE stage = %(stage)s AND status = 'PROCESSING'
"""

_ADVANCE = f"""
UPDATE backstory.events
SET stage = %(next)s, status = %(status)s, outages = 0, strikes = 0, error = NULL, updated_at = now()
WHERE {has_id("events")}
"""

_OF_LIVE_ACTORS = f"""
FROM backstory.events e JOIN backstory.actors a ON a.key = e.actor_key AND a.actor_id IS NOT NULL WHERE {IS_WAITING}
"""
_ACTORS_WAITING = f"SELECT DISTINCT e.namespace_key, e.actor_key {_OF_LIVE_ACTORS} AND stage = %(task)s"
_OLDEST_WAIT = f"""
SELECT coalesce(extract(epoch FROM now() - min(queued_at)), 0)::float AS seconds
{_OF_LIVE_ACTORS} AND NOT ({WAITS_FOR_TOKENS})
"""


@dataclass(frozen=True)
class Batch:
    """An actor's oldest events in one stage. Any of them may be erased while no lock is held."""

    lease: Lease
    actor: Actor
    event_ids: list[UUID]
    later_stages: Sequence[Stage]

    @property
    def parameters(self) -> Row:
        return {"actor": self.actor.key, "ids": self.event_ids, "stage": self.lease.task}

    def writing(self) -> AbstractContextManager[tuple[Connection, Actor]]:
        return self.lease.writing()

    def finish(self, conn: Connection, actor: Actor) -> None:
        """Move the events on to their next stage. Call this as the last step inside `writing()`."""
        outcomes: dict[tuple[str | None, str], list[UUID]] = {}
        for event in conn.execute(_STILL_HERE, self.parameters).fetchall():
            stage = next((stage.name for stage in self.later_stages if stage.wants(actor, event)), None)
            status = "PROCESSING" if stage else "READY" if event["has_memories"] else "SKIPPED"
            outcomes.setdefault((stage, status), []).append(event["id"])
        for (stage, status), ids in outcomes.items():
            conn.execute(_ADVANCE, {"actor": actor.key, "ids": ids, "next": stage, "status": status})
            if stage:
                queue.add(conn, stage, actor.namespace.key, actor.key, nudge=self.lease.model is not None)
            else:
                record_metric("ProcessedEvents", len(ids))
        if not has_waiting(conn, actor, self.lease.task):
            self.lease.finish(conn)
        logger.info("Stage ran", stage=self.lease.task, event_ids=[str(event_id) for event_id in self.event_ids])


def tasks_of(stages: Sequence[Stage]) -> list[Task]:
    return [
        Task(stage.name, partial(_run_slice, stage, stages[position + 1 :]), _ACTORS_WAITING)
        for position, stage in enumerate(stages)
    ]


def has_waiting(conn: Connection, actor: Actor, stage: str) -> bool:
    return bool(conn.execute(_WAITING, {"actor": actor.key, "stage": stage, "limit": 1}).rowcount)


def oldest_wait_seconds() -> float:
    return float(one(connection().execute(_OLDEST_WAIT))["seconds"])


def _run_slice(stage: Stage, later_stages: Sequence[Stage], lease: Lease) -> None:
    with lease.writing() as (conn, actor):
        events = _begin(conn, actor, stage, lease)
        if not events:
            lease.finish(conn)
            return
    event_ids = [event["id"] for event in events]
    if events[0]["strikes"] + lease.after_crash >= failures.MAX_STRIKES:
        raise failures.charge(lease, event_ids, failures.WorkerDiedError())
    try:
        stage.run(Batch(lease, actor, event_ids, later_stages))
    except Exception as error:
        if isinstance(error, SliceEndedError) or is_lost_connection(error):
            raise
        if not isinstance(error, ProviderError):
            log_failure("Stage failed", error, stage=stage.name, event_ids=[str(each) for each in event_ids])
        # A bug that one event trips must fail that event, visibly, and no other.
        raise failures.charge(lease, event_ids, error) from None


def _begin(conn: Connection, actor: Actor, stage: Stage, lease: Lease) -> list[Row]:
    """Start the next batch. An event that has failed before runs alone, so that it cannot fail the others."""
    waiting = conn.execute(_WAITING, {"actor": actor.key, "stage": stage.name, "limit": stage.max_events}).fetchall()
    first_suspect = next((position for position, event in enumerate(waiting) if event["is_suspect"]), len(waiting))
    batch = waiting[: max(first_suspect, 1)]
    batch = batch[: leading((event["size_bytes"] for event in batch), stage.max_bytes)]
    beginning = [
        event["id"]
        for event in batch
        if event["status"] == "ACCEPTED" or lease.after_crash or (lease.failures and event["error"])
    ]
    if beginning:
        conn.execute(_BEGIN_ATTEMPT, {"actor": actor.key, "ids": beginning, "after_crash": lease.after_crash})
    # Any event of the batch may have killed the last worker, so the oldest runs alone.
    return batch[:1] if lease.after_crash else batch
