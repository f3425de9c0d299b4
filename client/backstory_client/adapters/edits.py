"""Makes a prompt of an application's own messages, so that its objects and cache marks survive."""

from collections.abc import Callable, Sequence
from typing import Any

from backstory_client.adapters.shrinking import Turn
from backstory_client.generated.models import Edit


def text_block(text: str, format: str) -> Turn:
    if format == "bedrock":
        return {"text": text}
    return {"type": "input_text" if format == "responses" else "text", "text": text}


def with_text(own: Any, text: str, format: str) -> Any:
    """The application's system prompt, with the text added at its end."""
    if not text:
        return own
    if isinstance(own, list):
        return [*own, text_block(text, format)]
    return f"{own}\n\n{text}" if own else text


def with_text_first(text: str, content: str | list[Any], format: str) -> str | list[Any]:
    if isinstance(content, str):
        return f"{text}\n\n{content}"
    # Tool results have to open their message.
    results = sum(map(_is_result, content))
    return [*content[:results], text_block(text, format), *content[results:]]


def prepended(text: str, turn: Turn, format: str) -> Turn:
    return turn | {"content": with_text_first(text, turn["content"], format)}


def is_question(turn: Turn) -> bool:
    """Whether this is the user's own turn. Anthropic and Bedrock give tool results the user's role too."""
    blocks = turn["content"] if isinstance(turn.get("content"), list) else []
    return turn.get("role") == "user" and not any(map(_is_result, blocks))


def edited(
    messages: Sequence[Any],
    places: Sequence[int],
    edits: Sequence[Edit],
    format: str,
    to_messages: Callable[[list[Turn]], Sequence[Any]] = list,
    prepend: Callable[[str, Any, str], Any] = prepended,
) -> list[Any]:
    """Apply edits to the messages at `places`, which were sent. Others, such as a system prompt, stay in place."""
    own, runs, done = list(messages), [], 0
    for edit in edits:
        if edit.prepend:
            own[places[edit.start]] = prepend(edit.prepend, own[places[edit.start]], format)
    for edit in (edit for edit in edits if not edit.prepend):
        start = places[edit.start] if edit.start < len(places) else len(own)
        runs += [own[done:start], *([message] for message in to_messages(edit.turns))]
        done = places[edit.stop - 1] + 1 if edit.stop > edit.start else start
        if done - start > edit.stop - edit.start:
            runs += [[own[place]] for place in sorted(set(range(start, done)) - set(places[edit.start : edit.stop]))]
    prompt: list[Any] = []
    for run in filter(None, [*runs, own[done:]]):
        if format in ("anthropic", "bedrock") and prompt and prompt[-1]["role"] == run[0]["role"]:
            run[0] = _joined(prompt.pop(), run[0], format)
        prompt += run
    return prompt


def _is_result(block: object) -> bool:
    return isinstance(block, dict) and ("toolResult" in block or block.get("type") == "tool_result")


def _joined(first: Turn, second: Turn, format: str) -> Turn:
    """Join two messages, since these APIs want roles to alternate, and a message with reasoning to open with it."""
    contents = first["content"], second["content"]
    blocks = [block for one in contents for block in ([text_block(one, format)] if isinstance(one, str) else one)]
    return first | {
        "content": blocks if any(map(_is_reasoning, blocks[:1])) else sorted(blocks, key=_is_reasoning, reverse=True)
    }


def _is_reasoning(block: Turn) -> bool:
    return "reasoningContent" in block or "thinking" in block.get("type", "")
