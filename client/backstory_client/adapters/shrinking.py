"""Shrinks a turn to the size that can be stored. The model is still sent the framework's own copy."""

import copy
import re
from collections.abc import Iterator
from typing import Any

from backstory_client import wire

Turn = dict[str, Any]
Path = tuple[Any, ...]

# The service's limit, less room for tracking ids.
_MAX_BYTES = 1023 * 1024
_LONG = 1000
_BASE64 = re.compile(r"(data:[^,]{0,200},)?[A-Za-z0-9+/=_-]{900}")
_OMITTED, _GAP = "[attachment omitted]", "\n[...]\n"
_BLOCK_LISTS = ("content", "output")
_NOT_MEDIA = {"text", "json", "input", "reasoningContent"}
_ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
# OpenAI refuses a screenshot or a generated image that holds no picture.
_PICTURES = {("output", "image_url"): f"data:image/png;base64,{_ONE_PIXEL}", ("result",): _ONE_PIXEL}


def storable(turn: Turn) -> Turn:
    """The turn without forgotten phrases, and within the size limit. The same object if nothing had to go."""
    return shrunk(_without_forgotten(turn))


def _without_forgotten(value: Any) -> Any:
    """Empty the arguments of calls to memory_forget, or storing the call would bring the erased phrase back."""
    if isinstance(value, list):
        items = list(map(_without_forgotten, value))
        return value if items == value else items
    if not isinstance(value, dict):
        return value
    if value.get("name") == "memory_forget":
        return value | {name: empty for name, empty in (("arguments", "{}"), ("input", {})) if name in value}
    fields = {name: _without_forgotten(inner) for name, inner in value.items()}
    return value if fields == value else fields


def shrunk(turn: Turn) -> Turn:
    """The turn itself if it fits. Otherwise its largest attachments go, and then its texts lose their middles."""
    if (excess := _size(turn) - _MAX_BYTES) <= 0:
        return turn
    turn = copy.deepcopy(turn)
    attachments = [(path, value) for path, value in _long_values(turn) if _is_binary(value)]
    for path, _ in sorted(attachments, key=lambda found: len(found[1]), reverse=True):
        if excess > 0:
            excess -= _drop_attachment(turn, path)
    while excess > 0 and (texts := [(path, text) for path, text in _long_values(turn) if isinstance(text, str)]):
        for path, text in texts:
            kept = len(text) * _MAX_BYTES // (_MAX_BYTES + excess) * 49 // 100
            _at(turn, path[:-1])[path[-1]] = text[:kept] + _GAP + text[len(text) - kept :]
        excess = _size(turn) - _MAX_BYTES
    return turn


def _drop_attachment(turn: Turn, path: Path) -> int:
    """Replace the attachment at a path with a note, and return the bytes saved."""
    # The positions at which the path enters a content block.
    ends = [end for end in range(2, len(path)) if path[end - 2] in _BLOCK_LISTS and isinstance(path[end - 1], int)]
    replacement: object
    if ends and _NOT_MEDIA.isdisjoint(path[ends[-1] :]):
        path = path[: ends[-1]]
        replacement = _mark_like(_at(turn, path))
    elif path in _PICTURES:
        replacement = _PICTURES[path]
    else:
        return 0
    saved = _size(_at(turn, path)) - _size(replacement)
    _at(turn, path[:-1])[path[-1]] = replacement
    return saved


def _mark_like(block: Turn) -> Turn:
    """A text block that stands for an attachment, in the same vendor's shape."""
    if "type" not in block:
        return {"text": _OMITTED}
    is_responses = block["type"] in ("input_image", "input_file", "input_text")
    return {"type": "input_text" if is_responses else "text", "text": _OMITTED}


def _long_values(value: object, path: Path = ()) -> Iterator[tuple[Path, str | bytes]]:
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _long_values(inner, (*path, step))
    elif isinstance(value, str | bytes) and len(value) > _LONG:
        yield path, value


def _is_binary(value: str | bytes) -> bool:
    return isinstance(value, bytes) or bool(_BASE64.match(value))


def _at(value: Any, path: Path) -> Any:
    for step in path:
        value = value[step]
    return value


def _size(value: object) -> int:
    return len(wire.encode(value))
