"""Which of a query's candidates are worth their tokens in a prompt, and their text."""

from collections import defaultdict

import numpy as np

from backstory.db.batches import leading
from backstory.db.connection import Row
from backstory.db.trips import Trips, both
from backstory.index import passage_text
from backstory.index.traits import Trait
from backstory.memories.models import Narrowing
from backstory.search import excerpts, lead_ins
from backstory.search.candidates import CHOSEN_PASSAGES, is_at_most
from backstory.search.excerpts import LABEL_TOKENS, Excerpt
from backstory.search.features import CLOSE
from backstory.search.intent import Intent
from backstory.search.keywords import Floats
from backstory.search.shortlist import Shortlist

# How many tokens it is worth to have a needed line, by what the request wants. A line is quoted if its chance times
# this covers its own tokens. A missing line spoils the answer to a question about the past, and seldom any other.
_WORTH_FOR_THE_PAST, _WORTH_FOR_HELP = 150_000, 20_000
# Below this chance that a short history has anything to offer, nothing is quoted.
_LEAST_MATCHED, _SHORT_HISTORY = 0.4, 20
# The answer to a question about the past is often spread over a turn, so longer turns are quoted whole for one.
_WHOLE_CHARS_FOR_RECALL, _WHOLE_CHARS_FOR_HELP = 500, 200

_TEXTS = f"""
SELECT p.address, p.traits, {excerpts.COLUMNS}, {passage_text.COLUMNS},
       CASE WHEN m.kind = 'turn' AND {is_at_most("m.content", _WHOLE_CHARS_FOR_RECALL)} THEN m.content END
           AS short_turn
FROM {CHOSEN_PASSAGES}
"""


def relevant(found: Shortlist, narrowing: Narrowing, room: int) -> Trips[list[Excerpt]]:
    """The likeliest excerpt, and then the others by their chance for each token. They may take more than `room`."""
    worth = worths(found)
    positions = worth_reading(found, worth, room)
    if not positions:
        return []
    passages, index = found.candidates.passages, found.index.parameters | {"version": found.index.version}
    reading = lead_ins.read(index, narrowing, passages[positions][["address", "traits"]].tolist())
    loaded, before = yield from both(found.candidates.load(_TEXTS, positions), reading)
    totals: defaultdict[object, float] = defaultdict(float)
    latest: dict[object, Excerpt] = {}
    for position in sorted(loaded, key=lambda position: -found.scores[position]):
        row = loaded[position] | {"score": found.scores[position]}
        excerpt = before.added_to(_excerpt(row, found.intent, lasts=bool(passages["subject"][position])), row)
        # Of the times that a speaker said the same thing, the latest is quoted. "Yes" is new after each question.
        saying = (excerpt.saying, excerpt.lead_in and excerpt.lead_in.saying)
        totals[saying] += worth[position]
        if saying not in latest or excerpt.said > latest[saying].said:
            latest[saying] = excerpt
    value = {saying: totals[saying] / _tokens(one) for saying, one in latest.items()}
    best, *others = [saying for saying in latest if value[saying] >= 1] or [None]
    return [latest[saying] for saying in (best, *sorted(others, key=lambda one: -value[one])) if saying]


def worths(found: Shortlist) -> Floats:
    """How many tokens each passage is worth. Doubts count twice, since a line that only seems to fit can mislead."""
    passages, intent, size = found.candidates.passages, found.intent, max(found.passage_count, _SHORT_HISTORY)
    for_the_past = _WORTH_FOR_THE_PAST * (intent.recall + intent.overview + intent.assistant) ** 2
    for_help = _WORTH_FOR_HELP * (intent.help + intent.about_me + intent.follow_up + intent.general / 4) ** 2
    # A short history would fit whole, so a passage must also be close, or likelier than one that is picked blindly.
    adds_nothing = (found.copies >= 1) & (passages["traits"] & Trait.HAS_NUMBER == 0)
    is_close = (found.features.of_match["closeness"] >= CLOSE) & ~adds_nothing
    stands_out = is_close | (found.chances * found.passage_count >= 1)
    # Thanks and greetings are quoted only as a likely answer to a question about what was said.
    is_likely_answer = found.chances * (1 - intent.wants_help) >= 1 / _SHORT_HISTORY
    stands_out &= (passages["traits"] & Trait.FILLER == 0) | is_likely_answer
    # In a long history, an answer that is there often matches no better than some passage does by chance.
    stands_out &= found.matched >= _LEAST_MATCHED * (_SHORT_HISTORY / size) ** (1 / 3)
    by_match = stands_out * found.matched**2 * (for_the_past + for_help)
    # "I keep kosher" shares little with "plan my weekend", so for help a lasting statement needs no match.
    may_bear = (passages["subject"] != b"") * intent.help + (passages["subject"] == b"instruction") * intent.general
    by_lasting = _WORTH_FOR_HELP * may_bear**2
    return found.chances * np.maximum(by_match, by_lasting)  # type: ignore[no-any-return]


def worth_reading(found: Shortlist, worth: Floats, room: int) -> list[int]:
    """Positions of the passages that may be worth their tokens, going by their number of terms."""
    least_tokens = LABEL_TOKENS + found.candidates.passages["length"]
    values = worth / least_tokens
    order = sorted(np.flatnonzero(values >= 1).tolist(), key=lambda n: (n != found.best_passages[0], -values[n]))
    return order[: leading(least_tokens[order].tolist(), room) + 1]


def nearest_misses(found: Shortlist, chosen: list[Excerpt], count: int = 5) -> Trips[list[Excerpt]]:
    """The best candidates that were not worth a place."""
    taken = {excerpt.memory_id.bytes for excerpt in chosen}
    positions = [position for position in found.best_passages if found.candidates.memory_ids[position] not in taken]
    loaded = yield from found.candidates.load(_TEXTS, positions[:count])
    return [Excerpt.of_passage(row | {"score": found.scores[position]}) for position, row in loaded.items()]


def _tokens(excerpt: Excerpt) -> float:
    """About four bytes make a token in any script."""
    return sum(LABEL_TOKENS + len(one.text.encode(errors="replace")) / 4 for one in (excerpt, excerpt.lead_in) if one)


def _excerpt(row: Row, intent: Intent, *, lasts: bool) -> Excerpt:
    for_help = 0 if lasts else _WHOLE_CHARS_FOR_HELP
    whole_chars = for_help if intent.wants_help > 0.5 else _WHOLE_CHARS_FOR_RECALL
    is_short = row["short_turn"] and len(row["short_turn"]) <= whole_chars
    return Excerpt.of(row, row["short_turn"], None) if is_short else Excerpt.of_passage(row)
