"""Commands that add and read an actor's memory."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import typer

from backstory_client.cli.command import Actor, Agent, Include, Limit, Session, command, fail, json_object
from backstory_client.cli.output import Output, progress, remark
from backstory_client.client import Client

app = typer.Typer()

Kind = Annotated[Literal["turn", "fact", "document"] | None, typer.Option(help="Only this kind of memory.")]
Filter = Annotated[str | None, typer.Option("--filter", help='Match metadata, as JSON: {"topic": "billing"}')]
Since = Annotated[str | None, typer.Option(help="Only from this ISO 8601 time on.")]
Until = Annotated[str | None, typer.Option(help="Only before this time.")]


def _source(memory: Any) -> str:
    past = " (retracted)" if memory.retracted_at else " (outdated)" if memory.outdated or memory.valid_to else ""
    return f"{memory.document_id or memory.name or memory.role or memory.kind}{past}"


_MEMORY_COLUMNS: dict[str, Callable[[Any], Any]] = {
    "When": lambda memory: memory.occurred_at,
    "From": _source,
    "Memory": lambda memory: memory.content,
    "Id": lambda memory: memory.id,
}


@command(app)
def add(
    client: Client,
    out: Output,
    text: Annotated[str, typer.Argument(help="What was said, or - to read it from standard input.")],
    actor: Actor = None,
    role: Annotated[Literal["user", "assistant"], typer.Option(help="Who said it.")] = "user",
    session: Session = None,
    agent: Agent = None,
    metadata: Annotated[str | None, typer.Option(help="A JSON object.")] = None,
    at: Annotated[str | None, typer.Option(help="When it was said, in ISO 8601. Now, by default.")] = None,
    idempotency_key: Annotated[str | None, typer.Option(help="Makes a repeat harmless.")] = None,
    remember: Annotated[bool, typer.Option(help="--no-remember keeps it as history only.")] = True,
    wait: Annotated[bool, typer.Option(help="Return only once it is searchable.")] = True,
) -> None:
    """Remember one turn."""
    try:
        content = sys.stdin.buffer.read().decode("utf-8-sig").rstrip("\r\n") if text == "-" else text
    except UnicodeDecodeError:
        fail("Standard input is not UTF-8 text.")
    fields = json_object("--metadata", metadata)
    with progress("Adding"):
        added = client.add(
            actor_id=actor,
            turns=[{"role": role, "content": content}],
            session_id=session,
            agent_id=agent,
            metadata=fields,
            occurred_at=at,
            idempotency_key=idempotency_key,
            remember=remember,
            wait=wait,
        )
    out.result(added, f"Event {added.event_id} is {added.status}.")


@command(app)
def search(
    client: Client,
    out: Output,
    query: str,
    actor: Actor = None,
    include: Include = None,
    all_actors: Annotated[bool, typer.Option("--all-actors", help="Search the whole namespace.")] = False,
    limit: Annotated[int, typer.Option(help="At most this many.")] = 10,
    session: Session = None,
    agent: Agent = None,
    kind: Kind = None,
    metadata_filter: Filter = None,
    since: Since = None,
    until: Until = None,
    as_of: Annotated[str | None, typer.Option(help="Use the facts that held at this time.")] = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=1, help="Leave out weaker results.")] = None,
) -> None:
    """Find the memories that best answer a question."""
    if all_actors and (actor is not None or include):
        raise typer.BadParameter("cannot go with --actor or --include", param_hint="--all-actors")
    find = client.search_actors if all_actors else partial(client.search, actor_id=actor, include=include or None)
    found = find(
        query=query,
        limit=limit,
        session_id=session,
        agent_id=agent,
        kinds=[kind] if kind else None,
        filter=json_object("--filter", metadata_filter),
        since=since,
        until=until,
        as_of=as_of,
        min_score=min_score,
    )
    if out.as_json:
        out.result(found, "")
    else:
        whose = {"Actor": lambda result: result.actor_id} if include or all_actors else {}
        out.table("results", found.results, Score=lambda result: f"{result.score:.2f}", **whose, **_MEMORY_COLUMNS)
    for warning in found.warnings:
        remark(f"Warning: {warning.message}")


@command(app)
def memories(
    client: Client,
    out: Output,
    actor: Actor = None,
    limit: Limit = 50,
    session: Session = None,
    agent: Agent = None,
    kind: Kind = None,
    metadata_filter: Filter = None,
    history: Annotated[bool, typer.Option("--history", help="Include what was retracted or has ended.")] = False,
) -> None:
    """List an actor's memories, newest first."""
    listed = client.iter_memories(
        actor_id=actor,
        session_id=session,
        agent_id=agent,
        kinds=[kind] if kind else None,
        filter=json_object("--filter", metadata_filter),
        include_history=history,
    )
    out.table("memories", listed, limit, **_MEMORY_COLUMNS)


@command(app)
def sessions(
    client: Client,
    out: Output,
    session_id: Annotated[str | None, typer.Argument(help="Show this session's messages.")] = None,
    actor: Actor = None,
    agent: Agent = None,
    limit: Limit = 50,
) -> None:
    """List an actor's sessions, or read one."""
    if session_id is None:
        out.table(
            "sessions",
            client.iter_sessions(actor_id=actor, agent_id=agent),
            limit,
            Session=lambda session: session.session_id,
            Agent=lambda session: session.agent_id,
            Messages=lambda session: session.message_count,
            Active=lambda session: session.updated_at,
            Closed=lambda session: session.closed_at,
        )
    else:
        out.table(
            "messages",
            client.iter_messages(actor_id=actor, session_id=session_id),
            limit,
            When=lambda item: item.occurred_at,
            From=lambda item: item.message.get("role") or item.message.get("type"),
            Message=lambda item: item.message.get("content") or item.message,
            Id=lambda item: item.message_id,
        )


@command(app)
def profile(client: Client, out: Output, actor: Actor = None, session: Session = None) -> None:
    """Show what was saved in an actor's profile."""
    entries = client.iter_entries(actor_id=actor, session_id=session)
    out.table("entries", entries, Key=lambda entry: entry.key, Value=lambda entry: entry.value)
