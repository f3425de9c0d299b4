"""`SessionStorage` on Postgres, through the packages that own its tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from uuid import UUID

from backstory.base.scope import Scope
from backstory.db.connection import connection, transaction
from backstory.erasure.models import DeleteRequest, DeleteResponse
from backstory.erasure_rules.selector import Target
from backstory.history import reading, replays, sessions
from backstory.history.appending import Appended, NewEvent
from backstory.history.models import Message, MessageItem, Session
from backstory.ingest import accept
from backstory.jobs import breakers
from backstory.kinds.kind import Kind
from backstory.memories import corrections
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.profile import store as profile
from backstory.profile.models import (
    ProfileDeleteRequest,
    ProfileDeleteResponse,
    ProfileGetRequest,
    ProfilePage,
    ProfileSetRequest,
    ProfileSetResponse,
)
from backstory.sessions.models import SessionOverview, SessionPopResponse
from backstory.summaries import store as summaries
from backstory.summaries.models import Handoff, Summary


class PostgresSessions:
    def __init__(self, scope: Scope, kinds: Sequence[Kind] = ()) -> None:
        self._scope, self._kinds, self._is_writing = scope, kinds, False

    @cached_property
    def actor(self) -> Actor | None:
        return actors.find(connection(), self._scope)

    @property
    def chat_model(self) -> str | None:
        return self.actor.namespace.config.model_spec.llm if self.actor else None

    @property
    def _actor_key(self) -> int:
        """No row has the key 0, so an actor without data reads as empty."""
        return self.actor.key if self.actor else 0

    @contextmanager
    def writing(self, *, new_data: bool = False) -> Iterator[None]:
        with transaction() as conn:
            lock = actors.lock_for_new_data if new_data else actors.lock
            self.actor = lock(conn, self._scope)
            was_writing, self._is_writing = self._is_writing, True
            try:
                yield
            finally:
                self._is_writing = was_writing

    @contextmanager
    def calling(self, model: str) -> Iterator[None]:
        namespace_key = self.actor.namespace.key if self.actor else 0
        breakers.fail_if_hanging(namespace_key, model)
        with breakers.watching(namespace_key, model):
            yield

    def find(self, session_id: str) -> Session | None:
        # A read starts here, perhaps after a long model call during which the actor was erased.
        self.actor = actors.find(connection(), self._scope)
        return sessions.find(connection(), self._actor_key, session_id)

    def has_unremembered(self, session: Session) -> bool:
        return reading.has_unremembered(connection(), session)

    def create(self, session_id: str, agent_id: str | None) -> Session:
        return sessions.create(connection(), self._actor_key, session_id, agent_id)

    def append(self, event: NewEvent) -> Appended:
        return (accept.append_step_by_step if self._is_writing else accept.append)(self._scope, event)

    def overviews(
        self, agent_id: str | None, session_id: str | None, before: tuple[datetime, str] | None, limit: int
    ) -> list[SessionOverview]:
        rows = sessions.latest(connection(), self._actor_key, agent_id, session_id, before, limit)
        return [SessionOverview(**row) for row in rows]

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
        span = session, after, through, limit
        return reading.in_range(connection(), *span, newest_first=newest_first, stubs_through=stubs_through)

    def messages_at(self, session: Session, seqs: Sequence[int]) -> list[Message]:
        return reading.at(connection(), session, seqs)

    def questions(self, session: Session, through: int, limit: int) -> list[Message]:
        return reading.questions(connection(), session, through, limit)

    def salient_messages(self, session: Session, after: int, through: int, each: int) -> list[Message]:
        return reading.salient(connection(), session, after, through, each)

    def corrected_texts(self, messages: Sequence[Message]) -> dict[UUID, str]:
        return corrections.corrected_texts(connection(), self._actor_key, [one.item.message_id for one in messages])

    def existing_ids(self, message_ids: Sequence[UUID]) -> list[tuple[int, UUID]]:
        return reading.numbers(connection(), self._actor_key, message_ids)

    def items(self, message_ids: Sequence[UUID]) -> list[MessageItem]:
        return reading.items(connection(), self._actor_key, message_ids)

    def summaries(self, session: Session, after: int, through: int, min_budget: int, limit: int) -> list[Summary]:
        return summaries.summaries(connection(), session, after, through, min_budget, limit)

    def add_summary(self, session: Session, summary: Summary, replacing: UUID | None) -> None:
        summaries.add_summary(connection(), self._actor_key, session, summary, replacing)

    def close(self, session: Session, handoff: Handoff) -> None:
        sessions.close(connection(), session, handoff.closed_at)
        summaries.add_handoff(connection(), self._actor_key, session, handoff)
        assert self.actor
        profile.end_session(connection(), self.actor, session.session_id)

    def handoff(self, session: Session) -> Handoff | None:
        return summaries.handoff(connection(), session)

    def last_closed(self, agent_id: str | None, other_than: str) -> Session | None:
        return sessions.last_closed(connection(), self._actor_key, agent_id, other_than)

    def clear(self, session: Session) -> None:
        summaries.delete_summaries(connection(), session)
        sessions.clear(connection(), session)

    def pop(self, session: Session, *messages: Message) -> None:
        # Erasure is imported late, since the cold start of `add` should not wait for it.
        from backstory.erasure import cascade

        assert self.actor and self._kinds
        cascade.undo(connection(), self.actor, {message.item.message_id for message in messages}, self._kinds)

    def corrections_after(self, session_id: str, seq: int) -> Callable[[Sequence[UUID]], None]:
        if (actor := self.actor) is None:
            return lambda _: None
        corrected = corrections.after(connection(), actor, session_id, seq)
        return lambda message_ids: corrections.carry_over(connection(), actor, corrected, message_ids)

    def earlier_pop(self, session_id: str, idempotency_key: str) -> SessionPopResponse | None:
        earlier = replays.earlier_pop(connection(), self._scope, session_id, idempotency_key)
        return SessionPopResponse(message=earlier["item"], replayed=True) if earlier else None

    def record_pop(self, session_id: str, idempotency_key: str, item: MessageItem | None) -> None:
        replays.record_pop(connection(), self._scope, self.actor, session_id, idempotency_key, item)

    def delete(self, target: Target, reason: str | None) -> DeleteResponse:
        from backstory.erasure.delete import delete

        assert self._kinds
        return delete(self._scope, target, reason, self._kinds)

    def preview_delete(self, request: DeleteRequest) -> DeleteResponse:
        from backstory.erasure.delete import dry_run

        assert self._kinds
        return dry_run(self._scope, request, self._kinds)

    def set_entry(self, request: ProfileSetRequest) -> ProfileSetResponse:
        return profile.set_entry(self._scope, request)

    def get_entries(self, request: ProfileGetRequest) -> ProfilePage:
        return profile.get_entries(self._scope, request)

    def delete_entries(self, request: ProfileDeleteRequest) -> ProfileDeleteResponse:
        return profile.delete_entries(self._scope, request)
