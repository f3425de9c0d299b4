"""A session's exchanges as model input, with what each costs."""

from bisect import bisect_left
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, takewhile

from backstory.base.paging import wire_size
from backstory.context.tokens import tokens_of
from backstory.history.models import Message
from backstory.sessions.fitting import HISTORY_BYTES
from backstory.sessions.tail import Exchange, Tail
from backstory.text.clipping import clip_middle
from backstory.turns.parts import Format, Media, Native
from backstory.turns.shape import memorable_text
from backstory.turns.steps import Kinds, Step, shortened, steps_of
from backstory.turns.writing import SYSTEM_ROLES, draft

_INSTRUCTION_TURNS = 4
_INSTRUCTION_BYTES = 200_000
_LOOK_BACK_EXCHANGES = 200
_LEAST_USEFUL_CHARS = 200
_FEW_STEPS = 16
_MOST_CHARS_PER_TOKEN = 8
# Media goes before reasoning, without which some providers refuse the call that it led to.
_KEEPING: tuple[Kinds, ...] = ((Media, Native), (Native,))


@dataclass(frozen=True)
class Written:
    steps: list[Step] = field(default_factory=list)
    tokens: int = 0
    wire_bytes: int = 0
    omitted: set[str] = field(default_factory=set)

    def fullness(self, room: int, max_bytes: int) -> float:
        return max(self.tokens / (room + 0.5), self.wire_bytes / (max_bytes + 0.5))


_FREE = Written()


class History:
    def __init__(self, tail: Tail, to: Format) -> None:
        self.tail, self._format = tail, to
        self._written: dict[Exchange, Written] = {}
        self._pinned_through = 0
        self._newest = None
        # Not simply the last: a call that is still waiting for its result writes nothing.
        for exchange in islice(tail, _LOOK_BACK_EXCHANGES):
            if self.tokens(exchange):
                self._newest = exchange
                break

    def tokens(self, exchange: Exchange) -> int:
        return self.written(exchange).tokens

    def wire_bytes(self, exchange: Exchange) -> int:
        return self.written(exchange).wire_bytes

    @property
    def newest_cost(self) -> int:
        return self.tokens(self._newest) if self._newest else 0

    def newest_fits(self, room: int) -> bool:
        return self._newest is None or (self.newest_cost <= room and self.wire_bytes(self._newest) <= HISTORY_BYTES)

    def last_user_texts(self, count: int, max_chars: int) -> list[str]:
        """Newest first."""
        exchanges = islice(self.tail, _LOOK_BACK_EXCHANGES)
        messages = (message for exchange in exchanges for message in reversed(exchange.messages))
        items = (message.item for message in messages if message.reading.role == "user")
        texts = (memorable_text(item.message) for item in items if not item.erased)
        return [clip_middle(text, max_chars) for text in islice(filter(None, texts), count)]

    def shorten_newest(self, room: int, beside: Sequence[Exchange] = ()) -> bool:
        """Cut the middle out of the newest exchange's long texts. False if even that is not enough."""
        assert self._newest is not None
        steps, omitted = _steps(self._newest.messages)
        max_bytes = (HISTORY_BYTES - sum(self.wire_bytes(other) for other in beside if other is not self._newest)) // 2

        def cut(steps: list[Step], chars: int, keep: Kinds) -> Written:
            return self.write(shortened(steps, partial(clip_middle, chars=chars), keep), omitted)

        def fits(steps: list[Step], keep: Kinds) -> bool:
            return cut(steps, _LEAST_USEFUL_CHARS, keep).fullness(room, max_bytes) <= 1

        keep = next((kinds for kinds in _KEEPING if fits(steps, kinds)), ())
        if not keep and len(steps) > _FEW_STEPS:
            # Calls that overlap make one long exchange. Its newest steps are worth more than a scrap of each.
            first = bisect_left(range(len(steps) - 1), True, key=lambda first: fits(steps[first:], ()))
            steps = steps[first:]
        longest = max(_LEAST_USEFUL_CHARS, *(message.chars for message in self._newest.messages))
        chars = min(room * _MOST_CHARS_PER_TOKEN, longest)
        self._written[self._newest] = _FREE
        while chars:
            written = cut(steps, chars, keep)
            if (fullness := written.fullness(room, max_bytes)) <= 1:
                self._written[self._newest] = written
                break
            # A few steps in proportion, where a binary search would count megabytes of text twenty times.
            chars = int(chars / fullness * 0.99)
        return bool(self.newest_cost)

    def pin_instructions(self, room: int) -> Written | None:
        """Take the system turns that open the session out of its history, so that no cut loses them.

        None if they do not fit.
        """
        if self._newest is None:
            return _FREE
        storage, session = self.tail.storage, self.tail.session
        first = storage.messages(session, session.cleared_through_seq, self._newest.after_seq, _INSTRUCTION_TURNS)
        pinned = list(takewhile(lambda message: message.reading.role in SYSTEM_ROLES, first))
        written = self.write(*_steps(pinned))
        if written.tokens > room or written.wire_bytes > _INSTRUCTION_BYTES:
            return None
        self._pinned_through = pinned[-1].seq if pinned else 0
        return written

    def written(self, exchange: Exchange) -> Written:
        if exchange.messages[-1].seq <= self._pinned_through:
            return _FREE
        if exchange not in self._written:
            self._written[exchange] = self.write(*_steps(exchange.messages))
        return self._written[exchange]

    def write(self, steps: list[Step], omitted: Set[str] = frozenset()) -> Written:
        messages, unwritten = draft(steps, self._format)
        if not messages:
            return Written(omitted=unwritten | omitted)
        return Written(steps, tokens_of(messages), wire_size(messages), unwritten | omitted)


def _steps(messages: list[Message]) -> tuple[list[Step], set[str]]:
    any_erased = any(message.item.erased for message in messages)
    return steps_of([message.reading for message in messages], any_erased=any_erased)
