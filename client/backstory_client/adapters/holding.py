"""The messages that a framework holds, and which of those that it has lost were taken back."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from backstory_client import wire
from backstory_client.adapters.slimming import Turn, storable

TRACKING_ID = "tracking_id"
FOLLOWS = "tracking_follows"
"""The id of the message before, where a conversation can fork."""


@dataclass(frozen=True)
class Held:
    """One of the framework's messages."""

    id: str
    turn: Turn | None = None
    """As the model sees it. None leaves whatever is stored for it."""
    is_trimmed: bool = False
    """The framework has dropped it, but it is still part of the conversation."""

    @cached_property
    def storable(self) -> Turn:
        return storable(self.turn or {}) | {TRACKING_ID: self.id}

    @cached_property
    def digest(self) -> bytes:
        return digest_of(self.storable)


@dataclass(frozen=True)
class Removal:
    """The ids that the framework held when its last run ended, and those that were taken back before this one."""

    held: Sequence[str] = ()
    removed: Sequence[str] = ()

    @property
    def kept(self) -> list[str]:
        removed = set(self.removed)
        return [name for name in self.held if name not in removed]


def taken_back(
    held: Sequence[str], present: Collection[str], replies: Collection[str], keep_removed: bool
) -> list[str]:
    """Which of the ids that were `held` the application has withdrawn. `replies` are among those still `present`.

    What went before the first reply that is left made room, as in a window or for a summary. With `keep_removed`,
    so did all but the end.
    """
    left = [place for place, name in enumerate(held) if name in present]
    if not left:
        # Replies under new ids are the same conversation, rebuilt.
        return [] if replies or keep_removed else list(held)
    start = next((place for place in left if held[place] in replies and not keep_removed), left[-1])
    return [name for name in held[start:] if name not in present]


def with_trimmed(held: list[Held], start: Removal) -> list[Held]:
    present = {one.id for one in held}
    return [*(Held(name, is_trimmed=True) for name in start.kept if name not in present), *held]


def is_question(turn: Mapping[str, Any]) -> bool:
    """Bedrock gives tool results the user's role too."""
    blocks = turn["content"] if isinstance(turn.get("content"), list) else []
    return turn.get("role") == "user" and not any("toolResult" in block for block in blocks)


def digest_of(turn: Turn) -> bytes:
    content = {name: value for name, value in turn.items() if name not in (TRACKING_ID, FOLLOWS)}
    return hashlib.sha256(wire.encode(content, sort_keys=True)).digest()
