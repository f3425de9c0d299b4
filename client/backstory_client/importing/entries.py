"""What the readers of each format produce, and the fields that the formats share."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

_NUMBER = re.compile(r"\d{9,}(\.\d*)?")
# Epoch seconds from 1973 to 5138. The ranges of milli-, micro- and nanoseconds follow without overlap.
_FIRST_EPOCH, _LAST_EPOCH = 1e8, 1e11


@dataclass(frozen=True)
class Entry:
    """One turn to add."""

    position: str
    turn: dict[str, Any]
    actor_id: str | None = None
    session_id: str | None = None
    agent_id: str | None = None
    metadata: dict[str, Any] | None = None
    source_id: str | None = None
    """The turn's id in its source, by which a later export's copy is recognised. Without one, content is compared."""
    conversation: str | None = None
    """Groups the turns that belong in one session, when the file gives no session id."""
    is_unordered: bool = False
    """True if the turn's place in the file says nothing of when it was said."""


@dataclass(frozen=True)
class Problem:
    """A record that could not be imported."""

    position: str
    message: str
    file: str = ""


@dataclass(frozen=True)
class LeftOut:
    """Content that is skipped on purpose, and is counted in the report."""

    what: str
    count: int = 1


OFF_BRANCH, NOT_TEXT, NO_TEXT = "messages off the live branch", "images, audio and files", "messages without text"
OTHER_BLOCKS = "tool and reasoning blocks"

Found = Entry | Problem | LeftOut


class BadRecordError(Exception):
    """A record that cannot be read. The message names the field, and never quotes its value."""


def identifier(record: dict[str, Any], *names: str) -> str | None:
    """The first of these fields that is filled in, as a string."""
    for name in names:
        value = record.get(name)
        if value not in (None, ""):
            if type(value) not in (str, int):
                raise BadRecordError(f"{name} must be a string")
            return str(value)
    return None


def objects_in(record: dict[str, Any], name: str) -> list[dict[str, Any]]:
    listed = record.get(name) or []
    if not (isinstance(listed, list) and all(isinstance(item, dict) for item in listed)):
        raise BadRecordError(f"{name} must be a list of objects")
    return listed


def text_in(record: dict[str, Any], name: str) -> str:
    text = record.get(name) or ""
    if not isinstance(text, str):
        raise BadRecordError(f"{name} must be a string")
    return text


def files_in(message: dict[str, Any]) -> LeftOut:
    listed = (message.get(name) for name in ("attachments", "files", "attachedFiles"))
    return LeftOut(NOT_TEXT, sum(len(files) for files in listed if isinstance(files, list)))


def metadata_of(record: dict[str, Any]) -> dict[str, Any]:
    metadata = record.get("metadata") or {}
    if not isinstance(metadata, dict):
        raise BadRecordError("metadata must be an object")
    return metadata


def time_of(record: dict[str, Any], *names: str) -> datetime | None:
    """The time in the first of these fields that is filled in: ISO 8601, or an epoch in any usual unit."""
    for name in names:
        if record.get(name) not in (None, ""):
            try:
                return _parse_time(str(record[name]).strip())
            except (ValueError, OverflowError):
                raise BadRecordError(f"{name} must be an epoch or an ISO 8601 time, as 2026-03-01T09:30Z is") from None
    return None


def _parse_time(text: str) -> datetime:
    if not _NUMBER.fullmatch(text):
        moment = datetime.fromisoformat(text.upper().replace(" UTC", "Z"))
        if moment.tzinfo is None:
            return moment.replace(tzinfo=UTC)
        moment.astimezone(UTC)  # Overflows at the ends of the calendar.
        return moment
    for unit in (1, 1e3, 1e6, 1e9):
        if _FIRST_EPOCH <= float(text) / unit < _LAST_EPOCH:
            return datetime.fromtimestamp(float(text) / unit, UTC)
    raise ValueError


def dated(turn: dict[str, Any], moment: datetime | None) -> dict[str, Any]:
    return turn | {"occurred_at": moment} if moment else turn
