"""What sessions and profiles need from a backend. tests/core/sessions/test_storage.py is the contract."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Protocol
from uuid import UUID

from backstory.erasure.models import DeleteRequest, DeleteResponse
from backstory.erasure_rules.selector import Target
from backstory.history.appending import Appended, NewEvent
from backstory.history.models import Message, MessageItem, Session
from backstory.profile.models import (
    ProfileDeleteRequest,
    ProfileDeleteResponse,
    ProfileGetRequest,
    ProfilePage,
    ProfileSetRequest,
    ProfileSetResponse,
)
from backstory.sessions.models import SessionOverview, SessionPopResponse
from backstory.summaries.models import Handoff, Summary

NO_SESSION = Session(0, "", None, 0, 0, 0, 0, 0, datetime.min.replace(tzinfo=UTC), None)
"""A session that does not exist reads as this empty one."""


class SessionParts(Protocol):
    """Ranges are `after < seq <= through`. A list of messages may stop early, once it holds more than a response."""

    def messages(
        self,
        session: Session,
        after: int,
        through: int,
        limit: int,
        *,
        newest_first: bool = False,
        stubs_through: int = 0,
    ) -> list[Message]:
        """The messages in the range. Up to `stubs_through`, a large tool result may be given as its `stored_stub`."""

    def messages_at(self, session: Session, seqs: Sequence[int]) -> list[Message]:
        """The messages with these seqs, oldest first. A large tool result may be given as its stub."""

    def questions(self, session: Session, through: int, limit: int) -> list[Message]:
        """The history's messages of the role `user`, newest first."""

    def salient_messages(self, session: Session, after: int, through: int, each: int) -> list[Message]:
        """The oldest `each` and the newest `each` messages of each level of salience above zero, in any order."""

    def corrected_texts(self, messages: Sequence[Message]) -> dict[UUID, str]:
        """By message id, the text that a summary must use where a correction or an erasure has changed it."""

    def summaries(self, session: Session, after: int, through: int, min_budget: int, limit: int) -> list[Summary]:
        """The summaries that end in the range, latest end first, and then largest budget first."""


class SessionStorage(SessionParts, Protocol):
    """One actor's sessions and profile."""

    @property
    def chat_model(self) -> str | None:
        """The chat model that may summarise these sessions."""

    def writing(self, *, new_data: bool = False) -> AbstractContextManager[None]:
        """A transaction that keeps other writers out.

        `append`, `delete` and the profile's changes are atomic without one. Every other change is made inside one.
        """

    def calling(self, model: str) -> AbstractContextManager[None]:
        """Wraps each call to a chat model. It raises a `ProviderError` at once while that model is known to hang."""

    def find(self, session_id: str) -> Session | None: ...

    def has_unremembered(self, session: Session) -> bool:
        """Whether any of the session's messages was sent with `remember: false`."""

    def create(self, session_id: str, agent_id: str | None) -> Session: ...

    def append(self, event: NewEvent) -> Appended:
        """Creates the session if need be. A repeat of an idempotency key stores nothing, and names the first event."""

    def overviews(
        self, agent_id: str | None, session_id: str | None, before: tuple[datetime, str] | None, limit: int
    ) -> list[SessionOverview]:
        """The matching sessions, by `(updated_at, session_id)` descending."""

    def existing_ids(self, message_ids: Sequence[UUID]) -> list[tuple[int, UUID]]:
        """A pair of (arrival number, id) for each of these messages that the actor has, in order of arrival."""

    def items(self, message_ids: Sequence[UUID]) -> list[MessageItem]:
        """The messages with these ids, in the order asked for."""

    def add_summary(self, session: Session, summary: Summary, replacing: UUID | None) -> None:
        """Store the summary, and add one to the session's revision."""

    def close(self, session: Session, handoff: Handoff) -> None:
        """Close the session, store its handoff and delete its profile entries."""

    def handoff(self, session: Session) -> Handoff | None: ...

    def last_closed(self, agent_id: str | None, other_than: str) -> Session | None: ...

    def clear(self, session: Session) -> None: ...

    def pop(self, session: Session, *messages: Message) -> None:
        """Remove the newest messages, and all that was made from them."""

    def corrections_after(self, session_id: str, seq: int) -> Callable[[Sequence[UUID]], None]:
        """Before an edit, get a function that copies the corrections after `seq` to equal new messages."""

    def earlier_pop(self, session_id: str, idempotency_key: str) -> SessionPopResponse | None: ...

    def record_pop(self, session_id: str, idempotency_key: str, item: MessageItem | None) -> None: ...

    def delete(self, target: Target, reason: str | None) -> DeleteResponse:
        """Erase the messages and profile entries that the target selects, and all that was made from them."""

    def preview_delete(self, request: DeleteRequest) -> DeleteResponse:
        """The answer that `delete` would give, without changing anything."""

    def set_entry(self, request: ProfileSetRequest) -> ProfileSetResponse:
        """Versions count from 1. Raises a `ConflictError`, and changes nothing, if `if_version` does not hold."""

    def get_entries(self, request: ProfileGetRequest) -> ProfilePage:
        """A page of entries by key, with the session's entries over the actor's, and without expired ones."""

    def delete_entries(self, request: ProfileDeleteRequest) -> ProfileDeleteResponse:
        """Checks `if_version` as `set_entry` does."""
