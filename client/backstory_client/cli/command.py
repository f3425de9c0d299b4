"""What every command that calls the service shares: its connection options, and how it fails."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from backstory_client.cli.output import Output, remark
from backstory_client.client import Client
from backstory_client.errors import BackstoryError, ConfigurationError, ConnectionFailedError

FAILED, UNREACHABLE = 1, 3
_PANEL = "Connection and output"

Actor = Annotated[
    str | None, typer.Option("--actor", "-a", help="Whose data. A key bound to an actor may leave it out.")
]
Session = Annotated[str | None, typer.Option("--session", "-s", help="The session's id.")]
Agent = Annotated[str | None, typer.Option("--agent", help="The agent's id.")]
Include = Annotated[list[str] | None, typer.Option(help="Another actor to draw on, such as a team. May be repeated.")]
Limit = Annotated[int, typer.Option(min=0, help="At most this many; 0 for all.")]


def fail(message: str, exit_code: int = FAILED) -> NoReturn:
    remark(f"Error: {message}")
    raise typer.Exit(exit_code)


def json_object(option: str, text: str | None) -> dict[str, Any] | None:
    if text is None:
        return None
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except ValueError as error:
        raise typer.BadParameter(f"is not valid JSON ({error})", param_hint=option) from None
    if not isinstance(value, dict):
        raise typer.BadParameter("must be a JSON object", param_hint=option)
    return value


def given(**fields: Any) -> dict[str, Any]:
    """The options that were set. An empty string counts, so that an unset shell variable cannot widen a call."""
    return {name: value for name, value in fields.items() if value is not None}


def command(app: typer.Typer, name: str | None = None) -> Callable[[Callable[..., None]], None]:
    """Registers a function whose first two parameters take the `Client` and the `Output`."""

    def register(function: Callable[..., None]) -> None:
        def run(
            *,
            namespace: Annotated[
                str | None,
                typer.Option(
                    "--namespace",
                    "-n",
                    help="By default BACKSTORY_NAMESPACE, the key's own, or 'default'.",
                    rich_help_panel=_PANEL,
                ),
            ] = None,
            url: Annotated[str | None, typer.Option(help="Instead of BACKSTORY_URL.", rich_help_panel=_PANEL)] = None,
            api_key: Annotated[
                str | None, typer.Option(help="Instead of BACKSTORY_API_KEY.", rich_help_panel=_PANEL)
            ] = None,
            data_dir: Annotated[
                Path | None, typer.Option(help="The folder of a running local stack.", rich_help_panel=_PANEL)
            ] = None,
            as_json: Annotated[bool, typer.Option("--json", help="Print JSON.", rich_help_panel=_PANEL)] = False,
            **arguments: Any,
        ) -> None:
            try:
                with Client(url, api_key, namespace, data_dir=data_dir) as client:
                    function(client, Output(as_json), **arguments)
            except BackstoryError as error:
                fail(
                    str(error), UNREACHABLE if isinstance(error, ConfigurationError | ConnectionFailedError) else FAILED
                )

        own = list(inspect.signature(function).parameters.values())[2:]
        shared = list(inspect.signature(run).parameters.values())[:-1]
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
        app.command(name)(wraps(function, assigned=("__name__", "__doc__"))(run))

    return register
