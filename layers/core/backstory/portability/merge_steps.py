"""A merge's work, as named steps whose progress can be saved after any batch."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from pydantic import BaseModel

from backstory.base.errors import ConflictError
from backstory.db.connection import Connection
from backstory.db.tables import Table
from backstory.erasure import purge
from backstory.erasure_rules import tombstones
from backstory.history import merging as history
from backstory.kinds.kind import Kind
from backstory.kinds.merging import INTO, SOURCE, FreeNames, Merge, MergeStep, Renamed, copying, note_arrivals
from backstory.namespaces import actors

_HISTORY: dict[str, MergeStep] = {
    "sessions": copying(Table("sessions"), "session_id", regenerated=["key"]),
    "events": copying(Table("events"), "id", clearing=history.CLEAR_UNIQUE_COLUMNS),
    "messages": copying(Table("messages", size="size_bytes"), "id"),
    "tombstones": lambda merge, after: tombstones.copy(
        merge.conn, merge.source.actor_hash, merge.into.actor_hash, after
    ),
}

_SHARED_ID = f"""
SELECT id FROM backstory.{{table}} WHERE actor_key = {SOURCE}
INTERSECT SELECT id FROM backstory.{{table}} WHERE actor_key = {INTO}
LIMIT 1
"""


def settle_clashes(merge: Merge, kinds: Sequence[Kind]) -> None:
    """Rename what both actors have before anything moves, so that no later batch can fail on a clash."""
    own, kept = (history.session_ids(merge.conn, actor) for actor in (merge.source, merge.into))
    free = FreeNames(own | kept)
    merge.renamed.extend(Renamed(kind="session", old=old, new=free.take(old)) for old in sorted(own & kept))
    for table in purge.tables_of(kinds):
        if "id" in merge.columns(table) and merge.rows(_SHARED_ID.format(table=table.name)):
            raise ConflictError(
                "source: holds copies of what into holds or has erased, as when one export is restored to both; "
                "delete one of the two instead"
            )
    for kind in kinds:
        kind.settle_clashes(merge)


class Progress(BaseModel):
    renamed: list[Renamed]
    done_steps: list[str] = []
    positions: dict[str, Any] = {}

    def work(self, merge: Merge, kinds: Sequence[Kind], deadline: float) -> bool:
        """Do at least one batch, and more until the deadline. True once the merge has ended."""
        steps: dict[str, MergeStep] = {"arrivals": partial(note_arrivals, purge.tables_of(kinds))}
        steps |= _HISTORY | {name: step for kind in kinds for name, step in kind.merge_steps().items()}
        while left := [name for name in steps if name not in self.done_steps]:
            self.positions[left[0]] = steps[left[0]](merge, self.positions.get(left[0]))
            if self.positions[left[0]] is None:
                self.done_steps.append(left[0])
            if time.monotonic() >= deadline:
                return False
        if not clear_out(merge.conn, merge.source.key, kinds, deadline):
            return False
        tombstones.remove_held(merge.conn, merge.into)
        history.resume_events(merge.conn, merge.into)
        return True


def clear_out(conn: Connection, source_key: int, kinds: Sequence[Kind], deadline: float) -> bool:
    """Delete the hidden source's rows until the deadline. True once it is gone."""
    for table in purge.tables_of(kinds):
        while purge.clear_batch(conn, table, [source_key], keep_emptied=False):
            if time.monotonic() >= deadline:
                return False
    actors.delete(conn, [source_key])
    return True
