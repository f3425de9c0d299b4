"""A long text in about half the tokens, for the built-in model. Its vector stays close to that of the whole."""

from backstory.text.clipping import clip_middle

# A shorter text costs little, and its grammar matters more.
_SHORT_CHARS = 300
_MARKUP = "*#`_-|>()[]{}\\\"'.,:;!?=+"


def gist(text: str, most_chars: int | None = None) -> str:
    """Each word once, in order, without the marks around it. Of more than `most_chars`, both ends."""
    if len(text) <= _SHORT_CHARS:
        return text
    words: dict[str, str] = {}
    for word in filter(None, (word.strip(_MARKUP) for word in text.split())):
        words.setdefault(word.casefold(), word)
    distinct = " ".join(words.values()) or text
    return clip_middle(distinct, most_chars or len(distinct))
