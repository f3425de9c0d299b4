"""Made-up text of a given size, in the kinds that strain indexing in different ways."""

import base64
from functools import cache
from pydoc_data.topics import topics
from string import ascii_lowercase


@cache
def _sentences():
    text = " ".join(" ".join(topics.values()).split())
    return [f"{sentence}." for sentence in text.split(". ") if sentence.isascii() and not {'"', "\\"} & set(sentence)]


def prose(chance, size):
    """Sentences of Python's own manual, without those that JSON would lengthen."""
    sentences, length = [], 0
    while length <= size:
        sentences.append(chance.choice(_sentences()))
        length += len(sentences[-1]) + 1
    return " ".join(sentences)[:size]


def han(chance, size):
    return "".join(map(chr, chance.choices(range(0x4E00, 0xA000), k=size // 3)))


def random_words(chance, size):
    return " ".join("".join(chance.choices(ascii_lowercase, k=7)) for _ in range(size // 8))


def base64_text(chance, size):
    return base64.b64encode(chance.randbytes(size // 4 * 3)).decode()


def combining_marks(chance, size):
    return "a" + "".join(map(chr, chance.choices(range(0x300, 0x370), k=(size - 1) // 2)))
