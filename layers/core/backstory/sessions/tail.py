"""A session's history from its newest message backwards, loaded only as far as the caller iterates."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from backstory.base.paging import wire_size
from backstory.history.models import Message, Session
from backstory.sessions.storage import SessionParts
from backstory.turns.parts import Reading

_FIRST_PAGE = 64
_LARGEST_PAGE = 2048

# A result whose call is further back than this counts as having no call.
_REACH_MESSAGES = 300
_REACH_BYTES = 16_000_000
_ITEMS_IN_A_REPLY = 16


@dataclass(eq=False)
class Exchange:
    """Messages that are kept or left out together: calls with their results, reasoning with what it led to."""

    messages: list[Message]
    after_seq: int
    """The seq of the message before the exchange, or of where the history starts."""

    @property
    def chars(self) -> int:
        return sum(message.chars for message in self.messages)

    @cached_property
    def wire_bytes(self) -> int:
        return wire_size([message.item for message in self.messages])


class Tail:
    def __init__(
        self,
        storage: SessionParts,
        session: Session,
        newest: Sequence[Message] = (),
        read_after: int | None = None,
        *,
        hidden: Sequence[tuple[int, int]] = (),
    ) -> None:
        """`newest` are the messages after `read_after`, if already loaded. `hidden` are ranges of seqs to skip."""
        self.storage, self.session, self.hidden = storage, session, list(hidden)
        self.stubs_through = 0
        self._unread_through = session.last_seq if read_after is None else read_after
        self._messages: list[Message] = []
        self._bytes_through = [0]
        self._calls_at: defaultdict[str, list[int]] = defaultdict(list)
        self._exchanges: list[Exchange] = []
        self._grouped = 0
        self._add(newest)

    def after(self, cut: int) -> "Tail":
        """A tail of only the messages after this seq."""
        session = replace(self.session, cleared_through_seq=max(cut, self.session.cleared_through_seq))
        read = [message for message in self._messages if message.seq > cut]
        part = Tail(self.storage, session, read, self._unread_through, hidden=self.hidden)
        part.stubs_through = self.stubs_through
        return part

    def only(self, messages: Iterable[Message]) -> "Tail":
        """A tail of just these messages, as if there were none between them."""
        newest_first = sorted(messages, key=lambda message: -message.seq)
        return Tail(self.storage, self.session, newest_first, 0, hidden=self.hidden)

    def last(self) -> Message | None:
        return self._at(0)

    def shows(self, seq: int) -> bool:
        return self._hidden_run(seq) is None

    def read_stubs(self) -> None:
        """Load large tool results as stubs from here on, since older messages will not be shown whole."""
        self.stubs_through = max(self.stubs_through, self._unread_through)

    def _hidden_run(self, seq: int) -> tuple[int, int] | None:
        place = bisect_right(self.hidden, seq, key=lambda run: run[0])
        return self.hidden[place - 1] if place and seq <= self.hidden[place - 1][1] else None

    @property
    def _exhausted(self) -> bool:
        is_read = self._unread_through <= self.session.cleared_through_seq
        return is_read or len(self._messages) >= self.session.message_count

    def __iter__(self) -> Iterator[Exchange]:
        """The exchanges, newest first."""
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
        """The index of the earlier message that this one must stay with, or its own index if there is none."""
        turn = self._messages[index].reading
        if answered := turn.answered_ids:
            return max(self._call_before(index, call_id) for call_id in answered)
        if not _is_model_output(turn):
            return index
        for at in range(index + 1, index + _ITEMS_IN_A_REPLY):
            if (message := self._at(at)) is None or not _is_model_output(earlier := message.reading):
                break
            # Keep reasoning with what it led to, and a Responses call item with the output just before it.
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
        limit = min(_FIRST_PAGE + len(self._messages), _LARGEST_PAGE)
        span = self.session.cleared_through_seq, self._unread_through
        page = self.storage.messages(self.session, *span, limit, newest_first=True, stubs_through=self.stubs_through)
        self._unread_through = page[-1].seq - 1 if page else 0
        self._add(page)

    def _add(self, page: Sequence[Message]) -> None:
        if run := self._hidden_run(self._unread_through):
            self._unread_through = run[0] - 1
        for message in [message for message in page if self.shows(message.seq)] if self.hidden else page:
            for call_id in message.reading.call_ids:
                self._calls_at[call_id].append(len(self._messages))
            self._bytes_through.append(self._bytes_through[-1] + message.size_bytes)
            self._messages.append(message)


def in_order(newest_first: list[Exchange]) -> list[Message]:
    return [message for exchange in reversed(newest_first) for message in exchange.messages]


def _is_model_output(turn: Reading) -> bool:
    return turn.role in ("assistant", None) and not turn.is_result
