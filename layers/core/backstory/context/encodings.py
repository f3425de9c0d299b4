"""How many tokens OpenAI's two current tokenizers make of a text.

tiktoken itself downloads its vocabularies, and is slow to start. Most words recur, so Python with a cache is fast too.
"""

import lzma
from collections.abc import Callable, Sequence
from functools import cached_property
from io import BytesIO
from pathlib import Path

import regex

from backstory.base.bpe import CL100K_PIECES, O200K_PIECES, PART_CHARS, Vocabulary

_PACKS = Path(__file__).parent
_VOCABULARIES = Path(__file__).with_name("vocabularies")


class CountCache:
    """Caches counts of texts. The keys are the texts' hashes, since a text may be erased."""

    def __init__(self, count: Callable[[str], int], size: int) -> None:
        self._count, self._size = count, size
        self._by_hash: dict[int, int] = {}

    def total(self, texts: Sequence[str]) -> int:
        try:
            return sum(map(self._by_hash.__getitem__, map(hash, texts)))
        except KeyError:
            known = self._by_hash.get
            return sum([known(hash(text)) or self.of(text) for text in texts])

    def of(self, text: str) -> int:
        if (counted := self._by_hash.get(hash(text))) is None:
            if len(self._by_hash) >= self._size:
                self._by_hash.clear()
            counted = self._by_hash[hash(text)] = self._count(text)
        return counted


class Encoding:
    def __init__(self, name: str, pattern: str) -> None:
        self.name = name
        self._pattern = pattern
        self._merged = CountCache(self._piece_tokens, 1 << 14)

    def vocabulary(self) -> dict[bytes, int]:
        """Each token's rank. The file holds the tokens in that order, each after a byte that gives its length."""
        tokens = BytesIO(lzma.decompress((_VOCABULARIES / f"{self.name}.xz").read_bytes()))
        return {tokens.read(length[0]): rank for rank, length in enumerate(iter(lambda: tokens.read(1), b""))}

    def pack(self, folder: Path) -> None:
        """Write the vocabulary in a form that is quick to open. It is used if it lies beside this module."""
        Vocabulary(self.vocabulary()).save(folder / f"{self.name}.pack")

    def tokens(self, text: str) -> int:
        return self._merged.total(self._pieces.findall(text))

    @cached_property
    def _pieces(self) -> regex.Pattern[str]:
        return regex.compile(self._pattern)

    @cached_property
    def _ranks(self) -> Vocabulary:
        pack = _PACKS / f"{self.name}.pack"
        return Vocabulary.load(pack) if pack.exists() else Vocabulary(self.vocabulary())

    def _piece_tokens(self, piece: str) -> int:
        if len(piece) <= PART_CHARS:
            return len(self._ranks.encode(piece))
        parts = [piece[start : start + PART_CHARS] for start in range(0, len(piece), PART_CHARS)]
        # Cutting the piece can happen to save a token, so each cut counts as one.
        return self._merged.total(parts) + len(parts) - 1


CL100K = Encoding("cl100k_base", CL100K_PIECES)
O200K = Encoding("o200k_base", O200K_PIECES)
