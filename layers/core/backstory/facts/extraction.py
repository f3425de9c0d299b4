"""The processor's stage for facts: one model call for each portion of an event, outside any transaction."""

from backstory.db.connection import Connection, Row, transaction
from backstory.facts import portions, prompt, reply, store
from backstory.facts.grounding import Grounding
from backstory.facts.nearest import nearest_facts
from backstory.facts.portions import Portion
from backstory.facts.prompt import Shown
from backstory.history import events
from backstory.history.stages import Batch, Stage
from backstory.index import catalog, vectors, writing
from backstory.index.kind import embed_some, is_embedded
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
        model_name = actor.namespace.config.model_spec.llm
        portion = portions.next_portion(conn, actor, batch.event_ids[0])
        if portion is None or model_name is None:
            batch.finish(conn, actor)
            return
        if not portion.evidence:
            portions.advance(conn, actor, portion, dropped_facts=0)
            return
        said = [piece.message_id for piece in portion.pieces]
        known = nearest_facts(conn, actor, catalog.serving(conn, actor), said, prompt.MAX_KNOWN_FACTS)
    shown = prompt.choose(portion, known)
    try:
        answer = reply.read(_ask(batch, model_name, shown))
    except (CutOffError, InputTooLongError, TimedOutError) as error:
        with batch.writing() as (conn, actor):
            smaller = portions.shrink(conn, actor, portion)
        # A timeout may as well be an outage, so it also waits.
        if not smaller or isinstance(error, TimedOutError):
            raise
    else:
        with batch.writing() as (conn, actor):
            _save(conn, actor, portion, shown, answer)


def _ask(batch: Batch, model_name: str, shown: Shown) -> str:
    seconds = provider_of(model_name)[0].extraction_seconds
    system, user = prompt.system_message(batch.actor.namespace.config), prompt.user_message(shown)
    try:
        with batch.lease.calling(model_name):
            answer = chat.complete(
                model_name, system, user, seconds=seconds, schema=reply.schema(), heartbeat=batch.lease.renew
            )
    except UnusableReplyError as error:
        _count(batch, error.usage)
        raise
    _count(batch, answer.usage)
    return answer.text


def _count(batch: Batch, usage: TokenUsage) -> None:
    """Needs no lease: the tokens were spent even if the answer is never used."""
    with transaction() as conn:
        if actor := actors.lock_by_key(conn, batch.actor.key):
            events.count_tokens(conn, actor, batch.event_ids[0], *usage)


def _save(conn: Connection, actor: Actor, portion: Portion, shown: Shown, answer: reply.Answer) -> None:
    # Otherwise the answer may carry text that is meant to be gone, and the portion is read again without it.
    if store.still_stands(conn, actor, shown):
        language = catalog.serving(conn, actor).language
        findings = Grounding(shown, store.past_facts(conn, actor, shown), actor.namespace.config, language).check(
            answer
        )
        store.save(conn, actor, portion, shown, findings)
        portions.advance(conn, actor, portion, findings.dropped)
        writing.catch_up_serving(conn, actor)


def _wants_facts(actor: Actor, event: Row) -> bool:
    return event["has_memories"] and event["wants_facts"] and actor.namespace.config.model_spec.llm is not None


# One event a call, so that each sees the facts of the one before, and its usage and failures are its own.
EXTRACT = Stage("extract", _extract, max_events=1, max_bytes=0, wants=_wants_facts)
