"""Accepting the turns that producers send to the ingest queue."""

from datetime import UTC, datetime
from typing import Any

import psycopg
from aws_lambda_powertools.utilities.batch import SqsFifoPartialProcessor, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord

from backstory.base import aws, parsing, settings, sqs
from backstory.base.errors import BadInputError, RefusalError, UnavailableError
from backstory.base.observability import log_failure, logger
from backstory.base.scope import PRODUCER, Scope
from backstory.ingest.accept import accept_queued
from backstory.ingest.models import AddRequest

# A message is dead-lettered here well before the queue's own limit, since one that SQS moves loses its id and time.
_LAST_RECEIVE = 50
_MAX_WAIT_SECONDS = 900
_ORIGINAL_ID, _ORIGINAL_TIME, _REASON = "OriginalMessageId", "OriginalSentTimestamp", "Reason"


class _UnsettledError(Exception):
    """The queue message must be delivered again. This error has no text, since the batch processor may log it."""


def consume(event: dict[str, Any]) -> PartialItemFailureResponse:
    """Accept a batch in order. A message that must come again holds back the rest of its group."""
    processor = SqsFifoPartialProcessor(skip_group_on_error=True)
    processor.raise_on_entire_batch_failure = False
    response = process_partial_response(event, _handle, processor)
    unsettled = {failure["itemIdentifier"] for failure in response["batchItemFailures"]}
    for record in event["Records"]:
        if record["messageId"] in unsettled:
            _back_off(SQSRecord(record))
    return response


def _handle(record: SQSRecord) -> None:
    if not _settle(record):
        raise _UnsettledError


def _settle(record: SQSRecord) -> bool:
    """Handle a message. True if it is now either stored or in the dead-letter queue."""
    try:
        _accept(record)
    except (psycopg.OperationalError, UnavailableError) as error:
        log_failure("Message deferred", error, message_id=record["messageId"])
        return _receives(record) >= _LAST_RECEIVE and _dead_letter(record, "unavailable: the database stayed away")
    except RefusalError as refusal:
        return _dead_letter(record, f"{refusal.code}: {refusal}")
    except Exception as error:  # noqa: BLE001 (one message that trips a bug must not hold up its group)
        log_failure("Message failed", error, message_id=record["messageId"])
        return _dead_letter(record, f"internal: {type(error).__name__}")
    return True


def _accept(record: SQSRecord) -> None:
    message_id, sent_ms = _origin(record)
    body = parsing.parse_object(record["body"].encode())
    if body.get("idempotency_key") is None:
        body["idempotency_key"] = message_id
    request = parsing.validate(AddRequest, body)
    if request.actor_id is None:
        raise BadInputError("actor_id: is required")
    if request.history is not None:
        raise BadInputError("history: may be out of date when it leaves a queue; send it over HTTPS, or send turns")
    if request.imported is not None:
        raise BadInputError("imported: needs its answer; send it over HTTPS")
    sent_at = datetime.fromtimestamp(int(sent_ms) / 1000, UTC)
    accept_queued(Scope(request.namespace, request.actor_id, PRODUCER), request, sent_at)


def _origin(record: SQSRecord) -> tuple[str, str]:
    """The id and send time that the message first had. A redrive gives it new ones."""
    attributes = record.get("messageAttributes") or {}
    if _ORIGINAL_ID in attributes and _ORIGINAL_TIME in attributes:
        return attributes[_ORIGINAL_ID]["stringValue"], attributes[_ORIGINAL_TIME]["stringValue"]
    return record["messageId"], record["attributes"]["SentTimestamp"]


def _dead_letter(record: SQSRecord, reason: str) -> bool:
    message_id, sent_ms = _origin(record)
    # A reason can name a field that the producer misspelt, and SQS refuses some characters.
    printable_reason = reason.encode("unicode_escape").decode()[:500]
    attributes = {_ORIGINAL_ID: message_id, _ORIGINAL_TIME: sent_ms, _REASON: printable_reason}
    try:
        sqs.client().send_message(
            QueueUrl=settings.ingest_dead_letter_queue_url(),
            MessageBody=record["body"],
            MessageGroupId=record["attributes"]["MessageGroupId"],
            MessageDeduplicationId=record["messageId"],
            MessageAttributes={name: {"DataType": "String", "StringValue": text} for name, text in attributes.items()},
        )
    except aws.errors() as error:
        log_failure("Dead letter not sent", error, message_id=message_id)
        return False
    logger.warning("Message dead-lettered", message_id=message_id)
    return True


def _back_off(record: SQSRecord) -> None:
    """Have a message redelivered soon, or a moment's outage would hold its group for the visibility timeout."""
    try:
        sqs.client().change_message_visibility(
            QueueUrl=settings.ingest_queue_url(),
            ReceiptHandle=record["receiptHandle"],
            VisibilityTimeout=min(2 ** (_receives(record) - 1), _MAX_WAIT_SECONDS),
        )
    except aws.errors() as error:
        log_failure("Visibility not changed", error, message_id=record["messageId"])


def _receives(record: SQSRecord) -> int:
    return int(record["attributes"]["ApproximateReceiveCount"])
