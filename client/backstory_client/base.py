"""What both clients do around a call: fill in defaults, and wait for an event."""

import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from backstory_client import binary, settings, wire
from backstory_client.errors import EventFailedError, WaitTimeoutError
from backstory_client.exchange import Flow, Sleep, exchange
from backstory_client.generated.models import Event, EventPage
from backstory_client.generated.operations import Operations
from backstory_client.methods import Deferred, Method, parse

T = TypeVar("T")

WAIT_SECONDS = 120


class BaseClient(Operations, ABC):
    def __init__(
        self,
        url: str | None = None,
        api_key: settings.Key | None = None,
        namespace: str | None = None,
        *,
        timeout: float = 35,
        max_retries: int = 4,
        data_dir: str | Path | None = None,
    ) -> None:
        """What is left out comes from BACKSTORY_URL, BACKSTORY_API_KEY and BACKSTORY_NAMESPACE.

        Failing those, the URL and key are those of the local stack that runs from `data_dir`, and the namespace is the
        key's own, or `default` for the admin key. `timeout` is in seconds, for each attempt.

        `api_key` may be a function that returns a JWT. It is called for each attempt, so it should keep its token.
        """
        self.url, self._key = settings.url_and_key(url, api_key, data_dir)
        self.max_retries, self.data_dir = max_retries, data_dir
        self._namespace = settings.default_namespace() if namespace is None else namespace
        self._open(
            base_url=self.url,
            headers={"content-type": "application/json"},
            timeout=timeout,
            # A proxy cannot reach this machine's own stack, and should not see its key.
            trust_env=not settings.is_loopback(self.url),
        )

    @abstractmethod
    def _open(self, **http_options: Any) -> None: ...

    @staticmethod
    def _authorization(key: object) -> dict[str, str]:
        return {"authorization": f"Bearer {settings.checked_key(key)}"}

    def _default_namespace(self) -> Flow[str]:
        """The namespace of calls that name none."""
        if self._namespace is None:
            identity = yield from self._perform("whoami", {}, repeatable=True, in_namespace=False)
            self._namespace = identity["namespace"] or "default"
        return self._namespace

    def _wait(self, event_id: str, *, namespace: str | None = None, timeout: float = WAIT_SECONDS) -> Flow[Event]:
        """Wait until an event is READY or SKIPPED. Raises EventFailedError or WaitTimeoutError otherwise."""
        deadline = time.monotonic() + timeout
        pause = 0.02
        while True:
            page = yield from self._perform("status", {"namespace": namespace, "id": event_id}, repeatable=True)
            (event,) = parse(EventPage, page).events
            if event.status in ("READY", "SKIPPED"):
                return event
            if event.status == "FAILED":
                raise EventFailedError(f"Event {event_id} failed: {event.error}", event)
            if (remaining := deadline - time.monotonic()) <= 0:
                reason = f": {event.error}" if event.error else ""
                raise WaitTimeoutError(f"Event {event_id} is still {event.status} after {timeout:g} s{reason}", event)
            yield Sleep(min(pause, remaining))
            pause = min(pause * 1.3, 1)

    default_namespace = Method(_default_namespace)
    wait = Method(_wait)

    def _perform(
        self, name: str, fields: dict[str, Any], repeatable: bool, keyed: bool = False, in_namespace: bool = True
    ) -> Flow[dict[str, Any]]:
        wait = fields.pop("wait", False)
        if in_namespace and fields.get("namespace") is None:
            fields["namespace"] = yield from self._default_namespace()
        if (keyed or fields.get("turns")) and fields.get("idempotency_key") is None:
            fields["idempotency_key"] = str(uuid4())
        answer = yield from exchange(name, wire.encode(fields), repeatable=repeatable, max_retries=self.max_retries)
        binary.restore(name, answer)
        if wait:
            event = yield from self._wait(answer["event_id"], namespace=fields["namespace"])
            answer["status"] = event.status
        return answer


class Flows(Operations, Deferred):
    """A client's operations as flows, for code that is written once for both clients."""

    def __init__(self, client: BaseClient) -> None:
        self._perform = client._perform

    def _run(self, flow: Flow[T]) -> Flow[T]:
        return flow
