"""Queue messages that tell the sweeper to look at a database that may pause. With none, it lets the database sleep.

Any write may leave work behind, so no write commits before a reminder is in the queue. The sweeper deletes reminders
only once it has looked, and leaves a new one while any job remains.
"""

import time

from backstory.base import aws, settings, sqs
from backstory.base.errors import UnavailableError
from backstory.base.observability import log_failure

# One reminder covers an instance's writes of the next minute, and is delivered a minute after that. By then even
# briefly deferred work, such as clearing a retired index, is due.
_COVERS_SECONDS, _DELAY_SECONDS = 60, 120
_BATCH, _MAX_BATCHES = 10, 30
# Without a wait, SQS asks only some of its servers, and can miss a lone message.
_WAIT_SECONDS = 1

_covered_until = 0.0


def is_needed() -> bool:
    return settings.database_may_pause() and time.time() >= _covered_until


def cover_writes() -> None:
    global _covered_until
    # The wall clock is used, since a frozen Lambda's monotonic clock may stand still.
    now = time.time()
    send(_DELAY_SECONDS)
    _covered_until = now + _COVERS_SECONDS


def send(delay_seconds: int = 0) -> None:
    try:
        sqs.client().send_message(QueueUrl=settings.reminder_queue_url(), MessageBody="{}", DelaySeconds=delay_seconds)
    except aws.errors() as error:
        log_failure("Reminder not sent", error)
        raise UnavailableError("The queues are away; try again shortly") from error


def take() -> list[str]:
    """Receive the reminders that are due, and return their receipts. Undeleted ones come back for the next sweep."""
    receipts: list[str] = []
    for _ in range(_MAX_BATCHES):
        answer = sqs.client().receive_message(
            QueueUrl=settings.reminder_queue_url(), MaxNumberOfMessages=_BATCH, WaitTimeSeconds=_WAIT_SECONDS
        )
        if not answer.get("Messages"):
            break
        receipts += [message["ReceiptHandle"] for message in answer["Messages"]]
    return receipts


def delete(receipts: list[str]) -> None:
    entries = [{"Id": str(number), "ReceiptHandle": receipt} for number, receipt in enumerate(receipts)]
    for start in range(0, len(entries), _BATCH):
        batch = entries[start : start + _BATCH]
        sqs.client().delete_message_batch(QueueUrl=settings.reminder_queue_url(), Entries=batch)
