"""What the tests of erasure, export and restore share."""

import json
import string
import time

from backstory_local import poller
from tests.support.api import process, unique
from tests.support.chance import chance


def marker():
    """A word that no other test uses, and that a stemmer shortens."""
    return "".join(chance().choices(string.ascii_lowercase, k=10)) + "ing"


def erase(api, selector, actor_id="u", **fields):
    """Delete, and check that a dry run just before it foretold the counts."""
    request = {"actor_id": actor_id, "selector": selector, "reason": "test", **fields}
    foretold = api.delete(**request, dry_run=True)
    done = api.delete(**request)
    assert foretold["deleted"] == done["deleted"]
    return {name: count for name, count in done["deleted"].items() if count}


def pages(api, operation, field, **body):
    cursor = None
    while True:
        page = getattr(api, operation)(**body, cursor=cursor)
        yield page[field]
        if (cursor := page["next_cursor"]) is None:
            return


def everything(api, operation, field, **body):
    return [item for page in pages(api, operation, field, limit=1000, **body) for item in page]


def exported(api, **body):
    return everything(api, "export", "records", **body)


def remembered(api, actor_id="u", **fields):
    memories = everything(api, "list_memories", "memories", actor_id=actor_id, include_history=True, **fields)
    return sorted(memory["content"] for memory in memories)


def history(api, session_id="s", actor_id="u"):
    items = everything(api, "get_messages", "messages", actor_id=actor_id, session_id=session_id)
    return [item["message"].get("content") for item in items]


def produce(api, queues, turns, actor_id="u", **fields):
    """Send to the ingest queue, where the message waits for `process()`. Returns its idempotency key."""
    sent = poller.sqs_client().send_message(
        QueueUrl=queues.urls["IngestQueue"],
        MessageBody=json.dumps({"namespace": api.namespace, "actor_id": actor_id, "turns": turns, **fields}),
        MessageGroupId=api.namespace,
        MessageDeduplicationId=unique("message"),
    )
    # SQS counts in milliseconds.
    time.sleep(0.002)
    return sent["MessageId"]


def copy(source, target, limit=1000):
    """Restore each page of an export as it comes, and let it be embedded. Returns the totals."""
    answers = [target.restore(records=page) for page in pages(source, "export", "records", limit=limit)]
    process()
    return sum(answer["restored"] for answer in answers), sum(answer["skipped"] for answer in answers)
