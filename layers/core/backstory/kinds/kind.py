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
from backstory.kinds.merging import Merge, Step, moving
from backstory.kinds.restoring import Restorer
from backstory.namespaces.actors import Actor


class Kind(ABC):
    """Data that is kept beside an actor's messages, or made from them. The abstract methods are what erasure needs."""

    name: str
    tables: Sequence[Table] = ()
    """Children before their parents."""
    stages: Sequence[Stage] = ()
    """Those that derive it from new events."""
    tasks: Sequence[Task] = ()
    """Its other background work."""
    sections: Sequence[Section] = ()
    """Its records in an export, and how they are restored."""

    @abstractmethod
    def find_text(self, scan: Scan, after: Any) -> tuple[Selection, Any]:
        """A batch of what holds the phrase of `contains`, and the JSON position after it, which is None at the end."""

    def find_ids(self, scan: Scan, ids: Sequence[UUID]) -> Selection:
        """What the selector `ids` takes."""
        return Selection()

    @abstractmethod
    def erase(self, erasure: Erasure) -> None:
        """Erase its selected items, and what it made from the selected messages or keeps for the selected sessions."""

    def clean_up(self, erasure: Erasure) -> bool:
        """Do a batch of what `erase` put off because no caller can see it. False if there was none."""
        return False

    def messages_moved(self, conn: Connection, actor: Actor, session_key: int, first_seq: int) -> None:  # noqa: B027
        """The session's messages from this seq on have new seqs. Drop what knows its sources by the old ones."""

    def expire(self) -> bool:
        """Delete a batch of rows that are past their time. True if more may be left."""
        return False

    def settle_clashes(self, merge: Merge) -> None:  # noqa: B027 (most kinds have no names of their own)
        """As a merge begins, rename whatever of the source's has a name that `into` has too."""

    def merge_steps(self) -> dict[str, Step]:
        """How its rows get to the other actor, once history and the kinds before it are there."""
        return {table.name: moving(table) for table in reversed(self.tables)}

    def after_restoring(self, restorer: Restorer) -> None:  # noqa: B027 (most kinds have nothing to do)
        """Make at once what an export leaves out. It is called once all of a call's records are stored."""
