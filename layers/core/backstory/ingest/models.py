"""The request and response of `add`."""

import json
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, Field, model_validator

from backstory.base.fields import (
    KIB,
    MIB,
    ActorRequest,
    Identifier,
    Metadata,
    Model,
    Notice,
    Request,
    ZonedTime,
    at_most,
    parse_time,
    too_large,
)
from backstory.history.models import MAX_TURNS_IN_EVENT, Status
from backstory.turns.fingerprint import TRACKING_ID
from backstory.turns.shape import MAX_TURN_BYTES, Turn, check_turn

MAX_TURNS_IN_HISTORY = 20_000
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


def is_reference(turn: Turn) -> bool:
    """Whether a history's turn is only a tracking id, which stands for whatever is stored under that id."""
    return turn.keys() == {TRACKING_ID}


def _check_held_turn(turn: Turn) -> Turn:
    if not isinstance(turn.get("remember", True), bool):
        raise ValueError("remember must be true or false")
    return turn if is_reference(turn) else _check_escaped_size(_check_own_time(check_turn(turn)))


History = Annotated[
    list[Annotated[Turn, AfterValidator(_check_held_turn)]],
    Field(max_length=MAX_TURNS_IN_HISTORY),
    at_most(MAX_TURNS_IN_HISTORY, "turns"),
]


class HistoryOptions(Request):
    mode: Literal["whole", "shared", "cautious", "tracked", "latest"] = Field(
        "whole",
        description="What becomes of stored turns that `history` lacks. `whole` undoes them. `shared` does too, but "
        "only those that were in a history before. `cautious` undoes no question, and starts the session afresh "
        "instead. `tracked` keeps all but the `removed`. With `latest`, `history` is only the exchange in progress.",
    )
    cursor: str | None = Field(
        None,
        min_length=1,
        max_length=MIB,
        description="`history_cursor` of an earlier answer. `history` then holds only the turns after its own.",
    )
    known: int | None = Field(None, ge=0, description="How many of the cursor's turns are unchanged. All, by default.")
    exact: bool = Field(False, description="The cursor is also stale if another writer has added to the session since.")
    shows_trimmed: bool = Field(False, description="With `tracked`: a prompt also shows the turns before the history.")
    more: bool = Field(False, description="The history goes on in another call, so nothing after this part is undone.")
    removed: list[str] = Field(
        [], max_length=MAX_TURNS_IN_HISTORY, description="With `tracked`: the `tracking_id` of each turn taken back."
    )
    forks: bool = Field(False, description="With `tracked`: also undo a branch that the history has left.")
    clear: bool = Field(False, description="Start the session afresh from the history. Its old turns stay searchable.")
    agent_id: Identifier | None = Field(
        None, description="Stores the turns as this agent's. Unlike `agent_id` of `context`, it narrows no recall."
    )


class Addition(ActorRequest):
    """The fields with which `add` and `context` store turns."""

    session_id: Identifier | None = None
    turns: SentTurns | None = None
    history: History | None = Field(
        None,
        description="In place of `turns`: the whole conversation, as your application holds it. The session is brought "
        "into line with it, so a turn that differs is an edit. Each turn may have a `tracking_id` and `remember`.",
    )
    history_options: HistoryOptions = Field(default_factory=HistoryOptions.model_construct)

    @model_validator(mode="after")
    def _check_history(self) -> Self:
        options = self.history_options
        if self.history is None:
            if "history_options" in self.model_fields_set:
                raise ValueError("history_options go with history; send history too")
        elif self.turns is not None:
            raise ValueError("pass either turns or history")
        elif self.session_id is None:
            raise ValueError("history needs a session_id")
        elif not (self.history or options.cursor or options.clear):
            raise ValueError("history must hold a turn; use session_clear to empty a session")
        elif options.known is not None and options.cursor is None:
            raise ValueError("history_options.known counts the turns of a cursor; send cursor too")
        return self


class ImportedRecord(Request):
    turn: SentTurn
    id: str | None = None
    agent_id: Identifier | None = None
    metadata: Metadata | None = None
    after_gap: bool = False
    repeat: int = 1
    place_in_file: int | None = None


class ImportPart(Request):
    records: list[dict[str, Any]] = Field(
        min_length=1,
        max_length=MAX_TURNS_IN_EVENT,
        description="Each has a `turn`, and may have its `id` in the file, an `agent_id` and `metadata`. `after_gap` "
        "says that a bad record came before it, `repeat` numbers equal turns, and `place_in_file` undoes a sort.",
    )
    finds_session: bool = Field(False, description="Without a `session_id`: continue a session that fits, or name one.")
    taken: list[Identifier] = Field([], max_length=1000, description="Sessions of the file's other conversations.")
    more: bool = Field(False, description="The conversation goes on in another call.")
    cursor: str | None = Field(None, max_length=MIB, description="From the answer to the part before.")


Outcome = Literal["new", "present", "erased", "refused"]


class ImportResult(Model):
    session_id: str | None
    outcomes: list[Outcome] = Field(description="Of each record. With `more`, send any that have none again.")
    problems: list[str] = Field(description="Of each record that was refused.")
    cursor: str | None


class AddRequest(Addition):
    turns: SentTurns | None = Field(
        None,
        description="Messages of OpenAI, Anthropic, Bedrock Converse or the Vercel AI SDK, or Responses items. "
        "Bytes go in base64. Each may have its own `occurred_at`.",
    )
    agent_id: Identifier | None = None
    idempotency_key: Identifier | None = Field(None, description="Makes a repeat of this call harmless.")
    metadata: Metadata | None = None
    occurred_at: ZonedTime | None = Field(None, description="When the turns were said. Now, by default.")
    remember: Remember = True
    imported: ImportPart | None = Field(
        None, description="In place of `turns`: a file's conversation. Only what is neither stored nor erased is added."
    )

    @model_validator(mode="after")
    def _check_turns(self) -> Self:
        if self.imported is not None:
            if self.turns or self.history or self.agent_id or self.metadata or self.occurred_at or not self.remember:
                raise ValueError("imported takes only a session_id beside it; put the rest in its records")
        elif self.turns is None and self.history is None:
            raise ValueError("turns is required, or else history")
        return self


class AddResponse(Model):
    event_id: UUID
    status: Status
    replayed: bool
    message_ids: list[UUID] = Field(description="One for each turn, in order. With `history`, for each new one.")
    history_cursor: str | None = Field(
        default=None, description="With `history`: stands for all of it in a later call."
    )
    imported: ImportResult | None = None
    warnings: list[Notice] = Field(default=[], description="Names the turns that hold content in no known shape.")
