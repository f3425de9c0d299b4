"""boto3 holds the media of a Converse message as bytes. They travel as base64, and are bytes again in an answer."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_MEDIA = ("image", "document", "video", "audio")


def restore(operation: str, answer: dict[str, Any]) -> None:
    for turn in _turns(operation, answer):
        for holder, name in _binary_fields(turn.get("content")):
            # A value that is not base64 comes back as it was sent.
            with suppress(ValueError):
                holder[name] = base64.b64decode(holder[name], validate=True)


def _turns(operation: str, answer: dict[str, Any]) -> list[dict[str, Any]]:
    match operation, answer:
        case "context", {"changes": {"edits": list(edits)}}:
            return [turn for edit in edits for turn in edit["turns"]]
        case "context", {"messages": list(turns)}:
            return turns
        case ("get_messages", {"messages": list(items)}) | ("session_get", {"items": list(items)}):
            return [item["message"] for item in items if "message" in item]
        case "session_pop", {"message": {"message": turn}}:
            return [turn]
    return []


def _binary_fields(blocks: object) -> Iterator[tuple[dict[str, Any], str]]:
    for block in blocks if isinstance(blocks, list) else []:
        match block:
            case {"type": _}:
                pass  # The blocks of Converse alone have no type.
            case {"toolResult": {"content": inner}}:
                yield from _binary_fields(inner)
            case {"guardContent": inner}:
                yield from _binary_fields([inner])
            case {"reasoningContent": {"redactedContent": str()} as reasoning}:
                yield reasoning, "redactedContent"
            case dict():
                for kind in _MEDIA:
                    match block.get(kind):
                        case {"source": {"bytes": str()} as source}:
                            yield source, "bytes"
