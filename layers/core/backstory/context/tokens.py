"""An estimate of tokens that needs no tokenizer and errs high. docs/sessions.md gives its measured margins."""

import re
from collections.abc import Iterable

from backstory.turns.shape import Turn

MESSAGE_TOKENS = 4
CALL_TOKENS = 8
# An image costs by its size in pixels and a file by its pages, and neither can be seen from here.
MEDIA_TOKENS = 1600
_LOW_DETAIL_IMAGE_TOKENS = 100
_INLINE_FILE_CHARS_PER_TOKEN = 20
_ENCRYPTED_CHARS_PER_TOKEN = 4

_PIECE = re.compile(r"[ ]?(?:[A-Z]?[a-z]{1,4}|[A-Z]{1,2}|([-=*_.#])\1{0,3}|[^\s\d])|[ ]{2,8}(?=[ ])|.", re.DOTALL)
# What is rare in English gets split finely: other languages' spelling, identifiers, random strings, rarer scripts.
_SURCHARGE = re.compile(
    r"[b-df-hj-np-tv-z]{3}|[jkqxz]|(?<=[a-z])[A-Z]|[A-Z]{6}|(?<=[a-z]{12})[aeiou]|(?<=[a-z]{3})[aiou]\b"
    r"|[\u0370-\u03ff\u0530-\u058f\u0700-\u07ff\u1000-\u1dff\u3400-\u4dbf]"
)
_STRUCTURE_FIELDS = ("type", "role", "status")


def estimate(text: str) -> int:
    wide_chars = len(text) - len(text.encode("ascii", "ignore"))
    # Characters of three and four bytes count one and two more.
    extra_bytes = len(text.encode("utf-8", "surrogatepass")) - len(text) - wide_chars
    return _PIECE.subn("", text)[1] + _SURCHARGE.subn("", text)[1] + extra_bytes


def tokens_of(messages: Iterable[Turn]) -> int:
    """Of chat messages or Responses items."""
    return sum(MESSAGE_TOKENS + _tokens(message) for message in messages)


def _tokens(value: object) -> int:
    if isinstance(value, list):
        return sum(map(_tokens, value))
    if not isinstance(value, dict):
        return 0 if value is None else estimate(str(value))
    match value:
        case {"type": "image_url", "image_url": {"detail": "low"}} | {"type": "input_image", "detail": "low"}:
            return _LOW_DETAIL_IMAGE_TOKENS
        case {"type": "image_url" | "input_image" | "computer_screenshot" | "image_generation_call"}:
            return MEDIA_TOKENS
        case {"type": "file" | "input_file" | "input_audio"}:
            return max(MEDIA_TOKENS, len(str(value)) // _INLINE_FILE_CHARS_PER_TOKEN)
    framing = CALL_TOKENS if value.get("type") in ("function", "custom", "function_call", "custom_tool_call") else 0
    return framing + sum(_field_tokens(name, field) for name, field in value.items())


def _field_tokens(name: str, value: object) -> int:
    if name == "encrypted_content":
        return len(str(value)) // _ENCRYPTED_CHARS_PER_TOKEN
    return 0 if name in _STRUCTURE_FIELDS else _tokens(value)
