"""What came just before an excerpt that cannot be understood alone."""

from collections.abc import Callable
from dataclasses import replace

from backstory.db.batches import array_text
from backstory.db.connection import Row
from backstory.db.lookups import ACTOR, lookup
from backstory.db.trips import Trips, ask
from backstory.index.layout import passage_bits
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt

# The passage before each one, in the same turn or the one before.
_BEFORE = f"""
SELECT later, p.address, {excerpts.COLUMNS}, coalesce(p.excerpt, m.content) AS text, p.excerpt IS NULL AS is_whole
FROM unnest((SELECT %(addresses)s::bigint[])) AS later, LATERAL (
    SELECT * FROM backstory.passages
    WHERE actor_key = {ACTOR} AND generation = %(generation)s
      AND address < later AND address >= (later >> %(bits)s) - 1 << %(bits)s
    ORDER BY address DESC LIMIT 1) AS p, {lookup("memories", "id = p.memory_id")} AS m
WHERE {{conditions}}
"""


class LeadIns:
    def __init__(self, bits: int, rows: list[Row]) -> None:
        self._bits, self._before = bits, {row["later"]: row for row in rows}

    def added_to(self, excerpt: Excerpt, row: Row, needs_one: Callable[[str], bool]) -> Excerpt:
        """`row` is that of the excerpt's passage."""
        earlier = self._before.get(excerpt.place or _start_of_turn(row["address"], self._bits))
        if earlier is None or earlier["session_id"] != row["session_id"] or not needs_one(excerpt.text):
            return excerpt
        return replace(excerpt, lead_in=Excerpt.of_passage(earlier, "leads_in").ending())


def read(index: Row, narrowing: Narrowing, passages: list[int], turns: list[int]) -> Trips[LeadIns]:
    """For some passages, and for the whole turns of others. `index` has the `actor`, `generation` and `version`."""
    bits = passage_bits(index["version"])
    starts = {*passages, *(_start_of_turn(address, bits) for address in turns)}
    if not starts:
        return LeadIns(bits, [])
    conditions, values = reading.conditions(narrowing, for_a_few=True)
    values |= index | {"addresses": array_text(starts), "bits": bits}
    return LeadIns(bits, (yield from ask(_BEFORE.format(conditions=" AND ".join(conditions) or "true"), values)))


def _start_of_turn(address: int, bits: int) -> int:
    return address >> bits << bits
