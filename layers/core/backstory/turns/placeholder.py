"""What stands in history where a turn was erased."""

from backstory.turns.calls import answered_id, call_ids, is_result
from backstory.turns.shape import Turn, is_message

ERASED_TEXT = "[erased]"
# A model API wants a name on every call, and the real one may say what was erased.
ERASED_NAME = "erased"

_MAX_PLACEHOLDER_CALLS = 128
_MAX_LABEL_CHARS = 512


def placeholder(turn: Turn) -> Turn:
    """Enough to keep the turn's tool exchange whole, and always far less than the limit for a turn."""
    answers = _short(answered_id(turn))
    ids = [call_id for call_id in call_ids(turn) if _short(call_id) is not None][:_MAX_PLACEHOLDER_CALLS]
    if is_message(turn):
        left = {field: turn[field] for field in ("type", "role") if field in turn} | {"content": ERASED_TEXT}
        if ids:
            function = {"name": ERASED_NAME, "arguments": "{}"}
            left["tool_calls"] = [{"id": call_id, "type": "function", "function": function} for call_id in ids]
        return left | ({"tool_call_id": answers} if is_result(turn) else {})
    left = {"type": _short(turn["type"]) or ERASED_NAME}
    if is_result(turn):
        return left | {"call_id": answers, "output": ERASED_TEXT}
    if ids:
        return left | {"call_id": ids[0], "name": ERASED_NAME, "arguments": "{}"}
    return left | ({"summary": [{"type": "summary_text", "text": ERASED_TEXT}]} if turn["type"] == "reasoning" else {})


def _short(label: str | None) -> str | None:
    return label if label is None or len(label) <= _MAX_LABEL_CHARS else None
