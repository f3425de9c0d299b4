"""The field types, limits and base models that requests share."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, TypeGuard
from uuid import UUID

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, Strict
from pydantic_core import PydanticCustomError

from backstory.base import exact_json

KIB = 1024
MIB = 1024 * KIB
MAX_NESTING = 64
MAX_QUERY_CHARS = 8000
MAX_GRANTED_ACTORS = 100

# The years 2 to 9998 in any time zone, so that a time is still valid when it comes back in UTC.
_EARLIEST, _LATEST = datetime(1, 12, 31, tzinfo=UTC), datetime(9999, 1, 2, tzinfo=UTC)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_UNFIT_FOR_AN_ID = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
MAX_IDENTIFIER_CHARS = 256


def too_large(problem: str) -> PydanticCustomError:
    """A validation error that is answered with 413 rather than 400."""
    return PydanticCustomError("too_large", "{problem}", {"problem": problem})


def check_json_limits(value: Any, max_bytes: int) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        containers = (item for item in level if isinstance(item, dict | list))
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
        if not level:
            break
    if any(isinstance(item, dict | list) for item in level):
        raise ValueError(f"is nested more than {MAX_NESTING} levels deep; flatten it")
    if (size := len(exact_json.dumps(value))) > max_bytes:
        limit = f"{max_bytes // MIB} MiB" if max_bytes >= MIB else f"{max_bytes // KIB} KiB"
        raise too_large(f"is {size} bytes as JSON, over the limit of {limit} ({max_bytes} bytes); send less")


def json_within(max_bytes: int) -> AfterValidator:
    def check(value: Any) -> Any:
        check_json_limits(value, max_bytes)
        return value

    return AfterValidator(check)


def text_within(max_chars: int) -> AfterValidator:
    """A length limit for free text. Pydantic's own would refuse half an emoji."""

    def check(text: str) -> str:
        if len(text) > max_chars:
            raise too_large(f"is {len(text)} characters, over the limit of {max_chars}; shorten it")
        return text

    return AfterValidator(check)


def at_most(limit: int, things: str) -> BeforeValidator:
    """A limit on a list's length, checked before its items so that a huge list is refused quickly."""

    def check(items: Any) -> Any:
        if isinstance(items, list) and len(items) > limit:
            raise too_large(f"holds {len(items)} {things}, over the limit of {limit}; split it into several calls")
        return items

    return BeforeValidator(check)


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


def parse_time(value: object) -> datetime:
    return parse_zoned_time(value).astimezone(UTC)


def utc_offset_of(moment: datetime) -> int | None:
    """The time's offset from UTC in minutes, or None for UTC itself."""
    return int((moment.utcoffset() or timedelta()).total_seconds() / 60) or None


def local_time(moment: datetime, utc_offset: int | None) -> datetime:
    """The time on the sender's own clock, labelled as UTC."""
    return moment.astimezone(UTC) + timedelta(minutes=utc_offset or 0)


def parse_zoned_time(value: object) -> datetime:
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError("must be an ISO 8601 time, such as 2026-03-01T09:30:00Z") from None
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    if not _EARLIEST <= moment <= _LATEST:
        raise ValueError("must fall in the years 2 to 9998")
    return moment


def is_identifier(value: object) -> TypeGuard[str]:
    """Check an id as `Identifier` does, for values that do not come in a request's body."""
    return isinstance(value, str) and 0 < len(value) <= MAX_IDENTIFIER_CHARS and not _UNFIT_FOR_AN_ID.search(value)


def _without_control_characters(text: str) -> str:
    if _CONTROL_CHARACTER.search(text):
        raise ValueError("must not hold control characters")
    return text


NamespaceName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]
Identifier = Annotated[
    str, Field(min_length=1, max_length=MAX_IDENTIFIER_CHARS), AfterValidator(_without_control_characters)
]
GrantedActors = Annotated[list[Identifier], Field(max_length=MAX_GRANTED_ACTORS)]
Id = Annotated[UUID, Strict(False)]
Time = Annotated[datetime, BeforeValidator(parse_time)]
ZonedTime = Annotated[datetime, BeforeValidator(parse_zoned_time)]
QueryText = Annotated[str, text_within(MAX_QUERY_CHARS), AfterValidator(not_blank)]
Metadata = Annotated[dict[str, Any], json_within(16 * KIB)]


class Model(BaseModel):
    # A function imports far more models than it uses, and building them all would slow its cold start.
    model_config = ConfigDict(defer_build=True)


class Request(Model):
    # An unknown field is refused, so that a misspelt filter cannot widen a call.
    model_config = ConfigDict(extra="forbid", strict=True)


class NamespaceRequest(Request):
    # `@operation` fills `namespace` in from the key, so the field is required here and optional in the API.
    model_config = ConfigDict(json_schema_extra=lambda schema: schema["required"].remove("namespace"))

    namespace: NamespaceName = Field(description="A key that belongs to one may leave it out.")


class ActorRequest(NamespaceRequest):
    actor_id: Identifier | None = Field(None, description="Whose data. A key bound to an actor may leave it out.")


class Notice(BaseModel):
    """A warning: the answer is usable, but less than it could have been."""

    code: str
    message: str
