"""Pieces of memories, as a prompt quotes them."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime
from uuid import UUID

from backstory.base.fields import local_time
from backstory.db.connection import Row
from backstory.text import sentences
from backstory.text.clipping import clip_middle

_LEAD_IN_CHARS = 200
_WORDS_THAT_STAND_ALONE = 4
_CHARS_THAT_STAND_ALONE = 30
_WORDS_OF_AN_OPENING = 5
_POINTS_BACK = re.compile(
    r"\b(?:it|its|that|this one|these|those|they|them|he|she|him|her|his|yes|yeah|no|both)\b", re.I
)

COLUMNS = "m.id, m.number, m.role, m.name, m.session_id, m.occurred_at, m.utc_offset"
"""What an `Excerpt` needs of its memory `m`."""


@dataclass(frozen=True)
class Excerpt:
    memory_id: UUID
    said: tuple[datetime, int]
    """Sorts memories into the order that they were said in."""
    said_on: date
    role: str | None
    name: str | None
    text: str
    place: int | None
    """Its passage's address. None if it is the whole memory."""
    lead_in: "Excerpt | None" = None
    """What came just before, if this cannot be understood without it."""
    turn_ids: tuple[UUID, ...] = ()
    """For a fact, the turn memories that it was drawn from."""

    @classmethod
    def of(cls, row: Row, text: str, place: int | None) -> "Excerpt":
        said_on = local_time(row["occurred_at"], row["utc_offset"]).date()
        return cls(
            row["id"], (row["occurred_at"], row["number"]), said_on, row["role"], row["name"], text.strip(), place
        )

    @classmethod
    def of_passage(cls, row: Row) -> "Excerpt":
        return cls.of(row, row["text"], None if row["is_whole"] else row["address"])

    @property
    def saying(self) -> tuple[str | None, ...]:
        """Equal each time that a speaker says the same thing."""
        return (self.role, self.name, *self.text.casefold().split())

    @property
    def is_curt(self) -> bool:
        is_short = len(self.text) < _CHARS_THAT_STAND_ALONE and len(self.text.split()) < _WORDS_THAT_STAND_ALONE
        return self.role is not None and is_short

    @property
    def points_back(self) -> bool:
        opening = " ".join(self.text.split()[:_WORDS_OF_AN_OPENING])
        return self.role is not None and len(self.text) < _LEAD_IN_CHARS and _POINTS_BACK.search(opening) is not None

    def ending(self) -> "Excerpt":
        """Its last sentence or two."""
        if len(self.text) <= _LEAD_IN_CHARS:
            return self
        last = sentences.split(self.text)[-2:]
        text = " ".join(last if len(" ".join(last)) <= _LEAD_IN_CHARS else last[-1:])
        return replace(self, text=f"… {clip_middle(text, _LEAD_IN_CHARS)}", place=self.place or 0)
