"""Choosing what a new epoch shows of a session that no longer fits. It frees enough room to last, and no more.

The newest exchange and the user's last turn stay. Old tool results give way to stubs, then earlier recalled lines go,
and only then are messages cut. In a session with tools, the user's turns and the assistant's notes outlast the cut.
"""

from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from backstory.base.fields import Notice
from backstory.context.blocks import SUMMARY, line_tokens, quote
from backstory.context.transcript import Form, Transcript, Written
from backstory.history.models import Message
from backstory.prompts.models import Clip, Layout
from backstory.sessions.fitting import MAX_SUMMARY_CHARS, Budget, DueSummary, fit
from backstory.sessions.tail import Exchange
from backstory.turns import stubs

# The shares of the room that a new epoch fills, and that earlier recalled lines may have.
_FILLED, _RECALLED = 0.6, 0.25
# The shares of the filled room for whole results and for turns kept past the cut, and of the rest for a summary.
_WHOLE_RESULTS, _KEPT_WORDS, _SUMMARY = 0.35, 0.5, 0.33
_LOOK_BACK_EXCHANGES, _OLDER_QUESTIONS = 600, 20
# An assistant's note that is shorter than this mostly announces the next call.
_MIN_NOTE_CHARS = 80
_CHARS_PER_TOKEN, _MAX_CHARS_PER_TOKEN = 3, 12
_MIN_SUMMARY_TOKENS, _USEFUL_SUMMARY_TOKENS = SUMMARY.frame_tokens + 12, SUMMARY.frame_tokens + 50

NEWEST_SHORTENED = Notice(code="turn_truncated", message="The newest turn exceeds the budget, so it was shortened")
_NEWEST_LEFT_OUT = Notice(code="budget_too_small", message="Even shortened, the newest turn exceeds the budget")


@dataclass(frozen=True)
class Room:
    tokens: int
    """The tokens for the session's turns, its summary and the memories."""
    wire_bytes: int
    picture: int
    """How many of those tokens the standing picture is likely to take."""
    has_summary: bool


@dataclass
class Compacted:
    layout: Layout
    recalled_room: int = 0
    """The tokens for the lines that were recalled for earlier questions."""
    summary: str | None = None
    due: DueSummary | None = None
    warnings: list[Notice] = field(default_factory=list)


def compact(transcript: Transcript, layout: Layout, room: Room, recalled_tokens: int) -> Compacted:
    """Choose a new epoch's layout. `layout` has the instructions, and the messages that the last epoch kept."""
    return _Compaction(transcript, layout, room).run(recalled_tokens)


def cost_of(written: Written, room: int) -> int:
    """An exchange's tokens, or a guess if it is plainly larger than the room, which spares counting a mebibyte."""
    chars = sum(message.chars for message in written.messages)
    is_oversized = written.form.clip is None and not written.form.is_stub and chars > room * _MAX_CHARS_PER_TOKEN
    return chars // _CHARS_PER_TOKEN if is_oversized and written.wire_bytes > chars else written.tokens


class _Compaction:
    def __init__(self, transcript: Transcript, layout: Layout, room: Room) -> None:
        self.transcript, self.tail, self.earlier, self.room = transcript, transcript.tail, layout, room
        self.clips: dict[int, Clip] = {}
        self.warnings: list[Notice] = []
        self.kept: dict[int, int] = {}
        """The tokens of each message that stays even if it is before the cut."""

    def run(self, recalled_tokens: int) -> Compacted:
        layout = Layout(instructions=self.earlier.instructions, cut=self.tail.session.cleared_through_seq)
        newest = self.transcript.newest()
        if newest is None:
            return Compacted(layout)
        left = self._place(newest)
        if left is None:
            return Compacted(layout.model_copy(update={"cut": self.tail.session.last_seq}), warnings=[_NEWEST_LEFT_OUT])
        spare = int(max(0, left - self.room.picture) * _FILLED)
        older = self._older(newest, spare)
        gains = (self._whole(one) - self._stub(one) for one in older)
        for_results, for_words = min(int(spare * _WHOLE_RESULTS), sum(gains)), int(spare * _KEPT_WORDS)
        spare -= for_results
        made = Compacted(layout, warnings=self.warnings)
        if sum(map(self._stub, older)) > spare or (older and older[-1].after_seq > self._start):
            if any(self.transcript.bare(one, is_stub=True).has_results for one in (newest, *older)):
                spare -= self._keep_past_cut(newest, for_words)
            spare -= self._cut(made, newest, spare)
        else:
            spare -= sum(map(self._stub, older))
        made.recalled_room = min(recalled_tokens, spare, int(self.room.tokens * _RECALLED))
        recent = [one for one in older if one.messages[-1].seq > layout.cut]
        layout.stubs_through = self._restore_results(recent, spare + for_results - made.recalled_room)
        layout.kept = sorted(seq for seq in self.kept if seq <= layout.cut)
        layout.clips = self.clips
        return made

    @property
    def _start(self) -> int:
        return max([self.tail.session.cleared_through_seq, *self.earlier.instructions])

    def _cost(self, written: Written) -> int:
        """The exchange's tokens, raised to its share of the response's bytes, so that what fits can be sent."""
        share = -(-written.wire_bytes * self.room.tokens // self.room.wire_bytes)
        return max(cost_of(written, self.room.tokens), share)

    def _whole(self, exchange: Exchange) -> int:
        return self._cost_beyond_kept(
            exchange, self.transcript.bare(exchange, clip=self.clips.get(exchange.messages[-1].seq))
        )

    def _stub(self, exchange: Exchange) -> int:
        clip = self.clips.get(exchange.messages[-1].seq)
        return self._cost_beyond_kept(exchange, self.transcript.bare(exchange, is_stub=True, clip=clip))

    def _cost_beyond_kept(self, exchange: Exchange, written: Written) -> int:
        if exchange.messages[-1].seq in self.earlier.instructions:
            return 0
        return max(0, self._cost(written) - sum(self.kept.get(message.seq, 0) for message in exchange.messages))

    def _clip(self, exchange: Exchange, room: int) -> bool:
        clip = self.transcript.clip(exchange, room, self.room.wire_bytes * room // max(self.room.tokens, 1))
        if clip:
            self.clips[exchange.messages[-1].seq] = clip
        return clip is not None

    def _place(self, newest: Exchange) -> int | None:
        """Make the newest exchange and the user's last turn fit. Returns the room that they leave, or None."""
        room, task = self.room.tokens, self._task(newest)
        for_task = min(self._whole(task), room * 3 // 4) if task else 0
        if self._whole(newest) > room - for_task:
            # A clipped result leaves room for the steps to come, and a user's own words only for the picture.
            has_results = self.transcript.bare(newest).has_results
            share = (room - for_task) // 2 if has_results else room - for_task - self.room.picture
            if self._whole(newest) > room and not any(
                self._clip(newest, one) for one in (share, room - for_task, room)
            ):
                return None
            if newest.messages[-1].seq in self.clips or self._clip(newest, share):
                self.warnings.append(NEWEST_SHORTENED)
        left = room - self._whole(newest)
        if task and (self._whole(task) <= left or self._clip(task, left * 3 // 4)):
            self.kept[task.messages[-1].seq] = cost = self._whole(task)
            left -= cost
        return left

    def _task(self, newest: Exchange) -> Exchange | None:
        """The user's last turn, unless that is part of the newest exchange."""
        if self.transcript.bare(newest).is_question:
            return None
        found = self.tail.storage.questions(self.tail.session, newest.after_seq, 1)
        return next(iter(self.tail.only(found)), None)

    def _older(self, newest: Exchange, spare: int) -> list[Exchange]:
        """The older exchanges, newest first, through the first that does not fit even as a stub."""
        found, whole, stub = [], 0, 0
        for exchange in self.tail:
            if self._start < exchange.messages[-1].seq <= newest.after_seq:
                found.append(exchange)
                stub += self._stub(exchange)
                whole += min(self._whole(exchange), spare // 4) if whole <= spare else 0
                if whole > spare:
                    self.tail.read_stubs()
                if stub > spare:
                    break
        return found

    def _keep_past_cut(self, newest: Exchange, room: int) -> int:
        """Choose what outlasts the cut: users' turns, then notes and failed calls. Returns their tokens."""
        self.tail.read_stubs()
        exchanges = list(islice((one for one in self.tail if one.after_seq < newest.after_seq), _LOOK_BACK_EXCHANGES))
        exchanges = list(takewhile(lambda one: one.messages[-1].seq > self._start, exchanges))
        reach = exchanges[-1].after_seq if exchanges else self._start
        if reach > self._start:
            earlier = self.transcript.messages_at([seq for seq in self.earlier.kept if seq <= reach])
            asked = self.tail.storage.questions(self.tail.session, reach, _OLDER_QUESTIONS)
            exchanges += self.tail.only(list({message.seq: message for message in (*earlier, *asked)}.values()))
        candidates = [found for exchange in exchanges for found in _worth_keeping(exchange)]
        left, said = room, set()
        for _, messages in sorted(candidates, key=lambda candidate: candidate[0]):
            words = [
                (message.reading.spoken, [call.arguments for call in message.reading.calls]) for message in messages
            ]
            saying = repr(words if len(messages) > 1 else words[0][0])
            if saying not in said and messages[-1].seq not in self.kept:
                said.add(saying)
                if (cost := self._cost(self.transcript.write(messages, Form(True, True)))) <= left:
                    self.kept |= dict.fromkeys((message.seq for message in messages), 0) | {messages[-1].seq: cost}
                    left -= cost
        return room - left

    def _cut(self, made: Compacted, newest: Exchange, spare: int) -> int:
        """Choose the cut and its summary. Returns the tokens of the summary and the exchanges after the cut."""

        def cost(exchange: Exchange) -> int:
            is_paid = exchange.messages[-1].seq > newest.after_seq
            return int(exchange is newest) if is_paid else self._stub(exchange)

        most = min(max(int(spare * _SUMMARY), _USEFUL_SUMMARY_TOKENS), MAX_SUMMARY_CHARS // _CHARS_PER_TOKEN)
        budget = Budget(spare + 1, most, _MIN_SUMMARY_TOKENS, cost, _summary_tokens, lambda _: 0, _CHARS_PER_TOKEN)
        if not self.room.has_summary:
            recent, summary = self.tail.within(budget.total, cost)[0], None
        else:
            fitted = fit(self.tail, replace(budget, is_filled=True))
            recent, summary, made.due = fitted.recent, fitted.summary, fitted.due
            made.warnings += fitted.warnings
        if recent[-1].after_seq > self._start:
            made.layout.cut = recent[-1].after_seq
        if summary:
            made.summary = summary.content if summary.method == "model" else self._without_kept(summary.content)
        return sum(map(cost, recent)) - 1 + (_summary_tokens(made.summary) if made.summary else 0)

    def _without_kept(self, extracted: str) -> str:
        """An extractive summary without the sentences of kept messages. Each line is a speaker and a sentence."""
        kept = " ".join(" ".join(one.reading.spoken.split()) for one in self.transcript.messages_at(list(self.kept)))
        lines = [
            line for line in extracted.splitlines() if " ".join(line.partition(": ")[2].rstrip("…").split()) not in kept
        ]
        return "\n".join(lines) or "Older tool calls are left out."

    def _restore_results(self, recent: list[Exchange], room: int) -> int:
        """Show results whole, from the newest back, while they fit. Returns the seq of the last stub."""
        for exchange in recent:
            if any(message.is_stub for message in exchange.messages):
                return exchange.messages[-1].seq
            stub = self._stub(exchange)
            # One large result must not push out all that came before it.
            is_large = self._whole(exchange) - stub > max(room, self.room.tokens // 3)
            if is_large and room // 2 > 2 * stub:
                self._clip(exchange, room // 2)
            if (room := room - (self._whole(exchange) - stub)) < 0:
                return exchange.messages[-1].seq
        return 0


def _worth_keeping(exchange: Exchange) -> list[tuple[int, list[Message]]]:
    """The messages of an exchange that may outlast a cut, in groups, each with its priority."""
    messages = [message for message in exchange.messages if not message.item.erased]
    if len(messages) > 1 and any(stubs.has_failed(result) for one in messages for result in one.reading.results):
        return [(2, exchange.messages), *_worth_keeping(Exchange(exchange.messages[:1], 0))]
    spoken = [(one, one.reading) for one in messages if one.reading.spoken.strip()]
    asked = [(0, [one]) for one, reading in spoken if reading.role == "user"]
    notes = ((one, len(reading.spoken)) for one, reading in spoken if reading.role == "assistant")
    return asked + [(1 if chars >= _MIN_NOTE_CHARS else 3, [one]) for one, chars in notes]


def _summary_tokens(text: str) -> int:
    return SUMMARY.frame_tokens + line_tokens(quote(text))
