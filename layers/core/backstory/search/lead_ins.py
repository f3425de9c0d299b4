"""What came just before an excerpt that cannot be understood alone."""

from collections.abc import Callable
from dataclasses import replace

from backstory.db.connection import Row, connection
from backstory.db.lookups import ACTOR, lookup
from backstory.index.layout import passage_bits
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt

# The passage before each one, in the same turn or the one before.
_BEFORE = f"""
SELECT later, p.address, {excerpts.COLUMNS}, coalesce(p.excerpt, m.content) AS text, p.excerpt IS NULL AS is_whole
FROM unnest(%(addresses)s::bigint[]) AS later, LATERAL (
    SELECT * FROM backstory.passages
    WHERE actor_key = {ACTOR} AND generation = %(generation)s
      AND address < later AND address >= (later >> %(bits)s) - 1 << %(bits)s
    ORDER BY address DESC LIMIT 1) AS p, {lookup("memories", "id = p.memory_id")} AS m
WHERE {{conditions}}
"""


def with_lead_ins(
    index: Row, narrowing: Narrowing, chosen: list[tuple[Excerpt, Row]], needs_one: Callable[[Excerpt], bool]
) -> list[Excerpt]:
    """Each excerpt comes with its passage's row. `index` has the `actor`, `generation` and `version`."""
    bits = passage_bits(index["version"])
    # A whole turn is led into from before its first passage.
    starts = {n: one.place or row["address"] >> bits << bits for n, (one, row) in enumerate(chosen) if needs_one(one)}
    led = [excerpt for excerpt, _ in chosen]
    if not starts:
        return led
    conditions, values = reading.conditions(narrowing)
    values |= index | {"addresses": list(starts.values()), "bits": bits}
    rows = connection().execute(_BEFORE.format(conditions=" AND ".join(conditions) or "true"), values)
    before = {row["later"]: row for row in rows}
    for n, start in starts.items():
        if (earlier := before.get(start)) and earlier["session_id"] == chosen[n][1]["session_id"]:
            led[n] = replace(led[n], lead_in=Excerpt.of_passage(earlier, "leads_in").ending())
    return led
