"""BM25 over the postings of a query's terms, for passages and for the turns around them."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from backstory.index.layout import ENTRY_FIELDS, PLACE_BITS, THREAD_BITS

_ADDRESS_BITS = THREAD_BITS + PLACE_BITS
_MAX_TERMS = 64

Addresses = NDArray[np.int64]
Floats = NDArray[np.float64]

_K1, _B = 1.2, 0.5
_ENTRY = np.dtype([(name, f">{code}") for name, code in ENTRY_FIELDS.items()])

# What a term is worth to a passage when it stands this many places before it, or after it.
# A reply leans on what came before more than on what follows.
_WORTH_BEFORE = np.array([1, 0.8, 0.6, 0])
_WORTH_AFTER = np.array([1, 0.5, 0.4, 0])
_WORTH_IN_STRETCH = np.append(0.9 ** np.arange(9), 0)
_HITS_WITH_NEIGHBOURS = 12


class Matches:
    """Where a query's terms occur in one actor's passages."""

    def __init__(self, terms: Sequence[int], postings: Mapping[int, bytes], passages: int, total_length: int) -> None:
        self._postings = postings
        self.terms = sorted((term for term in terms if term in postings), key=lambda t: len(postings[t]))[:_MAX_TERMS]
        counts = np.array([len(postings[term]) // _ENTRY.itemsize for term in self.terms], dtype=np.int64)
        rarity = np.log1p((passages - counts + 0.5) / (counts + 0.5))
        unseen = sum(term not in postings for term in terms)
        # What a passage would score if it held every term, those that the actor has never used included.
        self.full_score = float(rarity.sum() + unseen * np.log1p(passages / 1.5))

        entries = np.frombuffer(b"".join(postings[term] for term in self.terms), _ENTRY)
        term_of = np.repeat(np.arange(len(self.terms)), counts)
        keys = term_of << _ADDRESS_BITS | entries["address"]
        order = np.argsort(keys, kind="stable")
        entries = entries[order]
        frequency = entries["frequency"]
        damping = _K1 * (1 - _B + _B * entries["length"] * (passages / max(total_length, 1)))
        self._addresses, self._speakers = entries["address"].astype(np.int64), entries["speaker"]
        self._weights = rarity[term_of] * frequency * (_K1 + 1) / (frequency + damping)
        # A guard at each end lets every address look at a posting on both sides.
        self._keys = np.concatenate([[-(1 << 62)], keys[order], [1 << 62 | 1 << 61]])
        self._padded_weights = np.concatenate([[0], self._weights, [0]])

    def scores(self, addresses: Addresses) -> tuple[Floats, Floats, Floats]:
        """BM25 of each passage alone, of it with its neighbours, and of the stretch of conversation around it."""
        keys = np.arange(len(self.terms))[:, None] << _ADDRESS_BITS | addresses
        after = np.searchsorted(self._keys, keys)
        ahead, behind = self._keys[after] - keys, keys - self._keys[after - 1]
        next_weight, last_weight = self._padded_weights[after], self._padded_weights[after - 1]

        def best(worth_before: Floats, worth_after: Floats) -> Floats:
            from_before = last_weight * worth_before.take(behind, mode="clip")
            return np.maximum(from_before, next_weight * worth_after.take(ahead, mode="clip")).sum(axis=0)  # type: ignore[no-any-return]

        alone = (next_weight * (ahead == 0)).sum(axis=0)
        return alone, best(_WORTH_BEFORE, _WORTH_AFTER), best(_WORTH_IN_STRETCH, _WORTH_IN_STRETCH)

    def holding(self, terms: Collection[int], addresses: Addresses) -> Floats:
        """The share of these terms that each passage holds itself. They need not be among those scored."""
        share = np.zeros(len(addresses))
        for term in terms:
            share += np.isin(addresses, np.frombuffer(self._postings.get(term, b""), _ENTRY)["address"]) / len(terms)
        return share

    def promising(self, speakers: Collection[int], count: int) -> list[int]:
        """Up to `count` matching passages, roughly best first, and the neighbours of the very best."""
        if not self.terms:
            return []
        addresses, first, owner = np.unique(self._addresses, return_index=True, return_inverse=True)
        alone = np.bincount(owner, self._weights)
        beside = np.diff(addresses) <= 2
        rough = alone.copy()
        rough[1:] += 0.3 * beside * alone[:-1]
        rough[:-1] += 0.2 * beside * alone[1:]
        for speaker in speakers:
            rough += 0.4 * alone.max() * (self._speakers[first] == speaker)
        chosen = np.argpartition(-rough, count)[:count] if len(rough) > count else np.arange(len(rough))
        ranked = addresses[chosen[np.argsort(-rough[chosen], kind="stable")]].tolist()
        around = [address + step for address in ranked[:_HITS_WITH_NEIGHBOURS] for step in (0, 1, 2, -1)]
        return list(dict.fromkeys(around + ranked))
