"""The process that runs the template's queue consumers and schedules."""

import logging
import signal
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from backstory.base import settings
from backstory_local.child import become_child
from backstory_local.poller import Message, deliver, receive
from backstory_local.runtime import ACCOUNT_ID, REGION, invoke
from backstory_local.template import Consumer, Function, load_template

# For work that keeps a core busy. Jobs that wait for a provider get as many as they would on AWS.
BUSY_THREADS = 3
# Far more often than on AWS, because the local queues start empty whatever was waiting in them.
SCHEDULE_SECONDS = 5

logger = logging.getLogger("backstory_local.worker")


def consume(consumer: Consumer, stopping: threading.Event) -> None:
    """Each queue has threads of its own, so that a hung chat model cannot hold up indexing."""
    threads = settings.queue_concurrency() if consumer.queue == "BackgroundQueue" else BUSY_THREADS
    free_threads = threading.Semaphore(threads)

    def handle(messages: list[Message]) -> None:
        try:
            deliver(consumer, messages)
        except (BotoCoreError, ClientError):
            logger.exception("Could not delete messages from %s", consumer.queue)
        finally:
            free_threads.release()

    with ThreadPoolExecutor(threads, consumer.queue) as pool:
        while free_threads.acquire() and not stopping.is_set():
            try:
                messages = receive(consumer, wait_seconds=1)
            except (BotoCoreError, ClientError):
                logger.exception("Could not receive from %s", consumer.queue)
                stopping.wait(1)
                messages = []
            if messages:
                pool.submit(handle, messages)
            else:
                free_threads.release()


def repeat(function: Function, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            invoke(function, scheduled_event())
        except Exception:
            logger.exception("The function %s crashed", function.name)
        stopping.wait(SCHEDULE_SECONDS)


def scheduled_event() -> dict[str, Any]:
    return {
        "version": "0",
        "id": str(uuid.uuid4()),
        "detail-type": "Scheduled Event",
        "source": "aws.events",
        "account": ACCOUNT_ID,
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "region": REGION,
        "resources": [],
        "detail": {},
    }


def main() -> None:
    become_child()
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    template = load_template()
    threads = [threading.Thread(target=consume, args=(consumer, stopping)) for consumer in template.consumers.values()]
    threads += [threading.Thread(target=repeat, args=(function, stopping)) for function in template.schedules]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


if __name__ == "__main__":
    main()
