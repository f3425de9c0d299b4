"""The JSON of requests. Every string survives, also NUL and lone surrogates, which pydantic's own JSON would refuse."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from typing import TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict

Item = TypeVar("Item")

_BATCH_ITEMS, _BATCH_BYTES = 1000, 3_500_000


class Model(BaseModel):
    """The base of every response type. Fields that a newer server adds are kept as attributes."""

    model_config = ConfigDict(extra="allow", defer_build=True)


def encode(value: object, *, sort_keys: bool = False) -> bytes:
    text = json.dumps(
        value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), sort_keys=sort_keys, default=_plain
    )
    # Only a lone surrogate fails to encode, and its backslash form is also its JSON escape.
    return text.encode("utf-8", "backslashreplace")


def batches(items: Iterable[Item], sent: Callable[[Item], object] = lambda item: item) -> Iterator[list[Item]]:
    """Cut items into lists that each fit in one request. `sent` gives the part of an item that travels."""
    batch: list[Item] = []
    size = 0
    for item in items:
        item_size = len(encode(sent(item)))
        if batch and (len(batch) == _BATCH_ITEMS or size + item_size > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += item_size
    if batch:
        yield batch


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        # For models such as the openai SDK's messages, keep only the fields that the API sent, under the API's names.
        return value.model_dump(exclude_unset=True, by_alias=True, warnings=False)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if isinstance(value, date):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, UUID):
        return str(value)
    raise TypeError(f"{type(value).__name__} has no JSON form; convert it before sending")
