"""The records of sessions, events and messages."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from backstory.base.fields import Id, Identifier, Metadata, Time
from backstory.kinds.records import Count, PastTime, Record, StoredTurn
from backstory.memories.corrections import Correction, Exported


class SessionRecord(Record):
    type: Literal["session"]
    session_id: Identifier
    agent_id: Identifier | None = None
    last_seq: Count = 0
    cleared_through_seq: Count = 0
    started_at: PastTime
    updated_at: PastTime
    closed_at: PastTime | None = None

    @model_validator(mode="after")
    def _check_seqs(self) -> Self:
        if self.cleared_through_seq > self.last_seq:
            raise ValueError("cleared_through_seq must not be above last_seq")
        return self


class EventRecord(Record):
    type: Literal["event"]
    id: Id
    session_id: Identifier | None = None
    agent_id: Identifier | None = None
    idempotency_key: Identifier | None = None
    metadata: Metadata | None = None
    erased: bool = Field(False, description="True if only placeholders are left of its messages.")
    facts_pending: bool = Field(False, description="True if its facts had yet to be extracted.")
    created_at: PastTime

    @model_validator(mode="after")
    def _check_erased(self) -> Self:
        if self.erased and (self.session_id or self.agent_id or self.idempotency_key or self.metadata):
            raise ValueError("an erased event has no session_id, agent_id, idempotency_key or metadata")
        return self


class MessageRecord(Record):
    type: Literal["message"]
    id: Id
    event_id: Id
    session_id: Identifier | None = None
    seq: Annotated[Count, Field(ge=1)] | None = None
    message: StoredTurn
    erased: bool = False
    remember: bool = Field(True, description="False if it is history only. Left out if true.", exclude_if=bool)
    outdated: bool = Field(False, description="True if it backed a fact that is no longer current.")
    correction: Exported = None
    result_corrections: dict[Annotated[str, Field(pattern=r"^[1-9]\d?$")], Correction] = Field(
        {},
        description="The same for its further memories, which are tools' results, numbered from 1. Left out for none.",
        exclude_if=lambda value: not value,
    )
    repeat_of: Id | None = Field(
        None, description="An equal message, cleared from the session, whose memory it shares."
    )
    occurred_at: Time
    utc_offset: Annotated[int, Field(gt=-1440, lt=1440)] | None = Field(
        None,
        description="Minutes east of UTC where it was said. Left out for none.",
        exclude_if=lambda value: not value,
    )
    created_at: PastTime

    @property
    def by_part(self) -> dict[int, Correction]:
        first = {0: self.correction} if self.correction else {}
        return first | {int(part): correction for part, correction in self.result_corrections.items()}

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if (self.session_id is None) != (self.seq is None):
            raise ValueError("session_id and seq go together")
        return self
