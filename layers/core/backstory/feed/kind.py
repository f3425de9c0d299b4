"""Changes as a kind of data. They hold no text, go with their actor, and no export has them."""

from typing import Any

from backstory.changes import feeds
from backstory.db.tables import Table
from backstory.kinds.erasing import Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.kinds.merging import SOURCE, Merge, MergeStep, moving

_TABLE = Table("changes", 5000)
_FIRST_HASH = f"coalesce(t.first_hash, (SELECT actor_hash FROM backstory.actors WHERE key = {SOURCE}))"


def _move(merge: Merge, after: Any) -> Any:
    feeds.lock(merge.conn, merge.into.namespace.key)
    return moving(_TABLE, first_hash=_FIRST_HASH)(merge, after)


class FeedKind(Kind):
    name = "changes"
    tables = (_TABLE,)
    expire = staticmethod(feeds.number_and_expire)

    def find_text(self, scan: Scan, after: Any) -> tuple[Selection, Any]:
        return Selection(), None

    def erase(self, erasure: Erasure) -> None:
        """Nothing to erase: a change holds only ids."""

    def merge_steps(self) -> dict[str, MergeStep]:
        return {self.name: _move}
