"""Whether a new fact is about the same thing as one that the model says it ends.

A refusal leaves two dated facts current. A false supersession tells the reader that a true thing is over.
"""

import re

from backstory.facts.evidence import Evidence, Quotation
from backstory.facts.meaning import Meanings
from backstory.text.folding import fold

# How near two facts have to be.
_SAME_CATEGORY, _SAME_SUBJECT, _SAME_CONDITION, _SAME_STATEMENT = 0.2, 0.35, 0.45, 0.7
_USER_SPEAKS_OF_IT = 0.18

# "Works at Harrow Books" and "has left their job" share no word, and little meaning to the built-in model.
_ONE_AT_A_TIME = [
    re.compile(r"\b(?:work(?:s|ed|ing)?|job|(?:un)?employ\w*|quit|retired|hired|resigned|laid off|career)\b"),
    re.compile(r"\b(?:liv(?:es?|ed|ing)|moved|relocated|home|address|based)\b"),
]
_REACTION = re.compile(r"\b(?:all?[eé]rg|аллерг|anaphyla|intoleran|c[o]?eliac|epipen)|过敏|過敏|アレルギー|알레르기")
_CONDITION = re.compile(r"\b(?:diagnos|diabet|asthma|epilep|pregnan|medicat|pacemaker|wheelchair|insulin)|\d ?mg\b")
_HAS_CHANGED = re.compile(r"\b(?:stop|off|heal|recover|switch|replac|finish|again|doubl|halv|increas|reduc|lower)")
# Two facts with only these in common are about different allergies or medicines.
_OF_ANY_CONDITION = """
allergy allergic allergies severe severely mild reaction intolerant intolerance diagnosed medication dose mg daily
day doctor eat food
"""
_IS_OVER = re.compile(
    r"\b(?:not?|never|outgr\w+|gr[eo]wn? out|negative|cleared|can (?:now )?(?:eat|have)|toleran?t\w*|rather than"
    r"|instead|nicht|keine?|pas|plus|não|non|niet|geen|не|нет)\b|n['’]t\b|不|没|ない|なく|없|않"
)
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
        shared = self._evidence.terms(old) & self._evidence.terms(new)
        closeness = self._meanings.closeness(old, new)
        if not (old_category == "health" or _REACTION.search(fold(old)) or _CONDITION.search(fold(old))):
            is_alike = category == old_category and category not in ("other", "event", "preference", None)
            is_same_topic = any(topic.search(fold(old)) and topic.search(fold(new)) for topic in _ONE_AT_A_TIME)
            return bool(shared) or is_same_topic or closeness >= (_SAME_CATEGORY if is_alike else _SAME_SUBJECT)
        names_it = bool(shared - self._evidence.terms(_OF_ANY_CONDITION))
        if not self._was_spoken_of(old, quotation):
            return False
        if _REACTION.search(fold(old)):
            return names_it and _IS_OVER.search(fold(new)) is not None
        has_changed = _IS_OVER.search(fold(new)) or _HAS_CHANGED.search(fold(new))
        if has_changed:
            return names_it or closeness >= _SAME_CONDITION
        return names_it and closeness >= _SAME_STATEMENT

    def _is_same_person(self, old: str, new: str) -> bool:
        named = [{name for name in self._speakers if text.startswith(name)} for text in (old, new)]
        relatives = [set(_WHOSE.findall(fold(text))) for text in (old, new)]
        return not any(first and second and first.isdisjoint(second) for first, second in (named, relatives))

    def _was_spoken_of(self, old: str, quotation: Quotation) -> bool:
        """The model can put any words into its fact, so the user's own have to touch on the condition too."""
        said = f"{quotation.surroundings} {quotation.answered if '?' in quotation.answered else ''}"
        return (
            bool(self._evidence.terms(old) & self._evidence.terms(said))
            or self._meanings.closeness(old, quotation.surroundings) >= _USER_SPEAKS_OF_IT
            or self._evidence.is_unreadable(quotation)
        )
