"""Which facts are worth a place in a prompt. One that has ended is offered too, with its end."""

from dataclasses import replace
from uuid import UUID

from backstory.db.lookups import ACTOR, by_ids
from backstory.db.trips import Trips, ask
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt
from backstory.search.relevant import match_by_chance
from backstory.search.shortlist import Shortlist

_LEAST_MATCH = 0.25

# "The dose was doubled" means little without the fact that it ended.
_WITH_PREDECESSORS = f"""
SELECT {excerpts.COLUMNS}, m.content
FROM {by_ids("memories")} AS chosen, LATERAL (
    SELECT chosen.*
    UNION ALL
    (SELECT * FROM backstory.memories WHERE actor_key = {ACTOR} AND superseded_by = chosen.id AND retracted_at IS NULL
     ORDER BY valid_to DESC LIMIT 1)) AS m
WHERE m.retracted_at IS NULL AND {{conditions}}
"""


def relevant_facts(found: Shortlist, narrowing: Narrowing, limit: int, least_match: float = 0) -> Trips[list[Excerpt]]:
    """Best first, and then those that they replaced."""
    least_match = max(least_match, _LEAST_MATCH, match_by_chance(found.index.fact_passages))
    ids = found.candidates.memory_ids
    positions = [position for position in found.best_passages if found.matches[position] >= least_match][:limit]
    scores = {UUID(bytes=ids[position]): found.scores[position] for position in positions}
    if not scores:
        return []
    conditions, values = reading.conditions(narrowing, for_a_few=True)
    query = _WITH_PREDECESSORS.format(conditions=" AND ".join(conditions) or "true")
    loaded = yield from ask(query, values | found.index.parameters | {"ids": list(scores)})
    facts = {row["id"]: row for row in sorted(loaded, key=lambda row: -scores.get(row["id"], -1))}
    return [
        replace(
            Excerpt.of(row, row["content"], None, "matches" if fact_id in scores else "replaced"),
            score=scores.get(fact_id),
        )
        for fact_id, row in facts.items()
    ]
