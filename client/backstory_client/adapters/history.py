"""Sends an application's messages as a `history`, and after the first call only what is new."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from itertools import compress, count
from operator import ne
from typing import Any, TypeVar

from backstory_client import wire
from backstory_client.adapters import log_warnings
from backstory_client.adapters.settings import Settings
from backstory_client.adapters.shrinking import Turn, storable
from backstory_client.base import Flows
from backstory_client.errors import ConflictError, UnexpectedResponseError
from backstory_client.exchange import Flow
from backstory_client.generated.models import AddResponse, Changes, ContextResponse

Answer = TypeVar("Answer", bound=AddResponse | ContextResponse)


class History:
    """Remembers the messages last sent, and translates and sends only the new ones, each as one turn."""

    def __init__(
        self, api: Flows, scope: dict[str, Any], settings: Settings, translate: Callable[[Any], Turn] = dict
    ) -> None:
        self._api, self._scope, self._settings, self._translate = api, scope, settings, translate
        # The cursor and its messages are one value, so that calls from two threads cannot mix them up.
        self._state: tuple[str | None, list[Any]] = None, []
        self._removed: set[str] = set()

    def forget(self) -> None:
        self._state = None, []

    @property
    def sent(self) -> list[Any]:
        """Copies of the messages that the service last accepted."""
        return self._state[1]

    def changes(self, messages: Sequence[Any], format: Any, **options: Any) -> Flow[Changes]:
        """Store the messages, and return the edits that make them a prompt. `options` are the `history_options`."""
        call = partial(self._api.context, format=format, changes=True, **self._settings.for_context)
        answer = yield from self._send(call, messages, options)
        if answer.changes is None:
            raise UnexpectedResponseError("The answer has no changes; match the client's version to the stack's")
        return answer.changes

    def store(self, messages: Sequence[Any], idempotency_key: str | None = None, **options: Any) -> Flow[None]:
        yield from self._send(partial(self._api.add, idempotency_key=idempotency_key), messages, options)

    def _send(self, call: Callable[..., Flow[Answer]], messages: Sequence[Any], options: Turn) -> Flow[Answer]:
        if not self._removed.issuperset(options.get("removed", ())):
            # A newly removed turn may lie before the messages that have changed, so send the whole history.
            self.forget()
        try:
            answer = yield from self._send_new(call, messages, options)
        except ConflictError as error:
            if error.reason != "stale_cursor" or options.get("exact"):
                raise
            self.forget()
            answer = yield from self._send_new(call, messages, options)
        self._removed.update(options.get("removed", ()))
        log_warnings(answer.warnings)
        return answer

    def _send_new(self, call: Callable[..., Flow[Answer]], messages: Sequence[Any], options: Turn) -> Flow[Answer]:
        cursor, sent = self._state
        known = next(compress(count(), map(ne, sent, messages)), min(len(sent), len(messages)))
        new = deepcopy(messages[known:])
        parts = list(wire.batches(storable(self._translate(message)) for message in new))
        last, sent = parts.pop() if parts else [], [*sent[:known], *new]
        options = options | {"agent_id": self._settings.agent_id}
        options |= {"cursor": cursor, "known": known} if known else {}
        for part in parts:
            more: Any = options | {"more": True}
            added = yield from self._api.add(history=part, history_options=more, **self._scope)
            known += len(part)
            options |= {"cursor": added.history_cursor, "known": known, "clear": False}
            self._state = added.history_cursor, sent[:known]
        answer = yield from call(history=last, history_options=options, **self._scope)
        self._state = answer.history_cursor, sent
        return answer
