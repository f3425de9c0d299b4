"""Normalises text for comparison."""

import unicodedata
from typing import Literal

import regex

# Normalising sorts each run of marks in quadratic time. No language needs more than 30 in a row.
_INSIDE_LONG_RUN_OF_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30}\K(?=[\p{M}\uff9e\uff9f])")
_OPTIONAL_MARKS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}е])\p{Mn}+")


def normalize(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Unicode normalisation, in linear time."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize(form, piece) for piece in _INSIDE_LONG_RUN_OF_MARKS.split(text))


def without_accents(text: str) -> str:
    """Drop the accents that people leave out when they type."""
    return text if text.isascii() else _OPTIONAL_MARKS.sub("", normalize("NFD", text))


def fold_case(text: str) -> str:
    return normalize("NFC", text).casefold()


def fold(text: str) -> str:
    """Fold case. Turkish pairs I with ı and İ with i, and the language is unknown, so all four become one letter."""
    return fold_case(text).replace("i\u0307", "i").replace("ı", "i")
