"""Keeps what is erased out of the reason that the audit log holds."""

import re
import unicodedata
from collections.abc import Iterable

from backstory.base import exact_json
from backstory.base.filters import tests_of
from backstory.erasure_rules.selector import Target
from backstory.text.folding import fold
from backstory.turns import written
from backstory.turns.placeholder import ERASED_TEXT

# Shorter runs, such as "asked us to", are shared by chance.
_RUN_OF_WORDS = 4
_QUOTED = re.compile(r"""(?<!\w)["'“‘«„「`](.{2,}?)["'”’»“」`](?!\w)""", re.DOTALL)
_NUMBER_OR_ADDRESS = re.compile(r"(?=[\w.+@-]*[\d@])\w[\w.+@-]{4,}\w")


def without_selector(reason: str, actor_id: str, target: Target) -> str:
    operands = [operand for value in (target.selector.filter or {}).values() for operand in tests_of(value).values()]
    names = [actor_id, *written.of_value(operands)]
    if target.selector.all:
        names += filter(None, [target.session_id, target.agent_id])
    # A short id is also part of ordinary words, so it counts only on its own.
    patterns = [rf"(?<![^\W_]){_literal(name)}(?![^\W_])" if len(name) < 6 else _literal(name) for name in names]
    if target.selector.contains:
        patterns.append(_literal(target.selector.contains))
    return _blank(reason, patterns)


def without_quotations(reason: str | None, erased: Iterable[object]) -> str | None:
    """`erased` are JSON values. They are read only if the reason could quote anything."""
    if reason is None or not (passages := _passages(reason)):
        return reason
    as_stored = {passage: fold(exact_json.dumps(passage).decode()[1:-1]) for passage in passages}
    quoted: set[str] = set()
    for value in erased:
        text = fold(exact_json.dumps(value).decode())
        quoted.update(passage for passage, spelt in as_stored.items() if spelt in text)
    return _blank(reason, map(_literal, quoted)) if quoted else reason


def _passages(reason: str) -> list[str]:
    """The parts of a reason that may be quotations."""
    passages = []
    for part in reason.split(ERASED_TEXT):
        words = list(re.finditer(r"\w+", part))
        ends = zip(words, words[_RUN_OF_WORDS - 1 :], strict=False)
        passages += [part[first.start() : last.end()] for first, last in ends]
        passages += _QUOTED.findall(part) + _NUMBER_OR_ADDRESS.findall(part)
    return passages


def _literal(text: str) -> str:
    return re.escape(fold(text))


def _blank(reason: str, patterns: Iterable[str]) -> str:
    reason = unicodedata.normalize("NFC", reason)
    # Folding can lengthen a character, so each folded one remembers where it came from.
    origins = [index for index, character in enumerate(reason) for _ in fold(character)]
    hidden: set[int] = set()
    for pattern in patterns:
        for match in re.finditer(pattern, "".join(map(fold, reason))):
            hidden.update(origins[match.start() : match.end()])
    return "".join(
        character if index not in hidden else "" if index - 1 in hidden else ERASED_TEXT
        for index, character in enumerate(reason)
    )
