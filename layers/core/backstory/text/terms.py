"""Text to keyword terms: words, stems, whole identifiers, and character pairs for scripts without spaces."""

import re
import tomllib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import regex
import Stemmer

from backstory.text.folding import normalize, without_accents

_STEMMED_LANGUAGES = frozenset(Stemmer.algorithms())
_STOP_WORDS = Path(__file__).with_name("stop_words.toml")
_IRREGULAR_FORMS = Path(__file__).with_name("english_irregular_forms.txt")
# More stop words: what splitting at apostrophes leaves, and two verbs that only make a question polite.
_ENGLISH_LEFTOVERS = {"d", "ll", "m", "re", "ve", "didn", "doesn", "isn", "wasn", "could", "would"}
# The scripts that are indexed in character pairs. Korean has spaces, but joins particles to its words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}\p{{Variation_Selector}}]]"
_TOKEN = regex.compile(rf"([{UNSPACED}]+)|({_LETTER}++)((?:[-_./:@#+]{_LETTER}++)*+)", regex.V1)
# The usual case, which is much quicker: plain words, with nothing that could join them into an identifier.
_ASCII_TO_WORDS = str.maketrans({chr(code): chr(code).lower() if chr(code).isalnum() else " " for code in range(128)})
_ASCII_COMPOUND = re.compile(r"[-_./:@#+][A-Za-z0-9]")
_JOINERS_TO_SPACES = str.maketrans(dict.fromkeys("-_./:@#+", " "))
# An identifier has a digit, and is not a year, an ordinal, a decade or a time of day.
_IDENTIFIER = regex.compile(r"(?!(?:19|20)\d\d$|\d+(?:st|nd|rd|th|s|am|pm)$)(?=.*\d).{4,}")
# A script that one stemmer serves tells a text's language better than its stop words do.
_LANGUAGE_OF_SCRIPT = regex.compile(
    r"(?<russian>\p{Cyrillic})|(?<arabic>\p{Arabic})|(?<hindi>\p{Devanagari})|(?<greek>\p{Greek}{3})"
    r"|(?<tamil>\p{Tamil})|(?<armenian>\p{Armenian})"
)
_HAN = regex.compile(r"\p{Han}")
_CHARACTER = regex.compile(r"\X")


def load() -> None:
    """Read the stemmers and word lists that any query uses."""
    terms_in_any_language([])
    _languages_of_stop_words()
    _english_base_forms()


def words(text: str) -> list[str]:
    """Split text the same way in every language. `INC-20417` gives `inc`, `20417` and `inc20417`."""
    if text.isascii() and not _ASCII_COMPOUND.search(text):
        return text.translate(_ASCII_TO_WORDS).split()
    found: list[str] = []
    for unspaced, word, joined in _TOKEN.findall(normalize("NFKC", text).casefold()):
        if unspaced:
            characters = _CHARACTER.findall(unspaced)
            found += map(str.__add__, characters, characters[1:])
            found += characters if len(characters) == 1 else _HAN.findall(unspaced)
        elif joined:
            parts = (word + joined).translate(_JOINERS_TO_SPACES).split()
            found += parts
            if any(character.isdecimal() or character in "_.@" for character in word + joined):
                found.append("".join(parts))
        else:
            found.append(word)
    return found


def is_identifier(word: str) -> bool:
    """Whether the word is a code or a long number, for which a near miss is no match at all."""
    return _IDENTIFIER.fullmatch(word) is not None


def terms(text_words: Iterable[str], language: str) -> list[int]:
    """The index's terms for these words, in order, without the language's stop words."""
    listed = list(text_words)
    term_of = vocabulary(listed, language)
    return [term_of[word] for word in listed if word in term_of]


def vocabulary(text_words: Iterable[str], language: str) -> dict[str, int]:
    """The term of each distinct word that is not a stop word."""
    stop_words = _stop_words(language)
    kept = [word for word in set(text_words) if without_accents(word) not in stop_words]
    return dict(zip(kept, map(number, _stems(kept, language)), strict=True))


def in_own_language(text_words: list[str], language: str) -> dict[int, int]:
    """Map each word's term in the index's language to its term in the text's own language, where the two differ.

    An index holds both, so a wrong guess about a short text loses no match.
    """
    own = language_of(text_words, language)
    if own == language or language not in _STEMMED_LANGUAGES:
        return {}
    usual, proper = vocabulary(text_words, language), vocabulary(text_words, own)
    return {usual[word]: proper[word] for word in sorted(proper) if usual.get(word, proper[word]) != proper[word]}


def without_own_stop_words(text_words: list[str], language: str) -> list[str]:
    stop_words = _stop_words(language_of(text_words, language))
    return [word for word in text_words if without_accents(word) not in stop_words]


def content_words(text_words: list[str], expected: str) -> list[str]:
    """The words without the stop words of any language that they may be in. A short text often fits several."""
    signs = _stop_words_by_language(text_words)
    most = max(signs.values(), default=0)
    languages = [expected] if signs[expected] == most else [one for one in signs if signs[one] == most]
    return [word for word in text_words if not any(without_accents(word) in _stop_words(one) for one in languages)]


def language_of(text_words: list[str], expected: str) -> str:
    """Guess the language by script and stop words. The guess is `expected` unless another has clearly more of them."""
    spelt = " ".join(text_words)
    if not spelt.isascii() and (found := _LANGUAGE_OF_SCRIPT.search(spelt)):
        return str(found.lastgroup)
    signs = _stop_words_by_language(text_words)
    likeliest = max(sorted(signs), key=signs.__getitem__, default=expected)
    return likeliest if signs[likeliest] > max(signs[expected], spelt.isascii()) else expected


def terms_in_any_language(text_words: list[str]) -> set[int]:
    """Every term that these words could have, so that postings can be read before the language is known."""
    stems = set(text_words).union(*(_stems(text_words, language) for language in _STEMMED_LANGUAGES))
    return {number(stem) for stem in stems}


def number(word: str) -> int:
    """A word as a signed 32-bit number, which keeps the index narrow whatever the word's length."""
    return zlib.crc32(without_accents(word).encode()) - 2**31


def _stop_words_by_language(text_words: list[str]) -> Counter[str]:
    return Counter(language for word in set(text_words) for language in _languages_of_stop_words().get(word, ()))


def _stems(text_words: list[str], language: str) -> list[str]:
    if language not in _STEMMED_LANGUAGES:
        return text_words
    if language == "english":
        text_words = [_english_base_forms().get(word, word) for word in text_words]
    stems: list[str] = _stemmer(language).stemWords(text_words)
    if language == "english":
        # The stemmer leaves "allergy" as `allergi`, apart from "allergic". Short words would clash: "party", "part".
        return [stem.removesuffix("i") if len(stem) > 6 else stem for stem in stems]
    return stems


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    # The stemmer's cache is off, since it would keep users' words in memory after they were erased.
    return Stemmer.Stemmer(language, 0)


@cache
def _snowball_lists() -> dict[str, set[str]]:
    lists = tomllib.loads(_STOP_WORDS.read_text(encoding="utf-8"))
    return {language: set(listed.split()) for language, listed in lists.items()}


@cache
def _stop_words(language: str) -> frozenset[str]:
    listed = _snowball_lists().get(language, set())
    if language == "english":
        # "Will" is also a name, and a document.
        listed = (listed | _ENGLISH_LEFTOVERS) - {"will"}
    return frozenset(map(without_accents, listed))


@cache
def _languages_of_stop_words() -> dict[str, set[str]]:
    found = defaultdict(set)
    for language, listed in _snowball_lists().items():
        for word in listed | _stop_words(language):
            found[word].add(language)
    return dict(found)


@cache
def _english_base_forms() -> dict[str, str]:
    """The base of each irregular form, which no stemmer finds: "what did I buy" has to match "I bought"."""
    lines = _IRREGULAR_FORMS.read_text(encoding="utf-8").splitlines()
    return {form: base for base, *forms in map(str.split, lines) for form in forms}
