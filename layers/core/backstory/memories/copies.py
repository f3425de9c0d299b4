"""Finds a retracted statement in its speaker's other turns (copies) and in the assistant's turns (echoes)."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from backstory.db.connection import Connection, Row
from backstory.db.lookups import ACTOR, by_ids, lookup
from backstory.history import replies
from backstory.memories import corrections
from backstory.memories.corrections import MAX_TURN_CHARS, Correction, Owner, Retraction
from backstory.memories.models import turn_memory_id
from backstory.namespaces.actors import Actor
from backstory.text import claims, clauses, editing, sentences, words
from backstory.text.claims import Claim
from backstory.text.words import Span
from backstory.turns.shape import memorable_text

# Each new turn is checked against the retractions of this many turns, newest first.
_WATCHED_TURNS = 50

_COLUMNS = "m.id, m.role, m.name, m.content, m.created_at"
_ALL_TURNS = f"SELECT {_COLUMNS} FROM backstory.memories m WHERE actor_key = {ACTOR} AND kind = 'turn'"
_TURNS = f"SELECT {_COLUMNS} FROM {by_ids('memories')} AS m"
_WATCHED = f"""
SELECT c.message_id, c.claims, c.content IS NULL AS is_uncut, m.role, m.name
FROM {lookup("corrections", "claims IS NOT NULL")} AS c, {lookup("memories", "id = c.memory_id")} AS m
ORDER BY m.number DESC LIMIT {_WATCHED_TURNS}
"""


@dataclass(frozen=True)
class Source:
    """Statements that were retracted, and who said them in which messages."""

    message_ids: Sequence[UUID]
    role: str
    name: str | None
    claims: Sequence[Claim]


@dataclass(frozen=True)
class Found:
    turn: Row
    spans: list[Span]
    claims: list[Claim]


def everywhere(conn: Connection, actor: Actor, source: Source, *, with_echoes: bool) -> dict[Owner, Found]:
    """Find the source's claims in all of the actor's other turns."""
    if not source.claims:
        return {}
    own_ids, likely = set(map(turn_memory_id, source.message_ids)), []
    for turn in conn.cursor().stream(_ALL_TURNS, {"actor": actor.key}, size=500):
        if turn["id"] not in own_ids and len(turn["content"]) <= MAX_TURN_CHARS and _may_hold(turn, source):
            likely.append(turn)
    found = _copies(conn, actor, source, likely)
    if with_echoes:
        answering = _answering(conn, actor, source, found) - own_ids
        others = [turn for turn in likely if turn["id"] not in answering]
        found |= _echoes(conn, actor, source, [*others, *_load(conn, actor, answering)], answering)
    return found


def cut(conn: Connection, actor: Actor, found: dict[Owner, Found]) -> dict[Owner, Correction]:
    """Corrections that cut the found spans out of their turns. The caller saves them."""
    changed = corrections.load(conn, actor, found)
    for owner, place in found.items():
        reword(changed[owner], place.turn["content"], editing.cut(place.turn["content"], place.spans))
    return changed


def reword(correction: Correction, old: str, new: str) -> None:
    """Set a turn's new text. A mark on words that changed moves to the most similar new sentence, or is dropped."""
    correction.content, correction.retracted_at = new, None if new else datetime.now(UTC)
    before, spelt = set(sentences.split(old)), words.spelling(new)
    added = [one for one in sentences.split(new) if one not in before and len(one) <= corrections.MAX_QUOTE_CHARS]
    for mark in list(correction.marks):
        if mark.quote and words.spelling(mark.quote) not in spelt:
            if added:
                mark.quote = max(added, key=lambda sentence: claims.likeness(mark.quote or "", sentence))
            else:
                correction.marks.remove(mark)


def check_new_turns(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> None:
    """Apply earlier retractions to new turns. A retraction ends when the user says the same thing again after it."""
    watched = conn.execute(_WATCHED, {"actor": actor.key}).fetchall() if memory_ids else []
    new = _load(conn, actor, memory_ids) if watched else []
    for row in watched:
        owner = Owner.of_turn(row["message_id"])
        for retraction in (Retraction.model_validate(stored, strict=False) for stored in row["claims"]):
            claim = Claim(retraction.said, retraction.kept.split())
            source = Source([row["message_id"]], row["role"], row["name"], [claim])
            # An edit may have stored the source turn again. If only its fact was retracted, it still has the wrong
            # words.
            turns = [
                turn for turn in new if _may_hold(turn, source) and (turn["id"] != owner.memory_id or row["is_uncut"])
            ]
            found = _copies(conn, actor, source, turns)
            again = [one.turn["created_at"] for each, one in found.items() if source.role == "user" and each != owner]
            ended_at = min((moment for moment in again if moment > retraction.at), default=None)
            if turns:
                found |= _echoes(conn, actor, source, turns, _answering(conn, actor, source, found))
            covered = {each: one for each, one in found.items() if not ended_at or one.turn["created_at"] < ended_at}
            if covered:
                corrections.save(conn, actor, cut(conn, actor, covered))
                new = _load(conn, actor, memory_ids)
            if ended_at:
                own = corrections.load(conn, actor, [owner])
                own[owner].claims.remove(retraction)
                corrections.put(conn, actor, own)


def _load(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> list[Row]:
    turns = conn.execute(_TURNS, {"actor": actor.key, "ids": list(memory_ids)})
    return [turn for turn in turns if len(turn["content"]) <= MAX_TURN_CHARS]


def _answering(conn: Connection, actor: Actor, source: Source, its_copies: Iterable[Owner]) -> set[UUID]:
    said_in = [*source.message_ids, *(owner.message_id for owner in its_copies if owner.message_id)]
    return set(map(turn_memory_id, replies.to(conn, actor, said_in)))


def _may_hold(turn: Row, source: Source) -> bool:
    folded = claims.folded(turn["content"])
    return any(claim.may_be_in(folded) for claim in source.claims)


def _copies(conn: Connection, actor: Actor, source: Source, turns: Iterable[Row]) -> dict[Owner, Found]:
    found = []
    for turn in (turn for turn in turns if (turn["role"], turn["name"]) == (source.role, source.name)):
        text = turn["content"]
        hits = [
            ((start + span[0], start + span[1]), claim)
            for start, stop in clauses.spans(text)
            for claim in source.claims
            if (span := claim.copy_in(text[start:stop]))
        ]
        found.append((turn, hits))
    return _by_owner(conn, actor, found)


def _echoes(
    conn: Connection, actor: Actor, source: Source, turns: Iterable[Row], answering: set[UUID]
) -> dict[Owner, Found]:
    """The assistant's turns that echo the claims. `answering` are the direct replies, which need a looser match."""
    hits = []
    for turn in (turn for turn in turns if turn["role"] == "assistant"):
        text, in_reply = turn["content"], turn["id"] in answering
        pairs = ((span, claim) for span in clauses.spans(text) for claim in source.claims)
        hits.append((turn, [pair for pair in pairs if pair[1].is_echoed_by(text[slice(*pair[0])], in_reply=in_reply)]))
    found = _by_owner(conn, actor, hits)
    later = {owner.message_id: owner for owner in found if owner.message_id and owner.memory_id not in answering}
    for asked in replies.questions_of(conn, actor, later):
        text, owner = memorable_text(asked["body"])[:MAX_TURN_CHARS], later[asked["id"]]
        if all(claim.is_restated_by(text) for claim in set(found[owner].claims)):
            del found[owner]
    return found


def _by_owner(conn: Connection, actor: Actor, found: list[tuple[Row, list[tuple[Span, Claim]]]]) -> dict[Owner, Found]:
    by_id = {turn["id"]: Found(turn, [s for s, _ in hits], [c for _, c in hits]) for turn, hits in found if hits}
    return {owner: by_id[owner.memory_id] for owner in corrections.owners(conn, actor, by_id)} if by_id else {}
