"""Recognises a retracted statement when it is said again, in any language.

A user's copy must match nearly letter for letter, since one short word can deny a statement or make it about someone
else. An assistant's echo need only share its key words, of which names, numbers and long words weigh most.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

import regex

from backstory.text import clauses, editing, sentences, words
from backstory.text.distinctive import HIRAGANA, key_words
from backstory.text.folding import fold, normalize, without_accents
from backstory.text.passages import UNSPACED_LETTER
from backstory.text.words import STEM_CHARS, WORD, Span

MAX_CHARS = 500

# A word weighs its length squared, up to this length, which names and numbers count as.
_LONG_WORD = 9
# The weights of two characters of a script without spaces, and of one that is a Japanese word. Hiragana weigh 1.
_PAIR_WEIGHT, _KANJI_WEIGHT = 9, 4
# The share of a statement's weight that an echo must have, and that is enough in a direct reply.
_ECHO, _IN_REPLY = 0.65, 0.3
# Japanese and Korean sentences end in a verb's inflection, which an echo changes.
_INFLECTION = regex.compile(r"(?r)(?<=\p{Han}|\p{Katakana}|ー)\p{Hiragana}+\W*\Z|(?<=\w\w\W?)\p{Hangul}{3}\W*\Z")
_LONE_KANJI = regex.compile(r"(?<!\p{Han})\p{Han}(?=\p{Hiragana})")
_NO_VOWELS = str.maketrans("", "", "aeiou")


class _Key(NamedTuple):
    """A key word, or one or two characters of a script without spaces."""

    span: Span
    needle: str
    """What to look for in a text's `_spelling`. A word's ending is left off, so that inflections match."""
    weight: int


class Claim:
    def __init__(self, said: str, kept: Sequence[str] = ()) -> None:
        """`said` is a retracted clause, and `kept` are those of its words that are still true."""
        self.said, self.kept, self._spelt = said, list(kept), _core(said)
        self._keys, self._wrong_words = _keys(said), set(self._spelt.split()) - set(map(without_accents, kept))
        changed = [key for key in self._keys if self._wrong_words & set(_spelling(said[slice(*key.span)]).split())]
        self._wrong = changed or self._keys

    def may_be_in(self, folded_text: str) -> bool:
        """A quick first test for a copy or an echo, on the result of `folded`."""
        heaviest = max((key.weight for key in self._wrong), default=0)
        return any(key.needle.replace(" ", "") in folded_text for key in self._wrong if 2 * key.weight >= heaviest)

    def copy_in(self, clause: str) -> Span | None:
        spelt = _core(clause)
        has_wrong_words = self._wrong_words and self._wrong_words.issubset(spelt.split())
        is_wrong_part = has_wrong_words and spelt in self._spelt and len(spelt.split()) >= 3
        if is_wrong_part or _differ_by_a_vowel(spelt.replace(" ", ""), self._spelt.replace(" ", "")):
            return 0, len(clause)
        if spelt.endswith(self._spelt) and (places := words.find(self.said, clause)):
            # A capital shows that the statement starts here, and does not hang on a denial before it.
            return (places[-1][0], len(clause)) if clause[places[-1][0]].isupper() else None
        return None

    def is_echoed_by(self, clause: str, *, in_reply: bool = False) -> bool:
        spelt = _spelling(clause)
        if in_reply:
            has_name = any(key.weight == _LONG_WORD**2 and key.needle in spelt for key in self._wrong)
            return has_name or _share(self._wrong, spelt) >= _IN_REPLY
        # The last word is mostly the statement's point, as in "I really like tea".
        return _share(self._keys, spelt) >= _ECHO and self._wrong[-1].needle in spelt

    def is_restated_by(self, text: str) -> bool:
        """Whether a user's turn states the key words itself. A reply then echoes that turn, not the retracted one."""
        told = (sentence for sentence in sentences.split(text) if not sentences.is_question(sentence))
        return any(map(self.is_echoed_by, told))


def folded(text: str) -> str:
    return without_accents(fold(normalize("NFKC", text)))


def between(old: str, new: str) -> Iterator[Claim]:
    """The clauses that an edit from `old` to `new` takes out, without asides and short answers such as "yes"."""
    standing, added = _clause_spellings(new), _added_words(old, new)
    for sentence in sentences.split(old):
        gone = [one for one in clauses.split(sentence) if words.spelling(one) not in standing and len(one) <= MAX_CHARS]
        weights = [sum(key.weight for key in _keys(one)) for one in gone]
        for clause, weight in zip(gone, weights, strict=True):
            said = words.spelling(clause).split()
            is_statement = len(said) >= (3 if UNSPACED_LETTER.search(clause) else 2) or weight == _LONG_WORD**2
            if is_statement and 2 * weight >= max(weights):
                yield Claim(clause, sorted(added.intersection(said)))


def of_fact(wrong: str, right: str, clause: str) -> Claim:
    """The claim for a clause that a corrected fact rested on. Words outside the fact, or in `right`, are kept."""
    kept = words.spelling(f"{editing.cut(clause, spans_stating(wrong, clause, (0, len(clause))))} {right}").split()
    return Claim(clause, sorted(set(kept).intersection(words.spelling(clause).split())))


def undoes(old: str, new: str, fact: str, quoted: Sequence[str] | None) -> bool:
    """Whether an edit of a turn removes what one of its facts rests on. `quoted` are the fact's clauses, if known."""
    after, added = _clause_spellings(new), _added_words(old, new)
    for clause in (one for part in quoted or [old] for one in clauses.split(part)):
        if (spelt := words.spelling(clause)) in words.spelling(old) and spelt not in after:
            # A quoted clause that is gone, or that the fact puts in other words, may have been all of its support.
            if quoted and (added.isdisjoint(spelt.split()) or not likeness(clause, fact)):
                return True
            if Claim(clause, list(added)).is_echoed_by(fact, in_reply=True):
                return True
    return not new


def likeness(text: str, other: str) -> float:
    """The weighted share of the text's key words that the other text has."""
    return _share(_keys(text), _spelling(other))


def spans_stating(fact: str, text: str, clause: Span) -> list[Span]:
    """The spans of a clause that state the fact. That is the whole clause, unless the fact uses much the same words."""
    said, spelt = text[slice(*clause)], _spelling(fact)
    runs = [list(run) for is_shared, run in groupby(_keys(said), lambda key: key.needle in spelt) if is_shared]
    if not runs or likeness(fact, said) < _ECHO:
        return [clause]
    return [(clause[0] + run[0].span[0], clause[0] + run[-1].span[1]) for run in runs]


def _spelling(text: str) -> str:
    return without_accents(words.spelling(text))


def _core(clause: str) -> str:
    """The clause's spelling without what a copy may lack: a conjunction, or the "I" that Japanese mostly omits."""
    return _spelling(clauses.without_conjunction(clause).removeprefix("私は"))


def _clause_spellings(text: str) -> set[str]:
    return set(map(words.spelling, clauses.split(text)))


def _added_words(old: str, new: str) -> set[str]:
    """The words of the clauses that only `new` has."""
    return {word for spelt in _clause_spellings(new) - _clause_spellings(old) for word in spelt.split()}


def _keys(text: str) -> list[_Key]:
    uninflected = _INFLECTION.sub("", text)
    said, keys = key_words(uninflected) or words.split(uninflected), []
    for (start, stop, word), following in zip_longest(said, said[1:]):
        if not UNSPACED_LETTER.match(word):
            is_code, length = any(map(str.isdigit, word)), min(len(word), _LONG_WORD)
            needle = f" {word} " if is_code or length < STEM_CHARS else f" {word[: max(STEM_CHARS, length - 2)]}"
            is_name = is_code or (text[start].isupper() and bool(WORD.search(text, 0, start)))
            keys.append(_Key((start, stop), without_accents(needle), (_LONG_WORD if is_name else length) ** 2))
            continue
        if _LONE_KANJI.match(text, start):
            keys.append(_Key((start, stop), _spelling(word), _KANJI_WEIGHT))
        if following and UNSPACED_LETTER.match(following.folded):
            pair = _spelling(word + following.folded)
            keys.append(_Key((start, following.stop), pair, 1 if HIRAGANA.search(pair) else _PAIR_WEIGHT))
    return keys


def _share(keys: Sequence[_Key], spelt: str) -> float:
    return sum(key.weight for key in keys if key.needle in spelt) / max(sum(key.weight for key in keys), 1)


def _differ_by_a_vowel(one: str, other: str) -> bool:
    """Whether the texts are equal but for one or two added vowels, as "I'm" and "I am" are."""
    shorter, longer = sorted((one, other), key=len)
    if len(longer) - len(shorter) > 2 or shorter.translate(_NO_VOWELS) != longer.translate(_NO_VOWELS):
        return False
    letters = iter(longer)
    return all(letter in letters for letter in shorter)
