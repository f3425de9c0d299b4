"""Puts conversations into a stack as an agent would: through HTTP, the queue and the processor."""

import os
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from backstory.base.scope import ADMIN, Scope
from backstory_local.model import fetch_model
from benchmarks.conversations import Conversation
from tests.support.api import SETTLED, Api
from tests.support.stack import running_stack


@dataclass(frozen=True)
class Loaded:
    """A conversation that is searchable, as the actor with its id."""

    conversation: Conversation
    api: Api
    label_of: dict[str, str]  # by message id

    @property
    def scope(self):
        return Scope(self.api.namespace, self.conversation.id, ADMIN)

    def search(self, query, **fields):
        return self.api.search(actor_id=self.conversation.id, query=query, **fields)["results"]

    def labels(self, results):
        return [self.label_of[str(result["source_message_ids"][0])] for result in results]


def progress_bar():
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), redirect_stdout=False)


@contextmanager
def scratch_stack(environment=None):
    """A stack of its own, whose database and model this process can use too."""
    with tempfile.TemporaryDirectory() as folder, running_stack(Path(folder, "data"), environment=environment) as stack:
        os.environ.update(
            BACKSTORY_DATABASE_URL=stack.settings["database_url"],
            BACKSTORY_ADMIN_KEY=stack.admin_key,
            BACKSTORY_MODEL_DIR=str(fetch_model()),
        )
        yield stack


def load(admin, conversations, into=None, **config):
    """Load each conversation into a namespace of its own, or all `into` one, with one `add` for each session."""
    loaded, waiting = [], []
    with progress_bar() as progress:
        total = sum(len(conversation.turns) for conversation in conversations)
        sent, searchable = progress.add_task("Sent", total=total), progress.add_task("Searchable", total=total)
        for conversation in conversations:
            api = into or admin.new_namespace(language=conversation.language, **config)
            label_of = {}
            for session in conversation.sessions:
                added = api.add(
                    actor_id=conversation.id,
                    session_id=session.id,
                    occurred_at=session.occurred_at.isoformat(),
                    turns=list(session.turns.values()),
                    metadata=session.metadata,
                )
                label_of.update(zip(added["message_ids"], session.turns, strict=True))
                waiting.append((api, added))
                progress.advance(sent, len(session.turns))
            for label, document in conversation.documents.items():
                waiting.append((api, api.put_document(actor_id=conversation.id, document_id=label, **document)))
            loaded.append(Loaded(conversation, api, label_of))
        for api, added in waiting:
            if api.event(added)["status"] not in SETTLED:
                api.settle(added)
            wait_for(api, added)
            progress.advance(searchable, len(added.get("message_ids", ())))
    return loaded


def wait_for(api, added, pause=0.05):
    while (event := api.event(added))["status"] not in SETTLED:
        time.sleep(pause)
    if event["status"] == "FAILED":
        raise SystemExit(f"An event failed: {event['error']}")


def is_busy(api):
    """Whether any of the namespace's newest 1,000 events has yet to settle."""
    return any(event["status"] not in SETTLED for event in api.status(limit=1000)["events"])
