"""What a query asks for: its terms, and the speaker, time and sort of answer that it points at."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

import regex

from backstory.search import dates
from backstory.text import terms

_MAX_WORDS = 200
_MAX_MENTIONS = 20
MAX_LOOKUP_WORDS = 3

# In "what did I tell you", the verb describes the conversation and is unlikely to be in it.
_REPORTING_VERB = re.compile(
    r"(?<=\bi )(?:tell|told|say|said|mention(?:ed)?)\b|(?<=\bwe )(?:talk|discuss)(?:ed)?\b"
    r"|(?<=\byou )(?:tell|told|say|said|(?:mention|recommend|suggest)(?:ed)?|remember)\b|\blast time\b|\bremind me\b",
    re.I,
)
_THE_USER = re.compile(r"\bthe user\b", re.I)
_NAME_PART = regex.compile(r"\p{Lu}[\p{L}\p{M}]{2,}")
_INSIDE_WORD = regex.compile(rf"(?<=[\w--[{terms.UNSPACED}]])[\w--[{terms.UNSPACED}]]", regex.V1)

Span = tuple[int, int]


@dataclass(frozen=True)
class Query:
    text_to_embed: str
    terms: list[int]
    # For some of those, the stem in the language that the query seems to be in, if that is not the index's.
    other_stems: dict[int, int]
    identifiers: set[int]
    # A few bare words, as typed into a search box.
    is_lookup: bool
    # Each named speaker, in the order named, and the terms of those names.
    speakers: list[int]
    name_terms: set[int]
    periods: list[dates.Period]

    def commonest_terms(self, postings: Mapping[int, bytes]) -> list[int]:
        """Of each word's two stems, the one that more passages hold."""
        pairs = ((term, self.other_stems.get(term, term)) for term in self.terms)
        return list(dict.fromkeys(max(pair, key=lambda term: len(postings.get(term, b""))) for pair in pairs))


def words_of(text: str) -> list[str]:
    """The distinct words to look up. Of very many, the longest, which tend to be the rarest."""
    return sorted(dict.fromkeys(terms.words(text)), key=len, reverse=True)[:_MAX_WORDS]


def understand(text: str, language: str, speaker_names: Mapping[int, str], now: datetime) -> Query:
    english = language == "english"
    periods, undated = dates.find(text, now, language)
    named = _named_speakers(speaker_names, undated)
    spans = [span for span, _ in named] + [found.span() for found in _THE_USER.finditer(undated) if english]
    # People speak of themselves as "I", and a speaker's name mostly occurs where others address them.
    nameless = _replace(undated, spans, "", "")
    looked_up = set(words_of(text))
    kept = [word for word in dict.fromkeys(terms.words(_REPORTING_VERB.sub("", nameless))) if word in looked_up]
    other_stems = terms.in_own_language(kept, language)
    found_terms = terms.terms(terms.without_own_stop_words(kept, language), language)
    names = " ".join(undated[start:stop] for (start, stop), _ in named)
    return Query(
        text_to_embed=(_replace(undated, spans, "I", "my") if english else nameless) if found_terms else text,
        # A query of nothing but a name or a verb looks for that, unless it has a time to go by.
        terms=list(dict.fromkeys(found_terms if found_terms or periods else terms.terms(words_of(text), language))),
        other_stems=other_stems,
        identifiers=set(terms.terms(filter(terms.is_identifier, kept), language)),
        is_lookup=len(text.split()) <= MAX_LOOKUP_WORDS and len(found_terms) == len(kept) and "?" not in text,
        speakers=list(dict.fromkeys(speaker for _, speaker in named)),
        name_terms=set(terms.terms(terms.words(names), language)),
        periods=periods,
    )


def _named_speakers(speaker_names: Mapping[int, str], text: str) -> list[tuple[Span, int]]:
    """Where each is named, in order. "Anna Smith" does not also name Anna Jones."""
    names = {speaker: name.strip() for speaker, name in speaker_names.items()}
    # In lower case, "will" or "mark" is more likely the verb. Unless the whole query is typed that way.
    lower = text.islower()
    whole = {s: _first_found([name, name.lower() if lower else name.title()], text) for s, name in names.items()}
    taken = {position for spans in whole.values() for start, stop in spans for position in range(start, stop)}
    named = []
    for speaker, name in names.items():
        # One capitalised word of a name also names it, but `weather_agent` is not named by "weather".
        spans = whole[speaker] or [s for s in _first_found(_NAME_PART.findall(name), text) if s[0] not in taken]
        named += [(span, speaker) for span in spans]
    return sorted(named)


def _first_found(spellings: list[str], text: str) -> list[Span]:
    for spelling in spellings:
        if spans := list(islice(_occurrences(spelling, text), _MAX_MENTIONS)):
            return spans
    return []


def _occurrences(word: str, text: str) -> Iterator[Span]:
    start = text.find(word)
    while start >= 0:
        stop = start + len(word)
        if not (_INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, stop)):
            yield start, stop
        start = text.find(word, stop)


def _replace(text: str, spans: list[Span], plain: str, possessive: str) -> str:
    pieces, done = [], 0
    for start, stop in sorted(spans):
        if start >= done:
            owns = text.startswith(("'s", "’s"), stop)
            pieces += [text[done:start], possessive if owns else plain]
            done = stop + 2 * owns
    return "".join(pieces) + text[done:]
