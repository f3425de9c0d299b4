"""Finds erased phrases in text, knowing only their hashes.

Hashing every window of a text is slow, so a phrase also has a fingerprint: the XOR of a keyed 15-bit code for each of
its bytes. A few operations on one large integer give every window's fingerprint, and only those that match are hashed.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from backstory.erasure_rules.seal import Seal
from backstory.text.folding import fold, fold_case
from backstory.turns.written import without_chance_matches

Rule = dict[str, Any]

_CHECKSUMS = 251
_CODE_BITS = 16
# Without its top bit no code is a surrogate, so the codes can be searched as a string.
_LOW_7_BITS = bytes(range(128)) * 2
# This byte never occurs in UTF-8, so no phrase is found across two texts.
_BETWEEN_TEXTS = b"\xff"


def rule_for(seal: Seal, phrase: str) -> Rule:
    needle = fold(phrase)
    data = _encoded([needle])
    # Release 0.2.0 reads the checksum, and its functions run beside these during an upgrade.
    checksum = sum(map(ord, needle)) % _CHECKSUMS
    return {
        "contains": {"length": len(needle), "checksum": checksum, "seal": seal.text(needle), "folds_i": True},
        "bytes": len(data),
        "fingerprint": _running_xors(seal, data) % (1 << _CODE_BITS),
    }


def finds_any(seal: Seal, rules: Sequence[Rule], texts: Iterable[str]) -> bool:
    if not rules or not (texts := list(texts)):
        return False
    for rule in _by_fingerprint(seal, [rule for rule in rules if "fingerprint" in rule], texts):
        # Taking base64 out is slow, so it is done only once a phrase has turned up.
        plain = (without_chance_matches(text, rule["contains"]["length"]) for text in texts)
        if any(_by_fingerprint(seal, [rule], plain)):
            return True
    older = (rule["contains"] for rule in rules if "fingerprint" not in rule)
    return any(_by_checksum(seal, phrase, text) for phrase in older for text in texts)


def _by_fingerprint(seal: Seal, rules: Sequence[Rule], texts: Iterable[str]) -> Iterator[Rule]:
    """The rules whose phrases occur in the texts."""
    by_size = defaultdict(list)
    for rule in rules:
        by_size[rule["bytes"]].append(rule)
    data = _encoded(map(fold, texts))
    xors = _running_xors(seal, data)
    for size in by_size:
        if size > len(data):
            continue
        windows = (xors ^ (xors >> _CODE_BITS * size)).to_bytes(2 * len(data), "little").decode("utf-16-le")
        for rule in by_size[size]:
            wanted, start = chr(rule["fingerprint"]), -1
            while (start := windows.find(wanted, start + 1)) >= 0:
                if seal.digest(data[start : start + size]) == rule["contains"]["seal"]:
                    yield rule
                    break


def _encoded(texts: Iterable[str]) -> bytes:
    return _BETWEEN_TEXTS.join(text.encode("utf-8", "surrogatepass") for text in texts)


def _running_xors(seal: Seal, data: bytes) -> int:
    """For each byte, 16 bits that hold the XOR of its code and of all codes after it."""
    table = hashlib.shake_128(seal.key).digest(512)
    codes = bytearray(2 * len(data))
    codes[::2], codes[1::2] = data.translate(table[:256]), data.translate(table[256:].translate(_LOW_7_BITS))
    xors, shift = int.from_bytes(codes, "little"), _CODE_BITS
    while shift < _CODE_BITS * len(data):
        xors ^= xors >> shift
        shift *= 2
    return xors


def _by_checksum(seal: Seal, phrase: dict[str, Any], text: str) -> bool:
    """Match an earlier release's barrier, which has no fingerprint. The text is folded as its phrase was."""
    length, checksum = phrase["length"], phrase["checksum"]
    text = (fold if phrase.get("folds_i") else fold_case)(without_chance_matches(text, length))
    sums = list(accumulate(map(ord, text), initial=0))
    starts = (at for at in range(len(sums) - length) if (sums[at + length] - sums[at]) % _CHECKSUMS == checksum)
    return any(seal.text(text[at : at + length]) == phrase["seal"] for at in starts)
