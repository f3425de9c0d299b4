"""Going on from the last prompt, or opening a new epoch when that cannot be done.

Tokens go first to the newest turn, then the profile, then the session's instructions, then the rest.
"""

from dataclasses import dataclass, field, replace
from itertools import dropwhile, groupby, takewhile
from operator import attrgetter
from typing import Any

from backstory.base.fields import Notice
from backstory.base.paging import wire_size
from backstory.context.blocks import line_tokens, quote, tokens_of_lines
from backstory.context.compaction import NEWEST_SHORTENED, Room, compact, cost_of
from backstory.context.filling import Built, Filler, Recall, Refusal, fits_a_response
from backstory.context.models import ContextRequest
from backstory.context.profile_lines import Profile, has_entry, profile_lines
from backstory.context.prompt import Prompt
from backstory.context.shown_lines import RECALLED, is_shown, messages_in, on_shown
from backstory.context.transcript import Transcript
from backstory.prompts.models import Layout, Line, Record
from backstory.sessions.fitting import HISTORY_BYTES
from backstory.sessions.tail import Exchange

_INSTRUCTION_BYTES = 200_000

_INSTRUCTIONS_LEFT_OUT = Notice(code="instructions_omitted", message="No room for the session's opening system turns")


@dataclass(frozen=True)
class Past:
    """What is recorded of the session's prompts."""

    last: Record | None = None
    """The record to go on from. Its layout holds only while the settings stay the same."""
    lines: list[Line] = field(default_factory=list)
    has_same_settings: bool = False
    has_ended: bool = False
    is_first: bool = True


class Builder:
    def __init__(
        self, request: ContextRequest, transcript: Transcript, profiles: list[Profile], past: Past, recall: Recall
    ) -> None:
        self.request, self.transcript, self.profiles, self.past = request, transcript, profiles, past
        self.session, self.actor_key = transcript.tail.session, 0
        self.filler = Filler(request, transcript, past.lines, recall)
        self.through_seq, self.limit = self.filler.through_seq, self.filler.limit
        self.warnings: list[Notice] = []

    def build(self, actor_key: int) -> Built:
        self.actor_key = actor_key
        last, outcome = self.past.last, Refusal.ENDED
        if last and self.past.has_same_settings and not self.past.has_ended:
            if isinstance(extended := self._extend(last), Built):
                return extended
            outcome = extended
        head, room = self._head()
        if outcome is Refusal.ENDED and isinstance(reopened := self._reopen(head, room), Built):
            return reopened
        return self._compact(head, room)

    def _extend(self, last: Record) -> Built | Refusal:
        lines = [line for line in self.past.lines if is_shown(line, last)]
        if not all(has_entry(line, self.profiles) for line in lines if line.entry_key):
            return Refusal.ENDED
        layout = Layout.model_validate(vars(last.layout) | {"hidden": self.transcript.tail.hidden})
        profile, warnings = profile_lines(self.profiles, self.session.key, layout.profile_tokens)
        told = {(line.actor_key, line.entry_key): quote(line.value) for line in lines if line.block == "profile"}
        news = [line for line in profile if told.get((line.actor_key, line.entry_key)) != quote(line.value)]

        new = [*takewhile(lambda one: one.messages[-1].seq > last.through_seq, self.transcript.after(layout.cut))][::-1]
        # A reply's reasoning surely fits this prefix only if no user's turn, and so no other prompt, came before it.
        unsure = list(dropwhile(lambda one: not self.transcript.bare(one).is_question, new)) or (
            new[1:] if news else []
        )
        layout.unreasoned += [one.seq for exchange in unsure for one in exchange.messages if one.has_bound_reasoning]
        used = last.recent_tokens + tokens_of_lines(lines) + self.transcript.written_instructions(layout).tokens
        if new and self._clip_oversized_result(new[-1], layout, self.limit - used):
            warnings.append(NEWEST_SHORTENED)
        shown = self.transcript.shown(layout)
        recent = last.recent_tokens + sum(cost_of(one, self.limit) for one in shown if one.seq > last.through_seq)
        lines = on_shown(lines, shown)
        built = self.filler.fill(Prompt(self.transcript, layout, shown, lines, recent), profile, news, last)
        if isinstance(built, Refusal):
            return built
        built.warnings += warnings
        return built if built.prompt.digest(last.block_count) == last.digest else Refusal.ENDED

    def _clip_oversized_result(self, exchange: Exchange, layout: Layout, free: int) -> bool:
        """Clip a result that no epoch could hold to fit this one, so that all before it stays. True if clipped."""
        written = self.transcript.bare(exchange)
        if not written.has_results or free < self.limit // 3 or cost_of(written, self.limit) <= self.limit * 3 // 4:
            return False
        if cost_of(written, self.limit) > free and (
            clip := self.transcript.clip(exchange, free // 2, HISTORY_BYTES // 4)
        ):
            layout.clips[written.seq] = clip
        return written.seq in layout.clips

    def _head(self) -> tuple[Prompt, int]:
        """The profile and the instructions of a new epoch, and the room that they leave."""
        newest = self.transcript.newest()
        cost = cost_of(self.transcript.bare(newest), self.limit) if newest else 0
        # A newest turn that has to be clipped anyway leaves a third for the profile and the instructions.
        first = cost if cost <= self.limit else self.limit * 2 // 3
        layout = Layout(opened_at=self.through_seq, profile_tokens=min(self.limit - first, self.filler.budget))
        profile, self.warnings = profile_lines(self.profiles, self.session.key, layout.profile_tokens)
        room = self.limit - tokens_of_lines(profile)
        layout.instructions = [seq for seq in self.transcript.instructions() if newest and seq <= newest.after_seq]
        instructions = self.transcript.written_instructions(layout)
        if instructions.tokens > room - first or instructions.wire_bytes > _INSTRUCTION_BYTES:
            self.warnings.append(_INSTRUCTIONS_LEFT_OUT)
            layout.instructions = []
        head = Prompt(self.transcript, layout, [], profile, 0)
        return head, room - head.instructions.tokens

    def _reopen(self, head: Prompt, room: int) -> Built | Refusal:
        """Open a new epoch that cuts no more than the last one did."""
        layout, summary = Layout(cut=self.session.cleared_through_seq), []
        if (last := self.past.last) and self.past.has_same_settings and last.layout.cut < self.through_seq:
            summary = [line for line in self.past.lines if line.block == "summary" and is_shown(line, last)]
            if not summary and last.layout.cut > layout.cut and self.request.strategy != "truncate":
                return Refusal.FULL
            layout = last.layout
        tail = self.transcript.after(layout.cut)
        if not layout.stubs_through and not layout.clips:
            # The rest of a long session need not be read to see that it does not fit.
            def cost(exchange: Exchange) -> int:
                written = self.transcript.bare(exchange)
                return 0 if written.seq in head.layout.instructions else cost_of(written, room)

            if not tail.within(room, cost)[1]:
                return Refusal.FULL
        return self._open(head, layout, summary, self.filler.memory_limit, may_refuse=True)

    def _compact(self, head: Prompt, tokens: int) -> Built:
        pictured = tokens_of_lines([line for line in self.past.lines if line.block == "standing" and line.is_inserted])
        picture = min(pictured or self.filler.picture_room // 2, self.filler.picture_room)
        head_bytes = 2 * wire_size(head.head) + head.instructions.wire_bytes
        room = Room(tokens, HISTORY_BYTES - head_bytes, picture, self.request.strategy != "truncate")
        earlier = head.layout.model_copy(update={"kept": self.past.last.layout.kept if self.past.last else []})
        made = compact(self.transcript, earlier, room, tokens_of_lines(self._recalled_before()))
        summary = []
        if made.summary:
            source: dict[str, Any] = {
                "actor_key": self.actor_key,
                "session_key": self.session.key,
                "source_seq": made.layout.cut,
            }
            summary = [Line(block="summary", value=made.summary, tokens=line_tokens(quote(made.summary)), **source)]
        built = self._open(head, made.layout, summary, made.recalled_room, may_refuse=False)
        assert isinstance(built, Built)
        built.warnings += made.warnings
        built.due = made.due
        return built

    def _recalled_before(self) -> list[Line]:
        last = self.past.last
        return [line for line in self.past.lines if last and line.block in RECALLED and is_shown(line, last)]

    def _open(
        self, head: Prompt, cuts: Layout, summary: list[Line], recalled_room: int, *, may_refuse: bool
    ) -> Built | Refusal:
        layout = head.layout.model_copy(
            update={name: getattr(cuts, name) for name in ("cut", "kept", "stubs_through", "clips")}
            | {"hidden": self.transcript.tail.hidden, "reasoning_after": self.through_seq}
        )
        shown = self.transcript.shown(layout)
        recent = sum(cost_of(written, self.limit) for written in shown)
        lines = [replace(line, through_seq=self.through_seq) for line in (*head.lines, *summary)]
        free = self.limit - recent - tokens_of_lines(lines) - head.instructions.tokens
        if self.request.memory_tokens is not None:
            recalled_room = min(recalled_room, self.filler.memory_limit // 4)
        recalled = _newest_within(on_shown(self._recalled_before(), shown), min(recalled_room, free))
        layout.recalled_from = min((line.through_seq for line in recalled), default=self.through_seq)
        built = self.filler.fill(
            Prompt(self.transcript, layout, shown, [*recalled, *lines], recent), head.lines, [], None, may_refuse
        )
        if isinstance(built, Built):
            built.new_lines[:0] = lines
            built.warnings += self.warnings
            self._keep_untouched_reasoning(built)
        return built

    def _keep_untouched_reasoning(self, built: Built) -> None:
        """Keep reasoning in a first prompt up to its first change, since the application would have sent the same."""
        prompt, layout = built.prompt, built.prompt.layout
        reasoned = [message.seq for message in messages_in(prompt.shown) if message.has_bound_reasoning]
        if not (self.past.is_first and reasoned) or prompt.head or layout.cut or layout.hidden or layout.stubs_through:
            return
        erased = (message.seq for message in messages_in(prompt.shown) if message.item.erased)
        touched = min([*erased, *layout.clips, *(line.anchor or 0 for line in prompt.inserted), self.through_seq])
        layout = layout.model_copy(update={"reasoning_after": 0, "unreasoned": [n for n in reasoned if n > touched]})
        shown = self.transcript.shown(layout)
        whole = Prompt(self.transcript, layout, shown, prompt.lines, sum(written.tokens for written in shown))
        if whole.usage().total <= self.limit and fits_a_response(whole):
            built.prompt = whole


def _newest_within(lines: list[Line], room: int) -> list[Line]:
    """The lines of the latest prompts that fit together."""
    kept: list[Line] = []
    for group in reversed([list(group) for _, group in groupby(lines, attrgetter("through_seq"))]):
        if (room := room - tokens_of_lines(group)) < 0:
            break
        kept[:0] = group
    return kept
