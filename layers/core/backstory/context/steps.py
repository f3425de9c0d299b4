"""An exchange, mended: every call has its result, and nothing is left that a model API would refuse."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Any

from backstory.base import exact_json
from backstory.context.parts import Content, content_of, plain_text, said
from backstory.history.models import Message
from backstory.text.clipping import clip_middle
from backstory.turns.calls import answered_id, as_text, call_details, call_ids, is_result, tool_calls
from backstory.turns.shape import Turn, is_message

_MAX_CALL_ID_CHARS = 40
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_-]+")
_FUNCTION_ITEMS = ("function_call", "custom_tool_call")
_HOSTED_ITEMS = ("reasoning", "compaction", "mcp_list_tools", "mcp_approval_request")


@dataclass(frozen=True)
class Said:
    role: str
    content: Content
    name: str
    item: Turn | None
    """The Responses item that this was, while it can still go back under its own id."""


@dataclass(frozen=True)
class Call:
    call_id: str
    name: str
    arguments: str
    is_custom: bool
    result: Content
    item: Turn | None


@dataclass(frozen=True)
class Hosted:
    """Reasoning, or the work of a provider's own tool. Only the Responses API takes it, and only unchanged."""

    item: Turn


Step = Said | Call | Hosted


def steps_of(messages: list[Message]) -> list[Step]:
    turns = [message.item.message for message in messages]
    results = _results_by_call(turns)
    steps: list[Step] = []
    answered = 0
    for index, turn in enumerate(turns):
        answers = results.get(index, {})
        answered += len(answers)
        steps += _steps(turn, answers)
    # The provider checks that reasoning and the items it led to come back together, as it gave them.
    is_intact = (
        answered == sum(len(call_ids(turn)) for turn in turns)
        and not any(message.item.erased for message in messages)
        and all(_leads_on(steps, index) for index in range(len(steps)))
    )
    return steps if is_intact else _detached(steps)


def shortened(steps: list[Step], chars: int, keep_media: bool) -> list[Step]:
    """With no text longer than about `chars`."""

    def clip(content: Content) -> Content:
        if isinstance(content, str) or not keep_media:
            return clip_middle(plain_text(content), chars)
        return [
            part if (text := said(part)) is None else {"type": "text", "text": clip_middle(text, chars)}
            for part in content
        ]

    def shorten(step: Said | Call) -> Step:
        if isinstance(step, Said):
            return replace(step, content=clip(step.content))
        arguments = clip_middle(step.arguments, chars)
        if arguments != step.arguments and not step.is_custom:
            arguments = exact_json.dumps({"truncated": arguments}).decode()
        return replace(step, arguments=arguments, result=clip(step.result))

    return [shorten(step) for step in _detached(steps) if not isinstance(step, Hosted)]


def _results_by_call(turns: list[Turn]) -> dict[int, dict[str, Turn]]:
    """A result answers the nearest call before it that has its id, since some servers use ids again."""
    made_at: dict[str | None, int] = {}
    results: dict[int, dict[str, Turn]] = {}
    for index, turn in enumerate(turns):
        if (call_id := answered_id(turn)) is not None and call_id in made_at:
            results.setdefault(made_at[call_id], {})[call_id] = turn
        made_at |= dict.fromkeys(call_ids(turn), index)
    return results


def _steps(turn: Turn, answers: dict[str, Turn]) -> list[Step]:
    if is_result(turn):
        return []
    if is_message(turn):
        content = turn.get("content") or as_text(turn.get("refusal"))
        is_item = turn.get("type") and turn["role"] == "assistant" and isinstance(turn.get("id"), str)
        calls = {call["id"]: call for call in tool_calls(turn) if isinstance(call.get("id"), str)}
        steps: list[Step] = [_call(id_, call, answers[id_], None) for id_, call in calls.items() if id_ in answers]
        if not (plain_text(content).strip() or steps):
            return []
        opening = Said(turn["role"], content, _name(turn.get("name") or ""), turn if is_item else None)
        return [opening, *steps]
    # A provider's own tool cannot be answered by a chat message, so such a call is shown as a function's.
    if turn["type"] not in _FUNCTION_ITEMS and any(map(is_message, answers.values())):
        return [_call(id_, turn, answer, None) for id_, answer in answers.items()]
    if turn["type"] in _FUNCTION_ITEMS:
        return [_call(id_, turn, answer, turn) for id_, answer in answers.items()]
    is_known = turn["type"] in _HOSTED_ITEMS or turn["type"].endswith("_call")
    if is_known and isinstance(turn.get("id", turn.get("call_id")), str):
        return [Hosted(turn), *map(Hosted, answers.values())]
    return []


def _call(call_id: str, call: dict[str, Any], answer: Turn, item: Turn | None) -> Call:
    name, arguments = call_details(call)
    if not 0 < len(call_id) <= _MAX_CALL_ID_CHARS:
        call_id = "call_" + hashlib.sha256(exact_json.dumps(call_id)).hexdigest()[:24]
    is_custom = call.get("type") in ("custom", "custom_tool_call")
    result = content_of(answer.get("content" if is_message(answer) else "output"))
    return Call(call_id, _name(name) or "tool", arguments or ("" if is_custom else "{}"), is_custom, result, item)


def _name(name: str) -> str:
    return "_".join(filter(None, _NOT_IN_NAMES.split(name)))[:64]


def _leads_on(steps: list[Step], index: int) -> bool:
    """False for reasoning that is not followed by what it led to."""
    step = steps[index]
    if not isinstance(step, Hosted) or step.item["type"] != "reasoning":
        return True
    return index + 1 < len(steps) and steps[index + 1].item is not None


def _detached(steps: list[Step]) -> list[Step]:
    return [replace(step, item=None) for step in steps if not isinstance(step, Hosted)]
