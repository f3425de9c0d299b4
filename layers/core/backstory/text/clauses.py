"""The parts of sentences. A fact rests on some clauses of a turn, and says nothing about the others."""

import re
from collections.abc import Sequence

from backstory.text import sentences, words
from backstory.text.distinctive import distinctive_terms
from backstory.text.words import Span

# A conjunction opens a clause only before a subject, so that "allergic to nuts and fish" stays whole.
_CONJUNCTION = re.compile(
    r"""(?<!\S) (?: (?:and|but|so) (?=\ (?:i|my|we|our|the|he|she|it|they)\b)
                  | (?:und|aber) (?=\ (?:ich|wir|meine?|bin|habe?)\b) | (?:et|mais) (?=\ (?:je?|nous|mon|ma)\b)
                  | (?:y|pero) (?=\ (?:yo|mis?|soy|estoy|tengo)\b) | (?:и|но) (?=\ (?:я|мы|у)\b) )""",
    re.VERBOSE | re.IGNORECASE,
)
# A Japanese comma after a particle only marks the subject or the object.
_PUNCTUATION = re.compile(r"[,;]\s+|[，；।]|(?<![はがもを])、|\s[—–-]\s")


def spans(text: str) -> list[Span]:
    """The start and stop of each clause, without the spaces around it."""
    breaks = [found.end() for found in _PUNCTUATION.finditer(text)]
    return sentences.spans(text, [*breaks, *(found.start() for found in _CONJUNCTION.finditer(text))])


def split(text: str) -> list[str]:
    return [text[start:stop] for start, stop in spans(text)]


def without_conjunction(clause: str) -> str:
    return clause[found.end() :] if (found := _CONJUNCTION.match(clause)) else clause


def quoted_by(quote: str, text: str) -> list[str]:
    """The clauses that a quotation is taken from, or none if it is not in the text. It may skip words with dots."""
    places = [(0, 0)]
    for part in filter(words.split, quote.replace("…", "...").split("...")):
        done = places[-1][1]
        if not (found := words.find(part, text[done:])):
            return []
        places.append((done + found[0][0], done + found[0][1]))
    return [text[a:b] for a, b in spans(text) if any(start < b and a < stop for start, stop in places)]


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
