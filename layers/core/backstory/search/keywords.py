"""BM25 over the postings of a query's terms, for passages, their turns and the turns around them."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from backstory.index.layout import ENTRY_FIELDS, FACT_SPEAKER, PLACE_BITS, SPEAKER_MASK, THREAD_BITS

_ADDRESS_BITS = THREAD_BITS + PLACE_BITS
_MAX_TERMS = 64

Addresses = NDArray[np.int64]
Floats = NDArray[np.float64]

_K1, _B = 1.2, 0.5
_ENTRY = np.dtype([(name, f">{code}") for name, code in ENTRY_FIELDS.items()])

# What a term is worth to a turn when it stands this many turns before it, or after it.
# A reply leans on what came before more than on what follows.
_WORTH_IN_PLACE = np.array([1.0, 0])
_WORTH_BEFORE = np.array([1, 0.8, 0.6, 0])
_WORTH_AFTER = np.array([1, 0.5, 0.4, 0])
_WORTH_IN_STRETCH = np.append(0.9 ** np.arange(9), 0)
_HITS_WITH_NEIGHBOURS = 12
_PASSAGES_OF_A_NEIGHBOUR = 3


def apart(postings: Mapping[int, bytes]) -> tuple[dict[int, bytes], dict[int, bytes]]:
    """The postings of what was said, and those of facts."""
    said, facts = {}, {}
    for term, packed in postings.items():
        entries = np.frombuffer(packed, _ENTRY)
        of_facts = entries["speaker"] == FACT_SPEAKER
        if not of_facts.all():
            said[term] = entries[~of_facts].tobytes()
        if of_facts.any():
            facts[term] = entries[of_facts].tobytes()
    return said, facts


class _Weights:
    """Each term's weight in each place that holds it. A place is a passage or a turn."""

    def __init__(self, term_of: Addresses, places: Addresses, weights: Floats, terms: int) -> None:
        """The postings are in order of term, and then of place."""
        keys = term_of << _ADDRESS_BITS | places
        (firsts,) = np.nonzero(np.diff(keys, prepend=-1))
        self.places, self.weights = places[firsts], np.maximum.reduceat(weights, firsts) if len(keys) else weights
        self._term_keys = np.arange(terms)[:, None] << _ADDRESS_BITS
        # A guard at each end lets every place look at a posting on both sides.
        self._keys = np.concatenate([[-(1 << 62)], keys[firsts], [1 << 62 | 1 << 61]])
        self._padded = np.concatenate([[0], self.weights, [0]])

    def around(self, places: Addresses, *worths: tuple[Floats, Floats]) -> list[Floats]:
        """For each pair of worths before and after, each place's sum over the terms of the best that is near it."""
        keys = self._term_keys | places
        after = np.searchsorted(self._keys, keys)
        ahead, behind = self._keys[after] - keys, keys - self._keys[after - 1]
        following, preceding = self._padded[after], self._padded[after - 1]
        return [
            np.maximum(preceding * before.take(behind, mode="clip"), following * later.take(ahead, mode="clip")).sum(0)
            for before, later in worths
        ]


class Matches:
    """Where a query's terms occur in one actor's passages."""

    def __init__(
        self, terms: Sequence[int], postings: Mapping[int, bytes], passages: int, total_length: int, passage_bits: int
    ) -> None:
        self._postings, self.passages, self.passage_bits = postings, passages, passage_bits
        self.terms = sorted((term for term in terms if term in postings), key=lambda t: len(postings[t]))[:_MAX_TERMS]
        counts = np.array([len(postings[term]) // _ENTRY.itemsize for term in self.terms], dtype=np.int64)
        rarity = np.log1p((passages - counts + 0.5) / (counts + 0.5))
        unseen = sum(term not in postings for term in terms)
        # What a passage would score if it held every term, those that the actor has never used included.
        self.full_score = float(rarity.sum() + unseen * np.log1p(passages / 1.5))

        entries = np.frombuffer(b"".join(postings[term] for term in self.terms), _ENTRY)
        term_of = np.repeat(np.arange(len(self.terms)), counts)
        entries = entries[np.argsort(term_of << _ADDRESS_BITS | entries["address"], kind="stable")]
        frequency = entries["frequency"]
        damping = _K1 * (1 - _B + _B * entries["length"] * (passages / max(total_length, 1)))
        self._addresses, self._speakers = entries["address"].astype(np.int64), entries["speaker"]
        weights = rarity[term_of] * frequency * (_K1 + 1) / (frequency + damping)
        self._in_passages = _Weights(term_of, self._addresses, weights, len(self.terms))
        self._in_turns = _Weights(term_of, self._addresses >> passage_bits, weights, len(self.terms))

    def scores(self, addresses: Addresses) -> list[Floats]:
        """BM25 of each passage alone, of its turn, of that with its neighbours, and of the stretch around it."""
        in_place, in_stretch = (_WORTH_IN_PLACE, _WORTH_IN_PLACE), (_WORTH_IN_STRETCH, _WORTH_IN_STRETCH)
        turns = addresses >> self.passage_bits
        alone = self._in_passages.around(addresses, in_place)
        return alone + self._in_turns.around(turns, in_place, (_WORTH_BEFORE, _WORTH_AFTER), in_stretch)

    def holding(self, terms: Collection[int], addresses: Addresses) -> Floats:
        """The share of these terms that each passage holds itself. They need not be among those scored."""
        share = np.zeros(len(addresses))
        for term in terms:
            share += np.isin(addresses, np.frombuffer(self._postings.get(term, b""), _ENTRY)["address"]) / len(terms)
        return share

    def promising(self, speakers: Collection[int], count: int) -> list[int]:
        """Up to `count` matching passages, roughly best first, and the turns beside the very best."""
        if not self.terms:
            return []
        turns, owner = np.unique(self._in_turns.places, return_inverse=True)
        alone = np.bincount(owner, self._in_turns.weights)
        beside = np.diff(turns) <= 2
        with_neighbours = alone.copy()
        with_neighbours[1:] += 0.3 * beside * alone[:-1]
        with_neighbours[:-1] += 0.2 * beside * alone[1:]
        addresses, first, owner = np.unique(self._addresses, return_index=True, return_inverse=True)
        own_turn = np.searchsorted(turns, addresses >> self.passage_bits)
        rough = (with_neighbours[own_turn] + np.bincount(owner, self._in_passages.weights)) / 2
        for speaker in speakers:
            rough += 0.4 * alone.max() * (self._speakers[first] == speaker & SPEAKER_MASK)
        chosen = np.argpartition(-rough, count)[:count] if len(rough) > count else np.arange(len(rough))
        ranked = addresses[chosen[np.argsort(-rough[chosen], kind="stable")]].tolist()
        around = [
            ((address >> self.passage_bits) + step << self.passage_bits) + passage
            for address in ranked[:_HITS_WITH_NEIGHBOURS]
            for step in (1, 2, -1)
            for passage in range(_PASSAGES_OF_A_NEIGHBOUR)
        ]
        return list(dict.fromkeys(ranked[:_HITS_WITH_NEIGHBOURS] + around + ranked))
