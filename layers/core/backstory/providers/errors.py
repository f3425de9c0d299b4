"""How a model provider can fail. Messages reach callers, so they never quote a prompt or a reply."""

import re
from typing import NamedTuple

# Servers share no error code for this.
TOO_LONG = re.compile(r"context[ _](length|size|window|limit)|too long|too many input tokens", re.IGNORECASE)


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
        """True if waiting may cure it."""
        return self.retryable and not isinstance(self, UnusableReplyError)


class TimedOutError(ProviderError):
    def __init__(self) -> None:
        super().__init__("the provider did not answer in time", retryable=True)


class CredentialError(ProviderError):
    """A key has expired or is refused. That is no event's fault, so events wait for the operator as for an outage."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retryable=True)


class InputTooLongError(ProviderError):
    def __init__(self) -> None:
        super().__init__("the provider refused the input as too long for the model", retryable=False)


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


def error_for_status(status: int, retry_after: str) -> ProviderError:
    hint = {401: ": it rejected the API key", 403: ": it denied access", 404: ": it has no such model"}
    message = f"the provider answered HTTP {status}{hint.get(status, '')}"
    if status in (401, 403):
        return CredentialError(message)
    return ProviderError(
        message,
        retryable=status in (408, 409, 429) or status >= 500,
        retry_after=int(retry_after) if retry_after.isdecimal() else 0,
    )
