"""What kinds are given when data is exported."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from backstory.db.connection import Row, connection
from backstory.kinds.records import Record
from backstory.kinds.restoring import Numbered, Restorer
from backstory.namespaces.actors import Actor

AnyRecord = TypeVar("AnyRecord", bound=Record)
Entries = Iterator[tuple[Any, Record]]
"""Pairs of a position and a record. The export goes on from that position after the record."""


@dataclass(frozen=True)
class Exporter:
    actor: Actor
    horizon: int
    """The number of the actor's last event when the export began. Later events are left out whole."""
    limit: int

    def rows(self, query: str, **values: object) -> list[Row]:
        return connection().execute(query, {"actor": self.actor.key, "horizon": self.horizon} | values).fetchall()

    def walk(self, query: str, column: str, after: object) -> Iterator[Row]:
        """Page through a query, which gives the next few rows whose `column` is above the parameter `after`."""
        while rows := self.rows(query, after=after):
            yield from rows
            after = rows[-1][column]

    def record(self, model: type[AnyRecord], row: Row) -> AnyRecord:
        """Make a record from a row without validation, since stored data was checked on its way in."""
        own = model.model_fields.keys() - {"type", "version", "actor_id"}
        fields = {name: value for name, value in row.items() if name in own}
        (type_name,) = get_args(model.model_fields["type"].annotation)
        return model.model_construct(**fields, type=type_name, version=1, actor_id=self.actor.actor_id)


@dataclass(frozen=True)
class Section:
    """One part of each actor's export, and how it is restored."""

    name: str
    position: Any
    """The type of this section's positions, by which they are validated when they come back in a cursor."""
    read: Callable[[Exporter, Any], Entries]
    """Gives the records after a position, or all of them for None."""
    restorers: Mapping[type[Record], Callable[[Restorer, Numbered[Any]], int]]
    """A function for each type of record, parents first, that stores such records and says how many were new."""
