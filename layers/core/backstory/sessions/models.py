"""Requests and responses about sessions."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from backstory.base.fields import ActorRequest, Id, Identifier, Model, Notice, text_within
from backstory.base.paging import Page, PageRequest
from backstory.history.models import MessageItem
from backstory.namespaces.config import ChatModelName
from backstory.summaries.models import MAX_NOTES_CHARS, Handoff
from backstory.turns.readable import DESCRIPTION

MAX_SEQ = 2**31 - 1

Seq = Annotated[int, Field(ge=0, le=MAX_SEQ)]


class SummaryItem(Model):
    kind: Literal["summary"] = "summary"
    content: str
    through_seq: int = Field(description="The last message that it stands for.")
    method: Literal["model", "extractive"]


class SessionRequest(ActorRequest):
    session_id: Identifier


class SessionStartRequest(ActorRequest):
    agent_id: Identifier | None = None
    session_id: Identifier | None = Field(None, description="A new one is made up without it.")


class SessionStartResponse(Model):
    session_id: str
    prev_handoff: Handoff | None = Field(description="Of the session that this actor and agent ended last.")
    started_at: datetime
    closed_at: datetime | None


class SessionEndRequest(SessionRequest):
    notes: Annotated[str, text_within(MAX_NOTES_CHARS)] | None = Field(None, description="For the next session.")


class SessionEndResponse(Model):
    session_id: str
    closed_at: datetime
    handoff: Handoff | None = Field(description="Null once a message that it was made from is erased or popped.")


class SessionGetRequest(SessionRequest):
    limit_chars: int | None = Field(None, ge=0, le=MAX_SEQ, description="Counts text and tool-call arguments.")
    fallback_model: ChatModelName | None = Field(
        None, description="Writes the summary if the namespace has no chat model. Needs a `write` key."
    )


class SessionGetResponse(Model):
    items: list[SummaryItem | MessageItem] = Field(description="Oldest first. Only the first can be a summary.")
    overflow_chars: int = Field(description="What was left out without being summarised.")
    compacted_entries: int = Field(description="How many messages the summary stands for.")
    handoff: Handoff | None = Field(description="This session's own, once it has ended.")
    warnings: list[Notice]


class ListSessionsRequest(PageRequest, ActorRequest):
    agent_id: Identifier | None = None
    session_id: Identifier | None = None


class SessionOverview(Model):
    session_id: str
    agent_id: str | None
    started_at: datetime
    updated_at: datetime
    closed_at: datetime | None
    message_count: int
    compacted_through_seq: int | None = Field(description="The last message that a stored summary stands for.")
    compacted_summary: str | None = Field(None, description="That summary, if the request names this session.")


class SessionPage(Page):
    sessions: list[SessionOverview]


class GetMessagesRequest(PageRequest, ActorRequest):
    session_id: Identifier | None = None
    message_ids: list[Id] | None = Field(
        None, min_length=1, max_length=1000, description="Also finds cleared messages. Unknown ids are left out."
    )
    order: Literal["asc", "desc"] = "asc"
    after_seq: Seq | None = Field(None, description="With `session_id`: only messages after this one.")
    before_seq: Seq | None = Field(None, description="With `session_id`: only messages before this one.")
    result_offset: Seq | None = Field(
        None,
        description="Makes each `message` a page of its tool results as plain text, from this character on: `text` of "
        "up to 10 KB, which is null if it has no result, the `length` of the whole, and `next_offset`.",
    )
    readable: bool = Field(False, description=f"Makes each `message` its {DESCRIPTION}")

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        if (self.session_id is None) == (self.message_ids is None):
            raise ValueError("pass either session_id or message_ids")
        if self.message_ids and (self.after_seq, self.before_seq) != (None, None):
            raise ValueError("after_seq and before_seq go with session_id, not with message_ids")
        if self.readable and self.result_offset is not None:
            raise ValueError("pass either readable or result_offset")
        return self


class MessagePage(Page):
    messages: list[MessageItem]
    total_count: int = Field(description="All the messages of the session's history, or all that the ids found.")


class SessionPopRequest(SessionRequest):
    idempotency_key: Identifier | None = Field(None, description="Makes a repeat of this call harmless.")


class SessionPopResponse(Model):
    message: MessageItem | None = Field(
        description="Null if the history was empty. A replay repeats it for ten minutes, or until the next `delete`."
    )
    replayed: bool


class SessionClearResponse(Model):
    cleared: int = Field(description="How many messages left the history.")
