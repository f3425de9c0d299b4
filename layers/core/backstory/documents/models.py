"""Requests and responses about documents."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID, uuid5

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from backstory.base.fields import MIB, ActorRequest, Identifier, Metadata, json_within, not_blank, text_within
from backstory.base.paging import Page, PageRequest
from backstory.history.models import MAX_TURNS_IN_EVENT, Status
from backstory.memories.models import MAX_NAME_CHARS

# A document's message also holds its id and title, and has to stay within a turn's limit.
_MAX_TEXT_BYTES = MIB - 8192

Title = Annotated[str, text_within(MAX_NAME_CHARS)]
Text = Annotated[str, json_within(_MAX_TEXT_BYTES), AfterValidator(not_blank)]


class DocumentItem(BaseModel):
    """The message that holds a document."""

    type: Literal["backstory_document"]
    document_id: Identifier
    title: Title | None
    text: Text

    @classmethod
    def of(cls, document_id: str, title: str | None, text: str) -> Self:
        return cls(type="backstory_document", document_id=document_id, title=title, text=text)

    @classmethod
    def in_message(cls, body: dict[str, Any], message_id: UUID, event_id: UUID) -> Self | None:
        """The document in a message outside any session. A message that `add` stored is never a document."""
        if body.get("type") != "backstory_document":
            return None
        positions = range(MAX_TURNS_IN_EVENT if message_id.version == 5 else 0)
        if any(message_id == uuid5(event_id, str(position)) for position in positions):
            return None
        try:
            return cls.model_validate(body)
        except ValidationError:
            return None


class DocumentRequest(ActorRequest):
    document_id: Identifier = Field(examples=["refunds"])


class PutDocumentRequest(DocumentRequest):
    text: Text = Field(description="Plain text or Markdown. Each paragraph is found by itself.")
    title: Title | None = None
    metadata: Metadata | None = None


class PutDocumentResponse(BaseModel):
    event_id: UUID
    changed: bool = Field(description="False if the document was already just like this, and was left as it is.")


class ListDocumentsRequest(PageRequest, ActorRequest):
    pass


class DocumentOverview(BaseModel):
    document_id: str
    title: str | None
    metadata: dict[str, Any]
    size_bytes: int
    event_id: UUID
    status: Status = Field(description="Its event's. It is `READY` once it is found by meaning too.")
    updated_at: datetime


class Document(DocumentOverview):
    text: str


class DocumentPage(Page):
    documents: list[DocumentOverview] = Field(description="In order of id.")
