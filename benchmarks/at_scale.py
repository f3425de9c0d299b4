"""How speed and recall change as an actor grows, and as the tables around it do. Embedding is left out."""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mean
from unittest import mock

from psycopg.conninfo import make_conninfo

from backstory.db import connection as database
from backstory.namespaces import actors
from backstory.search import candidates
from benchmarks import crowd
from benchmarks.quality import recall
from benchmarks.timing import interleaved, timed
from benchmarks.workbench import bare_handler, body_for, event_for, vacuum
from tests.support.api import process, user


def _thrice(questions, sides):
    texts = [question.text for question in questions]
    interleaved(texts, **sides)
    return interleaved(texts * 3, **sides)


def search_times(admin, by_size):
    """The smallest actor's questions, which the larger ones can answer too."""
    search = timed(bare_handler(admin, "search"))
    sides = {str(size): lambda text, one=loaded: search(one, query=text) for size, loaded in by_size.items()}
    return {int(size): times for size, times in _thrice(by_size[min(by_size)].conversation.questions, sides).items()}


def filtered_times(admin, loaded, percents):
    """By the percentage of the actor's sessions that a filter on metadata lets through. None is for no filter."""
    search = timed(bare_handler(admin, "search"))
    filters = {None: None} | {percent: {"percentile": {"lt": percent}} for percent in percents}
    sides = {
        str(key): lambda text, wanted=wanted: search(loaded, query=text, filter=wanted)
        for key, wanted in filters.items()
    }
    return dict(zip(filters, _thrice(loaded.conversation.questions[:50], sides).values(), strict=True))


def context_times(admin, asked):
    """`asked` has an actor and the ids to include, by name. Each gets the first one's questions, in a new session."""
    context = timed(partial(bare_handler(admin, "context"), session_id="a new one", max_tokens=4000))
    sides = {
        name: lambda text, one=loaded, others=others: context(one, query=text, include=others)
        for name, (loaded, others) in asked.items()
    }
    (first, _), *_ = asked.values()
    return _thrice(first.conversation.questions, sides)


def recall_beside_exact_scan(loaded):
    """Recall@10 of a search, and of one that compares the query with every vector in full."""

    def found():
        return mean(recall(q, loaded.labels(loaded.search(q.text))) for q in loaded.conversation.questions[::4])

    with mock.patch.object(candidates, "EXACT_SCAN_FACTOR", math.inf):
        exact = found()
    return found(), exact


def add_times(by_size, texts):
    """Milliseconds to add one turn and process it."""

    def remember(loaded, text):
        loaded.api.add(actor_id=loaded.conversation.id, session_id="added", turns=[user(text)])
        process("EventQueue")

    sides = {str(size): timed(partial(remember, loaded)) for size, loaded in by_size.items()}
    return {int(size): times for size, times in interleaved(texts, **sides).items()}


def search_function_mib(admin, loaded):
    event = event_for(admin, "search")
    events = [event | {"body": body_for(loaded, query=question.text)} for question in loaded.conversation.questions]
    command = [sys.executable, "-m", "benchmarks.search_process"]
    served = subprocess.run(command, input=json.dumps(events), stdout=subprocess.PIPE, text=True, check=True)
    return float(served.stdout.splitlines()[-1])


def search_in_a_crowd(admin, loaded, memories):
    """Search times in a copy of the database as it is now, and in this one after growing it."""
    url = os.environ["BACKSTORY_DATABASE_URL"]
    database.connection().execute("CREATE DATABASE before_growing TEMPLATE postgres")
    crowd.grow([actors.find(database.connection(), one.scope).key for one in loaded], memories)
    vacuum()
    database.connection().execute("CHECKPOINT")
    search = partial(timed(bare_handler(admin, "search")), loaded[-1])
    # Each thread keeps a connection of its own.
    with ThreadPoolExecutor(1) as before, ThreadPoolExecutor(1) as after:
        with mock.patch.dict(os.environ, BACKSTORY_DATABASE_URL=make_conninfo(url, dbname="before_growing")):
            before.submit(database.connection).result()
        sides = {
            "before": lambda text: before.submit(search, query=text).result(),
            "after": lambda text: after.submit(search, query=text).result(),
        }
        return _thrice(loaded[-1].conversation.questions, sides)
