"""Keeps eight clients and a producer writing to a real stack while faults strike, and then accounts for every turn."""

import math
import random
import statistics
import time
from collections import Counter

import psycopg

from backstory_local.postgres import embedded_postgres
from tests.fault_run.audit import audit
from tests.fault_run.faults import Faults
from tests.fault_run.writers import CLIENTS, Client, Ledger, Producer
from tests.support.api import wait_until
from tests.support.facts import restate
from tests.support.provider import scripted_provider
from tests.support.stack import running_stack

# Longer than the longest backoff that these faults can lead to.
_STUCK_AFTER_SECONDS = 240

_WAITING = "SELECT count(*) FROM backstory.events WHERE status IN ('ACCEPTED', 'PROCESSING')"
_SKIP_WAITS = """
UPDATE backstory.jobs SET due_at = now() - interval '1 second', lease_expires_at = lease_expires_at - interval '1 hour'
WHERE (task, subject) IN (SELECT task, subject FROM backstory.jobs
                          WHERE coalesce(lease_expires_at < now() + interval '27 seconds', true)
                          FOR UPDATE SKIP LOCKED);
UPDATE backstory.breakers SET open_until = now() WHERE open_until IS NOT NULL
"""


def run(folder, turns, faults, seed=0, hurry=False, progress=lambda line: None):
    """`hurry` shortens the provider's hangs and, once the writing has stopped, ends leases and backoffs early."""
    started, ledger = time.monotonic(), Ledger()
    with (
        scripted_provider() as provider,
        embedded_postgres(folder / "postgres") as postgres,
        running_stack(folder / "stack", "--database-url", postgres.url, environment=provider.environment) as stack,
    ):
        chat, embedder = provider.new_model(), provider.new_model()
        chat.default = restate
        hosted = stack.api().new_namespace(model_spec={"llm": chat.name, "embedding": embedder.name})
        namespaces = [hosted.namespace, *(stack.api().new_namespace().namespace for _ in range(2))]
        writers = [Client(f"client{number}", stack, namespaces, ledger, pause=0.8) for number in range(CLIENTS)]
        writers.append(Producer("producer", stack, namespaces, ledger, pause=0.4))
        for writer in writers:
            writer.start()
        hang_seconds = 2 if hurry else 25
        injector = Faults(
            stack, postgres, folder / "postgres", [chat, embedder], ledger, random.Random(seed), hang_seconds
        )
        try:
            struck = _inject(injector, ledger, turns, faults, progress)
        finally:
            for writer in writers:
                writer.stopping.set()
        for writer in writers:
            writer.join(60)
            assert writer.finished, f"{writer.name} did not finish"
        with psycopg.connect(postgres.url, autocommit=True) as conn:
            retried = _drain(stack, conn, namespaces, hurry, progress)
            faults_found = audit(hosted, conn, ledger, hosted.namespace)
        faults_found |= {"dead letters": _depth(stack, "IngestDeadLetterQueue"), "wrong answers": len(ledger.problems)}
    return {
        "turns acknowledged": ledger.turns,
        "of them through SQS": sum(len(sent) for key, sent in ledger.acknowledged.items() if key[2] == "producer"),
        "faults": dict(struck),
        "answers": dict(ledger.answers),
        "seconds to a 503": {
            "median": round(statistics.median(ledger.refusal_seconds), 3),
            "longest": round(max(ledger.refusal_seconds), 3),
        },
        "failed events retried": retried,
        "must be zero": faults_found,
        "problems": ledger.problems[:10],
        "seconds": round(time.monotonic() - started),
    }


def _inject(injector, ledger, turns, faults, progress):
    """Rounds of every kind in random order, spread over the turns. One that misses is not counted, and comes again."""
    struck, due, struck_at = Counter(), [], time.monotonic()
    each = math.ceil(faults / len(injector.kinds()))
    while due or (due := [kind for kind in injector.kinds() if struck[kind.__name__] < each]):
        ledger.enough_for_now = turns * (struck.total() + 3) / faults
        wait_until(lambda: ledger.turns >= turns * (struck.total() + 1) / faults, seconds=_STUCK_AFTER_SECONDS)
        fault = due.pop(injector.random.randrange(len(due)))
        if fault():
            struck[fault.__name__] += 1
            struck_at = time.monotonic()
        assert time.monotonic() - struck_at < _STUCK_AFTER_SECONDS, f"{fault.__name__} keeps missing"
        progress(f"{ledger.turns} turns, {struck.total()} faults, last: {fault.__name__}")
    return struck


def _drain(stack, conn, namespaces, hurry, progress):
    """Wait while the backlog moves. An event that was struck too often is FAILED by design, and gets one `retry`."""
    retried = None
    waiting, moved_at = None, time.monotonic()
    while time.monotonic() - moved_at < (30 if hurry else _STUCK_AFTER_SECONDS):
        left = _depth(stack, "IngestQueue") + conn.execute(_WAITING).fetchone()[0]
        if left != waiting:
            waiting, moved_at = left, time.monotonic()
            progress(f"{left} events to go")
        if not left and retried is not None:
            break
        if not left:
            retried = sum(stack.api().retry(namespace=namespace)["retried"] for namespace in namespaces)
        if hurry:
            conn.execute(_SKIP_WAITS)
        time.sleep(0.5)
    return retried


def _depth(stack, queue):
    names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
    counts = stack.sqs().get_queue_attributes(QueueUrl=stack.settings["queue_urls"][queue], AttributeNames=names)
    return sum(map(int, counts["Attributes"].values()))
