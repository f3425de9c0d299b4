"""Hashes that recognise a turn after an application has stored it, which may have changed its shape."""

import hashlib
import json
from contextlib import suppress

from backstory.base import exact_json
from backstory.turns.parts import Call, Media, Part, Reading, Result, Text, Turn

TRACKING_ID = "tracking_id"
FOLLOWS = "tracking_follows"
"""The field with the previous turn's id, in turns that release 0.2.0's adapters stored."""


def fingerprint(turn: Turn, reading: Reading) -> int:
    """A hash that ignores reasoning, cache marks, providers' own fields and the query of a signed URL."""
    said = [_text(reading.parts), [_identifying_fields(part) for part in reading.parts if _counts(part, reading)]]
    if not any(said):
        return short_hash({name: value for name, value in turn.items() if name not in (TRACKING_ID, FOLLOWS)})
    return short_hash([speaker(reading), *said])


def speaker(reading: Reading) -> str:
    """The turn's role. A Responses item that is no message counts as a tool's or the assistant's."""
    role = reading.role or ("tool" if reading.is_result else "assistant")
    return "system" if role == "developer" else role


def id_hash(turn: Turn, field: str = TRACKING_ID) -> int | None:
    return None if turn.get(field) is None else short_hash(turn[field])


def short_hash(value: object) -> int:
    digest = hashlib.blake2b(exact_json.dumps(value, sort_keys=True), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _counts(part: Part, reading: Reading) -> bool:
    return isinstance(part, Call | Result) or (isinstance(part, Media) and reading.role == "user")


def _text(parts: list[Part]) -> str:
    return "".join(part.text for part in parts if isinstance(part, Text)).strip()


def _identifying_fields(part: Part) -> object:
    match part:
        case Call():
            return [part.call_id, part.name, _canonical_json(part.arguments or "{}")]
        case Result():
            return [part.call_id, _canonical_json(_text(list(part.content)))]
        case Media():
            return part.data or part.url.partition("?")[0] or part.openai_file_id
    return None


def _canonical_json(text: str) -> object:
    """Normalise text that is JSON, which may come back with other spacing or with its keys in another order."""
    with suppress(ValueError, RecursionError):
        if text.startswith(("{", "[")):
            return exact_json.dumps(json.loads(text), sort_keys=True).decode()
    return text
