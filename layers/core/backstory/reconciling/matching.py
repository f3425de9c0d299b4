"""The longest common subsequence of two lists."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

Pair = tuple[int, int]


def common(wanted: Sequence[Hashable], offered: Sequence[Sequence[Hashable]]) -> list[Pair]:
    """Pairs of indexes in `wanted` and `offered`. Each offered item has several keys, and any of them matches."""
    start = 0
    while start < min(len(wanted), len(offered)) and wanted[start] in offered[start]:
        start += 1
    pairs = [(place, place) for place in range(start)]
    for here, there in _longest(wanted[start:], offered[start:]):
        here, there = here + start, there + start
        # Among equal items, prefer the one that directly follows the last pair.
        if pairs and pairs[-1][0] == here - 1 and wanted[here] in offered[pairs[-1][1] + 1]:
            there = pairs[-1][1] + 1
        pairs.append((here, there))
    return pairs


def _longest(wanted: Sequence[Hashable], offered: Sequence[Sequence[Hashable]]) -> list[Pair]:
    """The bit-parallel algorithm of Crochemore et al. (2001), in which one integer holds a whole row of the table."""
    keys = set(wanted)
    useful = [place for place, item in enumerate(offered) if not keys.isdisjoint(item)]
    masks: defaultdict[Hashable, int] = defaultdict(int)
    for bit, place in enumerate(useful):
        for key in keys.intersection(offered[place]):
            masks[key] |= 1 << bit
    all_bits = (1 << len(useful)) - 1
    rows = [all_bits]
    for key in wanted:
        matched = rows[-1] & masks[key]
        rows.append(((rows[-1] + matched) | (rows[-1] - matched)) & all_bits if matched else rows[-1])

    def length(row: int, bits: int) -> int:
        return bits - (rows[row] & ((1 << bits) - 1)).bit_count()

    pairs, bits = [], len(useful)
    for row in range(len(wanted), 0, -1):
        latest = (masks[wanted[row - 1]] & ((1 << bits) - 1)).bit_length()
        if latest and length(row - 1, latest - 1) + 1 == length(row, bits):
            bits = latest - 1
            pairs.append((row - 1, useful[bits]))
    return pairs[::-1]
