"""The `backstory` command."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from backstory_client.cli import (
    admin,
    corrections,
    documents,
    erasure,
    events,
    memory,
    prompt,
    reprocess,
    stack,
    transfer,
)

# Typer's own tracebacks would print local variables, keys among them.
app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for commands in (stack, memory, prompt, corrections, documents, events, reprocess, erasure, transfer, admin):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"backstory {version('backstory')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Long-term memory and conversation history for AI agents.

    Commands use BACKSTORY_URL and BACKSTORY_API_KEY, or else the stack that `backstory serve` runs on this machine.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="backstory")
