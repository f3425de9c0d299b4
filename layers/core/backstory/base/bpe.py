"""Byte-pair encoding over a ranked vocabulary, as OpenAI's tokenizers and the built-in model's use it.

Reading a whole vocabulary would slow a cold start, so it is packed in groups that are read when needed.
"""

import pickle
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

_NO_TOKEN = 1 << 30
# Merging takes quadratic time, so a longer run of letters, symbols or spaces is merged in parts.
PART_CHARS = 64

# These patterns are part of each encoding's definition. They split text into pieces, and no token spans two pieces.
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'(?:[sdmt]|ll|ve|re))"
_DIGITS = r"\p{N}{1,3}"
_SYMBOLS = r" ?[^\s\p{L}\p{N}]+"
_SPACE = r"\s*[\r\n]|\s+(?!\S)|\s"
_WORDS = f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}?|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}?"
CL100K_PIECES = "|".join([_CONTRACTION, _LEAD + r"\p{L}+", _DIGITS, _SYMBOLS + r"[\r\n]*", _SPACE])
O200K_PIECES = "|".join([_WORDS, _DIGITS, _SYMBOLS + r"[\r\n/]*", _SPACE])


class Vocabulary:
    """Each token's rank. Tokens of three bytes or more may still be packed, grouped by their first three bytes."""

    def __init__(self, known: dict[bytes, int], packed: dict[bytes, bytes] | None = None) -> None:
        self._known, self._packed = known, packed or {}

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        return cls(*pickle.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        groups: dict[bytes, dict[bytes, int]] = defaultdict(dict)
        for token, rank in self._known.items():
            groups[token[:3] if len(token) >= 3 else b""][token] = rank
        short = groups.pop(b"")
        path.write_bytes(pickle.dumps((short, {start: pickle.dumps(group) for start, group in groups.items()})))

    def encode(self, piece: str) -> list[int]:
        """Join the adjacent pair that makes the lowest-ranked token, until no pair makes one."""
        data, rank, packed = piece.encode("utf-8", "surrogatepass"), self._known.get, self._packed
        if data[:3] in packed:
            self._unpack(data[:3])
        if (whole := rank(data)) is not None:
            return [whole]
        pairs = []
        for start in range(len(data) - 1):
            pairs.append(rank(data[start : start + 2], _NO_TOKEN))
            if data[start : start + 3] in packed:
                self._unpack(data[start : start + 3])
        starts = list(range(len(data) + 1))
        while pairs and (lowest := min(pairs)) != _NO_TOKEN:
            at = pairs.index(lowest)
            del starts[at + 1], pairs[at]
            if at < len(pairs):
                pairs[at] = rank(data[starts[at] : starts[at + 2]], _NO_TOKEN)
            if at:
                pairs[at - 1] = rank(data[starts[at - 1] : starts[at + 1]], _NO_TOKEN)
        # The built-in model has no token for a few control bytes.
        return [token for start, stop in pairwise(starts) if (token := rank(data[start:stop])) is not None]

    def _unpack(self, start: bytes) -> None:
        if group := self._packed.get(start):
            self._known.update(pickle.loads(group))
            self._packed.pop(start, None)
