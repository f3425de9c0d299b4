"""How a model provider can fail. Messages reach callers, so they never quote a prompt or a reply."""

from typing import NamedTuple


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
