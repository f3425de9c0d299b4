"""Recognises credentials and card numbers, which must not become facts."""

import re
import string
from collections.abc import Iterable

from backstory.text.finding import spans_of
from backstory.text.passages import UNSPACED_LETTER
from backstory.text.secrets import has_key_or_card

_LABEL = r"""
    (?: (?<![a-z])
        (?: pass(?:word|wd|phrase|code) | pin(?:\ code|\ number)? | cv[vc] | token | credentials?
          | (?:api|access|secret|private|ssh|license|licence)[ _-]?key | (?:client|api|app)[ _-]secret
          | (?:access|security|recovery|backup|verification|door|alarm|gate|2fa)\ code | (?:seed|recovery)\ phrase
          | (?:credit|debit)\ card\ number
          | contraseña | clave(?:\ de\ acceso)? | senha | mot\ de\ passe | пароль )
        (?![a-z])
      | (?: passwort | kennwort | geheimzahl | wachtwoord ) (?![a-z]) | 密码 | 密碼 | パスワード | 暗証番号 | 비밀번호 )
"""
_VALUE = r"""["'`“‘]?(?P<value>[^\s"'`”’，。]+)"""
_WHICH = r"(?:\ (?:for|to|of|on|at|in|de[lrs]?|d[aou]|für|van|voor|pour|para|от)(?:\ \S+){1,5}?)?"
_IS = r"(?:\s*[:=：是为は는]\s*|\ (?:is|was|ist|lautet|es|est|é|è|to|[—–-])(?:\ now)?:?\ )"
_STATED = re.compile(f"{_LABEL}{_WHICH}{_IS}{_VALUE}", re.VERBOSE | re.IGNORECASE)
_BESIDE = [
    re.compile(rf"{_LABEL}\ {_VALUE}", re.VERBOSE | re.IGNORECASE),
    re.compile(rf"(?<!\S){_VALUE}\S?\ (?:as|is)\ (?:\w+\ ){{1,3}}{_LABEL}", re.VERBOSE | re.IGNORECASE),
]
_UNLIKE_A_WORD = re.compile(r"[\d_@#$%&*!+=]|[a-z][A-Z]")
_ALPHANUMERIC = string.ascii_letters + string.digits
_MIN_VALUE_CHARS = 4
# These labels also have everyday meanings, such as a brooch or a gift, so their values have to look like secrets.
_EVERYDAY_LABEL = re.compile(r"\b(?:[Pp]in|[Tt]oken|[Cc]redentials?|[Cc]lave)\b(?! (?:code|number|de acceso))")


def values_in(texts: Iterable[str]) -> set[str]:
    """The values that these texts label as secrets, so that a fact cannot carry one without its label."""
    values = {value for text in texts for value in _labelled_values(text)}
    # In a script without spaces, the rest of the sentence is joined to the value.
    values |= {UNSPACED_LETTER.split(value)[0] for value in values}
    return {value for value in values if len(value) >= _MIN_VALUE_CHARS}


def reveals(text: str, known_values: Iterable[str]) -> bool:
    return bool(
        has_key_or_card(text)
        or _labelled_values(text)
        or any(any(spans_of(value, text, _ALPHANUMERIC.__contains__)) for value in known_values)
    )


def _labelled_values(text: str) -> list[str]:
    """The values after a secret's label, unless they only continue the sentence: "my password is stored safely"."""
    values = []
    for pattern in (_STATED, *_BESIDE):
        for match in pattern.finditer(text):
            value = match["value"].rstrip(".,;!?)")
            closes = value != match["value"] or not text[match.end() : match.end() + 1].isspace()
            is_quoted = text[match.start("value") - 1] in "\"'`“‘"
            is_stated = pattern is _STATED and not match[0].endswith(f" to {match['value']}")
            if _EVERYDAY_LABEL.search(match[0]):
                is_secret = len(value) >= _MIN_VALUE_CHARS and _UNLIKE_A_WORD.search(value) is not None
            else:
                is_secret = bool(_UNLIKE_A_WORD.search(value)) or is_quoted or (is_stated and closes)
            if is_secret:
                values.append(value)
    return values
