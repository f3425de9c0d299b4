"""Recognising a turn after its way through an application's own storage, which may change its shape."""

import hashlib
import json
from contextlib import suppress

from backstory.base import exact_json
from backstory.turns.parts import Call, Media, Part, Reading, Result, Text, Turn

TRACKING_ID = "tracking_id"
FOLLOWS = "tracking_follows"
"""The id of the turn before, in turns that release 0.2.0's adapters stored."""


def fingerprint(turn: Turn, reading: Reading) -> int:
    """Reasoning, cache marks, providers' own fields and the query of a signed URL make no difference to it."""
    said = [_text(reading.parts), [_essence(part) for part in reading.parts if _counts(part, reading)]]
    if not any(said):
        return short_hash({name: value for name, value in turn.items() if name not in (TRACKING_ID, FOLLOWS)})
    return short_hash([speaker(reading), *said])


def speaker(reading: Reading) -> str:
    """The role, for an item that is no message too."""
    role = reading.role or ("tool" if reading.is_result else "assistant")
    return "system" if role == "developer" else role


def id_hash(turn: Turn, field: str = TRACKING_ID) -> int | None:
    return None if turn.get(field) is None else short_hash(turn[field])


def short_hash(value: object, key: bytes = b"") -> int:
    digest = hashlib.blake2b(exact_json.dumps(value, sort_keys=True), digest_size=8, key=key).digest()
    return int.from_bytes(digest, signed=True)


def _counts(part: Part, reading: Reading) -> bool:
    return isinstance(part, Call | Result) or (isinstance(part, Media) and reading.role == "user")


def _text(parts: list[Part]) -> str:
    return "".join(part.text for part in parts if isinstance(part, Text)).strip()


def _essence(part: Part) -> object:
    match part:
        case Call():
            return [part.call_id, part.name, _as_data(part.arguments or "{}")]
        case Result():
            return [part.call_id, _as_data(_text(list(part.content)))]
        case Media():
            return part.data or part.url.partition("?")[0] or part.openai_file_id
    return None


def _as_data(text: str) -> object:
    """JSON may come back with other spacing, or with its keys in another order."""
    with suppress(ValueError, RecursionError):
        if text.startswith(("{", "[")):
            return exact_json.dumps(json.loads(text), sort_keys=True).decode()
    return text
