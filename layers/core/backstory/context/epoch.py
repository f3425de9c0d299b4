"""Going on from the last prompt, or opening a new epoch when that cannot be done.

Tokens go first to the newest turn, then the profile, then the session's instructions, then the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import dropwhile, groupby
from operator import attrgetter
from typing import Any
from uuid import UUID

from backstory.base.fields import Notice
from backstory.base.paging import MAX_PAGE_BYTES, wire_size
from backstory.context.compaction import NEWEST_SHORTENED, Room, compact, cost_of
from backstory.context.models import ContextRequest
from backstory.context.offer import PICTURE_CUT, Held, Offer
from backstory.context.profile_lines import Profile, has_entry, profile_lines
from backstory.context.prompt import Prompt, takes_text
from backstory.context.quoting import line_tokens, quote, tokens_of_lines
from backstory.context.recall import REQUEST_CHARS
from backstory.context.tokens import tokens_of
from backstory.context.transcript import Transcript, Written
from backstory.history.models import Message
from backstory.prompts.models import Layout, Line, Record
from backstory.sessions.fitting import HISTORY_BYTES, DueSummary
from backstory.sessions.tail import Exchange
from backstory.turns import writing

_STANDING_TOKENS = 800
_TURNS_OF_A_REQUEST = 3
_INSTRUCTION_BYTES = 200_000
# However full the prompt is, an ordinary turn may recall this many tokens, or this share of the budget.
_ORDINARY_TOKENS, _ORDINARY_SHARE = 120, 1 / 24
# Escaping at most multiplies the bytes of a block by this.
_ESCAPING = 4
_RECALLED = ("memories", "last_session")

_INSTRUCTIONS_LEFT_OUT = Notice(code="instructions_omitted", message="No room for the session's opening system turns")

Recall = Callable[[list[str], list[UUID], int], Offer]
"""What memory offers for these turns of the user's, beside these messages and within these tokens."""


class _Refusal(Enum):
    FULL = auto()
    ENDED = auto()
    """The prompt would not begin with the last one."""


@dataclass(frozen=True)
class Past:
    """What is recorded of the session's prompts."""

    last: Record | None = None
    """The one to go on from. Its layout holds only while the settings do."""
    lines: list[Line] = field(default_factory=list)
    has_same_settings: bool = False
    has_ended: bool = False
    is_first: bool = True


@dataclass
class Built:
    prompt: Prompt
    new_lines: list[Line]
    through_seq: int
    opens_epoch: bool
    profile: list[Line]
    """As it is now."""
    warnings: list[Notice]
    due: DueSummary | None = None


class Builder:
    def __init__(
        self, request: ContextRequest, transcript: Transcript, profiles: list[Profile], past: Past, recall: Recall
    ) -> None:
        self.request, self.transcript, self.profiles, self.past = request, transcript, profiles, past
        self.recall, self.session, self.actor_key = recall, transcript.tail.session, 0
        last = transcript.tail.last()
        self.through_seq = last.seq if last else 0
        is_tool_step = last is not None and last.reading.is_result
        opening = tokens_of(writing.draft(writing.longest_opening(request.format), request.format)[0])
        self.budget = max(0, request.max_tokens - request.reserve_tokens - opening)
        self.limit = self.budget + (max(0, (request.loop_tokens or 0) - request.max_tokens) if is_tool_step else 0)
        self.memory_limit = self.budget if request.memory_tokens is None else min(request.memory_tokens, self.budget)
        if request.strategy != "retrieval":
            self.memory_limit = 0
        self.warnings: list[Notice] = []

    def build(self, actor_key: int) -> Built:
        self.actor_key = actor_key
        last, outcome = self.past.last, _Refusal.ENDED
        if last and self.past.has_same_settings and not self.past.has_ended:
            if isinstance(extended := self._extend(last), Built):
                return extended
            outcome = extended
        head, room = self._head()
        if outcome is _Refusal.ENDED and isinstance(reopened := self._reopen(head, room), Built):
            return reopened
        return self._compact(head, room)

    def _extend(self, last: Record) -> Built | _Refusal:
        lines = [line for line in self.past.lines if _is_shown(line, last)]
        if not all(has_entry(line, self.profiles) for line in lines if line.entry_key):
            return _Refusal.ENDED
        layout = last.layout.model_copy(update={"hidden": self.transcript.tail.hidden}, deep=True)
        profile, warnings = profile_lines(self.profiles, self.session.key, layout.profile_tokens)
        told = {(line.actor_key, line.entry_key): quote(line.value) for line in lines if line.block == "profile"}
        news = [line for line in profile if told.get((line.actor_key, line.entry_key)) != quote(line.value)]

        new = [one for one in self.transcript.after(layout.cut) if one.messages[-1].seq > last.through_seq][::-1]
        # A reply is known to have had this prefix only if no user's turn, and so no other prompt, came before it.
        unsure = list(dropwhile(lambda one: not self.transcript.bare(one).is_question, new)) or (
            new[1:] if news else []
        )
        layout.unreasoned += [one.seq for exchange in unsure for one in exchange.messages if one.has_bound_reasoning]
        used = last.recent_tokens + tokens_of_lines(lines) + self.transcript.written_instructions(layout).tokens
        if new and self._clip_vast_result(new[-1], layout, self.limit - used):
            warnings.append(NEWEST_SHORTENED)
        shown = self.transcript.shown(layout)
        recent = last.recent_tokens + sum(cost_of(one, self.limit) for one in shown if one.seq > last.through_seq)
        lines = _on_shown(lines, shown)
        built = self._fill(Prompt(self.transcript, layout, shown, lines, recent), profile, news, last)
        if isinstance(built, _Refusal):
            return built
        built.warnings += warnings
        return built if built.prompt.digest(last.block_count) == last.digest else _Refusal.ENDED

    def _clip_vast_result(self, exchange: Exchange, layout: Layout, free: int) -> bool:
        """A result that no epoch could hold whole is clipped to fit this one, so that all before it stays."""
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
        # A turn that has to be cut anyway leaves a share for them.
        first = cost if cost <= self.limit else self.limit * 2 // 3
        layout = Layout(opened_at=self.through_seq, profile_tokens=min(self.limit - first, self.budget))
        profile, self.warnings = profile_lines(self.profiles, self.session.key, layout.profile_tokens)
        room = self.limit - tokens_of_lines(profile)
        layout.instructions = [seq for seq in self.transcript.instructions() if newest and seq <= newest.after_seq]
        instructions = self.transcript.written_instructions(layout)
        if instructions.tokens > room - first or instructions.wire_bytes > _INSTRUCTION_BYTES:
            self.warnings.append(_INSTRUCTIONS_LEFT_OUT)
            layout.instructions = []
        head = Prompt(self.transcript, layout, [], profile, 0)
        return head, room - head.instructions.tokens

    def _reopen(self, head: Prompt, room: int) -> Built | _Refusal:
        """A new epoch that cuts no more than the last one did."""
        layout, summary = Layout(cut=self.session.cleared_through_seq), []
        if (last := self.past.last) and self.past.has_same_settings and last.layout.cut < self.through_seq:
            summary = [line for line in self.past.lines if line.block == "summary" and _is_shown(line, last)]
            if not summary and last.layout.cut > layout.cut and self.request.strategy != "truncate":
                return _Refusal.FULL
            layout = last.layout
        tail = self.transcript.after(layout.cut)
        if not layout.stubs_through and not layout.clips:
            # The rest of a long session need not be read to see that it does not fit.
            def cost(exchange: Exchange) -> int:
                written = self.transcript.bare(exchange)
                return 0 if written.seq in head.layout.instructions else cost_of(written, room)

            if not tail.within(room, cost)[1]:
                return _Refusal.FULL
        return self._open(head, layout, summary, self.memory_limit, may_refuse=True)

    def _compact(self, head: Prompt, tokens: int) -> Built:
        pictured = tokens_of_lines([line for line in self.past.lines if line.block == "standing" and line.is_inserted])
        picture = min(pictured or self._picture_room // 2, self._picture_room)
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
        return [line for line in self.past.lines if last and line.block in _RECALLED and _is_shown(line, last)]

    def _open(
        self, head: Prompt, cuts: Layout, summary: list[Line], recalled_room: int, *, may_refuse: bool
    ) -> Built | _Refusal:
        layout = head.layout.model_copy(
            update={name: getattr(cuts, name) for name in ("cut", "kept", "stubs_through", "clips")}
            | {"hidden": self.transcript.tail.hidden, "reasoning_after": self.through_seq}
        )
        shown = self.transcript.shown(layout)
        recent = sum(cost_of(written, self.limit) for written in shown)
        lines = [replace(line, through_seq=self.through_seq) for line in (*head.lines, *summary)]
        free = self.limit - recent - tokens_of_lines(lines) - head.instructions.tokens
        if self.request.memory_tokens is not None:
            recalled_room = min(recalled_room, self.memory_limit // 4)
        recalled = _newest_within(_on_shown(self._recalled_before(), shown), min(recalled_room, free))
        layout.recalled_from = min((line.through_seq for line in recalled), default=self.through_seq)
        built = self._fill(
            Prompt(self.transcript, layout, shown, [*recalled, *lines], recent), head.lines, [], None, may_refuse
        )
        if isinstance(built, Built):
            built.new_lines[:0] = lines
            built.warnings += self.warnings
            self._keep_untouched_reasoning(built)
        return built

    def _keep_untouched_reasoning(self, built: Built) -> None:
        """Up to the first thing that it adds or cuts, a first prompt is what the application itself would have sent."""
        prompt, layout = built.prompt, built.prompt.layout
        reasoned = [message.seq for message in _messages(prompt.shown) if message.has_bound_reasoning]
        if not (self.past.is_first and reasoned) or prompt.head or layout.cut or layout.hidden or layout.stubs_through:
            return
        erased = (message.seq for message in _messages(prompt.shown) if message.item.erased)
        touched = min([*erased, *layout.clips, *(line.anchor or 0 for line in prompt.inserted), self.through_seq])
        layout = layout.model_copy(update={"reasoning_after": 0, "unreasoned": [n for n in reasoned if n > touched]})
        shown = self.transcript.shown(layout)
        whole = Prompt(self.transcript, layout, shown, prompt.lines, sum(written.tokens for written in shown))
        if whole.usage().total <= self.limit and _fits_a_response(whole):
            built.prompt = whole

    @property
    def _picture_room(self) -> int:
        # It depends on the budget alone, so that the picture reads the same from call to call.
        return min(self.budget // 5, self.memory_limit // 2, _STANDING_TOKENS)

    def _fill(
        self, bare: Prompt, profile: list[Line], news: list[Line], last: Record | None, may_refuse: bool = True
    ) -> Built | _Refusal:
        """Add the news of the profile and the picture, and what the request recalls. With no `last`, an epoch opens."""
        layout, shown = bare.layout, bare.shown
        free = self.limit - bare.recent_tokens - bare.instructions.tokens - tokens_of_lines(bare.inserted)
        if free < 0 and may_refuse:
            return _Refusal.FULL
        question = next((written for written in reversed(shown) if written.is_question), None)
        newest = next((written for written in reversed(shown) if written.steps), None)
        anchor = None
        if question and (last is None or question.seq > last.through_seq):
            anchor = question.seq
        elif newest and takes_text(newest) and (last is None or newest.seq > last.through_seq):
            anchor = newest.seq
        news = [replace(line, anchor=anchor) for line in news]
        lines, warnings = list(news), []
        searches = bool(self.request.query or (question and question.seq > layout.asked_at))
        if self.memory_limit and (searches or last is None):
            found = self._memories(bare, free - tokens_of_lines(news), anchor, searches, last is None, may_refuse)
            if isinstance(found, _Refusal):
                return found
            lines, warnings = [*lines, *found[0]], found[1]
        elif tokens_of_lines(news) > free and may_refuse:
            return _Refusal.FULL
        if last and anchor is None and any(line.is_inserted for line in lines):
            return _Refusal.ENDED
        lines = [replace(line, through_seq=self.through_seq) for line in lines]
        if searches:
            layout.asked_at = self.through_seq
        found_before = [
            line for line in self.past.lines if not line.is_inserted and line.through_seq == layout.asked_at
        ]
        prompt = replace(bare, lines=[*bare.lines, *found_before, *lines])
        if may_refuse and not _fits_a_response(prompt):
            return _Refusal.FULL
        return Built(prompt, lines, self.through_seq, last is None, profile, warnings)

    def _memories(
        self, bare: Prompt, free: int, anchor: int | None, searches: bool, opens: bool, may_refuse: bool
    ) -> tuple[list[Line], list[Notice]] | _Refusal:
        request, held = self.request, [line for line in bare.inserted if line.block in ("standing", *_RECALLED)]
        texts = [request.query] if request.query else []
        if searches and not texts:
            texts = self.transcript.user_texts(bare.shown, _TURNS_OF_A_REQUEST, REQUEST_CHARS)
        offer = self.recall(texts, [message.item.message_id for message in _messages(bare.shown)], self.memory_limit)
        allowed = self.memory_limit - tokens_of_lines(held)
        is_cut = bare.layout.cut > self.session.cleared_through_seq

        def lines_within(room: int) -> list[Line]:
            picture = offer.picture(self._picture_room, room if opens else self.memory_limit)
            told = offer.news_in(picture, Held(line for line in held if line.block == "standing"))
            told = [replace(line, anchor=None if opens else anchor) for line in told]
            room -= tokens_of_lines(told)
            if not offer.asks_about_the_past:
                # Each line now stays, so an ordinary turn leaves most of the room to those after it.
                share = 0 if is_cut else (min(free, allowed) - tokens_of_lines(told)) // 2
                room = min(room, max(share, _ORDINARY_TOKENS, int(self.budget * _ORDINARY_SHARE)))
            elif is_cut:
                room = min(room, self.budget // 4)
            recalled = offer.recalled(picture, Held([*held, *told]), room)
            return [*told, *(replace(line, anchor=anchor) for line in recalled)]

        room = min(free, allowed)
        lines = lines_within(self.memory_limit)
        if (wanted := tokens_of_lines([line for line in lines if line.is_inserted])) > room:
            # A session stays whole while it leaves memories what they need, up to a sixth of the budget.
            if may_refuse and free < min(wanted, self.budget // 6):
                return _Refusal.FULL
            if not opens and allowed < min(wanted, self.memory_limit // 6 + _ORDINARY_TOKENS // 2):
                return _Refusal.ENDED
            lines = lines_within(room)
            if tokens_of_lines([line for line in lines if line.is_inserted]) > max(room, 0):
                return _Refusal.FULL if free < allowed else _Refusal.ENDED
        warnings = [*offer.warnings, *([PICTURE_CUT] if offer.lacks_vital([*held, *lines]) else [])]
        return [*lines, *(offer.left_out([*held, *lines]) if searches else [])], warnings


def _is_shown(line: Line, last: Record) -> bool:
    first = last.layout.recalled_from if line.block in _RECALLED else last.layout.opened_at
    return line.is_inserted and first <= line.through_seq <= last.through_seq


def shown_lines(lines: list[Line], record: Record, shown: list[Written]) -> list[Line]:
    """Those of a recorded prompt."""
    found = [line for line in lines if not line.is_inserted and line.through_seq == record.layout.asked_at]
    return [*_on_shown([line for line in lines if _is_shown(line, record)], shown), *found]


def _on_shown(lines: list[Line], shown: list[Written]) -> list[Line]:
    seqs = {None, *(message.seq for message in _messages(shown))}
    return [line for line in lines if line.anchor in seqs]


def _newest_within(lines: list[Line], room: int) -> list[Line]:
    """The lines of the latest prompts that fit together."""
    kept: list[Line] = []
    for group in reversed([list(group) for _, group in groupby(lines, attrgetter("through_seq"))]):
        if (room := room - tokens_of_lines(group)) < 0:
            break
        kept[:0] = group
    return kept


def _messages(shown: list[Written]) -> list[Message]:
    return [message for written in shown for message in written.messages]


def _fits_a_response(prompt: Prompt) -> bool:
    """`memory` holds the head again."""
    if (sum(map(len, prompt.blocks)) + len(prompt.head)) * _ESCAPING < HISTORY_BYTES:
        return True
    return wire_size([*prompt.written[:2], prompt.head]) <= (HISTORY_BYTES + MAX_PAGE_BYTES) // 2
