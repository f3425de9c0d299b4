"""Which of a query's candidates are worth a place in a prompt, and their text."""

import math
from dataclasses import replace

import numpy as np

from backstory.db.connection import Row, connection
from backstory.db.lookups import ACTOR, lookup
from backstory.index.layout import passage_bits
from backstory.index.traits import Trait
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.search import excerpts
from backstory.search.candidate_sql import CHOSEN_PASSAGES, is_at_most
from backstory.search.excerpts import Excerpt
from backstory.search.shortlist import Shortlist

# A passage whose total is this far behind the best is thousands of times less likely to be what is needed.
_MOST_LAG = 8
_LEAST_OWN_MATCH = 0.03
# The answer to a question about the past is often spread over a turn, so a short turn is quoted whole.
_WHOLE_CHARS_FOR_RECALL, _WHOLE_CHARS_FOR_HELP = 500, 200

_TEXTS = f"""
SELECT p.address, {excerpts.columns()}, coalesce(p.excerpt, m.content) AS text, p.excerpt IS NULL AS is_whole,
       CASE WHEN {is_at_most("m.content", _WHOLE_CHARS_FOR_RECALL)} THEN m.content END AS short_turn,
       m.session_id
FROM {CHOSEN_PASSAGES}
"""

_BEFORE = f"""
SELECT later AS address, p.address AS place, {excerpts.columns()}, coalesce(p.excerpt, m.content) AS text,
       p.excerpt IS NULL AS is_whole, m.session_id
FROM unnest(%(addresses)s::bigint[]) AS later, LATERAL (
    SELECT * FROM backstory.passages
    WHERE actor_key = {ACTOR} AND generation = %(generation)s
      AND address < later AND address >= (later >> %(bits)s) - 1 << %(bits)s
    ORDER BY address DESC LIMIT 1) AS p, {lookup("memories", "id = p.memory_id")} AS m
WHERE NOT m.outdated AND {{conditions}}
"""


def relevant(found: Shortlist, narrowing: Narrowing, limit: int, least_match: float = 0) -> list[Excerpt]:
    """Best first. Nothing, unless something matches better than chance would in a history of this size."""
    if found.matches.max() < max(_match_by_chance(found.index.passages), least_match):
        return []
    rows = list(found.candidates.load(connection(), _TEXTS, _positions(found)[:limit]).values())
    whole_chars = _WHOLE_CHARS_FOR_HELP if found.intent.wants_help > 0.5 else _WHOLE_CHARS_FOR_RECALL
    chosen = [_excerpt(row, whole_chars) for row in rows]
    # A whole turn is led into from before its first passage.
    bits = passage_bits(found.index.version)
    starts = [excerpt.place or row["address"] >> bits << bits for excerpt, row in zip(chosen, rows, strict=True)]
    before = _before(found, narrowing, [s for s, excerpt in zip(starts, chosen, strict=True) if excerpt.needs_lead_in])
    for position, (row, start) in enumerate(zip(rows, starts, strict=True)):
        if chosen[position].needs_lead_in and (earlier := before.get(start)) and earlier["session_id"] == row["session_id"]:
            lead_in = Excerpt.of(earlier, earlier["text"], None if earlier["is_whole"] else earlier["place"])
            chosen[position] = replace(chosen[position], lead_in=lead_in.ending())
    return _without_repeats(chosen)


def _match_by_chance(passages: int) -> float:
    """The more that has been said, the nearer the nearest passage is to any question. Fitted to unanswerable ones."""
    return min(0.03 + 0.065 * math.log(passages), 0.6)


def _positions(found: Shortlist) -> list[int]:
    passages, totals = found.candidates.passages, found.totals
    answers_a_match = found.features["meaning_of_question"] + found.features["keywords_nearby"] > 0
    bears_on_help = (passages["traits"] & Trait.LASTING > 0) & (found.intent.wants_help > 0.5)
    worthy = (found.matches >= _LEAST_OWN_MATCH) | answers_a_match | bears_on_help
    worthy &= np.isin(passages["memory_id"], passages["memory_id"][found.best_passages]) & ~passages["outdated"]
    worthy &= totals >= totals.max() - _MOST_LAG
    return [position for position in np.argsort(-totals, kind="stable").tolist() if worthy[position]]


def _excerpt(row: Row, whole_chars: int) -> Excerpt:
    if row["short_turn"] and len(row["short_turn"]) <= whole_chars:
        return Excerpt.of(row, row["short_turn"], None)
    return Excerpt.of(row, row["text"], None if row["is_whole"] else row["address"])


def _before(found: Shortlist, narrowing: Narrowing, addresses: list[int]) -> dict[int, Row]:
    """The passage before each of these, in the same turn or the one before."""
    if not addresses:
        return {}
    conditions, values = reading.conditions(narrowing)
    values |= found.index.parameters | {"addresses": addresses, "bits": passage_bits(found.index.version)}
    rows = connection().execute(_BEFORE.format(conditions=" AND ".join(conditions) or "true"), values)
    return {row["address"]: row for row in rows}


def _without_repeats(best_first: list[Excerpt]) -> list[Excerpt]:
    """Of the times that a speaker said the same thing, the latest, in the place of the best."""
    latest: dict[object, Excerpt] = {}
    for excerpt in best_first:
        # "Yes" says something new after each question.
        saying = (excerpt.saying, excerpt.lead_in and excerpt.lead_in.saying)
        if saying not in latest or excerpt.said > latest[saying].said:
            latest[saying] = excerpt
    return list(latest.values())
