"""Invented conversations for `backstory serve --demo`. They need no chat model."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from backstory_client import Client, NotFoundError
from backstory_local.demo.model_work import write_model_work
from backstory_local.demo.records import Entry, fact_records, profile_records, session_records
from backstory_local.demo.replay import replay

NAMESPACE = "backstory-demo"


def load(url: str, admin_key: str, database_url: str) -> None:
    """Returns once the demo is searchable. What someone has since changed or erased in it stays that way."""
    with Client(url, admin_key, NAMESPACE) as client:
        if _was_loaded(client):
            return
        story = yaml.safe_load(Path(__file__).with_name("story.yaml").read_text(encoding="utf-8"))
        now = datetime.now(UTC)
        client.init(name=NAMESPACE, config={"model_spec": {"embedding": "builtin", "llm": None}})
        for actor_id, actor in story["actors"].items():
            _load_actor(client, actor_id, actor, now)
        write_model_work(database_url, NAMESPACE, story)
        client.delete(**story["deletion"])


def _load_actor(client: Client, actor_id: str, actor: Entry, now: datetime) -> None:
    sessions = {name: session_records(actor_id, name, session, now) for name, session in actor["sessions"].items()}
    records = [record for own in sessions.values() for record in own]
    profile: list[Any] = profile_records(actor_id, actor["profile"], records[0]["started_at"])
    client.restore(records=profile)
    for session_id, session in actor["sessions"].items():
        replay(client, sessions[session_id], session)
        # The next session's prompts recall this one.
        _wait_for(client, actor_id)
    facts: list[Any] = fact_records(actor_id, actor.get("facts", {}), records, now)
    if facts:
        client.restore(records=facts)
    for document_id, document in actor.get("documents", {}).items():
        client.put_document(actor_id=actor_id, document_id=document_id, **document)
    _wait_for(client, actor_id)


def _wait_for(client: Client, actor_id: str) -> None:
    for event in client.status(actor_id=actor_id, limit=1000).events:
        if event.stage:
            client.wait(event.event_id)


def _was_loaded(client: Client) -> bool:
    """The deletion is the last step, and its entry in the log outlives even the namespace."""
    try:
        return bool(client.list_deletions(limit=1).deletions)
    except NotFoundError:
        return False
