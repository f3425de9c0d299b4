"""What happens to an event whose stage failed: another attempt later, or FAILED with the reason."""

from uuid import UUID

from backstory.base import settings
from backstory.base.observability import logger, record_metric
from backstory.history import events
from backstory.jobs.leases import MAX_WAIT_SECONDS, Lease, SliceEndedError, backoff_seconds
from backstory.jobs.worker import reason_of
from backstory.providers.errors import ProviderError

MAX_STRIKES = 4
# An event that spent its retry period in a backlog still gets this many attempts.
_MIN_OUTAGES = 3

_COUNT = """
UPDATE backstory.events
SET outages = outages + %(outage)s::integer, strikes = strikes + (NOT %(outage)s)::integer,
    error = %(reason)s, updated_at = now()
WHERE actor_key = %(actor)s AND id = %(id)s AND stage = %(stage)s
RETURNING outages, strikes, queued_at + %(period)s < now() AS overdue
"""


class WorkerDiedError(Exception):
    """Workers keep dying on this event."""


def charge(lease: Lease, event_ids: list[UUID], error: Exception) -> SliceEndedError:
    """Count a failure against the oldest of the events, and say when the stage should run again."""
    provider_error = error if isinstance(error, ProviderError) else None
    outage = provider_error is not None and provider_error.is_outage
    incurable = provider_error is not None and not provider_error.retryable
    died = isinstance(error, WorkerDiedError)
    reason = f"the processor died or timed out on this event {MAX_STRIKES} times" if died else reason_of(error)
    with lease.writing() as (conn, actor):
        values = {"actor": actor.key, "id": event_ids[0], "stage": lease.task, "period": settings.retry_period()}
        event = conn.execute(_COUNT, values | {"outage": outage, "reason": reason}).fetchone()
        if event is None or (incurable and len(event_ids) > 1):
            # The event was erased, or any event of the batch may be the cause. The oldest is now retried alone.
            return SliceEndedError(0, reason)
        waited_enough = outage and event["overdue"] and event["outages"] >= _MIN_OUTAGES
        if incurable or waited_enough or event["strikes"] >= MAX_STRIKES:
            events.fail(conn, actor, event_ids[0], lease.task, reason)
            logger.error("Event failed", event_id=str(event_ids[0]), reason=reason)
            record_metric("FailedEvents", 1)
            return SliceEndedError(0, reason)
    asked_for = min(provider_error.retry_after, MAX_WAIT_SECONDS) if provider_error else 0
    wait = max(backoff_seconds(event["outages"] + event["strikes"]), asked_for)
    logger.warning("Event postponed", event_id=str(event_ids[0]), reason=reason, seconds=round(wait))
    return SliceEndedError(wait, reason)
