"""A tool's output as short lines that each make sense alone, without secrets and within a budget.

JSON gives a line for each record: `[order_id: 7 > items] sku: A-1, price: 20`. Any other text keeps its own lines.
"""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from backstory.text import passages, secrets

# The lengths of a line, and of a key, a path or a value within it.
_LINE_CHARS, _VALUE_CHARS = 240, 120
_HEADING_CHARS, _ARGUMENT_CHARS = 160, 80
_MAX_DEPTH = 32
# Python's own parser takes a hundred times its input in memory.
_MAX_LITERAL_CHARS = 100_000
_GAP = "[...]"

# Numbers stay as they were spelt.
_loads = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False).decode

_BASE64 = re.compile(r"(?<![\w+/])[A-Za-z0-9+/]{200,}={0,2}")
_NUMBERED_WORD = re.compile(r"\d\w*")
# The keys that may name a record, best first.
_NAMING_KEYS = [
    re.compile(pattern)
    for pattern in (r"(?:^|[_-])(?i:id)$|[a-z]I[dD]$", r"(?i)number$|sku$|^(?:key|ref|reference|name|title|path)$")
]


def written(arguments: str, output: list[str], max_chars: int) -> str:
    """The call's arguments in brackets, and then the output's parts. Empty if these hold nothing."""
    heading = _heading(arguments)
    lines = [line for text in output for line in _lines(_parsed(text), [], heading, max_chars)]
    body = "\n".join(_within(lines, max_chars))
    return f"({heading})\n{body}" if heading and body else body


def cut(text: str, start: int = 0) -> Iterator[tuple[str, int]]:
    """Passages of whole lines, each under the arguments, with the offset after it."""
    first = text[: text.find("\n", 0, _HEADING_CHARS + len("()\n")) + 1]
    heading = first if first.startswith("(") and first.endswith(")\n") and first != text else ""
    for begin, end in passages.line_spans(text, max(start, len(heading)), len(text), _LINE_CHARS):
        yield heading + text[begin:end], end


def _heading(arguments: str) -> str:
    """The arguments that say what was asked for. Lists of records and the ends of long texts are left out."""
    given = _parsed(arguments)
    fields, room = [], _HEADING_CHARS
    for key, value in given.items() if isinstance(given, dict) else [("input", given)]:
        if isinstance(value, str) and not secrets.names_a_secret(str(key)):
            value = _clipped(_plain(value), _ARGUMENT_CHARS)
        is_records = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        if not is_records and (field := _field(key, value, _ARGUMENT_CHARS)) and len(field) <= room:
            fields.append(field)
            room -= len(field) + 2
    return ", ".join(fields)


def _parsed(text: str) -> object:
    """The structure that a text spells, or else the text. Frameworks send JSON, or what Python's `str` gives."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return _loads(text)
        if len(text) <= _MAX_LITERAL_CHARS:
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                with warnings.catch_warnings(action="ignore"):
                    literal = ast.literal_eval(text.strip())
                return _loads(json.dumps(literal, default=str))
    return text


def _lines(value: object, path: list[str], heading: str, max_chars: int) -> Iterator[str]:
    """A value as lines. `path` has the keys that lead to it, and the names of the records on the way."""
    if len(path) > _MAX_DEPTH:
        yield _under(path, _GAP)
    elif isinstance(value, dict):
        yield from _record(value, path, heading, max_chars)
    elif isinstance(value, list):
        short = [None if isinstance(item, dict) else _inline(item, _VALUE_CHARS) for item in value]
        yield from (_under(path, line) for line in _packed(list(filter(None, short)) if value else ["[]"]))
        for item in (item for item, text in zip(value, short, strict=True) if text is None):
            yield from _lines(item, path, heading, max_chars)
    elif isinstance(value, str):
        if path and (inner := _parsed(value)) is not value:
            yield from _lines(inner, [*path, ""], heading, max_chars)
        else:
            lines = [piece.rstrip() for line in _safe(value).splitlines() for piece in passages.split(line)]
            # Under a key, short lines share the cost of naming it.
            yield from (_under(path, line) for line in _packed(_within(lines, max_chars), " ")) if path else lines


def _record(record: dict[str, object], path: list[str], heading: str, max_chars: int) -> Iterator[str]:
    fields = {key: _field(key, value, _VALUE_CHARS) for key, value in record.items()}
    scalars = [key for key, field in fields.items() if field and isinstance(record[key], str)]
    name = next((fields[key] for pattern in _NAMING_KEYS for key in scalars if pattern.search(key)), None)
    named = [*path, name] if name and name not in heading else path
    for line in _packed(list(filter(None, fields.values()))):
        yield _under(path if name and name in line else named, line)
    for key in (key for key, field in fields.items() if field is None):
        yield from _lines(record[key], [*named, _plain(key)], heading, max_chars)


def _field(key: str, value: object, room: int) -> str | None:
    """A field as `key: value`. None if it needs lines of its own, and empty if it has no value."""
    is_secret = value and not isinstance(value, bool) and secrets.names_a_secret(key)
    text = secrets.REDACTED if is_secret else _inline(value, room)
    return text and f"{_clipped(_plain(key), _VALUE_CHARS)}: {text}"


def _inline(value: object, room: int) -> str | None:
    """A value on one line, or None if that would be longer than `room`."""
    if value is None or isinstance(value, bool):
        return "" if value is None else json.dumps(value)
    if isinstance(value, str):
        return _plain(value) if len(value) <= room else None
    assert isinstance(value, dict | list)
    if room < 2 * len(value) + 2:
        return None
    texts = []
    for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
        text = _inline(item, room - 4) if key is None else _field(key, item, room - 4)
        if text is None or (room := room - len(text) - 2) < 0:
            return None
        texts.append(text)
    return ("{%s}" if isinstance(value, dict) else "[%s]") % ", ".join(filter(None, texts))


def _packed(texts: list[str], separator: str = ", ") -> Iterator[str]:
    line = ""
    for text in map(str.strip, texts):
        if line and len(line) + len(text) > _LINE_CHARS:
            yield line
            line = ""
        line += separator + text if line else text
    if line:
        yield line


def _within(lines: list[str], max_chars: int) -> list[str]:
    """The lines that fit. Unusual ones come first, so that a log keeps its one error, and then those near the ends."""
    if sum(map(len, lines)) + len(lines) <= max_chars:
        return lines
    seen: Counter[str] = Counter()
    ranks = []
    for place, line in enumerate(lines):
        shape = _NUMBERED_WORD.sub("", line)
        ranks.append((seen[shape] > 0, min(place, 2 * (len(lines) - 1 - place)), place))
        seen[shape] += 1
    kept, room = set(), max_chars
    for *_, place in sorted(ranks):
        room -= len(lines[place]) + len(_GAP) + 2
        if room < 0:
            break
        kept.add(place)
    return [
        line if place in kept else _GAP for place, line in enumerate(lines) if not kept.isdisjoint((place, place - 1))
    ]


def _under(path: list[str], line: str) -> str:
    place = " > ".join(filter(None, path))
    return f"[{place if len(place) <= _VALUE_CHARS else '…' + place[-_VALUE_CHARS:]}] {line}" if place else line


def _safe(text: str) -> str:
    return _BASE64.sub("[base64]", secrets.redacted(text))


def _plain(text: str) -> str:
    return " ".join(_safe(text).split())


def _clipped(text: str, chars: int) -> str:
    return text if len(text) <= chars else text[: chars - 1] + "…"
