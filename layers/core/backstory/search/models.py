"""A search's request and response."""

from typing import Annotated

from pydantic import Field

from backstory.base.fields import ActorRequest, Identifier, Model, NamespaceRequest, Notice, QueryText, Time
from backstory.memories.models import Memory, Narrowing

Included = Annotated[
    list[Identifier], Field(max_length=8, description="Other actors whose memories to draw on, such as a team.")
]


class SearchResult(Memory):
    actor_id: str = Field(description="Whose memory it is.")
    score: float = Field(description="From 0 to 1, and comparable between queries.")
    explain: dict[str, float] | None = Field(None, description="Each feature's share of the score, if asked for.")


class SearchRequest(Narrowing, ActorRequest):
    query: QueryText
    include: Included | None = None
    limit: int = Field(10, ge=1, le=200)
    as_of: Time | None = Field(None, description="The facts that held at this time, and the turns up to it.")
    min_score: float | None = Field(None, ge=0, le=1)
    explain: bool = False


class SearchActorsRequest(Narrowing, NamespaceRequest):
    query: QueryText
    limit: int = Field(10, ge=1, le=200)
    as_of: Time | None = Field(None, description="The facts that held at this time, and the turns up to it.")
    min_score: float | None = Field(None, ge=0, le=1)


class SearchResponse(Model):
    results: list[SearchResult] = Field(description="Best first.")
    warnings: list[Notice]
