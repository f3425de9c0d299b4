"""Claude Code's logs. A line holds a part of an Anthropic message, or one of many records of the tool's own."""

from collections.abc import Iterator
from typing import Any

from backstory_client.importing.coding_logs import NOTES, SUBAGENTS, as_typed
from backstory_client.importing.entries import (
    NOT_TEXT,
    Entry,
    Found,
    LeftOut,
    dated,
    identifier,
    objects_in,
    text_in,
    time_of,
)

_NOT_SAID = ("isMeta", "isCompactSummary", "isApiErrorMessage")


def is_line(record: dict[str, Any]) -> bool:
    match record:
        case {"role": _}:
            return False
        case {"parentUuid": _} | {"leafUuid": _} | {"snapshot": _} | {"type": "queue-operation"}:
            return True
        case {"type": "user" | "assistant", "message": {"role": _}}:
            return True
    return "sessionId" in record and record.keys().isdisjoint(("content", "text", "data", "message", "call_id"))


def read_line(position: str, line: dict[str, Any]) -> Iterator[Found]:
    message, notes = _message_in(line)
    origin = notes.get("origin")
    is_relayed = isinstance(origin, dict) and origin.get("kind") != "human"
    if line.get("isSidechain"):
        yield LeftOut(SUBAGENTS, int(bool(message)))
    elif not message or is_relayed or any(map(notes.get, _NOT_SAID)) or message.get("model") == "<synthetic>":
        yield LeftOut(NOTES)
    else:
        found = list(_blocks_of(message, is_typed=message.get("role") == "user"))
        yield from (item for item in found if isinstance(item, LeftOut))
        if blocks := [item for item in found if isinstance(item, dict)]:
            yield Entry(
                position,
                dated({"role": message.get("role"), "content": blocks}, time_of(line, "timestamp")),
                session_id=identifier(line, "sessionId", "session_id"),
                metadata={"imported_from": "claude-code"},
                source_id=identifier(line, "uuid"),
                conversation="log",
            )


def _message_in(line: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A line's message, and the object with its flags. What a user types while the agent works is an attachment."""
    match line:
        case {"type": "user" | "assistant", "message": dict(message)}:
            return message, line
        case {"attachment": {"type": "queued_command", "prompt": prompt} as queued}:
            return {"role": "user", "content": prompt}, queued
    return {}, line


def _blocks_of(holder: dict[str, Any], *, is_typed: bool) -> Iterator[dict[str, Any] | LeftOut]:
    content = holder.get("content")
    for block in [{"type": "text", "text": content}] if isinstance(content, str) else objects_in(holder, "content"):
        match block:
            case {"type": "text"}:
                text = as_typed(text_in(block, "text")) if is_typed else text_in(block, "text")
                yield {"type": "text", "text": text} if text.strip() else LeftOut(NOTES)
            case {"type": "thinking" | "redacted_thinking"}:
                yield LeftOut("reasoning")
            case {"type": "image" | "document"}:
                yield LeftOut(NOT_TEXT)
            case {"type": "tool_result", "content": list()}:
                found = list(_blocks_of(block, is_typed=False))
                yield from (item for item in found if isinstance(item, LeftOut))
                yield block | {"content": [item for item in found if isinstance(item, dict)]}
            case {"type": "tool_use"}:
                yield {name: block.get(name) for name in ("type", "id", "name", "input")}
            case _:
                yield block
