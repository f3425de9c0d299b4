"""Adding to a prompt what is new in the profile and the picture, and what the request recalls."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from uuid import UUID

from backstory.base.fields import Notice
from backstory.base.paging import MAX_PAGE_BYTES, wire_size
from backstory.context.blocks import tokens_of_lines
from backstory.context.changes import with_note_joined
from backstory.context.memory_lines import PICTURE_CUT, PromptLines, Recalled
from backstory.context.models import ContextRequest
from backstory.context.prompt import Prompt, takes_text
from backstory.context.recall import REQUEST_CHARS
from backstory.context.shown_lines import RECALLED, ids_in
from backstory.context.tokens import tokens_of
from backstory.context.transcript import Transcript
from backstory.prompts.models import Line, Record
from backstory.sessions.fitting import HISTORY_BYTES, DueSummary
from backstory.turns import writing

_STANDING_TOKENS = 800
_TURNS_OF_A_REQUEST = 3
# However full the prompt is, an ordinary turn may recall this many tokens, or this share of the budget.
_ORDINARY_TOKENS, _ORDINARY_SHARE = 120, 1 / 24
# A small budget leaves the picture little room, so the first turn may recall this much of what it lacks.
_FIRST_TOKENS = 500
# Escaping at most multiplies the bytes of a block by this.
_ESCAPING = 4

Recall = Callable[[list[str], list[UUID], int], Recalled]
"""What is recalled for these turns of the user's, beside these messages and within these tokens."""


class Refusal(Enum):
    FULL = auto()
    ENDED = auto()
    """The prompt would not begin with the last one."""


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


class Filler:
    def __init__(self, request: ContextRequest, transcript: Transcript, past_lines: list[Line], recall: Recall) -> None:
        self.request, self.transcript, self.past_lines, self.recall = request, transcript, past_lines, recall
        last = transcript.tail.last()
        self.through_seq = last.seq if last else 0
        is_tool_step = last is not None and last.reading.is_result
        opening = tokens_of(writing.draft([writing.OPENING], request.format)[0])
        self.budget = max(0, request.max_tokens - request.reserve_tokens - opening)
        self.limit = self.budget + (max(0, (request.loop_tokens or 0) - request.max_tokens) if is_tool_step else 0)
        self.memory_limit = self.budget if request.memory_tokens is None else min(request.memory_tokens, self.budget)
        if request.strategy != "retrieval":
            self.memory_limit = 0
        # The picture's room depends on the budget alone, so that it reads the same from call to call.
        self.picture_room = min(self.budget // 5, self.memory_limit // 2, _STANDING_TOKENS)

    def fill(
        self, bare: Prompt, profile: list[Line], news: list[Line], last: Record | None, may_refuse: bool = True
    ) -> Built | Refusal:
        """Add the news of the profile and the picture, and what the request recalls. With no `last`, an epoch opens."""
        layout, shown = bare.layout, bare.shown
        free = self.limit - bare.recent_tokens - bare.instructions.tokens - tokens_of_lines(bare.inserted)
        if free < 0 and may_refuse:
            return Refusal.FULL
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
            if isinstance(found, Refusal):
                return found
            lines, warnings = [*lines, *found[0]], found[1]
        elif tokens_of_lines(news) > free and may_refuse:
            return Refusal.FULL
        if last and anchor is None and any(line.is_inserted for line in lines):
            return Refusal.ENDED
        lines = [replace(line, through_seq=self.through_seq) for line in lines]
        if searches:
            layout.asked_at = self.through_seq
        found_before = [
            line for line in self.past_lines if not line.is_inserted and line.through_seq == layout.asked_at
        ]
        prompt = replace(bare, lines=[*bare.lines, *found_before, *lines])
        if may_refuse and not fits_a_response(prompt):
            return Refusal.FULL
        return Built(prompt, lines, self.through_seq, last is None, profile, warnings)

    def _memories(
        self, bare: Prompt, free: int, anchor: int | None, searches: bool, opens: bool, may_refuse: bool
    ) -> tuple[list[Line], list[Notice]] | Refusal:
        request, held = self.request, [line for line in bare.inserted if line.block in ("standing", *RECALLED)]
        texts = [request.query] if request.query else []
        if searches and not texts:
            texts = self.transcript.user_texts(bare.shown, _TURNS_OF_A_REQUEST, REQUEST_CHARS)
            texts = with_note_joined(texts, bare.shown) if request.changes else texts
        recalled = self.recall(texts, ids_in(bare.shown), self.memory_limit)
        allowed = self.memory_limit - tokens_of_lines(held)
        is_cut = bare.layout.cut > self.transcript.tail.session.cleared_through_seq
        if is_cut:
            recalled = replace(recalled, room=min(recalled.room, self.budget // 4))

        def lines_within(room: int) -> list[Line]:
            picture = recalled.picture(self.picture_room, room if opens else self.memory_limit)
            told = recalled.news_in(picture, PromptLines(line for line in held if line.block == "standing"))
            told = [replace(line, anchor=None if opens else anchor) for line in told]
            room -= tokens_of_lines(told)
            if not recalled.asks_about_the_past:
                # Each line now stays, so an ordinary turn leaves most of the room to those after it.
                spare = 0 if is_cut else min(free, allowed) - tokens_of_lines(told)
                share = max(spare // 2, min(spare, _FIRST_TOKENS) if opens else 0)
                room = min(room, max(share, _ORDINARY_TOKENS, int(self.budget * _ORDINARY_SHARE)))
            for_request = recalled.lines_for_request(picture, PromptLines([*held, *told]), room)
            return [*told, *(replace(line, anchor=anchor) for line in for_request)]

        room = min(free, allowed)
        lines = lines_within(self.memory_limit)
        if (wanted := tokens_of_lines([line for line in lines if line.is_inserted])) > room:
            # A session stays whole while it leaves memories what they need, up to a sixth of the budget.
            if may_refuse and free < min(wanted, self.budget // 6):
                return Refusal.FULL
            if not opens and allowed < min(wanted, self.memory_limit // 6 + _ORDINARY_TOKENS // 2):
                return Refusal.ENDED
            lines = lines_within(room)
            if tokens_of_lines([line for line in lines if line.is_inserted]) > max(room, 0):
                return Refusal.FULL if free < allowed else Refusal.ENDED
        warnings = [*recalled.warnings, *([PICTURE_CUT] if recalled.lacks_vital([*held, *lines]) else [])]
        return [*lines, *(recalled.left_out([*held, *lines]) if searches else [])], warnings


def fits_a_response(prompt: Prompt) -> bool:
    """`memory` holds the head again."""
    if (sum(map(len, prompt.blocks)) + len(prompt.head)) * _ESCAPING < HISTORY_BYTES:
        return True
    return wire_size([*prompt.written[:2], prompt.head]) <= (HISTORY_BYTES + MAX_PAGE_BYTES) // 2
