"""The conversation before this one, for a user who wants to go on from there."""

from dataclasses import replace
from uuid import UUID

from backstory.db.lookups import ACTOR
from backstory.db.trips import Trips, ask
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.namespaces.actors import Actor
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt
from backstory.summaries.models import Handoff
from backstory.text.clipping import clip_middle

_TURNS = 20
_TURN_CHARS = 600
_NOTES_CHARS = 2000

_NEWEST_ELSEWHERE = f"""
SELECT {excerpts.COLUMNS}, m.content FROM backstory.memories m
WHERE actor_key = {ACTOR} AND kind = 'turn' AND role <> 'tool'
  AND coalesce(session_id <> %(current)s, true) AND {{conditions}}
ORDER BY occurred_at DESC, number DESC LIMIT {_TURNS}
"""
_HANDOFF = """
SELECT s.key, s.agent_id, h.body
FROM backstory.sessions s JOIN backstory.handoffs h ON h.session_key = s.key
WHERE s.actor_key = %(actor)s AND s.session_id = %(session_id)s
"""


def last_session(actor: Actor, narrowing: Narrowing, current: str | None) -> Trips[list[Excerpt]]:
    """The last session's handoff notes, its turns from newest to oldest, and its summary if turns are left out."""
    conditions, values = reading.conditions(narrowing)
    query = _NEWEST_ELSEWHERE.format(conditions=" AND ".join(conditions) or "true")
    rows = yield from ask(query, values | {"actor": actor.key, "current": current})
    rows = [row for row in rows if row["session_id"] == rows[0]["session_id"]]
    whole = (Excerpt.of(row, row["content"], None, "last_session") for row in rows)
    turns = [replace(turn, text=clip_middle(turn.text, _TURN_CHARS)) for turn in whole]
    # A handoff draws on the whole session, and a filter may allow only part of it.
    if not rows or rows[0]["session_id"] is None or narrowing.filter:
        return turns
    found = yield from ask(_HANDOFF, {"actor": actor.key, "session_id": rows[0]["session_id"]})
    if not (found and narrowing.agent_id in (None, found[0]["agent_id"])):
        return turns
    handoff = Handoff(**found[0]["body"])
    has_summary = handoff.message_count > len(turns)
    parts = {"summary": handoff.summary if has_summary else None, "notes": handoff.notes}
    (occurred_at, number), said_on = turns[0].said, turns[0].said_on
    handed = [
        Excerpt(UUID(int=n), (occurred_at, number + n), said_on, role, None, clip_middle(text, _NOTES_CHARS), None)
        for n, (role, text) in enumerate(parts.items(), 1)
        if text
    ]
    return [*(replace(one, handoff_of=found[0]["key"], reason="last_session") for one in reversed(handed)), *turns]
