"""Invented conversations for `backstory serve --demo`. They need no chat model."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from backstory_client import Client, NotFoundError
from backstory_local.demo.model_work import write_model_work
from backstory_local.demo.records import records_of

NAMESPACE = "backstory-demo"


def load(url: str, admin_key: str, database_url: str) -> None:
    """Returns once the demo is searchable. What someone has since changed or erased in it stays that way."""
    with Client(url, admin_key, NAMESPACE) as client:
        if _was_loaded(client):
            return
        story = yaml.safe_load(Path(__file__).with_name("story.yaml").read_text(encoding="utf-8"))
        now = datetime.now(UTC)
        records: list[Any] = [each for name, actor in story["actors"].items() for each in records_of(name, actor, now)]
        client.init(name=NAMESPACE, config={"model_spec": {"embedding": "builtin", "llm": None}})
        client.restore(records=records)
        for actor_id, actor in story["actors"].items():
            for document_id, document in actor.get("documents", {}).items():
                client.put_document(actor_id=actor_id, document_id=document_id, **document)
        for event in client.status(limit=1000).events:
            client.wait(event.event_id)
        write_model_work(database_url, NAMESPACE, story)
        client.delete(**story["deletion"])


def _was_loaded(client: Client) -> bool:
    """The deletion is the last step, and its entry in the log outlives even the namespace."""
    try:
        return bool(client.list_deletions(limit=1).deletions)
    except NotFoundError:
        return False
