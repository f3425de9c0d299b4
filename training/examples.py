"""The training data, and the variations of it that each pass shows the model."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from backstory.index.labels import FRAMED, HEADS, REQUESTS, SUBJECTS

DATA = Path(__file__).with_name("data")
HELD_OUT_SHARE = 0.05
_AMONG_REMARKS, _TOGETHER = 0.2, 0.3

_MARK = re.compile(r"\[\[([a-z_|]+)(\^?)\]\] ")
_LAST_STOP = re.compile(r"[.。!！।](?=\s*\Z)")
_PUNCTUATION = re.compile(r"[.,!?'’。，、！？؟،।¿¡]")


@dataclass(frozen=True)
class Part:
    """A sentence, or a few that share a label. It has one of `labels`."""

    text: str
    labels: frozenset[str]
    leans: bool = False

    @property
    def lasts(self):
        return self.labels <= set(SUBJECTS)

    @property
    def is_remark(self):
        return self.labels in ({"chat"}, {"info"}, {"episode"}, {"info", "help"}, {"info", "technical"})


@dataclass(frozen=True)
class Example:
    language: str
    parts: tuple[Part, ...]
    whole: tuple[tuple[str, frozenset[str]], ...] = ()
    """Heads that judge the whole text, each with its right answers."""

    @property
    def text(self):
        return "".join(part.text for part in self.parts)

    @property
    def is_framed(self):
        return any(part.labels <= set(FRAMED) for part in self.parts)


def is_held_out(text):
    return zlib.crc32(text.encode()) % 1000 < 1000 * HELD_OUT_SHARE


def rows(name):
    return [line.split("\t") for line in (DATA / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")]


def read():
    facts = [
        replace(unlabelled(text), whole=(("topic", frozenset([topic])), ("state", frozenset([state]))))
        for _, topic, state, text in rows("facts.tsv")
    ]
    # There are few facts, so each pass shows them twice.
    return 2 * facts + [parse(*row) for row in rows("messages.tsv")]


def unlabelled(text):
    return Example("", (Part(text, frozenset()),))


def parse(language, marked):
    before, *pieces = _MARK.split(marked.replace("\\n", "\n"))
    parts = tuple(
        Part(text, frozenset(labels.split("|")), bool(leans))
        for labels, leans, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    )
    if before or not parts or not all(part.text.strip() and part.labels <= set(HEADS["label"]) for part in parts):
        raise ValueError(f"each sentence must open with a known label: {marked}")
    return Example(language, parts, (("intent", _intents(parts)),))


def _intents(parts):
    """What the message may want, as a request. One that only tells is answered with what is known of the user."""
    if asked := {label for part in parts if part.labels <= set(REQUESTS) for label in part.labels}:
        return frozenset(asked)
    if all(part.labels == {"chat"} for part in parts):
        return frozenset(["chat"])
    if parts[0].leans or any("once" in part.labels for part in parts):
        return frozenset(["help", "general", "follow_up"])
    return frozenset(["help"] if any(part.lasts for part in parts) else ["help", "general"])


def varied(examples, chance):
    """One pass over the examples, in a new order, with some typed carelessly, joined or given other pasted words."""
    remarks, lasting = defaultdict(list), defaultdict(list)
    for example in (example for example in examples if not example.is_framed):
        lasting[example.language] += [part for part in example.parts if part.lasts and not part.leans]
        if len(example.parts) == 1 and example.parts[0].is_remark:
            remarks[example.language] += [example] * (3 if "info" in example.parts[0].labels else 1)
    found = []
    for example in examples:
        if not example.language:
            found.append(example)
        elif example.is_framed:
            found.append(_careless(_with_other_paste(example, lasting[example.language], chance), chance))
            found += _frame_with_statements(example, lasting[example.language], chance)
            found += _after_a_statement(example, lasting[example.language], chance)
        elif remarks[example.language] and len(example.text) < 200 and chance.random() < _AMONG_REMARKS:
            found.append(_careless(_among(remarks[example.language], example, chance), chance))
        else:
            found.append(_careless(example, chance))
    plain = [one for one in examples if lasting[one.language] and not one.is_framed and len(one.text) < 200]
    for example in chance.sample(plain, int(_TOGETHER * len(plain))):
        found.append(_careless(_with_statements(example, lasting[example.language], chance), chance))
    return chance.sample(found, len(found))


def _with_other_paste(example, lasting, chance):
    """A user's own statement, in the middle of a paste, teaches that the frame decides and not the words."""
    parts = list(example.parts)
    inside = [n for n in range(1, len(parts) - 1) if all(part.labels == {"pasted"} for part in parts[n - 1 : n + 2])]
    if inside and lasting and chance.random() < 0.6:
        place = chance.choice(inside)
        gap = parts[place].text[len(parts[place].text.rstrip()) :]
        parts[place] = Part(ended(chance.choice(lasting).text) + gap, parts[place].labels)
    return replace(example, parts=tuple(parts))


def _frame_with_statements(example, lasting, chance):
    """The line that introduces a paste, followed by nothing but users' own statements."""
    frame, pasted = example.parts[0], frozenset(["pasted"])
    if not (
        lasting
        and frame.text.endswith("\n")
        and frame.labels <= {"once", *REQUESTS}
        and example.parts[1].labels == pasted
    ):
        return []
    statements = (Part(f"{ended(part.text)} ", pasted) for part in chance.choices(lasting, k=chance.randint(1, 3)))
    return [Example(example.language, (frame, *statements))]


def _after_a_statement(example, lasting, chance):
    """What a user says before they introduce a paste or a role-play is still their own."""
    if not lasting or example.parts[0].labels == {"pasted"} or len(example.text) > 300 or chance.random() < 0.5:
        return []
    own = chance.choice(lasting)
    return [Example(example.language, (replace(own, text=f"{ended(own.text)} "), *example.parts))]


def _with_statements(example, lasting, chance):
    """People also tell several things in a row, and around a request. With no frame, that is no role-play."""
    parts = list(example.parts)
    for part in chance.choices(lasting, k=chance.randint(1, 2)):
        places = [place for place in range(len(parts) + 1) if place == len(parts) or not parts[place].leans]
        parts.insert(chance.choice(places), part)
    return Example(example.language, tuple(replace(part, text=f"{ended(part.text)} ") for part in parts))


def _among(remarks, example, chance):
    """In real chats most sentences tell nothing lasting, and a sentence keeps its label whatever stands beside it."""
    messages = chance.choices(remarks, k=chance.randint(1, 3))
    messages.insert(0 if example.parts[0].leans else chance.randint(0, len(messages)), example)
    parts = []
    for *others, last in (message.parts for message in messages):
        parts += [*others, replace(last, text=ended(last.text) + chance.choice("      \n"))]
    asks = any(part.labels <= set(REQUESTS) for part in example.parts)
    return Example(example.language, tuple(parts), example.whole if asks else ())


def ended(text):
    return text.strip() + ("." if text.strip()[-1].isalnum() else "")


def _careless(example, chance):
    """Tidy text is made careless and careless text tidy, so that neither stands for a label."""
    draw, parts = chance.random(), example.parts
    if draw < 0.1 and not example.is_framed and len(example.text) < 200:
        texts = [_PUNCTUATION.sub("", part.text).lower() for part in parts]
    elif draw < 0.25:
        texts = [*(part.text for part in parts[:-1]), _LAST_STOP.sub("", parts[-1].text)]
    elif draw < 0.35 and len(parts) == 1 and parts[0].labels.isdisjoint(REQUESTS):
        texts = [ended(parts[0].text[0].upper() + parts[0].text[1:])]
    else:
        return example
    changed = tuple(replace(part, text=text) for part, text in zip(parts, texts, strict=True))
    return replace(example, parts=changed) if all(text.strip() for text in texts) else example
