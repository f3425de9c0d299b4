"""How much a sentence says about its speaker, judged by its words alone."""

import re

from backstory.text import sentences

VITAL, LASTING, PERSONAL = 3, 2, 1

# Past this, a turn is a pasted document, and reading it all would slow every add.
_READ_CHARS = 8000

_FIRST_PERSON = re.compile(
    r"\b(i|im|me|my|mine|we|our|ich|mein\w*|je|j|mon|ma|mes|yo|mis?|soy|tengo|eu|meu|minha|sou|tenho|io|mio|mia|sono"
    r"|ik|mijn|я|меня|мо[йяиё])\b|[我私僕]|저는|나는"
)
_LASTING = re.compile(
    r"\b(i|we)(['’]?m|['’]ve|['’]re| am| are| have)\b"
    r"(?! (a |another |one more )?question| to\b"
    r"| (just |so |really )?(wonder|curious|ask|(not )?sure|sorry|glad|off\b))"
    r"|\b(i|we) (\w+ )?(live|work|prefer|like|love|hate|own|use|take|speak|study|moved|always|never|can['’]?t|cannot)\b"
    r"|\b(my|our) (\w+['’]?s? ){1,3}(is|are|has)\b"
    r"|\b(ich (bin|habe|wohne|arbeite)|je suis|j['’](ai|habite)|soy|tengo|vivo|sou|tenho|moro|ik ben|у меня|я живу)\b"
    r"|我(是|住|有|喜欢|不)|[私僕]は|저는"
)
_VITAL = re.compile(
    r"\b(all?[eé]rg|аллерг|anaphyla|intoleran|diagnos|diabet|asthma|epilep|pregnan|medication|pacemaker|c[o]?eliac"
    r"|hives\b|vegan|vegetarian|wheelchair|my name is|call me\b|remember (that|this)|don['’]t forget|so you know"
    r"|for the record|me llamo|ich heiße|je m['’]appelle|меня зовут)|过敏|過敏|アレルギー|알레르기|我叫"
)
_ROLE = re.compile(r"\bas (an?|someone)\b")


def opening_sentences(text: str) -> list[str]:
    return sentences.split(text[:_READ_CHARS])


def sentence_salience(sentence: str) -> int:
    text = sentence.lower()
    is_question = sentences.is_question(text)
    is_personal = _FIRST_PERSON.search(text) is not None
    if _VITAL.search(text) and (_LASTING.search(text) or not is_question):
        return VITAL if is_personal else LASTING
    if not is_personal:
        return 0
    return LASTING if _LASTING.search(text) and not is_question else PERSONAL


def tells_of_oneself(text: str) -> bool:
    """True for a question that also tells, as "I'm vegan, what can I cook?" does."""
    return any(pattern.search(text.lower()) for pattern in (_VITAL, _LASTING, _ROLE))


def text_salience(text: str) -> int:
    return max(map(sentence_salience, opening_sentences(text)), default=0)
