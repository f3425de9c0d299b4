"""Correcting or retracting a wrong fact. The wrong wording stays in its history, and is never current again."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, Self
from uuid import UUID, uuid4

from pydantic import AfterValidator, Field, model_validator

from backstory.base.errors import BadInputError, ConflictError, NotFoundError
from backstory.base.fields import ActorRequest, Id, not_blank, text_within
from backstory.base.scope import Scope
from backstory.db.connection import Connection, Row, transaction
from backstory.db.lookups import by_ids, lookup
from backstory.index import catalog, vectors, writing
from backstory.index.catalog import Index
from backstory.memories import fact_rows, reading, store
from backstory.memories.models import Memory
from backstory.memories.reading import quotes_of
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor
from backstory.providers.errors import ProviderError
from backstory.text import clauses
from backstory.text.telling import repeats, telling_terms
from backstory.turns.shape import memorable_text

_EMBEDDING_SECONDS = 4


class UpdateMemoryRequest(ActorRequest):
    id: Id = Field(description="A fact's id, which stays the same.")
    content: Annotated[str, text_within(4000), AfterValidator(not_blank)] | None = Field(
        None, description="The right wording."
    )
    retract: Literal[True] | None = Field(None, description="Retire the fact, with nothing in its place.")

    @model_validator(mode="after")
    def _one_change(self) -> Self:
        if (self.content is None) == (self.retract is None):
            raise ValueError("pass either content or retract: true")
        return self


_FIND = f"""
SELECT id, event_id, kind, content, session_id, agent_id, occurred_at, created_at, valid_from, valid_to, superseded_by,
       retracted_at, version_of, confirmed_by, context_ids, role, category, date_precision, lapses_at, utc_offset,
       {quotes_of("m.id")} AS quotes,
       ARRAY(SELECT message_id FROM backstory.memory_sources
             WHERE actor_key = m.actor_key AND memory_id = m.id) AS source_message_ids
FROM backstory.memories m
WHERE actor_key = %(actor)s AND id = %(id)s
"""

# The assistant's messages that soon follow these, in their session or else in their event.
_REPLIES = f"""
SELECT reply.id, reply.body FROM {by_ids("messages")} AS said, LATERAL (
    SELECT * FROM backstory.messages WHERE session_key = said.session_key AND seq BETWEEN said.seq AND said.seq + 5
    UNION ALL
    SELECT * FROM {lookup("messages", "said.session_key IS NULL AND event_id = said.event_id")} AS m
    WHERE number > said.number) AS reply
WHERE reply.role = 'assistant' AND NOT reply.erased
LIMIT 20
"""


def update(scope: Scope, request: UpdateMemoryRequest) -> Memory:
    with transaction() as conn:
        actor, fact = _find(conn, actors.lock(conn, scope), request)
        is_reworded = request.content not in (None, fact.content)
        if request.content is None:
            _retract(conn, actor, fact)
        elif is_reworded:
            wrong = replace(fact, id=uuid4(), version_of=fact.id, superseded_by=fact.id)
            store.add(conn, actor, [wrong])
            _retract(conn, actor, wrong)
            fact_rows.reword(conn, actor, fact.id, request.content)
            writing.catch_up_serving(conn, actor)
        (updated,) = reading.load(conn, actor, [fact.id])
        index = catalog.serving(conn, actor)
        missing = vectors.missing_in_events(conn, index, [fact.event_id]) if is_reworded else []
    if missing:
        _embed_now(actor, index, missing)
    return updated


def _retract(conn: Connection, actor: Actor, fact: store.NewMemory) -> None:
    """The assistant's echoes of it are cited first, so that they leave the prompt with it."""
    language = actor.namespace.config.language
    for reply in conn.execute(_REPLIES, {"actor": actor.key, "ids": list(fact.source_message_ids)}).fetchall():
        echoes = [one for one in clauses.split(memorable_text(reply["body"])) if repeats(fact.content, one, language)]
        if echoes and telling_terms(fact.content, language):
            fact_rows.confirm(conn, actor, fact.id, reply["id"], echoes)
    fact_rows.retract(conn, actor, fact.id)


def _embed_now(actor: Actor, index: Index, missing: list[Row]) -> None:
    """So that the next search finds the new wording by its meaning too."""
    # If the model is away, the job that rewording left does it later.
    with suppress(ProviderError):
        made = vectors.embed(index, missing, seconds=_EMBEDDING_SECONDS)
        with transaction() as conn:
            if actors.lock_by_key(conn, actor.key):
                vectors.store(conn, made)


def _find(conn: Connection, actor: Actor | None, request: UpdateMemoryRequest) -> tuple[Actor, store.NewMemory]:
    row: dict[str, Any] | None = (
        conn.execute(_FIND, {"actor": actor.key, "id": request.id}).fetchone() if actor else None
    )
    if actor is None or row is None:
        raise NotFoundError("id: this actor has no such memory; pass a fact's id from search or list_memories")
    if row["kind"] != "fact":
        raise BadInputError(f"id: names a {row['kind']}, which is kept as it was sent; pass a fact's id, or delete it")
    if row["version_of"]:
        raise ConflictError(f"id: names the earlier wording of a corrected fact; update {row['version_of']} instead")
    if request.content is not None:
        namespaces.require_active(actor.namespace)
        if row["retracted_at"]:
            raise ConflictError("id: this fact was retracted for good; add a turn that states what is true")
    row["quotes"] = {UUID(source): quote for source, quote in row["quotes"].items()}
    return actor, store.NewMemory(**row)
