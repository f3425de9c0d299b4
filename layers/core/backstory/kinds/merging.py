"""What kinds are given when one actor is merged into another, and two ways to transfer rows: moving and copying."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, Literal

from psycopg.types.json import Json
from pydantic import Field

from backstory.base.fields import MAX_IDENTIFIER_CHARS, MIB, Model
from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, Row
from backstory.db.tables import Table
from backstory.erasure_rules.merged import NOTE_ARRIVALS
from backstory.erasure_rules.seal import Seal
from backstory.namespaces.actors import Actor

_BATCH_ROWS, _BATCH_BYTES = 1000, 4 * MIB

_COLUMNS = """
SELECT attname FROM pg_attribute
WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
"""

SOURCE, INTO = "(SELECT %(source)s::bigint)", "(SELECT %(into)s::bigint)"


def new_session_id(old: str) -> str:
    return f"coalesce((SELECT %(sessions)s::jsonb) ->> {old}, {old})"


# SQL for the new value of each of these columns, for a row `t` of any table.
_NEW_VALUES = {
    "actor_key": INTO,
    "session_id": new_session_id("t.session_id"),
    "session_key": f"""
        (SELECT key FROM backstory.sessions WHERE actor_key = {INTO} AND session_id = (
            SELECT {new_session_id("session_id")} FROM backstory.sessions WHERE key = t.session_key))
    """,
}


class Renamed(Model):
    kind: Literal["session", "profile_key", "document"]
    old: str = Field(description="Both actors had this id, and `into` keeps it.")
    new: str = Field(description="What the source's is called now.")


@dataclass(frozen=True)
class Merge:
    """A merge in progress. Both actors are locked, and no caller sees either of them until it ends."""

    conn: Connection
    source: Actor
    into: Actor
    renamed: list[Renamed]

    def rows(self, statement: str, **values: object) -> list[Row]:
        """Run a statement with the parameters `source`, `into` and `sessions`, which maps old session ids to new."""
        known = {"source": self.source.key, "into": self.into.key, "sessions": self._renamed_sessions}
        cursor = self.conn.execute(statement, known | values)
        return cursor.fetchall() if cursor.description else []

    @cached_property
    def _renamed_sessions(self) -> Json:
        """This can be cached, since sessions are renamed before any statement runs."""
        return Json({each.old: each.new for each in self.renamed if each.kind == "session"})

    def columns(self, table: Table) -> list[str]:
        """The table's columns, read from Postgres's catalogue so that a new column cannot be left behind."""
        return [row["attname"] for row in self.conn.execute(_COLUMNS, [f"backstory.{table.name}"])]


MergeStep = Callable[[Merge, Any], Any]
"""Does the batch after a JSON position, or the first for None. Returns the next position, or None at the end."""


class FreeNames:
    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        # The last number given to each stem. Long names share a stem once cut, and would each retry all used numbers.
        self._last_numbers: dict[str, int] = {}

    def take(self, name: str) -> str:
        """Reserve `<name>~2`, or the next number that is free."""
        stem = name[: MAX_IDENTIFIER_CHARS - 8]
        for number in count(self._last_numbers.get(stem, 1) + 1):
            if (found := f"{name[: MAX_IDENTIFIER_CHARS - 1 - len(str(number))]}~{number}") not in self._taken:
                break
        self._taken.add(found)
        self._last_numbers[stem] = number
        return found


def note_arrivals(tables: Sequence[Table], merge: Merge, after: Any) -> None:
    """The step that exempts the source's rows from the target's earlier barriers. It runs before any row moves."""
    hashes = {"actor_hash": merge.into.actor_hash, "seal_key": Seal.of_actor(merge.conn, merge.into).key}
    for table in tables:
        if table.barred_by:
            time, name = table.barred_by
            rows = f"SELECT {time}, {_NEW_VALUES.get(name, name)}::text FROM backstory.{table.name} t"
            merge.rows(NOTE_ARRIVALS.format(rows=f"{rows} WHERE actor_key = {SOURCE}"), **hashes)


def moving(table: Table, **more_values: str) -> MergeStep:
    """A step that updates rows in place, for a table that no foreign key points to. It takes SQL for more columns."""
    values = _NEW_VALUES | more_values

    def step(merge: Merge, after: Any) -> Any:
        changes = ", ".join(f"{name} = {values[name]}" for name in merge.columns(table) if name in values)
        batch = f"SELECT ctid FROM backstory.{table.name} WHERE actor_key = {SOURCE} LIMIT {table.batch_rows}"
        moved = merge.rows(
            f"UPDATE backstory.{table.name} t SET {changes} WHERE ctid = ANY(ARRAY({batch})) RETURNING 1"
        )
        return True if len(moved) == table.batch_rows else None

    return step


def copying(table: Table, order: str, *, regenerated: Collection[str] = (), clearing: str | None = None) -> MergeStep:
    """A step that copies rows, for a table that others point to. The source's are purged once those have followed.

    `order` is a column that is unique within an actor, and `regenerated` are columns that get new default values.
    `clearing` is SQL that clears, in the source's row, the values that no two rows may share.
    """
    name = f"backstory.{table.name}"

    def step(merge: Merge, after: Any) -> Any:
        rest = f"actor_key = {SOURCE}" + ("" if after is None else f" AND {order} > %(after)s")
        listed = (
            f"SELECT {order}, {table.size} AS size_bytes FROM {name} WHERE {rest} ORDER BY {order} LIMIT {_BATCH_ROWS}"
        )
        batch = merge.rows(up_to_size(listed, order, _BATCH_BYTES), after=after)
        if not batch:
            return None
        rows = f"SELECT ctid, * FROM {name} WHERE {rest} AND {order} <= %(last)s"
        if clearing:
            rows = f"UPDATE {name} here SET {clearing} FROM ({rows}) AS was WHERE here.ctid = was.ctid RETURNING was.*"
        columns = [column for column in merge.columns(table) if column not in regenerated]
        values = ", ".join(_NEW_VALUES.get(column, column) for column in columns)
        copy = (
            f"INSERT INTO {name} ({', '.join(columns)}) OVERRIDING SYSTEM VALUE SELECT {values} FROM t ORDER BY {order}"
        )
        merge.rows(f"WITH t AS ({rows}) {copy}", after=after, last=batch[-1][order])
        return str(batch[-1][order])

    return step
