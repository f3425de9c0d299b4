"""JSON that keeps every string as it was sent, NUL and half an emoji included.

Postgres's `text` and `jsonb` refuse both, so users' text is stored in `json` columns, which keep the escapes.
"""

import hashlib
import json
from datetime import UTC, date, datetime
from functools import cache
from uuid import UUID

import orjson
from pydantic import BaseModel
from pydantic_core import from_json


def dumps(value: object, *, sort_keys: bool = False) -> bytes:
    text = _encoder(sort_keys).encode(value)
    # Only a lone surrogate fails to encode, and its backslash form is also its JSON escape.
    return text.encode("utf-8", "backslashreplace")


def dumps_quickly(value: object) -> bytes:
    """Ten times as fast on long texts. It spells some floats differently, so it is not for hashes that must last."""
    try:
        return orjson.dumps(value, _plain, orjson.OPT_PASSTHROUGH_DATETIME)
    except orjson.JSONEncodeError:
        # orjson refuses half an emoji, and integers of more than 64 bits.
        return dumps(value)


def loads(stored: bytes | str) -> object:
    try:
        # The cache of strings would keep users' text after it was erased.
        return from_json(stored, cache_strings=False)
    except ValueError:
        # pydantic refuses half an emoji.
        return json.loads(stored)


def digest(value: object) -> bytes:
    """A hash that is the same for values which differ only in key order."""
    return hashlib.sha256(dumps(value, sort_keys=True)).digest()


@cache
def _encoder(sort_keys: bool) -> json.JSONEncoder:
    return json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
    if isinstance(value, (UUID, date)):
        return str(value)
    if isinstance(value, BaseModel):
        return value.model_dump()
    raise TypeError(f"{type(value).__name__} has no JSON form")
