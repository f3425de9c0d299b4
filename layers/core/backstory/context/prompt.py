"""A prompt as its parts: the exchanges that a layout shows, and the lines that are joined to them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from backstory.base import exact_json
from backstory.base.fields import Notice
from backstory.context.blocks import text_of_lines, tokens_of_lines
from backstory.context.models import ContextReason, ContextUsage, LeftOut, PromptFields
from backstory.context.tokens import tokens_of
from backstory.context.transcript import Transcript, Written
from backstory.prompts.models import Layout, Line
from backstory.turns import cache_marks, stubs, writing
from backstory.turns.cache_marks import System
from backstory.turns.parts import Call, Text, Turn
from backstory.turns.steps import Step

_HEAD_ORDER = ("profile", "standing", "summary", "memories", "last_session")
# A URL that is signed anew names the same file.
_URL_QUERY = re.compile(rb'("https?://[^"?\s]+)\?[^"\s]*"')


@dataclass(frozen=True)
class Prompt:
    transcript: Transcript
    layout: Layout
    shown: list[Written]
    lines: list[Line]
    """The lines that are inserted, and those that were only found for the last question."""
    recent_tokens: int

    @cached_property
    def inserted(self) -> list[Line]:
        return [line for line in self.lines if line.is_inserted]

    @cached_property
    def instructions(self) -> Written:
        return self.transcript.written_instructions(self.layout)

    @cached_property
    def head(self) -> str:
        return text_of_head(line for line in self.inserted if line.anchor is None)

    @cached_property
    def opening(self) -> list[Step]:
        steps = [step for written in self.shown for step in written.steps]
        is_cut = self.layout.cut > self.transcript.tail.session.cleared_through_seq
        return writing.opening(steps, self.transcript.to, is_cut=is_cut)

    @cached_property
    def joined(self) -> dict[Written, str]:
        """The text of the lines that are joined to each exchange."""
        by_anchor = defaultdict(list)
        for line in self.inserted:
            by_anchor[line.anchor].append(line)
        found: defaultdict[Written, list[Line]] = defaultdict(list)
        for written in self.shown:
            for message in written.messages:
                found[written] += by_anchor.get(message.seq, ())
        return {written: text_of_lines(lines) for written, lines in found.items() if lines}

    @cached_property
    def written(self) -> tuple[System, list[Turn], set[str]]:
        """The system prompt, the messages and what the format has no place for, without cache marks."""
        steps = [step for written in self.shown for step in self.steps_of(written)]
        head = [*self.instructions.steps, Step("system", [Text(self.head)])]
        return writing.prompt([*head, *self.opening, *steps], self.transcript.to)

    def steps_of(self, written: Written) -> list[Step]:
        """An exchange's steps with its lines, which go at the start of a user's turn or the end of the last result."""
        if (text := self.joined.get(written)) is None:
            return written.steps
        steps = list(written.steps)
        asked = [place for place, step in enumerate(steps) if step.role == "user"]
        if asked:
            steps[asked[-1]] = replace(steps[asked[-1]], parts=[Text(text), *steps[asked[-1]].parts])
        elif steps and steps[-1].answered:
            last, result = steps[-1].answered[-1]
            told = replace(last, result=stubs.with_text(result, f"\n{text}"))
            steps[-1] = replace(steps[-1], parts=[told if part is last else part for part in steps[-1].parts])
        return steps

    def usage(self) -> ContextUsage:
        def tokens(*blocks: str) -> int:
            return tokens_of_lines([line for line in self.inserted if line.block in blocks])

        tiers = {
            "instructions": self.instructions.tokens,
            "profile": tokens("profile"),
            "summary": tokens("summary"),
            "memories": tokens("standing", "memories", "last_session"),
            "recent": self.recent_tokens + tokens_of(writing.draft(self.opening, self.transcript.to)[0]),
        }
        return ContextUsage(**tiers, total=sum(tiers.values()))

    @cached_property
    def blocks(self) -> list[bytes]:
        """The prompt as blocks to hash. Where an API joins messages, it cannot tell one message from two."""
        system, messages, _ = self.written
        joins = writing.WRITERS[self.transcript.to].opens_with_user
        blocks = _blocks(messages) if joins else messages
        return [_URL_QUERY.sub(rb'\1"', exact_json.dumps_quickly(block)) for block in (system, *blocks)]

    def digest(self, block_count: int | None = None) -> bytes:
        return hashlib.sha256(b"\n".join(islice(self.blocks, block_count))).digest()

    def fields(self, actor_id: str, *, cache_breakpoints: bool, explain: bool) -> PromptFields:
        system, messages, omitted = self.written
        turns = [message.item.message for one in (self.instructions, *self.shown) for message in one.messages]
        system = cache_marks.marked(system, messages, turns, self.transcript.to, adds=cache_breakpoints)
        omitted = omitted.union(*(written.omitted for written in self.shown))
        message = f"Left out of the prompt: {'; '.join(sorted(omitted))}"
        standing = [line for line in self.inserted if line.block == "standing"]
        relevant = sorted((line for line in self.relevant if line.memory_id), key=lambda line: line.rank or 0)
        return PromptFields(
            system=system,
            messages=messages,
            usage=self.usage(),
            memory_ids=list(dict.fromkeys(line.memory_id for line in relevant if line.memory_id)),
            standing_ids=list(dict.fromkeys(line.memory_id for line in standing if line.memory_id)),
            reasons=self._reasons(actor_id, standing, relevant) if explain else None,
            left_out=self._left_out(actor_id) if explain else None,
            warnings=[Notice(code="content_omitted", message=message)] if omitted else [],
        )

    @property
    def relevant(self) -> list[Line]:
        """The lines that bear on the last question, whichever call inserted them."""
        return [line for line in self.lines if line.rank is not None and line.through_seq == self.layout.asked_at]

    def _reasons(self, actor_id: str, standing: list[Line], relevant: list[Line]) -> list[ContextReason]:
        through_seq = max((written.seq for written in self.shown), default=0)
        new = {line.memory_id for line in self.inserted if line.through_seq == through_seq}
        in_standing = {line.memory_id for line in standing}
        earlier = [line for line in self.inserted if line.memory_id and line.block != "standing"]
        return [
            ContextReason(
                memory_id=memory_id,
                actor_id=line.owner or actor_id,
                block="standing" if memory_id in in_standing else line.block,
                reason=line.reason or "matches",
                score=line.score,
                text=line.value,
                is_new=memory_id in new,
            )
            for memory_id, line in {line.memory_id: line for line in (*standing, *earlier, *relevant)}.items()
            if memory_id
        ]

    def _left_out(self, actor_id: str) -> list[LeftOut]:
        return [
            LeftOut(
                memory_id=line.memory_id,
                actor_id=line.owner or actor_id,
                text=line.value,
                score=line.score,
                cause=line.reason or "",
            )
            for line in self.lines
            if line.block == "left_out" and line.memory_id and line.through_seq == self.layout.asked_at
        ]


def text_of_head(lines: Iterable[Line]) -> str:
    as_head = (replace(line, anchor=None, through_seq=0) for line in lines)
    return text_of_lines(sorted(as_head, key=lambda line: _HEAD_ORDER.index(line.block)))


def takes_text(written: Written) -> bool:
    """Whether the exchange ends in a tool result to which lines can be added."""
    if not (written.steps and written.steps[-1].answered):
        return False
    call: Call = written.steps[-1].answered[-1][0]
    results = (result for step in written.steps for _, result in step.answered)
    return call.kind != "hosted" and all(isinstance(part, Text) for result in results for part in result.content)


def _blocks(messages: list[Turn]) -> Iterator[Any]:
    for message in messages:
        content = message["content"]
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            yield message["role"], block
