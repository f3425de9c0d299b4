"""Commands that erase. Each shows what would go, and asks first."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from backstory_client.cli.command import Actor, Agent, Limit, Session, command, fail, given, json_object
from backstory_client.cli.output import Output, progress, remark
from backstory_client.client import Client
from backstory_client.generated.models import DeletedCounts

app = typer.Typer()

Reason = Annotated[str, typer.Option(help="Kept in the audit record.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what would go.")]
_REASON = "Asked for on the command line"


def _counts(deleted: DeletedCounts) -> str:
    """The service also counts each document as a message and a memory. Here it is counted once."""
    counts = dict(deleted)
    counts["messages"] -= deleted.documents
    counts["memories"] -= deleted.documents
    return ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in counts.items())


def confirm(if_declined: str) -> None:
    print("It cannot be undone. Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        fail(f"{if_declined}. In a script, pass --yes.")


def _erase(out: Output, call: Callable[..., Any], where: str, yes: bool, dry_run: bool) -> None:
    if dry_run or not yes:
        preview = call(dry_run=True)
        sentence = f"This would erase {where}: {_counts(preview.deleted)}."
        for warning in preview.warnings:
            remark(f"Warning: {warning.message}")
        if dry_run:
            return out.result(preview, sentence)
        remark(sentence)
        confirm("Nothing was erased")
    with progress("Erasing"):
        erased = call()
    rest = " It is hidden already, and the erasure goes on in the background." if erased.state == "PENDING" else ""
    return out.result(erased, f"Erased {where}: {_counts(erased.deleted)}.{rest}")


@command(app)
def delete(
    client: Client,
    out: Output,
    actor: Actor = None,
    ids: Annotated[list[str] | None, typer.Option("--id", help="A memory. May be repeated.")] = None,
    message_ids: Annotated[list[str] | None, typer.Option("--message-id", help="A message. May be repeated.")] = None,
    event_ids: Annotated[list[str] | None, typer.Option("--event-id", help="An event. May be repeated.")] = None,
    contains: Annotated[str | None, typer.Option(help="Whatever holds this text, in any case.")] = None,
    since: Annotated[str | None, typer.Option(help="Whatever occurred at or after this ISO 8601 time.")] = None,
    before: Annotated[str | None, typer.Option(help="Whatever occurred before this ISO 8601 time.")] = None,
    metadata_filter: Annotated[str | None, typer.Option("--filter", help="Whatever has this metadata (JSON).")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Everything of the actor, session or agent.")] = False,
    with_replies: Annotated[bool, typer.Option("--with-replies", help="Also the assistant's replies.")] = False,
    session: Session = None,
    agent: Agent = None,
    reason: Reason = _REASON,
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Erase some or all of an actor's data, with everything that was made from it."""
    selector: Any = given(
        ids=ids or None,
        message_ids=message_ids or None,
        event_ids=event_ids or None,
        contains=contains,
        since=since,
        before=before,
        filter=json_object("--filter", metadata_filter),
        all=everything or None,
    )
    if len(selector) != 1 and selector.keys() != {"since", "before"}:
        options = "--id, --message-id, --event-id, --contains, --since and/or --before, --filter or --all"
        raise typer.BadParameter(f"say what to erase with exactly one of {options}")
    scope = given(actor_id=actor, session_id=session, agent_id=agent, with_replies=with_replies or None)
    where = f"from {actor or 'this actor'} in {client.default_namespace()} at {client.url}"
    _erase(out, partial(client.delete, selector=selector, reason=reason, **scope), where, yes, dry_run)


def delete_documents(
    client: Client,
    out: Output,
    document_ids: list[str],
    actor: Actor = None,
    reason: Reason = _REASON,
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Erase documents by their ids."""
    where = f"from {actor or 'this actor'} in {client.default_namespace()} at {client.url}"
    call = partial(client.delete, selector={"document_ids": document_ids}, reason=reason, actor_id=actor)
    _erase(out, call, where, yes, dry_run)


def delete_namespace(
    client: Client, out: Output, name: str, reason: Reason = _REASON, yes: Yes = False, dry_run: DryRun = False
) -> None:
    """Erase a namespace, with its keys and all of its data."""
    where = f"the namespace {name} at {client.url}"
    _erase(out, partial(client.delete_namespace, name=name, reason=reason), where, yes, dry_run)


@command(app)
def deletions(client: Client, out: Output, actor: Actor = None, limit: Limit = 50) -> None:
    """List the audit records of erasures, newest first."""
    out.table(
        "deletions",
        client.iter_deletions(actor_id=actor),
        limit,
        When=lambda deletion: deletion.created_at,
        State=lambda deletion: deletion.state,
        Selector=lambda deletion: deletion.selector,
        Reason=lambda deletion: deletion.reason,
        Erased=lambda deletion: _counts(deletion.deleted),
    )
