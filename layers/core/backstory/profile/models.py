"""Requests and responses about the profile."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import Field, ValidationInfo, field_validator, model_validator

from backstory.base.fields import KIB, ActorRequest, Identifier, Model, Time, json_within
from backstory.base.paging import BigInt, Page, PageRequest
from backstory.memories.models import SpeakerName

_CENTURY_SECONDS = 100 * 365 * 24 * 3600


class ProfileSetRequest(ActorRequest):
    key: Identifier
    value: Annotated[Any, json_within(64 * KIB)] = Field(description="Any JSON.", examples=["penicillin"])
    session_id: Identifier | None = Field(None, description="Keeps the entry to this session, until it ends.")
    ttl_seconds: int | None = Field(None, ge=1, le=_CENTURY_SECONDS, description="How long until it expires.")
    expires_at: Time | None = Field(None, description="In place of `ttl_seconds`. With neither, it never expires.")
    if_version: BigInt | None = Field(
        None, description="Refuse with 409 unless the entry is at this version. 0 means that it must not exist."
    )

    @field_validator("expires_at")
    @classmethod
    def _check_expiry(cls, moment: datetime | None, info: ValidationInfo) -> datetime | None:
        if moment and info.data.get("ttl_seconds"):
            raise ValueError("cannot go with ttl_seconds; pass one of them")
        if moment and moment <= datetime.now(UTC):
            raise ValueError("must be in the future")
        return moment


class ProfileSetResponse(Model):
    key: str
    value: Any
    version: int


class ProfileGetRequest(PageRequest, ActorRequest):
    key: Identifier | None = None
    session_id: Identifier | None = Field(None, description="Lays this session's entries over the actor's.")
    include_sessions: bool = Field(False, description="Also answer with `session_ids`.")


class ProfileEntry(Model):
    key: str
    value: Any
    version: int
    session_id: str | None
    updated_at: datetime
    expires_at: datetime | None


class ProfilePage(Page):
    entries: list[ProfileEntry]
    session_ids: list[str] | None = Field(
        default=None, description="If asked for: up to 1,000 sessions that have entries, last changed first."
    )


class ProfileDeleteRequest(ActorRequest):
    key: Identifier | None = None
    all: bool | None = None
    session_id: Identifier | None = Field(None, description="Delete this session's entries, not the actor's own.")
    if_version: BigInt | None = Field(None, description="With `key`: refuse with 409 unless it is at this version.")

    @field_validator("key", "all", "session_id", "if_version")
    @classmethod
    def _refuse_null(cls, value: object) -> object:
        if value is None:
            raise ValueError("must not be null in a delete; leave it out")
        if value is False:
            raise ValueError("must be true, or left out")
        return value

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        if (self.key is None) == (self.all is None):
            raise ValueError("pass either key or all: true")
        if self.all and self.if_version is not None:
            raise ValueError("if_version needs a key")
        return self


class ProfileDeleteResponse(Model):
    deleted: int


class StandingRequest(ActorRequest):
    agent_id: Identifier | None = Field(None, description="Only what was said to this agent.")


class StandingStatement(Model):
    memory_id: UUID = Field(description="The turn or fact that it is from. `update_memory` takes it out.")
    version: int = Field(description="That memory's, for `if_version`.")
    kind: str = Field(description="`turn` for the user's own words, or `fact`.")
    subject: str = Field(
        description="`health`, `diet`, `instruction`, `home`, `identity`, `preference`, `work` or `people`; "
        "or `pinned` if `update_memory` put it here."
    )
    content: str
    ended_on: date | None = Field(description="When a fact that it backed stopped holding.")
    name: SpeakerName | None
    session_id: str | None
    occurred_at: datetime


class StandingResponse(Model):
    statements: list[StandingStatement] = Field(description="Most important first, and up to 50 of each subject.")
