"""Refusals that callers are told about. A message names the field and the cure, and never quotes users' text."""

import re

_FIELD = re.compile(r"([\w.\[\]]+): ")


class RefusalError(Exception):
    status: int
    code: str
    reason: str | None = None
    """Names a cause that a client can mend by itself."""

    @property
    def field(self) -> str | None:
        found = _FIELD.match(str(self))
        return found[1] if found else None


class BadInputError(RefusalError):
    status, code = 400, "bad_input"


class UnauthorizedError(RefusalError):
    status, code = 401, "unauthorized"


class ForbiddenError(RefusalError):
    status, code = 403, "forbidden"


class BadCredentialError(ForbiddenError):
    """The key or token is not valid at all, as opposed to not reaching far enough."""


class NotFoundError(RefusalError):
    status, code = 404, "not_found"


class ConflictError(RefusalError):
    status, code = 409, "conflict"


class TooLargeError(RefusalError):
    status, code = 413, "too_large"


class UnavailableError(RefusalError):
    status, code = 503, "unavailable"
