"""Turning recalled excerpts into lines, within the room that a prompt has for them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from heapq import merge
from itertools import islice
from uuid import UUID

from backstory.base.fields import Notice
from backstory.context.blocks import LAST_SESSION, MEMORIES, STANDING, Block, line_tokens
from backstory.context.excerpt_block import ExcerptBlock, HasExcerpts
from backstory.db.batches import leading
from backstory.profile.standing import Statement
from backstory.prompts.models import WHOLE_SESSION, BlockName, Line
from backstory.search.excerpts import LABEL_TOKENS, Excerpt
from backstory.text.clipping import TextCost, clip_middle

# Facts get the room that is left, but for this many, which go ahead of all but so many of the actor's own words.
_LEADING_FACTS, _STATEMENTS_BEFORE_FACTS = 3, 12
_LAST_SESSION_TOKENS = 2000
_NO_LIMIT = 1 << 30
_MISSES, _MISS_CHARS = 5, 300
_VITAL_SUBJECTS = ("health", "diet")

_Ranked = Mapping[UUID | None, tuple[int, Excerpt]]

PICTURE_CUT = Notice(code="standing_truncated", message="No room for all that the user said of their health or diet")


class PromptLines:
    """The lines that a prompt has already."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines: defaultdict[UUID | None, list[Line]] = defaultdict(list)
        for line in lines:
            self._lines[line.memory_id].append(line)

    def holds(self, excerpt: Excerpt) -> bool:
        """That a statement has ended is news, even if its words are there."""
        lines = self._lines[excerpt.memory_id if excerpt.memory_id.version else None]
        said = (line for line in lines if isinstance(line.value, str) and excerpt.text in line.value)
        return any(all(f"ended {ended.on})" in line.label for ended in excerpt.ended) for line in said)


@dataclass(frozen=True)
class Recalled:
    """In each list, the first has priority for room."""

    standing: list[Statement] = field(default_factory=list)
    standing_facts: list[Statement] = field(default_factory=list)
    last_session: list[Excerpt] = field(default_factory=list)
    found: list[Excerpt] = field(default_factory=list)
    shared: list[Excerpt] = field(default_factory=list)
    weak: list[Excerpt] = field(default_factory=list)
    """The best of those that do not match well enough."""
    room: int = 0
    """The most tokens that the request may recall."""
    asks_about_the_past: bool = False
    language: str = "english"
    actor_keys: Mapping[str | None, int] = field(default_factory=dict)
    """By the `owner` of an excerpt."""
    warnings: list[Notice] = field(default_factory=list)

    def picture(self, own_room: int, room: int) -> ExcerptBlock:
        """No fact takes a statement's place. Important ones get a little more room instead."""
        picture = self._new_block(STANDING, min(own_room, room))
        picture.fill(statement.excerpt for statement in self.standing)
        extra = max(0, min(own_room // 4, room - own_room))
        picture.widen(extra)
        picture.fill(fact.excerpt for fact in self.standing_facts if not fact.is_minor)
        picture.widen(-extra)
        picture.fill(fact.excerpt for fact in self.standing_facts if fact.is_minor)
        return picture

    def news_in(self, picture: ExcerptBlock, held: PromptLines) -> list[Line]:
        news = self._new_block(STANDING, _NO_LIMIT, elsewhere=held)
        news.fill(picture.taken)
        return self._lines("standing", news)

    def lines_for_request(self, picture: ExcerptBlock, held: PromptLines, room: int) -> list[Line]:
        """The lines that bear on the request, and those to insert for it within `room`. A line may be both."""
        for_last = self.room * 2 // 3 if self.found or self.shared else self.room
        last = self._new_block(LAST_SESSION, min(for_last, _LAST_SESSION_TOKENS))
        last.fill(self.last_session, shorten_best=True)
        memories = self._new_block(MEMORIES, self.room - last.tokens, elsewhere=picture)
        quoted = {one.memory_id for one in last.taken}
        memories.fill((one for one in self._by_priority() if one.memory_id not in quoted), shorten_best=True)

        new_last = self._new_block(LAST_SESSION, room * 2 // 3 if memories.taken else room, elsewhere=held)
        new_last.fill(last.taken, shorten_best=True)
        new = self._new_block(MEMORIES, room - new_last.tokens, elsewhere=held)
        new.fill(memories.taken, shorten_best=True)
        ranked: _Ranked = {one.memory_id: (rank, one) for rank, one in enumerate([*new_last.quoted, *new.quoted])}
        lines = [*self._block("memories", new, picture, ranked), *self._block("last_session", new_last, None, ranked)]
        in_picture = ranked.keys() - {line.memory_id for line in lines}
        standing = [line for line in self._lines("standing", picture) if line.memory_id in in_picture]
        return [*lines, *(_ranked(line, ranked) for line in standing)]

    def left_out(self, lines: list[Line]) -> list[Line]:
        """The nearest misses, each with its cause."""
        held = PromptLines(line for line in lines if line.is_inserted)
        candidates = [*self._by_priority(), *(one.excerpt for one in self.standing)]
        lacking = islice((one for one in candidates if not one.text or not held.holds(one)), _MISSES)
        misses = [(one, "no_room" if one.text else "retracted") for one in lacking]
        misses += [(one, "weak_match" if one.text else "retracted") for one in self.weak if not held.holds(one)]
        return [
            replace(
                self._line("left_out", one, "", clip_middle(one.text, _MISS_CHARS), 0), reason=cause, is_inserted=False
            )
            for one, cause in {one.memory_id: (one, cause) for one, cause in misses}.values()
        ]

    def lacks_vital(self, lines: list[Line]) -> bool:
        held = PromptLines(line for line in lines if line.is_inserted)
        return any(one.subject in _VITAL_SUBJECTS and not held.holds(one.excerpt) for one in self.standing)

    @cached_property
    def _count(self) -> TextCost:
        """Each line is measured several times in one call. The cache ends with the call, since it holds users' text."""
        return cache(line_tokens)

    def _new_block(self, block: Block, room: int, elsewhere: HasExcerpts | None = None) -> ExcerptBlock:
        return ExcerptBlock(block, room, self.language, self._count, elsewhere)

    def _block(self, name: BlockName, new: ExcerptBlock, picture: ExcerptBlock | None, ranked: _Ranked) -> list[Line]:
        """A reader that keeps nothing gets the whole block, and the prompt only what it lacks."""
        whole = self._new_block(MEMORIES, _NO_LIMIT, elsewhere=picture)
        whole.fill(new.taken)
        inserted = {(line.memory_id, line.value): line for line in self._lines(name, new)}
        lines = []
        for line in self._lines(name, whole):
            is_new = inserted.pop((line.memory_id, line.value), None) is not None
            lines.append(replace(_ranked(line, ranked), is_inserted=is_new))
        return [*lines, *inserted.values()]

    def _lines(self, name: BlockName, block: ExcerptBlock) -> list[Line]:
        return [self._line(name, *line) for line in block.lines]

    def _line(self, name: BlockName, first: Excerpt, label: str, text: str, tokens: int) -> Line:
        line = Line(
            block=name,
            label=label,
            value=text,
            tokens=tokens,
            reason=first.reason,
            score=first.score,
            owner=first.owner,
            actor_key=self.actor_keys[first.owner],
        )
        if first.handoff_of:
            return replace(line, session_key=first.handoff_of, source_seq=WHOLE_SESSION)
        return replace(line, memory_id=first.memory_id)

    def _by_priority(self) -> list[Excerpt]:
        """By score, but included actors get more than half of the room only if the actor's own memories leave it."""
        half = leading((line_tokens(one.text) + LABEL_TOKENS for one in self.shared), self.room // 2)
        return [*by_score(self.found, self.shared[:half]), *self.shared[half:]]


def _ranked(line: Line, ranked: _Ranked) -> Line:
    if line.memory_id not in ranked:
        return replace(line, rank=0, is_inserted=False)
    rank, excerpt = ranked[line.memory_id]
    return replace(line, rank=rank, reason=excerpt.reason, score=excerpt.score, is_inserted=False)


def with_facts(said: list[Excerpt], facts: list[Excerpt]) -> list[Excerpt]:
    first, rest = said[:_STATEMENTS_BEFORE_FACTS], said[_STATEMENTS_BEFORE_FACTS:]
    return [*first, *facts[:_LEADING_FACTS], *rest, *facts[_LEADING_FACTS:]]


def by_score(*lists: list[Excerpt]) -> list[Excerpt]:
    """Each list keeps its own order. One with no score is there whatever the request."""
    return list(merge(*lists, key=lambda excerpt: -(1 if excerpt.score is None else excerpt.score)))
