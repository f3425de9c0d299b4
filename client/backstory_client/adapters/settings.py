"""The options that every adapter takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar

from backstory_client.adapters import logger
from backstory_client.errors import BackstoryError, ConfigurationError, is_outage
from backstory_client.exchange import Flow

T = TypeVar("T")

MAX_QUERY_CHARS = 8000


class Options(TypedDict, total=False):
    """The fields of `Settings`."""

    agent_id: str | None
    max_tokens: int | None
    memory_tokens: int | None
    include: Sequence[str]
    fail_open: bool


@dataclass(frozen=True)
class Settings:
    agent_id: str | None = None
    """The agent that stored turns are labelled with."""
    max_tokens: int | None = None
    """The budget for history and memory together."""
    memory_tokens: int | None = None
    include: Sequence[str] = ()
    fail_open: bool = False
    """Go on without memory while the service is away."""

    def __post_init__(self) -> None:
        if isinstance(self.include, str):
            raise ConfigurationError("include must be a list of actors' ids.")

    @property
    def for_context(self) -> dict[str, Any]:
        """Fields for `context`. By default a tool loop has a larger budget, so that its exchange is not shortened."""
        fields: dict[str, Any] = {"max_tokens": self.max_tokens, "memory_tokens": self.memory_tokens}
        if self.max_tokens is None:
            fields |= {"max_tokens": 16_000, "loop_tokens": 100_000}
        return fields | ({"include": self.include} if self.include else {})

    def unless_outage(self, flow: Flow[T], otherwise: T) -> Flow[T]:
        try:
            return (yield from flow)
        except BackstoryError as error:
            if not (self.fail_open and is_outage(error)):
                raise
            logger.warning("Backstory is away, so the run goes on without it: %s", error)
            return otherwise
