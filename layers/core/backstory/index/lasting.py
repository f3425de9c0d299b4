"""Whether a user's statement tells something lasting about them, and on what subject."""

from pathlib import Path
from typing import NamedTuple

from backstory.index.traits import Trait, question_share
from backstory.providers.embedding import Vector, embed
from backstory.providers.registry import BUILTIN
from backstory.text import salience, terms

MODEL_FILE = Path(__file__).with_name("lasting.json")

# Below this chance, a statement has no subject.
_POSSIBLE = 0.3
# From this one on, it belongs to the standing picture.
LIKELY = 0.6
# For a statement that the word lists know.
BY_WORDS = 0.8
# A question needs BY_WORDS for the picture, so one that tells nothing stays below that.
_ONLY_ASKED = 0.75
MAX_CHARS = 600

NAMES_HOME = f"coalesce(p.subject = 'home' AND p.lasting >= {LIKELY} AND p.traits & {Trait.SAYS_HOME} > 0, false)"
"""Whether the passage `p` says where its speaker lives, and so takes the place of what they said of that before."""


class Verdict(NamedTuple):
    subject: str | None
    chance: float


NOT_LASTING = Verdict(None, 0)


def judge(statement: str, vector: "Vector | None") -> Verdict:
    """`vector` is the built-in model's, if there is one already. It is made only for text that the model can read."""
    from backstory.text import classifier

    if len(statement) > MAX_CHARS or "```" in statement:
        return NOT_LASTING
    if not terms.is_latin(statement):
        return _by_words(statement)
    vector = embed(BUILTIN, [statement], 0, None)[0] if vector is None else vector
    chances = classifier.load(MODEL_FILE).chances(statement, vector)
    if chances.pop("foreign") > 0.5:
        return _by_words(statement)
    del chances["none"]
    chance = sum(chances.values())
    # To miss an allergy costs far more than to keep a sentence too many.
    if salience.sentence_salience(statement) == salience.VITAL:
        chance = max(chance, BY_WORDS)
    # The model mistakes "what should I avoid eating?" for a statement on its subject.
    elif chance > _ONLY_ASKED and question_share(statement) >= 0.5 and not salience.tells_of_oneself(statement):
        chance = _ONLY_ASKED
    return Verdict(max(chances, key=chances.__getitem__) if chance >= _POSSIBLE else None, chance)


def _by_words(statement: str) -> Verdict:
    """The model reads only English. Word lists know the commonest phrases of some other languages."""
    by_level = {salience.VITAL: Verdict("health", BY_WORDS), salience.LASTING: Verdict("identity", 0.4)}
    return by_level.get(salience.sentence_salience(statement), NOT_LASTING)
