"""A session's exchanges as model input: whole, as stubs or clipped, and with what each costs."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import NamedTuple

from backstory.base.paging import wire_size
from backstory.context.tokens import tokens_of
from backstory.history.models import Message
from backstory.history.window import INSTRUCTION_TURNS, Window
from backstory.prompts.models import Clip, Layout
from backstory.sessions.tail import Exchange, Tail
from backstory.text.clipping import clip_middle
from backstory.turns import stubs
from backstory.turns.parts import Format, Media, Native, Reading, Turn, is_reasoning
from backstory.turns.reasoning import without_bound
from backstory.turns.shape import memorable_text
from backstory.turns.steps import Kinds, Step, shortened, steps_of
from backstory.turns.writing import SYSTEM_ROLES, draft

_LOOK_BACK_EXCHANGES = 200
_MIN_USEFUL_CHARS = 200
_FEW_STEPS = 16
_MAX_CHARS_PER_TOKEN = 8
# The parts to keep at each level of clipping. Media goes before reasoning, without which some providers refuse a call.
_KINDS_KEPT: tuple[Kinds, ...] = ((Media, Native), (Native,), ())


class Form(NamedTuple):
    """How an exchange is shown."""

    is_stub: bool = False
    is_kept: bool = False
    """True if the exchange is from before the cut, and may have lost its calls."""
    clip: Clip | None = None
    unreasoned: tuple[int, ...] = ()
    """The seqs of the messages that lose their bound reasoning."""


@dataclass(eq=False)
class Written:
    to: Format
    messages: list[Message] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    omitted: set[str] = field(default_factory=set)
    altered: set[int] = field(default_factory=set)
    """The seqs of the messages that are not shown as they were sent."""
    form: Form = field(default_factory=Form)

    @cached_property
    def drafted(self) -> list[Turn]:
        return draft(self.steps, self.to)[0]

    @cached_property
    def tokens(self) -> int:
        return tokens_of(self.drafted)

    @cached_property
    def wire_bytes(self) -> int:
        return wire_size(self.drafted) if self.drafted else 0

    @property
    def seq(self) -> int:
        return self.messages[-1].seq

    @property
    def is_question(self) -> bool:
        return any(step.role == "user" for step in self.steps)

    @property
    def has_results(self) -> bool:
        return any(step.answered for step in self.steps)

    def holds(self, seq: int | None) -> bool:
        return any(message.seq == seq for message in self.messages)


class Transcript:
    def __init__(self, tail: Tail, to: Format, window: Window | None = None) -> None:
        self.tail, self.to = tail, to
        self._written: dict[tuple[int, int, Form], Written] = {}
        self._tails: dict[int, Tail] = {}
        self._opening = window.instructions if window else None
        self._by_seq = {message.seq: message for message in (*window.kept, *window.instructions)} if window else {}

    def after(self, cut: int) -> Tail:
        if cut not in self._tails:
            self._tails[cut] = self.tail.after(cut)
        return self._tails[cut]

    def instructions(self) -> list[int]:
        """The system turns that open the session, which no cut loses."""
        session = self.tail.session
        if self._opening is None:
            first = self.tail.storage.messages(
                session, session.cleared_through_seq, session.last_seq, INSTRUCTION_TURNS
            )
            self._opening = list(takewhile(lambda message: message.reading.role in SYSTEM_ROLES, first))
        return [message.seq for message in self._opening if self.tail.shows(message.seq)]

    def messages_at(self, seqs: Sequence[int]) -> list[Message]:
        if unread := [seq for seq in seqs if seq not in self._by_seq]:
            self._by_seq |= {one.seq: one for one in self.tail.storage.messages_at(self.tail.session, unread)}
        return [self._by_seq[seq] for seq in seqs if seq in self._by_seq and self.tail.shows(seq)]

    def written_instructions(self, layout: Layout) -> Written:
        return self.write(self.messages_at(layout.instructions), Form())

    def shown(self, layout: Layout) -> list[Written]:
        """The exchanges that a layout shows, oldest first."""
        kept = [
            self.write(one.messages, Form(True, True, layout.clips.get(one.messages[-1].seq)))
            for one in self.tail.only(self.messages_at(layout.kept))
        ]
        recent = [one for one in self.after(layout.cut) if one.messages[-1].seq not in layout.instructions]
        return [*reversed(kept), *(self.write(one.messages, _form(one, layout)) for one in reversed(recent))]

    def user_texts(self, shown: list[Written], count: int, max_chars: int) -> list[str]:
        """The user's last turns, newest first."""
        messages = (message for written in reversed(shown) for message in reversed(written.messages))
        items = (message.item for message in messages if message.reading.role == "user")
        texts = (memorable_text(item.message) for item in items if not item.erased)
        return [clip_middle(text, max_chars) for text in islice(filter(None, texts), count)]

    def write(self, messages: list[Message], form: Form) -> Written:
        if not messages:
            return Written(self.to)
        key = (messages[0].seq, messages[-1].seq, form)
        if (written := self._written.get(key)) is None:
            written = self._written[key] = self._write(messages, form)
        return written

    def bare(self, exchange: Exchange, *, is_stub: bool = False, clip: Clip | None = None) -> Written:
        """An exchange as a new epoch shows it, without bound reasoning."""
        return self.write(exchange.messages, Form(is_stub, False, clip, tuple(one.seq for one in exchange.messages)))

    def newest(self) -> Exchange | None:
        """The newest exchange that shows anything. A call that is still waiting for its result does not."""
        return next((one for one in islice(self.tail, _LOOK_BACK_EXCHANGES) if self.bare(one).drafted), None)

    def clip(self, exchange: Exchange, room: int, max_bytes: int) -> Clip | None:
        """How to cut the middle out of an exchange's long texts so that it fits. None if even that is not enough."""

        def fullness(clip: Clip) -> float:
            written = self._write(exchange.messages, self.bare(exchange).form._replace(clip=clip))
            return max(written.tokens / (room + 0.5), written.wire_bytes / (max_bytes + 0.5))

        kinds = next((kinds for kinds in (0, 1) if fullness(Clip(_MIN_USEFUL_CHARS, kinds, 0)) <= 1), 2)
        first, steps = 0, len(self.bare(exchange).steps)
        if kinds == 2 and steps > _FEW_STEPS:
            # Calls that overlap make one long exchange. Its newest steps are worth more than a scrap of each.
            first = bisect_left(range(steps - 1), True, key=lambda at: fullness(Clip(_MIN_USEFUL_CHARS, 2, at)) <= 1)
        chars = min(room * _MAX_CHARS_PER_TOKEN, max(_MIN_USEFUL_CHARS, *(one.chars for one in exchange.messages)))
        while chars > 0:
            if (ratio := fullness(Clip(chars, kinds, first))) <= 1:
                return Clip(chars, kinds, first)
            # Shrink in proportion, which takes a few steps. A binary search would count megabytes of text twenty times.
            chars = int(chars / ratio * 0.99)
        return None

    def _write(self, messages: list[Message], form: Form) -> Written:
        readings, altered, has_erased = [], set(), False
        for message in messages:
            readings.append(reading := _as_shown(message, form))
            if reading is not message.reading and reading != message.reading:
                altered.add(message.seq)
            has_erased = has_erased or message.item.erased
        steps, omitted = steps_of(readings, detach=form.is_kept or has_erased)
        if clip := form.clip:
            cut = partial(clip_middle, chars=clip.chars)
            steps = shortened(steps[clip.steps_dropped :], cut, _KINDS_KEPT[clip.kinds_dropped])
        if clip or has_erased or (form.is_kept and any(one.reading.role != "user" for one in messages)):
            altered = {message.seq for message in messages}
        return Written(self.to, messages, steps, set() if form.is_kept else omitted, altered, form)


def _form(exchange: Exchange, layout: Layout) -> Form:
    last, after = exchange.messages[-1].seq, layout.reasoning_after
    unreasoned = [one.seq for one in exchange.messages if one.seq <= after or one.seq in layout.unreasoned]
    return Form(last <= layout.stubs_through, False, layout.clips.get(last), tuple(unreasoned))


def _as_shown(message: Message, form: Form) -> Reading:
    reading = message.reading
    if form.is_kept:
        reading = replace(reading, parts=[part for part in reading.parts if not is_reasoning(part)])
    elif message.seq in form.unreasoned:
        reading = without_bound(reading)
    if form.is_stub or message.is_stub:
        return stubs.stubbed(reading, message.seq, is_stub=message.is_stub)
    return stubs.numbered(reading, message.seq) if form.clip and message.chars > form.clip.chars else reading
