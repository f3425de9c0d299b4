"""Requests and responses about namespaces and actors."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, Field

from backstory.fields import NamespaceName, NamespaceRequest, Request
from backstory.namespaces.config import Config, read_stored
from backstory.paging import Page, PageRequest

State = Literal["ACTIVE", "INACTIVE"]


class Namespace(BaseModel):
    key: int = Field(exclude=True)
    embedding_dimensions: int | None = Field(exclude=True)
    id: UUID
    name: str
    config: Annotated[Config, BeforeValidator(read_stored)]
    stored_config: dict[str, Any] = Field(exclude=True, validation_alias="config")
    state: State
    created_at: datetime
    updated_at: datetime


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


class ActorActivity(BaseModel):
    actor_id: str
    last_activity_at: datetime


class ActorPage(Page):
    actors: list[ActorActivity]
