"""The parts of sentences. A fact rests on some clauses of a turn, and says nothing about the others."""

import re
from collections.abc import Sequence

import regex

from backstory.text import sentences, terms
from backstory.text.distinctive import distinctive_terms
from backstory.text.folding import fold, normalize

Span = tuple[int, int]

_BREAK = re.compile(r"[,;]\s+|[，；।]|\s[—–-]\s|\s(?=(?:and|but|so) (?:i|my|we|our|the|he|she|it|they)\b)", re.I)
_TOKEN = regex.compile(rf"[[{terms.UNSPACED}\p{{So}}]--\ufffd]|[[\w]--[{terms.UNSPACED}]]+", regex.V1)
_ELISION = re.compile(r"\.\.\.|…")
_MAX_QUOTED_PARTS = 5


def spans(text: str) -> list[Span]:
    """The start and stop of each clause, without the spaces around it."""
    ends = sorted({*sentences.ends(text, 0, len(text)), *(found.end() for found in _BREAK.finditer(text)), len(text)})
    found = []
    for start, stop in zip([0, *ends], ends, strict=False):
        if clause := text[start:stop].strip():
            start = text.index(clause, start)
            found.append((start, start + len(clause)))
    return found


def split(text: str) -> list[str]:
    return [text[start:stop] for start, stop in spans(text)]


def spelling(text: str) -> str:
    """The text's words, each after a space, without case or punctuation."""
    return "".join(f" {token}" for token in _TOKEN.findall(fold(normalize("NFKC", text))))


def quoted_by(quote: str, text: str) -> list[str]:
    """The clauses that a quotation is taken from, or none if it is not in the text. It may skip words with dots."""
    clauses = split(text)
    spellings = list(map(spelling, clauses))
    whole, places, position = "".join(spellings) + " ", [], 0
    for part in filter(None, map(spelling, _ELISION.split(quote, _MAX_QUOTED_PARTS))):
        if (start := whole.find(f"{part} ", position)) < 0:
            return []
        position = start + len(part)
        places.append((start, position))
    found, start = [], 0
    for clause, spelt in zip(clauses, spellings, strict=True):
        if spelt and any(first < start + len(spelt) and start < last for first, last in places):
            found.append(clause)
        start += len(spelt)
    return found


def stating(fact: str, clauses: Sequence[str], language: str) -> list[str]:
    """The fewest clauses that together hold every word that the clauses share with the fact."""
    wanted = distinctive_terms(fact, language)
    shared = {clause: distinctive_terms(clause, language) & wanted for clause in clauses}
    chosen = set()
    for clause in sorted(shared, key=lambda clause: -len(shared[clause])):
        if shared[clause] & wanted:
            chosen.add(clause)
            wanted -= shared[clause]
    return [clause for clause in shared if clause in chosen]
