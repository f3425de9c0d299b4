"""Requests and responses about memories."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID, uuid5

from pydantic import AfterValidator, BaseModel, Field

from backstory.base.fields import ActorRequest, Id, Identifier, Request, Time
from backstory.base.filters import MetadataFilter
from backstory.base.paging import Page, PageRequest

MemoryKind = Literal["turn", "fact"]

MAX_NAME_CHARS = 256
SpeakerName = Annotated[str, AfterValidator(lambda name: name[:MAX_NAME_CHARS])]


def turn_memory_id(message_id: UUID) -> UUID:
    return uuid5(message_id, "turn")


class Memory(BaseModel):
    id: UUID
    kind: MemoryKind
    content: str = Field(description="In a search result, a long turn's best passage.")
    source_message_ids: list[UUID]
    session_id: str | None
    agent_id: str | None
    metadata: dict[str, Any]
    occurred_at: datetime
    created_at: datetime
    role: str | None = Field(description="Turns only.")
    name: SpeakerName | None = Field(description="A turn's speaker, up to 256 characters.")
    outdated: bool = Field(description="True for a turn that backed a fact which is no longer current.")
    valid_from: datetime | None = Field(description="Facts only.")
    valid_to: datetime | None = Field(description="When a fact stopped being current.")
    superseded_by: UUID | None = Field(description="The fact that took this one's place.")
    retracted_at: datetime | None = Field(description="When `update_memory` declared this wording wrong.")


class Narrowing(Request):
    session_id: Identifier | None = None
    agent_id: Identifier | None = None
    kinds: list[MemoryKind] | None = Field(None, min_length=1)
    filter: MetadataFilter | None = None
    since: Time | None = Field(None, description="Only what occurred at or after this time.")
    until: Time | None = Field(None, description="Only what occurred before this time.")


class ListMemoriesRequest(PageRequest, Narrowing, ActorRequest):
    include_history: bool = Field(False, description="Also list facts that are no longer current.")
    as_of: Time | None = Field(None, description="The facts that held at this time, and the turns up to it.")
    ids: list[Id] | None = Field(None, min_length=1, max_length=1000, description="Only these memories.")
    include_total: bool = Field(False, description="Also answer with `total_count`.")


class MemoryPage(Page):
    memories: list[Memory] = Field(description="Newest first, by `occurred_at`.")
    total_count: int | None = Field(default=None, description="If asked for: how many there are on all pages.")
