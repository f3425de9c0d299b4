"""What the model is shown, under short labels that it can cite."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from backstory.facts.portions import Piece, Portion, clip
from backstory.memories.models import Memory
from backstory.namespaces.config import Config

RULES = Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8")
MAX_KNOWN_FACTS = 20
_KNOWN_FACT_BYTES = 300
_ALL_KNOWN_BYTES = 2000
# Servers read marks such as <|im_end|> and [INST] as the end of a message, even inside a JSON string.
_TEMPLATE_MARK = re.compile(r"<(?=[^\s\d])|\[(?=/?[A-Z_]{4,}\])")


@dataclass(frozen=True)
class Shown:
    messages: dict[str, Piece]
    facts: dict[str, Memory]


def choose(portion: Portion, nearest_facts: Sequence[Memory]) -> Shown:
    new = [piece for piece in portion.pieces if piece.is_new]
    earlier = [piece for piece in portion.pieces if not piece.is_new]
    messages = {f"e{n}": piece for n, piece in enumerate(earlier, 1)} | {f"m{n}": p for n, p in enumerate(new, 1)}
    facts, room = {}, _ALL_KNOWN_BYTES
    for number, fact in enumerate(nearest_facts, 1):
        room -= len(json.dumps(_known(f"f{number}", fact), ensure_ascii=False).encode(errors="replace"))
        if room < 0:
            break
        facts[f"f{number}"] = fact
    return Shown(messages, facts)


def system_message(config: Config) -> str:
    if config.extraction and config.extraction.instructions:
        return f"{RULES}\nThis application's own rules on what to keep come first:\n{config.extraction.instructions}"
    return RULES


def user_message(shown: Shown) -> str:
    """JSON, so that no text can pose as another message or as a part of the prompt."""
    document = {
        "known": [_known(label, fact) for label, fact in shown.facts.items()],
        "earlier": [_message(label, piece) for label, piece in shown.messages.items() if not piece.is_new],
        "new": [_message(label, piece) for label, piece in shown.messages.items() if piece.is_new],
    }
    text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    return _TEMPLATE_MARK.sub(lambda mark: f"\\u{ord(mark[0]):04x}", text)


def _known(label: str, fact: Memory) -> dict[str, str]:
    date = fact.occurred_at.astimezone(UTC).date().isoformat()
    return {"id": label, "date": date, "text": clip(fact.content, _KNOWN_FACT_BYTES)}


def _message(label: str, piece: Piece) -> dict[str, str]:
    speaker = {"speaker": piece.speaker} if piece.speaker else {}
    date = f"{piece.occurred_at.date().isoformat()} {piece.occurred_at:%A}"
    return {"id": label, "role": piece.role, **speaker, "date": date, "text": piece.text}
