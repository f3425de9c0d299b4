"""Turns a typed function into the Lambda handler of one operation."""

import base64
import time
from collections.abc import Callable
from typing import Any, get_type_hints

from pydantic import BaseModel

from backstory.access.authentication import caller_of
from backstory.base import parsing
from backstory.base.errors import BadInputError
from backstory.base.fields import NamespaceRequest
from backstory.base.invocation import entry_point
from backstory.base.observability import logger
from backstory.base.preloading import preload
from backstory.base.scope import Access, Caller, NamespaceScope, Scope
from backstory.namespaces import actors
from backstory.namespaces.metering import NamespaceMeter
from backstory.providers import billing
from backstory.web.responses import error_response, json_response

# A deletion holds its actor's lock for longer than this before closing it, so a call that runs again stored nothing.
_CLOSED_ACTOR_SECONDS = 20


class Operation:
    """Checks the key, validates the body, and calls `function(request, reach)`.

    The annotation of the second parameter says what the function gets: a `Scope`, a `NamespaceScope` or the `Caller`.
    A response whose `http_status` property is one of `statuses` chooses its own status; others get the first.
    """

    def __init__(self, name: str, needs: Access, statuses: tuple[int, ...], function: Callable[..., BaseModel]) -> None:
        self.name, self.needs, self.statuses, self.function = name, needs, statuses, function
        self.request_model, self._reach_type, self.response_model = get_type_hints(function).values()
        self._handler = entry_point(self._answer)
        preload(function.__module__, self.request_model.model_rebuild, self.response_model.model_rebuild)

    def __call__(self, event: dict[str, Any], context: object) -> Any:
        return self._handler(event, context)

    def _answer(self, event: dict[str, Any], context: object) -> dict[str, Any]:
        started = time.perf_counter()
        request_id = event["requestContext"]["requestId"]
        try:
            result = self._run(event)
            response = json_response(getattr(result, "http_status", self.statuses[0]), result, request_id)
        except Exception as error:  # noqa: BLE001 (the runtime would log the message, which may hold users' text)
            response = error_response(error, request_id)
        elapsed_ms = round((time.perf_counter() - started) * 1000, 1)
        logger.info(
            "Answered", operation=self.name, request_id=request_id, status=response["statusCode"], ms=elapsed_ms
        )
        return response

    def _run(self, event: dict[str, Any]) -> BaseModel:
        text = event.get("body") or ""
        body = parsing.parse_object(base64.b64decode(text) if event.get("isBase64Encoded") else text.encode())
        caller = caller_of(event, body.get("namespace"))
        caller.require(self.needs, self.name)
        caller.require_reach(body.get("namespace"), body.get("actor_id"))
        if issubclass(self.request_model, NamespaceRequest) and body.get("namespace") is None:
            if caller.namespace is None:
                raise BadInputError("namespace: is required with the admin key")
            body["namespace"] = caller.namespace
        request = parsing.validate(self.request_model, body)
        with billing.charging(NamespaceMeter(name=body.get("namespace"))):
            reach, deadline = self._reach(request, caller), time.monotonic() + _CLOSED_ACTOR_SECONDS
            try:
                return self.function(request, reach)
            except actors.ClosedActorError as closed:
                if not actors.wait_until_open(closed.actor_key, deadline):
                    raise
            return self.function(request, reach)

    def _reach(self, request: Any, caller: Caller) -> Scope | NamespaceScope | Caller:
        if self._reach_type is Caller:
            return caller
        actor_id = getattr(request, "actor_id", None) or caller.actor_id
        if self._reach_type is NamespaceScope:
            return NamespaceScope(request.namespace, actor_id, caller)
        if actor_id is None:
            raise BadInputError("actor_id: is required, unless the key is bound to an actor")
        return Scope(request.namespace, actor_id, caller)


def operation(
    name: str, *, needs: Access, statuses: tuple[int, ...] = (200,)
) -> Callable[[Callable[..., BaseModel]], Operation]:
    return lambda function: Operation(name, needs, statuses, function)
