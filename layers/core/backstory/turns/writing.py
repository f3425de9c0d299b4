"""Writing steps as a model's input, in any format."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from backstory.base import exact_json
from backstory.turns.formats.ai_sdk import AiSdkWriter
from backstory.turns.formats.anthropic import AnthropicWriter
from backstory.turns.formats.bedrock import BedrockWriter
from backstory.turns.formats.openai import ChatWriter, ResponsesWriter
from backstory.turns.formats.writer import Step, Writer
from backstory.turns.parts import Block, Call, Format, Text, Turn

WRITERS: dict[Format, type[Writer]] = {
    writer.format: writer for writer in (ChatWriter, ResponsesWriter, AnthropicWriter, BedrockWriter, AiSdkWriter)
}
SYSTEM_ROLES = ("system", "developer")

OPENING = Step("user", [Text("[start]")], is_plain=True)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def draft(steps: Sequence[Step], to: Format) -> tuple[list[Turn], set[str]]:
    """The messages of these steps alone, for counting tokens, and what the format has no place for.

    In a prompt the steps take no more tokens than here.
    """
    writer = WRITERS[to]()
    messages = [message for step in steps for message in _messages(writer, step)]
    return sendable(messages), writer.omitted


def opening(steps: Sequence[Step], to: Format, *, is_cut: bool) -> list[Step]:
    """A user's step to go before these, if they start with the assistant and the API may refuse that.

    Any format may be passed on to Bedrock or to a strict chat template, so a cut never leaves the assistant first.
    """
    spoken = (step for step in steps if step.role not in SYSTEM_ROLES and draft([step], to)[0])
    return [OPENING] if (is_cut or WRITERS[to].opens_with_user) and next(spoken, OPENING).role != "user" else []


def prompt(steps: Sequence[Step], to: Format) -> tuple[str | list[Block] | None, list[Turn], set[str]]:
    """The API's `system`, if it has one, its messages, and what it has no place for.

    Many models take only one system message, at the start, so all system steps are joined there, each text once.
    """
    writer = WRITERS[to]()
    instructions = [step for step in steps if step.role in SYSTEM_ROLES]
    spoken = [step for step in steps if step.role not in SYSTEM_ROLES]
    texts = dict.fromkeys(writer.plain(step.content) for step in instructions)
    if writer.needs_unique_ids:
        spoken = _with_unique_ids(spoken)
    drafted, omitted = draft(spoken, to)
    messages = writer.joined(drafted)
    text = sendable("\n\n".join(filter(None, texts)))
    system = writer.system(text)
    if system is None and text:
        messages.insert(0, {"role": instructions[0].role if instructions else "system", "content": text})
    return system, messages, omitted | writer.omitted


def sendable(value: Any) -> Any:
    """A copy with lone surrogates replaced. They cannot be encoded as UTF-8, so a client would fail on them."""
    if isinstance(value, dict):
        return {name if name.isascii() else sendable(name): sendable(field) for name, field in value.items()}
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            return _HALF_CHARACTER.sub("\ufffd", value)
    return list(map(sendable, value)) if isinstance(value, list) else value


def _messages(writer: Writer, step: Step) -> list[Turn]:
    if step.role in SYSTEM_ROLES:
        return [{"role": step.role, "content": text}] if (text := writer.plain(step.content)) else []

    def acceptable(call_id: str) -> str:
        if writer.call_id.fullmatch(call_id):
            return call_id
        return "call_" + hashlib.sha256(exact_json.dumps(call_id)).hexdigest()[:24]

    return writer.messages(_with_ids(step, acceptable))


def _with_unique_ids(steps: list[Step]) -> list[Step]:
    """Rename repeated call ids. Some servers number their calls anew in each reply."""
    given = {call.call_id for step in steps for call, _ in step.answered}
    spare = (call_id for number in count(1) if (call_id := f"call{number}") not in given)
    seen = set()

    def unique(call_id: str) -> str:
        if call_id in seen:
            return next(spare)
        seen.add(call_id)
        return call_id

    return [_with_ids(step, unique) for step in steps]


def _with_ids(step: Step, change: Callable[[str], str]) -> Step:
    parts = list(step.parts)
    for place, part in enumerate(parts):
        if isinstance(part, Call) and part.result and (call_id := change(part.call_id or "")) != part.call_id:
            parts[place] = replace(part, call_id=call_id, result=replace(part.result, call_id=call_id))
    return Step(step.role, parts, step.name, step.is_plain)
