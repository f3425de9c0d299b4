"""The request for a prompt, and its response."""

from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from backstory.base.fields import Identifier, Metadata, Model, Notice, QueryText
from backstory.base.filters import MetadataFilter
from backstory.ingest.models import AddRequest, Remember, SentTurns
from backstory.memories.models import MemoryKind, Narrowing
from backstory.search.excerpts import Reason
from backstory.search.models import Included
from backstory.sessions.models import SessionRequest
from backstory.turns.parts import Block, Format, Turn

MAX_TOKENS = 100_000_000
_OF_AN_ADDITION = (
    "namespace",
    "actor_id",
    "session_id",
    "agent_id",
    "turns",
    "idempotency_key",
    "metadata",
    "remember",
)


class ContextRequest(SessionRequest):
    max_tokens: int = Field(ge=0, le=MAX_TOKENS, examples=[4000])
    reserve_tokens: int = Field(0, ge=0, description="Held back, for the reply and for what you add to the prompt.")
    strategy: Literal["truncate", "summarize", "hierarchical", "retrieval"] = Field(
        "retrieval", description="Each adds a tier to the one before: recent turns, a summary, the profile, memories."
    )
    query: QueryText | None = Field(
        None, description="What to find memories for. By default, what the user last asked."
    )
    agent_id: Identifier | None = Field(
        None, description="Use only this agent's memories, and add `turns` as this agent."
    )
    include: Included | None = None
    kinds: list[MemoryKind] | None = Field(None, min_length=1, description="Use only memories of these kinds.")
    filter: MetadataFilter | None = Field(None, description="Use only memories whose metadata matches.")
    memory_tokens: int | None = Field(
        None, ge=0, le=MAX_TOKENS, description="The most that memories may take, the standing picture included."
    )
    explain: bool = Field(False, description="Say why each memory is in the prompt.")
    format: Format = Field(
        "chat",
        description="Input for Chat Completions, the Responses API, Anthropic, Bedrock Converse or the Vercel AI SDK.",
    )

    turns: SentTurns | None = Field(
        None, description="Added to the session first, as by `add`. Needs the role `write`."
    )
    idempotency_key: Identifier | None = Field(None, description="With `turns`: a repeat of this call adds nothing.")
    metadata: Metadata | None = Field(None, description="With `turns`: their metadata.")
    remember: Remember = True

    @property
    def narrowing(self) -> Narrowing:
        return Narrowing.model_construct(agent_id=self.agent_id, kinds=self.kinds, filter=self.filter)

    @property
    def addition(self) -> AddRequest:
        return AddRequest.model_construct(**{name: getattr(self, name) for name in _OF_AN_ADDITION})

    @model_validator(mode="after")
    def _check_addition(self) -> Self:
        if self.turns is None and self.metadata is not None:
            raise ValueError("metadata is stored with turns; send turns too, or use filter to choose memories")
        return self

    @model_validator(mode="after")
    def _check_reserve(self) -> Self:
        if self.reserve_tokens and self.reserve_tokens >= self.max_tokens:
            raise ValueError("reserve_tokens must be less than max_tokens")
        return self


class ContextUsage(Model):
    """Estimated tokens, by tier."""

    instructions: int = Field(description="The system and developer turns that open the session.")
    profile: int
    summary: int
    memories: int = Field(description="The standing picture, and what was recalled for this request.")
    recent: int
    total: int


class ContextMemory(Model):
    """What the prompt holds besides the session's turns, for adding to messages of your own. Either may be empty."""

    system: str = Field(description="The profile, the standing picture and the summary. Add it to your system prompt.")
    recalled: str = Field(description="What bears on this request. Put it at the start of the last user turn.")


class ContextReason(Model):
    memory_id: UUID
    actor_id: str = Field(description="Whose memory it is.")
    block: str = Field(description="`standing`, `memories` or `last_session`.")
    reason: Reason = Field(
        description="It tells something `lasting` about the user, `matches` the request, was `replaced` by a fact "
        "that matches, `leads_in` to another memory, or is from the `last_session`."
    )
    score: float | None = Field(description="As in `search`, if it matches.")


class ContextResponse(Model):
    system: str | list[Block] | None = Field(
        default=None, description="For `anthropic`, `bedrock` and `ai-sdk`: pass it as `system`. Otherwise null."
    )
    messages: list[Turn] = Field(description="Pass them as `messages` or `input`. For `bedrock`, bytes are in base64.")
    memory: ContextMemory
    usage: ContextUsage
    memory_ids: list[UUID] = Field(description="The quoted memories that bear on this request, best first.")
    standing_ids: list[UUID] = Field(description="The memories that the standing picture quotes.")
    reasons: list[ContextReason] | None = Field(default=None, description="With `explain`: one for each memory.")
    event_id: UUID | None = Field(default=None, description="The event that holds `turns`, if any were sent.")
    warnings: list[Notice]
