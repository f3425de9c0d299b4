"""The base class of kinds. docs/architecture.md says how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from backstory.db.connection import Connection
from backstory.db.tables import Table
from backstory.history.stages import Stage
from backstory.jobs.worker import Task
from backstory.kinds.erasing import Erasure, Scan, Selection
from backstory.kinds.exporting import Section
from backstory.kinds.merging import Merge, MergeStep, moving
from backstory.kinds.naming import Naming
from backstory.kinds.restoring import Restorer
from backstory.namespaces.actors import Actor


class Kind(ABC):
    """Data that is kept beside an actor's messages, or made from them. The abstract methods are what erasure needs."""

    name: str
    tables: Sequence[Table] = ()
    """The kind's tables, children before their parents."""
    stages: Sequence[Stage] = ()
    """The stages that derive the kind's data from new events."""
    tasks: Sequence[Task] = ()
    """The kind's other background work."""
    sections: Sequence[Section] = ()
    """The kind's records in an export, and how they are restored."""
    naming: Naming | None = None
    """Set for named items. Deletions then count them in the field of `DeletedCounts` that has the kind's `name`."""

    @abstractmethod
    def find_text(self, scan: Scan, after: Any) -> tuple[Selection, Any]:
        """Select a batch of what holds the phrase of `contains`, and give the next JSON position or None."""

    def find_ids(self, scan: Scan, ids: Sequence[UUID]) -> Selection:
        """Select what these ids name, for the selector `ids`."""
        return Selection()

    @abstractmethod
    def erase(self, erasure: Erasure) -> None:
        """Erase the kind's selected items, and its data that comes from selected messages or sessions."""

    def clean_up(self, erasure: Erasure) -> bool:
        """Do a batch of the work that `erase` deferred because no caller can see it. False if there was none."""
        return False

    def messages_moved(self, conn: Connection, actor: Actor, session_key: int, first_seq: int) -> None:  # noqa: B027
        """The session's messages were renumbered from this seq on. Drop whatever refers to them by their old seqs."""

    def expire(self) -> bool:
        """Delete a batch of expired rows. True if more may be left."""
        return False

    def settle_clashes(self, merge: Merge) -> None:  # noqa: B027 (most kinds have no names of their own)
        """Before a merge moves any row, rename the source's items whose names the target has too."""

    def merge_steps(self) -> dict[str, MergeStep]:
        """The steps that move the kind's rows to the target. They run after those of history and of earlier kinds."""
        return {table.name: moving(table) for table in reversed(self.tables)}

    def after_restoring(self, restorer: Restorer) -> None:  # noqa: B027 (most kinds have nothing to do)
        """Derive at once what an export leaves out. This runs after all of a call's records are stored."""
