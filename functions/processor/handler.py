from typing import Any

from backstory import registry
from backstory.base.invocation import entry_point
from backstory.base.observability import without_text
from backstory.base.preloading import preload
from backstory.jobs import nudges, worker
from backstory.jobs.nudges import Lane
from backstory.providers import builtin
from backstory.text import terms


@entry_point
def handler(event: dict[str, Any], context: object) -> None:
    """One round of work answers every nudge of a batch, so the nudges succeed or are redelivered together."""
    with without_text("Work failed"):
        first = event["Records"][0]
        worker.work(registry.tasks(), Lane.of_queue(first["eventSourceARN"]), nudges.first_namespace(first["body"]))


preload(__name__, builtin.load, terms.load)
