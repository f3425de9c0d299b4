"""The Python SDK for Backstory."""

from backstory_client.client import AsyncClient, Client
from backstory_client.errors import (
    ApiError,
    AuthenticationError,
    BackstoryError,
    BadFileError,
    BadInputError,
    ConfigurationError,
    ConflictError,
    ConnectionFailedError,
    EventError,
    EventFailedError,
    ForbiddenError,
    NotFoundError,
    ThrottledError,
    TooLargeError,
    UnavailableError,
    UnexpectedResponseError,
    WaitTimeoutError,
)
from backstory_client.generated import models, params
from backstory_client.wrapping import wrap

__all__ = [
    "ApiError",
    "AsyncClient",
    "AuthenticationError",
    "BackstoryError",
    "BadFileError",
    "BadInputError",
    "Client",
    "ConfigurationError",
    "ConflictError",
    "ConnectionFailedError",
    "EventError",
    "EventFailedError",
    "ForbiddenError",
    "NotFoundError",
    "ThrottledError",
    "TooLargeError",
    "UnavailableError",
    "UnexpectedResponseError",
    "WaitTimeoutError",
    "models",
    "params",
    "wrap",
]
