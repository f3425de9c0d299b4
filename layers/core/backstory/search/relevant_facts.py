"""Which facts are worth a place in a prompt. One that has ended is offered too, with its end."""

from dataclasses import replace
from uuid import UUID

from backstory.db.lookups import ACTOR, by_ids
from backstory.db.trips import Trips, ask
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt
from backstory.search.relevant import worth_reading, worths
from backstory.search.shortlist import Shortlist

_LEAST_SCORE = 0.25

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


def relevant_facts(found: Shortlist, narrowing: Narrowing, room: int) -> Trips[list[Excerpt]]:
    """The facts that match, best first, and then the facts that they replaced."""
    ids, worthy = found.candidates.memory_ids, set(worth_reading(found, worths(found), room))
    # The standing picture has the facts that bear on a request without matching it.
    positions = [n for n in found.best_passages if n in worthy and found.scores[n] >= _LEAST_SCORE]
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
