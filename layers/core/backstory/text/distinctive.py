"""The distinctive words of a statement about a person, without those that any such statement may have."""

import regex

from backstory.text import terms, words
from backstory.text.words import Word

# The extraction prompt has facts call the person "the user", in the message's language. This takes the article too.
THE_USER = regex.compile(
    r"""\b (?:\w{1,3}[ '’])? (?: user(?:['’]?s)? | (?:be)?nutzer(?:in|s)? | usu[aá]ri[oa] | utilisat(?:eur|rice)
                               | utente | gebruiker | użytkowni\w+ | пользовател\w+ ) \b
      | 用户的? | ユーザー[はの]? | 사용자[는의]?""",
    regex.VERBOSE | regex.IGNORECASE,
)
# Japanese writes its grammar in hiragana, so those characters do the work of stop words.
HIRAGANA = regex.compile(r"\p{Hiragana}")


def distinctive_terms(text: str, language: str) -> set[int]:
    content = set(terms.content_words(terms.words(text), language)).intersection(terms.words(THE_USER.sub(" ", text)))
    return set(terms.terms((word for word in content if not HIRAGANA.search(word)), language))


def key_words(text: str) -> list[Word]:
    """The text's words in order, without stop words and without "the user"."""
    subjects = {word for found in THE_USER.finditer(text) for word in words.split(text, *found.span())}
    return [word for word in words.without_stop_words(words.split(text)) if word not in subjects]


def repeats(fact: str, said: str, language: str) -> bool:
    """Whether a fact adds next to nothing to what was said: three quarters of its distinctive words are there."""
    claimed = distinctive_terms(fact, language)
    return 4 * len(claimed - distinctive_terms(said, language)) <= len(claimed)
