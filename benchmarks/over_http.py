"""What a caller of `backstory serve` waits for, embedding included."""

import http.client
import json
import time
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
from pgvector import HalfVector

from backstory.db.connection import connection
from backstory.index import vectors
from backstory.namespaces import actors
from backstory.providers.embedding import BUILTIN, embed
from benchmarks.timing import interleaved, timed
from benchmarks.workbench import search_body
from tests.support.api import user

_BARE_SCAN = "SELECT memory_id FROM backstory.passages WHERE actor_key = %s ORDER BY embedding <#> %b::halfvec LIMIT 10"


def search_against_floor(stack, loaded):
    """The floor is one query embedding and one bare scan of the actor's vectors, both in this process."""
    keys = {one.conversation.id: actors.find(connection(), one.scope).key for one in loaded}
    headers = {"authorization": f"Bearer {stack.admin_key}", "content-type": "application/json"}

    def floor(asked):
        one, query = asked
        (vector,) = embed(BUILTIN, [query], 0, None)
        vectors.cursor(connection()).execute(_BARE_SCAN, [keys[one.conversation.id], HalfVector(vector)]).fetchall()

    def search(asked):
        client.request("POST", "/v1/search", search_body(*asked).encode(), headers)
        assert json.load(client.getresponse())["results"]

    asked = [(one, question.text) for one in loaded for question in one.conversation.questions]
    with closing(http.client.HTTPConnection(urlsplit(stack.url).netloc)) as client:
        return interleaved(asked, http=timed(search), floor=timed(floor))


def add_to_searchable(stack, texts):
    """Milliseconds from sending one turn until its event is READY, with nothing else waiting."""
    api = stack.api().new_namespace()

    def remember(text):
        added = api.add(actor_id="u", session_id="s", turns=[user(text)])
        while api.event(added)["status"] != "READY":
            time.sleep(0.005)

    return np.array(list(map(timed(remember), texts)))
