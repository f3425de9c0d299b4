"""Verdicts on the passages of a turn: whether each tells something lasting, and what it must be quoted with."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple
from uuid import UUID

from backstory.db.connection import Row, connection
from backstory.db.lookups import by_ids, lookup
from backstory.history import salience
from backstory.index import labels, passage_text
from backstory.index.catalog import Index
from backstory.index.labels import FRAMED, LIKELY, POSSIBLE, Sentence
from backstory.index.traits import Trait
from backstory.text.statements import EDGE_CHARS

# A longer turn explains itself. The assistant's are read only up to this length, and only to see if they lean.
_SHORT_CHARS = 200
# A frame costs a few tokens and a missing one may mislead, so a small chance is enough.
_MAY_BE_FRAMED = 0.15
_VITAL_SUBJECTS = ("health", "diet", "identity", "instruction")
_INTRODUCES = re.compile(r"[:：](?!\d|//)|[?？؟][ \t]*\n")
_QUOTATION_MARK = re.compile('["“”„«»「」]')

_PASSAGES = f"""
SELECT p.address, p.memory_id, m.role, hash_array(p.terms) AS terms_hash, {passage_text.TEXT} AS text
FROM {by_ids("memories")} AS m, {lookup("passages", "memory_id = m.id")} AS p
WHERE p.generation = %(generation)s
ORDER BY p.memory_id, p.address
"""


class Verdict(NamedTuple):
    lasting: float = 0
    subject: str | None = None
    frame: int | None = None
    traits: int = 0


class Judged(NamedTuple):
    """One turn."""

    memory_id: UUID
    passages: list[Row]
    salience: list[int]


def judge_turns(index: Index, passages: Sequence[Row]) -> list[Judged]:
    """Those of these stored passages' turns that have no verdicts yet. Call it outside any transaction."""
    ids = {p["memory_id"] for p in passages if p["lasting"] is None and is_judged(p, p["text"], p["is_whole"])}
    rows = connection().execute(_PASSAGES, index.parameters | {"ids": list(ids)}).fetchall() if ids else []
    found = []
    for (memory_id, role), grouped in groupby(rows, itemgetter("memory_id", "role")):
        own = list(grouped)
        verdicts, levels = judge_turn(role, [row["text"] for row in own])
        found.append(Judged(memory_id, [row | v._asdict() for row, v in zip(own, verdicts, strict=True)], levels))
    return found


def is_judged(memory: Row, text: str, is_whole: bool) -> bool:
    """Whether this passage of the memory gets a verdict."""
    is_short_answer = memory["role"] == "assistant" and is_whole and len(text) < _SHORT_CHARS
    return memory["kind"] == "turn" and (memory["role"] == "user" or is_short_answer)


def judge_turn(role: str, texts: list[str]) -> tuple[list[Verdict], list[int]]:
    """The verdict on each of a turn's passages and, for a user's, the salience of its opening sentences."""
    read = read_passages(texts)
    verdicts = judge(texts, read)
    if role == "user":
        return verdicts, _salience(texts, read)
    return [Verdict(traits=verdict.traits & ~Trait.LASTING) for verdict in verdicts], []


def judge(texts: list[str], read: list[list[Sentence]]) -> list[Verdict]:
    """For the passages of one turn."""
    is_short = sum(map(len, texts)) < _SHORT_CHARS
    verdicts: list[Verdict] = []
    for place, (text, own, frame) in enumerate(zip(texts, read, _frames(texts, read), strict=True)):
        best = max(own, key=lambda sentence: sentence.lasting, default=None)
        subject = best.subject if best and best.lasting >= POSSIBLE else None
        leans = len(text) < _SHORT_CHARS and any(sentence.leans for sentence in own[:2])
        traits = Trait.LASTING if subject else 0
        traits |= Trait.LEANS if leans or frame is not None else 0
        if own and not leans and all(sentence.chances["chat"] > 0.5 for sentence in own):
            traits |= Trait.FILLER
        if is_short and (leans if place == 0 else verdicts[0].traits & Trait.TURN_LEANS):
            traits |= Trait.TURN_LEANS
        verdicts.append(Verdict(best.lasting if best else 0, subject, frame, traits))
    return verdicts


def read_passages(texts: list[str]) -> list[list[Sentence]]:
    """The sentences of each. The middle of a very long turn is a pasted document, and is not read."""
    ends = list(accumulate(map(len, texts)))
    kept = [
        text if end - len(text) < EDGE_CHARS or end > ends[-1] - EDGE_CHARS else ""
        for text, end in zip(texts, ends, strict=True)
    ]
    found, start, read = labels.of_sentences("".join(kept)), 0, []
    starts, stops = [sentence.start for sentence in found], [sentence.stop for sentence in found]
    for text in kept:
        first = bisect_left(stops, start + len(text) - len(text.lstrip()) + 1)
        read.append(found[first : bisect_left(starts, start + len(text.rstrip()))] if text else [])
        start += len(text)
    return read


def _salience(texts: list[str], read: list[list[Sentence]]) -> list[int]:
    def level(sentence: Sentence) -> int:
        if sentence.lasting >= LIKELY:
            return salience.VITAL if sentence.subject in _VITAL_SUBJECTS else salience.LASTING
        return 0 if sentence.chance(("chat", "general", *FRAMED)) > 0.5 else salience.TELLS

    levels = {" ".join(sentence.text.split()): level(sentence) for own in read for sentence in own}
    return [levels.get(sentence, 0) for sentence in salience.opening_sentences("".join(texts))]


def _frames(texts: list[str], read: list[list[Sentence]]) -> Iterator[int | None]:
    """Which passage introduces each one that may not be the speaker's own words.

    A statement that seems to last is framed by punctuation too, so that a wrong label cannot take its frame away.
    """
    borrowed = [max((sentence.chance(FRAMED) for sentence in own), default=1) >= _MAY_BE_FRAMED for own in read]
    introducer, run_start, is_in_quotes = None, 0, False
    for place, text in enumerate(texts):
        follows_borrowed = place > 0 and borrowed[place - 1]
        run_start = run_start if follows_borrowed else place
        may_last = any(sentence.lasting >= POSSIBLE for sentence in read[place])
        frame = introducer if borrowed[place] or may_last else None
        if frame is None and (borrowed[place] or (may_last and follows_borrowed)):
            frame = _frame_of_run(run_start, read, borrowed)
        yield None if frame == place else frame
        marks = len(_QUOTATION_MARK.findall(text))
        if introducer is None and (_INTRODUCES.search(text) or marks % 2):
            introducer = max(place - 1, 0) if _QUOTATION_MARK.match(text) else place
        elif is_in_quotes and marks % 2:
            introducer = None
        is_in_quotes ^= marks % 2 == 1


def _frame_of_run(start: int, read: list[list[Sentence]], borrowed: list[bool]) -> int:
    """A supposition or a role-play opens with its own frame. A paste has one before it, or else after it."""
    if read[start] and read[start][0].chances["pasted"] < read[start][0].chance(FRAMED) / 2:
        return start
    return start - 1 if start else next((place for place, is_so in enumerate(borrowed) if not is_so), 0)
