"""Cutting and replacing quoted words, in any language. In doubt an edit takes too little, since the rest may matter."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from backstory.text import clauses, sentences, words
from backstory.text.passages import UNSPACED_LETTER
from backstory.text.words import WORD, Span, Word, spelling

_FULL_STOPS = ".!?。！？؟।"
_OPENING_WORDS = 3
# Aligning takes quadratic time.
_MAX_ALIGNED_WORDS = 300


def around(span: Span, parts: Sequence[Span]) -> Span:
    """The span, widened to the clauses or sentences that it touches."""
    first = bisect_right(parts, span[0], key=lambda part: part[1])
    last = bisect_left(parts, span[1], key=lambda part: part[0]) - 1
    return (min(span[0], parts[first][0]), max(span[1], parts[last][1])) if first <= last else span


def cut(text: str, spans: Iterable[Span]) -> str:
    """Cut the spans out. A whole sentence leaves no trace, and part of one leaves dots. Empty if no word is left."""
    in_clauses, in_sentences = clauses.spans(text), sentences.spans(text)
    merged: list[Span] = []
    for start, stop in sorted(_with_stop_words(text, span, in_clauses) for span in spans):
        if merged and not WORD.search(text, merged[-1][1], max(start, merged[-1][1])):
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
    return left.strip() if WORD.search(left) else ""


def replace(text: str, span: Span, content: str) -> str:
    """Put `content` in place of the span, and of the words beside the span that `content` repeats."""
    new, clause = _stems(words.split(content)), around(span, clauses.spans(text))
    spare = Counter(new) - Counter(_stems(words.split(text, *span)))
    before, after = words.split(text, 0, span[0])[::-1], words.split(text, span[1])
    start, stop = span
    opening = [word for word in before if word.start >= clause[0]]
    if repeated := _repeated(before, spare, new[:_OPENING_WORDS]):
        start = repeated[-1].start
        if 0 < len(rest := opening[len(repeated) :]) <= 2 and all(map(_is_short, rest)):
            start = rest[-1].start
    elif 0 < len(opening) <= _OPENING_WORDS and _stems(opening[-1:]) == new[:1] and spare[new[0]]:
        # `content` starts as the clause does, so it rewords the whole clause.
        start = opening[-1].start
    if repeated := _repeated(after, spare - Counter(_stems(words.split(text, start, span[0]))), new[-1:]):
        stop = repeated[-1].stop
    return _put(text, (start, stop), content)


def replace_alike(text: str, content: str) -> str | None:
    """Put each sentence of `content` in place of the words that it resembles. None if that is in any doubt."""
    places, added = sentences.spans(text), []
    said = [set(_stems(words.split(text, *place))) for place in places]
    edits: dict[int, tuple[Span, str]] = {}
    for sentence in (content[start:stop] for start, stop in sentences.spans(content)):
        new = set(_stems(words.split(sentence)))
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
    old, new = words.split(text, *place), words.split(sentence)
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
    return before.removesuffix("" if WORD.match(content) else content[:1]) + content + after


def _repeated(beside: list[Word], spare: Counter[str], ends: list[str]) -> list[Word]:
    """The longest run of `beside` with stems in `spare` that ends in one of `ends`. One short word may differ."""
    spare, length, may_skip = spare.copy(), 0, True
    for count, (word, stem) in enumerate(zip(beside, _stems(beside), strict=True), 1):
        if spare[stem]:
            spare[stem] -= 1
            length = count if stem in ends else length
        elif may_skip and _is_short(word):
            may_skip = False
        else:
            break
    return beside[:length]


def _with_stop_words(text: str, span: Span, in_clauses: Sequence[Span]) -> Span:
    """The span's whole clause if only stop words would be left of it, such as "I am"."""
    clause = around(span, in_clauses)
    content = words.without_stop_words(words.split(text, *clause))
    return clause if all(span[0] <= word.start < span[1] for word in content) else span


def _with_full_stop(text: str, span: Span) -> Span:
    return span[0], len(text) - len(text[span[1] :].lstrip(_FULL_STOPS))


def _is_short(word: Word) -> bool:
    """Whether the word has one or two letters, as the parts of "I'm" and "I am" do."""
    return len(word.folded) <= 2 and word.folded.isalpha() and not UNSPACED_LETTER.match(word.folded)


def _stems(some: list[Word]) -> list[str]:
    return [word.stem for word in some]
