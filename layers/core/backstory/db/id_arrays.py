"""Lists of UUIDs as binary parameters. An erasure sends each id dozens of times, and psycopg is slow to pack them."""

import struct
from typing import Any
from uuid import UUID

from psycopg.abc import AdaptContext, Buffer
from psycopg.postgres import types
from psycopg.types.array import ListBinaryDumper, ListDumper

# Dimensions, whether it has nulls, the items' type, their number, and the first index.
_pack_header = struct.Struct("!5i").pack
_UUID_OID = types["uuid"].oid
# Each item is its length in four bytes, and then its 16 bytes.
_WITH_LENGTH = 16 << 128


class _Dumper(ListBinaryDumper):
    def dump(self, obj: list[Any]) -> Buffer | None:
        if set(map(type, obj)) != {UUID}:
            return super().dump(obj)
        items = [(_WITH_LENGTH | each.int).to_bytes(20) for each in obj]
        return _pack_header(1, 0, _UUID_OID, len(obj), 1) + b"".join(items)


def register(context: AdaptContext) -> None:
    context.adapters.register_dumper(list, _Dumper)
    # The last one to be registered serves `%s`, which stays text.
    context.adapters.register_dumper(list, ListDumper)
