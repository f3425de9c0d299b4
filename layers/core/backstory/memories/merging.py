"""Moves memories and their citations to another actor."""

from backstory.db.lookups import lookup
from backstory.db.tables import Table
from backstory.kinds.merging import Merge, MergeStep, Renamed, copying, moving

_RENAME = f"""
UPDATE backstory.memories m SET document_id = renamed.new
FROM unnest(%(old)s::text[], %(new)s::text[]) AS renamed (old, new),
     {lookup("memories", "document_id = renamed.old", "ctid")} AS found
WHERE m.ctid = found.ctid
"""


def steps() -> dict[str, MergeStep]:
    return {
        # New numbers put the memories after all that the target's index has, so that it indexes them next.
        "memories": copying(Table("memories", size="pg_column_size(content)"), "number", regenerated=["number"]),
        "memory_sources": moving(Table("memory_sources", 2000)),
    }


def rename_documents(merge: Merge, renamed: list[Renamed]) -> None:
    merge.rows(_RENAME, actor=merge.source.key, old=[each.old for each in renamed], new=[each.new for each in renamed])
