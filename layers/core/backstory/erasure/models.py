"""Requests and responses about deletions."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field, model_validator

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

PREVIEWED_ITEMS = 50
PREVIEWED_CHARS = 2000

_REASON = "For the audit log, which keeps it. The actor's id and quotations of the erased text are blanked."


class DeleteRequest(Target, ActorRequest):
    reason: Phrase = Field(description=_REASON)
    dry_run: bool = Field(False, description="Only count what would go.")
    explain: bool = Field(False, description="With `dry_run`: also answer with a `preview`.")

    @model_validator(mode="after")
    def _explains_only_dry_runs(self) -> Self:
        if self.explain and not self.dry_run:
            raise ValueError("explain needs dry_run: true")
        return self


class SessionDeleteRequest(ActorRequest):
    session_id: Identifier
    reason: Phrase | None = Field(None, description=_REASON)


class DeleteNamespaceRequest(Request):
    name: NamespaceName
    reason: Phrase = Field(description="For the audit log, which keeps it.")
    dry_run: bool = Field(False, description="Only count what would go.")


class PreviewedEntry(BaseModel):
    key: str
    session_id: str | None
    text: str = Field(description="Its value, cut as `texts` are.")


class Preview(BaseModel):
    """The start of what a deletion would take."""

    message_ids: list[UUID] = Field(description=f"Up to {PREVIEWED_ITEMS}. `get_messages` reads them.")
    texts: list[str] = Field(
        description=f"Up to {PREVIEWED_ITEMS} facts, summaries and other values that would go or be reworded, "
        f"each cut to {PREVIEWED_CHARS:,} characters."
    )
    profile_entries: list[PreviewedEntry] = Field(default=[], description=f"Up to {PREVIEWED_ITEMS}.")
    erases_actor_id: bool = Field(description="True if the actor's id is stored, and would go.")
    bound_key_ids: list[UUID] = Field(description="Working keys that are bound to the actor. They stay, with its id.")


class DeleteResponse(BaseModel):
    deletion_id: UUID | None = Field(description="Null for a dry run.")
    state: Literal["DONE", "PENDING", "PREVIEW"] = Field(
        description="`PENDING` data is out of reach, and is being removed. `list_deletions` shows when that ends."
    )
    deleted: DeletedCounts
    warnings: list[Notice] = Field(description="`counts_incomplete` when there was too much to count in one call.")
    preview: Preview | None = Field(default=None, description="If `explain` asked for it.")

    @property
    def http_status(self) -> int:
        return 202 if self.state == "PENDING" else 200


class ListDeletionsRequest(PageRequest, ActorRequest):
    id: Id | None = Field(None, description="One deletion.")


class DeletionScope(BaseModel):
    """How a deletion was narrowed. It names no session or agent."""

    one_session: bool
    one_agent: bool
    since: datetime | None
    before: datetime | None


class Deletion(BaseModel):
    deletion_id: UUID
    created_at: datetime
    finished_at: datetime | None
    key_id: str | None = Field(description="The key that asked: `admin` for the admin key, null for retention.")
    reason: str | None
    selector: DeletionKind
    scope: DeletionScope | None = Field(description="Null for a namespace, retention and older releases' entries.")
    actor_hash: str | None = Field(description="A keyed hash of the actor's id.")
    state: Literal["DONE", "PENDING"]
    deleted: DeletedCounts


class DeletionPage(Page):
    deletions: list[Deletion] = Field(description="Newest first.")
