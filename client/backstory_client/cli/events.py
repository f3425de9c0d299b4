"""Commands about what became of added turns, and of memory."""

import sys
from typing import Annotated, Literal

import typer

from backstory_client.cli.command import Actor, Limit, Session, command
from backstory_client.cli.output import Output
from backstory_client.client import Client

app = typer.Typer()

EventId = Annotated[str | None, typer.Argument(help="One event.")]


@command(app)
def status(
    client: Client,
    out: Output,
    event_id: EventId = None,
    actor: Actor = None,
    session: Session = None,
    status: Annotated[
        Literal["ACCEPTED", "PROCESSING", "READY", "SKIPPED", "FAILED"] | None,
        typer.Option(case_sensitive=False, help="Only events in this state."),
    ] = None,
    limit: Limit = 20,
) -> None:
    """Say what became of calls to add, newest first."""
    out.table(
        "events",
        client.iter_events(id=event_id, actor_id=actor, session_id=session, status=status),
        limit,
        Added=lambda event: event.created_at,
        Actor=lambda event: event.actor_id,
        Memories=lambda event: event.memory_count,
        Status=lambda event: f"{event.status}: {event.error}" if event.error else event.status,
        Id=lambda event: event.event_id,
    )


@command(app)
def changes(
    client: Client,
    out: Output,
    actor: Actor = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Wait for more, until Ctrl-C.")] = False,
    cursor: Annotated[str | None, typer.Option(help="Go on after the change that has this cursor.")] = None,
    from_now: Annotated[bool, typer.Option("--from-now", help="Leave out what has happened so far.")] = False,
) -> None:
    """Print the feed of changes, oldest first and one to a line."""
    read = client.follow_changes if follow else client.iter_changes
    for change in read(actor_id=actor, cursor=cursor, from_now=from_now, limit=1000):
        names = [change.source_actor_id, change.session_id, change.document_id, change.key]
        ids: list[object] = [*change.memory_ids] or [change.entry_id, change.event_id, change.deletion_id]
        parts = [f"{change.at:%Y-%m-%d %H:%M:%S}", change.type, change.actor_id or change.actor_hash, *names, *ids]
        out.result(change, "  ".join(str(part) for part in parts if part))
        sys.stdout.flush()


@command(app)
def retry(client: Client, out: Output, event_id: EventId = None) -> None:
    """Try a failed or waiting event again now, or all of the namespace's."""
    queued = client.retry(id=event_id)
    out.result(queued, f"Failed events queued again: {queued.retried}. Waiting events released: {queued.released}")
