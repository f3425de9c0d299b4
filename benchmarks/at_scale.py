"""How speed and recall change as an actor grows, and as the tables around it do. Embedding is left out."""

import json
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
from benchmarks import crowd
from benchmarks.large_actors import Exhaustive
from benchmarks.loading import progress_bar
from benchmarks.quality import recall
from benchmarks.timing import interleaved, timed
from benchmarks.workbench import search_body, search_event, search_handler, vacuum
from tests.support.api import process, user


def search_times(admin, by_size):
    """The smallest actor's questions, which the larger ones can answer too, asked three times of each."""
    search = timed(search_handler(admin))
    questions = [question.text for question in by_size[min(by_size)].conversation.questions]
    sides = {str(size): partial(search, loaded) for size, loaded in by_size.items()}
    interleaved(questions, **sides)
    return {int(size): times for size, times in interleaved(questions * 3, **sides).items()}


def recall_beside_exhaustive(loaded):
    exhaustive = Exhaustive(loaded)
    with progress_bar() as progress:
        rows = [
            (
                recall(question, loaded.labels(loaded.search(question.text))),
                recall(question, exhaustive.labels(question.text)),
            )
            for question in progress.track(loaded.conversation.questions, description="Scored exhaustively")
        ]
    return tuple(map(mean, zip(*rows, strict=True)))


def add_times(by_size, texts):
    """Milliseconds to add one turn and process it."""

    def remember(loaded, text):
        loaded.api.add(actor_id=loaded.conversation.id, session_id="added", turns=[user(text)])
        process("EventQueue")

    sides = {str(size): timed(partial(remember, loaded)) for size, loaded in by_size.items()}
    return {int(size): times for size, times in interleaved(texts, **sides).items()}


def search_function_mib(admin, loaded):
    event = search_event(admin)
    events = [event | {"body": search_body(loaded, question.text)} for question in loaded.conversation.questions]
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
    search = timed(search_handler(admin))
    asked = [(loaded[-1], question.text) for question in loaded[-1].conversation.questions]
    # Each thread keeps a connection of its own.
    with ThreadPoolExecutor(1) as before, ThreadPoolExecutor(1) as after:
        with mock.patch.dict(os.environ, BACKSTORY_DATABASE_URL=make_conninfo(url, dbname="before_growing")):
            before.submit(database.connection).result()
        sides = {
            "before": lambda pair: before.submit(search, *pair).result(),
            "after": lambda pair: after.submit(search, *pair).result(),
        }
        interleaved(asked, **sides)
        return interleaved(asked * 3, **sides)
