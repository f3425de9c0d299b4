"""The statements that people have put in the standing picture, or taken out of it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from uuid import UUID

from backstory.db.connection import Row
from backstory.db.lookups import lookup
from backstory.db.trips import Trips, ask
from backstory.memories import reading
from backstory.memories.models import Narrowing
from backstory.namespaces.actors import Actor
from backstory.search import excerpts
from backstory.search.excerpts import Excerpt
from backstory.text import claims, editing, sentences, words

_MARKED = f"""
SELECT c.marks, {excerpts.COLUMNS}, CASE m.kind WHEN 'fact' THEN m.content END AS fact
FROM {lookup("corrections", "marks IS NOT NULL")} AS c, {lookup("memories", "id = c.memory_id")} AS m
WHERE {reading.CURRENT} AND {{conditions}}
ORDER BY m.occurred_at DESC, m.number DESC
"""
_SAME_STATEMENT = 0.5


class Marks:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self._quotes: defaultdict[UUID, list[str | None]] = defaultdict(list)
        for row in rows:
            self._quotes[row["id"]] += [mark["quote"] for mark in row["marks"]]

    def pinned(self, without_memory_ids: Collection[UUID]) -> list[tuple[Excerpt, str | None]]:
        """The pinned statements, newest first, each with its session's id."""
        found = []
        for row in (row for row in self._rows if row["id"] not in without_memory_ids):
            quotes = [mark["quote"] or row["fact"] or "" for mark in row["marks"] if mark["standing"]]
            for number, quote in enumerate(quotes, -len(quotes)):
                # A negative, even position, which no passage has or adjoins, lets the quote share a line with its turn.
                found.append(
                    (Excerpt.of(row, quote, None if row["fact"] else 2 * number, "lasting"), row["session_id"])
                )
        return [pair for pair in found if pair[0].text]

    def without_marked(self, excerpt: Excerpt) -> Excerpt | None:
        """The excerpt without words that a person has pinned or removed. A fact goes with its statement."""
        text, quotes = excerpt.text, self._quotes.get(excerpt.memory_id, [])
        behind = [quote for turn_id in excerpt.turn_ids for quote in self._quotes.get(turn_id, [])]
        if not (quotes or behind):
            return excerpt
        if None in (*quotes, *behind) or any(claims.likeness(one or "", text) >= _SAME_STATEMENT for one in behind):
            return None
        if any(words.find(text, quote or "") for quote in quotes):
            return None
        places = [span for quote in quotes for one in sentences.split(quote or "") for span in words.find(one, text)]
        text = editing.cut(text, places) if places else text
        return replace(excerpt, text=text) if text else None


def read(actor: Actor, narrowing: Narrowing) -> Trips[Marks]:
    conditions, values = reading.conditions(narrowing, for_a_few=True)
    query = _MARKED.format(conditions=" AND ".join(conditions) or "true")
    return Marks((yield from ask(query, values | {"actor": actor.key})))
