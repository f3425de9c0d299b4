"""Recognises keys, tokens and card numbers by their formats, or by the names of the fields that hold them."""

import re

REDACTED = "[redacted]"

_KEY = re.compile(
    r"""
    (?:(?<![A-Za-z0-9])|(?<=\\[nrt]))
    (?: [sprw]k[-_](?=[\w-]{0,64}\d)[\w-]{12,} | sk-[\w-]{32,} | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,}
      | (?<![_-])eyJ[\w-]{10,}+\.[\w.-]{10,} | (?:SG|ya29)\.[\w.-]{30,}
      | (?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|whsec_|[bg]sk_|shpat_|dop_v1_|pypi-AgE)[\w-]{12,}
      | (?:hf|npm)_[A-Za-z0-9]{12,} )
    | -----BEGIN[A-Z ]{1,20}PRIVATE[\s\S]*?(?:-----END[A-Z ]{1,40}-----|\Z)
    | (?<=://)[^\s/:@]{0,64}:[^\s/@]{1,128}(?=@)
    | (?<=[Bb]earer\ )(?=[\w.~+/-]{0,64}\d)[\w.~+/-]{12,}=*
    | (?<=hooks\.slack\.com/services/)[\w/]+
    """,
    re.VERBOSE,
)
# How the names of fields, variables, headers and URL parameters end when their values are secrets.
_SECRET_NAME = r"""
    (?: pass(?:word|wd|phrase|code) | secret | token | credentials? | authorization | cookie | signature
      | (?:api|access|account|secret|private|signing|encryption)[_-]?key | (?<![a-z])(?:cv[vc]|pin|sig|pwd) )
"""
_NAMES_A_SECRET = re.compile(rf"{_SECRET_NAME}\Z", re.VERBOSE | re.IGNORECASE)
_ASSIGNED = re.compile(
    rf"""({_SECRET_NAME} \\?["']? [ \t]{{0,4}} [:=] [ \t]{{0,4}})
         (?: \\?"[^"\n]{{4,}}+" | '[^'\n]{{4,}}+' | (?:Basic\ |Bearer\ |Token\ )?[^\s"'&,;]{{6,}} )""",
    re.VERBOSE | re.IGNORECASE,
)
_CARD = re.compile(r"(?<![\d+])(?:[2-6]\d{12,18}|[2-6]\d{3}(?:[ .-]\d{4}){3}|3\d{3}[ .-]\d{6}[ .-]\d{4,5})(?!\d)")


def has_key_or_card(text: str) -> bool:
    return bool(_KEY.search(text)) or any(map(_passes_luhn, _CARD.findall(text)))


def names_a_secret(key: str) -> bool:
    return _NAMES_A_SECRET.search(key[-32:]) is not None


def redacted(text: str) -> str:
    """Redact a tool's output, in which only a well-known format or a field's name shows a secret."""
    text = _ASSIGNED.sub(rf"\1{REDACTED}", _KEY.sub(REDACTED, text))
    return _CARD.sub(lambda found: REDACTED if _is_card(found[0]) else found[0], text)


def _is_card(number: str) -> bool:
    """A tenth of all long ids pass the checksum, so the number must also begin and be as long as a card's."""
    digits = re.sub(r"\D", "", number)
    return bool(re.fullmatch(r"(?:4\d|5[1-5]|2[2-7]|6[025])\d{14}|3[47]\d{13}", digits)) and _passes_luhn(digits)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
