"""Taking memories and their citations to another actor."""

from backstory.db.tables import Table
from backstory.kinds.merging import Step, copying, moving


def steps() -> dict[str, Step]:
    return {
        # With new numbers they come after all that the other actor's index has, which then takes them up.
        "memories": copying(Table("memories", size="pg_column_size(content)"), "number", anew=["number"]),
        "memory_sources": moving(Table("memory_sources", 2000)),
    }
