"""Undoing the end of a session and adding what takes its place, so that no failure can come between the two."""

from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field, model_validator

from backstory.base.errors import ConflictError, TooLargeError, UnavailableError
from backstory.base.fields import Id, Identifier, Metadata, Notice
from backstory.ingest.accept import accept
from backstory.ingest.models import AddRequest, Remember, SentTurns
from backstory.sessions import lifecycle
from backstory.sessions.models import Seq, SessionRequest
from backstory.sessions.storage import SessionStorage


class SessionRewindRequest(SessionRequest):
    to_seq: Seq = Field(description="The last message to keep, or 0 for none.")
    clear: bool = Field(
        False, description="With `to_seq` 0: clear the messages as `session_clear` does, so that they stay searchable."
    )
    last_message_id: Id | None = Field(
        None, description="The newest message that you read. If the history now ends otherwise, the answer is 409."
    )
    turns: SentTurns | None = Field(
        None, description="Added in place of what is undone, as by `add`. Each may have its own `occurred_at`."
    )
    agent_id: Identifier | None = Field(None, description="Of the turns.")
    metadata: Metadata | None = Field(None, description="Of the turns.")
    remember: Remember = True
    idempotency_key: Identifier | None = Field(None, description="Makes a repeat of this call harmless.")

    @model_validator(mode="after")
    def _check_clear(self) -> Self:
        if self.clear and self.to_seq:
            raise ValueError("clear takes the whole history, so to_seq must be 0")
        return self


class SessionRewindResponse(BaseModel):
    removed: int = Field(description="How many messages this call undid or cleared. A replay removes none.")
    replayed: bool
    event_id: UUID | None = Field(default=None, description="Of the turns. Null without any.")
    message_ids: list[UUID] = Field(default=[], description="One for each turn, in order.")
    warnings: list[Notice] = Field(default=[], description="Names the turns that hold content in no known shape.")


def rewind(storage: SessionStorage, request: SessionRewindRequest) -> SessionRewindResponse:
    session_id = request.session_id
    action = "clear" if request.clear else f"rewind to {request.to_seq}"
    # A rewind's key is stored with the keys of pops, so a prefix keeps the two apart.
    key = request.idempotency_key and f"{action}: {request.idempotency_key}"
    with storage.writing():
        if key and storage.earlier_pop(session_id, key):
            return _with_turns(storage, request, SessionRewindResponse(removed=0, replayed=True))
        if request.last_message_id and request.last_message_id != lifecycle.last_message_id(storage, session_id):
            raise ConflictError("last_message_id: the history has changed since; read it again")
        is_edit = request.turns and not request.clear
        carry_over = storage.corrections_after(session_id, request.to_seq) if is_edit else None
        if request.clear:
            removed, is_done = lifecycle.clear(storage, request).cleared, True
        else:
            removed, is_done = lifecycle.undo_after(storage, session_id, request.to_seq)
        if is_done:
            if key:
                storage.record_pop(session_id, key, None)
            response = _with_turns(storage, request, SessionRewindResponse(removed=removed, replayed=False))
            if carry_over:
                carry_over(response.message_ids)
            return response
        if request.turns:
            raise TooLargeError("to_seq: leaves too much to undo in a call with turns; go back in several steps")
    raise UnavailableError(f"{removed} messages were undone and more are left; repeat the call to go on")


def _with_turns(
    storage: SessionStorage, request: SessionRewindRequest, response: SessionRewindResponse
) -> SessionRewindResponse:
    if request.turns:
        shared = {name: value for name, value in request if name in AddRequest.model_fields}
        added = accept(storage, AddRequest.model_construct(**shared))
        if added.replayed != response.replayed:
            raise ConflictError("idempotency_key: was already used with another body; use a new key for new turns")
        response.event_id, response.message_ids, response.warnings = added.event_id, added.message_ids, added.warnings
    return response
