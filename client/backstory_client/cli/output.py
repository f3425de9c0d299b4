"""Results go to standard output, as tables or as JSON. Progress and remarks go to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from backstory_client import wire

Row = TypeVar("Row")

# Control characters other than tab and newline, marks that reorder text, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CELL_CHARS = 600


def visible(text: str) -> str:
    """Escape the characters that a terminal would obey. The escapes are JSON's, so JSON text keeps its meaning."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_line(value: object) -> bytes:
    return visible(wire.encode(value).decode()).encode() + b"\n"


def remark(message: str) -> None:
    print(visible(message), file=sys.stderr)


def cell(value: object) -> Text:
    match value:
        case None:
            return Text("")
        case datetime():
            return Text(f"{value:%Y-%m-%d %H:%M}")
        case str():
            clipped = value if len(value) <= _CELL_CHARS else f"{value[:_CELL_CHARS]}... (--json has the rest)"
            return Text(visible(clipped.replace("\r\n", "\n")))
        case _:
            return cell(json.dumps(json.loads(wire.encode(value)), ensure_ascii=False))


def _print_table(rows: list[dict[str, Text]]) -> None:
    on_terminal = sys.stdout.isatty()
    if on_terminal and "Id" in rows[0]:
        # A column of ids would take half of the width, so each goes under the last cell of its row.
        for row in rows:
            row_id = row.pop("Id").plain
            row[next(reversed(row))].append(f"\n{row_id}", style="dim")
    table = Table(*(Column(title, overflow="fold") for title in rows[0]), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*row.values())
    Console(width=None if on_terminal else 10_000).print(table)


@dataclass(frozen=True)
class Output:
    as_json: bool

    def result(self, value: object, sentence: str) -> None:
        if self.as_json:
            sys.stdout.buffer.write(json_line(value))
        else:
            print(visible(sentence))

    def table(self, name: str, rows: Iterable[Row], limit: int = 0, /, **columns: Callable[[Row], Any]) -> None:
        """Print up to `limit` rows, or all for 0. As JSON the rows have all their fields, in a list under `name`."""
        shown = list(islice(rows, limit + 1 if limit else None))
        more = bool(limit and len(shown) > limit and shown.pop())
        if self.as_json or not shown:
            self.result({name: shown}, f"No {name}.")
        else:
            _print_table([{title: cell(value_of(row)) for title, value_of in columns.items()} for row in shown])
        if more:
            remark(f"These are the first {limit} {name}. Use --limit 0 for all.")


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int | None], None]]:
    """Gives a function to call with the amount done and the total, if that is known."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    hidden = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task(visible(title), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
