"""Reads JSON Lines, or the elements of a JSON array, one record at a time.

It uses the standard decoder, because streaming parsers built on YAJL lose lone surrogates.
"""

import io
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from backstory_client.errors import BadFileError
from backstory_client.importing.entries import Problem
from backstory_client.importing.sources import Source, reading

_CHUNK_CHARS = 64 * 1024
_SPACE = re.compile(r"[\s\ufeff]*")
_LONE_BRACKET = re.compile(r"\s*[\[{]\s*\n")


@dataclass(frozen=True)
class Record:
    position: str
    value: Any
    array: int = 0
    """The number of the top-level array that holds the record, or 0 for none."""


def _finite(literal: str) -> float | None:
    """Read NaN and infinity as null. Python and pandas write a missing number as NaN, which is not valid JSON."""
    number = float(literal)
    return number if math.isfinite(number) else None


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def read_records(source: Source) -> Iterator[Record | Problem]:
    """A file's records. A bad line of JSON Lines is a `Problem`, and any other bad JSON or text is a `BadFileError`."""
    with reading(source.name), source.open() as raw:
        if (head := raw.read(4)).startswith((b"PK\x03\x04", b"\x1f\x8b")):
            raise BadFileError(f"{source.name}: is compressed; unpack it, and name the JSON file inside")
        raw.seek(0)
        file = io.TextIOWrapper(raw, json.detect_encoding(head))
        try:
            start = file.read(_CHUNK_CHARS)
            if start.lstrip().startswith("<"):
                raise BadFileError(f"{source.name}: is HTML or XML; export it again as JSON")
            file.seek(0)
            yield from _lines(file) if _is_json_lines(source.name, start) else _Document(source.name, file).records()
        except UnicodeError:
            raise BadFileError(f"{source.name}: is not UTF-8; save the file as UTF-8") from None


def _is_json_lines(name: str, start: str) -> bool:
    if name.lower().endswith((".jsonl", ".ndjson")):
        return not _LONE_BRACKET.match(start)
    return bool(re.match(r"\s*\{.*\}\s*\n\{", start))


def _lines(file: TextIO) -> Iterator[Record | Problem]:
    for number, line in enumerate(file, 1):
        position = f"line {number}"
        # Files that were joined keep a byte-order mark at each seam.
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            yield Problem(position, _describe(error))
        else:
            yield Record(position, value)


def _describe(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"is not valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting')})"
    return "is nested too deeply" if isinstance(error, RecursionError) else "holds a number that is too long"


class _Document:
    """Reads a JSON text through a buffer that holds little more than one record."""

    def __init__(self, name: str, file: TextIO) -> None:
        self.name, self.file = name, file
        self.text, self.at, self.line = "", 0, 1
        self.count = self.arrays = 0

    def records(self) -> Iterator[Record]:
        while character := self._peek():
            if character == "[":
                yield from self._array()
            else:
                yield self._record(array=0)

    def _array(self) -> Iterator[Record]:
        self.arrays += 1
        self.at += 1
        while self._peek() != "]":
            yield self._record(self.arrays)
            if (following := self._peek()) == ",":
                self.at += 1
            elif following != "]":
                raise self._broken("is not valid JSON (Expecting ',' or ']')" if following else "is cut short")
        self.at += 1

    def _record(self, array: int) -> Record:
        value, end = self._decode()
        self.count += 1
        position = f"record {self.count} (line {self.line})"
        self._advance(end)
        return Record(position, value, array)

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                ran_out = error.pos > len(self.text) - 16 or error.msg.startswith("Unterminated string")
                if not (ran_out and self._read_more()):
                    self._advance(error.pos)
                    raise self._broken(_describe(error)) from None
            except (ValueError, RecursionError) as error:
                raise self._broken(_describe(error)) from None
            else:
                # A bare number may go on beyond the buffer.
                if not (isinstance(value, int | float) and end > len(self.text) - 16 and self._read_more()):
                    return value, end

    def _peek(self) -> str:
        """The next character that is not white space. Empty at the end."""
        while True:
            self._advance(_SPACE.match(self.text, self.at).end())  # type: ignore[union-attr]
            if self.at < len(self.text) or not self._read_more():
                return self.text[self.at : self.at + 1]

    def _advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def _read_more(self) -> bool:
        # Doubling the buffer keeps the total time linear when a long record takes several attempts.
        more = self.file.read(max(_CHUNK_CHARS, len(self.text) - self.at))
        if more:
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)

    def _broken(self, problem: str) -> BadFileError:
        return BadFileError(f"{self.name}: line {self.line}, record {self.count + 1}: {problem}")
