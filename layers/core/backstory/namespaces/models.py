"""Requests and responses about namespaces and actors."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field

from backstory.base.fields import Model, NamespaceName, NamespaceRequest, Request
from backstory.base.paging import Page, PageRequest
from backstory.namespaces.config import Config, read_stored

State = Literal["ACTIVE", "INACTIVE"]


class Rebuilding(Model):
    """How far the search index has been rebuilt, in passages."""

    done: int
    total: int
    error: str | None = Field(description="Why the rebuild is waiting for another attempt.")


class Namespace(Model):
    key: int = Field(exclude=True)
    id: UUID
    name: str
    config: Annotated[Config, BeforeValidator(read_stored)]
    stored_config: dict[str, Any] = Field(exclude=True, validation_alias="config")
    state: State
    created_at: datetime
    updated_at: datetime
    rebuilding: Rebuilding | None = Field(None, description="Null when the search index is current.")


class InitRequest(Request):
    name: NamespaceName
    config: Config | None = None


class UpdateNamespaceRequest(Request):
    name: NamespaceName
    config: Config | None = Field(None, description="Parts left out stay as they are. Null clears a part.")
    state: State | None = Field(
        None, description="An inactive namespace refuses new data, and still reads and deletes."
    )


class NamespacePage(Page):
    namespaces: list[Namespace]


class ListActorsRequest(PageRequest, NamespaceRequest):
    pass


class ActorActivity(Model):
    actor_id: str
    last_activity_at: datetime


class ActorPage(Page):
    actors: list[ActorActivity]
