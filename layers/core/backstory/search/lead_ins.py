"""What an excerpt cannot be understood without: its frame, or else what came just before it."""

from collections.abc import Iterable
from dataclasses import replace

from backstory.db.batches import array_text
from backstory.db.connection import Row
from backstory.db.lookups import ACTOR, lookup, passages_of
from backstory.db.trips import Trips, ask
from backstory.index import passage_text
from backstory.index.layout import passage_bits
from backstory.index.traits import Trait
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt

_IN_INDEX = f"backstory.passages WHERE actor_key = {ACTOR} AND generation = %(generation)s"
# The frame of each passage, or the passage before it, in the same turn or the one before.
_BEFORE = f"""
SELECT later, p.address, own.frame IS NOT NULL AS is_frame, {excerpts.COLUMNS}, {passage_text.COLUMNS}
FROM unnest((SELECT %(addresses)s::bigint[])) AS later,
     {lookup("passages", "generation = %(generation)s AND address = later", "frame, memory_id")} AS own, LATERAL (
    (SELECT * FROM {passages_of("own.memory_id")} AS of_turn
     WHERE own.frame IS NOT NULL ORDER BY address OFFSET own.frame LIMIT 1)
    UNION ALL
    (SELECT * FROM {_IN_INDEX} AND own.frame IS NULL
       AND address < later AND address >= (later >> %(bits)s) - 1 << %(bits)s
     ORDER BY address DESC LIMIT 1)) AS p, {lookup("memories", "id = p.memory_id")} AS m
WHERE {{conditions}}
"""


class LeadIns:
    def __init__(self, bits: int, rows: list[Row]) -> None:
        self._bits, self._before = bits, {row["later"]: row for row in rows}

    def added_to(self, excerpt: Excerpt, row: Row) -> Excerpt:
        """`row` is that of the excerpt's passage."""
        earlier = self._before.get(excerpt.place or _start_of_turn(row["address"], self._bits))
        needs_one = row["traits"] & (Trait.LEANS if excerpt.place else Trait.TURN_LEANS)
        if earlier is None or earlier["session_id"] != row["session_id"] or not needs_one:
            return excerpt
        lead_in = Excerpt.of_passage(earlier, "leads_in")
        return replace(excerpt, lead_in=lead_in.clipped() if earlier["is_frame"] else lead_in.ending())


def read(index: Row, narrowing: Narrowing, passages: Iterable[tuple[int, int]]) -> Trips[LeadIns]:
    """For passages' addresses and traits, and their turns. `index` has the `actor`, `generation` and `version`."""
    bits, starts = passage_bits(index["version"]), set()
    for address, traits in passages:
        if traits & Trait.LEANS:
            starts.add(address)
        if traits & Trait.TURN_LEANS:
            starts.add(_start_of_turn(address, bits))
    if not starts:
        return LeadIns(bits, [])
    conditions, values = reading.conditions(narrowing, for_a_few=True)
    values |= index | {"addresses": array_text(starts), "bits": bits}
    return LeadIns(bits, (yield from ask(_BEFORE.format(conditions=" AND ".join(conditions) or "true"), values)))


def _start_of_turn(address: int, bits: int) -> int:
    return address >> bits << bits
