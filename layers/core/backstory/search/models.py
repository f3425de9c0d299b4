"""A search's request and response."""

from pydantic import BaseModel, Field

from backstory.base.fields import ActorRequest, Notice, QueryText, Time
from backstory.memories.models import Memory, Narrowing


class SearchResult(Memory):
    score: float = Field(description="From 0 to 1, and comparable between queries.")
    explain: dict[str, float] | None = Field(None, description="Each feature's share of the score, if asked for.")


class SearchRequest(Narrowing, ActorRequest):
    query: QueryText
    limit: int = Field(10, ge=1, le=200)
    as_of: Time | None = Field(None, description="The facts that held at this time, and the turns up to it.")
    min_score: float | None = Field(None, ge=0, le=1)
    explain: bool = False


class SearchResponse(BaseModel):
    results: list[SearchResult] = Field(description="Best first.")
    warnings: list[Notice]
