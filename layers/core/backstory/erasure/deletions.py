"""A deletion's work, as a state that can be saved after any batch and carried on by any release."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel

from backstory.db.connection import Connection
from backstory.erasure import audit_reason, cascade, preview, purge, selection
from backstory.erasure.models import Preview
from backstory.erasure_rules import barriers
from backstory.erasure_rules.selector import Target
from backstory.history import reading, removed, replays, replies
from backstory.kinds.erasing import DeletedCounts, Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor

_ACTORS_PER_GROUP = 200


class _Deletion(BaseModel):
    reason: str | None
    deleted: DeletedCounts = DeletedCounts()
    expected: DeletedCounts | None = None
    finished: bool = False

    @property
    def counts(self) -> DeletedCounts:
        """What the deletion erases: the expected counts while it runs, if known, and else the counts so far."""
        return self.deleted if self.finished or self.expected is None else self.expected


class Selective(_Deletion):
    """Erases part of an actor's data. While some of that part can still be read, the actor is closed."""

    kind: Literal["selective"] = "selective"
    actor_key: int
    target: dict[str, Any] | None
    """None once everything visible is erased, and only clean-up is left."""
    done_steps: list[str] = []
    positions: dict[str, Any] = {}
    """The position of each step that has begun. Any step can safely start again."""
    awaited_until: datetime | None = None
    """Until then, calls about the closed actor wait for it to open. Later ones are refused at once."""

    def work(self, conn: Connection, kinds: Sequence[Kind], deadline: float) -> None:
        """At least one batch, and more until the deadline, inside the caller's transaction."""
        actor = actors.lock_by_key(conn, self.actor_key)
        if actor is None:
            # The deletion of the whole actor or namespace takes the rest.
            self.finished = True
        elif self.target is None:
            self.finished = cascade.clean_up(Erasure(conn, actor), kinds, deadline)
        else:
            self.take(conn, actor, kinds, deadline)

    def take(
        self, conn: Connection, actor: Actor, kinds: Sequence[Kind], deadline: float, shown: Preview | None = None
    ) -> None:
        """Erase what callers can see, and add the first of it to `shown`. The caller holds the actor's lock."""
        scan = Scan(conn, actor, Target.model_validate(self.target))
        steps = selection.steps_of(scan.target.selector, kinds)
        replays.erase_popped(conn, actor)
        while left := [name for name in steps if name not in self.done_steps]:
            found, self.positions[left[0]] = steps[left[0]](scan, self.positions.get(left[0]))
            if scan.target.with_replies:
                found.messages |= scan.with_repeats(
                    replies.to(conn, actor, found.all_messages).keys() - found.fact_sources
                )
            if shown:
                preview.add_messages(shown, conn, actor, found.all_messages)
            erasure = self._erase(scan, kinds, found)
            if shown:
                preview.add_texts(shown, erasure.values)
            if self.positions[left[0]] is None:
                self.done_steps.append(left[0])
            if time.monotonic() >= deadline:
                break
        if steps.keys() <= set(self.done_steps):
            self.target, self.positions = None, {}
        actors.set_closed(conn, actor, self.target is not None)

    def _erase(self, scan: Scan, kinds: Sequence[Kind], found: Selection) -> Erasure:
        conn, actor, target = scan.conn, scan.actor, scan.target
        bodies = (message["body"] for message in reading.bodies(conn, actor.key, found.all_messages))
        self.reason = audit_reason.without_quotations(self.reason, bodies)
        if target.agent_id and found.sessions:
            # Later turns of these sessions need not name the agent, so the sessions get barriers of their own.
            barriers.add_for_sessions(conn, actor, found.sessions)
        erasure = Erasure(conn, actor, found)
        cascade.erase(erasure, kinds, leave_placeholders=not target.selector.all or target.agent_id is not None)
        self.reason = audit_reason.without_quotations(self.reason, erasure.values)
        self.deleted += erasure.deleted
        return erasure


class Purge(_Deletion):
    """Clears out a hidden actor, or every actor of a hidden namespace and then the namespace."""

    kind: Literal["purge"] = "purge"
    actor_keys: list[int] = []
    namespace_key: int | None = None
    noted_through: UUID | None = UUID(int=0)
    """The last of a hidden actor's messages whose hash has been kept. None once all have been hashed."""

    def work(self, conn: Connection, kinds: Sequence[Kind], deadline: float) -> None:
        """At least one batch, and more until the deadline, inside the caller's transaction."""
        while self.namespace_key is None and self.noted_through:
            self.noted_through = removed.note_batch_of_actor(conn, self.actor_keys[0], self.noted_through)
            if self.noted_through and time.monotonic() >= deadline:
                return
        while self._clear_actors(conn, kinds, deadline):
            if self.namespace_key is not None:
                actors.delete(conn, self.actor_keys)
                self.actor_keys = actors.hide_some(conn, self.namespace_key, _ACTORS_PER_GROUP)
                if self.actor_keys:
                    continue
                namespaces.delete(conn, self.namespace_key)
            self.finished = True
            return

    def _clear_actors(self, conn: Connection, kinds: Sequence[Kind], deadline: float) -> bool:
        """Clear the actors' rows until the deadline. True once none is left."""
        actors.lock_hidden(conn, self.actor_keys)
        for table in purge.tables_of(kinds):
            while batch := purge.clear_batch(conn, table, self.actor_keys, keep_emptied=self.namespace_key is None):
                self.deleted += batch.deleted
                self.reason = audit_reason.without_quotations(self.reason, batch.values)
                if time.monotonic() >= deadline:
                    return False
        return True


AnyDeletion = Selective | Purge


def parse(saved: dict[str, Any]) -> AnyDeletion:
    return (Selective if saved["kind"] == "selective" else Purge).model_validate(saved)
