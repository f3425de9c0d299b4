"""The processor's stage for facts: one model call for each portion of the waiting events, outside any transaction."""

from dataclasses import replace

from backstory.base.fields import KIB
from backstory.db.connection import Row, transaction
from backstory.facts import portions, prompt, reply, store
from backstory.facts.grounding import Grounding
from backstory.facts.nearest import nearest_facts
from backstory.facts.portions import Portion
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
        portion = portions.next_portion(conn, actor, batch.event_ids)
        if portion is None or config.model_spec.llm is None:
            batch.finish(conn, actor)
            return
        if read := batch.event_ids[: batch.event_ids.index(next(iter(portion.ends)))]:
            replace(batch, event_ids=read).finish(conn, actor)
            return
        if not portion.evidence:
            portions.advance(conn, actor, portion)
            return
        said = [piece.message_id for piece in portion.pieces]
        shown = prompt.choose(portion, nearest_facts(conn, actor, index, said, prompt.MAX_KNOWN_FACTS))
    try:
        proposals = reply.read(_ask(batch, config.model_spec.llm, portion, shown))
    except (CutOffError, InputTooLongError, TimedOutError) as error:
        with batch.writing() as (conn, actor):
            smaller = portions.shrink(conn, actor, portion)
        # A timeout may also mean an outage, so it is raised for a backoff even if the portion could shrink.
        if not smaller or isinstance(error, TimedOutError):
            raise
        return
    findings = Grounding(portion, shown, config, index.language).check(proposals)
    with batch.writing() as (conn, actor):
        # If an input has been erased or corrected, the answer may carry its text, so the portion is read again.
        if store.still_stands(conn, actor, shown):
            store.save(conn, actor, shown, findings)
            portions.advance(conn, actor, portion)
            writing.catch_up_serving(conn, actor)


def _ask(batch: Batch, model_name: str, portion: Portion, shown: Shown) -> str:
    seconds = provider_of(model_name)[0].extraction_seconds
    system, user = prompt.system_message(batch.actor.namespace.config), prompt.user_message(shown)
    try:
        with batch.lease.calling(model_name):
            answer = chat.complete(
                model_name, system, user, seconds=seconds, schema=reply.schema(), heartbeat=batch.lease.renew
            )
    except UnusableReplyError as error:
        _count(batch, portion, error.usage)
        raise
    _count(batch, portion, answer.usage)
    return answer.text


def _count(batch: Batch, portion: Portion, usage: TokenUsage) -> None:
    """Share a call's tokens evenly among its events. This needs no lease: the tokens were spent in any case."""
    event_ids = list(dict.fromkeys(piece.event_id for piece in portion.evidence))
    with transaction() as conn:
        if actor := actors.lock_by_key(conn, batch.actor.key):
            for place, event_id in enumerate(event_ids):
                events.count_tokens(conn, actor, event_id, *((total + place) // len(event_ids) for total in usage))


def _wants_facts(actor: Actor, event: Row) -> bool:
    return event["has_memories"] and event["wants_facts"] and actor.namespace.config.model_spec.llm is not None


EXTRACT = Stage("extract", _extract, max_events=50, max_bytes=256 * KIB, wants=_wants_facts)
