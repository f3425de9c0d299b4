"""Filling a block with excerpts. Those of one memory share a line, and lines stand in the order that they were said."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, takewhile
from operator import eq
from typing import Protocol
from uuid import UUID

from backstory.context.blocks import Block, quote, text_of
from backstory.search.excerpts import LABEL_TOKENS, Excerpt
from backstory.text.clipping import TextCost, clip_end
from backstory.text.distinctive import repeats

_LEAST_CHARS = 60
_MOST_CHARS_PER_TOKEN = 8

_Pieces = dict[int | None, Excerpt]


class HasExcerpts(Protocol):
    def holds(self, excerpt: Excerpt) -> bool: ...


class ExcerptBlock:
    def __init__(self, block: Block, room: int, language: str, count: TextCost, elsewhere: HasExcerpts | None) -> None:
        """`count` gives a line's tokens. What `elsewhere` holds is not quoted again."""
        self._block, self._left, self._elsewhere = block, room - block.frame_tokens, elsewhere
        self._language, self._count = language, count
        self._pieces: dict[UUID, _Pieces] = {}
        self._costs: dict[UUID, int] = {}
        self._quoted: dict[UUID, Excerpt] = {}
        self.taken: list[Excerpt] = []
        """Those that it was filled with and has, or that are elsewhere."""

    @property
    def quoted(self) -> list[Excerpt]:
        """One for each memory that is quoted for those taken, best first."""
        return list(self._quoted.values())

    @property
    def lines(self) -> list[tuple[Excerpt, str, str, int]]:
        """The first excerpt, the label, the text and the tokens of each."""
        firsts = sorted((next(iter(pieces.values())) for pieces in self._pieces.values()), key=lambda one: one.said)
        pieces = [self._pieces[first.memory_id] for first in firsts]
        return [
            (first, _label(own), _joined(own), self._costs[first.memory_id])
            for first, own in zip(firsts, pieces, strict=True)
        ]

    @property
    def tokens(self) -> int:
        return self._block.frame_tokens + sum(self._costs.values()) if self._costs else 0

    def widen(self, tokens: int) -> None:
        self._left += tokens

    def fill(self, best_first: Iterable[Excerpt], *, shorten_best: bool = False) -> None:
        """Add those that fit."""
        for position, excerpt in enumerate(best_first):
            if not excerpt.text or (excerpt.turn_ids and self._has_its_source(excerpt)):
                continue
            wanted = [piece for piece in (excerpt, excerpt.lead_in) if piece and piece.text]
            added = excerpt if self._add(wanted) else shorten_best and position == 0 and self._add_shortened(excerpt)
            if added:
                self.taken.append(added)
                for piece in (piece for piece in wanted if piece is excerpt or self.holds(piece)):
                    self._quoted.setdefault(piece.memory_id, piece)

    def _has_its_source(self, fact: Excerpt) -> bool:
        """Whether a fact would only repeat the words that it was drawn from."""
        blocks = (block for block in (self, self._elsewhere) if isinstance(block, ExcerptBlock))
        pieces = [one for block in blocks for turn in fact.turn_ids for one in block._pieces.get(turn, {}).values()]
        if fact.ended and any(piece.ended for piece in pieces):
            return True
        return bool(pieces) and repeats(fact.text, " ".join(piece.text for piece in pieces), self._language)

    def holds(self, excerpt: Excerpt) -> bool:
        pieces = self._pieces.get(excerpt.memory_id, {})
        if None in pieces or (pieces and (excerpt.place in pieces or excerpt.text in _joined(pieces))):
            return True
        return self._elsewhere is not None and self._elsewhere.holds(excerpt)

    def _add(self, together: list[Excerpt]) -> bool:
        if self.holds(together[0]):
            return True
        # Each word costs a token at least, which spares counting most of what no longer fits.
        if together[0].memory_id not in self._pieces and self._left < LABEL_TOKENS + len(together[0].text.split()):
            return False
        changed: dict[UUID, _Pieces] = {}
        for excerpt in (excerpt for excerpt in together if not self.holds(excerpt)):
            pieces = changed.get(excerpt.memory_id) or self._pieces.get(excerpt.memory_id, {})
            changed[excerpt.memory_id] = pieces | {excerpt.place: excerpt}
        costs = {memory_id: self._tokens(pieces) for memory_id, pieces in changed.items()}
        growth = sum(cost - self._costs.get(memory_id, 0) for memory_id, cost in costs.items())
        if growth > self._left:
            return False
        self._pieces |= changed
        self._costs |= costs
        self._left -= growth
        return True

    def _add_shortened(self, excerpt: Excerpt) -> Excerpt | None:
        def cost(text: str) -> int:
            return self._tokens({None: replace(excerpt, text=text)})

        text = clip_end(excerpt.text[: max(self._left, 0) * _MOST_CHARS_PER_TOKEN], self._left, cost)
        short = replace(excerpt, text=text, lead_in=None)
        return short if len(text) >= min(_LEAST_CHARS, len(excerpt.text)) and self._add([short]) else None

    def _tokens(self, pieces: _Pieces) -> int:
        return self._count(text_of(_label(pieces), _joined(pieces)))


def _label(pieces: _Pieces) -> str:
    first = next(iter(pieces.values()))
    label = [first.said_on, *([first.role] if first.role else []), *([] if first.kind == "turn" else [first.kind])]
    if name := first.name or first.document_id:
        label.append(quote(name[:64]))
    if first.owner:
        label.append(f"shared by {quote(first.owner)}")
    for ended in dict.fromkeys(ended for piece in pieces.values() for ended in piece.ended):
        # In a line of several pieces, a bare date would seem to be about all of them.
        fact = ended.fact if ended.is_partial or len(pieces) > 1 else None
        label.append(f"({quote(fact)} ended {ended.on})" if fact else f"(ended {ended.on})")
    return " ".join(label)


def _joined(pieces: _Pieces) -> str:
    if None in pieces:
        return pieces[None].text
    places = sorted(place for place in pieces if place is not None)
    joined = pieces[places[0]].text
    for before, place in pairwise(places):
        earlier, later = pieces[before], pieces[place]
        if later.role in ("user", "assistant"):
            joined += (" " if place - 1 == before else " … ") + later.text
        else:
            joined += "\n" + _without_same_heading(earlier.text, later.text)
    return joined


def _without_same_heading(earlier: str, later: str) -> str:
    """Each passage of a result opens with its call's arguments, and each of a document with its headings."""
    *heading, last = later.split("\n")
    same = sum(takewhile(bool, map(eq, heading, earlier.split("\n"))))
    return "\n".join([*heading[same:], last])
