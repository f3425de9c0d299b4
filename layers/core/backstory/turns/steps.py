"""Groups turns into steps: every call gets its result, and whatever a model API would refuse is left out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import dropwhile, starmap

from backstory.base import exact_json
from backstory.turns.formats import openai
from backstory.turns.formats.writer import Step, stand_in
from backstory.turns.parts import REASONING, Call, Content, Media, Native, Reading, Result, Text, is_reasoning

__all__ = ["Step"]

_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_-]+")
_UNANSWERED = "a tool call without its result"
_UNASKED = "a tool result without its call"

Kinds = tuple[type[Media | Native], ...]
_Answers = dict[tuple[int, str | None], Result]


def steps_of(turns: Sequence[Reading], *, detach: bool = False) -> tuple[list[Step], set[str]]:
    """The steps, and descriptions of what was left out. With `detach`, Responses items lose the ids that link them."""
    answers, omitted = _answers(turns)
    steps: list[Step] = []
    # Only reasoning and Responses items depend on the parts beside them.
    is_open = is_linked = False
    for index, turn in enumerate(turns):
        # The items of one Responses reply make one step, and so does a message with the items beside it.
        is_open = is_open and (turn.role is None or turns[index - 1].role is None)
        for part in turn.parts:
            if isinstance(part, Result):
                is_open = False
                continue
            if isinstance(part, Call):
                if not (result := answers.pop((index, part.call_id), None)):
                    continue
                part = _answered(part, result)
            elif isinstance(part, Text) and not part.text.strip():
                continue
            role = _speaker(turn, part)
            if not (is_open and steps[-1].role == role):
                steps.append(Step(role, [], _name(turn.name), turn.is_plain))
                is_open = True
            steps[-1].parts.append(part)
            is_linked = is_linked or isinstance(part, Native) or openai.is_item(part)
    if not is_linked:
        return steps, omitted
    if detach or _UNANSWERED in omitted or not openai.links_are_intact(steps):
        steps = _detached(steps)
    kept = [replace(step, parts=parts) for step in steps if (parts := _without_dangling_reasoning(step))]
    is_whole = sum(len(step.parts) for step in kept) == sum(len(step.parts) for step in steps)
    return kept, omitted | (set() if is_whole else {REASONING})


def _without_dangling_reasoning(step: Step) -> list[Content | Call]:
    """The step's parts without reasoning at their end, as before an unanswered call. The APIs refuse such reasoning."""
    return list(dropwhile(is_reasoning, reversed(step.parts)))[::-1]


def shortened(steps: list[Step], clip: Callable[[str], str], keep: Kinds) -> list[Step]:
    """The steps with each text clipped. Media and native parts cannot be clipped, and stay only if in `keep`."""

    def clipped(part: Content) -> Content:
        text = clip(stand_in(part))
        return part if isinstance(part, keep) or (isinstance(part, Text) and text == part.text) else Text(text)

    def cut(content: list[Content]) -> list[Content]:
        if Media in keep:
            return list(map(clipped, content))
        # Clip the parts as one text, since many short parts can be as long as one long one.
        text = "\n".join(filter(None, map(stand_in, content)))
        return [*(part for part in content if isinstance(part, keep)), Text(clip(text))]

    def cut_call(call: Call, result: Result) -> Call:
        arguments = clip(call.arguments)
        if arguments != call.arguments and call.kind != "custom":
            arguments = exact_json.dumps({"truncated": arguments}).decode()
        return replace(call, arguments=arguments, result=replace(result, content=cut(result.content)))

    return [
        replace(
            step,
            parts=[*cut(step.content), *starmap(cut_call, step.answered)],
            is_plain=step.is_plain or Media not in keep,
        )
        for step in _detached(steps)
    ]


def _answers(turns: Sequence[Reading]) -> tuple[_Answers, set[str]]:
    """A result answers the nearest call before it that has its id, since some servers use ids again."""
    made_at: dict[str | None, int] = {}
    answers: _Answers = {}
    omitted = set()
    calls = set()
    for index, turn in enumerate(turns):
        for part in turn.parts:
            if isinstance(part, Call):
                calls.add((index, part.call_id))
                if part.call_id is not None:
                    made_at[part.call_id] = index
            elif isinstance(part, Result) and part.call_id in made_at:
                answers[made_at[part.call_id], part.call_id] = part
            elif isinstance(part, Result):
                omitted.add(_UNASKED)
    if len(answers) < len(calls):
        omitted.add(_UNANSWERED)
    return answers, omitted


def _speaker(turn: Reading, part: Content | Call) -> str:
    if turn.role is None or isinstance(part, Call):
        return "assistant"
    return "user" if turn.role == "tool" else turn.role


def _answered(call: Call, result: Result) -> Call:
    arguments = call.arguments or ("" if call.kind == "custom" else "{}")
    return Call(call.call_id, _name(call.name) or "tool", arguments, call.own, call.kind, result)


def _name(name: str) -> str:
    return name and "_".join(filter(None, _NOT_IN_NAMES.split(name)))[:64]


def _detached(steps: list[Step]) -> list[Step]:
    return [replace(step, parts=list(map(openai.detached, step.parts))) for step in steps]
