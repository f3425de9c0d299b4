"""Commands that show what is always remembered, and put it right."""

from typing import Annotated, Any

import typer

from backstory_client.cli.command import Actor, Agent, command, given
from backstory_client.cli.output import Output
from backstory_client.client import Client

app = typer.Typer()


@command(app)
def standing(client: Client, out: Output, actor: Actor = None, agent: Agent = None) -> None:
    """Show the standing picture: what every prompt says of the user."""
    out.table(
        "statements",
        client.get_standing(actor_id=actor, agent_id=agent).statements,
        When=lambda statement: statement.occurred_at,
        Subject=lambda statement: statement.subject,
        Statement=lambda statement: statement.content,
        Id=lambda statement: statement.memory_id,
    )


@command(app)
def correct(
    client: Client,
    out: Output,
    memory_id: Annotated[str, typer.Argument(help="A turn or a fact, from standing, search or memories.")],
    actor: Actor = None,
    quote: Annotated[str | None, typer.Option(help="The words to change. By default, the whole memory.")] = None,
    content: Annotated[str | None, typer.Option(help="The right wording.")] = None,
    retract: Annotated[bool, typer.Option("--retract", help="Take it out, with nothing in its place.")] = False,
    standing: Annotated[bool | None, typer.Option(help="Put it in the standing picture, or take it out.")] = None,
    if_version: Annotated[int | None, typer.Option(help="Refuse unless the memory is at this version.")] = None,
) -> None:
    """Reword or retract a statement or a fact. History is untouched."""
    change: dict[str, Any] = given(content=content, retract=retract or None, standing=standing)
    if not change or (retract and len(change) > 1):
        raise typer.BadParameter("give --retract, or --content and/or --standing or --no-standing")
    memory = client.update_memory(actor_id=actor, id=memory_id, quote=quote, if_version=if_version, **change)
    out.result(memory, "It is retracted." if memory.retracted_at else f"It now reads: {memory.content}")
