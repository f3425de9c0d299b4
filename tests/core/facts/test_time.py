"""Which of two facts is current, and what search makes of it."""

import itertools

import pytest

from tests.support.api import assistant, user
from tests.support.facts import confirms, current, fact, history, outdated_turns


def lives(city, **fields):
    return fact(f"The user lives in {city}.", **fields)


def found(api, query, **fields):
    return [result["content"] for result in api.search(actor_id="u", query=query, **fields)["results"]]


def test_a_change_of_mind_supersedes_and_keeps_the_history(api, tell):
    enjoys, hates = "The user enjoys jogging.", "The user can't stand jogging."
    tell("I enjoy jogging", fact(enjoys), occurred_at="2024-01-01")
    tell("I can't stand jogging", fact(hates, supersedes=["enjoys"]), occurred_at="2025-01-01")
    old, new = history(api)[enjoys], history(api)[hates]
    assert (old["valid_to"], old["superseded_by"], new["valid_to"]) == ("2025-01-01T00:00:00Z", new["id"], None)
    assert (current(api), outdated_turns(api)) == ([hates], ["I enjoy jogging"])
    assert found(api, "I enjoy jogging") == [hates, "I enjoy jogging"]
    assert found(api, "jogging", as_of="2024-06-01") == [enjoys]
    assert found(api, "jogging", as_of="2025-01-01", kinds=["fact"]) == [hates]
    assert found(api, "jogging", as_of="2023-01-01") == []


def test_context_holds_the_current_fact_once_and_no_outdated_turn(api, tell):
    tell("I live in Lisbon", lives("Lisbon"), session_id="a")
    tell("I live in Porto now", lives("Porto", supersedes=["Lisbon"]), session_id="b")
    context = api.context(actor_id="u", session_id="c", max_tokens=1000, query="Where do I live?")
    assert (str(context["messages"]).count("Porto"), str(context["messages"]).count("Lisbon")) == (1, 0)


def test_the_standing_picture_loses_the_outdated_sentence_of_a_turn_and_keeps_the_others(api, tell):
    tell("I am a keen runner. I am allergic to cashews.", fact("The user is a keen runner."))
    assert len(api.get_standing(actor_id="u")["statements"]) == 2
    tell("Sold the running shoes", fact("The user has sold the running shoes.", supersedes=["runner"]))
    assert [said["content"] for said in api.get_standing(actor_id="u")["statements"]] == ["I am allergic to cashews."]


def test_a_change_of_mind_within_one_event_supersedes_too(api, tell):
    first = lives("Lisbon", id="n1", sources=["m1"])
    tell(["I live in Lisbon", "Sorry, I live in Porto"], first, lives("Porto", id="n2", supersedes=["n1"]))
    assert (current(api), outdated_turns(api)) == (["The user lives in Porto."], ["I live in Lisbon"])


@pytest.mark.parametrize("order", list(itertools.permutations([(2019, "Leeds"), (2021, "Ghent"), (2024, "Porto")])))
def test_history_is_the_same_in_whatever_order_it_arrives(api, tell, order):
    for position, (year, city) in enumerate(order):
        tell(f"I live in {city}", lives(city, supersedes=["lives"] if position else []), occurred_at=f"{year}-01-01")
    leeds, ghent, porto = (history(api)[f"The user lives in {city}."] for city in ("Leeds", "Ghent", "Porto"))
    assert [(f["valid_to"], f["superseded_by"]) for f in (leeds, ghent, porto)] == [
        (ghent["valid_from"], ghent["id"]),
        (porto["valid_from"], porto["id"]),
        (None, None),
    ]
    assert outdated_turns(api) == ["I live in Ghent", "I live in Leeds"]


@pytest.mark.parametrize(("still_true", "winner"), [(True, "Porto"), (False, "Lisbon")])
def test_a_later_report_of_an_earlier_date_wins_only_if_it_still_holds(api, tell, still_true, winner):
    tell("I live in Lisbon", lives("Lisbon"), occurred_at="2025-03-09")
    porto = lives("Porto", date="2025-03-01", still_true=still_true, supersedes=["Lisbon"])
    tell("Porto, from the first of March", porto, occurred_at="2025-03-10")
    assert current(api) == [f"The user lives in {winner}."]
    assert all(f["valid_to"] is None or f["valid_to"] >= f["valid_from"] for f in history(api).values())


def test_a_back_filled_fact_does_not_end_one_that_was_confirmed_after_it(api, tell):
    tell("I live in Lisbon", lives("Lisbon"), occurred_at="2019-01-01")
    tell("I still live in Lisbon", confirms("Lisbon"), occurred_at="2025-01-01")
    tell("I live in Porto", lives("Porto", supersedes=["Lisbon"]), occurred_at="2021-01-01")
    assert current(api) == ["The user lives in Lisbon."]


def test_a_fact_that_only_adds_leaves_the_other_current(api, tell):
    tell("I'm a baker at the mill", fact("The user is a baker at the mill."))
    tell("I also run the mill's newsletter", fact("The user runs the mill's newsletter."))
    assert (len(current(api)), outdated_turns(api)) == (2, [])


@pytest.mark.parametrize(
    ("date", "start"),
    [("2021-03-09", "2021-03-09T00"), ("2020", "2020-01-01T00")]
    + [(date, "2021-03-10T09") for date in ("2021-03-10", "2030-01-01", "2021-02-30", "yesterday", "0000", None)],
)
def test_a_fact_starts_on_the_day_it_happened_and_never_after_it_was_told(api, tell, date, start):
    tell("I adopted a tortoise", fact("The user adopted a tortoise.", date=date), occurred_at="2021-03-10T09:00:00Z")
    (adopted,) = history(api).values()
    assert adopted["valid_from"] == adopted["occurred_at"] == f"{start}:00:00Z"


def test_a_user_can_return_to_an_old_fact_but_the_assistant_cannot(api, tell):
    tell("I live in Lisbon", lives("Lisbon"))
    tell("I live in Porto", lives("Porto", supersedes=["Lisbon"]))
    back = lives("Lisbon", supersedes=["Porto"])
    tell([user("Tell me where I live."), assistant("You live in Lisbon.")], back)
    assert current(api) == ["The user lives in Porto."]
    tell([user("I am back in Lisbon"), assistant("So you live in Lisbon.")], back)
    assert current(api) == ["The user lives in Lisbon."]
