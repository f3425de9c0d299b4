"""The request for a prompt, and its response."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from backstory.base.fields import Identifier, Metadata, Model, Notice, QueryText
from backstory.base.filters import MetadataFilter
from backstory.ingest.models import Addition, AddRequest, Remember, SentTurns
from backstory.memories.models import MemoryKind, Narrowing
from backstory.search.models import Included
from backstory.sessions.models import Seq, SessionRequest
from backstory.turns.parts import Block, Format, Turn

MAX_TOKENS = 100_000_000
_READABLE = "For people, not models: `system` is plain text, and `messages` are as `get_messages` makes them with it."


class ContextRequest(Addition):
    session_id: Identifier | None = Field(None, description="With a `query` it may be left out, for memory alone.")
    max_tokens: int = Field(ge=0, le=MAX_TOKENS, examples=[4000])
    reserve_tokens: int = Field(0, ge=0, description="Held back, for the reply and for what you add to the prompt.")
    loop_tokens: int | None = Field(
        None, ge=0, le=MAX_TOKENS, description="A larger budget for a step that brings tool results."
    )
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
    explain: bool = Field(
        False, description="Say why each memory is in the prompt, and why the nearest others are not."
    )
    readable: bool = Field(False, description=_READABLE)
    preview: bool = Field(False, description="Record nothing, so that the session's next prompt is not affected.")
    cache_breakpoints: bool = Field(
        False, description="Add the format's own cache marks, after the head and at the end."
    )
    changes: bool = Field(False, description="With `history`: answer with `changes` to it, in place of `messages`.")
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
        return AddRequest.model_construct(**{name: value for name, value in self if name in AddRequest.model_fields})

    @model_validator(mode="after")
    def _check_addition(self) -> Self:
        adds = self.turns is not None or self.history is not None
        if not adds and self.metadata is not None:
            raise ValueError("metadata is stored with turns; send turns too, or use filter to choose memories")
        if self.session_id is None and (adds or self.query is None):
            raise ValueError("session_id is required, except for a query alone")
        if adds and self.preview:
            raise ValueError("a preview stores nothing, so it takes no turns or history; pass the question as query")
        if self.changes and self.history is None:
            raise ValueError("changes are made to a history; send history too")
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
    memories: int = Field(description="The standing picture, and all the recalled lines that the prompt holds.")
    recent: int
    total: int


class ContextMemory(Model):
    """All that this request needs besides the session's turns, for messages of your own. Either may be empty."""

    system: str = Field(description="The profile, the standing picture and the summary. Add it to your system prompt.")
    recalled: str = Field(description="What bears on this request. Put it at the start of the last user turn.")


class ContextReason(Model):
    memory_id: UUID
    actor_id: str = Field(description="Whose memory it is.")
    block: str = Field(description="`standing`, `memories` or `last_session`.")
    reason: str = Field(
        description="It tells something `lasting` about the user, `matches` the request, was `replaced` by a fact "
        "that matches, `leads_in` to another memory, or is from the `last_session`."
    )
    score: float | None = Field(description="As in `search`, if it matches.")
    text: str = Field(default="", description="What was quoted of it.")
    is_new: bool = Field(default=True, description="False if an earlier prompt of the session brought it in.")


class LeftOut(Model):
    memory_id: UUID
    actor_id: str
    text: str
    score: float | None
    cause: str = Field(description="There was `no_room` for it, it is a `weak_match`, or it was `retracted`.")


class Edit(Model):
    """To the turns of the history from `start` up to `stop`, counted from its first, with those of any cursor."""

    start: int
    stop: int
    turns: list[Turn] = Field(default=[], description="They take their place, in `format`.")
    prepend: str | None = Field(default=None, description="If set, the one turn stays, with this text at its start.")


class Changes(Model):
    system: str = Field(description="Add it to the end of your system prompt.")
    instructions: str = Field(description="The system turns that open the session, unless the history has them.")
    edits: list[Edit] = Field(description="In order. Any turn that none of them names stays as it is.")


class PromptFields(Model):
    system: str | list[Block] | None = Field(
        default=None, description="For `anthropic`, `bedrock` and `ai-sdk`: pass it as `system`. Otherwise null."
    )
    messages: list[Turn] = Field(description="Pass them as `messages` or `input`. For `bedrock`, bytes are in base64.")
    usage: ContextUsage
    memory_ids: list[UUID] = Field(description="The quoted memories that bear on this request, best first.")
    standing_ids: list[UUID] = Field(description="The memories that the standing picture quotes.")
    reasons: list[ContextReason] | None = Field(default=None, description="With `explain`: one for each memory.")
    left_out: list[LeftOut] | None = Field(default=None, description="With `explain`: the nearest misses.")
    warnings: list[Notice]


class ContextResponse(PromptFields):
    memory: ContextMemory
    epoch: int = Field(default=0, description="While it stays the same, each prompt begins with the one before.")
    changes: Changes | None = Field(default=None, description="If asked for: what turns the history into the prompt.")
    event_id: UUID | None = Field(default=None, description="The event that holds `turns`, if any were sent.")
    history_cursor: str | None = Field(
        default=None, description="With `history`: stands for all of it in a later call."
    )


class GetPromptRequest(SessionRequest):
    seq: Seq = Field(description="Of the reply.")
    readable: bool = Field(False, description=_READABLE)


class PromptSettings(Model):
    """Those of the call to `context`. Its `query` and `filter` are never stored."""

    max_tokens: int
    reserve_tokens: int
    loop_tokens: int | None
    memory_tokens: int | None
    strategy: str
    format: str
    cache_breakpoints: bool
    agent_id: str | None
    include: list[str]
    kinds: list[str] | None
    is_filtered: bool = Field(default=False, description="Whether it had a `filter`.")


class GetPromptResponse(PromptFields):
    epoch: int
    repeated_messages: int = Field(description="How many of `messages` the prompt before had too. 0 in a new epoch.")
    settings: PromptSettings
    created_at: datetime
