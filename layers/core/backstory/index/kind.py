"""The search index as a kind of data. It holds only what memories hold, and no export has it."""

import time
from typing import Any

from backstory.db.tables import Table
from backstory.index import merging, rebuilding, removal, writing
from backstory.index.stages import EMBED
from backstory.kinds.erasing import Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.kinds.restoring import Restorer


class IndexKind(Kind):
    name = "index"
    tables = (
        Table("indexes"),
        Table("speakers", 5000),
        Table("passages", 10_000),
        Table("posting_blocks", 20_000),
        Table("postings", 50_000),
        Table("unindexing_backlog"),
    )
    stages = (EMBED,)
    tasks = (rebuilding.REBUILD, removal.UNINDEX)
    merge_steps = staticmethod(merging.steps)

    def find_text(self, scan: Scan, after: Any) -> tuple[Selection, Any]:
        return Selection(), None

    def erase(self, erasure: Erasure) -> None:
        """Nothing to do: deleting a memory puts its passages in the backlog."""

    def clean_up(self, erasure: Erasure) -> bool:
        return removal.clear_backlog(erasure.conn, erasure.actor.key)

    def after_restoring(self, restorer: Restorer) -> None:
        while restorer.events_to_index and time.monotonic() < restorer.deadline:
            if writing.catch_up_serving(restorer.conn, restorer.actor):
                return
