"""The inner form: what a turn holds, whichever vendor's shape it came in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from backstory.base import exact_json

Turn = dict[str, Any]
Block = dict[str, Any]
Format = Literal["chat", "responses", "anthropic", "bedrock", "ai-sdk"]

REASONING = "reasoning"
HOSTED = "the work of a provider's own tool"
ENCRYPTED = "an encrypted turn"
UNKNOWN = "content in no known shape"

# The fields in which providers keep signatures and encrypted data, which only they can read.
SEALED_FIELDS = (
    *("signature", "thought_signature", "thoughtSignature", "encrypted_content", "encrypted_stdout"),
    *("encrypted_index", "reasoningEncryptedContent", "redactedContent", "redactedData"),
)
_NOT_WORDS = ("type", "id", "status")


@dataclass(frozen=True)
class Own:
    """A part's original block, which is written back unchanged when a prompt is in the same format."""

    format: Format
    block: Block


@dataclass(frozen=True)
class Text:
    text: str
    own: Own | None = None
    is_spoken: bool = True
    """False for what is not the speaker's own words, such as an attached document."""


@dataclass(frozen=True)
class Media:
    kind: Literal["image", "audio", "video", "file"]
    media_type: str = ""
    data: str = ""
    """The bytes, in base64."""
    url: str = ""
    openai_file_id: str = ""
    filename: str = ""
    detail: str = ""
    own: Own | None = None


@dataclass(frozen=True)
class Native:
    """Vendor-specific content, such as reasoning. Only its own format can take it, and only unchanged."""

    what: str
    own: Own | None = None
    text: str = ""
    sealed_chars: int = 0


@dataclass(frozen=True)
class Unknown:
    text: str = ""
    mark: str = ""
    """The note that stands for this part in a prompt, if the part has no text."""
    own: None = None


Content = Text | Media | Native | Unknown
NOTHING = Text("", is_spoken=False)
"""A part of a known shape that is no content, such as a cache breakpoint."""


@dataclass(frozen=True)
class Result:
    call_id: str | None
    content: list[Content]
    is_error: bool = False
    own: Own | None = None


@dataclass(frozen=True)
class Call:
    call_id: str | None
    name: str
    arguments: str
    own: Own | None = None
    """The fields that only the call's own format has, or the whole item if the call is hosted."""
    kind: Literal["function", "custom", "hosted"] = "function"
    """A custom tool takes free text. A hosted one is defined by the provider, and run by the caller."""
    result: Result | None = None
    """Set once the call has been paired with its result."""


Part = Content | Call | Result


@dataclass(slots=True)
class Reading:
    """One turn, parsed into parts. A prompt reads every turn that it shows, so what is often asked is found once."""

    shape: Format
    role: str | None
    """`tool` for a message that only carries results, whatever its role was. None if the turn is no message."""
    parts: list[Part]
    name: str = ""
    is_plain: bool = False
    """Whether the turn's content was a string, and not a list."""
    calls: list[Call] = field(init=False)
    results: list[Result] = field(init=False)
    call_ids: list[str] = field(init=False)
    """The ids of the calls whose results are left to a later turn."""
    answered_ids: list[str] = field(init=False)
    """The ids of the earlier turns' calls that this turn answers."""
    is_result: bool = field(init=False)

    def __post_init__(self) -> None:
        self.calls, self.results = [], []
        for part in self.parts:
            if isinstance(part, Call):
                self.calls.append(part)
            elif isinstance(part, Result):
                self.results.append(part)
        self.call_ids = _ids_only_in(self.calls, self.results) if self.calls else []
        self.answered_ids = _ids_only_in(self.results, self.calls) if self.results else []
        self.is_result = self.role == "tool" or (self.role is None and bool(self.results))

    @property
    def is_reasoning(self) -> bool:
        return self.role is None and any(map(is_reasoning, self.parts))

    @property
    def spoken(self) -> str:
        """The speaker's own words, without images, files, reasoning, tool calls and results."""
        return "\n".join(part.text for part in self.parts if isinstance(part, Text) and part.is_spoken)

    @property
    def chars(self) -> int:
        """The characters of text and of calls' arguments, which is what `limit_chars` counts."""
        said = (part.text for part in self.flattened() if isinstance(part, Text | Native | Unknown))
        return sum(map(len, said)) + sum(len(call.arguments) for call in self.calls)

    def flattened(self) -> Iterator[Part]:
        """Every part, with each result followed by the parts of its content."""
        for part in self.parts:
            yield part
            if isinstance(part, Result):
                yield from part.content


def is_reasoning(part: Part) -> bool:
    return isinstance(part, Native) and part.what == REASONING


def native(what: str, format_: Format | None, block: Block, sealed: tuple[str, ...] = SEALED_FIELDS) -> Native:
    """A `Native` part from a block. If `format_` is None, no API accepts the block, so it is never written back."""
    strings = list(_strings(block, ""))
    return Native(
        what,
        Own(format_, without_nulls(block)) if format_ else None,
        "".join(text for name, text in strings if name not in (*sealed, *_NOT_WORDS)),
        sum(len(text) for name, text in strings if name in sealed),
    )


def unknown(block: object) -> Unknown:
    fields = block if isinstance(block, dict) else {}
    mark = "[image omitted]" if "image" in string(fields.get("type")) else "[attachment omitted]"
    return Unknown(string(fields.get("text")), mark)


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else exact_json.dumps(value).decode()


def string(value: object) -> str:
    """Senders can put anything anywhere, so a field that should be a string is read through this."""
    return value if isinstance(value, str) else ""


def id_of(value: object) -> str | None:
    return value if isinstance(value, str) else None


def first_id(block: Block, *names: str) -> str | None:
    return next((block[name] for name in names if isinstance(block.get(name), str)), None)


def picked(block: Block, *names: str) -> Block:
    return {name: block[name] for name in names if block.get(name) is not None}


def without_nulls(block: Block) -> Block:
    return picked(block, *block)


def _ids_only_in(these: list[Call] | list[Result], others: list[Call] | list[Result]) -> list[str]:
    elsewhere = {part.call_id for part in others}
    return [part.call_id for part in these if part.call_id is not None and part.call_id not in elsewhere]


def _strings(value: object, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _strings(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, key)
