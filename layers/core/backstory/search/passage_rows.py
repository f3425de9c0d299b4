"""Candidate passages as one numpy array. They come from Postgres in one string, which is quicker than rows."""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

# This many of a vector's sign bits are enough to tell how alike two candidates are.
SIGN_BITS = 384

PASSAGE = np.dtype(
    [
        ("address", "i8"),
        ("speaker", "i4"),
        ("traits", "i2"),
        ("length", "i2"),
        ("question_share", "f4"),
        ("similarity", "f8"),
        ("need", "f8"),
        ("occurred_at", "f8"),
        ("memory_id", "V16"),
        ("text_hash", "i4"),
        ("lasting", "f4"),
        ("subject", "S11"),
        ("has_vector", "?"),
        ("signs", "u1", SIGN_BITS // 8),
        # Only facts have the last three. `successor` is the id of the fact that stands in its place, or else its own.
        ("is_wrong", "?"),
        ("has_ended", "?"),
        ("successor", "V16"),
    ],
    align=True,
)
Passages = NDArray[np.void]

# A binary record is its number of fields in four bytes, and then each field after eight bytes of type and length.
_FIELDS = {name: PASSAGE[name] for name in PASSAGE.names or ()}
_RECORD = np.dtype(
    {
        "names": list(_FIELDS),
        "formats": [dtype.newbyteorder(">") for dtype in _FIELDS.values()],
        "offsets": list(accumulate((8 + dtype.itemsize for dtype in _FIELDS.values()), initial=4 + 8))[:-1],
    }
)


def packing(statement: str) -> str:
    """A statement that gives `packed` for one that gives the fields of `PASSAGE`, none of them null."""
    return f"SELECT coalesce(string_agg(record_send(passage), ''), '') AS packed FROM ({statement}) AS passage"


def unpack(packed: bytes) -> Passages:
    """In order of address, so that ties do not depend on where Postgres has put the rows."""
    records = np.frombuffer(packed, _RECORD).astype(PASSAGE)
    passages = records.take(records["address"].argsort())
    passages["subject"] = np.strings.rstrip(passages["subject"])
    return passages
