"""Correcting or retracting a wrong fact. The wrong wording stays in its history, and is never current again."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, Self
from uuid import uuid4

from pydantic import AfterValidator, Field, model_validator

from backstory.base.errors import BadInputError, ConflictError, NotFoundError
from backstory.base.fields import ActorRequest, Id, not_blank, text_within
from backstory.base.scope import Scope
from backstory.db.connection import Connection, Row, transaction
from backstory.index import catalog, vectors, writing
from backstory.index.catalog import Index
from backstory.memories import fact_rows, reading, store
from backstory.memories.models import Memory
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.actors import Actor
from backstory.providers.errors import ProviderError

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


_FIND = """
SELECT id, event_id, kind, content, session_id, agent_id, occurred_at, created_at, valid_from, valid_to, superseded_by,
       retracted_at, version_of, confirmed_by, context_ids,
       ARRAY(SELECT message_id FROM backstory.memory_sources
             WHERE actor_key = m.actor_key AND memory_id = m.id) AS source_message_ids
FROM backstory.memories m
WHERE actor_key = %s AND id = %s
"""


def update(scope: Scope, request: UpdateMemoryRequest) -> Memory:
    with transaction() as conn:
        actor, fact = _find(conn, actors.lock(conn, scope), request)
        is_reworded = request.content not in (None, fact.content)
        if request.content is None:
            fact_rows.retract(conn, actor, fact.id)
        elif is_reworded:
            wrong = replace(fact, id=uuid4(), version_of=fact.id, superseded_by=fact.id)
            store.add(conn, actor, [wrong])
            fact_rows.retract(conn, actor, wrong.id)
            fact_rows.reword(conn, actor, fact.id, request.content)
            writing.catch_up_serving(conn, actor)
        (updated,) = reading.load(conn, actor, [fact.id])
        index = catalog.serving(conn, actor)
        missing = vectors.missing_in_events(conn, index, [fact.event_id]) if is_reworded else []
    if missing:
        _embed_now(actor, index, missing)
    return updated


def _embed_now(actor: Actor, index: Index, missing: list[Row]) -> None:
    """So that the next search finds the new wording by its meaning too."""
    # If the model is away, the job that rewording left does it later.
    with suppress(ProviderError):
        made = vectors.embed(index, missing, seconds=_EMBEDDING_SECONDS)
        with transaction() as conn:
            if actors.lock_by_key(conn, actor.key):
                vectors.store(conn, made)


def _find(conn: Connection, actor: Actor | None, request: UpdateMemoryRequest) -> tuple[Actor, store.NewMemory]:
    row: dict[str, Any] | None = conn.execute(_FIND, [actor.key, request.id]).fetchone() if actor else None
    if actor is None or row is None:
        raise NotFoundError("id: this actor has no such memory; pass a fact's id from search or list_memories")
    if row["kind"] != "fact":
        raise BadInputError("id: names a turn, which is kept as it was said; pass a fact's id, or delete the turn")
    if row["version_of"]:
        raise ConflictError(f"id: names the earlier wording of a corrected fact; update {row['version_of']} instead")
    if request.content is not None:
        namespaces.require_active(actor.namespace)
        if row["retracted_at"]:
            raise ConflictError("id: this fact was retracted for good; add a turn that states what is true")
    return actor, store.NewMemory(**row)
