"""The request and response of `add`."""

import json
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field

from backstory.base.fields import (
    KIB,
    ActorRequest,
    Identifier,
    Metadata,
    Model,
    Notice,
    ZonedTime,
    at_most,
    parse_time,
    too_large,
)
from backstory.history.models import MAX_TURNS_IN_EVENT, Status
from backstory.turns.shape import MAX_TURN_BYTES, Turn, check_turn

# Most JSON writers escape all but printable ASCII. That at most triples a turn, except for the character DEL.
_MAX_ESCAPED_BYTES = 3 * MAX_TURN_BYTES + 64 * KIB


def _check_own_time(turn: Turn) -> Turn:
    if turn.get("occurred_at") is not None:
        try:
            parse_time(turn["occurred_at"])
        except ValueError as error:
            raise ValueError(f"occurred_at {error}") from None
    return turn


def _check_escaped_size(turn: Turn) -> Turn:
    if (size := len(json.dumps(turn))) > _MAX_ESCAPED_BYTES:
        raise too_large(f"is {size} bytes as ASCII JSON, which is too much to restore from an export; send less")
    return turn


SentTurn = Annotated[
    Turn,
    AfterValidator(check_turn),
    AfterValidator(_check_own_time),
    AfterValidator(_check_escaped_size),
    Field(examples=[{"role": "user", "content": "I am allergic to penicillin."}]),
]
SentTurns = Annotated[
    list[SentTurn], Field(min_length=1, max_length=MAX_TURNS_IN_EVENT), at_most(MAX_TURNS_IN_EVENT, "turns")
]
Remember = Annotated[
    bool, Field(description="False keeps the turns as history only: never searched, recalled or read for facts.")
]


class AddRequest(ActorRequest):
    turns: SentTurns = Field(
        description="Messages of OpenAI, Anthropic, Bedrock Converse or the Vercel AI SDK, or Responses items. "
        "Bytes go in base64. Each may have its own `occurred_at`."
    )
    agent_id: Identifier | None = None
    session_id: Identifier | None = None
    idempotency_key: Identifier | None = Field(None, description="Makes a repeat of this call harmless.")
    metadata: Metadata | None = None
    occurred_at: ZonedTime | None = Field(None, description="When the turns were said. Now, by default.")
    remember: Remember = True


class AddResponse(Model):
    event_id: UUID
    status: Status
    replayed: bool
    message_ids: list[UUID] = Field(description="One for each turn, in order.")
    warnings: list[Notice] = Field(default=[], description="Names the turns that hold content in no known shape.")
