"""The index's part in an event's stages: passages and keywords first, and then vectors and verdicts.

While the built-in model keeps up with an actor, it reads the passages before they are stored. Each is then written only
once, and the event skips the stage `embed`.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from uuid import UUID

from backstory.base.fields import KIB
from backstory.db.connection import Connection
from backstory.history import salience, stages
from backstory.history.stages import Batch, Stage
from backstory.index import announcing, catalog, lasting, vectors, writing
from backstory.index.cutting import Passage
from backstory.index.traits import Trait
from backstory.index.writing import Slice
from backstory.namespaces.actors import Actor
from backstory.providers.registry import BUILTIN


def index_memories(make_memories: Callable[[Connection, Actor, list[UUID]], None], batch: Batch) -> None:
    """Make the batch's memories, and index a slice."""
    with batch.writing() as (conn, actor):
        make_memories(conn, actor, batch.event_ids)
        index = catalog.serving(conn, actor)
        # Keywords must wait neither for a backlog of vectors, nor for a text on which the model fails.
        has_failed = batch.lease.after_crash or batch.lease.failures
        is_keeping_up = index.model == BUILTIN and not has_failed and not stages.has_waiting(conn, actor, EMBED.name)
        memories = writing.unindexed(conn, index) if is_keeping_up else []
        if not memories:
            if writing.catch_up(conn, index)[1]:
                batch.finish(conn, actor)
            return
    _read_and_write(batch, writing.cut_slice(index, memories))


def _read_and_write(batch: Batch, prepared: Slice) -> None:
    """Store a slice with the vectors that the model has time for, and their turns' verdicts."""
    turns = _whole_turns(prepared)
    wanted = [passage for turn in turns for passage in turn if not passage.traits & Trait.NO_VECTOR]
    texts = [vectors.text_to_embed(prepared.index, passage.memory, passage.text) for passage in wanted]
    made, unrelated = vectors.of_texts(prepared.index, texts)
    for passage, vector in zip(wanted, made, strict=False):
        passage.vector = vector
    levels = {turn[0].memory["id"]: _judge(turn) for turn in turns if turn[0].vector is not None}
    with batch.writing() as (conn, actor):
        index = catalog.serving(conn, actor)
        _, is_caught_up = writing.catch_up(conn, index, prepared)
        if made and prepared.index.dimensions is None:
            catalog.describe_vectors(conn, prepared.index, len(made[0]), unrelated)
        salience.mark(conn, actor.key, levels)
        if not is_caught_up:
            return
        if vectors.missing_in_events(conn, index, batch.event_ids, limit=1):
            batch.finish(conn, actor)
        else:
            later = [stage for stage in batch.later_stages if stage is not EMBED]
            _finish_embedded(conn, actor, replace(batch, later_stages=later))


def is_embedded(conn: Connection, actor: Actor, batch: Batch) -> bool:
    return not vectors.missing_in_events(conn, catalog.serving(conn, actor), batch.event_ids, limit=1)


def embed_some(batch: Batch) -> vectors.Embedded | None:
    """Embed a slice of the batch's passages that have no vector. None if all have one."""
    with batch.writing() as (conn, actor):
        index = catalog.serving(conn, actor)
        missing = vectors.missing_in_events(conn, index, batch.event_ids)
    return vectors.embed(index, missing, batch.lease) if missing else None


def _embed(batch: Batch) -> None:
    made = embed_some(batch)
    with batch.writing() as (conn, actor):
        if made:
            vectors.store(conn, made)
        if is_embedded(conn, actor, batch):
            _finish_embedded(conn, actor, batch)


def _finish_embedded(conn: Connection, actor: Actor, batch: Batch) -> None:
    announcing.announce(conn, actor, batch.event_ids)
    batch.finish(conn, actor)


def _whole_turns(prepared: Slice) -> list[list[Passage]]:
    """The passages of each memory that the slice holds whole. A verdict needs all of its turn."""
    turns = (list(own) for _, own in groupby(prepared.passages, lambda passage: passage.memory["number"]))
    return [turn for turn in turns if turn[0].opens_memory and turn[0].memory["number"] < prepared.resume_at[0]]


def _judge(turn: list[Passage]) -> list[int]:
    """Give a turn's passages their verdicts, if it gets any, and return its salience."""
    memory, texts = turn[0].memory, [passage.text for passage in turn]
    if not lasting.is_judged(memory, texts[0], texts[0] == memory["content"]):
        return []
    verdicts, levels = lasting.judge_turn(memory["role"], texts)
    for passage, verdict in zip(turn, verdicts, strict=True):
        passage.verdict = verdict
    return levels


EMBED = Stage("embed", _embed, 100, 64 * KIB, wants=lambda actor, event: event["has_memories"])
