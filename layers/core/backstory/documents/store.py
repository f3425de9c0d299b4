"""A document is one message outside any session, so erasure, retention and export treat it as they treat a turn."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from backstory.base.errors import NotFoundError
from backstory.base.fields import Identifier
from backstory.base.paging import decode_cursor, take_page
from backstory.base.scope import Scope
from backstory.db.connection import Connection, Row, connection, transaction
from backstory.db.lookups import ACTOR, lookup
from backstory.documents.models import (
    Document,
    DocumentItem,
    DocumentOverview,
    DocumentPage,
    ListDocumentsRequest,
    PutDocumentRequest,
    PutDocumentResponse,
)
from backstory.erasure import cascade
from backstory.history import appending
from backstory.history.appending import NewEvent, NewMessage
from backstory.history.events import FIRST_STAGE
from backstory.jobs import queue
from backstory.kinds.erasing import Erasure, Selection
from backstory.kinds.kind import Kind
from backstory.memories import store as memories
from backstory.memories.models import turn_memory_id
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor

_CLEANING_SECONDS = 5

_READ = f"""
SELECT m.document_id, m.name AS title, coalesce(e.metadata, '{{{{}}}}') AS metadata, e.size_bytes, m.event_id, e.status,
       m.occurred_at AS updated_at, s.message_id {{text}}
FROM (SELECT * FROM backstory.memories WHERE actor_key = {ACTOR} AND {{condition}}
      ORDER BY document_id LIMIT %(limit)s) AS m,
     {lookup("events", "id = m.event_id")} AS e, {lookup("memory_sources", "memory_id = m.id")} AS s
ORDER BY m.document_id
"""
_ONE = _READ.format(condition="document_id = %(id)s", text=", m.content AS text")
_PAGE = _READ.format(condition="document_id > %(after)s", text="")


def put(scope: Scope, request: PutDocumentRequest, kinds: Sequence[Kind]) -> PutDocumentResponse:
    item = DocumentItem.of(request.document_id, request.title, request.text)
    message = NewMessage(uuid4(), dict(item), datetime.now(UTC), is_dated=False)
    event = NewEvent(uuid4(), None, None, request.metadata, None, [message])
    with transaction() as conn:
        actor = actors.lock_for_new_data(conn, scope)
        if old := find(conn, actor, request.document_id):
            if _can_stay(old, request, actor):
                return PutDocumentResponse(event_id=old["event_id"], changed=False)
            erasure = Erasure(conn, actor, Selection(messages={old["message_id"]}, events={old["event_id"]}))
            cascade.erase(erasure, kinds)
            cascade.clean_up(erasure, kinds, time.monotonic() + _CLEANING_SECONDS)
        appending.append(conn, actor, event, [message])
        remember(conn, actor, event.id, message.id, item, message.occurred_at)
        queue.add(conn, FIRST_STAGE, actor.namespace.key, actor.key)
    return PutDocumentResponse(event_id=event.id, changed=True)


def _can_stay(old: Row, request: PutDocumentRequest, actor: Actor) -> bool:
    """Whether an equal document can stay. It is stored anew if it has failed, or is halfway to its retention."""
    retention = actor.namespace.config.retention
    age = datetime.now(UTC) - old["updated_at"]
    is_ageing = retention and retention.days and age > timedelta(days=retention.days) / 2
    is_equal = (old["text"], old["title"], old["metadata"]) == (request.text, request.title, request.metadata or {})
    return is_equal and old["status"] != "FAILED" and not is_ageing


def remember(
    conn: Connection, actor: Actor, event_id: UUID, message_id: UUID, item: DocumentItem, at: datetime
) -> None:
    """Make a document's memory. It gets the id that a turn's would have, and so is erased with its message."""
    memory = memories.NewMemory(
        id=turn_memory_id(message_id),
        event_id=event_id,
        kind="document",
        document_id=item.document_id,
        name=item.title,
        content=item.text,
        source_message_ids=[message_id],
        session_id=None,
        agent_id=None,
        occurred_at=at,
        created_at=at,
    )
    memories.add(conn, actor, [memory])


def find(conn: Connection, actor: Actor, document_id: str) -> Row | None:
    return conn.execute(_ONE, {"actor": actor.key, "id": document_id, "limit": 1}).fetchone()


def get(scope: Scope, document_id: str) -> Document:
    actor = actors.find(connection(), scope)
    if not (actor and (row := find(connection(), actor, document_id))):
        raise NotFoundError("document_id: this actor has no such document; see list_documents")
    return Document(**row)


def list_documents(scope: Scope, request: ListDocumentsRequest) -> DocumentPage:
    after = decode_cursor(request.cursor, Identifier) or ""
    actor = actors.find(connection(), scope)
    if actor is None:
        return DocumentPage(documents=[], next_cursor=None)
    rows = connection().execute(_PAGE, {"actor": actor.key, "after": after, "limit": request.limit + 1})
    page, cursor = take_page((DocumentOverview(**row) for row in rows), request.limit, lambda one: one.document_id)
    return DocumentPage(documents=page, next_cursor=cursor)
