"""What kinds are given when records are restored."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from backstory.base.errors import BadInputError
from backstory.db.batches import execute_for_each
from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids
from backstory.erasure_rules import barriers, tombstones
from backstory.erasure_rules.barriers import Barrier
from backstory.namespaces.actors import Actor

Item = TypeVar("Item")
Numbered = Sequence[tuple[int, Item]]
"""Records, each after its place in the request."""

_EVENT_COLUMNS = """
id, erased, session_id, agent_id, metadata,
coalesce(agent_id, (SELECT agent_id FROM backstory.sessions
                    WHERE actor_key = t.actor_key AND session_id = t.session_id)) AS effective_agent_id
"""


@dataclass(frozen=True)
class Barriers:
    raised: list[Barrier]

    def over(
        self, written_at: datetime, session_id: str | None, agent_id: str | None, names_agent: bool = False
    ) -> list[Barrier]:
        return [barrier for barrier in self.raised if barrier.covers(written_at, session_id, agent_id, names_agent)]

    def over_event(self, written_at: datetime, event: Row | None) -> list[Barrier]:
        """For something that belongs to one of `Restorer.events`."""
        if event is None:
            return []
        return self.over(written_at, event["session_id"], event["effective_agent_id"], event["agent_id"] is not None)


@dataclass
class Restorer:
    """One actor's share of a call of `restore`, under the actor's lock."""

    conn: Connection
    actor: Actor
    deadline: float
    """Past this, work that the processor can do is left to it."""
    refused: set[UUID] = field(default_factory=set)
    """Ids turned away as erased. They get tombstones, so that their children are too, on whichever page."""
    barred_sessions: list[tuple[Barrier, str]] = field(default_factory=list)
    grown_events: set[UUID] = field(default_factory=set)
    """Events that the processor has to go through."""
    outdated_messages: set[UUID] = field(default_factory=set)

    def find(self, table: str, ids: Iterable[UUID], columns: str = "id") -> dict[UUID, Row]:
        """The actor's rows with these ids. `columns` can call the table `t`."""
        values = {"actor": self.actor.key, "ids": list(set(ids))}
        return {row["id"]: row for row in self.conn.execute(f"SELECT {columns} FROM {by_ids(table)} AS t", values)}

    def events(self, ids: Iterable[UUID]) -> dict[UUID, Row]:
        return self.find("events", ids, _EVENT_COLUMNS)

    def insert(self, statement: str, rows: Iterable[Row]) -> int:
        """Returns how many rows were new."""
        return execute_for_each(self.conn, statement, (row | {"actor": self.actor.key} for row in rows))

    def erased(self, ids: Collection[UUID]) -> dict[UUID, bool]:
        """Those of the ids that were erased here, each with whether the facts made from it were spared."""
        return tombstones.find(self.conn, self.actor.actor_hash, ids) | dict.fromkeys(self.refused, False)

    def extend_barriers(self) -> None:
        for barrier, session_id in self.barred_sessions:
            barriers.extend_to_session(self.conn, barrier, session_id)

    def barriers(self, times: Iterable[datetime], session_ids: Iterable[str | None]) -> Barriers:
        """Those of an earlier namespace with this name count too, but not its deletion as a whole."""
        return Barriers(
            barriers.raised_since(self.conn, self.actor, min(times), list(set(session_ids)), restoring=True)
        )


def refusal(index: int, field_name: str, problem: str) -> BadInputError:
    return BadInputError(f"records[{index}].{field_name}: {problem}")


def missing(index: int, field_name: str) -> BadInputError:
    return refusal(index, field_name, "names nothing of this actor's; restore the records in the order of the export")
