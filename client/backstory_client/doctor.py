"""Takes a turn through a running stack, from the key to erasure, and says which part is at fault."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Literal
from uuid import uuid4

from backstory_client import settings
from backstory_client.client import Client
from backstory_client.errors import BackstoryError, EventError
from backstory_client.generated.models import Event

_ACTOR = "doctor"
_TURNS = [{"role": "user", "content": "I keep bees on the roof, and I sell their honey at the market."}]
_LOG = "the processor's log (backstory.log in a local stack's folder)"


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Literal["ok", "FAILED", "skipped"]
    detail: str


class _FaultError(BackstoryError):
    """A check failed: the calls went through, but their answers are wrong."""


class _SkippedError(Exception):
    """The check does not apply."""


def examine(client: Client, timeout: float, ingest_queue_url: str | None = None) -> Iterator[Finding]:
    """Run the checks in a scratch namespace, which has the models of the client's own and is deleted afterwards."""
    checks = _Checks(client, timeout, ingest_queue_url)
    passed: set[str] = set()

    def run(check: Callable[[], str], after: str | None) -> Finding:
        name = check.__name__
        if after and after not in passed:
            return Finding(name, "skipped", f"It needs the {after} check to pass.")
        try:
            detail = check()
        except _SkippedError as reason:
            return Finding(name, "skipped", str(reason))
        except BackstoryError as fault:
            return Finding(name, "FAILED", str(fault))
        passed.add(name)
        return Finding(name, "ok", detail)

    try:
        yield run(checks.key, after=None)
        yield run(checks.namespace, after="key")
        yield run(checks.rebuild, after="namespace")
        yield run(checks.add, after="namespace")
        yield run(checks.queue, after="add")
        yield run(checks.processor, after="queue")
        yield run(checks.provider, after="processor")
        yield run(checks.search, after="processor")
        yield run(checks.ingest, after="add")
        yield run(checks.delete, after="add")
    finally:
        cleanup = run(checks.cleanup, after="namespace")
    yield cleanup


class _Checks:
    """The checks, in order. Each returns a sentence on what it saw, or raises."""

    def __init__(self, client: Client, timeout: float, ingest_queue_url: str | None) -> None:
        self.client, self.timeout, self.ingest_queue_url = client, timeout, ingest_queue_url
        self.scratch = f"doctor-{uuid4().hex[:12]}"
        self.scope: dict[str, Any] = {"namespace": self.scratch, "actor_id": _ACTOR}
        self.event: Event

    def key(self) -> str:
        if (role := self.client.whoami().role) != "admin":
            raise _FaultError(f"This {role} key works, but a scratch namespace needs the admin key.")
        return f"{self.client.url} accepts the admin key."

    def namespace(self) -> str:
        name = self.client.default_namespace()
        model = next((namespace for namespace in self.client.iter_namespaces() if namespace.name == name), None)
        if model is None and name != "default":
            raise _FaultError(f"There is no namespace {name}. Create it with `backstory namespaces create`.")
        self.rebuilding = model.rebuilding if model else None
        config: Any = {"model_spec": model.config.model_spec} if model else None
        spec = self.client.init(name=self.scratch, config=config).config.model_spec
        by_stage = {"embed": spec.embedding, "extract": spec.llm} if spec else {}
        self.hosted_models = {stage: used for stage, used in by_stage.items() if used and used != "builtin"}
        created = f"Created {self.scratch}, with {f'the models of {name}' if model else 'the default models'}."
        if model and self.client.status(status="FAILED", limit=1).events:
            return f"{created} Earlier events of {name} have failed; see `backstory status --status failed`."
        return created

    def rebuild(self) -> str:
        if self.rebuilding is None:
            return "The index needs no rebuild."
        state = f"The index is being rebuilt, at {self.rebuilding.done:,} of {self.rebuilding.total:,} passages"
        if self.rebuilding.error:
            cure = "The old index serves meanwhile. Check the embedder, or change it with `backstory namespaces update`"
            raise _FaultError(f"{state}, and that is failing: {self.rebuilding.error}. {cure}.")
        return f"{state}."

    def add(self) -> str:
        self.event_id = self.client.add(turns=_TURNS, **self.scope).event_id
        self.added_at = time.monotonic()
        return "A turn was stored."

    def queue(self) -> str:
        deadline = self.added_at + self.timeout
        while True:
            try:
                self.event = self.client.wait(self.event_id, namespace=self.scratch, timeout=0.5)
            except EventError as error:
                self.event = error.event
            if self.event.stage is None or self.event.error or time.monotonic() > deadline:
                break
        if self.event.status == "ACCEPTED" and not self.event.attempts:
            causes = "The event queue is not reaching it, it is not running, or it is far behind"
            raise _FaultError(f"The processor did not take the event in {self.timeout:g} s. {causes}. See {_LOG}.")
        return "The event reached the processor."

    def processor(self) -> str:
        if self.event.status == "READY":
            return f"It was READY in {time.monotonic() - self.added_at:.1f} s."
        if self.event.stage in self.hosted_models:
            return "It indexed the turn, and went on to call a model."
        raise _FaultError(f"The event is {self._state()}. See {_LOG}.")

    def provider(self) -> str:
        if not self.hosted_models:
            raise _SkippedError("The namespace uses no hosted model.")
        if self.event.status != "READY":
            raise _FaultError(f"The event is {self._state()}. Check the provider's URL, key and model name.")
        return f"Answers came from {' and '.join(self.hosted_models.values())}."

    def search(self) -> str:
        found = self.client.search(query="Who sells honey?", **self.scope)
        if found.warnings:
            raise _FaultError(" ".join(warning.message for warning in found.warnings))
        if not any(result.content == _TURNS[0]["content"] for result in found.results):
            raise _FaultError("The turn was indexed, but a search did not find it.")
        return "The turn was found."

    def ingest(self) -> str:
        local = settings.local_stack(self.client.data_dir)
        local_queue = local.ingest_queue_url if local and local.url == self.client.url else None
        queue_url = self.ingest_queue_url or local_queue or os.environ.get("BACKSTORY_INGEST_QUEUE_URL")
        if not (queue_url and find_spec("boto3")):
            raise _SkippedError("To check the producers' queue, install the extra [sqs] and pass --ingest-queue-url.")
        from botocore.exceptions import BotoCoreError, ClientError

        from backstory_client.sqs import Producer

        try:
            key = Producer(queue_url, self.scratch, data_dir=self.client.data_dir).add(actor_id=_ACTOR, turns=_TURNS)
        except (BotoCoreError, ClientError) as error:
            raise _FaultError(f"Could not send to the ingest queue: {error}") from error
        deadline = time.monotonic() + self.timeout
        while not self.client.status(idempotency_key=key, **self.scope).events:
            if time.monotonic() > deadline:
                raise _FaultError(f"A producer's turn was not stored in {self.timeout:g} s. See the dead-letter queue.")
            time.sleep(0.1)
        return "A producer's turn was stored."

    def delete(self) -> str:
        erased = self.client.delete(selector={"all": True}, reason="backstory doctor", **self.scope)
        if not erased.deleted.messages or self.client.list_memories(**self.scope).memories:
            raise _FaultError("The delete was accepted, but did not erase the turn.")
        return "The turn was erased."

    def cleanup(self) -> str:
        try:
            self.client.delete_namespace(name=self.scratch, reason="backstory doctor")
        except BackstoryError as error:
            raise _FaultError(f"{error}. Later, run `backstory namespaces delete {self.scratch}`.") from error
        return f"Deleted {self.scratch}."

    def _state(self) -> str:
        reason = self.event.error or f"no result in {self.timeout:g} s"
        return f"{self.event.status} at the stage {self.event.stage}: {reason}"
