"""Keyset pages that end early rather than pass Lambda's response limit."""

import base64
import json
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter

from backstory.base import exact_json
from backstory.base.errors import BadInputError
from backstory.base.fields import Model, Request

MAX_PAGE_BYTES = 5_500_000
BAD_CURSOR = "cursor: pass the next_cursor of this operation's last page, unchanged"

Item = TypeVar("Item")
BigInt = Annotated[int, Field(ge=0, lt=2**63)]


class PageRequest(Request):
    limit: int = Field(100, ge=1, le=1000)
    cursor: str | None = Field(None, min_length=1, max_length=4096, description="`next_cursor` of the page before.")


class Page(Model):
    next_cursor: str | None = Field(description="Null on the last page.")


def wire_size(value: object) -> int:
    """The value's bytes in a Lambda response, where the body is escaped once more as a JSON string."""
    return len(json.dumps(exact_json.dumps(value).decode()))


def encode_cursor(position: object) -> str:
    return base64.urlsafe_b64encode(exact_json.dumps(position)).decode()


def decode_cursor(cursor: str | None, shape: Any) -> Any:
    """The position in a cursor, checked against a type such as `BigInt` or `tuple[Time, Id]`; None without one."""
    if cursor is None:
        return None
    try:
        return _adapter(shape).validate_json(base64.urlsafe_b64decode(cursor))
    except ValueError:
        raise BadInputError(BAD_CURSOR) from None


def check_position(position: object, shape: Any) -> Any:
    """Validate a part of a cursor whose type is known only after the rest has been read."""
    return decode_cursor(encode_cursor(position), shape)


def take_page(
    rows: Iterable[Item], limit: int, position: Callable[[Item], object], max_bytes: int = MAX_PAGE_BYTES
) -> tuple[list[Item], str | None]:
    """Cut a page from up to `limit + 1` rows, and make the cursor that continues after it."""
    page: list[Item] = []
    size = 0
    for row in rows:
        size += wire_size(row)
        if page and (len(page) == limit or size > max_bytes):
            return page, encode_cursor(position(page[-1]))
        page.append(row)
    return page, None


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
