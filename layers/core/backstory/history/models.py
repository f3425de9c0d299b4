"""Events, sessions and messages, as they are read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from backstory.base.fields import ActorRequest, Id, Identifier, Model, local_time
from backstory.base.paging import BigInt, Page, PageRequest
from backstory.turns.parts import Reading, Turn
from backstory.turns.reading import read
from backstory.turns.reasoning import without_bound

MAX_TURNS_IN_EVENT = 1000

Status = Literal["ACCEPTED", "PROCESSING", "READY", "SKIPPED", "FAILED"]
DropReason = Literal[
    "malformed", "no_quotation", "not_a_fact", "unsupported", "read_back", "secret", "retracted", "supersession"
]


@dataclass(frozen=True)
class Session:
    """A session at one moment. Its history is the messages with cleared_through_seq < seq <= last_seq."""

    key: int
    session_id: str
    agent_id: str | None
    last_seq: int
    cleared_through_seq: int
    message_count: int
    chars: int
    revision: int
    """Goes up with every change that could make a summary wrong or needless. An append cannot."""
    started_at: datetime
    closed_at: datetime | None
    rewrites: int = 0
    """Goes up when a message leaves the history, or moves in it."""


class MessageItem(Model):
    kind: Literal["message"] = "message"
    message_id: UUID
    session_id: str | None
    seq: int | None = Field(description="Its place in the session. A pop leaves a gap. Null without a session.")
    occurred_at: datetime
    erased: bool = Field(description="True if `message` is only a placeholder.")
    remember: bool = Field(default=True, description="False if it was added as history only.")
    message: Turn = Field(description="The turn, as it was sent.")


@dataclass
class Message:
    item: MessageItem
    seq: int
    chars: int
    size_bytes: int
    utc_offset: int | None = None
    sentence_salience: Sequence[int] = ()
    """The salience of each opening sentence. Empty until the built-in model has read the message."""
    is_stub: bool = False
    """True if `item` has only the short form of a large tool result."""
    reading: Reading = field(init=False)

    def __post_init__(self) -> None:
        self.reading = read(self.item.message)

    @property
    def has_bound_reasoning(self) -> bool:
        return without_bound(self.reading) is not self.reading

    @property
    def said_on(self) -> date:
        return local_time(self.item.occurred_at, self.utc_offset).date()


class StatusRequest(PageRequest, ActorRequest):
    id: Id | None = None
    session_id: Identifier | None = None
    agent_id: Identifier | None = None
    idempotency_key: Identifier | None = None
    status: Status | None = None
    offset: BigInt = 0


class Usage(Model):
    """Chat model tokens spent on extracting facts."""

    input_tokens: int
    output_tokens: int


class Event(Model):
    event_id: UUID
    status: Status
    stage: str | None = Field(description="The stage that is next, or that failed: `index`, `embed` or `extract`.")
    actor_id: str | None
    session_id: str | None
    agent_id: str | None
    idempotency_key: str | None
    attempts: int
    memory_count: int
    dropped_facts: int = Field(description="Facts that the model proposed and the grounding checks refused.")
    dropped_reasons: dict[str, int] = Field(
        description="How many for each reason: `malformed`; `no_quotation` of the user's words; `not_a_fact`; "
        "`unsupported` by its quotation; `read_back` from the assistant or the record; a `secret`; `retracted` before. "
        "`supersession` counts refused claims that one fact ends another. Both facts are kept."
    )
    usage: Usage
    error: str | None = Field(description="Why it failed, or why it is waiting for another attempt.")
    next_attempt_at: datetime | None = Field(description="When that wait ends, unless `retry` ends it sooner.")
    created_at: datetime
    updated_at: datetime


class EventPage(Page):
    events: list[Event]
