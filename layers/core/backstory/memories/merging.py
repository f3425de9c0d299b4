"""Moves memories and their citations to another actor."""

from typing import Any

from backstory.db.lookups import lookup
from backstory.db.tables import Table
from backstory.history import events
from backstory.kinds.merging import INTO, SOURCE, Merge, MergeStep, Renamed, copying, moving

_RENAME = f"""
UPDATE backstory.memories m SET {{column}} = renamed.new
FROM unnest(%(old)s::text[], %(new)s::text[]) AS renamed (old, new),
     {lookup("memories", "{column} = renamed.old", "ctid")} AS found
WHERE m.ctid = found.ctid
"""
# For some of the source's events, the new number of the last memory that the feed was told of.
_ANNOUNCED = f"""
SELECT e.id, e.number, (
    SELECT coalesce(max(copy.number), 0)
    FROM {lookup("memories", "event_id = e.id")} AS old,
         LATERAL (SELECT number FROM backstory.memories WHERE actor_key = {INTO} AND id = old.id OFFSET 0) AS copy
    WHERE old.number <= e.announced_through) AS announced_through
FROM (SELECT id, number, announced_through FROM backstory.events
      WHERE actor_key = {SOURCE} AND number > %(after)s ORDER BY number LIMIT 200) AS e
ORDER BY e.number
"""


def steps() -> dict[str, MergeStep]:
    return {
        # New numbers put the memories after all that the target's index has, so that it indexes them next.
        "memories": copying(Table("memories", size="pg_column_size(content)"), "number", regenerated=["number"]),
        "announced": _renumber_announced,
        "memory_sources": moving(Table("memory_sources", 2000)),
    }


def _renumber_announced(merge: Merge, after: Any) -> int | None:
    """Without this, a moved event that passed its stages again would announce its memories a second time."""
    found = merge.rows(_ANNOUNCED, actor=merge.source.key, after=after or 0)
    events.mark_announced(merge.conn, merge.into, {event["id"]: event["announced_through"] for event in found})
    return found[-1]["number"] if found else None


def rename(merge: Merge, column: str, renamed: list[Renamed]) -> None:
    """Give the source's named memories their new names. `column` is that of the kind's `Naming`."""
    old, new = [each.old for each in renamed], [each.new for each in renamed]
    merge.rows(_RENAME.format(column=column), actor=merge.source.key, old=old, new=new)
