"""One call with its retries, written once for both clients.

A flow is a generator that does no I/O. It yields a `Send` or a `Sleep`, which its client performs in its own way.
"""

import json
import random
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import httpx2

from backstory_client import errors

T = TypeVar("T")

_MAX_WAIT_SECONDS = 30
_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout)
_GATEWAY_ADVICE = {
    401: "The call carried no key",
    403: "The key is unknown, expired or revoked",
    404: "There is no such operation at this URL; check the URL, or upgrade the stack",
    413: "The request is too large; split it into several calls",
    429: "The gateway is throttling calls; slow down, or raise its limit",
}


@dataclass(frozen=True)
class Send:
    """Asks the client to post a request. The flow gets back the response, or the error that prevented one."""

    path: str
    body: bytes


@dataclass(frozen=True)
class Sleep:
    seconds: float


Outcome: TypeAlias = httpx2.Response | httpx2.RequestError
Flow: TypeAlias = Generator[Send | Sleep, Any, T]


def exchange(operation: str, body: bytes, *, repeatable: bool, max_retries: int) -> Flow[dict[str, Any]]:
    """Make one call, with retries. One that is not `repeatable` is resent only if it is known to have done nothing."""
    retries = 0
    while True:
        outcome: Outcome = yield Send(f"/v1/{operation}", body)
        if isinstance(outcome, httpx2.Response) and outcome.is_success:
            if (answer := _json_object(outcome)) is None:
                raise errors.UnexpectedResponseError(f"{outcome.url} did not answer as Backstory does; check the URL")
            return answer
        if retries >= max_retries or not (_did_nothing(outcome) or (repeatable and _is_transient(outcome))):
            if isinstance(outcome, httpx2.Response):
                raise _refusal(outcome)
            raise _no_answer(outcome, repeatable) from outcome
        yield Sleep(_wait_seconds(outcome, retries))
        retries += 1


def _did_nothing(outcome: Outcome) -> bool:
    if isinstance(outcome, httpx2.RequestError):
        return isinstance(outcome, _NEVER_SENT)
    # A 503 without Retry-After is the gateway's timeout, and the function may have finished since.
    return outcome.status_code == 429 or (outcome.status_code == 503 and "retry-after" in outcome.headers)


def _is_transient(outcome: Outcome) -> bool:
    return isinstance(outcome, httpx2.RequestError) or outcome.status_code in (502, 503, 504)


def _wait_seconds(outcome: Outcome, retries: int) -> float:
    asked = outcome.headers.get("retry-after", "") if isinstance(outcome, httpx2.Response) else ""
    seconds = float(asked) if asked.isdecimal() else 0.25 * 2 ** min(retries, 10)
    return float(min(seconds, _MAX_WAIT_SECONDS) * random.uniform(1, 1.25))


def _json_object(response: httpx2.Response) -> dict[str, Any] | None:
    try:
        body = json.loads(response.content)
    except ValueError:
        return None
    return body if isinstance(body, dict) else None


def _refusal(response: httpx2.Response) -> errors.ApiError:
    status = response.status_code
    error_type = errors.BY_STATUS.get(status, errors.ApiError)
    match _json_object(response):
        case {"error": {"message": message, "code": code, "request_id": request_id} as cause}:
            return error_type(message, status, code, request_id, cause.get("field"), cause.get("reason"))
    message = _GATEWAY_ADVICE.get(status) or response.reason_phrase
    return error_type(message, status, request_id=response.headers.get("apigw-requestid"))


def _no_answer(error: httpx2.RequestError, repeatable: bool) -> errors.ConnectionFailedError:
    message = f"No answer from {error.request.url}: {str(error).rstrip('.') or type(error).__name__}."
    if not repeatable and not isinstance(error, _NEVER_SENT):
        message += " The call may have taken effect, so it was not repeated."
    return errors.ConnectionFailedError(message)
