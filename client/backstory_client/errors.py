"""Everything that the SDK raises."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from backstory_client.generated.models import Event


class BackstoryError(Exception):
    """The base of every error that the SDK raises."""


class ConfigurationError(BackstoryError):
    """The URL or the key is missing or malformed."""


class BadFileError(BackstoryError):
    """A file to import or restore cannot be read."""


class ConnectionFailedError(BackstoryError):
    """The service did not answer."""


class UnexpectedResponseError(BackstoryError):
    """The answer was not one that Backstory gives."""


class ApiError(BackstoryError):
    """The service, or the gateway before it, refused the call or failed."""

    def __init__(
        self,
        message: str,
        status: int,
        code: str | None = None,
        request_id: str | None = None,
        field: str | None = None,
        reason: str | None = None,
    ) -> None:
        super().__init__(message, status, code, request_id, field, reason)
        self.message, self.status, self.code, self.request_id = message, status, code, request_id
        self.field, self.reason = field, reason

    def __str__(self) -> str:
        request = f", request {self.request_id}" if self.request_id else ""
        return f"{self.message} (HTTP {self.status}{request})"


class BadInputError(ApiError):
    """400"""


class AuthenticationError(ApiError):
    """401"""


class ForbiddenError(ApiError):
    """403: the key is unknown, or does not reach this far."""


class NotFoundError(ApiError):
    """404"""


class ConflictError(ApiError):
    """409"""


class TooLargeError(ApiError):
    """413"""


class ThrottledError(ApiError):
    """429, still after the retries."""


class UnavailableError(ApiError):
    """503, still after the retries."""


def is_outage(error: BackstoryError) -> bool:
    """True if the service is away, and the same call may work later."""
    is_busy = isinstance(error, ApiError) and (error.status == 429 or error.status >= 500)
    return is_busy or isinstance(error, ConnectionFailedError)


class EventError(BackstoryError):
    """An event that was waited for did not become searchable. Its turns are stored all the same."""

    def __init__(self, message: str, event: "Event") -> None:
        super().__init__(message, event)
        self.message, self.event = message, event

    def __str__(self) -> str:
        return self.message


class EventFailedError(EventError):
    """Processing failed. `retry` queues the event again."""


class WaitTimeoutError(EventError):
    """Processing is still under way."""


BY_STATUS: dict[int, type[ApiError]] = {
    400: BadInputError,
    401: AuthenticationError,
    403: ForbiddenError,
    404: NotFoundError,
    409: ConflictError,
    413: TooLargeError,
    429: ThrottledError,
    503: UnavailableError,
}
