"""Parses and validates the body of a request or a queue message."""

import json
import math
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from backstory.base.errors import BadInputError, TooLargeError
from backstory.base.fields import MAX_NESTING, MIB

MAX_REQUEST_BYTES = 4 * MIB
_MAX_PROBLEMS_SHOWN = 5
_PLAINER_MESSAGES = {
    "missing": "is required",
    "extra_forbidden": "is not a known field; check its spelling",
    "string_unicode": "holds half of a surrogate pair; send whole characters",
    "union_tag_not_found": "must be an object with a type",
    "model_type": "must be a JSON object",
}

Model = TypeVar("Model", bound=BaseModel)


def parse_object(raw: bytes) -> dict[str, Any]:
    if len(raw) > MAX_REQUEST_BYTES:
        raise TooLargeError(f"body: is {len(raw)} bytes, over the limit of 4 MiB; split it into several calls")
    try:
        body = json.loads(raw or b"{}", parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise BadInputError(f"body: is nested more than {MAX_NESTING} levels deep; flatten it") from None
    except ValueError as error:
        raise BadInputError(f"body: is not valid JSON ({error})") from None
    if not isinstance(body, dict):
        raise BadInputError("body: must be a JSON object")
    return body


def validate(model: type[Model], body: object) -> Model:
    try:
        return model.model_validate(body)
    except ValidationError as error:
        problems = error.errors(include_input=False, include_url=False)
        oversized = [problem for problem in problems if problem["type"] == "too_large"]
        message = "; ".join(map(_describe, (oversized or problems)[:_MAX_PROBLEMS_SHOWN]))
        raise (TooLargeError if oversized else BadInputError)(message) from None


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError("numbers must be finite")
    return number


def _describe(problem: ErrorDetails) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:64]}" for part in problem["loc"])
    message = _PLAINER_MESSAGES.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    return f"{path.removeprefix('.') or 'body'}: {message}"
