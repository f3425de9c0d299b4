"""The one place that every call to a model passes, where it is timed, held to its namespace's limit and counted."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, Protocol

from backstory.base import timing
from backstory.base.observability import record_metric
from backstory.providers.errors import (
    CredentialError,
    LimitReachedError,
    ProviderError,
    TimedOutError,
    UnusableReplyError,
)

Purpose = Literal["extract", "summary", "embed"]

_CHARS_PER_TOKEN = 4
_MAX_TOKENS = 10**9


@dataclass
class Bill:
    """What a provider may charge for. One use of a model can take several calls."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, input_tokens: int, output_tokens: int = 0) -> None:
        self.calls += 1
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens


class Meter(Protocol):
    def is_at_limit(self) -> bool: ...

    def record(self, model_name: str, purpose: Purpose, bill: Bill) -> None: ...


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def charging(meter: Meter) -> Iterator[None]:
    """Charge model calls in the block to this meter. Every request and every slice of a job runs inside one."""
    token = _meter.set(meter)
    try:
        yield
    finally:
        _meter.reset(token)


@contextmanager
def billed(model_name: str, purpose: Purpose) -> Iterator[Bill]:
    """Wrap a use of a hosted model. Add each answer to the bill before judging it: a useless one costs as much."""
    meter, bill = _meter.get(), Bill()
    if meter and meter.is_at_limit():
        raise LimitReachedError
    try:
        with timing.waiting_for("embed" if purpose == "embed" else "model"):
            yield bill
    except ProviderError as error:
        if isinstance(error, CredentialError):
            record_metric("RejectedCredentials", 1)
        # The provider took the call, and did not say what it cost.
        if isinstance(error, TimedOutError | UnusableReplyError):
            bill.calls = max(bill.calls, 1)
        raise
    finally:
        if meter and bill.calls:
            meter.record(model_name, purpose, bill)


def tokens(reported: object, texts: Iterable[str]) -> int:
    """The provider's count, or an estimate where it gives none, so that a limit holds with any server."""
    if isinstance(reported, int) and 0 <= reported <= _MAX_TOKENS:
        return reported
    return math.ceil(sum(map(len, texts)) / _CHARS_PER_TOKEN)
