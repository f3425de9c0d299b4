"""A model's reply as turns, from its answer or from the events of its stream."""

import json
from typing import Any

from pydantic import BaseModel

from backstory_client import wire
from backstory_client.adapters.shrinking import Turn

# The SDKs' `parse` helpers add these fields, which the APIs do not take back.
_PARSED = ("parsed", "parsed_arguments", "parsed_output")
# Some servers repeat these fields in each chunk, so their values are not joined.
_NOT_JOINED = ("role", "id", "type", "name", "format")


def plain(value: Any) -> Any:
    return json.loads(wire.encode(value)) if isinstance(value, BaseModel) else value


def reply_in(answer: Any, format: str) -> list[Turn]:
    match format, _unparsed(answer) if format != "bedrock" else answer:
        case "chat", {"choices": [{"message": dict(message)}, *_]}:
            turns = [{name: value for name, value in message.items() if value is not None} | {"role": "assistant"}]
        case "responses", {"output": list(items)} as response:
            return items if response.get("status") in (None, "completed", "incomplete") else []
        case ("anthropic", {"content": content}) | ("bedrock", {"output": {"message": {"content": content}}}):
            turns = [{"role": "assistant", "content": content}]
        case _:
            return []
    return [turn for turn in turns if any(turn.get(name) for name in ("content", "tool_calls", "refusal", "audio"))]


def _unparsed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: one if name == "input" else _unparsed(one) for name, one in value.items() if name not in _PARSED}
    return list(map(_unparsed, value)) if isinstance(value, list) else value


class StreamedReply:
    def __init__(self, format: str) -> None:
        self._format, self._is_done = format, False
        self._message: Turn = {}
        self._blocks: dict[int, Turn] = {}

    def take(self, event: Turn) -> list[Turn]:
        """Add a stream's event, and return the reply if the event completes it."""
        answer = None if self._is_done else getattr(self, f"_{self._format}")(event)
        self._is_done |= answer is not None
        return reply_in(answer, self._format) if answer else []

    def _chat(self, chunk: Turn) -> Turn | None:
        choice: Turn = next((one for one in chunk.get("choices") or () if not one.get("index")), {})
        _merge(self._message, choice.get("delta") or {})
        if choice.get("finish_reason") in (None, "", "error"):
            return None
        for call in self._message.get("tool_calls", ()):
            call.pop("index", None)
        return {"choices": [{"message": self._message}]}

    def _responses(self, event: Turn) -> Turn | None:
        if event.get("type") == "response.output_item.done":
            self._blocks[event["output_index"]] = event["item"]
        if event.get("type") not in ("response.completed", "response.incomplete"):
            return None
        return {"output": event["response"].get("output") or list(self._blocks.values())}

    def _anthropic(self, event: Turn) -> Turn | None:
        match event:
            case {"type": "content_block_start", "index": index, "content_block": block}:
                self._blocks[index] = block
            case {"type": "content_block_delta", "index": index, "delta": {"citation": citation}}:
                _merge(self._blocks[index], {"citations": [citation]})
            case {"type": "content_block_delta", "index": index, "delta": delta}:
                _merge(self._blocks[index], delta)
            case {"type": "message_stop"}:
                for block in self._blocks.values():
                    if text := block.pop("partial_json", None):
                        block["input"] = _arguments(text)
                return {"content": list(self._blocks.values())}
        return None

    def _bedrock(self, event: Turn) -> Turn | None:
        match event:
            case {"contentBlockStart": {"contentBlockIndex": index, "start": piece}}:
                _merge(self._blocks.setdefault(index, {}), piece)
            case {"contentBlockDelta": {"contentBlockIndex": index, "delta": piece}}:
                _merge(self._blocks.setdefault(index, {}), piece)
            case {"messageStop": _}:
                return {
                    "output": {"message": {"content": list(map(_converse_block, filter(None, self._blocks.values())))}}
                }
        return None


def _converse_block(block: Turn) -> Turn:
    match block:
        case {"toolUse": use}:
            return {"toolUse": use | {"input": _arguments(use.get("input") or "{}")}}
        case {"reasoningContent": reasoning} if "redactedContent" not in reasoning:
            return {"reasoningContent": {"reasoningText": {"text": ""} | reasoning}}
        case {"text": text}:
            return {"text": text}
    return block


def _arguments(text: str) -> object:
    """A call's arguments, or none if the reply reached its token limit in the middle of them."""
    try:
        return json.loads(text)
    except ValueError:
        return {}


def _merge(whole: Turn, piece: Turn) -> None:
    """Merge a streamed piece into the whole. Texts are joined, and a list's items are matched by their `index`."""
    for name, value in piece.items():
        if isinstance(value, dict):
            whole[name] = whole.get(name) or {}
            _merge(whole[name], value)
        elif isinstance(value, list):
            items = whole[name] = whole.get(name) or []
            for item in value:
                is_numbered = isinstance(item, dict) and item.get("index") is not None
                if same := [one for one in items if is_numbered and one.get("index") == item["index"]]:
                    _merge(same[0], item)
                else:
                    items.append(item)
        elif not whole.get(name):
            whole[name] = value
        elif isinstance(value, str | bytes) and name not in _NOT_JOINED:
            whole[name] += value
