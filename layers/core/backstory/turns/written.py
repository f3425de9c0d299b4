"""All the text that a sender wrote in a turn or a JSON value, without formats' labels and media. For `contains`."""

import json
import re
from binascii import a2b_base64
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from backstory.turns.parts import SEALED_FIELDS, Text
from backstory.turns.reading import is_encrypted, read
from backstory.turns.shape import ROLES, Turn

# The fields of each of the formats' own objects that hold an id, a label or media. An object is known by its type,
# or else by the name of the field that holds it.
_NOT_TEXT = {
    **dict.fromkeys(("text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal"), ()),
    **dict.fromkeys(("image_url", "input_image", "computer_screenshot"), ("detail", "file_id")),
    **dict.fromkeys(("image", "document", "video"), ("data", "image", "format", "mimeType", "mediaType")),
    **dict.fromkeys(("audio", "input_audio"), ("id", "data", "format", "mimeType")),
    **dict.fromkeys(("file", "input_file"), ("file_id", "file_data", "data", "mediaType")),
    **dict.fromkeys(("source", "base64"), ("data", "bytes", "media_type")),
    **dict.fromkeys(("tool_calls", "function", "custom", "tool_use"), ("id",)),
    **dict.fromkeys(("tool-call", "tool-result", "tool_result"), ("toolCallId", "tool_use_id")),
    **dict.fromkeys(("toolUse", "toolResult"), ("toolUseId",)),
    **dict.fromkeys(("thinking", "redacted_thinking", "reasoning"), ("id", "signature", "data")),
    **dict.fromkeys(("reasoningContent", "reasoningText"), ("signature", "redactedContent")),
    **dict.fromkeys(("guardContent", "citationsContent", "searchResult"), ()),
    "cachePoint": ("type", "ttl"),
    "cache_control": ("type", "ttl"),
}
# These objects are known only by their type.
_NOT_TEXT_BY_TYPE = {
    **_NOT_TEXT,
    **dict.fromkeys(("server_tool_use", "mcp_tool_use"), ("id",)),
    **dict.fromkeys(("web_search_tool_result", "mcp_tool_result"), ("tool_use_id",)),
    **dict.fromkeys(("image-data", "file-data", "reasoning-file"), ("data", "mediaType")),
    **dict.fromkeys(("json", "content", "error-text", "error-json", "execution-denied", "step-start"), ()),
    **dict.fromkeys(("url", "image-url", "file-url", "search_result"), ()),
    "web_search_result": ("encrypted_content",),
}
_NOT_TEXT_IN_A_UI_CALL = ("type", "toolCallId")
_NOT_TEXT_IN_AN_ENVELOPE = ("__enc__", "v", "kid", "payload")
# These fields hold a provider's own fields, at any depth.
_OF_PROVIDERS = (
    *("providerOptions", "providerMetadata", "callProviderMetadata", "resultProviderMetadata"),
    *("extra_content", "reasoning_details", "thinking_blocks"),
)
_NOT_TEXT_OF_PROVIDERS = (*SEALED_FIELDS, "type", "id", "itemId", "format", "data")
_NOT_TEXT_IN_A_TURN = (
    *("type", "id", "call_id", "tool_call_id", "approval_request_id", "encrypted_content"),
    # Strands and the adapters pair their messages with stored turns by these ids.
    *("tracking_id", "tracking_follows"),
)
_OBJECTS_IN_A_TURN = ("tool_calls", "audio", "cache_control", "reasoning", "thinking")
_LABELS = (
    *(*ROLES, "completed", "incomplete", "in_progress", "failed", "success", "error", "streaming", "done"),
    *("input-streaming", "input-available", "output-available", "output-error", "output-denied"),
)
# The formats' own field names are not text, or `contains: "content"` would erase every turn.
_FIELD_NAMES = {
    *_NOT_TEXT,
    *("role", "status", "content", "parts", "name", "annotations", "logprobs", "summary", "url", "filename"),
    *("arguments", "input", "output", "result", "transcript", "reasoning_content", "citations", "title"),
    *("is_error", "json", "toolName", "value", "state", "errorText", "data", "document_id"),
}
# A tool's data may have fields of any name, so inside these fields only an object of a known type is the format's.
_HOLDS_PARTS = ("content", "parts", "summary", "output")

_HOLDS_BYTES = ("data", "bytes", "file_data", "image", "result")
# The only objects that are a tool's whole output and still belong to a format.
_OUTPUT_TYPES = ("text", "json", "content", "error-text", "error-json", "execution-denied", "computer_screenshot")

_BASE64 = re.compile(r"[A-Za-z0-9+/=_\r\n-]*")
_DATA_URL = re.compile(r"data:[\w.+-]{1,64}/[\w.+;=-]{1,128};base64,([A-Za-z0-9+/=]*)")
# JSON inside strings is parsed only this deep, since each level is another pass over all of it.
_LEVELS_PARSED = 4
_BACKSLASH_OF_ANY_LEVEL = re.compile(r"\\(?:\\|u005[cC])*+")
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["/bfnrt]))++')
_LONG_BASE64 = re.compile(r"(?:[A-Za-z0-9+/=_\\-]{60,}+\r?\n?)++")
_MIN_ENCODED_CHARS, _MIN_DISTINCT_CHARS = 256, 40
_LONGEST_CHANCE_MATCH = 11


def of_value(value: object) -> Iterator[str]:
    """Every key, string and number in a JSON value."""
    pending = [(value, 0)]
    while pending:
        value, level = pending.pop()
        if isinstance(value, dict):
            yield from value
            pending += ((item, level) for item in value.values())
        elif isinstance(value, list):
            yield from _joined(_texts_of_blocks(value))
            pending += ((item, level) for item in value)
        elif type(value) in (int, float):
            yield str(value)
        elif isinstance(value, str):
            yield from _without_media(value)
            # Tool arguments and results are JSON inside a string, where "Zoë" may be spelt "Zo\u00eb".
            if "\\" in value or '"text"' in value:
                if level < _LEVELS_PARSED and (parsed := _parsed(value)) is not None:
                    pending.append((parsed, level + 1))
                else:
                    yield from _unescaped(value)


def of_turn(turn: Turn) -> Iterator[str]:
    not_text: tuple[str, ...] = _NOT_TEXT_IN_A_TURN
    if is_encrypted(turn):
        return of_value({name: value for name, value in turn.items() if name not in _NOT_TEXT_IN_AN_ENVELOPE})
    if turn.get("type") == "image_generation_call":
        not_text += ("result",)
    # A sender may add top-level fields with names that mean media inside a block. Those are plain data.
    own = {name: value for name, value in turn.items() if name in _NOT_TEXT and name not in _OBJECTS_IN_A_TURN}
    formats = {name: value for name, value in turn.items() if name not in own}
    return chain(_of_format_object(formats, not_text), of_value(list(own.values())), _spoken_as_one(turn))


def without_chance_matches(text: str, phrase_length: int) -> str:
    """Blank out long runs of base64, in which any short phrase turns up by chance. A long phrase needs no such care."""
    if phrase_length > _LONGEST_CHANCE_MATCH:
        return text
    return _LONG_BASE64.sub(lambda run: " " if _is_encoded(run[0]) else run[0], text)


def _parsed(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    return None


def _unescaped(text: str) -> Iterator[str]:
    """Undo all levels of escapes at once, for JSON that is cut off, stands among prose or is deeply nested."""
    single = _BACKSLASH_OF_ANY_LEVEL.sub(r"\\", text)
    for spelt in {single, _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), single)} - {text}:
        yield from _without_media(spelt)


def _without_media(text: str) -> Iterator[str]:
    pieces = _DATA_URL.split(text)
    yield "".join(pieces[::2])
    for data in pieces[1::2]:
        yield from _of_text_file(data)


def _of_text_file(base64: str) -> Iterator[str]:
    """The text of a file in base64. Other media give nothing, since they are not valid UTF-8."""
    with suppress(ValueError):
        yield a2b_base64(base64).decode()


def _joined(texts: list[str]) -> list[str]:
    """The blocks joined both ways: a provider may cut a text anywhere, and prompts put each block on a line."""
    return [separator.join(texts) for separator in ("", "\n")] if len(texts) > 1 else []


def _texts_of_blocks(blocks: list[object]) -> list[str]:
    fields = (block.get("text", block.get("thinking")) for block in blocks if isinstance(block, dict))
    return [_DATA_URL.sub("", text) for text in fields if isinstance(text, str)]


def _spoken_as_one(turn: Turn) -> Iterator[str]:
    """A reply's text blocks joined, since reasoning, documents and citations can stand between them."""
    if not isinstance(turn.get("content"), str):
        spoken = (part.text for part in read(turn).parts if isinstance(part, Text) and part.is_spoken)
        yield from _joined([_DATA_URL.sub("", text) for text in spoken])


def _is_encoded(run: str) -> bool:
    return len(run) >= _MIN_ENCODED_CHARS and len(set(run)) >= _MIN_DISTINCT_CHARS


def _of_format_object(fields: dict[str, Any], not_text: tuple[str, ...]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, str) and name in not_text and name in _HOLDS_BYTES:
            yield from _of_text_file(value) if _BASE64.fullmatch(value) else of_value(value)
            continue
        if isinstance(value, str) and (name in not_text or (name in ("role", "status", "state") and value in _LABELS)):
            continue
        if name in _OF_PROVIDERS:
            yield from _of_provider_fields(value)
            continue
        if name not in _FIELD_NAMES and name not in not_text:
            yield name
        if isinstance(value, list):
            yield from _joined(_texts_of_blocks(value))
        elif name == "output" and not (isinstance(value, dict) and value.get("type") in _OUTPUT_TYPES):
            yield from of_value(value)
            continue
        for item in value if isinstance(value, list) else [value]:
            own = _not_text_in(item, name) if _holds_format_objects(fields, name) else None
            yield from of_value(item) if own is None else _of_format_object(item, own)
    if _is_ui_call(fields):
        yield fields["type"].removeprefix("tool-").removeprefix("dynamic-tool")


def _holds_format_objects(fields: dict[str, Any], name: str) -> bool:
    if (name, fields.get("type")) in (("value", "content"), ("data", "file")):
        return True
    return (name in _HOLDS_PARTS or name in _NOT_TEXT) and not _is_ui_call(fields)


def _not_text_in(item: object, held_by: str) -> tuple[str, ...] | None:
    """The item's fields that hold no text, or None if the item is not one of the formats' own objects."""
    if not isinstance(item, dict):
        return None
    if held_by == "parts" and _is_ui_call(item):
        return _NOT_TEXT_IN_A_UI_CALL
    # No format gives bytes without a media type, so `data` here is a sender's text.
    if item.keys() == {"type", "data"} and item["type"] in ("document", "image", "video", "audio", "file"):
        return ("type",)
    if isinstance(item.get("type"), str) and item["type"] in _NOT_TEXT_BY_TYPE:
        return ("type", *_NOT_TEXT_BY_TYPE[item["type"]])
    # Anthropic has a type of result for each tool that it hosts.
    if held_by == "content" and str(item.get("type")).endswith("_result"):
        return ("type", "tool_use_id")
    if (held_by, item.get("type")) in (("data", "data"), ("value", "media")):
        return ("type", "data", "mediaType")
    # Bedrock's blocks have no type: their one field says what they are.
    if held_by == "content" and len(item) == 1 and item.keys() <= {*_NOT_TEXT, "json"}:
        return ()
    return _NOT_TEXT.get(held_by)


def _is_ui_call(fields: dict[str, Any]) -> bool:
    """Whether this is a tool call in an AI SDK UI message, whose type names the tool and whose output is any data."""
    return isinstance(fields.get("type"), str) and "toolCallId" in fields and "state" in fields


def _of_provider_fields(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            if not (isinstance(item, str) and name in _NOT_TEXT_OF_PROVIDERS):
                yield from _of_provider_fields(item)
    elif isinstance(value, list):
        for item in value:
            yield from _of_provider_fields(item)
    else:
        yield from of_value(value)
