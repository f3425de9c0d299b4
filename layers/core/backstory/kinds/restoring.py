"""What kinds are given when records are restored."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TypeVar
from uuid import UUID

from backstory.base.errors import BadInputError
from backstory.db.batches import execute_for_each
from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids
from backstory.erasure_rules import barriers, tombstones
from backstory.erasure_rules.barriers import Barrier, Barriers
from backstory.erasure_rules.merged import Arrivals, Departures
from backstory.erasure_rules.seal import Seal
from backstory.kinds.erasing import Selection
from backstory.kinds.naming import Naming
from backstory.namespaces.actors import Actor

Item = TypeVar("Item")
Numbered = Sequence[tuple[int, Item]]
"""Pairs of a record's index in the request and the record."""

_EVENT_COLUMNS = """
id, erased, session_id, agent_id, metadata, created_at,
coalesce(agent_id, (SELECT agent_id FROM backstory.sessions
                    WHERE actor_key = t.actor_key AND session_id = t.session_id)) AS effective_agent_id
"""


@dataclass(frozen=True)
class BarrierLookup:
    """Finds the barriers that cover a restored record, allowing for merges."""

    recorded: Barriers
    arrivals: Arrivals
    departures: Departures

    def covering(self, written_at: datetime, session_id: str | None, agent_id: str | None, name: str = "") -> Barriers:
        """The barriers over a record. `agent_id` is its session's, and `name` is as in its table's `barred_by`."""
        since = self.arrivals.held_since(written_at, name)
        return self._with_merge(self.departures.others_until).covering(since, session_id, agent_id)

    def covering_event(self, written_at: datetime, event: Row | None) -> Barriers:
        """The barriers over a row of `Restorer.events`, or over something that belongs to that event."""
        if event is None:
            return Barriers(self.recorded.seal, [])
        since = max(written_at, self.arrivals.held_since(event["created_at"], str(event["id"])))
        scope = (event["session_id"], event["effective_agent_id"], event["agent_id"] is not None)
        return self._with_merge(self.departures.events_until).covering(since, *scope)

    def _with_merge(self, merged_at: datetime | None) -> Barriers:
        if merged_at is None:
            return self.recorded
        return Barriers(self.recorded.seal, [*self.recorded.items, Barrier(merged_at, None, None, {}, is_merge=True)])


@dataclass
class Restorer:
    """The state of one call of `restore` for one actor, under the actor's lock."""

    conn: Connection
    actor: Actor
    deadline: float
    """After this monotonic time, work that the processor can do is left to it."""
    open_event_id: UUID | None = None
    """The event of the call's last message, whose other messages may follow in the next call."""
    namings: Sequence[Naming] = ()
    refused: set[UUID] = field(default_factory=set)
    """Ids refused as erased. They get tombstones, so that their children on later pages are refused too."""
    barred_sessions: list[tuple[Barriers, str]] = field(default_factory=list)
    barred_after_storing: Selection = field(default_factory=Selection)
    """Messages that were stored before a later record showed that a deletion covers them."""
    events_missing_messages: set[UUID] = field(default_factory=set)
    """Stored events of which a message was skipped. Such an event is emptied if it has no other message."""
    events_to_index: set[UUID] = field(default_factory=set)
    """Events that gained data, which the processor has to index."""
    outdated_messages: set[UUID] = field(default_factory=set)

    @cached_property
    def departures(self) -> Departures:
        return Departures.of(self.conn, self.actor)

    @cached_property
    def seal(self) -> Seal:
        return Seal.of_actor(self.conn, self.actor)

    def find(self, table: str, ids: Iterable[UUID], columns: str = "id") -> dict[UUID, Row]:
        """The actor's rows with these ids. `columns` can refer to the table as `t`."""
        values = {"actor": self.actor.key, "ids": list(set(ids))}
        return {row["id"]: row for row in self.conn.execute(f"SELECT {columns} FROM {by_ids(table)} AS t", values)}

    def events(self, ids: Iterable[UUID]) -> dict[UUID, Row]:
        return self.find("events", ids, _EVENT_COLUMNS)

    def insert(self, statement: str, rows: Iterable[Row]) -> int:
        """Run an INSERT for each row, with the parameter `actor`. Returns how many rows were new."""
        return execute_for_each(self.conn, statement, (row | {"actor": self.actor.key} for row in rows))

    def erased(self, ids: Collection[UUID]) -> dict[UUID, bool]:
        """The ids that were erased here or refused in this call, each with whether its facts were spared."""
        found = tombstones.find(self.conn, [self.actor.actor_hash, *self.departures.targets], ids)
        return found | dict.fromkeys(self.refused, False)

    def refuse(self, record_id: UUID, covering: Barriers) -> None:
        """Give a barred record a tombstone, unless it only moved in a merge: the next merge would copy that."""
        if not any(barrier.is_merge for barrier in covering.items):
            self.refused.add(record_id)

    def require_parent(self, index: int, field_name: str) -> None:
        """Refuse a record whose parent is neither stored nor erased, unless a merge may have taken the parent away."""
        if self.departures.events_until is None:
            problem = "names nothing of this actor's; restore the records in the order of the export"
            raise refusal(index, field_name, problem)

    def extend_barriers(self) -> None:
        """Give each session that an agent's barrier refused a barrier of its own, for its records on later pages."""
        for covering, session_id in self.barred_sessions:
            covering.extend_to_session(self.conn, session_id)

    def barriers(self, times: Iterable[datetime], session_ids: Iterable[str | None]) -> BarrierLookup:
        """Load the barriers for records with these times, which include their events' times, and these sessions.

        Deletions in an earlier namespace of this name count too, but not the deletion of that namespace as a whole.
        """
        times = set(times)
        recorded = barriers.added_since(self.conn, self.seal, min(times), list(set(session_ids)))
        return BarrierLookup(recorded, Arrivals.of(self.conn, self.seal, times), self.departures)


def refusal(index: int, field_name: str, problem: str) -> BadInputError:
    return BadInputError(f"records[{index}].{field_name}: {problem}")
