"""Metadata filters, as a request gives them."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from backstory.base.fields import KIB, json_within

MAX_KEYS = 32

ORDERINGS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_OPERATORS = ("eq", "ne", "in", *ORDERINGS)


def _check(wanted: dict[str, Any]) -> dict[str, Any]:
    if len(wanted) > MAX_KEYS:
        raise ValueError(f"has {len(wanted)} keys, over the limit of {MAX_KEYS}")
    for tests in map(operators_of, wanted.values()):
        if not tests or not set(tests) <= set(_OPERATORS):
            raise ValueError(f"an object must hold operators from {', '.join(_OPERATORS)}; use eq to match an object")
        for operator, operand in tests.items():
            if operator == "in" and not isinstance(operand, list):
                raise ValueError("in takes a list of values")
            if operator in ORDERINGS and type(operand) not in (int, float, str):
                raise ValueError(f"{operator} takes a number or a string")
    return wanted


MetadataFilter = Annotated[
    dict[str, Any],
    json_within(16 * KIB),
    AfterValidator(_check),
    Field(description="Metadata keys, each with a value or with operators: eq, ne, in, gt, gte, lt, lte."),
]


def operators_of(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"eq": value}
