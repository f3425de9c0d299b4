"""Following work that the service does in the background."""

import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated

import typer

from backstory_client.cli.command import fail
from backstory_client.cli.output import progress, remark
from backstory_client.client import Client
from backstory_client.generated.models import Namespace

Wait = Annotated[bool, typer.Option("--wait", help="Show progress until the work is done.")]

# How long an error may last. The service retries a model for hours, but a wrong key should end the wait.
STUCK_SECONDS = 60.0
_PAUSE_SECONDS = 0.5

Progress = tuple[int, int, str | None]
"""How much is done, how much there is, and why the work is failing, if it is."""


def find_namespace(client: Client, name: str) -> Namespace:
    found = next((namespace for namespace in client.iter_namespaces() if namespace.name == name), None)
    return found or fail(f"The namespace {name} has been deleted.")


def for_rebuild(client: Client, name: str) -> None:
    def polls() -> Iterator[Progress]:
        while rebuilding := find_namespace(client, name).rebuilding:
            yield rebuilding.done, rebuilding.total, rebuilding.error

    _follow("Rebuilding the index", polls())


def for_events(client: Client, actor_id: str | None, total: int, added_by: datetime) -> None:
    """Wait for the events that were added by a time. With later ones too, a busy namespace would never be done."""

    def polls() -> Iterator[Progress]:
        empty_polls = 0
        # An event can change status between the two lists, so both must be empty twice in a row.
        while empty_polls < 2:
            errors = {
                event.event_id: event.error
                for status in ("ACCEPTED", "PROCESSING")
                for event in client.iter_events(actor_id=actor_id, status=status)
                if event.created_at <= added_by
            }
            empty_polls = 0 if errors else empty_polls + 1
            yield max(total - len(errors), 0), total, next(filter(None, errors.values()), None)

    _follow("Processing events", polls())


def for_each_event(client: Client, event_ids: list[str]) -> None:
    """Wait for these events with no time limit, since one long document can take minutes."""

    def polls() -> Iterator[Progress]:
        for done, event_id in enumerate(event_ids):
            while (event := client.status(id=event_id).events[0]).status in ("ACCEPTED", "PROCESSING"):
                yield done, len(event_ids), event.error
            if event.status == "FAILED":
                fail(f"It is stored, but processing failed: {event.error}. Cure that, and run this again.")

    _follow("Indexing", polls())


def _follow(title: str, polls: Iterable[Progress]) -> None:
    told: set[str] = set()
    most_done, last_progress_at = 0, time.monotonic()
    with progress(title) as show:
        asked_at = time.monotonic()
        for done, total, error in polls:
            now = time.monotonic()
            show(done, total)
            if error is None or done > most_done:
                most_done, last_progress_at = max(done, most_done), now
            elif now - last_progress_at >= STUCK_SECONDS:
                fail(f"The work is stuck at {done} of {total}: {error}. The service goes on trying.")
            if error and error not in told:
                told.add(error)
                remark(f"Waiting for another attempt: {error}")
            # Poll less often when a poll is slow, as it is with a long list of events.
            time.sleep(max(_PAUSE_SECONDS, 2 * (now - asked_at)))
            asked_at = time.monotonic()
