"""The request for a prompt, and its response."""

from typing import Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field, model_validator

from backstory.base.fields import Identifier, Notice, QueryText
from backstory.sessions.models import SessionRequest
from backstory.turns.shape import Turn

MAX_TOKENS = 100_000_000

Format = Literal["chat", "responses"]


class ContextRequest(SessionRequest):
    max_tokens: int = Field(ge=0, le=MAX_TOKENS, examples=[4000])
    reserve_tokens: int = Field(0, ge=0, description="Held back, for the reply and for what you add to the prompt.")
    strategy: Literal["truncate", "summarize", "hierarchical", "retrieval"] = Field(
        "retrieval", description="Each adds a tier to the one before: recent turns, a summary, the profile, memories."
    )
    query: QueryText | None = Field(None, description="What to find memories for. The last user turn, by default.")
    agent_id: Identifier | None = Field(None, description="Use only this agent's memories.")
    format: Format = Field("chat", description="Input for Chat Completions or for the Responses API.")

    @model_validator(mode="after")
    def _check_reserve(self) -> Self:
        if self.reserve_tokens and self.reserve_tokens >= self.max_tokens:
            raise ValueError("reserve_tokens must be less than max_tokens")
        return self


class ContextUsage(BaseModel):
    """Estimated tokens, by tier."""

    instructions: int = Field(description="The system and developer turns that open the session.")
    profile: int
    summary: int
    memories: int
    recent: int
    total: int


class ContextResponse(BaseModel):
    messages: list[Turn] = Field(description="Pass them as `messages` or `input`.")
    usage: ContextUsage
    memory_ids: list[UUID] = Field(description="The memories that are quoted, best first.")
    warnings: list[Notice]
