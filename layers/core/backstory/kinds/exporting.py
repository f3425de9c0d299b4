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
"""Records, each after the position that follows it."""


@dataclass(frozen=True)
class Exporter:
    actor: Actor
    horizon: int
    """The number of the actor's last event when its export began. What arrives later is left out whole."""
    limit: int

    def rows(self, query: str, **values: object) -> list[Row]:
        return connection().execute(query, {"actor": self.actor.key, "horizon": self.horizon} | values).fetchall()

    def walk(self, query: str, column: str, after: object) -> Iterator[Row]:
        """Every row of a query that gives the next few whose `column` is above the parameter `after`."""
        while rows := self.rows(query, after=after):
            yield from rows
            after = rows[-1][column]

    def record(self, model: type[AnyRecord], row: Row) -> AnyRecord:
        """What is stored was checked on its way in."""
        own = model.model_fields.keys() - {"type", "version", "actor_id"}
        fields = {name: value for name, value in row.items() if name in own}
        (type_name,) = get_args(model.model_fields["type"].annotation)
        return model.model_construct(**fields, type=type_name, version=1, actor_id=self.actor.actor_id)


@dataclass(frozen=True)
class Section:
    """A stretch of each actor's export."""

    name: str
    position: Any
    """The type of its positions, which come back in a caller's cursor."""
    read: Callable[[Exporter, Any], Entries]
    """The records after a position, or all of them after None."""
    restorers: Mapping[type[Record], Callable[[Restorer, Numbered[Any]], int]]
    """For each type of its records, parents first, a function that stores them and says how many were new."""
