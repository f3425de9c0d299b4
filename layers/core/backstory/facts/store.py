"""Saving what a model found. The caller holds the actor's lock, and all of it is one transaction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from psycopg.types.json import Json

from backstory.base.fields import utc_offset_of
from backstory.db.connection import Connection, one
from backstory.db.lookups import by_ids, lookup
from backstory.facts import timeline
from backstory.facts.grounding import Fact, Findings, PastFact
from backstory.facts.portions import Portion
from backstory.facts.prompt import Shown
from backstory.memories import fact_rows, reading
from backstory.memories import store as memories
from backstory.namespaces.actors import Actor

_SURVIVING_MESSAGES = "SELECT count(*) FROM backstory.messages WHERE actor_key = %s AND id = ANY(%s) AND NOT erased"

_PAST = """
SELECT content, superseded_by, retracted_at,
       ARRAY(SELECT message_id FROM backstory.memory_sources
             WHERE actor_key = %(actor)s AND memory_id = past.id) AS source_message_ids
FROM ((SELECT id, content, superseded_by, retracted_at FROM backstory.memories
       WHERE actor_key = %(actor)s AND retracted_at IS NOT NULL)
      UNION ALL
      (SELECT id, content, superseded_by, retracted_at FROM backstory.memories
       WHERE actor_key = %(actor)s AND superseded_by = ANY(%(shown)s) AND retracted_at IS NULL)) AS past
"""

# The same sentence, either as a current fact or as one that this very message has yielded before.
_TWIN = """
SELECT id, seen FROM (
    SELECT id, valid_to, EXISTS (SELECT FROM backstory.memory_sources s
                                 WHERE s.actor_key = f.actor_key AND s.memory_id = f.id
                                   AND s.message_id = %(message)s AND s.message_id <> ALL(f.confirmed_by)) AS seen
    FROM backstory.memories f
    WHERE actor_key = %(actor)s AND kind = 'fact'
      AND rtrim(lower(content::text), '."') = rtrim(lower(%(text)s::text), '."')
) AS twins
WHERE valid_to IS NULL OR seen
ORDER BY seen DESC
LIMIT 1
"""

# For each name, the first message to hold it among those that were shown, or that stand behind a shown fact.
_LENDERS = f"""
WITH seen (message_id) AS (
    SELECT unnest(%(messages)s::uuid[]) UNION SELECT unnest(context_ids) FROM {by_ids("memories")} AS f
)
SELECT DISTINCT ON (term) seen.message_id
FROM seen, {lookup("memory_sources", "message_id = seen.message_id")} AS s,
     {lookup("memories", "id = s.memory_id AND kind = 'turn'")} AS t, {lookup("passages", "memory_id = t.id")} AS p,
     unnest(%(names)s::integer[]) AS term
WHERE term = ANY(p.terms)
ORDER BY term, t.number
"""


def still_stands(conn: Connection, actor: Actor, shown: Shown) -> bool:
    """False if anything that the model saw has since been erased, undone or corrected."""
    message_ids = list({piece.message_id for piece in shown.messages.values()})
    facts = list(shown.facts.values())
    surviving = one(conn.execute(_SURVIVING_MESSAGES, [actor.key, message_ids]))["count"]
    now = reading.load(conn, actor, [fact.id for fact in facts])
    is_unchanged = [(fact.content, fact.valid_to) for fact in now] == [(fact.content, None) for fact in facts]
    return surviving == len(message_ids) and is_unchanged


def past_facts(conn: Connection, actor: Actor, shown: Shown) -> list[PastFact]:
    """What must not come back: everything retracted, and what the shown facts superseded."""
    values = {"actor": actor.key, "shown": [fact.id for fact in shown.facts.values()]}
    return [PastFact(**row) for row in conn.execute(_PAST, values)]


def save(conn: Connection, actor: Actor, portion: Portion, shown: Shown, findings: Findings) -> None:
    new, repeats = _without_repeats(conn, actor, findings.facts)
    memories.add(conn, actor, [_memory(portion, fact, _lenders(conn, actor, shown, fact)) for fact in new])
    for fact_id, message_id in (*findings.confirmations, *repeats):
        fact_rows.confirm(conn, actor, fact_id, message_id)
    for fact in new:
        if fact.supersedes:
            timeline.place(conn, actor, fact)


def _without_repeats(
    conn: Connection, actor: Actor, facts: Sequence[Fact]
) -> tuple[list[Fact], list[tuple[UUID, UUID]]]:
    """The facts that need a row, and pairs of a fact and a message that only says it again."""
    new, repeats = [], []
    twins_in_reply: dict[str, dict[str, Any]] = {}
    merged: dict[UUID, UUID] = {}
    for fact in facts:
        rivals = {merged.get(rival, rival) for rival in fact.supersedes}
        values = {"actor": actor.key, "text": Json(fact.text), "message": fact.said_in.message_id}
        twin = twins_in_reply.get(fact.text) or conn.execute(_TWIN, values).fetchone()
        if twin and (twin["seen"] or rivals <= {twin["id"]}):
            repeats.append((twin["id"], fact.said_in.message_id))
            merged[fact.id] = twin["id"]
        else:
            # A repeat that ends other facts takes its twin's place, so that an undo can take it back.
            new.append(replace(fact, supersedes=list(rivals | {twin["id"]} if twin else rivals)))
            twins_in_reply[fact.text] = {"id": fact.id, "seen": False}
    return new, repeats


def _memory(portion: Portion, fact: Fact, lenders: set[UUID]) -> memories.NewMemory:
    return memories.NewMemory(
        id=fact.id,
        event_id=portion.event_id,
        kind="fact",
        content=fact.text,
        source_message_ids=list(fact.source_ids),
        confirmed_by=list(fact.echo_ids),
        context_ids=list((fact.context_ids | lenders) - fact.source_ids),
        session_id=portion.session_id,
        agent_id=portion.agent_id,
        occurred_at=fact.valid_from,
        valid_from=fact.valid_from,
        utc_offset=utc_offset_of(fact.valid_from),
    )


def _lenders(conn: Connection, actor: Actor, shown: Shown, fact: Fact) -> set[UUID]:
    if not fact.borrowed_names:
        return set()
    behind_facts = (message_id for known in shown.facts.values() for message_id in known.source_message_ids)
    values = {
        "actor": actor.key,
        "names": list(fact.borrowed_names),
        "messages": [*(piece.message_id for piece in shown.messages.values()), *behind_facts],
        "ids": [known.id for known in shown.facts.values()],
    }
    return {row["message_id"] for row in conn.execute(_LENDERS, values)}
