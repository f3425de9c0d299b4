"""Commands about documents and notes."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from backstory_client.cli import document_files, erasure, waiting
from backstory_client.cli.command import FAILED, Actor, Limit, command, fail, json_object
from backstory_client.cli.document_files import SUFFIXES, DocumentFile, UnreadableError
from backstory_client.cli.output import Output, progress, remark
from backstory_client.client import Client
from backstory_client.errors import BadInputError, TooLargeError

app = typer.Typer()
documents = typer.Typer(no_args_is_help=True, help="Put, list, read and erase an actor's documents.")
app.add_typer(documents, name="documents")

_STANDARD_INPUT = Path("-")
_NAMES_SHOWN = 5


@command(documents)
def put(
    client: Client,
    out: Output,
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, allow_dash=True, help="Markdown or text files, folders, or - for standard input."),
    ],
    actor: Actor = None,
    document_id: Annotated[str | None, typer.Option("--id", help="For one file. Its name, by default.")] = None,
    title: Annotated[str | None, typer.Option(help="For one file. Its first heading or name, by default.")] = None,
    metadata: Annotated[str | None, typer.Option(help="A JSON object, for each document.")] = None,
    wait: Annotated[bool, typer.Option(help="Return only once they are searchable.")] = True,
) -> None:
    """Store files as documents. Each replaces the one with its id, unless nothing has changed."""
    files, fields = _files(paths, document_id, title), json_object("--metadata", metadata)
    stored, problems = {}, []
    with progress("Storing") as show:
        for done, file in enumerate(files):
            show(done, len(files))
            try:
                text = document_files.decode(sys.stdin.buffer.read()) if file.path == _STANDARD_INPUT else file.read()
                named = title or document_files.title_of(text) or Path(file.document_id).stem
                stored[file.document_id] = client.put_document(
                    actor_id=actor, document_id=file.document_id, text=text, title=named, metadata=fields
                )
            except UnreadableError as error:
                problems.append(f"{file.path}: {error}")
            except (BadInputError, TooLargeError) as error:
                # An error about another field would recur for every file.
                if error.field not in ("text", "document_id", "body"):
                    raise
                problems.append(f"{file.path}: {error.message}")
    for problem in problems:
        remark(f"Left out {problem}")
    if wait:
        waiting.for_each_event(client, [answer.event_id for answer in stored.values()])
    changed = sum(answer.changed for answer in stored.values())
    listed = [{"document_id": name, **dict(answer)} for name, answer in stored.items()]
    sentence = f"Stored {changed}, unchanged {len(stored) - changed}, left out {len(problems)}."
    out.result({"documents": listed, "problems": problems}, sentence)
    if problems:
        raise typer.Exit(FAILED)


def _files(paths: list[Path], document_id: str | None, title: str | None) -> list[DocumentFile]:
    try:
        found = document_files.find(paths)
    except OSError as error:
        fail(f"Cannot read {error.filename}: {error.strerror}.")
    if others := found.passed_over:
        more = f" and {len(others) - _NAMES_SHOWN} more" if others[_NAMES_SHOWN:] else ""
        remark(f"Passed over, as not Markdown or text: {', '.join(map(str, others[:_NAMES_SHOWN]))}{more}.")
    if not (files := found.files):
        fail(f"Found no file that ends in {', '.join(SUFFIXES)}.")
    if len(files) > 1 and (document_id, title) != (None, None):
        raise typer.BadParameter("--id and --title are for one file at a time")
    if _STANDARD_INPUT in paths and document_id is None:
        raise typer.BadParameter("is needed for standard input", param_hint="--id")
    ((commonest, count),) = Counter(file.document_id for file in files).most_common(1)
    if count > 1:
        fail(f"Two files would both be the document {commonest}. Put the folder that holds both, or use --id.")
    return files if document_id is None else [DocumentFile(files[0].path, document_id)]


@command(documents, "list")
def list_documents(client: Client, out: Output, actor: Actor = None, limit: Limit = 50) -> None:
    """List the documents, by id."""
    out.table(
        "documents",
        client.iter_documents(actor_id=actor),
        limit,
        Document=lambda document: document.document_id,
        Title=lambda document: document.title,
        Bytes=lambda document: document.size_bytes,
        Status=lambda document: document.status,
        Updated=lambda document: document.updated_at,
    )


@command(documents)
def get(client: Client, out: Output, document_id: str, actor: Actor = None) -> None:
    """Print a document's text."""
    document = client.get_document(actor_id=actor, document_id=document_id)
    out.result(document, document.text.removesuffix("\n"))


command(documents, "delete")(erasure.delete_documents)
