"""Moves memories and their citations to another actor."""

from backstory.db.lookups import lookup
from backstory.db.tables import Table
from backstory.kinds.merging import Merge, MergeStep, Renamed, copying, moving

_RENAME = f"""
UPDATE backstory.memories m SET {{column}} = renamed.new
FROM unnest(%(old)s::text[], %(new)s::text[]) AS renamed (old, new),
     {lookup("memories", "{column} = renamed.old", "ctid")} AS found
WHERE m.ctid = found.ctid
"""


def steps() -> dict[str, MergeStep]:
    return {
        # New numbers put the memories after all that the target's index has, so that it indexes them next.
        "memories": copying(Table("memories", size="pg_column_size(content)"), "number", regenerated=["number"]),
        "memory_sources": moving(Table("memory_sources", 2000)),
    }


def rename(merge: Merge, column: str, renamed: list[Renamed]) -> None:
    """Give the source's named memories their new names. `column` is that of the kind's `Naming`."""
    old, new = [each.old for each in renamed], [each.new for each in renamed]
    merge.rows(_RENAME.format(column=column), actor=merge.source.key, old=old, new=new)
