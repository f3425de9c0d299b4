"""Documents as a kind of data. Their text is in their messages, so an export needs no other record of them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from backstory.db.lookups import by_ids, lookup
from backstory.documents import merging, store
from backstory.documents.models import DocumentItem
from backstory.kinds.erasing import EVENT_IN_SCOPE, Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.kinds.naming import Naming
from backstory.kinds.restoring import Restorer
from backstory.memories.models import turn_memory_id

_DOCUMENTS = f"SELECT id FROM {by_ids('memories')} AS m WHERE kind = 'document'"
_WITH_MEMORY_IDS = f"""
SELECT s.message_id
FROM {by_ids("memories")} AS m, {lookup("events", "id = m.event_id")} AS e,
     {lookup("memory_sources", "memory_id = m.id")} AS s
WHERE m.kind = 'document' AND {EVENT_IN_SCOPE}
"""
_WITH_DOCUMENT_IDS = f"""
SELECT s.message_id
FROM {lookup("memories", "document_id = ANY(%(ids)s::text[])")} AS m, {lookup("events", "id = m.event_id")} AS e,
     {lookup("memory_sources", "memory_id = m.id")} AS s
WHERE {EVENT_IN_SCOPE}
"""
_SESSIONLESS_ITEMS = f"""
SELECT id, event_id, body, occurred_at FROM {by_ids("messages", "event_id")} AS m
WHERE role IS NULL AND session_key IS NULL AND NOT erased
ORDER BY number
"""


def _select(scan: Scan, document_ids: Sequence[str]) -> Selection:
    return Selection(messages={row["message_id"] for row in scan.rows(_WITH_DOCUMENT_IDS, ids=document_ids)})


def _id_in(body: dict[str, Any], message_id: UUID, event_id: UUID) -> str | None:
    item = DocumentItem.in_message(body, message_id, event_id)
    return item.document_id if item else None


class DocumentKind(Kind):
    name = "documents"
    naming = Naming(
        memory_kind="document",
        column="document_id",
        put_operation="put_document",
        selector="document_ids",
        select=_select,
        name_in=_id_in,
        is_taken=lambda conn, actor, name: store.find(conn, actor, name) is not None,
    )
    settle_clashes = staticmethod(merging.settle_clashes)
    merge_steps = staticmethod(merging.steps)

    def find_text(self, scan: Scan, after: Any) -> tuple[Selection, Any]:
        """A document holds only what its message holds."""
        return Selection(), None

    def find_ids(self, scan: Scan, ids: Sequence[UUID]) -> Selection:
        return Selection(messages={row["message_id"] for row in scan.rows(_WITH_MEMORY_IDS, ids=ids)})

    def erase(self, erasure: Erasure) -> None:
        """Only count them. A document's memory is erased with its message, as a turn's is."""
        memory_ids = [turn_memory_id(message["id"]) for message in erasure.messages if message["role"] is None]
        erasure.deleted.documents += len(erasure.rows(_DOCUMENTS, memory_ids))

    def after_restoring(self, restorer: Restorer) -> None:
        conn, actor = restorer.conn, restorer.actor
        for message in conn.execute(
            _SESSIONLESS_ITEMS, {"actor": actor.key, "ids": list(restorer.events_to_index)}
        ).fetchall():
            item = DocumentItem.in_message(message["body"], message["id"], message["event_id"])
            if item and not store.find(conn, actor, item.document_id):
                store.remember(conn, actor, message["event_id"], message["id"], item, message["occurred_at"])
