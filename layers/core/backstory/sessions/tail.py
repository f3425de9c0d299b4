"""A session's history from its newest message backwards, read only as far as someone looks."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from backstory.base.paging import wire_size
from backstory.history.models import Message, Session
from backstory.sessions.storage import SessionParts
from backstory.turns.parts import Reading

_FIRST_PAGE = 64
_LARGEST_PAGE = 2048

# A result whose call is further back than this counts as having none.
_REACH_MESSAGES = 300
_REACH_BYTES = 16_000_000
_ITEMS_IN_A_REPLY = 16


@dataclass(frozen=True, eq=False)
class Exchange:
    """Messages that are kept or left out together: calls with their results, reasoning with what it led to."""

    messages: list[Message]
    after_seq: int
    """The message before it, or where the history starts."""

    @property
    def chars(self) -> int:
        return sum(message.chars for message in self.messages)

    @cached_property
    def wire_bytes(self) -> int:
        return wire_size([message.item for message in self.messages])


class Tail:
    def __init__(self, storage: SessionParts, session: Session, newest: Sequence[Message] = ()) -> None:
        """`newest` is its first page, newest first, if that has been read."""
        self.storage, self.session = storage, session
        self._messages: list[Message] = []
        self._bytes_through = [0]
        self._calls_at: defaultdict[str, list[int]] = defaultdict(list)
        self._exchanges: list[Exchange] = []
        self._grouped = 0
        self._add(newest)
        self._exhausted = len(newest) >= session.message_count

    def __iter__(self) -> Iterator[Exchange]:
        """Newest first."""
        index = 0
        while index < len(self._exchanges) or self._group_next():
            yield self._exchanges[index]
            index += 1

    def within(self, total: int, cost: Callable[[Exchange], int]) -> tuple[list[Exchange], bool]:
        """The newest exchanges that fit, newest first, and whether they are the whole history."""
        kept: list[Exchange] = []
        for exchange in self:
            total -= cost(exchange)
            if total < 0:
                return kept, False
            kept.append(exchange)
        return kept, True

    def _group_next(self) -> bool:
        first = last = index = self._grouped
        if self._at(first) is None:
            return False
        while index <= last:
            last = max(last, self._depends_on(index))
            index += 1
        before = self._at(last + 1)
        after_seq = before.seq if before else self.session.cleared_through_seq
        self._exchanges.append(Exchange(self._messages[first : last + 1][::-1], after_seq))
        self._grouped = last + 1
        return True

    def _depends_on(self, index: int) -> int:
        """The earlier message that this one makes no sense without; or itself."""
        turn = self._messages[index].reading
        if answered := turn.answered_ids:
            return max(self._call_before(index, call_id) for call_id in answered)
        if not _is_model_output(turn):
            return index
        for at in range(index + 1, index + _ITEMS_IN_A_REPLY):
            if (message := self._at(at)) is None or not _is_model_output(earlier := message.reading):
                break
            # A call item is part of one reply with what the model wrote just before it.
            if earlier.is_reasoning or (turn.call_ids and turn.role is None):
                return at
            if earlier.shape != "responses":
                break
        return index

    def _call_before(self, index: int, call_id: str) -> int:
        calls = self._calls_at[call_id]
        while not (calls and calls[-1] > index):
            read_ahead = self._bytes_through[-1] - self._bytes_through[index + 1]
            loaded = len(self._messages)
            if loaded > index + _REACH_MESSAGES or read_ahead > _REACH_BYTES or self._at(loaded) is None:
                return index
        nearest = calls[bisect_right(calls, index)]
        return nearest if nearest <= index + _REACH_MESSAGES else index

    def _at(self, index: int) -> Message | None:
        while index >= len(self._messages) and not self._exhausted:
            self._load_page()
        return self._messages[index] if index < len(self._messages) else None

    def _load_page(self) -> None:
        through = self._messages[-1].seq - 1 if self._messages else self.session.last_seq
        limit = min(_FIRST_PAGE + len(self._messages), _LARGEST_PAGE)
        page = self.storage.messages(self.session, self.session.cleared_through_seq, through, limit, newest_first=True)
        self._add(page)
        self._exhausted = not page or len(self._messages) >= self.session.message_count

    def _add(self, page: Sequence[Message]) -> None:
        for message in page:
            for call_id in message.reading.call_ids:
                self._calls_at[call_id].append(len(self._messages))
            self._bytes_through.append(self._bytes_through[-1] + message.size_bytes)
            self._messages.append(message)


def in_order(newest_first: list[Exchange]) -> list[Message]:
    return [message for exchange in reversed(newest_first) for message in exchange.messages]


def _is_model_output(turn: Reading) -> bool:
    return turn.role in ("assistant", None) and not turn.is_result
