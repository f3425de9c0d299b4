"""The processor's stage for facts: one model call for each chunk of the waiting events, outside any transaction."""

from dataclasses import replace

from backstory.base.fields import KIB
from backstory.db.connection import Row, transaction
from backstory.facts import chunks, prompt, reply, store
from backstory.facts.chunks import Chunk
from backstory.facts.grounding import Grounding
from backstory.facts.nearest import nearest_facts
from backstory.facts.prompt import Shown
from backstory.history import events
from backstory.history.stages import Batch, Stage
from backstory.index import catalog, vectors, writing
from backstory.index.stages import embed_some, is_embedded
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor
from backstory.providers import chat
from backstory.providers.errors import CutOffError, InputTooLongError, TimedOutError, TokenUsage, UnusableReplyError
from backstory.providers.registry import provider_of


def _extract(batch: Batch) -> None:
    # Facts are saved before they have vectors, so that a failing embedder never costs a second chat call.
    made = embed_some(batch)
    with batch.writing() as (conn, actor):
        if made:
            vectors.store(conn, made)
        if not (writing.catch_up_serving(conn, actor) and is_embedded(conn, actor, batch)):
            return
        config, index = actor.namespace.config, catalog.serving(conn, actor)
        chunk = chunks.next_chunk(conn, actor, batch.event_ids)
        if chunk is None or config.model_spec.llm is None:
            batch.finish(conn, actor)
            return
        if read := batch.event_ids[: batch.event_ids.index(next(iter(chunk.ends)))]:
            replace(batch, event_ids=read).finish(conn, actor)
            return
        if not chunk.evidence:
            chunks.advance(conn, actor, chunk)
            return
        said = [piece.message_id for piece in chunk.pieces]
        shown = prompt.choose(chunk, nearest_facts(conn, actor, index, said, prompt.MAX_KNOWN_FACTS))
    try:
        proposals = reply.read(_ask(batch, config.model_spec.llm, chunk, shown))
    except (CutOffError, InputTooLongError, TimedOutError) as error:
        with batch.writing() as (conn, actor):
            smaller = chunks.shrink(conn, actor, chunk)
        # A timeout may also mean an outage, so it is raised for a backoff even if the chunk could shrink.
        if not smaller or isinstance(error, TimedOutError):
            raise
        return
    findings = Grounding(chunk, shown, config, index.language).check(proposals)
    with batch.writing() as (conn, actor):
        # If an input has been erased or corrected, the answer may carry its text, so the chunk is read again.
        if store.inputs_are_unchanged(conn, actor, shown):
            store.save(conn, actor, shown, findings)
            chunks.advance(conn, actor, chunk)
            writing.catch_up_serving(conn, actor)


def _ask(batch: Batch, model_name: str, chunk: Chunk, shown: Shown) -> str:
    seconds = provider_of(model_name)[0].extraction_seconds
    system, user = prompt.system_message(batch.actor.namespace.config), prompt.user_message(shown)
    try:
        with batch.lease.calling(model_name):
            answer = chat.complete(
                model_name, system, user, seconds=seconds, schema=reply.schema(), heartbeat=batch.lease.renew
            )
    except UnusableReplyError as error:
        _count(batch, chunk, error.usage)
        raise
    _count(batch, chunk, answer.usage)
    return answer.text


def _count(batch: Batch, chunk: Chunk, usage: TokenUsage) -> None:
    """Share a call's tokens evenly among its events. This needs no lease: the tokens were spent in any case."""
    event_ids = list(dict.fromkeys(piece.event_id for piece in chunk.evidence))
    with transaction() as conn:
        if actor := actors.lock_by_key(conn, batch.actor.key):
            for place, event_id in enumerate(event_ids):
                events.count_tokens(conn, actor, event_id, *((total + place) // len(event_ids) for total in usage))


def _wants_facts(actor: Actor, event: Row) -> bool:
    return event["has_memories"] and event["wants_facts"] and actor.namespace.config.model_spec.llm is not None


EXTRACT = Stage("extract", _extract, max_events=50, max_bytes=256 * KIB, wants=_wants_facts)
