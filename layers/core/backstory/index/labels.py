"""What the built-in model makes of a text: each sentence's label, what a request wants, and what a fact says.

A wrong label is mended with examples in training/data/, and not with a rule here.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from backstory.base import timing
from backstory.text import sentences
from backstory.text.clipping import clip_middle

# Functions that only delete or export load this module, and do not carry numpy.
if TYPE_CHECKING:
    from backstory.providers.builtin import Floats

SUBJECTS = ("health", "diet", "home", "work", "instruction", "preference", "people", "identity")
# Words that mislead without what introduces them.
FRAMED = ("supposed", "acted", "pasted")
REQUESTS = ("help", "general", "recall", "overview", "assistant", "about_me", "resume", "follow_up")
# The model's outputs, in order. Each head's chances add up to 1. training/README.md says what each label means.
HEADS = {
    "label": (*SUBJECTS, *FRAMED, "other", "passing", "episode", "technical", "once", "chat", "info", *REQUESTS),
    "leans": ("alone", "leans"),
    "intent": (*REQUESTS, "chat"),
    "topic": ("allergy", "condition", "home", "work", "person", "nobody"),
    "state": ("holds", "changed", "ended"),
}

# From this chance that it lasts, a statement has a subject, and counts for more in a request for help.
POSSIBLE = 0.2
# From this chance, a statement belongs to the standing picture. A missed one costs twice as much as a false one.
LIKELY = 0.33
# From this chance, the first guess at what a request wants stands, and the adapter does not read the request.
SURE_GUESS = 0.9
# A needless lead-in costs only a few tokens.
_LEANS = 0.15

# A long text is read in windows. Each starts with the text's opening, which tells whose words follow.
_OPENING_TOKENS = 48
_END_TOKENS = 32


class Sentence(NamedTuple):
    start: int
    stop: int
    text: str
    chances: dict[str, float]
    leans: bool
    """Whether it cannot be understood without what came before it."""

    def chance(self, labels: Sequence[str]) -> float:
        return sum(self.chances[label] for label in labels)

    @property
    def lasting(self) -> float:
        return self.chance(SUBJECTS)

    @property
    def subject(self) -> str:
        return max(SUBJECTS, key=self.chances.__getitem__)


def of_sentences(text: str) -> list[Sentence]:
    """Each sentence, read in its context. Time grows with the text's length."""
    import numpy as np

    from backstory.providers import builtin

    tokens, spans = tokenize(text)
    if not spans:
        return []
    rows: list[Floats] = []
    with timing.waiting_for("embed"):
        for start, stop in _windows([last for *_, last in spans], builtin.MAX_TOKENS):
            opening = tokens[: min(start, _OPENING_TOKENS)]
            rows.append(builtin.label([*opening, *tokens[start:stop]])[1 + len(opening) :])
    logits, found = np.concatenate(rows), []
    for start, stop, first, last in spans:
        pooled = logits[first:last].mean(axis=0)
        leans = _chances(pooled, "leans")["leans"] > _LEANS
        found.append(Sentence(start, stop, text[start:stop], _chances(pooled, "label"), leans))
    return found


def of_whole(text: str, *heads: str) -> dict[str, float]:
    """These heads' chances."""
    from backstory.providers import builtin

    with timing.waiting_for("embed"):
        logits = builtin.label(both_ends(text))[0]
    return {name: chance for head in heads for name, chance in _chances(logits, head).items()}


def of_request(text: str, guess: "Floats") -> dict[str, float]:
    """The chances of the head `intent`. `guess` has the logits that came with the request's vector."""
    guessed = _softmax(guess, "intent")
    return guessed if max(guessed.values()) >= SURE_GUESS else of_whole(text, "intent")


def both_ends(text: str) -> list[int]:
    """The tokens at the two ends of a long text, since a request comes before a paste or after it."""
    from backstory.providers import builtin

    tokens = [token for token, _ in builtin.tokenize(clip_middle(text, _END_TOKENS * 20))]
    return tokens[:_END_TOKENS] + tokens[_END_TOKENS:][-_END_TOKENS:]


def tokenize(text: str) -> tuple[list[int], list[tuple[int, int, int, int]]]:
    """Its tokens. For each sentence: where it starts and stops in the text, and where among the tokens."""
    from backstory.providers import builtin

    found = list(builtin.tokenize(text))
    positions, spans = [position for _, position in found], []
    for start, stop in pairwise([0, *sentences.ends(text, 0, len(text)), len(text)]):
        first, last = (bisect_left(positions, place + 1) for place in (start, stop))
        if first < last and not text[start:stop].isspace():
            spans.append((start, stop, first, last))
    return [token for token, _ in found], spans


def columns(head: str) -> slice:
    start = sum(map(len, islice(HEADS.values(), list(HEADS).index(head))))
    return slice(start, start + len(HEADS[head]))


def _windows(sentence_ends: list[int], size: int) -> Iterator[tuple[int, int]]:
    """Stretches of tokens that fit the model, cut between sentences where possible."""
    start = 0
    while start < sentence_ends[-1]:
        limit = start + size - min(start, _OPENING_TOKENS)
        stop = max((end for end in sentence_ends if start < end <= limit), default=limit)
        yield start, stop
        start = stop


def _chances(logits: "Floats", head: str) -> dict[str, float]:
    return _softmax(logits[columns(head)], head)


def _softmax(logits: "Floats", head: str) -> dict[str, float]:
    import numpy as np

    odds = np.exp(logits - logits.max())
    return dict(zip(HEADS[head], (odds / odds.sum()).tolist(), strict=True))
