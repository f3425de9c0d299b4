"""What callers of `backstory serve` wait for, embedding included."""

import http.client
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from urllib.parse import urlsplit

import numpy as np

from benchmarks.timing import timed
from benchmarks.workbench import body_for
from tests.support.api import user


class Caller(http.client.HTTPConnection):
    """A client that takes next to none of the cores that it shares with the stack."""

    def __init__(self, stack):
        super().__init__(urlsplit(stack.url).netloc)
        self._headers = {"authorization": f"Bearer {stack.admin_key}", "content-type": "application/json"}

    def post(self, operation, loaded, **fields):
        self.request("POST", f"/v1/{operation}", body_for(loaded, **fields).encode(), self._headers)
        response = self.getresponse()
        return response.status, response.read()

    def call(self, operation, loaded, **fields):
        status, body = self.post(operation, loaded, **fields)
        assert status in (200, 202), body
        return json.loads(body)


def calls_a_second(stack, loaded, clients, seconds):
    """Each client asks for searches and prompts in turn, without a pause. Returns the rate, and how many failed."""

    def keep_calling(number):
        statuses, questions = Counter(), loaded.conversation.questions
        with closing(Caller(stack)) as caller:
            for question in cycle(questions[number % len(questions) :] + questions):
                if time.perf_counter() > started + seconds:
                    return statuses
                statuses[caller.post("search", loaded, query=question.text)[0]] += 1
                statuses[caller.post("context", loaded, query=question.text, session_id="new", max_tokens=4000)[0]] += 1

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        statuses = sum(pool.map(keep_calling, range(clients)), Counter())
    return statuses[200] / (time.perf_counter() - started), statuses.total() - statuses[200]


def add_to_searchable(stack, texts):
    """Milliseconds from sending one turn until its event is READY, with nothing else waiting."""
    api = stack.api().new_namespace()

    def remember(text):
        added = api.add(actor_id="u", session_id="s", turns=[user(text)])
        while api.event(added)["status"] != "READY":
            time.sleep(0.005)

    return np.array(list(map(timed(remember), texts)))
