"""Taking memories and their citations to another actor."""

from backstory.db.tables import Table
from backstory.kinds.merging import Merge, Renamed, Step, copying, moving

_RENAME = "UPDATE backstory.memories SET document_id = %(new)s WHERE actor_key = %(source)s AND document_id = %(old)s"


def steps() -> dict[str, Step]:
    return {
        # With new numbers they come after all that the other actor's index has, which then takes them up.
        "memories": copying(Table("memories", size="pg_column_size(content)"), "number", anew=["number"]),
        "memory_sources": moving(Table("memory_sources", 2000)),
    }


def rename_document(merge: Merge, renamed: Renamed) -> None:
    merge.rows(_RENAME, old=renamed.old, new=renamed.new)
