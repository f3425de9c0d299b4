"""How facts and turns share a ranking. The facts are written directly, with no chat model."""

from datetime import UTC, datetime
from uuid import UUID, uuid4

import pytest

from backstory.base.scope import ADMIN, Scope
from backstory.db.connection import connection, transaction
from backstory.facts.nearest import nearest_facts
from backstory.history import events
from backstory.index import catalog
from backstory.memories import store
from backstory.namespaces import actors
from tests.support.api import process
from tests.support.prompts import ask, lines_in


class Diary:
    def __init__(self, api):
        self.api, self.scope = api, Scope(api.namespace, "u", ADMIN)

    def tell(self, said, fact, year=2024, replacing=None):
        when = datetime(year, 1, 1, tzinfo=UTC)
        added = self.api.remember("u", said, occurred_at=when.isoformat())
        actor = actors.find(connection(), self.scope)
        new = store.NewMemory(
            id=uuid4(),
            event_id=UUID(added["event_id"]),
            kind="fact",
            content=fact,
            source_message_ids=[UUID(added["message_ids"][0])],
            session_id=None,
            agent_id=None,
            occurred_at=when,
            valid_from=when,
        )
        with transaction() as conn:
            store.add(conn, actor, [new])
            events.queue_again(conn, actor, [new.event_id])
            if replacing:
                update = "UPDATE backstory.memories SET {} WHERE event_id = %s AND kind = %s"
                retire = update.format("valid_to = %s, superseded_by = %s")
                conn.execute(retire, [when, new.id, replacing.event_id, "fact"])
                conn.execute(update.format("outdated = true"), [replacing.event_id, "turn"])
        process()
        return new

    def find(self, query, **fields):
        return [result["content"] for result in self.api.search(actor_id="u", query=query, **fields)["results"]]


@pytest.fixture
def diary(api):
    return Diary(api)


def test_a_fact_that_repeats_its_turn_gets_only_a_spare_place(diary):
    diary.tell("I really enjoy jogging", "The user enjoys jogging")
    diary.api.remember("u", "The tram was late")

    assert "The user enjoys jogging" in diary.find("jogging", limit=3)
    assert diary.find("jogging", limit=2) == diary.find("jogging", kinds=["turn"])


def test_a_fact_that_adds_to_its_turn_competes_for_a_third_of_the_places(diary):
    for town in ("Ghent", "Oslo", "Leeds", "Porto"):
        diary.tell(f"Booked {town}", f"The user has a hotel reservation in {town}")

    found = diary.find("hotel reservation", limit=3)
    assert [text.split()[0] for text in found] == ["The", "Booked", "Booked"]


def test_a_turn_keeps_its_place_when_the_answer_is_not_in_its_fact(diary):
    said = "I am allergic to peanuts. My doctor is Dr Okafor."
    diary.tell(said, "The user is allergic to peanuts")

    turn, fact = diary.api.search(actor_id="u", query="Okafor")["results"]
    assert turn["content"] == said and fact["score"] < 0.2


def test_an_outdated_turn_ranks_below_the_current_fact_even_when_it_matches_better(diary):
    first = diary.tell("I live in a flat in Leeds", "The user lives in Leeds", 2021)
    second = diary.tell("Moved to Ghent!", "The user has moved to Ghent", 2022, replacing=first)
    diary.tell("Oslo is home now", "Oslo is the user's home", 2024, replacing=second)

    results = diary.api.search(actor_id="u", query="I live in a flat in Leeds")["results"]

    assert [(result["content"], result["outdated"]) for result in results] == [
        ("Oslo is the user's home", False),
        ("Oslo is home now", False),
        ("Moved to Ghent!", True),
        ("I live in a flat in Leeds", True),
    ]
    assert results[0]["score"] >= results[1]["score"]
    assert diary.find("Where do I live?", as_of="2021-06-01", kinds=["fact"]) == ["The user lives in Leeds"]
    assert diary.find("I live in a flat in Leeds", as_of="2023-01-01")[0] == "The user has moved to Ghent"
    prompt = ask(diary.api, "Where do I live?")
    lines = lines_in(prompt, "standing") + lines_in(prompt, "memories")
    assert {"Oslo" in line for line in lines if "ended" not in line} == {True}
    assert diary.find("Where do I live?", as_of="2022-01-01", kinds=["fact"]) == ["The user has moved to Ghent"]
    facts = {"actor_id": "u", "kinds": ["fact"]}
    assert len(diary.api.list_memories(**facts)["memories"]) == 1
    assert len(diary.api.list_memories(**facts, include_history=True)["memories"]) == 3


def test_a_long_history_does_not_bury_the_current_fact(diary):
    fact = None
    for kilos in range(60, 90):
        fact = diary.tell(f"My weight is {kilos} kg", f"The user's weight is {kilos} kg", replacing=fact)
    diary.tell("The scales say 14 stone", "The scales show 14 stone", replacing=fact)

    assert diary.find("my weight in kg", limit=1) == ["The scales show 14 stone"]


def test_the_nearest_facts_are_current_and_cover_each_message(diary):
    old = diary.tell("I enjoy jogging", "The user enjoys jogging")
    diary.tell("Jogging bores me", "The user is bored by jogging", replacing=old)
    diary.tell("I have a cat", "The user has a cat")
    diary.tell("I drive a van", "The user drives a van")
    added = diary.api.remember("u", "I went running again", "Our kitten is ill")

    actor = actors.find(connection(), diary.scope)
    near = nearest_facts(
        connection(), actor, catalog.serving(connection(), actor), list(map(UUID, added["message_ids"])), 2
    )

    assert {fact.content for fact in near} == {"The user is bored by jogging", "The user has a cat"}
