"""Which of a query's candidates are worth a place in a prompt, and their text."""

import math

import numpy as np

from backstory.db.connection import Row
from backstory.db.trips import Trips, both
from backstory.index import passage_text
from backstory.index.labels import POSSIBLE
from backstory.index.layout import passage_bits
from backstory.index.traits import Trait
from backstory.memories.models import Narrowing
from backstory.search import excerpts, lead_ins
from backstory.search.candidate_sql import CHOSEN_PASSAGES, is_at_most
from backstory.search.excerpts import Excerpt
from backstory.search.shortlist import Shortlist

# A passage whose total is this far behind the best is thousands of times less likely to be what is needed.
_MOST_LAG_FOR_RECALL, _MOST_LAG_FOR_HELP = 9, 7
_ORDINARY_BYTES, _BULK_WEIGHT = 200, 1.5
# One this near the best needs no match of its own, since an update may use other words.
_TRUSTED_LAG = 1.5
_LEAST_OWN_MATCH = 0.08
_SHARE_IN_DOCUMENT, _MOST_LAG_IN_DOCUMENT = 0.35, 5
# The turns around a match this good may be its question or its answer.
_GOOD_MATCH = 0.4
_LEAST_BEST_MATCH, _LEAST_BEST_FOR_HELP = 0.2, 0.13
_MAY_WANT_HELP = 0.3
# A best match that is not this much better than chance earns only a few lines.
_DOUBT, _LINES_IN_DOUBT = 0.04, 3
# The answer to a question about the past is often spread over a turn, so more turns are quoted whole for one.
_WHOLE_CHARS_FOR_RECALL, _WHOLE_CHARS_FOR_HELP = 500, 200

_TEXTS = f"""
SELECT p.address, p.traits, {excerpts.COLUMNS}, {passage_text.COLUMNS},
       CASE WHEN m.kind = 'turn' AND {is_at_most("m.content", _WHOLE_CHARS_FOR_RECALL)} THEN m.content END
           AS short_turn
FROM {CHOSEN_PASSAGES}
"""


def relevant(found: Shortlist, narrowing: Narrowing, limit: int, least_match: float = 0) -> Trips[list[Excerpt]]:
    """Best first. Unless something matches better than chance would in a history of this size, only what lasts."""
    wants_help = found.intent.wants_help > 0.5
    by_chance = _LEAST_BEST_FOR_HELP if wants_help else match_by_chance(found.index.passages)
    margin = found.matches.max() - max(by_chance, least_match)
    positions = _positions(found, wants_help)
    matching = 0 if margin < 0 else _LINES_IN_DOUBT if margin < _DOUBT else limit
    # "I keep kosher" shares little with "plan my weekend", so for help a lasting statement needs no match.
    lasts = (found.candidates.passages["lasting"] >= POSSIBLE) & (found.intent.help > _MAY_WANT_HELP)
    positions = [position for rank, position in enumerate(positions) if rank < matching or lasts[position]][:limit]
    if not positions:
        return []
    passages, index = found.candidates.passages[positions], found.index.parameters | {"version": found.index.version}
    reading = lead_ins.read(index, narrowing, passages[["address", "traits"]].tolist())
    loaded, before = yield from both(found.candidates.load(_TEXTS, positions), reading)
    chosen = []
    for position in sorted(loaded, key=lambda position: _bulk(loaded[position]["text"]) - found.totals[position]):
        row = loaded[position] | {"score": found.scores[position]}
        whole_chars = _WHOLE_CHARS_FOR_HELP if wants_help else _WHOLE_CHARS_FOR_RECALL
        excerpt = Excerpt.of_passage(row) if lasts[position] else _excerpt(row, whole_chars)
        chosen.append(before.added_to(excerpt, row))
    return _without_repeats(chosen)


def nearest_misses(found: Shortlist, chosen: list[Excerpt], count: int = 5) -> Trips[list[Excerpt]]:
    """The best candidates that were not worth a place."""
    taken = {excerpt.memory_id.bytes for excerpt in chosen}
    positions = [position for position in found.best_passages if found.candidates.memory_ids[position] not in taken]
    loaded = yield from found.candidates.load(_TEXTS, positions[:count])
    return [Excerpt.of_passage(row | {"score": found.scores[position]}) for position, row in loaded.items()]


def match_by_chance(passages: int) -> float:
    """The more that has been said, the nearer the nearest passage is to any question. Fitted to unanswerable ones."""
    return min(max(0.12 * math.log(max(passages, 1) / 30), _LEAST_BEST_MATCH), 0.55)


def _bulk(text: str) -> float:
    """A block of code or a long answer takes the room of many statements, so it has to be that much likelier."""
    return _BULK_WEIGHT * math.log(max(len(text.encode(errors="replace")) / _ORDINARY_BYTES, 1))


def _positions(found: Shortlist, wants_help: bool) -> list[int]:
    passages, totals = found.candidates.passages, found.totals
    turns = passages["address"] >> passage_bits(found.index.version)
    good = turns[found.matches >= _GOOD_MATCH]
    in_answer = np.isin(turns, good) & (passages["traits"] & Trait.ASSISTANT > 0)
    beside_a_match = np.isin(turns, np.concatenate([good - 1, good + 1, good + 2])) | in_answer
    bears_on_help = (passages["traits"] & Trait.LASTING > 0) & wants_help
    worthy = (found.matches >= _LEAST_OWN_MATCH) | beside_a_match | bears_on_help
    # A document is all on one subject, so its passages have to match much as well as the best of them.
    in_document = passages["traits"] & Trait.DOCUMENT > 0
    least_in_document = max(_LEAST_OWN_MATCH, _SHARE_IN_DOCUMENT * found.matches.max(where=in_document, initial=0))
    is_near_best = totals >= totals.max(where=in_document, initial=0) - _MOST_LAG_IN_DOCUMENT
    worthy = np.where(in_document, (found.matches >= least_in_document) & is_near_best, worthy)
    worthy |= totals >= totals.max() - _TRUSTED_LAG
    worthy &= np.isin(passages["memory_id"], passages["memory_id"][found.best_passages])
    worthy &= totals >= totals.max() - (_MOST_LAG_FOR_HELP if wants_help else _MOST_LAG_FOR_RECALL)
    return [position for position in np.argsort(-totals, kind="stable").tolist() if worthy[position]]


def _excerpt(row: Row, whole_chars: int) -> Excerpt:
    is_short = row["short_turn"] and len(row["short_turn"]) <= whole_chars
    return Excerpt.of(row, row["short_turn"], None) if is_short else Excerpt.of_passage(row)


def _without_repeats(best_first: list[Excerpt]) -> list[Excerpt]:
    """Of the times that a speaker said the same thing, the latest, in the place of the best."""
    latest: dict[object, Excerpt] = {}
    for excerpt in best_first:
        # "Yes" says something new after each question.
        saying = (excerpt.saying, excerpt.lead_in and excerpt.lead_in.saying)
        if saying not in latest or excerpt.said > latest[saying].said:
            latest[saying] = excerpt
    return list(latest.values())
