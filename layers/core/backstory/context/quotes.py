"""Filling a block with excerpts. Those of one memory share a line, and lines stand in the order that they were said."""

from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from backstory.context.quoting import Block, line_tokens, quote
from backstory.search.excerpts import Excerpt
from backstory.text.clipping import clip_end
from backstory.text.telling import repeats
from backstory.turns.shape import Turn

_LEAST_CHARS = 60
_LEAST_LINE_TOKENS = 12
_MOST_CHARS_PER_TOKEN = 8

_Pieces = dict[int | None, Excerpt]


class Quotes:
    def __init__(self, block: Block, room: int, language: str, elsewhere: "Quotes | None" = None) -> None:
        """What `elsewhere` holds is not quoted again."""
        self._block, self._left, self._elsewhere = block, room - block.frame_tokens, elsewhere
        self._language = language
        self._pieces: dict[UUID, _Pieces] = {}
        self._lines: dict[UUID, str] = {}
        self._costs: dict[UUID, int] = {}

    @property
    def messages(self) -> list[Turn]:
        in_order = sorted(self._pieces, key=lambda memory_id: next(iter(self._pieces[memory_id].values())).said)
        return self._block.messages(self._lines[memory_id] for memory_id in in_order)

    def widen(self, tokens: int) -> None:
        self._left += tokens

    def fill(self, best_first: Iterable[Excerpt], *, shorten_best: bool = False) -> list[Excerpt]:
        """Add those that fit. Returns one for each memory that is now quoted for them, here or elsewhere."""
        quoted: dict[UUID, Excerpt] = {}
        for position, excerpt in enumerate(best_first):
            if not excerpt.text or (excerpt.turn_ids and self._has_its_source(excerpt)):
                continue
            wanted = [piece for piece in (excerpt, excerpt.lead_in) if piece and piece.text]
            if self._add(wanted) or (shorten_best and position == 0 and self._add_shortened(excerpt)):
                for piece in (piece for piece in wanted if piece is excerpt or self._holds(piece)):
                    quoted.setdefault(piece.memory_id, piece)
        return list(quoted.values())

    def _has_its_source(self, fact: Excerpt) -> bool:
        """Whether a fact would only repeat the words that it was drawn from."""
        blocks = filter(None, (self, self._elsewhere))
        pieces = [one for block in blocks for turn in fact.turn_ids for one in block._pieces.get(turn, {}).values()]
        if fact.ended and any(piece.ended for piece in pieces):
            return True
        return bool(pieces) and repeats(fact.text, " ".join(piece.text for piece in pieces), self._language)

    def _holds(self, excerpt: Excerpt) -> bool:
        pieces = self._pieces.get(excerpt.memory_id, {})
        if None in pieces or (pieces and excerpt.text in _joined(pieces)):
            return True
        return self._elsewhere is not None and self._elsewhere._holds(excerpt)

    def _add(self, together: list[Excerpt]) -> bool:
        if self._holds(together[0]):
            return True
        # Each word costs a token at least, which spares counting most of what no longer fits.
        words = 0 if together[0].memory_id in self._pieces else len(together[0].text.split())
        if self._left < max(_LEAST_LINE_TOKENS, words):
            return False
        changed: dict[UUID, _Pieces] = {}
        for excerpt in (excerpt for excerpt in together if not self._holds(excerpt)):
            pieces = changed.get(excerpt.memory_id) or self._pieces.get(excerpt.memory_id, {})
            changed[excerpt.memory_id] = pieces | {excerpt.place: excerpt}
        lines = {memory_id: _line(pieces) for memory_id, pieces in changed.items()}
        costs = {memory_id: line_tokens(line) for memory_id, line in lines.items()}
        growth = sum(cost - self._costs.get(memory_id, 0) for memory_id, cost in costs.items())
        if growth > self._left:
            return False
        self._pieces |= changed
        self._lines |= lines
        self._costs |= costs
        self._left -= growth
        return True

    def _add_shortened(self, excerpt: Excerpt) -> bool:
        def cost(text: str) -> int:
            return line_tokens(_line({None: replace(excerpt, text=text)}))

        text = clip_end(excerpt.text[: max(self._left, 0) * _MOST_CHARS_PER_TOKEN], self._left, cost)
        return len(text) >= min(_LEAST_CHARS, len(excerpt.text)) and self._add([replace(excerpt, text=text)])


def _line(pieces: _Pieces) -> str:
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
    return f"{' '.join(label)}: {quote(_joined(pieces))}"


def _joined(pieces: _Pieces) -> str:
    if None in pieces:
        return pieces[None].text
    places = sorted(place for place in pieces if place is not None)
    gaps = ("" if place == places[0] else " " if place - 1 in pieces else " … " for place in places)
    return "".join(gap + pieces[place].text for gap, place in zip(gaps, places, strict=True))
