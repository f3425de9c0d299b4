"""What is left of a fact when one message that it came from is erased and another is not. It calls no model."""

from collections.abc import Sequence

from backstory.facts import credentials
from backstory.facts.grounding import MAX_FACT_CHARS
from backstory.text import sentences, terms
from backstory.turns.shape import Turn, memorable_text, speaker_of

_MAX_SPEAKER_CHARS = 64


def surviving_wording(
    wording: str,
    erased: Sequence[Turn],
    staying: Sequence[Turn],
    said_again: Sequence[Turn],
    is_corrected: bool,
    language: str,
) -> str | None:
    """A wording that holds nothing which only the erased turns said, or None if the fact has to go.

    `said_again` are those of the staying turns in which a user stated the whole fact anew.
    """

    def terms_in(*texts: str) -> set[int]:
        return set(terms.terms(terms.words(" ".join(texts)), language))

    known = terms_in("user said", *map(memorable_text, staying), *(_speaker(turn) for turn in staying))
    only_erased = terms_in(*map(memorable_text, erased), *map(_speaker, erased)) - known
    unbacked = terms_in(wording) - known
    if is_corrected:
        # A person wrote this wording, so it need not be in any turn. A quotation would bring the wrong statement back.
        return None if unbacked & only_erased else wording
    # A model may have put anything of an erased turn into other words, or worked a date out from its time.
    has_unbacked_number = bool(terms_in(*filter(str.isdecimal, terms.words(wording))) - known)
    if not unbacked or (said_again and erased and not only_erased and not has_unbacked_number):
        return wording
    statements = [
        (len(terms_in(sentence) & terms_in(wording)), f"{_speaker(turn) or 'The user'} said: {sentence}")
        for turn in said_again
        for sentence in sentences.split(memorable_text(turn))
        if len(sentence) <= MAX_FACT_CHARS and not sentences.is_question(sentence)
    ]
    shared, quotation = max(statements, key=lambda statement: statement[0], default=(0, ""))
    secrets = credentials.values_in(map(memorable_text, said_again))
    return quotation if shared and not credentials.reveals(quotation, secrets) else None


def _speaker(turn: Turn) -> str:
    return speaker_of(turn)[:_MAX_SPEAKER_CHARS]
