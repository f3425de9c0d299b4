"""What kinds are given when data is erased."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, Self
from uuid import UUID

from pydantic import Field

from backstory.base.fields import Model
from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids, lookup
from backstory.erasure_rules.selector import Target
from backstory.namespaces.actors import Actor
from backstory.turns import written

# SQL for whether the event `e` is in a deletion's scope. An event that names no agent has the agent of its session.
EVENT_IN_SCOPE = """
(%(session_id)s::text IS NULL OR e.session_id = %(session_id)s)
AND (%(agent_id)s::text IS NULL OR %(agent_id)s = coalesce(
    e.agent_id, (SELECT agent_id FROM backstory.sessions WHERE actor_key = e.actor_key AND session_id = e.session_id)))
"""
# SQL for whether the session `s` is in a deletion's scope.
SESSION_IN_SCOPE = """
(%(session_id)s::text IS NULL OR s.session_id = %(session_id)s)
AND (%(agent_id)s::text IS NULL OR s.agent_id = %(agent_id)s)
"""


_WITH_REPEATS = f"""
WITH originals AS (SELECT DISTINCT coalesce(repeat_of, id) AS original FROM {by_ids("messages")} AS m)
SELECT m.id
FROM (SELECT id, event_id FROM originals, {lookup("messages", "id = original")} AS first
      UNION
      SELECT id, event_id FROM originals, {lookup("messages", "repeat_of = original")} AS again) AS m,
     {lookup("events", "id = m.event_id")} AS e
WHERE {EVENT_IN_SCOPE}
"""
_MESSAGES = f"""
SELECT id, event_id, repeat_of, session_key, seq, role FROM {by_ids("messages")} AS m ORDER BY session_key, seq
"""


class DeletedCounts(Model):
    memories: int = 0
    messages: int = 0
    summaries: int = Field(default=0, description="Summaries and handoffs.")
    profile_entries: int = 0
    sessions: int = 0
    documents: int = Field(default=0, description="Each is also one of the `messages` and one of the `memories`.")

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: count + getattr(other, name) for name, count in self})


@dataclass
class Selection:
    """What one batch of a deletion selects. Each kind then also erases what it derived from that."""

    messages: set[UUID] = field(default_factory=set)
    fact_sources: set[UUID] = field(default_factory=set)
    """Messages that are erased because a selected fact came from them. Their other facts stay."""
    events: set[UUID] = field(default_factory=set)
    """Events that are selected as a whole. They may have no message left."""
    idempotency_keys_of: set[UUID] = field(default_factory=set)
    sessions: dict[str, int | None] = field(default_factory=dict)
    """Sessions' keys by their ids. A session that was never started has no key, and can still have profile entries."""
    items: defaultdict[str, set[Any]] = field(default_factory=lambda: defaultdict(set))
    """The selected items of each kind, by the kind's name."""

    @classmethod
    def of(cls, kind_name: str, items: Collection[Hashable]) -> Self:
        selection = cls()
        selection.items[kind_name].update(items)
        return selection

    @property
    def all_messages(self) -> set[UUID]:
        return self.messages | self.fact_sources

    @property
    def session_keys(self) -> list[int]:
        return [key for key in self.sessions.values() if key is not None]


@dataclass(frozen=True)
class Scan:
    """Lets a kind query an actor's data for what a deletion selects."""

    conn: Connection
    actor: Actor
    target: Target

    def rows(self, query: str, **values: object) -> list[Row]:
        scope = {"actor": self.actor.key, "session_id": self.target.session_id, "agent_id": self.target.agent_id}
        return self.conn.execute(query, scope | values).fetchall()

    def with_repeats(self, message_ids: Collection[UUID]) -> set[UUID]:
        """The messages that are in scope, with the repeats of them that were sent after a `session_clear`."""
        return {row["id"] for row in self.rows(_WITH_REPEATS, ids=list(message_ids))} if message_ids else set()

    def finds(self, value: object) -> bool:
        """Whether a JSON value holds the phrase of `contains`."""
        return self.target.selector.finds(written.of_value(value))


@dataclass
class Erasure:
    """One batch being erased, under the actor's lock. Kinds add to its sets and counts as they go."""

    conn: Connection
    actor: Actor
    selection: Selection = field(default_factory=Selection)
    is_pop: bool = False
    """True if messages are undone rather than erased, so that what they changed is put back."""
    deleted: DeletedCounts = field(default_factory=DeletedCounts)
    memory_ids: set[UUID] = field(default_factory=set)
    """The memories that were erased, for the feed of changes."""
    tombstones: set[UUID] = field(default_factory=set)
    """Ids that a restore must refuse."""
    values: list[object] = field(default_factory=list)
    """Erased text, which the deletion's reason must not quote."""
    maybe_empty_events: set[UUID] = field(default_factory=set)
    """Events that lost a memory or a citation, and may have nothing left."""

    @cached_property
    def messages(self) -> list[Row]:
        """The selected messages, without their text and in each session's order. Read it before any is removed."""
        return self.rows(_MESSAGES, self.selection.all_messages)

    @cached_property
    def seqs(self) -> dict[int, list[int]]:
        """The seqs of the selected messages, in order, by their session's key."""
        by_session = groupby(self.messages, itemgetter("session_key"))
        return {key: [message["seq"] for message in own] for key, own in by_session if key is not None}

    def rows(self, statement: str, ids: Collection[Any], **values: object) -> list[Row]:
        """Run a statement with the parameters `actor` and `ids`, unless there are no ids."""
        if not ids:
            return []
        cursor = self.conn.execute(statement, {"actor": self.actor.key, "ids": list(ids)} | values)
        return cursor.fetchall() if cursor.description else []
