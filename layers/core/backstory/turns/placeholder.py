"""What stands in history where a turn was erased."""

from backstory.turns.parts import Block, Call, Reading, Result, Text, Turn
from backstory.turns.reading import read
from backstory.turns.writing import WRITERS

ERASED_TEXT = "[erased]"
# A model API wants a name on every call, and the real one may say what was erased.
ERASED_NAME = "erased"

_MAX_IDS = 128
_MAX_LABEL_CHARS = 512


def placeholder(turn: Turn) -> Turn:
    """The placeholder for a turn, in the turn's own shape. It keeps only the ids that pair tool calls with results."""
    reading = read(turn)
    calls, answers = _short_ids(reading.call_ids), _short_ids(reading.answered_ids)
    if reading.role is None:
        return _item(turn.get("type") or "", reading, calls, answers)
    left: Turn = {field: turn[field] for field in ("type", "role") if field in turn}
    if reading.shape in ("chat", "responses"):
        left["content"] = ERASED_TEXT
        if calls:
            left["tool_calls"] = [WRITERS["chat"]().call(_call(call_id)) for call_id in calls]
        return left | ({"tool_call_id": next(iter(answers), None)} if reading.is_result else {})
    blocks = _blocks(reading, calls, answers)
    if "content" not in turn:
        return left | {"parts": blocks}
    return left | {"content": blocks if calls or answers or reading.shape == "bedrock" else ERASED_TEXT}


def _item(kind: str, reading: Reading, calls: list[str], answers: list[str]) -> Turn:
    left = {"type": kind if 0 < len(kind) <= _MAX_LABEL_CHARS else ERASED_NAME}
    if reading.is_result:
        return left | {"call_id": next(iter(answers), None), "output": ERASED_TEXT}
    if calls:
        return left | {"call_id": calls[0], "name": ERASED_NAME, "arguments": "{}"}
    return left | ({"summary": [{"type": "summary_text", "text": ERASED_TEXT}]} if reading.is_reasoning else {})


def _blocks(reading: Reading, calls: list[str], answers: list[str]) -> list[Block]:
    writer = WRITERS[reading.shape]()
    results = [writer.result(Result(call_id, [Text(ERASED_TEXT)]), ERASED_NAME) for call_id in answers]
    said = [] if results and reading.is_result else [writer.text(ERASED_TEXT)]
    return [*results, *said, *(writer.call(_call(call_id)) for call_id in calls)]


def _call(call_id: str) -> Call:
    return Call(call_id, ERASED_NAME, "{}")


def _short_ids(ids: list[str]) -> list[str]:
    return [call_id for call_id in dict.fromkeys(ids) if len(call_id) <= _MAX_LABEL_CHARS][:_MAX_IDS]
