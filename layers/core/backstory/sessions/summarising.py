"""Having a chat model write the summary that a read is waiting for, within the time that a request has."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from uuid import UUID, uuid4

from backstory.base import exact_json
from backstory.base.fields import Notice
from backstory.base.observability import logger
from backstory.history.models import Message
from backstory.providers import chat
from backstory.providers.errors import InputTooLongError, ProviderError, UnusableReplyError
from backstory.providers.registry import provider_of
from backstory.sessions.fitting import MAX_SUMMARY_CHARS, DueSummary
from backstory.sessions.storage import SessionStorage
from backstory.summaries.models import Summary
from backstory.text.clipping import clip_end, clip_middle
from backstory.text.secrets import redacted
from backstory.turns.calls import texts

# The gateway gives up at 30 seconds, and a cold start and the read itself come out of those too.
MODEL_SECONDS = 18.0

_PROMPT = Path(__file__).with_name("summary_prompt.txt").read_text(encoding="utf-8")
# This goes after the transcript, since small models continue whatever comes last.
_REMINDER = "Write the summary now, in plain sentences."
_ATTEMPTS = 3
_MESSAGES_PER_PART = 500
# Some servers cut long input silently, so a part is large only when the reader's own budget is.
_USUAL_PART_CHARS, _LARGEST_PART_CHARS, _SMALLEST_PART_CHARS = 7000, 60_000, 500

Result = TypeVar("Result")


def read_summarising(
    storage: SessionStorage, read: Callable[[], tuple[Result, DueSummary | None]], fallback_model: str | None = None
) -> tuple[Result, list[Notice]]:
    """Read, and if a summary is due, have it written and read again.

    Nothing read before a model call is returned after it, since the history may have been cleared or erased meanwhile.
    """
    deadline = time.monotonic() + MODEL_SECONDS
    result, due = read()
    if due is None:
        return result, []
    model = storage.chat_model or fallback_model
    if model is None:
        return result, [_fallback("model_unavailable", "the namespace has no chat model")]
    try:
        provider_of(model)
    except ProviderError as error:
        return result, [_fallback("model_unavailable", str(error))]
    for _ in range(_ATTEMPTS):
        try:
            warnings = _Summariser(storage, model, due, deadline).run()
        except ProviderError as error:
            logger.warning("Summary failed", model=model, reason=str(error))
            result, due = read()
            return result, [_fallback("call_failed", str(error))] if due else []
        result, due = read()
        if due is None:
            return result, warnings
    return result, [_fallback("call_failed", "the session kept changing while the model was writing")]


class _Summariser:
    def __init__(self, storage: SessionStorage, model: str, due: DueSummary, deadline: float) -> None:
        self.storage, self.model, self.due, self.deadline = storage, model, due, deadline
        self.session, self.summary = due.session, due.earlier
        self.part_chars = min(max(due.budget.total * due.budget.chars_per_unit, _USUAL_PART_CHARS), _LARGEST_PART_CHARS)
        self.warnings: list[Notice] = []

    def run(self) -> list[Notice]:
        """Summarise part by part, storing each, so that a read which runs out of time leaves the next less to do."""
        while True:
            after = self.summary.through_seq if self.summary else self.session.cleared_through_seq
            messages = self.storage.messages(self.session, after, self.due.through_seq, _MESSAGES_PER_PART)
            if not (messages or self.summary):
                return []
            summary = self._summarise_part(messages, after)
            if not self._store(summary):
                return []
            if summary.through_seq == self.due.through_seq or not messages:
                return self.warnings

    def _summarise_part(self, messages: list[Message], after: int) -> Summary:
        corrected = self.storage.corrected_texts(messages)
        while True:
            lines = _transcript(messages, corrected, self.part_chars)
            try:
                content = self._ask(lines)
                break
            except InputTooLongError:
                self.part_chars = min(self.part_chars, sum(map(len, lines))) // 2
                if self.part_chars < _SMALLEST_PART_CHARS:
                    raise
        return Summary(
            id=uuid4(),
            through_seq=messages[len(lines) - 1].seq if lines else after,
            message_count=len(lines) + (self.summary.message_count if self.summary else 0),
            budget_chars=self.due.budget.summary_chars,
            content=content,
            model=self.model,
        )

    def _ask(self, lines: list[str]) -> str:
        seconds = self.deadline - time.monotonic()
        if seconds < MODEL_SECONDS / 20:
            raise ProviderError("time ran out, and the next read goes on from where the model got to", retryable=True)
        budget = self.due.budget
        so_far = self.summary.content if self.summary else None
        record = exact_json.dumps({"summary_so_far": so_far, "turns": [line for line in lines if line]}).decode()
        # Convert the budget at this text's characters per token, and ask for less, since models overshoot.
        frame = budget.summary_cost("")
        room_in_chars = (budget.summary - frame) * len(record) // (budget.summary_cost(record) - frame)
        prompt = _PROMPT.format(chars=min(room_in_chars, MAX_SUMMARY_CHARS) * 3 // 4)
        # Only the first call counts for the breaker. Later ones get what time is left, so a timeout proves nothing.
        with self.storage.calling(self.model) if self.summary is self.due.earlier else nullcontext():
            text = chat.complete(self.model, prompt, f"{record}\n{_REMINDER}", seconds=seconds, purpose="summary").text
        if '"summary_so_far"' in text:
            raise UnusableReplyError("the model copied its input instead of summarising it")
        content = clip_end(clip_end(text, MAX_SUMMARY_CHARS, len), budget.summary, budget.summary_cost)
        if content != text:
            message = "The model's summary was longer than its share of the budget, so its end was cut off"
            self.warnings = [Notice(code="compaction_summary_overlength", message=message)]
        return content

    def _store(self, summary: Summary) -> bool:
        """Store the summary. False if the session was cleared, popped, erased, corrected or summarised meanwhile."""
        with self.storage.writing():
            now = self.storage.find(self.session.session_id)
            if now is None or (now.key, now.revision) != (self.session.key, self.session.revision):
                return False
            own_part = self.summary.id if self.summary and self.summary is not self.due.earlier else None
            self.storage.add_summary(now, summary, replacing=own_part)
        self.session, self.summary = replace(now, revision=now.revision + 1), summary
        return True


def _transcript(messages: list[Message], corrected: dict[UUID, str], max_chars: int) -> list[str]:
    """One line for each of the first messages that fit."""
    lines: list[str] = []
    left = max_chars
    for message in messages:
        line = clip_middle(_line(message, corrected.get(message.item.message_id)), max_chars)
        left -= len(line)
        if lines and left < 0:
            break
        lines.append(line)
    return lines


def _line(message: Message, corrected: str | None) -> str:
    turn = message.reading
    if message.item.erased or turn.is_reasoning or corrected == "":
        return ""
    speaker = "tool" if turn.is_result else turn.role or "assistant"
    name = f" ({turn.name})" if turn.name else ""
    # A summary reaches other sessions through its handoff, so the model is not shown the keys that tools handle.
    calls = (f"[calls {call.name} with {redacted(call.arguments)}]" for call in turn.calls if call.arguments)
    spoken = [corrected] if corrected else texts(message.item.message)
    said = [*(redacted(text) if turn.results else text for text in spoken), *calls]
    return f"{message.said_on} {speaker}{name}: {' '.join(filter(None, said))}"


def _fallback(kind: str, reason: str) -> Notice:
    return Notice(code=f"compaction_{kind}", message=f"The summary is extractive: {reason}")
