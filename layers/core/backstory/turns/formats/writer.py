"""What the writers of all formats share. They write only fields that their API defines."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar, Literal

from backstory.base.fields import MIB, check_json_limits
from backstory.turns.parts import UNKNOWN, Block, Call, Content, Format, Media, Native, Result, Text, Turn, Unknown

Place = Literal["user", "assistant", "tool"]


@dataclass(slots=True)
class Step:
    """What one speaker says before the next speaks, which may span several stored turns. Each call holds its result."""

    role: str
    parts: list[Content | Call]
    name: str = ""
    is_plain: bool = False

    @property
    def content(self) -> list[Content]:
        return [part for part in self.parts if not isinstance(part, Call)]

    @property
    def answered(self) -> list[tuple[Call, Result]]:
        return [(part, part.result) for part in self.parts if isinstance(part, Call) and part.result]


class Writer(ABC):
    format: ClassVar[Format]
    call_id: ClassVar[re.Pattern[str]]
    """The call ids that the API accepts."""
    needs_unique_ids: ClassVar[bool] = True
    opens_with_user: ClassVar[bool] = False

    def __init__(self) -> None:
        self.omitted: set[str] = set()
        """Descriptions of the content that the format had no place for."""

    @abstractmethod
    def messages(self, step: Step) -> list[Turn]:
        """The messages of a user's or an assistant's step, followed by those with its calls' results."""

    @abstractmethod
    def media(self, media: Media, place: Place) -> Block | None: ...

    @abstractmethod
    def call(self, call: Call) -> Block: ...

    @abstractmethod
    def result(self, result: Result, tool_name: str) -> Block: ...

    def text(self, text: str) -> Block:
        return {"type": "text", "text": text}

    def system(self, text: str) -> str | list[Block] | None:
        """The API's separate `system` argument, or None if it takes a system message among the others."""
        return None

    def joined(self, messages: list[Turn]) -> list[Turn]:
        """Apply the API's rules that span messages. This must add no tokens, since the messages are already counted."""
        return messages

    def own(self, part: Content | Call | Result) -> Block:
        return part.own.block if part.own and part.own.format == self.format else {}

    def blocks(self, parts: Sequence[Content | Call], place: Place) -> list[Block]:
        written = (self.call(part) if isinstance(part, Call) else self._block(part, place) for part in parts)
        return [block for block in written if block]

    def content(self, step: Step, place: Place) -> str | list[Block]:
        """The step's content: a string if it was sent as one, or else blocks."""
        if step.is_plain and all(isinstance(part, Text) and not self.own(part) for part in step.parts):
            return self.plain(step.content, "\n\n")
        return self.blocks(step.parts, place)

    def plain(self, content: Sequence[Content], separator: str = "\n") -> str:
        """The content as one text, with a note such as `[image omitted]` for what is not text."""
        return separator.join(filter(None, map(self._stand_in, content)))

    def _block(self, part: Content, place: Place) -> Block | None:
        if block := self.own(part) or (isinstance(part, Media) and self.media(part, place)):
            return block
        text = self._stand_in(part)
        return self.text(text) if text.strip() else None

    def _stand_in(self, part: Content) -> str:
        match part:
            case Text():
                return part.text
            case Media():
                self.omitted.add("an image" if part.kind == "image" else "an attachment")
            case Native():
                self.omitted.add(part.what)
            case Unknown():
                self.omitted.add(UNKNOWN)
        return stand_in(part)


def stand_in(part: Content) -> str:
    if isinstance(part, Media):
        return "[image omitted]" if part.kind == "image" else "[attachment omitted]"
    if isinstance(part, Unknown):
        return part.text if part.text.strip() else part.mark
    return part.text if isinstance(part, Text) else ""


def is_only_text(content: Sequence[Content]) -> bool:
    return len(content) <= 1 and all(isinstance(part, Text) for part in content)


def arguments_object(call: Call) -> Block:
    """The arguments as a JSON object, for APIs that take nothing else. Any other arguments go under `input`."""
    with suppress(ValueError, RecursionError):
        value = json.loads(call.arguments)
        # Python parses NaN, 1e999 and any depth of nesting, none of which could be sent on.
        json.dumps(value, allow_nan=False)
        check_json_limits(value, 2 * MIB)
        if isinstance(value, dict):
            return value
    return {"input": call.arguments}


def alternating(messages: list[Turn], writer: Writer, is_reasoning: Callable[[Block], bool]) -> list[Turn]:
    """Join adjacent messages of the same role, for APIs in which roles must alternate."""
    joined = []
    for role, run in groupby(messages, lambda message: message["role"]):
        contents = [message["content"] for message in run]
        content = contents[0]
        if len(contents) > 1:
            content = [block for one in contents for block in ([writer.text(one)] if isinstance(one, str) else one)]
            # Claude wants a message that has reasoning to open with it.
            if not is_reasoning(content[0]):
                content.sort(key=is_reasoning, reverse=True)
        joined.append({"role": role, "content": content})
    return joined
