"""Cutting and replacing quoted words, in any language. In doubt an edit takes too little, since the rest may matter."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from backstory.text import clauses, sentences
from backstory.text.clauses import Span
from backstory.text.folding import fold, normalize
from backstory.text.terms import UNSPACED

_WORD = regex.compile(rf"[[{UNSPACED}\p{{So}}]--\ufffd]|[[\w]--[{UNSPACED}]]+", regex.V1)
# A word of one or two letters, such as what is left of "I'm" or "I am" after a cut.
_SHORT_WORD = regex.compile(rf"[[\p{{L}}]--[{UNSPACED}]]{{1,2}}", regex.V1)
_FULL_STOPS = ".!?。！？؟।"
_STEM_CHARS = 4
_OPENING_WORDS = 3
_MAX_ALIGNED_WORDS = 300


class Word(NamedTuple):
    start: int
    stop: int
    folded: str


def words(text: str, start: int = 0, stop: int | None = None) -> list[Word]:
    """The words between two offsets. In a script without spaces, each character counts as a word."""
    return [Word(*found.span(), fold(normalize("NFKC", found[0]))) for found in _WORD.finditer(text, start, stop)]


def spelling(text: str) -> str:
    """The text's folded words, each between spaces, so that one spelling is found in another only as whole words."""
    return f" {' '.join(word.folded for word in words(text))} "


def sentence_spans(text: str) -> list[Span]:
    """The start and stop of each sentence, without the spaces after it."""
    ends = [*sentences.ends(text, 0, len(text)), len(text)]
    pieces = ((start, text[start:stop].rstrip()) for start, stop in zip([0, *ends], ends, strict=False))
    return [(start, start + len(piece)) for start, piece in pieces if piece]


def find(quote: str, text: str) -> list[Span]:
    """Each place that has the quoted words, whatever their case and punctuation."""
    wanted, said = words(quote), words(text)
    if not wanted:
        return []
    before, after = quote[: wanted[0].start].strip(), quote[wanted[-1].stop :].strip()
    needle, whole = spelling(quote), spelling(text)
    found, counted, first = [], 0, 0
    position = whole.find(needle)
    while position >= 0:
        first, counted = first + whole.count(" ", counted, position), position
        start, stop = said[first].start, said[first + len(wanted) - 1].stop
        start -= len(before) if text.endswith(before, 0, start) else 0
        found.append((start, stop + len(after) if text.startswith(after, stop) else stop))
        position = whole.find(needle, position + len(needle) - 1)
    return found


def around(span: Span, parts: Sequence[Span]) -> Span:
    """The span, widened to the clauses or sentences that it touches."""
    first = bisect_right(parts, span[0], key=lambda part: part[1])
    last = bisect_left(parts, span[1], key=lambda part: part[0]) - 1
    return (min(span[0], parts[first][0]), max(span[1], parts[last][1])) if first <= last else span


def cut(text: str, spans: Iterable[Span]) -> str:
    """Cut the spans out. A whole sentence leaves no trace, and part of one leaves dots. Empty if no word is left."""
    in_clauses, in_sentences = clauses.spans(text), sentence_spans(text)
    merged: list[Span] = []
    for start, stop in sorted(_with_short_leftovers(text, span, in_clauses) for span in spans):
        if merged and not _WORD.search(text, merged[-1][1], max(start, merged[-1][1])):
            start, stop = merged[-1][0], max(stop, merged.pop()[1])
        merged.append((start, stop))
    pieces, position = [], 0
    for start, stop in merged:
        pieces.append(text[position:start])
        if around((start, stop), in_sentences) == (start, stop):
            position = stop + (text[stop : stop + 1] == " ")
        else:
            pieces.append("…")
            position = start + len(text[start:stop].rstrip(_FULL_STOPS))
    left = "".join([*pieces, text[position:]])
    return left.strip() if _WORD.search(left) else ""


def replace(text: str, span: Span, content: str) -> str:
    """Put `content` in place of the span, and of the words beside the span that `content` repeats."""
    new, clause = _stems(words(content)), around(span, clauses.spans(text))
    spare = Counter(new) - Counter(_stems(words(text, *span)))
    before, after = words(text, 0, span[0])[::-1], words(text, span[1])
    start, stop = span
    opening = [word for word in before if word.start >= clause[0]]
    if repeated := _repeated(before, spare, new[:_OPENING_WORDS]):
        start = repeated[-1].start
        if _are_short_words(rest := opening[len(repeated) :]) and rest:
            start = rest[-1].start
    elif 0 < len(opening) <= _OPENING_WORDS and _stems(opening[-1:]) == new[:1] and spare[new[0]]:
        # `content` starts as the clause does, so it rewords the whole clause.
        start = opening[-1].start
    if repeated := _repeated(after, spare - Counter(_stems(words(text, start, span[0]))), new[-1:]):
        stop = repeated[-1].stop
    return _put(text, (start, stop), content)


def replace_alike(text: str, content: str) -> str | None:
    """Put each sentence of `content` in place of the words that it resembles. None if that is in any doubt."""
    places, added = sentence_spans(text), []
    said = [set(_stems(words(text, *place))) for place in places]
    edits: dict[int, tuple[Span, str]] = {}
    for sentence in (content[start:stop] for start, stop in sentence_spans(content)):
        new = set(_stems(words(sentence)))
        shared = [len(new & old) for old in said]
        if not shared or (2 * max(shared) < len(new) and (len(places) > 1 or edits)):
            added.append(sentence)
            continue
        best = shared.index(max(shared))
        span = _aligned(text, places[best], sentence)
        if span is None or best in edits or shared.count(max(shared)) > 1:
            return None
        edits[best] = span, sentence
    edited = text
    for span, sentence in sorted(edits.values(), reverse=True):
        edited = _put(edited, span, sentence)
    # If no word changed, `content` may have been meant to drop the rest of the text, so refuse.
    is_unchanged = spelling(edited) == spelling(text) != spelling(content) and not added
    is_repeat = all(around(span, places) == _with_full_stop(text, span) for span, _ in edits.values())
    return None if not edits or (is_unchanged and not is_repeat) else " ".join([edited, *added])


def _aligned(text: str, place: Span, sentence: str) -> Span | None:
    """The span that `sentence` rewords within a sentence of the text. None if the edit would lose too many words."""
    old, new = words(text, *place), words(sentence)
    if not old or len(old) > _MAX_ALIGNED_WORDS:
        return None
    steps = SequenceMatcher(None, _stems(old), _stems(new), autojunk=False).get_opcodes()
    same = [(old[first].start, old[last - 1].stop) for step, first, last, _, _ in steps if step == "equal"]
    low, high = around((same[0][0], same[-1][1]), clauses.spans(text)) if same else place
    taken: list[Word] = []
    for number, (step, first, last, new_first, new_last) in enumerate(steps):
        if step != "delete" or 0 < number < len(steps) - 1:
            going = [word for word in old[first:last] if low <= word.start < high]
            if len(going) > new_last - new_first + 1:
                return None
            taken += going
    return (taken[0].start, taken[-1].stop) if taken else None


def _put(text: str, span: Span, content: str) -> str:
    """Put `content` in place of the span. The text keeps its own punctuation where both have some."""
    before, content, after = text[: span[0]], content.strip(), text[span[1] :]
    if text[span[1] - 1] in _FULL_STOPS:
        content += "" if content[-1] in _FULL_STOPS else text[span[1] - 1]
    elif after.strip() and after[0] != "\n":
        content = content.rstrip(_FULL_STOPS)
    return before.removesuffix("" if _WORD.match(content) else content[:1]) + content + after


def _repeated(beside: list[Word], spare: Counter[str], ends: list[str]) -> list[Word]:
    """The longest run of `beside` with stems in `spare` that ends in one of `ends`. One short word may differ."""
    spare, length, may_skip = spare.copy(), 0, True
    for count, (word, stem) in enumerate(zip(beside, _stems(beside), strict=True), 1):
        if spare[stem]:
            spare[stem] -= 1
            length = count if stem in ends else length
        elif may_skip and _are_short_words([word]):
            may_skip = False
        else:
            break
    return beside[:length]


def _with_short_leftovers(text: str, span: Span, in_clauses: Sequence[Span]) -> Span:
    start, stop = around(span, in_clauses)
    return (start, stop) if _are_short_words([*words(text, start, span[0]), *words(text, span[1], stop)]) else span


def _with_full_stop(text: str, span: Span) -> Span:
    return span[0], len(text) - len(text[span[1] :].lstrip(_FULL_STOPS))


def _are_short_words(some: list[Word]) -> bool:
    return len(some) <= 2 and all(_SHORT_WORD.fullmatch(word.folded) for word in some)


def _stems(some: list[Word]) -> list[str]:
    """Rough stems, so that "live" matches "lives". Numbers and codes stay whole."""
    return [word.folded[:_STEM_CHARS] if word.folded.isalpha() else word.folded for word in some]
