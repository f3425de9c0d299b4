"""An event's messages, cut into portions that a small model can read whole. Progress is saved after each portion."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Any
from uuid import UUID

from backstory.base.fields import KIB
from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, one
from backstory.history import events
from backstory.namespaces.actors import Actor
from backstory.text import passages
from backstory.turns.shape import memorable_text

# Sizes are in bytes, which follow tokens across scripts better than characters do. With the prompt and the known
# facts, a full portion leaves room for the reply in a window of 4,096 tokens: some servers drop the excess unannounced.
MAX_PORTION_BYTES = 5000
_PIECE_OVERHEAD_BYTES = 70
_ASSISTANT_BYTES = 600
_EARLIER_BYTES = 300
_SPEAKER_CHARS = 64
# Digits, signs and control characters count as three bytes, like a character of Chinese.
_A_TOKEN_EACH = re.compile(r"[^A-Za-z \x80-\U0010ffff]")


@dataclass(frozen=True)
class Piece:
    """A message, or a stretch of a long one."""

    message_id: UUID
    role: str
    speaker: str | None
    text: str
    occurred_at: datetime
    arrived_at: datetime
    is_new: bool

    @property
    def is_evidence(self) -> bool:
        return self.is_new and self.role == "user"


@dataclass(frozen=True)
class Portion:
    event_id: UUID
    session_id: str | None
    agent_id: str | None
    # In the order said: a little earlier context, then what is new.
    pieces: list[Piece]
    budget: int
    # Where the next portion starts: a message's number, and a character of its text.
    end: tuple[int, int]

    @property
    def evidence(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_evidence]


_EVENT = """
SELECT session_id, agent_id, extract_number, extract_offset, extract_part_bytes
FROM backstory.events WHERE actor_key = %(actor)s AND id = %(event)s
"""

_UNREAD = up_to_size(
    """
    SELECT id, number, role, body, size_bytes, occurred_at, utc_offset, created_at, session_key, seq
    FROM backstory.messages
    WHERE actor_key = %(actor)s AND event_id = %(event)s AND number >= %(number)s
      AND role IN ('user', 'assistant') AND NOT erased AND repeat_of IS NULL
    ORDER BY number LIMIT 100
    """,
    "number",
    256 * KIB,
)

_EARLIER_IN_SESSION = """
SELECT id, role, body, occurred_at, utc_offset, created_at FROM backstory.messages
WHERE session_key = %(session_key)s AND seq < %(seq)s AND role IN ('user', 'assistant') AND NOT erased
  AND seq > (SELECT cleared_through_seq FROM backstory.sessions WHERE key = %(session_key)s)
ORDER BY seq DESC LIMIT 3
"""
_EARLIER_IN_EVENT = """
SELECT id, role, body, occurred_at, utc_offset, created_at FROM backstory.messages
WHERE actor_key = %(actor)s AND event_id = %(event)s AND number < %(number)s
  AND role IN ('user', 'assistant') AND NOT erased
ORDER BY number DESC LIMIT 3
"""


def next_portion(conn: Connection, actor: Actor, event_id: UUID) -> Portion | None:
    """None when the whole event has been read. The caller holds the actor's lock."""
    values = {"actor": actor.key, "event": event_id}
    event = one(conn.execute(_EVENT, values))
    start = event["extract_number"], event["extract_offset"]
    messages = conn.execute(_UNREAD, values | {"number": start[0]}).fetchall()
    if not messages:
        return None
    budget = event["extract_part_bytes"] or MAX_PORTION_BYTES
    offset = start[1] if messages[0]["number"] == start[0] else 0
    new, end = _fill(messages, offset, budget)
    earlier = _earlier(conn, values, messages[0], offset)
    return Portion(event_id, event["session_id"], event["agent_id"], earlier + new, budget, end)


def advance(conn: Connection, actor: Actor, portion: Portion, dropped_facts: int) -> None:
    budget = min(portion.budget * 5 // 4, MAX_PORTION_BYTES)
    events.save_reading(conn, actor, portion.event_id, portion.end, dropped_facts)
    events.set_portion_bytes(conn, actor, portion.event_id, budget)


def shrink(conn: Connection, actor: Actor, portion: Portion) -> bool:
    """Have the portion read again at half its size. False if it is one passage of one user's message already."""
    half = sum(_size(piece.text) + _PIECE_OVERHEAD_BYTES for piece in portion.pieces if piece.is_new) // 2
    if half >= portion.budget or sum(len(passages.split(piece.text)) for piece in portion.evidence) == 1:
        return False
    events.set_portion_bytes(conn, actor, portion.event_id, half)
    return True


def clip(text: str, max_bytes: int) -> str:
    """The start and the end of a long text: what it is about, and what a reply to it answers."""
    encoded, half = text.encode(errors="replace"), max_bytes // 2
    if len(encoded) <= max_bytes:
        return text
    return f"{encoded[:half].decode(errors='ignore')} … {encoded[-half:].decode(errors='ignore')}"


def _fill(messages: list[dict[str, Any]], offset: int, room: int) -> tuple[list[Piece], tuple[int, int]]:
    pieces: list[Piece] = []
    for message in messages:
        text = memorable_text(message["body"])[offset:]
        if message["role"] == "assistant":
            text = clip(text, _ASSISTANT_BYTES)
        room -= _PIECE_OVERHEAD_BYTES + _size(_speaker(message) or "")
        if _size(text) > room and pieces:
            return pieces, (message["number"], 0)
        if _size(text) > room and message["role"] == "user" and (length := _fitting_length(text, room)) < len(text):
            stretch = [_piece(message, text[:length], is_new=True)] if text[:length].strip() else []
            return stretch, (message["number"], offset + length)
        if text.strip():
            pieces.append(_piece(message, text, is_new=True))
        room -= _size(text)
        offset = 0
    return pieces, (messages[-1]["number"] + 1, 0)


def _fitting_length(text: str, room: int) -> int:
    """As many whole passages as fit, and at least one."""
    window = text[:MAX_PORTION_BYTES]
    length = 0
    for passage in passages.split(window):
        stop = window.index(passage, length) + len(passage)
        if length and (_size(window[:stop]) > room or stop == MAX_PORTION_BYTES):
            break
        length = stop
    return length or len(window)


def _earlier(conn: Connection, values: dict[str, Any], first: dict[str, Any], offset: int) -> list[Piece]:
    if offset:
        said = [(first, memorable_text(first["body"])[:offset])]
    else:
        rows = conn.execute(_EARLIER_IN_SESSION if first["session_key"] else _EARLIER_IN_EVENT, first | values)
        said = [(row, memorable_text(row["body"])) for row in reversed(rows.fetchall())]
    return [_piece(message, clip(text, _EARLIER_BYTES), is_new=False) for message, text in said if text]


def _piece(message: dict[str, Any], text: str, is_new: bool) -> Piece:
    zone = timezone(timedelta(minutes=message["utc_offset"] or 0))
    said, arrived = message["occurred_at"].astimezone(zone), message["created_at"]
    return Piece(message["id"], message["role"], _speaker(message), text, said, arrived, is_new)


def _speaker(message: dict[str, Any]) -> str | None:
    return (message["body"].get("name") or "")[:_SPEAKER_CHARS] or None


def _size(text: str) -> int:
    return len(text.encode(errors="replace")) + 2 * len(_A_TOKEN_EACH.findall(text))
