"""Sending events through their stages again, on request."""

from typing import Literal

from pydantic import BaseModel, Field

from backstory.base.errors import ConflictError
from backstory.base.fields import ActorRequest, Time
from backstory.base.scope import NamespaceScope, Scope
from backstory.db.connection import connection, one, transaction
from backstory.facts import prompt
from backstory.facts.chunks import CONTEXT_BYTES, MAX_CHUNK_BYTES, PIECE_OVERHEAD_BYTES
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.models import Namespace
from backstory.reprocessing import walk

_BYTES_PER_TOKEN = 4
# An extraction call's other tokens: the known facts, the turns before, and the reply.
_TOKENS_AROUND_A_CHUNK = 500

_OF_ACTORS = f"""
FROM backstory.actors a JOIN backstory.events e ON e.actor_key = a.key
WHERE a.namespace_key = %(namespace)s AND a.actor_id = coalesce(%(actor_id)s, a.actor_id) AND {walk.IS_CHOSEN}
"""
_COUNT = f"SELECT count(*) AS events {_OF_ACTORS}"

# A model gets users' turns whole and the assistant's shortened, and reads an actor's events together.
_TO_READ = f"""
SELECT coalesce(sum(ceil(size::float / {MAX_CHUNK_BYTES})), 0) AS calls, coalesce(sum(size), 0) AS size
FROM (SELECT sum((SELECT sum(CASE role WHEN 'user' THEN chars ELSE least(chars, {CONTEXT_BYTES}) END
                             + {PIECE_OVERHEAD_BYTES})
                  FROM backstory.messages
                  WHERE actor_key = e.actor_key AND event_id = e.id AND role IN ('user', 'assistant')
                    AND NOT erased)) AS size
      {_OF_ACTORS} GROUP BY a.key) AS actors
"""


class ReprocessRequest(ActorRequest):
    stages: list[Literal["index", "embed", "extract"]] = Field(
        min_length=1, max_length=3, description="Keywords, vectors or facts.", examples=[["embed"]]
    )
    since: Time | None = Field(None, description="Only events with a message that occurred at or after this time.")
    dry_run: bool = Field(False, description="Only count.")


class ReprocessResponse(BaseModel):
    events: int = Field(description="How many were queued, or would be.")
    estimated_tokens: int | None = Field(None, description="With `extract`: about what the chat model will use.")


def reprocess(scope: NamespaceScope, request: ReprocessRequest) -> ReprocessResponse:
    conn = connection()
    namespace = namespaces.get(conn, scope.namespace)
    values = {"namespace": namespace.key, "actor_id": scope.actor_id, "since": request.since}
    response = ReprocessResponse(**one(conn.execute(_COUNT, values)))
    if "extract" in request.stages:
        response.estimated_tokens = _estimated_tokens(namespace, **one(conn.execute(_TO_READ, values)))
    if request.dry_run:
        return response
    if "extract" in request.stages and namespace.config.model_spec.llm is None:
        raise ConflictError("stages: extract needs a chat model; set config.model_spec.llm with update_namespace")
    actor = actors.find(conn, Scope(scope.namespace, scope.actor_id, scope.caller)) if scope.actor_id else None
    if response.events and (actor or not scope.actor_id):
        with transaction() as conn:
            key = walk.start(conn, namespace.key, request.stages, actor, request.since)
        walk.advance(key, walk.EAGER_SECONDS)
    return response


def _estimated_tokens(namespace: Namespace, calls: float, size: float) -> int:
    each_call = len(prompt.system_message(namespace.config)) // _BYTES_PER_TOKEN + _TOKENS_AROUND_A_CHUNK
    return int(calls) * each_call + int(size) // _BYTES_PER_TOKEN
