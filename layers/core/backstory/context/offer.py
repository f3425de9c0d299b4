"""Dividing a prompt's room among the things that memory has to offer."""

from dataclasses import dataclass, field
from heapq import merge
from uuid import UUID

from backstory.base.fields import Notice
from backstory.context.quotes import Quotes
from backstory.context.quoting import LAST_SESSION, MEMORIES, STANDING, line_tokens
from backstory.context.tokens import tokens_of
from backstory.db.batches import leading
from backstory.profile.standing import Statement
from backstory.search.excerpts import Excerpt
from backstory.turns.shape import Turn

# Facts get the room that is left, but for this many, which go ahead of all but so many of the actor's own words.
_LEADING_FACTS, _STATEMENTS_BEFORE_FACTS = 3, 12
_LABEL_TOKENS = 20


@dataclass(frozen=True)
class Tiers:
    standing: list[Turn] = field(default_factory=list)
    recalled: list[Turn] = field(default_factory=list)
    in_standing: list[Excerpt] = field(default_factory=list)
    in_recalled: list[Excerpt] = field(default_factory=list)
    """Best first. Some of them are quoted by the standing picture."""
    tokens: int = 0


@dataclass(frozen=True)
class Offer:
    """Each list is in the order of its claim to room."""

    standing: list[Statement] = field(default_factory=list)
    standing_facts: list[Statement] = field(default_factory=list)
    last_session: list[Excerpt] = field(default_factory=list)
    found: list[Excerpt] = field(default_factory=list)
    shared: list[Excerpt] = field(default_factory=list)
    language: str = "english"
    warnings: list[Notice] = field(default_factory=list)

    def tiers(self, standing_room: int, room: int) -> Tiers:
        """`room` is for all of it."""
        picture, in_standing = self._picture(min(standing_room, room), room)
        standing = picture.messages
        left = room - tokens_of(standing)
        last = Quotes(LAST_SESSION, left * 2 // 3 if self.found or self.shared else left, self.language)
        in_last = last.fill(self.last_session, shorten_best=True)
        ending = last.messages
        left -= tokens_of(ending)
        memories = Quotes(MEMORIES, left, self.language, elsewhere=picture)
        taken = _ids(in_last)
        in_memories = memories.fill(
            [one for one in self._claims(left) if one.memory_id not in taken], shorten_best=True
        )
        # A handoff is quoted like a memory, and has no id.
        in_recalled = [one for one in (*in_last, *in_memories) if one.memory_id.version]
        recalled = memories.messages
        return Tiers(standing, [*recalled, *ending], in_standing, in_recalled, room - left + tokens_of(recalled))

    def _picture(self, own_room: int, room: int) -> tuple[Quotes, list[Excerpt]]:
        """No fact takes a statement's place. Important ones get a little more room instead."""
        picture = Quotes(STANDING, own_room, self.language)
        quoted = picture.fill(statement.excerpt for statement in self.standing)
        extra = min(own_room // 4, room - own_room)
        picture.widen(extra)
        quoted += picture.fill(fact.excerpt for fact in self.standing_facts if not fact.is_minor)
        picture.widen(-extra)
        return picture, quoted + picture.fill(fact.excerpt for fact in self.standing_facts if fact.is_minor)

    def _claims(self, room: int) -> list[Excerpt]:
        """By score, but included actors get more than half of the room only if the actor's own memories leave it."""
        half = leading((line_tokens(one.text) + _LABEL_TOKENS for one in self.shared), room // 2)
        return [*by_score(self.found, self.shared[:half]), *self.shared[half:]]


def with_facts(said: list[Excerpt], facts: list[Excerpt]) -> list[Excerpt]:
    first, rest = said[:_STATEMENTS_BEFORE_FACTS], said[_STATEMENTS_BEFORE_FACTS:]
    return [*first, *facts[:_LEADING_FACTS], *rest, *facts[_LEADING_FACTS:]]


def by_score(*claims: list[Excerpt]) -> list[Excerpt]:
    """Each list keeps its own order. One with no score is there whatever the request."""
    return list(merge(*claims, key=lambda excerpt: -(1 if excerpt.score is None else excerpt.score)))


def _ids(excerpts: list[Excerpt]) -> set[UUID]:
    return {excerpt.memory_id for excerpt in excerpts}
