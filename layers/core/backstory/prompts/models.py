"""A recorded prompt: how it showed its session, and the lines that it quoted."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple
from uuid import UUID

from pydantic import BaseModel

WHOLE_SESSION = 2**31 - 1
"""The `source_seq` of a line from a handoff."""

BlockName = Literal["profile", "standing", "summary", "memories", "last_session", "left_out"]


class Clip(NamedTuple):
    """How an exchange that was too large was shortened."""

    chars: int
    """How many characters are left of each text."""
    kinds_dropped: int
    """0 keeps its media and reasoning, 1 only its reasoning, and 2 neither."""
    steps_dropped: int


class Layout(BaseModel):
    """How a prompt shows its session, by seqs. Within an epoch, only `asked_at`, `clips` and `unreasoned` change."""

    opened_at: int = 0
    """The epoch's first prompt, whose lines are the head."""
    instructions: list[int] = []
    cut: int = 0
    """Of the messages through this one, only the instructions and those in `kept` are shown."""
    kept: list[int] = []
    stubs_through: int = 0
    clips: dict[int, Clip] = {}
    """How exchanges were clipped, by the seq of each one's last message."""
    hidden: list[tuple[int, int]] = []
    """The first and last seq of each run of messages that the application's history does not hold."""
    reasoning_after: int = 0
    """Reasoning that is bound to its prefix is shown only after this message, and not for those in `unreasoned`."""
    unreasoned: list[int] = []
    recalled_from: int = 0
    """The oldest prompt whose recalled lines are still shown."""
    asked_at: int = 0
    """The last prompt that searched for memories."""
    profile_tokens: int = 0
    """The budget for the profile."""


@dataclass(kw_only=True, slots=True)
class Line:
    block: BlockName
    label: str = ""
    value: Any
    tokens: int = 0
    is_inserted: bool = True
    anchor: int | None = None
    """The seq of the message that the line is joined to. None for a line of the head."""
    rank: int | None = None
    """The line's rank among the memories that bear on the request, if it is one of them."""
    reason: str | None = None
    score: float | None = None
    owner: str | None = None
    """The included actor whose text this is. None for the actor's own."""

    actor_key: int
    memory_id: UUID | None = None
    entry_key: str | None = None
    session_key: int | None = None
    """The session whose messages or profile entry the line was made from."""
    source_seq: int | None = None

    through_seq: int = 0
    """The `through_seq` of the prompt that brought the line in."""


@dataclass(frozen=True)
class Record:
    through_seq: int
    epoch: int
    settings: dict[str, Any]
    layout: Layout
    recent_tokens: int
    digest: bytes | None
    """The hash of the prompt's blocks. None if its epoch has ended."""
    block_count: int
    created_at: datetime | None = None
