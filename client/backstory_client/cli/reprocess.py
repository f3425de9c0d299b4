"""The command that sends stored turns through their stages again."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from backstory_client.cli import waiting
from backstory_client.cli.command import command, fail
from backstory_client.cli.output import Output
from backstory_client.client import Client
from backstory_client.generated.models import ReprocessResponse

app = typer.Typer()


# Typer takes no list of literals.
class Stage(StrEnum):
    INDEX = "index"
    EMBED = "embed"
    EXTRACT = "extract"


@command(app)
def reprocess(
    client: Client,
    out: Output,
    stages: Annotated[list[Stage], typer.Option("--stage", help="Keywords, vectors or facts. May be repeated.")],
    actor: Annotated[str | None, typer.Option("--actor", "-a", help="Only this actor. By default, all.")] = None,
    since: Annotated[str | None, typer.Option(help="Only what occurred at or after this ISO 8601 time.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count, and estimate the tokens.")] = False,
    wait: waiting.Wait = False,
) -> None:
    """Index or embed stored turns again, or read them for facts. Search goes on serving."""
    failed_before = _failed(client, actor) if wait and not dry_run else set()
    queued = client.reprocess(
        stages=[stage.value for stage in dict.fromkeys(stages)], actor_id=actor, since=since, dry_run=dry_run
    )
    if dry_run or not wait:
        return out.result(queued, _sentence("that would be queued" if dry_run else "queued", queued))
    if queued.events and (newest := client.status(actor_id=actor, limit=1).events):
        if set(stages) != {Stage.EXTRACT}:
            waiting.for_rebuild(client, client.default_namespace())
        waiting.for_events(client, actor, queued.events, newest[0].created_at)
        if failed := _failed(client, actor) - failed_before:
            fail(f"Events that failed: {len(failed)}. See `backstory status --status failed`.")
    return out.result(queued, _sentence("reprocessed", queued))


def _failed(client: Client, actor: str | None) -> set[tuple[str, datetime]]:
    """The failed events, with their times, so that a new failure of an event differs from its old one."""
    return {(event.event_id, event.updated_at) for event in client.iter_events(actor_id=actor, status="FAILED")}


def _sentence(outcome: str, queued: ReprocessResponse) -> str:
    tokens = f" That is about {queued.estimated_tokens:,} tokens of the chat model." if queued.estimated_tokens else ""
    return f"Events {outcome}: {queued.events:,}.{tokens}"
