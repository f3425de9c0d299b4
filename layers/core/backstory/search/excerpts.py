"""Pieces of memories, as a prompt quotes them."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple
from uuid import UUID

from backstory.base.fields import local_time
from backstory.db.connection import Row
from backstory.db.lookups import lookup
from backstory.memories import corrections, outdated, reading
from backstory.memories.models import turn_memory_id
from backstory.text import sentences
from backstory.text.clipping import clip_middle
from backstory.text.distinctive import distinctive_terms

_LEAD_IN_CHARS = 200
# A quoted line takes at least this many tokens for its date, speaker and quotation marks.
LABEL_TOKENS = 10

COLUMNS = f"""
m.id, m.number, m.kind, m.role, m.name, m.session_id, m.occurred_at, m.utc_offset, m.document_id, m.date_precision,
{reading.VALID_TO} AS valid_to, {outdated.ENDED_FACTS}, {corrections.ANSWERS_ERASED},
CASE m.kind WHEN 'fact' THEN ARRAY(SELECT message_id FROM {lookup("memory_sources", "memory_id = m.id")} AS s) END
    AS source_message_ids
"""
"""What an `Excerpt` needs of its memory `m`."""

_DATE_CHARS = {"year": 4, "month": 7}

Reason = Literal["lasting", "matches", "replaced", "leads_in", "last_session"]


class Ended(NamedTuple):
    on: date
    fact: str
    is_partial: bool
    """True if the excerpt says more than the fact that ended."""


@dataclass(frozen=True)
class Excerpt:
    memory_id: UUID
    said: tuple[datetime, int]
    """Sorts memories into the order that they were said in."""
    said_on: str
    role: str | None
    name: str | None
    text: str
    """Without what a person retracted, which may leave nothing."""
    place: int | None
    """Its passage's address. None if it is the whole memory."""
    kind: str = "turn"
    document_id: str | None = None
    ended: tuple[Ended, ...] = ()
    turn_ids: tuple[UUID, ...] = ()
    """For a fact, the turn memories that it was drawn from."""
    lead_in: "Excerpt | None" = None
    """Its frame, or what came just before, if this cannot be understood without it."""
    owner: str | None = None
    """The included actor whose memory it is."""
    handoff_of: int | None = None
    """The key of the session whose handoff it is part of. It is then no memory."""
    reason: Reason = "matches"
    score: float | None = None

    @classmethod
    def of(cls, row: Row, text: str, place: int | None, reason: Reason = "matches") -> "Excerpt":
        text, ended = _as_it_stands(row, text.strip(), is_whole=place is None)
        said_on = local_time(row["occurred_at"], row["utc_offset"]).date().isoformat()
        return cls(
            memory_id=row["id"],
            said=(row["occurred_at"], row["number"]),
            said_on=said_on[: _DATE_CHARS.get(row["date_precision"])],
            role=row["role"],
            name=row["name"],
            text=text,
            place=place,
            kind=row["kind"],
            document_id=row["document_id"],
            ended=ended,
            turn_ids=tuple(map(turn_memory_id, row["source_message_ids"] or ())),
            reason=reason,
            score=row.get("score"),
        )

    @classmethod
    def of_passage(cls, row: Row, reason: Reason = "matches") -> "Excerpt":
        return cls.of(row, row["text"], None if row["is_whole"] else row["address"], reason)

    @property
    def saying(self) -> tuple[str | None, str | None, str]:
        """Equal each time that a speaker says the same thing."""
        is_statement = len(self.text) <= _LEAD_IN_CHARS
        return (self.role, self.name, " ".join(self.text.casefold().split()) if is_statement else self.text)

    def clipped(self) -> "Excerpt":
        return replace(self, text=clip_middle(self.text, _LEAD_IN_CHARS))

    def ending(self) -> "Excerpt":
        """Its last sentence or two."""
        if len(self.text) <= _LEAD_IN_CHARS:
            return self
        last = sentences.split(self.text)[-2:]
        text = " ".join(last if len(" ".join(last)) <= _LEAD_IN_CHARS else last[-1:])
        return replace(self, text=f"… {clip_middle(text, _LEAD_IN_CHARS)}", place=self.place or 0)


def _as_it_stands(row: Row, text: str, *, is_whole: bool) -> tuple[str, tuple[Ended, ...]]:
    """The text without its wrong statements, and when its others ended."""
    if row["valid_to"]:
        return text, (Ended(row["valid_to"].astimezone(UTC).date(), text, is_partial=False),)
    # The mark has outlived a retracted fact, so any of the turn may be what was wrong.
    if row["ended_facts"] == [] or row["answers_erased"]:
        return "", ()
    endings = outdated.endings(text, row["ended_facts"], is_whole=is_whole)
    wrong = {span for ending in endings if ending.is_wrong for span in ending.spans}
    text = outdated.without_wrong(text, endings)
    ended = (
        Ended(ending.at.astimezone(UTC).date(), ending.fact, is_partial=_says_more(text, ending.fact))
        for ending in endings
        if not wrong.issuperset(ending.spans)
    )
    return text, tuple(ended)


def _says_more(text: str, fact: str) -> bool:
    return not distinctive_terms(text, "english") <= distinctive_terms(fact, "english")
