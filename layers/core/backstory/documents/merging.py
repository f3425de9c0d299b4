"""Document ids that both actors of a merge have. The source's document is kept under a new id."""

from typing import Any

from backstory.documents import store
from backstory.documents.models import DocumentItem
from backstory.history import merging as history
from backstory.kinds.merging import FreeNames, Merge, MergeStep, Renamed
from backstory.memories import merging as memories

_IDS = "SELECT document_id FROM backstory.memories WHERE actor_key = %s AND document_id IS NOT NULL"


def settle_clashes(merge: Merge) -> None:
    own, kept = (
        {row["document_id"] for row in merge.conn.execute(_IDS, [actor.key])} for actor in (merge.source, merge.into)
    )
    free = FreeNames(own | kept)
    renamed = [Renamed(kind="document", old=old, new=free.take(old)) for old in sorted(own & kept)]
    memories.rename(merge, "document_id", renamed)
    merge.renamed.extend(renamed)


def steps() -> dict[str, MergeStep]:
    return {"documents": _rename_in_message}


def _rename_in_message(merge: Merge, done: Any) -> Any:
    """Write one renamed document's new id into its message, which is where an export reads it from."""
    done = done or 0
    renamed = [each.new for each in merge.renamed if each.kind == "document"]
    if done == len(renamed):
        return None
    document = store.find(merge.conn, merge.into, renamed[done])
    assert document
    item = DocumentItem.of(renamed[done], document["title"], document["text"])
    history.rewrite_message(merge.conn, merge.into, document["event_id"], document["message_id"], dict(item))
    return done + 1
