"""Choosing the profile entries that fit."""

from dataclasses import dataclass

from backstory.base.fields import Notice
from backstory.base.paging import wire_size
from backstory.base.scope import Scope
from backstory.context.blocks import block_of, line_tokens, quote, text_of, tokens_of_lines
from backstory.db.trips import Trips, both, each
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.profile.models import ProfilePage
from backstory.profile.store import entries_for_prompt
from backstory.prompts.models import Line

# A response holds the profile twice: in the prompt, and in `memory`.
_PROFILE_BYTES, _SHARED_BYTES = 250_000, 15_000
_KEYS_NAMED = 20


@dataclass(frozen=True)
class Profile:
    actor: Actor
    page: ProfilePage
    owner: str | None = None
    """The id of the profile's actor, if that is an included one."""


def reading_profiles(
    scope: Scope, included: list[Scope], session_id: str | None, warnings: list[Notice]
) -> Trips[list[Profile]]:
    """The actor's own profile, and then those of the included actors. An actor with no data has none."""
    shared = (actors.unless_closed(_reading(other, None, other.actor_id), warnings, None) for other in included)
    return list(filter(None, (yield from each([_reading(scope, session_id, None), *shared]))))


def _reading(scope: Scope, session_id: str | None, owner: str | None) -> Trips[Profile | None]:
    actor, page = yield from both(actors.finding(scope), entries_for_prompt(scope, session_id))
    return Profile(actor, page, owner) if actor else None


def profile_lines(profiles: list[Profile], session_key: int, room: int) -> tuple[list[Line], list[Notice]]:
    """The profiles' lines. Included actors' entries leave half of the room to the conversation and its memories."""
    lines, warnings = [], []
    shared_room = room // 2
    for profile in profiles:
        fitting, left_out = _fitting(profile, session_key, shared_room if profile.owner else room)
        shared_room -= tokens_of_lines(fitting) if profile.owner else tokens_of_lines(fitting) // 2
        lines += fitting
        warnings += left_out
    return lines, warnings


def has_entry(line: Line, profiles: list[Profile]) -> bool:
    """False once the line's entry has expired, or its actor is out of reach."""
    entries = (entry for profile in profiles if profile.actor.key == line.actor_key for entry in profile.page.entries)
    return any(one.key == line.entry_key and (one.session_id is None) == (line.session_key is None) for one in entries)


def _fitting(profile: Profile, session_key: int, room: int) -> tuple[list[Line], list[Notice]]:
    """Choose short entries first, so that one long value cannot push out an allergy. Lines are in order of key."""
    entries = {entry.key: entry for entry in profile.page.entries}
    texts = {key: text_of(quote(key), entry.value) for key, entry in entries.items()}
    room -= block_of("profile", profile.owner, is_update=False).frame_tokens
    bytes_left = _SHARED_BYTES if profile.owner else _PROFILE_BYTES
    costs = {}
    for key in sorted(texts, key=lambda key: len(texts[key])):
        size = wire_size(texts[key])
        if size <= bytes_left and (cost := line_tokens(texts[key])) <= room:
            costs[key] = cost
            room, bytes_left = room - cost, bytes_left - size
    lines = [
        Line(
            block="profile",
            label=quote(key),
            value=entry.value,
            tokens=costs[key],
            owner=profile.owner,
            actor_key=profile.actor.key,
            entry_key=key,
            session_key=session_key if entry.session_id else None,
        )
        for key, entry in entries.items()
        if key in costs
    ]
    left_out, has_more = [quote(key) for key in entries if key not in costs], profile.page.next_cursor
    if not (left_out or has_more):
        return lines, []
    names = [*left_out[:_KEYS_NAMED], *(["and more"] if has_more or left_out[_KEYS_NAMED:] else [])]
    return lines, [Notice(code="profile_truncated", message=f"No room for these profile keys: {', '.join(names)}")]
