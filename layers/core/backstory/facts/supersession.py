"""Whether a new fact is about the same thing as one that the model says it ends.

A refusal leaves two dated facts current. A false supersession tells the reader that a true thing is over.
"""

import regex

from backstory.facts.evidence import Quotation, details_in
from backstory.facts.meaning import Meanings
from backstory.text import claims, words
from backstory.text.distinctive import THE_USER, key_words
from backstory.text.folding import fold
from backstory.text.words import STEM_CHARS

# The least cosine between two facts, for each degree of likeness.
_LINKED, _SAME_SUBJECT, _SAME_CONDITION, _SAME_STATEMENT = 0.2, 0.35, 0.45, 0.7
_USER_SPEAKS_OF_IT = 0.18

# Topics in which a new fact may end an old one on the topic alone: "works at Harrow Books", "has left their job".
_ONE_AT_A_TIME = ("home", "work")
# A birth ends a pregnancy, though the two facts are not alike. These phrases' vectors match in any language.
_PREGNANCY, _BIRTHS, _IS_A_BIRTH = "is pregnant", ("gave birth", "son was born"), 0.3
_POSSESSIVE_ENDINGS = ("s", "の", "的", "의")
# A run of katakana is one word, so that ナッツ (nuts) is no part of ピーナッツ (peanuts).
_WORD = regex.compile(rf"[\p{{Katakana}}ー]+|{words.WORD.pattern}", regex.V1)


class Supersession:
    def __init__(self, meanings: Meanings, speakers: set[str]) -> None:
        self._meanings, self._speakers = meanings, speakers

    def can_end(self, old: str, old_category: str | None, new: str, category: str | None, quotation: Quotation) -> bool:
        fact_is, similarity = self._meanings.fact_is, self._meanings.similarity
        first, second = ({name for name in self._speakers if text.startswith(name)} for text in (old, new))
        if first and second and first.isdisjoint(second):
            return False
        if self._is_birth_after_pregnancy(old, new, quotation.text):
            return True
        if self._is_about_another(old, new, quotation):
            return False
        if old_category == "health" or fact_is(old, "allergy", "condition"):
            return self._ends_condition(old, new, quotation)
        if any(fact_is(old, topic) and fact_is(new, topic) for topic in _ONE_AT_A_TIME):
            return True
        is_alike = category == old_category and category not in ("other", "event", "preference", None)
        has_a_link = is_alike or fact_is(new, "ended") or claims.likeness(old, new) > 0
        return similarity(old, new) >= (_LINKED if has_a_link else _SAME_SUBJECT)

    def _is_birth_after_pregnancy(self, old: str, new: str, said: str) -> bool:
        fact_is, similarity = self._meanings.fact_is, self._meanings.similarity
        if not (fact_is(new, "condition") and fact_is(new, "ended")) or similarity(old, _PREGNANCY) < _SAME_CONDITION:
            return False
        return all(max(similarity(text, birth) for birth in _BIRTHS) >= _IS_A_BIRTH for text in (new, said))

    def _is_about_another(self, old: str, new: str, quotation: Quotation) -> bool:
        """Whether the user speaks of someone whom the old fact does not name. A fact's first key word says whom."""
        subject = THE_USER.match(new)
        if subject and not subject[0].endswith(_POSSESSIVE_ENDINGS):
            return False
        who = "".join(word.folded for word in key_words(new)[:1])
        is_named = f" {who} " in words.spelling(old) or details_in(new) & details_in(old)
        return not is_named and self._meanings.may_be(quotation.text, "other", "people")

    def _ends_condition(self, old: str, new: str, quotation: Quotation) -> bool:
        fact_is, similarity = self._meanings.fact_is, self._meanings.similarity
        # The user's own words must touch on the condition, since the model can put any words into its fact.
        said = f"{quotation.question} {quotation.surroundings}"
        if similarity(old, said) < _USER_SPEAKS_OF_IT and not claims.likeness(old, said):
            return False
        is_over = fact_is(new, "ended", "changed")
        if fact_is(old, "allergy"):
            # Any two allergies are alike, so the new fact must not lack the words that say which one this is.
            return is_over and similarity(old, _words_not_in(new, old)) < _SAME_SUBJECT
        return similarity(old, new) >= (_SAME_CONDITION if is_over else _SAME_STATEMENT)


def _words_not_in(other: str, text: str) -> str:
    def stem(word: str) -> str:
        return fold(word).removesuffix("s")[:STEM_CHARS]

    stems = set(map(stem, _WORD.findall(other)))
    rest = _WORD.sub(lambda word: "" if stem(word[0]) in stems else word[0], THE_USER.sub("", text))
    return " ".join(rest.split())
