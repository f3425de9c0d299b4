"""A session's exchanges as model input, with what each costs."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from backstory.base.paging import wire_size
from backstory.context.formats import write
from backstory.context.models import Format
from backstory.context.steps import Step, shortened, steps_of
from backstory.context.tokens import tokens_of
from backstory.sessions.fitting import HISTORY_BYTES
from backstory.sessions.tail import Exchange, Tail
from backstory.text.clipping import clip_middle
from backstory.turns.shape import Turn, memorable_text, role_of

_INSTRUCTION_TURNS = 4
_INSTRUCTION_BYTES = 200_000
_LOOK_BACK_EXCHANGES = 200
_LEAST_USEFUL_CHARS = 200
_FEW_STEPS = 16
_MOST_CHARS_PER_TOKEN = 8


@dataclass(frozen=True)
class _Written:
    messages: list[Turn]
    tokens: int
    wire_bytes: int

    def fullness(self, room: int, max_bytes: int) -> float:
        return max(self.tokens / (room + 0.5), self.wire_bytes / (max_bytes + 0.5))


_FREE = _Written([], 0, 0)


class History:
    def __init__(self, tail: Tail, to: Format) -> None:
        self.tail, self._format = tail, to
        self._written: dict[Exchange, _Written] = {}
        self._pinned_through = 0
        self._newest = None
        # Not simply the last: a call that is still waiting for its result writes nothing.
        for exchange in islice(tail, _LOOK_BACK_EXCHANGES):
            if self.written(exchange):
                self._newest = exchange
                break
            self._written[exchange] = _FREE

    def written(self, exchange: Exchange) -> list[Turn]:
        return self._entry(exchange).messages

    def tokens(self, exchange: Exchange) -> int:
        return self._entry(exchange).tokens

    def wire_bytes(self, exchange: Exchange) -> int:
        return self._entry(exchange).wire_bytes

    @property
    def newest_cost(self) -> int:
        return self.tokens(self._newest) if self._newest else 0

    def newest_fits(self, room: int) -> bool:
        return self._newest is None or (self.newest_cost <= room and self.wire_bytes(self._newest) <= HISTORY_BYTES)

    def last_user_texts(self, count: int, max_chars: int) -> list[str]:
        """Newest first."""
        exchanges = islice(self.tail, _LOOK_BACK_EXCHANGES)
        items = (message.item for exchange in exchanges for message in reversed(exchange.messages))
        texts = (memorable_text(item.message) for item in items if role_of(item.message) == "user" and not item.erased)
        return [clip_middle(text, max_chars) for text in islice(filter(None, texts), count)]

    def shorten_newest(self, room: int, beside: Sequence[Exchange] = ()) -> bool:
        """Cut the middle out of the newest exchange's long texts. False if even that is not enough."""
        assert self._newest is not None
        steps = steps_of(self._newest.messages)
        max_bytes = (HISTORY_BYTES - sum(self.wire_bytes(other) for other in beside if other is not self._newest)) // 2

        def fits(steps: list[Step], keep_media: bool) -> bool:
            return self._write(shortened(steps, _LEAST_USEFUL_CHARS, keep_media)).fullness(room, max_bytes) <= 1

        keep_media = fits(steps, True)
        if not keep_media and len(steps) > _FEW_STEPS:
            # Calls that overlap make one long exchange. Its newest steps are worth more than a scrap of each.
            first = bisect_left(range(len(steps) - 1), True, key=lambda first: fits(steps[first:], False))
            steps = steps[first:]
        longest = max(_LEAST_USEFUL_CHARS, *(message.chars for message in self._newest.messages))
        chars = min(room * _MOST_CHARS_PER_TOKEN, longest)
        self._written[self._newest] = _FREE
        while chars:
            written = self._write(shortened(steps, chars, keep_media))
            if (fullness := written.fullness(room, max_bytes)) <= 1:
                self._written[self._newest] = written
                break
            # A few steps in proportion, where a binary search would count megabytes of text twenty times.
            chars = int(chars / fullness * 0.99)
        return bool(self.written(self._newest))

    def pin_instructions(self, room: int) -> list[Turn] | None:
        """Take the system turns that open the session out of its history, so that no cut loses them.

        None if they do not fit.
        """
        if self._newest is None:
            return []
        storage, session = self.tail.storage, self.tail.session
        first = storage.messages(session, session.cleared_through_seq, self._newest.after_seq, _INSTRUCTION_TURNS)
        pinned = list(takewhile(lambda message: role_of(message.item.message) in ("system", "developer"), first))
        written = self._write(steps_of(pinned))
        if written.tokens > room or written.wire_bytes > _INSTRUCTION_BYTES:
            return None
        self._pinned_through = pinned[-1].seq if pinned else 0
        return written.messages

    def _entry(self, exchange: Exchange) -> _Written:
        if exchange.messages[-1].seq <= self._pinned_through:
            return _FREE
        if exchange not in self._written:
            self._written[exchange] = self._write(steps_of(exchange.messages))
        return self._written[exchange]

    def _write(self, steps: list[Step]) -> _Written:
        messages = write(steps, self._format)
        return _Written(messages, tokens_of(messages), wire_size(messages))
