"""The pass that makes a request's vector also guesses what it wants, and the adapter reads it only in doubt."""

import pytest

from backstory.index import labels
from backstory.providers import builtin
from backstory.search.query_vectors import QueryVectors
from benchmarks.conversations import read_chats


@pytest.fixture
def passes(admin, monkeypatch):
    graphs, run = [], builtin._run
    monkeypatch.setattr(builtin, "_run", lambda graph, tokens: graphs.append(graph) or run(graph, tokens))
    return graphs


@pytest.mark.parametrize("operation", ["search", "context"])
def test_an_ordinary_request_takes_one_pass_of_the_model(api, passes, operation):
    api.remember("u", "I am vegetarian.")
    passes.clear()
    budget = {"max_tokens": 2000, "session_id": "s"} if operation == "context" else {}
    answer = getattr(api, operation)(actor_id="u", query="What should I cook tonight?", **budget)
    assert "vegetarian" in str(answer) and passes == ["vectors"]


def test_the_guess_stands_for_many_requests_and_seldom_differs_from_the_adapter(passes):
    requests = [question.text for chat in read_chats() for question in chat.questions][::2]
    found = [vars(QueryVectors().intent(text)) for text in requests]
    assert len(requests) / 5 < passes.count("labels") < len(requests) * 4 / 5
    read = [labels.of_whole(text, "intent") for text in requests]
    differing = sum(max(one, key=one.get) != max(other, key=other.get) for one, other in zip(found, read, strict=True))
    assert differing <= len(requests) / 20
