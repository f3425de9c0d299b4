"""HTTP responses, and the one map from errors to them."""

from typing import Any

import psycopg
from pydantic import Field

from backstory.base import exact_json
from backstory.base.errors import RefusalError, UnavailableError
from backstory.base.fields import Model
from backstory.base.observability import log_failure
from backstory.providers.errors import ProviderError

_RETRY_AFTER_SECONDS = 2


class ErrorDetail(Model):
    code: str
    message: str = Field(description="Names the field and the cure.")
    request_id: str
    field: str | None = Field(default=None, description="The field that it is about, such as `turns[0].content`.")
    reason: str | None = Field(default=None, description="A cause that a client can mend, such as `stale_cursor`.")


class ErrorResponse(Model):
    error: ErrorDetail


def json_response(status: int, body: object, request_id: str) -> dict[str, Any]:
    headers = {
        "content-type": "application/json",
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
        "x-request-id": request_id,
    }
    if status == UnavailableError.status:
        headers["retry-after"] = str(_RETRY_AFTER_SECONDS)
    return {"statusCode": status, "headers": headers, "body": exact_json.dumps_quickly(body).decode()}


def error_response(error: Exception, request_id: str) -> dict[str, Any]:
    if isinstance(error, RefusalError):
        status, code, message = error.status, error.code, str(error)
    else:
        log_failure("Request failed", error, request_id=request_id)
        if isinstance(error, psycopg.OperationalError):
            status, code, message = 503, "unavailable", "The database is away or busy; try again shortly"
        elif isinstance(error, ProviderError):
            status, code, message = 503, "unavailable", str(error)
        else:
            status, code, message = 500, "internal", "Backstory failed; its log has the cause under this request_id"
    detail = ErrorDetail(code=code, message=message, request_id=request_id)
    if isinstance(error, RefusalError):
        detail.field, detail.reason = error.field, error.reason
    return json_response(status, ErrorResponse(error=detail), request_id)
