"""The command that shows the next prompt."""

from typing import Annotated
from uuid import uuid4

import typer

from backstory_client.cli.command import Actor, Agent, Include, Session, command
from backstory_client.cli.output import Output, remark
from backstory_client.client import Client

app = typer.Typer()


@command(app)
def context(
    client: Client,
    out: Output,
    query: Annotated[str | None, typer.Argument(help="By default, what the user last asked in the session.")] = None,
    actor: Actor = None,
    session: Session = None,
    agent: Agent = None,
    include: Include = None,
    max_tokens: Annotated[int, typer.Option(min=0, help="The prompt's budget.")] = 4000,
) -> None:
    """Show the prompt that a model would get, in a session or at the start of a new one."""
    prompt = client.context(
        actor_id=actor,
        session_id=str(uuid4()) if session is None else session,
        agent_id=agent,
        query=query,
        include=include or None,
        max_tokens=max_tokens,
        preview=True,
    )
    turns = [f"[{turn.get('role')}] {turn.get('content') or turn.get('tool_calls')}" for turn in prompt.messages]
    out.result(prompt, "\n\n".join(turns) or "The prompt is empty.")
    for warning in prompt.warnings:
        remark(f"Warning: {warning.message}")
