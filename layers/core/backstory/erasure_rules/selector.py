"""The selector and scope of a deletion."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from backstory.base.fields import Id, Identifier, Request, Time, not_blank, text_within
from backstory.base.filters import MetadataFilter, operators_of
from backstory.text.folding import fold
from backstory.turns.written import without_chance_matches

SelectorKind = Literal[
    "ids", "message_ids", "event_ids", "document_ids", "filter", "before", "since", "contains", "all"
]


def _not_null(value: Any) -> Any:
    if value is None:
        raise ValueError("must not be null in a delete, where a lost value would widen it; leave it out to mean any")
    return value


def _selects_something(wanted: dict[str, Any]) -> dict[str, Any]:
    operands = [operand for value in wanted.values() for operand in operators_of(value).values()]
    if not operands or "" in wanted or any(operand in (None, "", [], {}) for operand in operands):
        raise ValueError("must not be empty, or hold an empty key or value")
    return wanted


def _only_true(value: bool) -> bool:
    if not value:
        raise ValueError("must be true; use another selector to delete less")
    return value


def _omit_null(schema: dict[str, Any]) -> None:
    schema.update(next(option for option in schema.pop("anyOf") if option != {"type": "null"}))
    schema.pop("default", None)


def _optional(description: str) -> Any:
    """A field that may be left out, but not null."""
    return Field(None, description=description, json_schema_extra=_omit_null)


NotNull = BeforeValidator(_not_null)
Ids = Annotated[list[Id], Field(min_length=1, max_length=1000)]
DocumentIds = Annotated[list[Identifier], Field(min_length=1, max_length=1000)]
Phrase = Annotated[str, text_within(1000), AfterValidator(not_blank)]


class Selector(Request):
    """Exactly one of these, except that `since` and `before` can go together."""

    ids: Annotated[Ids | None, NotNull] = _optional("Memories: turns, facts or documents.")
    message_ids: Annotated[Ids | None, NotNull] = _optional("Messages.")
    event_ids: Annotated[Ids | None, NotNull] = _optional("Everything that these calls of `add` stored.")
    document_ids: Annotated[DocumentIds | None, NotNull] = _optional("Documents.")
    filter: Annotated[Annotated[MetadataFilter, AfterValidator(_selects_something)] | None, NotNull] = _optional(
        "Messages whose metadata matches, as in `search`."
    )
    since: Annotated[Time | None, NotNull] = _optional("Messages that occurred at or after this time.")
    before: Annotated[Time | None, NotNull] = _optional("Messages that occurred before this time.")
    contains: Annotated[Phrase | None, NotNull] = _optional("Whatever holds this text, in any case.")
    all: Annotated[Annotated[bool, AfterValidator(_only_true)] | None, NotNull] = _optional(
        "Everything in scope, with its sessions, and the actor's own profile unless a session or agent is named."
    )

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if self.since and self.before and self.since >= self.before:
            raise ValueError("since must be earlier than before")
        if len(self.model_fields_set) != 1 and self.model_fields_set != {"since", "before"}:
            raise ValueError(f"must hold exactly one of {', '.join(type(self).model_fields)}, or since with before")
        return self

    @property
    def kind(self) -> SelectorKind:
        (kind,) = {"since"} if self.since else self.model_fields_set
        return kind  # type: ignore[return-value]

    @property
    def is_time_range(self) -> bool:
        return self.since is not None or self.before is not None

    def finds(self, texts: Iterable[str]) -> bool:
        phrase = fold(self.contains or "")
        return any(phrase in fold(without_chance_matches(text, len(phrase))) for text in texts)

    def spans(self, moment: datetime) -> bool:
        return (self.since is None or moment >= self.since) and (self.before is None or moment < self.before)


class Target(Request):
    """What to erase among one actor's data."""

    selector: Selector
    session_id: Annotated[Identifier | None, NotNull] = _optional("Only within this session.")
    agent_id: Annotated[Identifier | None, NotNull] = _optional("Only what was said with this agent.")
    with_replies: bool = Field(
        default=False,
        description="Also erase the assistant's replies to the selected turns, with their tools' results.",
    )

    @property
    def is_whole_actor(self) -> bool:
        return bool(self.selector.all) and self.session_id is None and self.agent_id is None
