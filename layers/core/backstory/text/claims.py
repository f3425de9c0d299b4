"""Recognises a retracted statement when it is said again, in any language and with no list of words.

Long words, names and numbers are taken to carry the meaning. A user's copy must match nearly letter for letter, since
one short word can deny a statement or make it about someone else. An assistant's echo need only share its key words.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import regex

from backstory.text import clauses, editing, sentences
from backstory.text.clauses import Span
from backstory.text.editing import spelling, words
from backstory.text.folding import fold, normalize
from backstory.text.terms import UNSPACED

MAX_CHARS = 500

_UNSPACED = regex.compile(f"[{UNSPACED}]")
# Japanese writes its grammar in hiragana, so those characters weigh little.
_GRAMMAR = regex.compile(r"\p{Hiragana}")
# A Korean sentence ends in grammar, so its last word is not its point.
_HANGUL = regex.compile(r"\p{Hangul}")
_VOWEL = regex.compile("[aeiou]")
_LONG_WORD, _NAME_BONUS, _PAIR_WEIGHT = 8, 2, 9
_STEM_SHARE, _MIN_STEM = 0.7, 4
# The shares of weight that an echo must have: of the statement, of its wrong part, and of that part in a direct reply.
_ECHO, _WRONG_PART, _IN_REPLY = 0.65, 0.5, 0.3
_OUTWEIGHS = 0.75
# The share of a fact's letters that a clause must have for the two to be compared word by word.
_SAME_WORDS = 0.4
_IN_OTHER_WORDS = 0.1
_DISTINCTIVE_WEIGHT = 25


class _Key(NamedTuple):
    """A key word, or a pair of characters in a script without spaces."""

    span: Span
    needle: str
    """What to look for in a text's `spelling`. A long word's ending is left off, so that inflections match."""
    weight: int
    is_name: bool


class Claim:
    def __init__(self, said: str, kept: Sequence[str] = ()) -> None:
        """`said` is a retracted clause, and `kept` are those of its words that are still true."""
        self.said, self.kept, self._spelt = said, list(kept), spelling(said)
        self._keys = _keys(said)
        changed = [key for key in self._keys if not set(spelling(said[slice(*key.span)]).split()) <= set(kept)]
        self._wrong = changed or self._keys

    @cached_property
    def _clues(self) -> list[str]:
        heaviest = max((key.weight for key in self._wrong), default=0)
        return [key.needle.replace(" ", "") for key in self._wrong if 2 * key.weight >= heaviest]

    @cached_property
    def _required_word(self) -> str:
        """The word that an echo must have: one that outweighs the rest, or else the last, as in "I have a cat"."""
        total = sum(key.weight for key in self._wrong)
        heavy = [key for key in self._wrong if key.weight >= _PAIR_WEIGHT and not _HANGUL.search(key.needle)]
        points = [key for key in heavy if key.weight >= _OUTWEIGHS * total] or heavy
        return points[-1].needle if points else ""

    def may_be_in(self, folded_text: str) -> bool:
        """A quick first test for a copy or an echo, on the result of `folded`."""
        return any(clue in folded_text for clue in self._clues)

    def copy_in(self, clause: str) -> Span | None:
        spelt = spelling(clause)
        is_core = spelt in self._spelt and len(spelt.split()) >= 3 and _share(self._wrong, spelt) == 1
        if is_core or _differ_by_a_vowel(spelt.replace(" ", ""), self._spelt.replace(" ", "")):
            return 0, len(clause)
        if spelt.endswith(self._spelt):
            # A capital shows that the statement starts here, and does not hang on a denial before it.
            start = editing.find(self.said, clause)[-1][0]
            return (start, len(clause)) if clause[start].isupper() else None
        return None

    def is_echoed_by(self, clause: str, *, in_reply: bool = False) -> bool:
        spelt = spelling(clause)
        wrong = _share(self._wrong, spelt)
        if in_reply:
            return wrong >= _IN_REPLY or any(key.is_name and key.needle in spelt for key in self._wrong)
        return wrong >= _WRONG_PART and _share(self._keys, spelt) >= _ECHO and self._required_word in spelt

    def is_restated_by(self, text: str) -> bool:
        """Whether a user's turn states the key words itself. A reply then echoes that turn, not the retracted one."""
        told = (sentence for sentence in sentences.split(text) if not sentences.is_question(sentence))
        return any(map(self.is_echoed_by, told))


def folded(text: str) -> str:
    return fold(normalize("NFKC", text))


def between(old: str, new: str) -> Iterator[Claim]:
    """The clauses that an edit from `old` to `new` takes out, without asides and short answers such as "yes"."""
    standing, added = set(map(spelling, clauses.split(new))), _added_words(old, new)
    for sentence in sentences.split(old):
        gone = [one for one in clauses.split(sentence) if spelling(one) not in standing and len(one) <= MAX_CHARS]
        weights = [sum(key.weight for key in _keys(one)) for one in gone]
        for clause, weight in zip(gone, weights, strict=True):
            said = spelling(clause).split()
            is_statement = len(said) >= (3 if _UNSPACED.search(clause) else 2) or len("".join(said)) >= _LONG_WORD
            if is_statement and 2 * weight >= max(weights):
                yield Claim(clause, sorted(added.intersection(said)))


def of_fact(wrong: str, right: str, clause: str) -> Claim:
    """The claim for a clause that a corrected fact rested on. Words outside the fact, or in `right`, are kept."""
    kept = spelling(f"{editing.cut(clause, spans_stating(wrong, clause, (0, len(clause))))} {right}").split()
    return Claim(clause, sorted(set(kept).intersection(spelling(clause).split())))


def undoes(old: str, new: str, fact: str, quoted: Sequence[str] | None) -> bool:
    """Whether an edit of a turn removes what one of its facts rests on. `quoted` are the fact's clauses, if known."""
    before, after, added = spelling(old), set(map(spelling, clauses.split(new))), _added_words(old, new)
    for clause in quoted or clauses.split(old):
        if (spelt := spelling(clause)) in before and spelt not in after:
            is_in_other_words = quoted and likeness(clause, fact) < _IN_OTHER_WORDS
            if is_in_other_words or Claim(clause, list(added)).is_echoed_by(fact, in_reply=True):
                return True
            if quoted and added.isdisjoint(spelt.split()):
                return True
    return not new


def likeness(text: str, other: str) -> float:
    """The weighted share of the text's key words that the other text has."""
    return _share(_keys(text), spelling(other))


def spans_stating(fact: str, text: str, clause: Span) -> list[Span]:
    """The spans of a clause that state the fact. That is the whole clause, unless the fact uses much the same words."""
    spelt, keys = spelling(fact), _keys(text[slice(*clause)])
    gains = [(key.span[1] - key.span[0]) * (1 if key.needle in spelt else -1) for key in keys]
    if sum(gain for gain in gains if gain > 0) < _SAME_WORDS * max(len(spelt.replace(" ", "")), 1):
        return [clause]
    best, total, first = (0, 0, 0), 0, 0
    for last, gain in enumerate(gains):
        first, total = (first, total + gain) if total > 0 else (last, gain)
        best = max(best, (total, first, last))
    spans = [key.span for key in keys if key.needle in spelt and (key.is_name or key.weight >= _DISTINCTIVE_WEIGHT)]
    spans.append((keys[best[1]].span[0], keys[best[2]].span[1]))
    return [(clause[0] + start, clause[0] + stop) for start, stop in spans]


def _added_words(old: str, new: str) -> set[str]:
    """The words of the clauses that only `new` has."""
    changed = set(map(spelling, clauses.split(new))) - set(map(spelling, clauses.split(old)))
    return {word for spelt in changed for word in spelt.split()}


def _keys(text: str) -> list[_Key]:
    said, keys = words(text), []
    for place, (start, stop, word) in enumerate(said):
        if not _UNSPACED.match(word):
            is_code = any(map(str.isdigit, word))
            is_name = is_code or (place > 0 and len(word) > 1 and text[start].isupper())
            stem = word[: max(_MIN_STEM, math.ceil(_STEM_SHARE * len(word)))]
            needle = f" {stem}" if len(word) >= _MIN_STEM and not is_code else f" {word} "
            keys.append(_Key((start, stop), needle, (min(len(word), _LONG_WORD) + _NAME_BONUS * is_name) ** 2, is_name))
        elif (following := said[place + 1 : place + 2]) and _UNSPACED.match(following[0].folded):
            pair = f" {word} {following[0].folded} "
            keys.append(_Key((start, following[0].stop), pair, 1 if _GRAMMAR.search(pair) else _PAIR_WEIGHT, False))
    return keys


def _share(keys: Sequence[_Key], spelt: str) -> float:
    return sum(key.weight for key in keys if key.needle in spelt) / max(sum(key.weight for key in keys), 1)


def _differ_by_a_vowel(one: str, other: str) -> bool:
    """Whether the texts are equal but for one or two added vowels, as "I'm" and "I am" are."""
    shorter, longer = sorted((one, other), key=len)
    if len(longer) - len(shorter) > 2 or _VOWEL.sub("", shorter) != _VOWEL.sub("", longer):
        return False
    letters = iter(longer)
    return all(letter in letters for letter in shorter)
