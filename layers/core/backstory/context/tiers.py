"""Choosing the profile entries that fit."""

from backstory.base.fields import Notice
from backstory.base.paging import wire_size
from backstory.context.quoting import PROFILE, line_tokens, quote, shared_profile
from backstory.profile.models import ProfilePage
from backstory.turns.shape import Turn

# A response holds the profile twice: in the prompt, and in `memory`.
_PROFILE_BYTES, _SHARED_BYTES = 250_000, 15_000
_KEYS_NAMED = 20


def profile_tier(profile: ProfilePage, room: int, owner: str | None = None) -> tuple[list[Turn], list[Notice]]:
    """Short entries first, so that one long value cannot push out an allergy. They are written in order of key."""
    block = shared_profile(owner) if owner else PROFILE
    lines = {entry.key: f"{quote(entry.key)}: {quote(entry.value)}" for entry in profile.entries}
    room -= block.frame_tokens
    bytes_left = _SHARED_BYTES if owner else _PROFILE_BYTES
    kept = set()
    for key in sorted(lines, key=lambda key: len(lines[key])):
        size = wire_size(lines[key])
        if size <= bytes_left and (cost := line_tokens(lines[key])) <= room:
            kept.add(key)
            room, bytes_left = room - cost, bytes_left - size
    messages = block.messages(line for key, line in lines.items() if key in kept)
    left_out = [quote(key) for key in lines if key not in kept]
    if not (left_out or profile.next_cursor):
        return messages, []
    names = [*left_out[:_KEYS_NAMED], *(["and more"] if profile.next_cursor or left_out[_KEYS_NAMED:] else [])]
    return messages, [Notice(code="profile_truncated", message=f"No room for these profile keys: {', '.join(names)}")]
