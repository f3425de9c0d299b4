"""The words that tell one statement about a person from another."""

from functools import cache

from backstory.text import terms

# What facts call the person, in several languages.
_SUBJECTS = """
user users nutzer nutzerin nutzers benutzer benutzerin usuario usuaria utilisateur utilisatrice utente usuário
gebruiker użytkownik пользователь пользователя 用户 ユーザー 사용자
"""
# Any English fact may be put in these words, whatever it is about.
_FRAME = """
live work like love enjoy prefer want plan use take own name call say tell get go make keep choose decide
favourite favorite current currently now longer still again also new one really will
"""


def telling_terms(text: str, language: str) -> set[int]:
    return set(terms.terms(terms.words(text), language)) - _untelling(language)


def repeats(fact: str, said: str, language: str) -> bool:
    """Whether a reader who has what was said learns next to nothing from the fact."""
    claimed = telling_terms(fact, language)
    return 4 * len(claimed - telling_terms(said, language)) <= len(claimed)


@cache
def _untelling(language: str) -> frozenset[int]:
    return frozenset(terms.terms(terms.words(_SUBJECTS + (_FRAME if language == "english" else "")), language))
