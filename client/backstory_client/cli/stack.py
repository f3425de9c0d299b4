"""Commands that run and check a stack."""

import json
import shlex
from dataclasses import asdict
from importlib.metadata import distribution
from pathlib import Path
from typing import Annotated

import typer

from backstory_client.cli.command import FAILED, command, fail
from backstory_client.cli.output import Output, visible
from backstory_client.client import Client
from backstory_client.doctor import examine

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The API's port.")] = 8420,
    host: Annotated[
        str, typer.Option(help="The API's address. The database and queues stay on loopback.")
    ] = "127.0.0.1",
    sqs_port: Annotated[int | None, typer.Option(min=0, max=65535, help="The queues' port. Any, by default.")] = None,
    data_dir: Annotated[Path | None, typer.Option(help="By default BACKSTORY_DATA_DIR, or ~/.backstory.")] = None,
    database_url: Annotated[str | None, typer.Option(help="Your own Postgres with pgvector.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Load sample conversations to explore.")] = False,
) -> None:
    """Run the whole stack on this machine."""
    try:
        from backstory_local.errors import StartupError
        from backstory_local.serve import serve
    except ModuleNotFoundError as error:
        fail(f"`backstory serve` needs the extra [local], which brings {error.name}. Install it with:\n  {_install()}")
    try:
        serve(port=port, sqs_port=sqs_port, data_dir=data_dir, database_url=database_url, demo=demo, host=host)
    except StartupError as error:
        fail(str(error))


def _install() -> str:
    """The pip command that installs the extra [local] from wherever this copy came."""
    origin = json.loads(distribution("backstory").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return "pip install '.[local]'  # in a checkout of Backstory"
    source = f"git+{origin['url']}@{origin['vcs_info']['commit_id']}" if "vcs_info" in origin else origin["url"]
    return f"pip install {shlex.quote(f'backstory[local] @ {source}')}"


@command(app)
def doctor(
    client: Client,
    out: Output,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds to wait for the processor.")] = 45,
    ingest_queue_url: Annotated[
        str | None, typer.Option(help="Instead of BACKSTORY_INGEST_QUEUE_URL, or the local stack's.")
    ] = None,
) -> None:
    """Check a running stack end to end, in a scratch namespace with the models of the chosen one."""
    findings = []
    for finding in examine(client, timeout, ingest_queue_url):
        findings.append(finding)
        if not out.as_json:
            print(f"{finding.verdict:<8} {finding.check:<10} {visible(finding.detail)}", flush=True)
    healthy = all(finding.verdict != "FAILED" for finding in findings)
    report = {"healthy": healthy, "checks": [asdict(finding) for finding in findings]}
    out.result(report, "\nThe stack works." if healthy else "\nThe stack needs attention.")
    if not healthy:
        raise typer.Exit(FAILED)
