"""What the model is shown, under short labels that it can cite."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from backstory.db.batches import leading
from backstory.facts.chunks import Chunk, Piece, clip
from backstory.memories.models import Memory
from backstory.namespaces.config import Config

RULES = Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8")
_ASSISTANTS_RULES = """
Also write down what the assistant did or learnt that will help it later, citing its message or a tool's. Call it "the
assistant".
"""
MAX_KNOWN_FACTS = 100
_KNOWN_FACT_BYTES = 300
# Any known fact may be contradicted, so all are shown while they fit. After that, only the nearest are.
_ALL_KNOWN_BYTES, _NEAREST_KNOWN_BYTES = 4000, 1600
_LABEL_BYTES = 9
# Servers read marks such as <|im_end|> and [INST] as the end of a message, even inside a JSON string.
_TEMPLATE_MARK = re.compile(r"<(?=[^\s\d])|\[(?=/?[A-Z_]{4,}\])")


@dataclass(frozen=True)
class Shown:
    messages: dict[str, Piece]
    """The messages by their labels, in the order said."""
    facts: dict[str, Memory]


def choose(chunk: Chunk, nearest_facts: Sequence[Memory]) -> Shown:
    labels = {True: (f"m{n}" for n in count(1)), False: (f"e{n}" for n in count(1))}
    messages = {next(labels[piece.is_new]): piece for piece in chunk.pieces}
    sizes = [len(_wording(fact).encode(errors="replace")) + _LABEL_BYTES for fact in nearest_facts]
    if sum(sizes) > _ALL_KNOWN_BYTES:
        nearest_facts = nearest_facts[: leading(sizes, _NEAREST_KNOWN_BYTES)]
    # Oldest first, so that one call starts as the last did, and a provider's cache can serve that much.
    in_order = sorted(nearest_facts, key=lambda fact: (fact.created_at, fact.content))
    return Shown(messages, {f"f{n}": fact for n, fact in enumerate(in_order, 1)})


def system_message(config: Config) -> str:
    extraction, text = config.extraction, RULES
    if extraction and "assistant" in extraction.roles:
        text += _ASSISTANTS_RULES
    if extraction and extraction.instructions:
        text += f"\nThis application's own rules on what to keep come first:\n{extraction.instructions}"
    return text


def user_message(shown: Shown) -> str:
    """The input as JSON, so that no text can pose as another message or as a part of the prompt."""
    chats = list(dict.fromkeys(piece.chat for piece in shown.messages.values()))
    messages: dict[bool, list[dict[str, object]]] = {True: [], False: []}
    for label, piece in shown.messages.items():
        fields = {
            "id": label,
            "chat": chats.index(piece.chat) + 1 if chats[1:] else None,
            "role": piece.role,
            "speaker": piece.speaker,
            "date": _day(piece) if piece.is_new and piece.role != "assistant" else None,
            "text": piece.text,
        }
        messages[piece.is_new].append({name: value for name, value in fields.items() if value})
    known = {label: _wording(fact) for label, fact in shown.facts.items()}
    document = {"known": known, "earlier": messages[False], "new": messages[True]}
    text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    return _TEMPLATE_MARK.sub(lambda mark: f"\\u{ord(mark[0]):04x}", text)


def _wording(fact: Memory) -> str:
    return clip(fact.content, _KNOWN_FACT_BYTES)


def _day(piece: Piece) -> str:
    return f"{piece.occurred_at.date().isoformat()} {piece.occurred_at:%A}"
