"""Cutting memories into passages. A memory's `Form` holds all that the index does differently for it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from backstory.changes.recording import ChangeType
from backstory.db.connection import Row
from backstory.index import traits
from backstory.index.lasting import Verdict
from backstory.index.layout import FACT_SPEAKER, SPEAKER_MASK
from backstory.index.traits import Trait
from backstory.providers.embedding import Vector
from backstory.text import markdown, passages, statements, terms, tool_output

_MAX_NAME_CHARS = 100
_FENCE = "```"
_CAMEL_CASE, _HUMP = re.compile(r"\b[A-Z]?[a-z]++[A-Z][A-Za-z]+\b"), re.compile(r"(?<=[a-z])(?=[A-Z])")

Cutter = Callable[[str, int], Iterator[tuple[str, int]]]
"""Given a text and an offset in it, yields each later passage's text and the offset after that passage."""


def _slices(spans: Callable[[str, int], Iterator[tuple[int, int]]]) -> Cutter:
    return lambda text, offset: ((text[start:stop], stop) for start, stop in spans(text, offset))


@dataclass(frozen=True)
class Form:
    cutter: Cutter
    traits: int = 0
    name_field: Literal["name", "title", "tool_name"] = "name"
    """The answer's field for the memory's `name`. Any name but a speaker's is indexed as part of each passage."""
    thread: Callable[[Row], str] = lambda memory: memory["session_id"] or str(memory["event_id"])
    """Names a memory's thread. The memories of one thread are each other's neighbours."""
    passages_are_turns: bool = False
    has_code_names: bool = False
    announced_as: ChangeType = "turn.searchable"


_FORMS = {
    "user": Form(_slices(statements.spans)),
    "assistant": Form(_slices(passages.spans), Trait.ASSISTANT),
    # A fact's new wording gets a new address, so that a vector made for the old one cannot land on it.
    "fact": Form(_slices(passages.spans), Trait.FACT, thread=lambda fact: f"{fact['id']} {fact['content']}"),
    "document": Form(
        markdown.cut, Trait.DOCUMENT, "title", passages_are_turns=True, announced_as="document.searchable"
    ),
    # A result has a thread of its own, so that it does not come between a question and its answer.
    "tool": Form(tool_output.cut, Trait.TOOL, "tool_name", lambda result: str(result["id"]), has_code_names=True),
}


def form_of(memory: Row) -> Form:
    return _FORMS[memory["role"] if memory["kind"] == "turn" else memory["kind"]]


def title_of(memory: Row) -> str:
    return memory["name"] if memory["name"] and form_of(memory).name_field != "name" else ""


def gets_vector(memory: Row, text: str, start: int) -> bool:
    """Whether the passage at this offset of the memory's content is embedded. If not, only keywords find it.

    The inside of a code block in the assistant's answer is not, since code is looked up by its names.
    """
    if start == 0 or memory["role"] != "assistant" or memory["kind"] != "turn" or _FENCE in text:
        return True
    return bool(memory["content"].count(_FENCE, 0, start) % 2 == 0)


@dataclass(slots=True)
class Passage:
    memory: Row
    text: str
    speaker: int
    terms: Counter[int]
    traits: int
    opens_memory: bool
    resume_at: tuple[int, int]
    """The memory's number and the offset at which indexing goes on after this passage."""
    vector: "Vector | None" = None
    verdict: Verdict | None = None
    """Most passages are stored with these two. The others get them later."""

    @property
    def is_fact(self) -> bool:
        return bool(self.traits & Trait.FACT)

    @property
    def posted_speaker(self) -> int:
        return FACT_SPEAKER if self.is_fact else self.speaker & SPEAKER_MASK


def cut(memories: Sequence[Row], offset: int, language: str) -> Iterator[Passage]:
    """Cut memories into passages, starting at `offset` in the first memory."""
    term_of: dict[str, int] = {}
    seen: set[str] = set()
    for memory in memories:
        content, number, form = memory["content"], memory["number"], form_of(memory)
        has_speaker, title = form.name_field == "name", title_of(memory)
        speaker = _speaker(memory["name"]) if has_speaker else 0
        own_traits = form.traits | (Trait.ASSISTANT if memory["role"] == "assistant" else 0)
        for text, stop in form.cutter(content, offset):
            words = terms.words(title) + terms.words(text)
            if form.has_code_names:
                words += terms.words(" ".join(_HUMP.sub(" ", name) for name in _CAMEL_CASE.findall(f"{title} {text}")))
            distinct = set(words)
            term_of |= terms.vocabulary(distinct - seen, language)
            seen |= distinct
            found = Counter([term_of[word] for word in words if word in term_of])
            found.update(terms.in_own_language(words, language).values())
            flags = traits.of_text(text) | own_traits
            flags |= 0 if gets_vector(memory, text, offset) else Trait.NO_VECTOR
            resume_at = (number, stop) if stop < len(content) else (number + 1, 0)
            yield Passage(memory, text, speaker, found, flags, offset == 0, resume_at)
            offset = stop
        offset = 0


def _speaker(name: str | None) -> int:
    """A hash of the speaker's name. It is 0 for no name, and for a name that only repeats the role."""
    spelt = " ".join(terms.words(name)) if name and len(name) <= _MAX_NAME_CHARS else ""
    return 0 if spelt in ("", "user", "assistant") else terms.number(spelt)
