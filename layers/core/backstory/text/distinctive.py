"""The distinctive words of a statement about a person, without those that any such statement may have."""

from functools import cache

from backstory.text import terms

# What facts call the person, in several languages.
_SUBJECTS = """
user users nutzer nutzerin nutzers benutzer benutzerin usuario usuaria utilisateur utilisatrice utente usuário
gebruiker użytkownik пользователь пользователя 用户 ユーザー 사용자
"""
# Words that any English fact may have, whatever it is about.
_COMMON_WORDS = """
live work like love enjoy prefer want plan use take own name call say tell get go make keep choose decide
favourite favorite current currently now longer still again also new one really will
"""


def distinctive_terms(text: str, language: str) -> set[int]:
    return set(terms.terms(terms.words(text), language)) - _common_terms(language)


def repeats(fact: str, said: str, language: str) -> bool:
    """Whether a fact adds next to nothing to what was said: three quarters of its distinctive words are there."""
    claimed = distinctive_terms(fact, language)
    return 4 * len(claimed - distinctive_terms(said, language)) <= len(claimed)


@cache
def _common_terms(language: str) -> frozenset[int]:
    return frozenset(terms.terms(terms.words(_SUBJECTS + (_COMMON_WORDS if language == "english" else "")), language))
