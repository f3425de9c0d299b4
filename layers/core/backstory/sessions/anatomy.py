"""The parts of a turn that history cares about: its calls, the call that it answers, and its length."""

from collections.abc import Iterator
from typing import Any

from backstory import exact_json
from backstory.turns import Turn, is_message, role_of

ERASED_TEXT = "[erased]"
# A model API wants a name on every call, and the real one may say what was erased.
ERASED_NAME = "erased"

_MAX_PLACEHOLDER_CALLS = 128
_MAX_LABEL_CHARS = 512

_TEXT_FIELDS = ("content", "refusal", "summary", "output")
_ARGUMENT_FIELDS = ("arguments", "input", "action", "operation", "code", "queries")


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else exact_json.dumps(value).decode()


def is_result(turn: Turn) -> bool:
    kind = turn.get("type") or ""
    return role_of(turn) == "tool" or kind.endswith("_output") or kind == "mcp_approval_response"


def answered_id(turn: Turn) -> str | None:
    """The id of the call that a result answers."""
    fields = ("tool_call_id", "call_id", "approval_request_id", "id") if is_result(turn) else ()
    return next((turn[field] for field in fields if isinstance(turn.get(field), str)), None)


def tool_calls(turn: Turn) -> list[dict[str, Any]]:
    return (turn.get("tool_calls") or []) if is_message(turn) else []


def call_ids(turn: Turn) -> list[str]:
    """The ids of the calls in a turn that wait for a result."""
    if is_message(turn):
        ids = [call.get("id") for call in tool_calls(turn)]
    elif is_result(turn):
        ids = []
    else:
        ids = [turn.get("id" if turn["type"] == "mcp_approval_request" else "call_id")]
    return [call_id for call_id in ids if isinstance(call_id, str)]


def call_details(call: dict[str, Any]) -> tuple[str, str]:
    """The name and arguments of a chat tool call or a Responses call item."""
    inner = call.get("function") or call.get("custom")
    details = inner if isinstance(inner, dict) else call
    return as_text(details.get("name")), "".join(as_text(details.get(field)) for field in _ARGUMENT_FIELDS)


def texts(turn: Turn) -> Iterator[str]:
    """What a turn says or returns, without its images, files and calls."""
    for field in _TEXT_FIELDS:
        value = turn.get(field)
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, dict) and "type" in part:
                yield as_text(part.get("text") or part.get("refusal"))
            else:
                yield as_text(part)


def chars_of(turn: Turn) -> int:
    """What `limit_chars` counts."""
    calls = tool_calls(turn) if is_message(turn) else [turn]
    return sum(map(len, texts(turn))) + sum(len(call_details(call)[1]) for call in calls)


def placeholder(turn: Turn) -> Turn:
    """What is left of an erased turn: enough to keep its tool exchange whole, and always far less than a turn's limit."""
    answers = _short(answered_id(turn))
    ids = [call_id for call_id in call_ids(turn) if _short(call_id) is not None][:_MAX_PLACEHOLDER_CALLS]
    if is_message(turn):
        left = {field: turn[field] for field in ("type", "role") if field in turn} | {"content": ERASED_TEXT}
        if ids:
            function = {"name": ERASED_NAME, "arguments": "{}"}
            left["tool_calls"] = [{"id": call_id, "type": "function", "function": function} for call_id in ids]
        return left | ({"tool_call_id": answers} if is_result(turn) else {})
    left = {"type": _short(turn["type"]) or ERASED_NAME}
    if is_result(turn):
        return left | {"call_id": answers, "output": ERASED_TEXT}
    if ids:
        return left | {"call_id": ids[0], "name": ERASED_NAME, "arguments": "{}"}
    return left | ({"summary": [{"type": "summary_text", "text": ERASED_TEXT}]} if turn["type"] == "reasoning" else {})


def _short(label: str | None) -> str | None:
    return label if label is None or len(label) <= _MAX_LABEL_CHARS else None
