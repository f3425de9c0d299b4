"""How a model provider can fail. Messages reach callers, so they never quote a prompt or a reply."""

import re
import time
from collections.abc import Mapping, Sequence
from email.utils import parsedate_to_datetime
from typing import NamedTuple

# Matches a provider's message for an input that is too long. Servers share no error code for that.
TOO_LONG = re.compile(r"context[ _](length|size|window|limit)|too long|too many input tokens", re.IGNORECASE)
# An error's code or parameter, such as `insufficient_quota`. Anything wordier might quote the input.
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.\[\]-]{0,63}")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_MAX_WAIT_SECONDS = 3600

LIMIT_REACHED = "the namespace has used its limits.tokens_per_day; model work waits for the next day (UTC)"


class TokenUsage(NamedTuple):
    input_tokens: int
    output_tokens: int


_NO_USAGE = TokenUsage(0, 0)


class ProviderError(Exception):
    def __init__(self, message: str, retryable: bool, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retryable = retryable
        self.retry_after = retry_after

    @property
    def is_outage(self) -> bool:
        """True if the same call may succeed after a wait."""
        return self.retryable and not isinstance(self, UnusableReplyError)


class TimedOutError(ProviderError):
    def __init__(self) -> None:
        super().__init__("the provider did not answer in time", retryable=True)


class CredentialError(ProviderError):
    """A key has expired or is refused. That is no event's fault, so events wait for the operator as for an outage."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retryable=True)


class LimitReachedError(ProviderError):
    def __init__(self) -> None:
        super().__init__(LIMIT_REACHED, retryable=False)


class RejectedRequestError(ProviderError):
    """The provider found fault with what it was sent."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retryable=False)


class InputTooLongError(RejectedRequestError):
    def __init__(self) -> None:
        super().__init__("the provider refused the input as too long for the model")


class UnusableReplyError(ProviderError):
    """The provider answered, but with nonsense. That is worth a few more tries, not a day of them."""

    def __init__(self, message: str, usage: TokenUsage = _NO_USAGE) -> None:
        super().__init__(message, retryable=True)
        self.usage = usage


class CutOffError(UnusableReplyError):
    pass


class EmptyReplyError(UnusableReplyError):
    pass


class RefusedError(UnusableReplyError):
    pass


def error_for_status(status: int, headers: Mapping[str, str], names: Sequence[object] = ()) -> ProviderError:
    """The error for an HTTP status. `names` are the provider's error code, and the parameter that it blames."""
    hint = {401: ": it rejected the API key", 403: ": it denied access", 404: ": it has no such model"}
    labelled = zip(("code", "parameter"), names, strict=False)
    details = ", ".join(
        f"{label} {name}" for label, name in labelled if isinstance(name, str) and _NAME.fullmatch(name)
    )
    message = f"the provider answered HTTP {status}{hint.get(status, '')}" + (f" ({details})" if details else "")
    if status in (401, 403):
        return CredentialError(message)
    if status in (400, 422):
        return RejectedRequestError(message)
    retry_after = min(max(_asked_wait(headers), 0), _MAX_WAIT_SECONDS)
    return ProviderError(message, retryable=status in (408, 409, 429) or status >= 500, retry_after=retry_after)


def _asked_wait(headers: Mapping[str, str]) -> float:
    for header, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if _NUMBER.fullmatch(headers.get(header, "")):
            return float(headers[header]) * seconds
    try:
        return parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
