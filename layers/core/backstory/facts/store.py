"""Saving what a model found. The caller holds the actor's lock, and all of it is one transaction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from psycopg.types.json import Json

from backstory.base.fields import utc_offset_of
from backstory.db.connection import Connection, Row, one
from backstory.db.lookups import by_ids, lookup
from backstory.facts import timeline
from backstory.facts.evidence import Quotation, details_in
from backstory.facts.grounding import Fact, Findings
from backstory.facts.prompt import Shown
from backstory.history import events
from backstory.memories import corrections, fact_rows, reading
from backstory.memories import store as memories
from backstory.namespaces.actors import Actor
from backstory.text.distinctive import distinctive_terms

_SURVIVING_MESSAGES = "SELECT count(*) FROM backstory.messages WHERE actor_key = %s AND id = ANY(%s) AND NOT erased"

_RETRACTED = """
SELECT content, retracted_at,
       ARRAY(SELECT message_id FROM backstory.memory_sources
             WHERE actor_key = f.actor_key AND memory_id = f.id) AS source_message_ids
FROM backstory.memories f WHERE actor_key = %s AND retracted_at IS NOT NULL
"""

# A stored fact with the same sentence, which is either current or has come from this very message before.
_DUPLICATE = """
SELECT id, seen FROM (
    SELECT id, valid_to IS NULL AND coalesce(lapses_at > %(said_at)s, true) AS holds,
           EXISTS (SELECT FROM backstory.memory_sources s
                   WHERE s.actor_key = f.actor_key AND s.memory_id = f.id
                     AND s.message_id = %(message)s AND s.message_id <> ALL(f.confirmed_by)) AS seen
    FROM backstory.memories f
    WHERE actor_key = %(actor)s AND kind = 'fact'
      AND rtrim(lower(content::text), '."') = rtrim(lower(%(text)s::text), '."')
) AS duplicates
WHERE holds OR seen
ORDER BY seen DESC
LIMIT 1
"""

# For each term, the first message that holds it, among those that were shown or that stand behind a shown fact.
_CONTEXT_MESSAGES = f"""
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


def inputs_are_unchanged(conn: Connection, actor: Actor, shown: Shown) -> bool:
    """False if anything that the model saw has since been erased, undone or corrected."""
    message_ids = list({piece.message_id for piece in shown.messages.values()})
    facts = list(shown.facts.values())
    surviving = one(conn.execute(_SURVIVING_MESSAGES, [actor.key, message_ids]))["count"]
    now = reading.load(conn, actor, [fact.id for fact in facts])
    is_unchanged = [(fact.content, fact.valid_to) for fact in now] == [(fact.content, None) for fact in facts]
    versions = {corrections.Owner.of_turn(piece.message_id): piece.version for piece in shown.messages.values()}
    is_uncorrected = all(
        now.version == versions[owner] for owner, now in corrections.load(conn, actor, versions).items()
    )
    return surviving == len(message_ids) and is_unchanged and is_uncorrected


def save(conn: Connection, actor: Actor, shown: Shown, findings: Findings) -> None:
    retracted = conn.execute(_RETRACTED, [actor.key]).fetchall() if findings.facts else []
    accepted = []
    for fact in findings.facts:
        if any(_brings_back(fact, wrong, actor.namespace.config.language) for wrong in retracted):
            findings.dropped[fact.said_in.event_id]["retracted"] += 1
        else:
            accepted.append(fact)
    new, repeats, merged = _without_repeats(conn, actor, accepted)
    memories.add(conn, actor, [_memory(fact, _context_messages(conn, actor, shown, fact)) for fact in new])
    refused = {fact.id for fact in findings.facts} - {fact.id for fact in accepted}
    for fact_id, said in (*findings.confirmations, *repeats):
        if fact_id not in refused:
            fact_rows.confirm(conn, actor, merged.get(fact_id, fact_id), said.piece.message_id, said.clauses)
    for fact in new:
        if fact.supersedes:
            timeline.place(conn, actor, fact)
    for event_id, reasons in findings.dropped.items():
        events.count_dropped(conn, actor, event_id, reasons)


def _brings_back(fact: Fact, wrong: Row, language: str) -> bool:
    """Whether a new fact repeats a retracted one. Only a message that came after the retraction may do that."""
    if fact.said_in.arrived_at > wrong["retracted_at"]:
        return False
    new, old = distinctive_terms(fact.content, language), distinctive_terms(wrong["content"], language)
    likeness = len(new & old) / max(len(new | old), 1)
    if fact.said_in.message_id in wrong["source_message_ids"]:
        return likeness > 0
    # Much the same words with another name, code or number are about something else.
    named, was_named = details_in(fact.content), details_in(wrong["content"])
    return likeness >= 0.5 and (named <= was_named or was_named <= named)


def _without_repeats(
    conn: Connection, actor: Actor, facts: Sequence[Fact]
) -> tuple[list[Fact], list[tuple[UUID, Quotation]], dict[UUID, UUID]]:
    """The facts that need a row, those that repeat a stored fact, and the stored fact's id for each repeat."""
    new, repeats = [], []
    in_reply: dict[str, dict[str, Any]] = {}
    merged: dict[UUID, UUID] = {}
    for fact in facts:
        ended = {merged.get(old, old) for old in fact.supersedes}
        said = {"message": fact.said_in.message_id, "said_at": fact.said_in.occurred_at}
        values = said | {"actor": actor.key, "text": Json(fact.content)}
        duplicate = in_reply.get(fact.content) or conn.execute(_DUPLICATE, values).fetchone()
        if duplicate and (duplicate["seen"] or ended <= {duplicate["id"]}):
            repeats.append((duplicate["id"], fact.quotation))
            merged[fact.id] = duplicate["id"]
        else:
            # A repeat that ends other facts is stored anew in its duplicate's place, so that an undo can take it back.
            new.append(replace(fact, supersedes=list(ended | {duplicate["id"]} if duplicate else ended)))
            in_reply[fact.content] = {"id": fact.id, "seen": False}
    return new, repeats, merged


def _memory(fact: Fact, context_ids: set[UUID]) -> memories.NewMemory:
    said_in, dates = fact.said_in, fact.dates
    return memories.NewMemory(
        id=fact.id,
        event_id=said_in.event_id,
        kind="fact",
        role=fact.role,
        content=fact.content,
        category=fact.category,
        source_message_ids=[said_in.message_id],
        quotes={said_in.message_id: fact.quotation.clauses},
        context_ids=list((fact.context_ids | context_ids) - {said_in.message_id}),
        session_id=said_in.session_id,
        agent_id=said_in.agent_id,
        occurred_at=dates.valid_from,
        valid_from=dates.valid_from,
        utc_offset=utc_offset_of(dates.valid_from),
        date_precision=dates.precision,
        lapses_at=dates.lapses_at,
    )


def _context_messages(conn: Connection, actor: Actor, shown: Shown, fact: Fact) -> set[UUID]:
    if not fact.borrowed_terms:
        return set()
    behind_facts = (message_id for known in shown.facts.values() for message_id in known.source_message_ids)
    values = {
        "actor": actor.key,
        "names": list(fact.borrowed_terms),
        "messages": [*(piece.message_id for piece in shown.messages.values()), *behind_facts],
        "ids": [known.id for known in shown.facts.values()],
    }
    return {row["message_id"] for row in conn.execute(_CONTEXT_MESSAGES, values)}
