"""JSON that keeps every string as it was sent, NUL and half an emoji included.

Postgres's `text` and `jsonb` refuse both, so users' text is stored in `json` columns, which keep the escapes.
"""

import hashlib
import json
from datetime import UTC, date, datetime
from functools import cache
from uuid import UUID

from pydantic import BaseModel

_DECODER = json.JSONDecoder()


def dumps(value: object, *, sort_keys: bool = False) -> bytes:
    text = _encoder(sort_keys).encode(value)
    # Only a lone surrogate fails to encode, and its backslash form is also its JSON escape.
    return text.encode("utf-8", "backslashreplace")


def loads(stored: bytes | str) -> object:
    """Parse JSON that Postgres has checked, without the checks that take `json.loads` most of a short text's time."""
    return _DECODER.raw_decode((stored if isinstance(stored, str) else stored.decode()).lstrip())[0]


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
