"""Requests and responses about memories."""

from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, Literal
from uuid import UUID, uuid5

from pydantic import AfterValidator, Field

from backstory.base.fields import ActorRequest, Id, Identifier, Model, Request, Time
from backstory.base.filters import MetadataFilter
from backstory.base.paging import Page, PageRequest
from backstory.turns.parts import Reading, Result

MemoryKind = Literal["turn", "fact", "document"]
DatePrecision = Literal["year", "month"]

MAX_NAME_CHARS = 256
# The most tool results of one message that become memories.
MAX_RESULTS = 64
SpeakerName = Annotated[str, AfterValidator(lambda name: name[:MAX_NAME_CHARS])]


def result_parts(reading: Reading) -> dict[int, Result]:
    """A message's results by part number. Each part has a memory: the message's own words, and then each result."""
    return dict(enumerate(reading.results[:MAX_RESULTS], 0 if reading.is_result else 1))


def part_id(message_id: UUID, part: int) -> UUID:
    """The id of a part of a message. The first part has the message's own id."""
    return uuid5(message_id, str(part)) if part else message_id


# A user's turn asks for those of all shown messages several times over, and uuid5 is slow.
@lru_cache(4096)
def turn_memory_id(message_id: UUID, part: int = 0) -> UUID:
    return uuid5(part_id(message_id, part), "turn")


def part_of(message_id: UUID, memory_id: UUID) -> int | None:
    """Which part of the message a memory is of, or None if it is of none."""
    return next((part for part in range(MAX_RESULTS + 1) if turn_memory_id(message_id, part) == memory_id), None)


class EndedStatement(Model):
    content: str = Field(description="The words of the turn that it is about.")
    fact_id: UUID
    valid_to: datetime
    retracted: bool = Field(description="True if `update_memory` declared it wrong.")


class Memory(Model):
    id: UUID
    kind: MemoryKind
    content: str = Field(
        description="As `update_memory` left it. In a search result, a passage of a long turn or of a document."
    )
    version: int = Field(description="1 at first. It goes up with each correction.")
    source_message_ids: list[UUID]
    session_id: str | None
    agent_id: str | None
    metadata: dict[str, Any]
    occurred_at: datetime
    utc_offset: int | None = Field(None, description="Minutes east of UTC where it was said, if its sender gave that.")
    created_at: datetime
    role: str | None = Field(
        description="Who said a turn, or `tool` for a result. `assistant` on a fact about what it did or learnt."
    )
    name: SpeakerName | None = Field(description="A turn's speaker, up to 256 characters.")
    tool_name: str | None = Field(None, description="The tool that gave a result, if its call or message names one.")
    outdated: bool = Field(
        description="Whether a statement of a turn is no longer current. In a search result, the one that matched."
    )
    ended_statements: list[EndedStatement] = Field(description="The statements in `content` that are not current.")
    answers_erased: bool = Field(description="True for a reply to an erased turn, which no prompt quotes.")
    document_id: str | None
    title: str | None = Field(description="Documents only.")
    category: str | None = Field(description="What a fact is about, such as `health`, `work` or `plan`.")
    date_precision: DatePrecision | None = Field(description="Set if only so much of a fact's date is known.")
    lapses_at: datetime | None = Field(description="When a plan stops being current.")
    valid_from: datetime | None = Field(description="Facts only.")
    valid_to: datetime | None = Field(description="When a fact stopped being current.")
    superseded_by: UUID | None = Field(description="The fact that took this one's place.")
    retracted_at: datetime | None = Field(description="When `update_memory` declared all of this wording wrong.")


class Narrowing(Request):
    session_id: Identifier | None = None
    agent_id: Identifier | None = None
    kinds: list[MemoryKind] | None = Field(None, min_length=1)
    filter: MetadataFilter | None = None
    since: Time | None = Field(None, description="Only what occurred at or after this time.")
    until: Time | None = Field(None, description="Only what occurred before this time.")


class ListMemoriesRequest(PageRequest, Narrowing, ActorRequest):
    include_history: bool = Field(False, description="Also list retracted turns, and facts that are no longer current.")
    as_of: Time | None = Field(None, description="The facts that held at this time, and the turns up to it.")
    ids: list[Id] | None = Field(None, min_length=1, max_length=1000, description="Only these memories.")
    corrected: bool = Field(False, description="Only those that `update_memory` has changed.")
    include_total: bool = Field(False, description="Also answer with `total_count`.")


class MemoryPage(Page):
    memories: list[Memory] = Field(description="Newest first, by `occurred_at`.")
    total_count: int | None = Field(default=None, description="If asked for: how many there are on all pages.")
