"""Follows an import until its turns can be found."""

from collections.abc import Callable

from backstory_client.client import Client
from backstory_client.errors import EventFailedError, WaitTimeoutError
from backstory_client.importing.report import ImportReport

_CHECK_SECONDS = 20


def wait_until_searchable(
    client: Client, report: ImportReport, on_progress: Callable[[int, int], object] = lambda done, total: None
) -> None:
    """Wait out any backlog. Raises an `EventError` if processing fails or is held up by an outage."""
    for done, ((actor_id, _), event_id) in enumerate(report.last_events.items()):
        on_progress(done, len(report.last_events))
        while not _ends_in_time(client, event_id):
            for status in ("ACCEPTED", "PROCESSING"):
                for event in client.iter_events(actor_id=actor_id, status=status, limit=1000):
                    if event.error:
                        raise WaitTimeoutError(f"The turns are stored, but processing is held up: {event.error}", event)
    for actor_id in {actor_id for actor_id, _ in report.last_events}:
        for event in client.iter_events(actor_id=actor_id, status="FAILED"):
            if (event.idempotency_key or "").startswith("import:"):
                message = f"The turns are stored, but processing failed: {event.error}. Cure that, and then use retry."
                raise EventFailedError(message, event)


def _ends_in_time(client: Client, event_id: str) -> bool:
    try:
        client.wait(event_id, timeout=_CHECK_SECONDS)
    except WaitTimeoutError:
        return False
    except EventFailedError:
        pass  # Failures are looked for at the end, among all of the events.
    return True
