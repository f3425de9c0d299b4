"""Whether a file's turns and some earlier messages are one conversation with a few turns edited."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from backstory.reconciling.imports.logs import EarlierMessage
from backstory.reconciling.imports.records import FileTurn
from backstory.reconciling.matching import common

Pair = tuple[FileTurn, EarlierMessage]


@dataclass(frozen=True)
class Comparison:
    equal: list[Pair]
    replaced: list[Pair]
    """Pairs of a turn and the different earlier message that stands in its place."""
    is_edited_copy: bool
    """True if most turns are equal, and the others are isolated edits. Either side may go on beyond the other."""

    @classmethod
    def of(cls, turns: list[FileTurn], messages: list[EarlierMessage]) -> "Comparison":
        # An equal turn of the same time is preferred to one that only has the same words.
        timed = {(one.text_hash, one.occurred_at) for one in messages}
        wanted = [key if (key := (turn.text_hash, turn.occurred_at)) in timed else turn.text_hash for turn in turns]
        places = common(wanted, [(one.text_hash, (one.text_hash, one.occurred_at)) for one in messages])
        replaced: list[Pair] = []
        changed = 0
        for here, there, is_edge in _gaps(turns, messages, places):
            replaced += zip(here, there, strict=False)
            known = sum(one.text_hash is not None for one in there)
            if not is_edge:
                changed += max(known, len(here) - (len(there) - known))
            elif here:
                changed += min(known, 1) if len(here) == 1 else known
        equal = [(turns[here], messages[there]) for here, there in places]
        said = sum(turn.role != "system" for turn, _ in equal)
        return cls(equal, replaced, said > 0 and changed <= max(1, said // 2))

    def chars(self, *roles: str) -> int:
        return sum({turn.text_hash: turn.chars for turn, _ in self.equal if turn.role in roles}.values())


def _gaps(
    turns: list[FileTurn], messages: list[EarlierMessage], places: list[tuple[int, int]]
) -> Iterator[tuple[list[FileTurn], list[EarlierMessage], bool]]:
    """The runs between the equal turns, and whether each is at an end. Each list starts beside an equal turn."""
    if not places:
        return
    yield turns[: places[0][0]][::-1], messages[: places[0][1]][::-1], True
    for (here, there), (next_here, next_there) in pairwise(places):
        yield turns[here + 1 : next_here], messages[there + 1 : next_there], False
    yield turns[places[-1][0] + 1 :], messages[places[-1][1] + 1 :], True
