"""The operation `update_memory`. It changes what is remembered, and never the history."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from uuid import UUID

from backstory.base.errors import BadInputError, ConflictError, NotFoundError, TooLargeError
from backstory.base.scope import Scope
from backstory.corrections.changes import Changes
from backstory.corrections.models import MAX_CHARS, UpdateMemoryRequest
from backstory.db.connection import Connection, transaction
from backstory.db.lookups import by_ids
from backstory.history import reading as history
from backstory.index import catalog, vectors, writing
from backstory.kinds.kind import Kind
from backstory.memories import corrections, reading
from backstory.memories.corrections import MAX_TURN_CHARS
from backstory.memories.models import Memory
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor
from backstory.providers.errors import ProviderError
from backstory.text import clauses, editing, words
from backstory.text.words import Span
from backstory.turns.shape import memorable_text

_EMBEDDING_SECONDS = 4
_MAX_PLACES = 20

_ROWS = f"SELECT event_id, version_of FROM {by_ids('memories')} AS m"


def update(scope: Scope, request: UpdateMemoryRequest, kinds: Sequence[Kind]) -> Memory:
    with transaction() as conn:
        actor, memory = _find(conn, actors.lock(conn, scope), request, kinds)
        changes, text = Changes(conn, actor), memory.content
        if request.retract or request.content:
            text = _new_text(conn, actor, memory, request)
            if len(text) > (MAX_TURN_CHARS if memory.kind == "turn" else MAX_CHARS):
                raise TooLargeError("id: names a memory that is too long to edit; retract all of it, or delete it")
            changes.reword(memory, text)
        if request.standing is not None:
            quote = request.quote and (request.content or request.quote)
            changes.mark(memory, text, _places(quote, text) if quote else None, request.standing)
        changed = changes.save()
        writing.catch_up_serving(conn, actor)
        (updated,) = reading.load(conn, actor, [memory.id])
    if text != memory.content:
        _embed_now(actor, [memory.id, *changed])
    return updated


def _find(
    conn: Connection, actor: Actor | None, request: UpdateMemoryRequest, kinds: Sequence[Kind]
) -> tuple[Actor, Memory]:
    found = reading.load(conn, actor, [request.id]) if actor else []
    if actor is None or not found:
        raise NotFoundError("id: this actor has no such memory; pass an id from search or list_memories")
    memory, (row,) = found[0], conn.execute(_ROWS, {"actor": actor.key, "ids": [request.id]})
    for naming in (kind.naming for kind in kinds):
        if naming and naming.memory_kind == memory.kind:
            advice = f"replace it with {naming.put_operation}"
            raise BadInputError(f"id: names a {memory.kind}, which is kept as it was sent; {advice}")
    if memory.role == "tool" and request.standing:
        raise BadInputError("standing: a tool's result cannot enter the picture; save it with profile_set")
    if row["version_of"]:
        raise ConflictError(f"id: names the earlier wording of a corrected fact; update {row['version_of']} instead")
    if request.if_version not in (None, memory.version):
        raise ConflictError(f"if_version: the memory is at version {memory.version}; read it again")
    if request.content:
        namespaces.require_active(actor.namespace)
    is_rewritten = memory.kind == "turn" and request.content and not request.quote
    if memory.retracted_at and not (request.retract or is_rewritten):
        raise ConflictError(f"id: this {memory.kind} was retracted; add a turn that states what is true")
    return actor, memory


def _new_text(conn: Connection, actor: Actor, memory: Memory, request: UpdateMemoryRequest) -> str:
    text, quote, content = memory.content, request.quote, request.content
    if quote is None:
        if not (content and request.keep_rest and memory.kind == "turn" and text):
            return content or ""
        if reworded := editing.replace_alike(text, content) if len(text) <= MAX_TURN_CHARS else None:
            return reworded
        raise BadInputError("quote: is needed, since content does not show what it replaces; quote the wrong words")
    if len(text) > MAX_TURN_CHARS:
        return text
    if not words.find(quote, text) and _was_done(conn, actor, memory, quote, content):
        return text
    places = _places(quote, text)
    if content is None:
        return editing.cut(text, places)
    for place in reversed(places):
        text = editing.replace(text, place, content)
    return text


def _places(quote: str, text: str) -> list[Span]:
    """Where the quote is in the text. Several places are allowed only if one clause was said more than once."""
    places, in_clauses = words.find(quote, text), clauses.spans(text)
    if not places:
        raise BadInputError("quote: is not in this memory; copy whole words from its content")
    statements = {editing.around(place, in_clauses) for place in places[:_MAX_PLACES]}
    if len(statements) < len(places) or len({words.spelling(text[start:stop]) for start, stop in statements}) > 1:
        raise BadInputError(f"quote: is in this memory {len(places)} times; quote more of the statement")
    return places


def _was_done(conn: Connection, actor: Actor, memory: Memory, quote: str, content: str | None) -> bool:
    """Whether an earlier call has already taken the quoted words out, so that this one is a retry."""
    if memory.version == 1 or (content and not words.find(content, memory.content)):
        return False
    sent = [memorable_text(message["body"]) for message in history.bodies(conn, actor.key, memory.source_message_ids)]
    (correction,) = corrections.load(conn, actor, [corrections.Owner(memory.id)]).values()
    return any(words.find(quote, text) for text in [*sent, *(claim.said for claim in correction.claims)])


def _embed_now(actor: Actor, memory_ids: Collection[UUID]) -> None:
    """Embed new wordings now, so that the next search finds them by meaning and the next picture has them."""
    deadline = time.monotonic() + _EMBEDDING_SECONDS
    # If the model is unavailable or slow, the job that the change queued embeds them later.
    with suppress(ProviderError):
        made = None
        while True:
            with transaction() as conn:
                if not actors.lock_by_key(conn, actor.key):
                    return
                if made:
                    vectors.store(conn, made)
                rows = conn.execute(_ROWS, {"actor": actor.key, "ids": list(memory_ids)})
                index, event_ids = catalog.serving(conn, actor), list(dict.fromkeys(row["event_id"] for row in rows))
                missing = vectors.missing_in_events(conn, index, event_ids)
            if not missing or (seconds := deadline - time.monotonic()) < 1:
                return
            made = vectors.embed(index, missing, seconds=seconds)
