"""Stubs: old tool calls and results in short form. A result keeps its start and its end, where commands report."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from backstory.base import exact_json
from backstory.turns.formats.anthropic import AnthropicWriter
from backstory.turns.formats.writer import is_only_text, stand_in
from backstory.turns.parts import Call, Part, Reading, Result, Text, Turn

_START_CHARS, _END_CHARS, _END_CHARS_OF_A_FAILURE = 60, 60, 400
# Cutting less than this would gain little, since the stub also says how much is missing.
_MIN_CHARS_CUT = 120
_MIN_STORED_CHARS = 2000
_FAILURE_TAIL_CHARS = 200
# Most formats have no flag for a failed call. These are how programs report one, and not how source code names one.
_FAILURE = re.compile(
    r"""
    ^(?:[^\s:]+:\ ?){0,4} (?:[\w.]*(?:error|exception)|fatal(?:\ error)?|panic) (?:\[\w+\]|\ \w*\d+)? :
    | ^\[?(?:traceback|error|failed|failure|fail|fatal|exception|an\ error|npm\ err\w*)\b(?!\ ?[=(.,])
    | ^(?:\w[\w'/-]*\ ){1,6} (?:failed|denied) (?:[:.!]|\ [a-z]|$)
    | ^\S+\ (?:\S+\ )?\[?(?-i:ERROR|FATAL)[\]:\ ]
    | ^(?=\S).* (?:\b[1-9]\d*\ (?:failed|failures?|errors?)\b | :\ (?:permission|access)\ denied\b)
    | ^(?:\w+\ ){0,3} exit(?:ed\ with)?\ (?:code|status):?\ [1-9]
    | \A\{[^\n]*? (?:"error"\s*:\s*(?:\{|"[^"]|true) | "status"\s*:\s*"(?:error|failed|failure)")
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def stubbed(reading: Reading, seq: int, *, is_stub: bool) -> Reading:
    """The turn with its calls and results shortened. `is_stub` says that it was loaded as a stub already."""
    short = [part if is_stub else _short(part) for part in reading.parts]
    pairs = zip(short, reading.parts, strict=True)
    return replace(reading, parts=[_numbered(new, seq) if is_stub or new is not old else new for new, old in pairs])


def numbered(reading: Reading, seq: int) -> Reading:
    """The turn with its results labelled with the number by which `read_tool_result` reads them back."""
    return replace(reading, parts=[_numbered(part, seq) for part in reading.parts])


def stored_stub(reading: Reading) -> Turn | None:
    """A stub to store beside a large turn, so that reads need not load it. None unless it is all long tool results."""
    short = [result for part in reading.results if (result := _short_result(part)) is not part]
    if len(short) < len(reading.parts) or sum(map(_size, reading.results)) < _MIN_STORED_CHARS:
        return None
    return {"role": "user", "content": [AnthropicWriter().result(result, "") for result in short]}


def has_failed(result: Result) -> bool:
    texts = [part.text for part in result.content if isinstance(part, Text)] or [""]
    opening, end = texts[0][:_FAILURE_TAIL_CHARS].partition("\n")[0], max(len(texts[-1]) - _FAILURE_TAIL_CHARS, 0)
    # The ending is taken from the start of a line, unless that line is very long.
    ending = texts[-1][max(texts[-1].rfind("\n", 0, end) + 1, end - _END_CHARS_OF_A_FAILURE) :]
    return result.is_error or bool(_FAILURE.search(opening) or _FAILURE.search(ending))


def _size(result: Result) -> int:
    return sum(len(getattr(part, "text", "") or getattr(part, "data", "")) for part in result.content)


def _numbered(part: Part, seq: int) -> Part:
    if not isinstance(part, Result):
        return part
    return with_text(part, f"[result {seq}]")


def with_text(result: Result, text: str) -> Result:
    if not is_only_text(result.content):
        return replace(result, content=[*result.content, Text(text)])
    return replace(result, content=[Text("\n".join([*map(stand_in, result.content), text]))])


def _short(part: Part) -> Part:
    if isinstance(part, Result):
        return _short_result(part)
    return _short_call(part) if isinstance(part, Call) and part.kind != "hosted" else part


def _short_result(result: Result) -> Result:
    text = "\n".join(filter(None, map(stand_in, result.content)))
    short = _excerpt(text, _END_CHARS_OF_A_FAILURE if has_failed(result) else _END_CHARS)
    if short == text and all(isinstance(part, Text) for part in result.content):
        return result
    return Result(result.call_id, [Text(short)], result.is_error)


def _short_call(call: Call) -> Call:
    """Shorten each argument by itself, so that the arguments stay JSON and a path survives beside a file's content."""
    if _excerpt(call.arguments) == call.arguments:
        return call
    arguments = _excerpt(call.arguments)
    if call.kind == "function":
        fields: dict[str, object] = {"truncated": arguments}
        with suppress(ValueError, RecursionError):
            if isinstance(given := json.loads(call.arguments), dict):
                fields = {name: _short_value(value) for name, value in given.items()}
        arguments = exact_json.dumps(fields).decode()
    return replace(call, arguments=arguments)


def _short_value(value: object) -> object:
    text = value if isinstance(value, str) else exact_json.dumps(value).decode()
    return value if _excerpt(text) == text else _excerpt(text)


def _excerpt(text: str, end_chars: int = _END_CHARS) -> str:
    left_out = len(text) - _START_CHARS - end_chars
    if left_out < _MIN_CHARS_CUT:
        return text
    return f"{text[:_START_CHARS]} [{left_out} characters left out] {text[-end_chars:]}"
