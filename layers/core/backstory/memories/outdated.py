"""A statement is outdated while it backs a fact that has ended. A turn's flag `outdated` says only that it has one."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from backstory.changes import recording
from backstory.db.connection import Connection, Row
from backstory.db.lookups import has_id, lookup
from backstory.index import announcing
from backstory.namespaces.actors import Actor
from backstory.text import claims, clauses, editing, words
from backstory.text.words import Span


def facts_behind(memory_id: str) -> str:
    """FROM items that give, as `f`, every memory that shares a source message with this one."""
    return f"""
    {lookup("memory_sources", f"memory_id = {memory_id}")} AS own,
    {lookup("memory_sources", "message_id = own.message_id")} AS citing,
    {lookup("memories", "id = citing.memory_id")} AS f
    """


# A SQL column of the memory `m`, which `endings` reads.
ENDED_FACTS = f"""
CASE WHEN m.outdated THEN ARRAY(
    SELECT json_build_object('id', f.id, 'content', f.content, 'quote', citing.quote, 'at', f.valid_to,
                             'is_wrong', f.retracted_at IS NOT NULL)
    FROM {facts_behind("m.id")} WHERE f.valid_to IS NOT NULL) END AS ended_facts
"""

_TURNS_BESIDE = f"""
SELECT DISTINCT f.id FROM unnest(%(ids)b::uuid[]) AS changed (id), {facts_behind("changed.id")} WHERE f.kind = 'turn'
"""
_REFRESH = f"""
UPDATE backstory.memories t SET outdated = NOT outdated
WHERE {has_id("memories")} AND outdated <> EXISTS (SELECT FROM {facts_behind("t.id")} WHERE f.valid_to IS NOT NULL)
RETURNING id, outdated, {announcing.is_standing("t.id")} AS is_standing
"""
_MARK = f"UPDATE backstory.memories SET outdated = true WHERE {has_id('memories')}"


@dataclass(frozen=True)
class Ending:
    fact_id: UUID
    fact: str
    at: datetime
    is_wrong: bool
    """True if a person retracted or corrected the fact."""
    spans: list[Span]


def endings(text: str, ended_facts: list[Row] | None, *, is_whole: bool) -> list[Ending]:
    """The ended facts of a turn that this part of its text states, with their places."""
    if not ended_facts:
        return []
    places = {span: text[span[0] : span[1]] for span in clauses.spans(text)}
    found = {}
    for fact in ended_facts:
        # A fact with no stored quotation is located by the words that it shares with a clause.
        stated = fact["quote"] or clauses.stating(fact["content"], list(places.values()), "english")
        # A stored quotation may span several clauses, since an earlier release cut them at fewer places.
        wanted = {words.spelling(clause) for quote in stated for clause in clauses.split(quote)}
        spans = [span for span in places if words.spelling(places[span]) in wanted or (is_whole and not stated)]
        if spans:
            at = datetime.fromisoformat(fact["at"])
            found[fact["id"]] = Ending(UUID(fact["id"]), fact["content"], at, fact["is_wrong"], spans)
    return sorted(found.values(), key=lambda ending: (ending.at, ending.spans))


def without_wrong(text: str, ended: list[Ending]) -> str:
    """The text without the words behind facts that a person has retracted or corrected."""
    wrong = [claims.spans_stating(one.fact, text, span) for one in ended if one.is_wrong for span in one.spans]
    return editing.cut(text, [span for spans in wrong for span in spans]) if wrong else text


def turns_of(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> list[UUID]:
    return [turn["id"] for turn in conn.execute(_TURNS_BESIDE, {"actor": actor.key, "ids": list(memory_ids)})]


def refresh(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> None:
    """Update the flag on these memories' turns. Call this when a fact ends or revives, or a turn follows its facts."""
    if memory_ids:
        changed = conn.execute(_REFRESH, {"actor": actor.key, "ids": turns_of(conn, actor, memory_ids)}).fetchall()
        for turn in (
            turn for turn in changed if turn["is_standing"] and actor.namespace.config.standing == "statements"
        ):
            type: recording.ChangeType = "statement.ended" if turn["outdated"] else "statement.revived"
            recording.record(conn, actor.key, type, memory_ids=[turn["id"]])


def restore(conn: Connection, actor: Actor, turn_ids: Collection[UUID]) -> None:
    """Set the flag from an export. It cannot be derived, since the retracted fact behind it may have been erased."""
    if turn_ids:
        conn.execute(_MARK, {"actor": actor.key, "ids": list(turn_ids)})
