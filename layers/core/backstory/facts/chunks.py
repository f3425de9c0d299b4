"""Waiting messages, cut into chunks that a small model can read whole. Progress is saved after each chunk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone
from itertools import zip_longest
from uuid import UUID

from backstory.base.fields import KIB
from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids, lookup
from backstory.history import events
from backstory.index.traits import Trait
from backstory.memories import corrections
from backstory.namespaces.actors import Actor
from backstory.text import passages
from backstory.turns.calls import is_result, texts
from backstory.turns.shape import Turn, memorable_text, speaker_of

# Sizes are in bytes, which follow tokens across scripts better than characters do. With the prompt and the known
# facts, a full chunk leaves room for the reply in a window of 4,096 tokens: some servers drop the excess unannounced.
MAX_CHUNK_BYTES = 5000
PIECE_OVERHEAD_BYTES = 50
CONTEXT_BYTES = 300
# A very short answer, or one that refers back, may be about any part of the message before it.
_VERY_SHORT_CHARS, _ANSWERED_BYTES = 20, 1200
_OWN_WORK_BYTES = 1200
_SPEAKER_CHARS = 64
# Digits, signs and control characters take about a token each, so they count as three bytes, as Chinese does.
_A_TOKEN_EACH = re.compile(r"[^A-Za-z \x80-\U0010ffff]")


@dataclass(frozen=True)
class Piece:
    """A message, or a part of a long one."""

    message_id: UUID
    event_id: UUID
    session_id: str | None
    agent_id: str | None
    role: str
    speaker: str | None
    text: str
    occurred_at: datetime
    """When the message was said, in the sender's zone."""
    arrived_at: datetime
    is_new: bool
    version: int = 1
    """The version of the message's memory, which a correction raises."""

    @property
    def chat(self) -> str | UUID:
        return self.session_id or self.event_id


@dataclass(frozen=True)
class Chunk:
    pieces: list[Piece]
    """The messages in the order said, with a little earlier context where each chat begins."""
    roles: tuple[str, ...]
    """The roles whose messages can state a fact."""
    budget: int
    ends: dict[UUID, tuple[int, int]]
    """For each event, where reading goes on after this chunk: a message's number, and a character of its text."""
    replies: list[str] = field(default_factory=list)
    """What the assistant went on to say, or said before a correction, which the model is not shown."""

    @property
    def evidence(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_new and piece.role in self.roles]


_COLUMNS = f"""
m.id, m.event_id, m.role, m.body, m.occurred_at, m.utc_offset, m.created_at,
{corrections.OF_MESSAGE}
"""

_UNREAD = up_to_size(
    f"""
    SELECT {_COLUMNS}, m.number, m.size_bytes, m.session_key, m.seq, e.number AS event_number, e.session_id, e.agent_id,
           e.extract_part_bytes, CASE m.number WHEN e.extract_number THEN e.extract_offset ELSE 0 END AS start,
           EXISTS (SELECT FROM {lookup("memory_sources", "message_id = m.id")} AS s,
                               {lookup("passages", "memory_id = s.memory_id")} AS p
                   WHERE p.traits & {Trait.TURN_LEANS} <> 0) AS refers_back
    FROM {by_ids("events")} AS e, {lookup("messages", "event_id = e.id AND number >= e.extract_number")} AS m
    WHERE coalesce(m.role, 'tool') = ANY(%(roles)s) AND m.remember AND NOT m.erased AND m.repeat_of IS NULL
      AND (m.role IN ('user', 'assistant') OR EXISTS (SELECT FROM {lookup("memory_sources", "message_id = m.id")} AS s))
    ORDER BY e.number, m.number LIMIT 100
    """,
    "event_number, number",
    256 * KIB,
)

_EARLIER_IN_SESSION = f"""
SELECT {_COLUMNS} FROM backstory.messages m
WHERE session_key = %(session_key)s AND seq < %(seq)s AND role IN ('user', 'assistant') AND remember AND NOT erased
  AND seq > (SELECT cleared_through_seq FROM backstory.sessions WHERE key = %(session_key)s)
ORDER BY seq DESC LIMIT 3
"""
_EARLIER_IN_EVENT = f"""
SELECT {_COLUMNS} FROM backstory.messages m
WHERE actor_key = %(actor)s AND event_id = %(event_id)s AND number < %(number)s
  AND role IN ('user', 'assistant') AND remember AND NOT erased
ORDER BY number DESC LIMIT 3
"""


def next_chunk(conn: Connection, actor: Actor, event_ids: Sequence[UUID]) -> Chunk | None:
    """The next chunk of these events, or None if all are read. The caller holds the actor's lock."""
    extraction = actor.namespace.config.extraction
    roles = extraction.roles if extraction else ("user",)
    values = {"actor": actor.key, "ids": list(event_ids), "roles": list({*roles, "assistant"})}
    messages = conn.execute(_UNREAD, values).fetchall()
    if not messages:
        return None
    chunk = Chunk([], roles, messages[0]["extract_part_bytes"] or MAX_CHUNK_BYTES, {})
    room = chunk.budget
    for message, following in zip_longest(messages, messages[1:]):
        text = _text(message)[message["start"] :]
        piece = _piece(message, text if message["role"] == "user" else _shortened(text, following, roles))
        is_first = not chunk.pieces
        earlier = [] if any(known.chat == piece.chat for known in chunk.pieces) else _earlier(conn, values, message)
        room -= 0 if is_first else sum(map(_cost, earlier))
        end = (message["number"] + 1, 0)
        if _cost(piece) > room and not is_first:
            break
        if _cost(piece) > room and piece.role == "user":
            length = _fitting_length(text, room - _cost(replace(piece, text="")))
            if length < len(text):
                piece, end = replace(piece, text=text[:length]), (message["number"], message["start"] + length)
        if piece.text.strip():
            chunk.pieces.extend([*earlier, piece])
        if message["corrections"] and piece.role == "assistant":
            chunk.replies.append(clip(quotable_text(message["body"]), _ANSWERED_BYTES))
        chunk.ends[piece.event_id] = end
        room -= _cost(piece)
        if end[1]:
            break
    return _without_last_replies(chunk)


def advance(conn: Connection, actor: Actor, chunk: Chunk) -> None:
    for event_id, end in chunk.ends.items():
        events.save_extraction_progress(conn, actor, event_id, end, min(chunk.budget * 5 // 4, MAX_CHUNK_BYTES))


def shrink(conn: Connection, actor: Actor, chunk: Chunk) -> bool:
    """Have the chunk read again at half its size. False if it is already one passage of one message."""
    half = sum(_cost(piece) for piece in chunk.pieces if piece.is_new) // 2
    if half >= chunk.budget or sum(len(passages.split(piece.text)) for piece in chunk.evidence) == 1:
        return False
    events.set_chunk_bytes(conn, actor, chunk.ends, half)
    return True


def quotable_text(turn: Turn) -> str:
    return "\n".join(texts(turn)) if is_result(turn) else memorable_text(turn)


def clip(text: str, max_bytes: int) -> str:
    """Keep a long text's start and end, which say what it is about and what a reply to it answers."""
    encoded, half = text.encode(errors="replace"), max_bytes // 2
    if len(encoded) <= max_bytes:
        return text
    return f"{encoded[:half].decode(errors='ignore')} … {encoded[-half:].decode(errors='ignore')}"


def _shortened(text: str, following: Row | None, roles: Sequence[str] = ()) -> str:
    if "assistant" in roles:
        return clip(text, _OWN_WORK_BYTES)
    is_answered = following and (following["refers_back"] or 0 < len(_text(following)) <= _VERY_SHORT_CHARS)
    return clip(text, _ANSWERED_BYTES if is_answered else CONTEXT_BYTES)


def _without_last_replies(chunk: Chunk) -> Chunk:
    """Leave out what follows a chat's last evidence. It explains nothing, costs tokens and could be copied."""
    last = {piece.chat: chunk.pieces.index(piece) for piece in chunk.evidence}
    shown = [piece for place, piece in enumerate(chunk.pieces) if place <= last.get(piece.chat, -1)]
    unshown = [piece.text for piece in chunk.pieces if piece not in shown]
    return replace(chunk, pieces=shown, replies=[*chunk.replies, *unshown])


def _fitting_length(text: str, room: int) -> int:
    """The length of as many whole passages as fit, and of at least one."""
    window = text[:MAX_CHUNK_BYTES]
    length = 0
    for _, stop in passages.spans(window):
        if length and (_size(window[:stop]) > room or stop == MAX_CHUNK_BYTES):
            break
        length = stop
    return length or len(window)


def _earlier(conn: Connection, values: Row, first: Row) -> list[Piece]:
    if first["start"]:
        return [_piece(first, clip(_text(first)[: first["start"]], CONTEXT_BYTES), is_new=False)]
    rows = conn.execute(_EARLIER_IN_SESSION if first["session_key"] else _EARLIER_IN_EVENT, first | values).fetchall()
    shown = [_shortened(_text(row), None if place else first) for place, row in enumerate(rows)]
    return [_piece(first | row, text, is_new=False) for row, text in zip(rows, shown, strict=True) if text][::-1]


def _text(message: Row) -> str:
    """The message's text as prompts would quote it, so that no fact brings back what was retracted or erased."""
    by_part = corrections.by_part(message)
    correction = by_part.pop(0, corrections.Correction())
    if correction.answers_erased or (by_part and is_result(message["body"])):
        return ""
    return quotable_text(message["body"]) if correction.content is None else correction.content


def _piece(message: Row, text: str, is_new: bool = True) -> Piece:
    zone = timezone(timedelta(minutes=message["utc_offset"] or 0))
    return Piece(
        message_id=message["id"],
        event_id=message["event_id"],
        session_id=message["session_id"],
        agent_id=message["agent_id"],
        role=message["role"] or "tool",
        speaker=speaker_of(message["body"])[:_SPEAKER_CHARS] or None,
        text=text,
        occurred_at=message["occurred_at"].astimezone(zone),
        arrived_at=message["created_at"],
        is_new=is_new,
        version=corrections.by_part(message).get(0, corrections.Correction()).version,
    )


def _cost(piece: Piece) -> int:
    return PIECE_OVERHEAD_BYTES + _size(piece.speaker or "") + _size(piece.text)


def _size(text: str) -> int:
    return len(text.encode(errors="replace")) + 2 * len(_A_TOKEN_EACH.findall(text))
