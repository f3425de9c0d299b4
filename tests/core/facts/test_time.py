"""Which of two facts is current, and what search makes of it."""

import itertools

import pytest

from tests.support.api import assistant, user
from tests.support.facts import confirms, current, fact, history, outdated_turns
from tests.support.prompts import ask, lines_in, text_of


def lives(city, **fields):
    return fact(f"The user lives in {city}.", **{"category": "home"} | fields)


def found(api, query, **fields):
    return [result["content"] for result in api.search(actor_id="u", query=query, **fields)["results"]]


def test_a_change_of_mind_supersedes_and_keeps_the_history(api, tell):
    enjoys, hates = "The user enjoys jogging.", "The user can't stand jogging."
    tell("I enjoy jogging", fact(enjoys), occurred_at="2024-01-01")
    tell("I can't stand jogging", fact(hates, supersedes=["enjoys"]), occurred_at="2025-01-01")
    old, new = history(api)[enjoys], history(api)[hates]
    assert (old["valid_to"], old["superseded_by"], new["valid_to"]) == ("2025-01-01T00:00:00Z", new["id"], None)
    assert (current(api), outdated_turns(api)) == ([hates], ["I enjoy jogging"])
    assert found(api, "I enjoy jogging") == [hates, "I enjoy jogging", "I can't stand jogging"]
    assert sorted(found(api, "jogging", as_of="2024-06-01")) == ["I enjoy jogging", enjoys]
    assert found(api, "jogging", as_of="2025-01-01", kinds=["fact"]) == [hates]
    assert found(api, "jogging", as_of="2023-01-01") == []


def test_what_ended_is_offered_with_its_end_date_and_what_holds_is_said_once(api, tell):
    tell("I live in Leeds", lives("Leeds"), occurred_at="2021-02-01")
    tell("I live in Bristol now", lives("Bristol", supersedes=["Leeds"]), occurred_at="2025-06-01")
    prompt = ask(api, "Where did I live before Bristol?")
    assert lines_in(prompt, "standing")[0] == '2021-02-01 user (ended 2025-06-01): "I live in Leeds"'
    assert text_of(prompt).count("Bristol") == 1
    assert '(ended 2025-06-01): "The user lives in Leeds."' in text_of(ask(api, "Where do I live?", kinds=["fact"]))


def test_only_the_statement_that_ended_is_outdated(api, tell):
    said = "I live in Porto. The booking reference is QX7741."
    tell(said, lives("Porto"), occurred_at="2024-01-01")
    tell("We moved to Braga", lives("Braga", supersedes=["Porto"]), occurred_at="2025-01-01")
    for query, is_outdated in (("booking reference", False), ("Porto", True)):
        (turn,) = (one for one in api.search(actor_id="u", query=query)["results"] if one["content"] == said)
        assert turn["outdated"] == is_outdated
        assert [ended["content"] for ended in turn["ended_statements"]] == ["I live in Porto."]
    line = f'2024-01-01 user ("The user lives in Porto." ended 2025-01-01): "{said}"'
    assert line in text_of(ask(api, "What was my booking reference?"))


def test_the_standing_picture_marks_the_statement_that_ended_and_no_other(api, tell):
    tell("I am a keen runner. I am allergic to cashews.", fact("The user is a keen runner."), occurred_at="2024-01-01")
    tell("Gave up running", fact("The user has given up running.", supersedes=["runner"]), occurred_at="2025-01-01")
    ends = {said["content"]: said["ended_on"] for said in api.get_standing(actor_id="u")["statements"]}
    assert (ends["I am allergic to cashews."], ends["I am a keen runner."]) == (None, "2025-01-01")


def test_an_update_that_cannot_stand_alone_brings_what_it_replaced(api, tell):
    tell("I'm on 50mg sertraline", fact("The user takes 50 mg of sertraline.", category="health"))
    tell("Doc doubled my dose", fact("The user's sertraline dose was doubled.", supersedes=["50 mg"]))
    for kinds in (None, ["fact"]):
        prompt = text_of(ask(api, "What dose am I on?", kinds=kinds))
        assert "50" in prompt and "doubled" in prompt and "ended" in prompt


@pytest.mark.parametrize(
    ("date", "line"), [("2019", "2019 fact"), ("2026-02", "2026-02 fact"), ("2026-02-03", "2026-02-03 fact")]
)
def test_a_date_is_as_exact_as_it_was_told(api, tell, date, line):
    tell("I moved to Tokyo back then", fact("The user moved to Tokyo.", date=date), occurred_at="2026-03-10")
    assert lines_in(ask(api, "When did I move to Tokyo?", kinds=["fact"]), "memories")[0].startswith(line)


def test_the_model_is_told_the_senders_own_day_and_a_plan_lapses_at_the_end_of_its_own(api, model, tell):
    plan = "The user has a dentist appointment on 5 May 2026."
    tell("Dentist on 5 May", fact(plan, category="plan", date="2026-05-05"), occurred_at="2026-03-10T19:30-08:00")
    tell("Off to Peru in 9000", fact("The user will visit Peru.", category="plan", date="9000"))
    assert "2026-03-10 Tuesday" in model.requests[0]["messages"][1]["content"]
    assert current(api) == found(api, "dentist", kinds=["fact"]) == ["The user will visit Peru."]
    assert history(api)[plan]["valid_to"] == history(api)[plan]["lapses_at"] == "2026-05-06T08:00:00Z"
    assert found(api, "dentist", kinds=["fact"], as_of="2026-05-05T20:00Z") == [plan]
    assert "(ended 2026-05-06)" in text_of(ask(api, "When was my dentist appointment?", kinds=["fact"]))


def test_a_change_of_mind_within_one_event_supersedes_too(api, tell):
    first = lives("Lisbon", source="m1")
    tell(["I live in Lisbon", "Sorry, I live in Porto"], first, lives("Porto", supersedes=["n1"]))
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


@pytest.mark.parametrize(("category", "winner"), [("home", "Porto"), ("past", "Lisbon")])
def test_a_later_report_of_an_earlier_date_wins_only_if_it_still_holds(api, tell, category, winner):
    tell("I live in Lisbon", lives("Lisbon"), occurred_at="2025-03-09")
    porto = lives("Porto", date="2025-03-01", category=category, supersedes=["Lisbon"])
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
