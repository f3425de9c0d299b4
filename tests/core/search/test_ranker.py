"""The fitted ranker: its weights, and the kinds of question that it has to serve."""

import json
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from backstory.base.scope import ADMIN, Scope
from backstory.db.trips import run
from backstory.search import ranker
from backstory.search.candidates import Wanted
from backstory.search.query_vectors import QueryVectors
from backstory.search.shortlist import find
from benchmarks import fit_network
from tests.support.api import assistant, process, user
from tests.support.prompts import ask, quoted_in, recalled

CHORES = ["laundry", "gutters", "tax return", "bike chain", "spare room", "compost", "router", "passport", "boiler"]
ASKS = ["How do I sort out the {}?", "Remind me to see to the {}.", "Is the {} worth paying someone for?"]
MEALS = {
    "Nopi": "We tried Nopi on Friday.",
    "Dishoom": "Had a late breakfast at Dishoom with Priya.",
    "Padella": "Queued an hour for Padella, and the pasta was worth it.",
    "Brat": "Booked Brat for our anniversary dinner.",
    "Kiln": "Kiln was too spicy for my dad.",
    "Rovi": "Lunch at Rovi today, mostly vegetables.",
}
MILESTONES = [
    "I've started a project to build a treehouse for the kids.",
    "The council approved the plans for the treehouse.",
    "The timber for the treehouse arrived, but half of it was warped.",
    "We got the platform bolted to the oak.",
    "A storm tore the treehouse roof off, so I rebuilt it in tin.",
    "The treehouse is finished, and the kids slept in it.",
]
ADVICE = f"""Great question! Choosing a first camera can feel overwhelming, and I'm glad to help you choose a camera.
{"There is a lot to think about when you pick a first camera, and everyone's needs are a little different. " * 6}

Get the Fujifilm X-T30 with the 18-55 lens. It is light, its dials teach you exposure, and used ones cost about 600.
{"Spend what is left on a spare battery and a fast memory card, and skip the tripod for now. " * 6}

{"I hope this helps you choose your first camera! Let me know if you have any other questions. " * 2}"""


def tell(api, day, *turns):
    turns = [user(turn) if isinstance(turn, str) else turn for turn in turns]
    api.add(actor_id="u", session_id=f"day {day}", turns=turns, occurred_at=str(date(2025, 1, 1) + timedelta(day)))


@pytest.fixture
def api(api):
    for number, chore in enumerate(CHORES):
        asks = [turn for text in ASKS for turn in (text.format(chore), assistant(f"Start small with the {chore}."))]
        tell(api, 30 * number + 7, *asks, "Sounds good, thanks!", assistant("You're welcome! Anything else?"))
    return api


def shortlist(api, query):
    return run(find(Scope(api.namespace, "u", ADMIN), query, Wanted(), QueryVectors())).said


def test_the_weights_are_for_todays_features_and_more_evidence_never_lowers_a_score(api):
    process()
    features, weights = shortlist(api, "the boiler").features, json.loads(ranker.WEIGHTS_FILE.read_text())

    assert weights["features"] == [*features.evidence, *features.setting], "run benchmarks.fit"
    assert weights["match_features"] == [*features.of_match], "run benchmarks.fit"
    before = ranker.fitted().log_odds(features)
    for name, values in features.evidence.items():
        raised = replace(features, evidence=features.evidence | {name: values + 0.2})
        assert (ranker.fitted().log_odds(raised) > before).all(), name


def test_fitting_learns_which_sign_marks_the_evidence(api):
    process()
    features, chance = shortlist(api, "the boiler").features, np.random.default_rng(0)

    def example(needs_memory):
        drawn = {name: chance.random(len(values)) for name, values in features.evidence.items()}
        marks = [drawn["date"] == drawn["date"].max()] if needs_memory else []
        of_match = {"closeness": np.full(len(drawn["date"]), 0.2 + 0.4 * needs_memory), "history": 0.5}
        return fit_network.Example(replace(features, evidence=drawn, of_match=of_match), np.array(marks), 1.0)

    fitted = fit_network.fit([example(n % 4 > 0) for n in range(300)])

    needing, idle = example(needs_memory=True), example(needs_memory=False)
    log_odds = fitted.log_odds(needing.features)
    assert np.corrcoef(log_odds, needing.features.evidence["date"])[0, 1] > 0.8
    assert fitted.matched(needing.features, log_odds) > 0.8 > 0.2 > fitted.matched(idle.features, log_odds)


@pytest.mark.parametrize(
    ("earlier", "later", "question"),
    [
        ("I work at Acme.", "Big news: I started at Initech on Monday.", "Where do I work?"),
        ("I live in Leeds.", "We got the keys in Ghent, and I'm here for good.", "Which city do I live in?"),
        ("My car is a Skoda.", "Sold it and bought a Zoe, all electric.", "What car do I drive?"),
    ],
)
def test_a_later_statement_comes_with_the_earlier_one_whatever_its_words(api, earlier, later, question):
    tell(api, 1, earlier)
    tell(api, 200, later)
    process()

    assert {earlier, later} <= set(recalled(api, question))


def test_a_list_gets_every_item_and_no_filler(api):
    for number, meal in enumerate(MEALS.values()):
        tell(api, 40 * number, meal)
    process()

    lines = recalled(api, "Which restaurants have I told you about?")

    assert set(MEALS.values()) <= set(lines)
    assert not {"Sounds good, thanks!", "You're welcome! Anything else?"} & set(lines)


@pytest.mark.parametrize(
    "question", ["Summarise how my treehouse project went", "In what order did I build the treehouse?"]
)
def test_a_summary_draws_on_the_whole_period_before_it_takes_near_copies(api, question):
    for number, milestone in enumerate(MILESTONES):
        tell(api, 45 * number, milestone)
    tell(api, 100, *(f"Worked on the treehouse project again, {n} more planks sanded." for n in range(2, 42)))
    process()

    assert set(MILESTONES) <= set(recalled(api, question, max_tokens=500))


def test_the_assistants_advice_is_quoted_though_only_its_opening_and_its_sign_off_match(api):
    tell(api, 3, "Help me choose a first camera", assistant(ADVICE))
    process()

    assert "Fujifilm X-T30" in " ".join(recalled(api, "What camera did you recommend?", max_tokens=600))


def test_a_document_comes_before_an_old_reply(api):
    tell(api, 3, "How long do I have to return a sofa?", assistant("You can return a sofa within 90 days."))
    api.put_document(actor_id="u", document_id="policy", title="Returns", text="A sofa can be returned within 60 days.")
    process()
    question = "How many days do I have to return a sofa?"

    found = [result["content"] for result in api.search(actor_id="u", query=question)["results"]]

    assert "60" in next(text for text in found if "days." in text)
    assert "A sofa can be returned within 60 days." in recalled(api, question)


def test_search_and_context_give_a_memory_one_score(api):
    tell(api, 5, "The boiler man is called Anselm.")
    process()
    question = "Who looks after the boiler for me?"

    scores = {result["id"]: result["score"] for result in api.search(actor_id="u", query=question, limit=30)["results"]}
    reasons = [one for one in ask(api, question, explain=True)["reasons"] if one["score"] is not None]

    assert reasons
    assert [one["score"] for one in reasons] == pytest.approx([scores[one["memory_id"]] for one in reasons])


@pytest.mark.parametrize(
    "turn", ["thanks, that's all for today", "What is the capital of Peru?", "What's my shoe size?"]
)
def test_a_turn_that_needs_nothing_gets_nothing(api, turn):
    process()

    assert quoted_in(ask(api, turn, max_tokens=16_000), "memories") == []


def test_a_question_about_an_earlier_time_gets_that_time_s_statement_first(api):
    api.remember("u", "I live in Leeds.", occurred_at="2021-05-01")
    api.remember("u", "I live in Ghent.", occurred_at="2024-05-01")

    for question, city in (("Where do I live?", "Ghent"), ("Where did I live in 2021?", "Leeds")):
        assert city in api.search(actor_id="u", query=question)["results"][0]["content"]


def test_a_question_that_names_a_speaker_is_not_taken_for_general_knowledge(api):
    api.remember("u", user("I finally finished my thesis on glaciers.", name="Ines"), user("Well done!", name="Tom"))

    found = shortlist(api, "What did Ines research?")

    assert found.intent.general == 0 and found.intent.recall > 0.5
