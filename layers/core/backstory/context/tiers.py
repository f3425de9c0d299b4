"""Choosing the profile entries and memories that fit."""

from collections.abc import Sequence
from uuid import UUID

from backstory.base.fields import Notice
from backstory.base.paging import wire_size
from backstory.context.quoting import MEMORIES, PROFILE, line_tokens, quote
from backstory.memories.models import Memory
from backstory.profile.models import ProfilePage
from backstory.search.models import SearchResult
from backstory.text.clipping import clip_end
from backstory.turns.shape import Turn

_PROFILE_BYTES = 500_000
_KEYS_NAMED = 20
_LEAST_MEMORY_CHARS = 60


def profile_tier(profile: ProfilePage, room: int) -> tuple[list[Turn], list[Notice]]:
    """Short entries first, so that one long value cannot push out an allergy. They are written in order of key."""
    lines = {entry.key: f"{quote(entry.key)}: {quote(entry.value)}" for entry in profile.entries}
    room -= PROFILE.frame_tokens
    bytes_left = _PROFILE_BYTES
    kept = set()
    for key in sorted(lines, key=lambda key: len(lines[key])):
        size = wire_size(lines[key])
        if size <= bytes_left and (cost := line_tokens(lines[key])) <= room:
            kept.add(key)
            room, bytes_left = room - cost, bytes_left - size
    messages = PROFILE.messages(line for key, line in lines.items() if key in kept)
    left_out = [quote(key) for key in lines if key not in kept]
    if not (left_out or profile.next_cursor):
        return messages, []
    names = [*left_out[:_KEYS_NAMED], *(["and more"] if profile.next_cursor or left_out[_KEYS_NAMED:] else [])]
    return messages, [Notice(code="profile_truncated", message=f"No room for these profile keys: {', '.join(names)}")]


def without_repeats(best_first: Sequence[SearchResult]) -> list[SearchResult]:
    """Of the times that a speaker said the same thing, the latest, in the place of the best."""
    latest: dict[tuple[str | None, ...], SearchResult] = {}
    for memory in best_first:
        saying = (memory.role, memory.name, *memory.content.casefold().split())
        if saying not in latest or memory.occurred_at > latest[saying].occurred_at:
            latest[saying] = memory
    return list(latest.values())


def memory_tier(best_first: Sequence[Memory], room: int) -> tuple[list[Turn], list[UUID]]:
    """The best that fit, written in the order that they happened. The very best is shortened rather than left out."""
    room -= MEMORIES.frame_tokens
    kept: list[tuple[Memory, str]] = []
    for memory in best_first:
        content = memory.content
        if memory is best_first[0]:
            content = clip_end(content, room, lambda text: line_tokens(_memory_line(best_first[0], text)))
        line = _memory_line(memory, content)
        if (cost := line_tokens(line)) <= room and len(content) >= min(_LEAST_MEMORY_CHARS, len(memory.content)):
            kept.append((memory, line))
            room -= cost
    lines = [line for _, line in sorted(kept, key=lambda pair: pair[0].occurred_at)]
    return MEMORIES.messages(lines), [memory.id for memory, _ in kept]


def _memory_line(memory: Memory, content: str) -> str:
    name = f" {quote(memory.name[:64])}" if memory.name else ""
    return f"{memory.occurred_at.date()} {memory.role or 'fact'}{name}: {quote(content)}"
