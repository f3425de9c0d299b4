"""A turn's tool calls, the call that it answers, and the length of what it says."""

from collections.abc import Iterator
from typing import Any

from backstory.base import exact_json
from backstory.turns.shape import Turn, is_message, role_of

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
