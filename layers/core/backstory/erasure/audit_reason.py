"""Keeps what is erased out of the reason that the audit log holds."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

from backstory.base import exact_json
from backstory.base.filters import operators_of
from backstory.db.batches import STREAMED_ROWS
from backstory.erasure_rules.selector import Target
from backstory.text.finding import spans_of
from backstory.text.folding import fold
from backstory.turns import written
from backstory.turns.placeholder import ERASED_TEXT

# A run of this many words counts as a quotation. Shorter ones, such as "asked us to", match by chance.
_RUN_OF_WORDS = 4
_QUOTED = re.compile(r"""(?<!\w)["'“‘«„「`](.{2,}?)["'”’»“」`](?!\w)""", re.DOTALL)
_NUMBER_OR_ADDRESS = re.compile(r"(?=[\w.+@-]*[\d@])\w[\w.+@-]{4,}\w")


def without_selector(reason: str, actor_id: str, target: Target) -> str:
    operands = [
        operand for value in (target.selector.filter or {}).values() for operand in operators_of(value).values()
    ]
    names = [actor_id, *written.of_value(operands)]
    if target.selector.all:
        names += filter(None, [target.session_id, target.agent_id])
    # A short id is also part of ordinary words, so it is blanked only as a whole word.
    words = [name for name in names if len(name) < 6]
    parts = [name for name in names if len(name) >= 6]
    return _blank(reason, [*parts, target.selector.contains or ""], words)


def without_quotations(reason: str | None, erased: Iterable[object]) -> str | None:
    """Blank the reason's quotations of these JSON values, which are read only if the reason could quote anything."""
    if reason is None or not (passages := _passages(reason)):
        return reason
    as_stored = {passage: fold(exact_json.dumps(passage).decode()[1:-1]) for passage in passages}
    quoted: set[str] = set()
    values = iter(erased)
    while some := list(islice(values, STREAMED_ROWS)):
        text = fold(exact_json.dumps(some).decode())
        quoted.update(passage for passage, spelt in as_stored.items() if spelt in text)
    return _blank(reason, quoted) if quoted else reason


def _passages(reason: str) -> list[str]:
    """The parts of a reason that may be quotations."""
    passages = []
    for part in reason.split(ERASED_TEXT):
        words = list(re.finditer(r"\w+", part))
        ends = zip(words, words[_RUN_OF_WORDS - 1 :], strict=False)
        passages += [part[first.start() : last.end()] for first, last in ends]
        passages += _QUOTED.findall(part) + _NUMBER_OR_ADDRESS.findall(part)
    return passages


def _blank(reason: str, parts: Iterable[str], words: Iterable[str] = ()) -> str:
    reason = unicodedata.normalize("NFC", reason)
    # Folding can lengthen a character, so keep the original index of each folded one.
    origins = [index for index, character in enumerate(reason) for _ in fold(character)]
    folded = "".join(map(fold, reason))
    spans = [span for part in parts for span in spans_of(fold(part), folded)]
    spans += [span for word in words for span in spans_of(fold(word), folded, str.isalnum)]
    hidden = {index for span in spans for index in origins[span]}
    return "".join(
        character if index not in hidden else "" if index - 1 in hidden else ERASED_TEXT
        for index, character in enumerate(reason)
    )
