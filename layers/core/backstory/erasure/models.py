"""Requests and responses about deletions."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from backstory.base.fields import (
    ActorRequest,
    Id,
    Identifier,
    NamespaceName,
    Notice,
    Request,
)
from backstory.base.paging import Page, PageRequest
from backstory.erasure_rules.selector import Phrase, SelectorKind, Target
from backstory.kinds.erasing import DeletedCounts

DeletionKind = Literal[SelectorKind, "namespace", "retention"]


_REASON = "For the audit log, which keeps it. The actor's id and quotations of the erased text are blanked."


class DeleteRequest(Target, ActorRequest):
    reason: Phrase = Field(description=_REASON)
    dry_run: bool = Field(False, description="Only count what would go.")


class SessionDeleteRequest(ActorRequest):
    session_id: Identifier
    reason: Phrase | None = Field(None, description=_REASON)


class DeleteNamespaceRequest(Request):
    name: NamespaceName
    reason: Phrase = Field(description="For the audit log, which keeps it.")
    dry_run: bool = Field(False, description="Only count what would go.")


class DeleteResponse(BaseModel):
    deletion_id: UUID | None = Field(description="Null for a dry run.")
    state: Literal["DONE", "PENDING", "PREVIEW"] = Field(
        description="`PENDING` data is out of reach, and is being removed. `list_deletions` shows when that ends."
    )
    deleted: DeletedCounts
    warnings: list[Notice] = Field(description="`counts_incomplete` when there was too much to count in one call.")

    @property
    def http_status(self) -> int:
        return 202 if self.state == "PENDING" else 200


class ListDeletionsRequest(PageRequest, ActorRequest):
    id: Id | None = Field(None, description="One deletion.")


class Deletion(BaseModel):
    deletion_id: UUID
    created_at: datetime
    finished_at: datetime | None
    key_id: str | None = Field(description="The key that asked: `admin` for the admin key, null for retention.")
    reason: str | None
    selector: DeletionKind
    actor_hash: str | None = Field(description="A keyed hash of the actor's id.")
    state: Literal["DONE", "PENDING"]
    deleted: DeletedCounts


class DeletionPage(Page):
    deletions: list[Deletion] = Field(description="Newest first.")
