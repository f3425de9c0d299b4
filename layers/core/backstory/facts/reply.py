"""The model's answer: the schema that it is asked to follow, and reading it when it only nearly does."""

import json
import re
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from backstory.providers.errors import UnusableReplyError

MAX_ITEMS = 100
_OBJECT_START = re.compile(r'\{\s*"')
_MAX_STARTS = 200

LASTING = ("health", "diet", "home", "work", "people", "identity", "preference", "instruction")
CATEGORIES = (*LASTING, "plan", "event", "past", "other")


class Proposal(BaseModel):
    source: str = Field("", alias="from")
    quote: str = ""
    text: str
    category: str | None = None
    date: str | int | None = None
    ends: list[str] | None = None


def schema() -> dict[str, Any]:
    """The reply's schema, within the subset of JSON Schema that OpenAI's strict mode takes."""
    text = {"type": "string"}
    fact = {
        "from": text,
        "quote": text,
        "text": text,
        "category": {"type": "string", "enum": list(CATEGORIES)},
        "date": {"type": ["string", "null"]},
        "ends": {"type": "array", "items": text},
    }
    return _object({"facts": {"type": "array", "items": _object(fact)}})


def read(text: str) -> list[Proposal | None]:
    """The reply's proposals. None stands for an item in the wrong shape."""
    items = _last_answer(text)["facts"]
    if not isinstance(items, list):
        raise UnusableReplyError("the model's reply did not hold a list of facts")
    proposals = list(map(_proposal, items[:MAX_ITEMS]))
    if items and not any(proposals):
        raise UnusableReplyError("none of the model's facts had the shape that it was asked for")
    return proposals + [None] * len(items[MAX_ITEMS:])


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _last_answer(text: str) -> dict[str, Any]:
    """The last JSON answer among prose, fences and drafts. If that is broken, no earlier draft takes its place."""
    decoder = json.JSONDecoder(strict=False)
    answer, position = None, 0
    for _ in range(_MAX_STARTS):
        if not (start := _OBJECT_START.search(text, position)):
            break
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
            if text.startswith('facts"', position):
                answer = None
        else:
            answer = value if "facts" in value else answer
    if answer is None:
        raise UnusableReplyError("the model's reply was not the JSON that it was asked for")
    return dict(answer)


def _proposal(item: object) -> Proposal | None:
    try:
        return Proposal.model_validate(item)
    except ValidationError:
        return None
