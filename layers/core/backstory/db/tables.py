"""Describes a table to erasure and merging, so that an actor's rows can be counted, purged and moved."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """A table with the column `actor_key`."""

    name: str
    batch_rows: int = 1000
    counts_as: str | None = None
    """The field of `DeletedCounts` that this table's rows add to."""
    counted: str = "true"
    """SQL for the condition that a row must meet to be counted."""
    text: str = "NULL"
    """A column with users' text, which a deletion's reason must not quote."""
    size: str = "0"
    """SQL for a row's size in bytes, where that can be large."""
    emptied: str | None = None
    """For rows that outlive their actor: SQL assignments that blank the `counted` rows, in place of a DELETE."""
    barred_by: tuple[str, str] | None = None
    """The columns that hold the `written_at` and `name` of `BarrierLookup.covering`. A name may be a SQL constant."""
    also_counts: tuple[tuple[str, str], ...] = ()
    """Further fields of `DeletedCounts`, each with its condition."""

    @property
    def counts(self) -> dict[str, str]:
        """The condition for each field of `DeletedCounts` that the table's rows add to."""
        return ({self.counts_as: self.counted} if self.counts_as else {}) | dict(self.also_counts)
