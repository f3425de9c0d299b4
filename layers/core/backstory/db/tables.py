"""What the owner of a table says about it, so that an erased actor's rows can be counted and purged."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """A table with the column `actor_key`."""

    name: str
    batch_rows: int = 1000
    counts_as: str | None = None
    """The count in a deletion's answer that its rows add to."""
    counted: str = "true"
    """The condition for the rows that count."""
    text: str = "NULL"
    """A column with users' text, which a deletion's reason must not quote."""
    size: str = "0"
    """A row's size in bytes, where that can be large."""
    emptied: str | None = None
    """Assignments that empty a row, for a table whose rows outlive their actor. Only `counted` rows need them."""
    barred_by: tuple[str, str] | None = None
    """The columns with the time and the name that a restore gives to `Screen.over`. The name may be a constant."""
