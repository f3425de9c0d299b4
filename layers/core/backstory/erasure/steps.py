"""The steps of each selector, and those that find what is kept beside messages: sessions, summaries and profile."""

from typing import Any
from uuid import UUID

from backstory.erasure import selection, texts
from backstory.erasure.haul import Haul
from backstory.erasure.models import SelectorKind
from backstory.erasure.selection import Batch, Search, Step

# Each of these rows can be tens of kibibytes.
_ROWS = 200

_SESSION_IN_SCOPE = """
(%(session_id)s::text IS NULL OR s.session_id = %(session_id)s)
AND (%(agent_id)s::text IS NULL OR s.agent_id = %(agent_id)s)
"""

# A session stays while it holds another agent's turns.
_SESSIONS = f"""
SELECT s.key, s.session_id,
       %(agent_id)s::text IS NOT NULL AND EXISTS (
           SELECT FROM backstory.messages m,
                LATERAL (SELECT agent_id FROM backstory.events
                         WHERE actor_key = m.actor_key AND id = m.event_id OFFSET 0) AS e
           WHERE m.session_key = s.key AND e.agent_id <> %(agent_id)s) AS shared
FROM backstory.sessions s
WHERE s.actor_key = %(actor)s AND s.session_id > %(after)s AND {_SESSION_IN_SCOPE}
ORDER BY s.session_id
LIMIT {_ROWS}
"""

_ENTRIES_OF_SESSIONS = """
SELECT session_id, key FROM backstory.profile_entries WHERE actor_key = %(actor)s AND session_id = ANY(%(names)s)
"""

_SUMMARIES = f"""
SELECT c.id, c.content
FROM backstory.compactions c JOIN backstory.sessions s ON s.key = c.session_key
WHERE c.actor_key = %(actor)s AND c.id > %(after)s AND {_SESSION_IN_SCOPE}
ORDER BY c.id
LIMIT {_ROWS}
"""

_ROLLED_FORWARD = """
SELECT later.id
FROM backstory.compactions c
JOIN backstory.compactions later
  ON later.session_key = c.session_key AND later.after_seq = c.after_seq AND later.through_seq >= c.through_seq
WHERE c.actor_key = %(actor)s AND c.id = ANY(%(ids)s::uuid[])
"""

_HANDOFFS = f"""
SELECT s.session_id, h.session_key, h.body
FROM backstory.sessions s JOIN backstory.handoffs h ON h.session_key = s.key
WHERE s.actor_key = %(actor)s AND s.session_id > %(after)s AND {_SESSION_IN_SCOPE}
ORDER BY s.session_id
LIMIT {_ROWS}
"""

_PROFILE = f"""
SELECT p.session_id, p.key, p.value
FROM backstory.profile_entries p
LEFT JOIN backstory.sessions s USING (actor_key, session_id)
WHERE p.actor_key = %(actor)s AND (coalesce(p.session_id, ''), p.key) > (%(after_session)s, %(after_key)s)
  AND (%(session_id)s::text IS NULL OR p.session_id = %(session_id)s)
  AND (%(agent_id)s::text IS NULL OR s.agent_id = %(agent_id)s)
ORDER BY coalesce(p.session_id, ''), p.key
LIMIT {_ROWS}
"""


def _sessions(search: Search, after: str | None) -> Batch:
    rows = search.rows(_SESSIONS, after=after or "")
    sessions = {row["key"]: row["session_id"] for row in rows if not row["shared"]}
    # Profile entries can name a session that was never started.
    names = list(sessions.values()) if search.target.agent_id else [search.target.session_id]
    entries = {(row["session_id"], row["key"]) for row in search.rows(_ENTRIES_OF_SESSIONS, names=names)}
    return Haul(sessions=sessions, profile_entries=entries), _last(rows, "session_id")


def _summaries_with_text(search: Search, after: str | None) -> Batch:
    rows = search.rows(_SUMMARIES, after=after or UUID(int=0))
    holding = [row["id"] for row in rows if search.finds(texts.of_value(row["content"]))]
    return Haul(summaries={row["id"] for row in search.rows(_ROLLED_FORWARD, ids=holding)}), _last(rows, "id")


def _handoffs_with_text(search: Search, after: str | None) -> Batch:
    rows = search.rows(_HANDOFFS, after=after or "")
    holding = {row["session_key"] for row in rows if search.finds(texts.of_handoff(row["body"]))}
    return Haul(handoffs=holding), _last(rows, "session_id")


def _profile_with_text(search: Search, after: list[str] | None) -> Batch:
    session_id, key = after or ("", "")
    rows = search.rows(_PROFILE, after_session=session_id, after_key=key)
    holding = [row for row in rows if search.finds(texts.of_value([row["key"], row["value"]]))]
    position = [rows[-1]["session_id"] or "", rows[-1]["key"]] if len(rows) == _ROWS else None
    return Haul(profile_entries={(row["session_id"], row["key"]) for row in holding}), position


def _last(rows: list[selection.Row], column: str) -> Any:
    return rows[-1][column] if len(rows) == _ROWS else None


STEPS: dict[SelectorKind, list[Step]] = {
    "ids": [selection.named_memories],
    "message_ids": [selection.named_messages],
    "event_ids": [selection.events],
    "filter": [selection.events],
    "before": [selection.events],
    "since": [selection.events],
    "contains": [
        selection.facts_with_text,
        selection.events,
        _summaries_with_text,
        _handoffs_with_text,
        _profile_with_text,
    ],
    "all": [selection.events, _sessions],
}


def next_batch(search: Search, step: int, after: Any) -> tuple[Haul, int | None, Any]:
    """A batch, and the step and position to go on from. The step is None after the last batch."""
    steps = STEPS[search.target.selector.kind]
    found, after = steps[step](search, after)
    step += after is None
    return found, step if step < len(steps) else None, after
