"""Whether a new fact is about the same thing as one that the model says it ends.

A refusal leaves two dated facts current. A false supersession tells the reader that a true thing is over.
"""

import re

from backstory.facts.evidence import Evidence, Quotation
from backstory.facts.meaning import Meanings
from backstory.text.folding import fold

# The least cosine between two facts, for each kind of likeness.
_SAME_CATEGORY, _SAME_SUBJECT, _SAME_CONDITION, _SAME_STATEMENT = 0.2, 0.35, 0.45, 0.7
_USER_SPEAKS_OF_IT = 0.18

# Topics in which a new fact may end an old one on the topic alone: "works at Harrow Books", "has left their job".
_ONE_AT_A_TIME = ("home", "work")
# Two facts with only these words in common are about different allergies or medicines.
_OF_ANY_CONDITION = """
allergy allergic allergies severe severely mild reaction intolerant intolerance diagnosed medication dose mg daily
day doctor eat food
"""
_ENDS_PREGNANCY = re.compile(r"\b(?:gave birth|(?:was|were) born|miscarri|lost (?:the|her|their) (?:baby|pregnancy))")
_SPEAKS_OF_A_BIRTH = re.compile(r"\b(?:born|birth|arrived|bab(?:y|ies)|c-section|deliver|miscarr|here\b)")
_WHOSE = re.compile(
    r"the user['’]s (sister|brother|mother|father|mum|mom|dad|son|daughter|wife|husband|partner|friend)"
)


class Rivalry:
    def __init__(self, evidence: Evidence, meanings: Meanings, speakers: set[str]) -> None:
        self._evidence, self._meanings, self._speakers = evidence, meanings, speakers

    def can_end(self, old: str, old_category: str | None, new: str, category: str | None, quotation: Quotation) -> bool:
        if not self._is_same_person(old, new):
            return False
        if "pregnan" in fold(old) and _ENDS_PREGNANCY.search(fold(new)):
            return _SPEAKS_OF_A_BIRTH.search(fold(quotation.surroundings)) is not None
        fact_is = self._meanings.fact_is
        shared = self._evidence.terms(old) & self._evidence.terms(new)
        closeness = self._meanings.closeness(old, new)
        if not (old_category == "health" or fact_is(old, "allergy", "condition")):
            is_alike = category == old_category and category not in ("other", "event", "preference", None)
            is_same_topic = any(fact_is(old, topic) and fact_is(new, topic) for topic in _ONE_AT_A_TIME)
            least = _SAME_CATEGORY if is_alike or fact_is(new, "ended") else _SAME_SUBJECT
            return bool(shared) or is_same_topic or closeness >= least
        names_it = bool(shared - self._evidence.terms(_OF_ANY_CONDITION))
        if not self._was_spoken_of(old, quotation):
            return False
        if fact_is(old, "allergy"):
            return names_it and fact_is(new, "ended", "changed")
        if fact_is(new, "ended", "changed"):
            return names_it or closeness >= _SAME_CONDITION
        return names_it and closeness >= _SAME_STATEMENT

    def _is_same_person(self, old: str, new: str) -> bool:
        named = [{name for name in self._speakers if text.startswith(name)} for text in (old, new)]
        relatives = [set(_WHOSE.findall(fold(text))) for text in (old, new)]
        return not any(first and second and first.isdisjoint(second) for first, second in (named, relatives))

    def _was_spoken_of(self, old: str, quotation: Quotation) -> bool:
        """Whether the user's own words touch on the condition, since the model can put any words into its fact."""
        said = f"{quotation.surroundings} {quotation.answered if '?' in quotation.answered else ''}"
        return (
            bool(self._evidence.terms(old) & self._evidence.terms(said))
            or self._meanings.closeness(old, quotation.surroundings) >= _USER_SPEAKS_OF_IT
        )
