"""Keeps eight clients at work on a real stack while faults strike, and then accounts for every word."""

import math
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random

import psycopg

from backstory_local.gateway import TIMEOUT_SECONDS
from backstory_local.postgres import embedded_postgres
from tests.fault_run import backlog
from tests.fault_run.actions import WEIGHTS, conversing, erasing
from tests.fault_run.actions.client import Client
from tests.fault_run.audit import audit
from tests.fault_run.caller import Caller
from tests.fault_run.faults import KINDS, Faults
from tests.fault_run.findings import Findings
from tests.fault_run.ledger import Ledger
from tests.fault_run.namespaces import Namespaces
from tests.support.api import Api, post_over_http
from tests.support.provider import scripted_provider
from tests.support.stack import running_stack

CLIENTS = 8
_PAUSE_SECONDS, _SLOW_PAUSE_SECONDS = 0.15, 3
_MOST_EVENTS_WAITING = 1200
_SHARE_OF_ANSWERS_LOST = 0.1
_ROUNDS_FOR_EACH_REBUILD = 3
_OUTCOMES = {
    ("deletions", "PENDING, with the actor closed"): erasing.delete_text,
    ("prompts", "went on in their epoch"): conversing.send_history,
}
_SHORT_OF_TIME = {"PYTHONPATH": str(Path(__file__).with_name("short_of_time"))}


def run(folder, turns, faults, seed=0, hurry=False, progress=lambda line: None):
    """`hurry` shortens calls and hangs. It also ends the last leases and backoffs early."""
    started, ledger, findings = time.monotonic(), Ledger(), Findings()
    # A call that timed out may still run after its repeat. In a hurry, a slow machine must not be taken for a fault.
    call_seconds = backlog.STUCK_AFTER_SECONDS if hurry else TIMEOUT_SECONDS
    environment = _SHORT_OF_TIME | {"FAULT_RUN_CALL_SECONDS": str(call_seconds)}
    # The stack's processes start a hundred times, and must not compile their code each time.
    environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    with (
        scripted_provider() as provider,
        embedded_postgres(folder / "postgres") as postgres,
        running_stack(
            folder / "stack", "--database-url", postgres.url, environment=provider.environment | environment
        ) as stack,
    ):
        # A call also waits for a killed API to start again.
        api = Api(post_over_http(stack.url, call_seconds + backlog.STUCK_AFTER_SECONDS), stack.admin_key)
        caller = Caller(api, ledger, findings, _SHARE_OF_ANSWERS_LOST)
        namespaces = Namespaces(api, provider, ledger)
        injector = Faults(stack, postgres, folder / "postgres", namespaces.models, caller, 2 if hurry else 25)
        load = _Load(stack, caller, namespaces, turns, rounds=math.ceil(faults / KINDS), seed=seed)
        with findings.going_on_after("the load"):
            load.run(injector, postgres.url, hurry, progress)
        if not postgres.is_running():
            postgres.start()
        seconds = {"under faults": round(time.monotonic() - started)}
        caller.share_lost, retried = 0, None
        with psycopg.connect(postgres.url, autocommit=True) as conn:
            with findings.going_on_after("the backlog"):
                retried = backlog.drain(stack, caller, conn, namespaces.names.values(), hurry, progress)
            seconds["for the backlog"] = round(time.monotonic() - started) - sum(seconds.values())
            with findings.going_on_after("the audit"):
                audit(caller, conn)
            seconds["for the audit"] = round(time.monotonic() - started) - sum(seconds.values())
        findings.add("dead letters", range(backlog.depth(stack, "IngestDeadLetterQueue")))

    def counted(group):
        return {key[1]: number for key, number in sorted(ledger.counts.items(), key=str) if key[0] == group}

    return {
        "turns acknowledged": ledger.counts["turns"],
        "of them through SQS": ledger.counts["turns through SQS"],
        "of them erased": ledger.counts["turns"] - sum(len(actor.turns) for actor in ledger.actors),
        "erased words looked for": sum(word.is_erased for word in ledger.words.values()),
        "faults": dict(sorted(load.struck.items())),
        "actions": counted("actions"),
        "deletions": counted("deletions"),
        "merges": counted("merges"),
        "kills and restarts while one was pending": counted("struck while pending"),
        "memories deleted by id": counted("memories deleted by id"),
        "prompts": counted("prompts"),
        "changes followed": ledger.counts["changes followed"],
        "records sent to restore": ledger.counts["records sent to restore"],
        "rebuilds": counted("rebuilds"),
        "answers checked": sum(counted("answers").values()) - counted("answers").get("broken connection", 0),
        "answers": counted("answers"),
        "answers thrown away": ledger.counts["answers thrown away"],
        "calls repeated": counted("repeats"),
        "seconds to a 503": {
            "median": round(statistics.median(injector.refusal_seconds or [0]), 3),
            "longest": round(max(injector.refusal_seconds, default=0), 3),
        },
        "longest seconds to an acknowledgement": round(caller.longest_wait, 1),
        "failed events retried": retried,
        "seconds": seconds,
        "must be zero": findings.counts,
        "examples": findings.examples,
    }


class _Load:
    """Keeps the turns, the faults and the rebuilds in step, so that each is spread over the whole run."""

    def __init__(self, stack, caller, namespaces, turns, rounds, seed):
        self.caller, self.ledger, self.namespaces = caller, caller.ledger, namespaces
        self.turns, self.rounds, self.seed = turns, rounds, seed
        self.send = partial(stack.sqs().send_message, QueueUrl=stack.settings["ingest_queue_url"])
        self.struck, self.waiting, self.stopping = Counter(), 0, threading.Event()

    def run(self, injector, database_url, hurry, progress):
        most_turns = 4 if hurry else 50
        started = told_at = busy_at = time.monotonic()
        with ThreadPoolExecutor(CLIENTS + len(injector.lanes()) + 1) as pool:
            clients = [pool.submit(self._act, Random(f"{self.seed} {n}"), most_turns) for n in range(CLIENTS)]
            planned = [pool.submit(self._inject, lane) for lane in injector.lanes()] + [pool.submit(self._rebuild)]
            try:
                while not all(part.done() for part in planned) or self._share_written < 1 or self._untried:
                    for ended in wait(clients + planned, 0.5, FIRST_EXCEPTION).done:
                        ended.result()
                    if not all(part.done() for part in planned):
                        busy_at = time.monotonic()
                    assert time.monotonic() - busy_at < 2 * backlog.STUCK_AFTER_SECONDS, f"never done: {self._untried}"
                    with suppress(psycopg.OperationalError), psycopg.connect(database_url) as conn:
                        self.waiting = backlog.events_waiting(conn)
                        backlog.hurry_deletions_and_merges(conn)
                    if time.monotonic() - told_at > 10:
                        told_at = time.monotonic()
                        progress(
                            f"{told_at - started:.0f} s: {self.ledger.counts['turns']} turns, "
                            f"{sum(self.struck.values())} faults, {self.waiting} events waiting, "
                            f"found: {self.caller.findings.examples or 'nothing'}"
                        )
            finally:
                self.stopping.set()
        for client in clients:
            client.result()

    @property
    def _share_written(self):
        return self.ledger.counts["turns"] / self.turns

    @property
    def _untried(self):
        """The actions that have yet to be done, or to come out in the way that matters most."""
        counts = self.ledger.counts
        untried = [action for action in WEIGHTS if not counts["actions", action.__name__]]
        return untried + [action for outcome, action in _OUTCOMES.items() if not counts[outcome]]

    def _reaches(self, share):
        """Waits until that share of the turns is written. False if the run has ended instead."""
        while self._share_written < share and not self.stopping.wait(0.05):
            pass
        return not self.stopping.is_set()

    def _act(self, random, most_turns):
        client = Client(self.caller, random, self.send, most_turns)
        while not self.stopping.is_set():
            untried = self._untried
            # Even the shortest run does everything once.
            if untried and random.random() < 0.6:
                action, actor = random.choice(untried), self._busy_actor(random)
            else:
                action, actor = random.choices([*WEIGHTS], WEIGHTS.values())[0], self.namespaces.any_actor(random)
            if action(client, actor):
                self.ledger.count(("actions", action.__name__))
            is_ahead = self._share_written > (sum(self.struck.values()) / KINDS + 1) / self.rounds
            is_slow = (is_ahead and not untried) or self.waiting > _MOST_EVENTS_WAITING
            self.stopping.wait(random.uniform(0, 2) * (_SLOW_PAUSE_SECONDS if is_slow else _PAUSE_SECONDS))

    def _busy_actor(self, random):
        having = random.choice(["sessions", "documents"])
        return random.choice([actor for actor in self.ledger.actors if getattr(actor, having)] or self.ledger.actors)

    def _inject(self, kinds):
        """Rounds of every kind in random order. One that misses is not counted, and comes again."""
        random, total = Random(f"{self.seed} {kinds[0].__name__}"), self.rounds * len(kinds)
        planned = [kind for _ in range(self.rounds) for kind in random.sample(kinds, len(kinds))]
        for number, fault in enumerate(planned):
            if not self._reaches((number + 0.5) / total):
                return
            give_up_at = time.monotonic() + backlog.STUCK_AFTER_SECONDS
            while not fault(random) and not self.stopping.is_set():
                assert time.monotonic() < give_up_at, f"{fault.__name__} keeps missing"
            self.struck[fault.__name__] += 1

    def _rebuild(self):
        kinds = self.namespaces.rebuilds()
        total = max(len(kinds), self.rounds // _ROUNDS_FOR_EACH_REBUILD)
        for number, rebuild in enumerate(islice(cycle(kinds), total)):
            if self._reaches((number + 0.5) / total):
                rebuild(self.caller)
                self.ledger.count(("rebuilds", rebuild.__name__))
