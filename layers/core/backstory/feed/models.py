"""The request and response of `list_changes`."""

from datetime import datetime
from uuid import UUID

from pydantic import Field

from backstory.base.fields import Identifier, Model, NamespaceRequest
from backstory.base.paging import PageRequest


class ListChangesRequest(PageRequest, NamespaceRequest):
    actor_id: Identifier | None = Field(None, description="Only this actor's changes.")
    from_now: bool = Field(False, description="Without a `cursor`: start after the newest change, not at the oldest.")


class Change(Model):
    """The name of a session, document or profile entry is null once that has been erased."""

    number: int = Field(description="Its place in the namespace's feed. Numbers rise, and some are left out.")
    cursor: str = Field(description="Goes on after this change.")
    type: str = Field(description="Such as `fact.learnt`. Pass over a type that you do not know.")
    at: datetime
    namespace: str
    actor_id: str | None = Field(description="Null for an actor that is gone.")
    actor_hash: str | None = Field(description="As in the audit log. `actor.erased` names its actor only by this.")
    memory_ids: list[UUID]
    message_ids: list[UUID]
    event_id: UUID | None
    session_id: str | None
    document_id: str | None
    entry_id: UUID | None = Field(description="A profile entry's, from when it is first set until it is deleted.")
    key: str | None = Field(description="A profile entry's.")
    source_actor_id: str | None = Field(description="The actor that was merged into this one.")
    source_actor_hash: str | None
    deletion_id: UUID | None = Field(description="The audit log's entry for an erased actor or namespace.")


class ChangePage(Model):
    changes: list[Change] = Field(description="Oldest first.")
    next_cursor: str = Field(description="Never null. Come back with it for later changes.")
    has_more: bool = Field(description="False once the reader has caught up.")
