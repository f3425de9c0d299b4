"""Commands that move data in and out as files."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, Annotated

import typer

from backstory_client import wire
from backstory_client.cli.command import FAILED, Agent, command, fail
from backstory_client.cli.output import Output, json_line, progress, remark
from backstory_client.client import Client
from backstory_client.errors import ApiError, BadFileError, BadInputError, TooLargeError
from backstory_client.importing import ImportReport, Problem, import_file, wait_until_searchable
from backstory_client.importing.json_file import Record, read_records
from backstory_client.importing.sources import Source

app = typer.Typer()


@command(app, "import")
def import_history(
    client: Client,
    out: Output,
    files: Annotated[list[Path], typer.Argument(help="JSON or JSON Lines files, folders or zips.")],
    actor: Annotated[str | None, typer.Option("--actor", "-a", help="Whose history, unless the files say.")] = None,
    session: Annotated[str | None, typer.Option("--session", "-s", help="For messages that name no session.")] = None,
    agent: Agent = None,
    wait: Annotated[bool, typer.Option(help="Return only once all of it is searchable.")] = True,
) -> None:
    """Import messages, or history from chat apps, coding agents, frameworks or mem0.

    It reads ChatGPT, Claude.ai, Gemini, Open WebUI, LibreChat, Claude Code, Codex, ShareGPT, LangChain and the AI SDK.
    A rerun adds only what is new.
    """

    def tell(problem: Problem) -> None:
        remark(f"{problem.file}: {problem.position}: {problem.message}")

    with progress("Importing") as advance:
        report = import_file(
            client, files, actor_id=actor, session_id=session, agent_id=agent, on_problem=tell, on_progress=advance
        )
    counts = vars(report) | {"problems": [asdict(problem) for problem in report.problems]}
    del counts["last_events"]
    out.result(counts, _summary(report))
    if wait:
        sys.stdout.flush()
        with progress("Stored. Indexing goes on if you press Ctrl-C") as advance:
            wait_until_searchable(client, report, advance)
    if report.refused:
        raise typer.Exit(FAILED)


def _summary(report: ImportReport) -> str:
    lines = [f"Turns imported: {report.imported}. Already there: {report.already_there}. Refused: {report.refused}."]
    lines += [f"Left out {what}: {count}" for what, count in report.left_out.items()]
    lines += [f"Turns without a time, dated now: {report.undated}"] if report.undated else []
    return "\n".join(lines)


@command(app)
def export(
    client: Client,
    out: Output,
    file: Annotated[Path | None, typer.Argument(help="Standard output, by default.")] = None,
    actor: Annotated[str | None, typer.Option("--actor", "-a", help="One actor, not the whole namespace.")] = None,
) -> None:
    """Write everything held as JSON Lines, which restore reads."""
    file = None if file == Path("-") else file
    count = 0
    with _destination(file) as destination, progress("Exporting") as advance:
        for count, record in enumerate(client.iter_records(actor_id=actor, limit=1000), 1):
            destination.write(json_line(record))
            advance(count, None)
    if file:
        out.result({"exported": count}, f"Records written to {file}: {count}")


@contextmanager
def _destination(path: Path | None) -> Iterator[IO[bytes]]:
    """Write to a temporary file that only its owner may read, and rename it to `path` once it is complete."""
    if path is None:
        yield sys.stdout.buffer
        return
    if path.exists() and not path.is_file():
        raise BadFileError(f"{path}: is not a regular file; name one, or none for standard output")
    path = path.resolve()
    try:
        with tempfile.TemporaryDirectory(prefix=f"{path.name}.", suffix=".partial", dir=path.parent) as folder:
            descriptor, draft = tempfile.mkstemp(dir=folder)
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
    except OSError as error:
        raise BadFileError(f"{path}: cannot be written: {error.strerror}") from error


@command(app)
def restore(client: Client, out: Output, file: Annotated[Path, typer.Argument(help="What export wrote.")]) -> None:
    """Load an export into a namespace that exists. Nothing is overwritten, so a rerun is safe."""
    total = sum(1 for _ in _records(file))
    if not total:
        raise BadFileError(f"{file}: holds no records; name a file that export wrote")
    restored = skipped = done = 0
    with progress("Restoring") as advance:
        for batch in wire.batches(_records(file), lambda record: record.value):
            try:
                answer = client.restore(records=[record.value for record in batch])
            except (BadInputError, TooLargeError) as error:
                fail(f"{file}: {_with_position(error, batch)}. Records restored before that: {restored}")
            restored, skipped, done = restored + answer.restored, skipped + answer.skipped, done + len(batch)
            advance(done, total)
    sentence = f"Records restored: {restored}. Skipped as present or erased: {skipped}. Indexing follows; see status."
    out.result({"restored": restored, "skipped": skipped}, sentence)


def _records(file: Path) -> Iterator[Record]:
    for record in read_records(Source.of_file(file)):
        if isinstance(record, Problem):
            raise BadFileError(f"{file}: {record.position}: {record.message}")
        yield record


def _with_position(error: ApiError, batch: list[Record]) -> str:
    """The error with the record's position in the file, in place of its index in the request."""
    named = re.match(r"records\[(\d+)\]", error.field or "")
    return (
        f"{batch[int(named[1])].position}: {error.message.removeprefix(named[0]).lstrip('.: ')}"
        if named
        else error.message
    )
