"""Cosine alone and BM25 alone over every passage, with the product's own embedder, passages and terms."""

import math
from collections import Counter

import numpy as np

from backstory.providers.embedding import BUILTIN, embed
from backstory.text import passages, terms

K1, B = 1.2, 0.5


class Baselines:
    def __init__(self, conversation):
        self._language = conversation.language
        # Questions name speakers, so the baselines would be unfairly weak without the names.
        pieces = [
            (label, f"{turn['name']}: {text}" if "name" in turn else text)
            for label, turn in conversation.turns.items()
            for text in passages.split(turn["content"])
        ]
        self._labels, texts = zip(*pieces, strict=True)
        self._vectors = np.array(embed(BUILTIN, texts, 0, None))
        self._counts = [Counter(self._terms(text)) for text in texts]
        lengths = np.array([counts.total() for counts in self._counts])
        self._damping = K1 * (1 - B + B * lengths / lengths.mean())

    def cosine(self, query):
        return self._ranked(np.einsum("pd,d->p", self._vectors, embed(BUILTIN, [query], 0, None)[0]))

    def bm25(self, query):
        scores = np.zeros(len(self._counts))
        for term in set(self._terms(query)):
            frequency = np.array([counts[term] for counts in self._counts])
            holding = np.count_nonzero(frequency)
            rarity = math.log1p((len(scores) - holding + 0.5) / (holding + 0.5))
            scores += rarity * frequency * (K1 + 1) / (frequency + self._damping)
        return self._ranked(scores)

    def _terms(self, text):
        return terms.terms(terms.words(text), self._language)

    def _ranked(self, scores):
        return list(dict.fromkeys(self._labels[position] for position in np.argsort(-scores, kind="stable")))
