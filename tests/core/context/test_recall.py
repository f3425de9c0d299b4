"""What a prompt holds of earlier conversations, with no chat model."""

import pytest

from tests.support.api import assistant, process, user
from tests.support.erasing import erase
from tests.support.prompts import ask, lines_in, quoted_in, recalled, text_of

CHATTER = [
    ("Plan a Sunday menu for six guests.", "Roast chicken with walnut stuffing, then a plum tart."),
    ("How do I reverse a list in Python?", "Call reversed() on it, or slice it with [::-1]."),
    ("What is 15% of 84?", "12.60."),
    ("Why is the sky blue?", "Air scatters short wavelengths more than long ones."),
    ("The train was late again this morning.", "That sounds annoying."),
    ("Who won the World Cup in 1998?", "France did, at home."),
]
BOOKS = {
    "Middlemarch": "I finally finished reading Middlemarch last night.",
    "Dune": "My book club picked Dune for March.",
    "Piranesi": "Just started Piranesi by Susanna Clarke, such an odd novel.",
    "Sapiens": "I'm halfway through Sapiens and the chapter on farming was great.",
    "Beloved": "Borrowed Toni Morrison's Beloved from the library.",
    "The Hobbit": "I've been rereading The Hobbit with my nephew.",
}


@pytest.fixture
def api(api):
    for day, (question, answer) in enumerate(CHATTER, 1):
        turns = [user(question), assistant(answer)]
        api.add(actor_id="u", session_id=f"chat {day}", turns=turns, occurred_at=f"2025-01-0{day}")
    process()
    return api


def converse(api, *turns, **fields):
    return api.context(**{"actor_id": "u", "session_id": "now", "turns": list(turns), "max_tokens": 2000} | fields)


@pytest.mark.parametrize(
    ("statements", "requests"),
    [
        (
            ["I'm vegetarian.", "I'm severely allergic to cashews."],
            ["Suggest a dinner for tonight", "Give me a recipe for pesto", "What do you know about me?"],
        ),
        (["I live in Edinburgh."], ["Find me a dentist near me"]),
        (["Please always keep answers short."], ["Explain how a heat pump works"]),
        (["Soy alérgica a los cacahuetes."], ["Dame una receta para esta noche"]),
    ],
)
def test_lasting_statements_reach_requests_that_share_no_word_with_them(api, statements, requests):
    api.remember("u", *statements)

    for request in requests:
        assert quoted_in(ask(api, request), "standing") == statements


def test_a_sentence_in_passing_is_quoted_without_the_rest_of_its_turn(api):
    filler = " ".join(f"Sheet {n} of the quarterly report has totals that fail to add up." for n in range(12))
    api.remember("u", f"{filler} By the way, my bike lock code is 4417. Which formula should I check first?")

    assert "By the way, my bike lock code is 4417." in recalled(api, "What is the code of my bike lock?")


def test_the_assistant_is_quoted_when_asked_what_it_said(api):
    answer = "For a first telescope I recommend a six-inch Dobsonian, which is cheap and steady."
    api.remember("u", "Which telescope should a beginner buy?", assistant(answer), session_id="stars")

    assert answer in recalled(api, "Which telescope did you recommend?")


def test_a_follow_up_is_searched_with_the_turns_before_it(api):
    api.remember("u", "My sister Priya loves pottery.")

    prompt = converse(api, user("I need a present for Priya"), assistant("What budget?"), user("about 50 quid"))

    assert "My sister Priya loves pottery." in text_of(prompt)
    assert "12.60" not in text_of(prompt)


def test_memories_fill_the_budget_while_they_are_relevant(api):
    for month, said in enumerate(BOOKS.values(), 2):
        api.remember("u", said, session_id=f"month {month}", occurred_at=f"2025-0{month}-01")

    text = text_of(ask(api, "Which books have I mentioned?", max_tokens=8000))

    assert [title for title in BOOKS if title not in text] == []
    assert "wavelengths" not in text


def test_a_question_about_what_was_never_said_recalls_nothing(api):
    api.remember("u", "I gave a talk at work today.", "My type of holiday is a quiet one.")

    prompt = ask(api, "What's my blood type?")

    assert (prompt["memory_ids"], lines_in(prompt, "memories")) == ([], [])


def test_a_line_that_leans_on_the_one_before_is_quoted_with_it(api):
    turns = ["Is the audiobook of Becoming any good?", assistant("The author reads it herself.")]
    api.remember("u", *turns, assistant("Shall I book the 9:40 ferry to Arran?"), "yes", session_id="s")

    assert turns[0] in recalled(api, "Who reads it, the author herself?")
    assert recalled(api, "Did I say yes to the ferry?")[-2:] == ["Shall I book the 9:40 ferry to Arran?", "yes"]


def test_a_lasting_statement_that_points_back_stands_with_what_it_means(api):
    said = "The canteen served prawn curry again. I never touch it because of my allergy."
    api.remember("u", said)

    assert quoted_in(ask(api, "Suggest a dinner for tonight"), "standing") == [said]


def test_a_lead_in_is_never_taken_from_outside_the_filter(api):
    api.remember("u", assistant("Is the secret launch on Friday?"), session_id="s", metadata={"open": False})
    api.remember("u", "That launch slipped.", session_id="s", metadata={"open": True})

    assert recalled(api, "Did the launch slip?", filter={"open": True}) == ["That launch slipped."]


def test_the_later_home_ranks_first_and_both_stand_with_their_dates(api):
    api.remember("u", "I live in Bristol.", occurred_at="2025-01-10")
    api.remember("u", "I moved to Edinburgh.", occurred_at="2025-06-10")

    first, second = api.search(actor_id="u", query="Where do I live?")["results"][:2]
    prompt = ask(api, "Where do I live?")

    assert (first["content"], second["content"]) == ("I moved to Edinburgh.", "I live in Bristol.")
    assert lines_in(prompt, "standing") == [
        '2025-01-10 user: "I live in Bristol."',
        '2025-06-10 user: "I moved to Edinburgh."',
    ]


@pytest.mark.parametrize("question", ["Where did we leave off?", "What did we talk about last time?"])
@pytest.mark.parametrize("notes", [None, "Next: choose the grout."])
def test_a_new_session_picks_up_from_the_last_one(api, question, notes):
    turns = ["Help me retile the bathroom.", "Start with the wall behind the bath."]
    api.remember("u", turns[0], assistant(turns[1]), session_id="tiles")
    if notes:
        api.session_end(actor_id="u", session_id="tiles", notes=notes)

    prompt = converse(api, user(question))

    assert quoted_in(prompt, "last_session", "memories") == [*turns, *filter(None, [notes])]
    assert len(prompt["memory_ids"]) == 2


def test_a_turn_is_dated_by_its_senders_clock(api):
    api.remember("u", "The plumber came about the boiler.", occurred_at="2026-03-10T19:30-08:00")

    lines = lines_in(ask(api, "When did the plumber come?"), "memories")

    assert '2026-03-10 user: "The plumber came about the boiler."' in lines


def test_the_standing_picture_comes_first_and_is_the_same_for_every_request(api):
    api.remember("u", "I'm vegetarian.", "I live in Edinburgh.", "I have asthma.")

    first = converse(api, user("Suggest a dinner for tonight. I'm allergic to sesame."))
    process()
    second = converse(api, assistant("A mushroom risotto."), user("How do I reverse a list?"))

    assert "<standing>" in first["messages"][0]["content"]
    assert second["messages"][0] == first["messages"][0]
    assert len(second["standing_ids"]) == 3


def test_an_allergy_keeps_its_place_when_tastes_outgrow_the_picture(api):
    api.remember("u", "I'm severely allergic to cashews.", occurred_at="2020-01-01")
    tastes = ["jazz", "opera", "chess", "sailing", "westerns", "gardening", "cycling", "poetry", "baking", "tennis"]
    api.remember("u", *(f"I have always loved {taste}." for taste in tastes))

    assert "I'm severely allergic to cashews." in quoted_in(ask(api, "Hello", max_tokens=500), "standing")
    assert len(recalled(api, "What do you know about me?", max_tokens=500)) >= 11


def test_the_picture_can_be_read_and_is_erased_with_its_sources(api):
    api.remember("u", "The bus was slow. I'm severely allergic to cashews.", agent_id="chef")
    (statement,) = api.get_standing(actor_id="u")["statements"]
    assert (statement["subject"], statement["content"]) == ("health", "I'm severely allergic to cashews.")
    assert api.get_standing(actor_id="u", agent_id="banker")["statements"] == []
    assert api.get_standing(actor_id="other")["statements"] == []

    erase(api, {"ids": [statement["memory_id"]]})

    assert api.get_standing(actor_id="u")["statements"] == []
    assert "cashews" not in text_of(ask(api, "Suggest a dinner for tonight"))


def test_memories_keep_to_their_tokens_kinds_and_filter(api):
    api.remember("u", "I'm vegetarian.", *BOOKS.values(), metadata={"topic": "home"})
    question = "Which books have I mentioned?"

    assert 0 < ask(api, question, memory_tokens=80)["usage"]["memories"] <= 80
    assert "I'm vegetarian." in recalled(api, question, filter={"topic": "home"}, kinds=["turn"])
    for fields in ({"memory_tokens": 0}, {"kinds": ["fact"]}, {"filter": {"topic": "work"}}):
        assert ask(api, question, **fields)["messages"] == []


def test_one_call_adds_the_turns_once_and_needs_the_role_write(api):
    fields = {"idempotency_key": "k", "metadata": {"channel": "web"}}

    first, again = (converse(api, user("My tortoise is called Björn."), **fields) for _ in range(2))
    process()

    assert first["event_id"] == again["event_id"]
    assert again["messages"] == [user("My tortoise is called Björn.")]
    assert api.search(actor_id="u", query="Björn")["results"][0]["metadata"] == {"channel": "web"}
    body = {"actor_id": "u", "session_id": "now", "max_tokens": 100}
    assert "write" in api.with_key("read").refused(403, "context", turns=[user("Hello")], **body)
    assert "turns" in api.refused(400, "context", turns=[{"role": "wizard"}], **body)
    assert "filter" in api.refused(400, "context", metadata={"channel": "web"}, **body)
    assert api.context(**body)["event_id"] is None


def test_a_session_that_fits_stays_whole_however_much_is_relevant(api):
    api.remember("u", *(f"Bed {n} of the allotment grew {n * 3} kilos of potatoes last year." for n in range(150)))
    turns = [user(f"Row {n} of the allotment needs weeding before the potatoes go in.") for n in range(330)]

    prompt = converse(api, *turns, user("How many potatoes did the allotment grow?"), max_tokens=8000)

    assert prompt["usage"]["recent"] > 6000
    assert prompt["usage"]["summary"] == 0
    assert 0.8 * 8000 < prompt["usage"]["total"] <= 8000


def test_of_a_long_chain_of_overlapping_calls_the_newest_that_fit_are_kept(api):
    def call(n):
        function = {"name": "read", "arguments": f'{{"page": {n}}}'}
        return assistant(None, tool_calls=[{"id": f"c{n}", "type": "function", "function": function}])

    def result(n):
        return {"role": "tool", "tool_call_id": f"c{n}", "content": f"Page {n} has nothing new."}

    chain = [call(0), *(turn for n in range(1, 300) for turn in (call(n), result(n - 1))), result(299)]

    prompt = converse(api, user("Read every page."), *chain, max_tokens=4000)

    results = [message for message in prompt["messages"] if message["role"] == "tool"]
    assert len(results) > 50
    assert results == [result(n) for n in range(300 - len(results), 300)]
    assert prompt["usage"]["total"] <= 4000


def test_a_question_is_in_the_standing_picture_only_if_it_also_tells(api):
    tells = "As someone who only eats halal food, what can I cook tonight?"
    api.remember("u", "Is there anything on their menu that I should avoid eating?", tells, session_id="s")
    assert [one["content"] for one in api.get_standing(actor_id="u")["statements"]] == [tells]


@pytest.mark.parametrize("later", ["My parents live in Cork.", "Suppose I live in Oslo.", "We relocated to Porto."])
def test_no_later_statement_removes_a_home(api, later):
    api.remember("u", "I live in Bristol.", occurred_at="2024-01-01")
    api.remember("u", later, occurred_at="2025-01-01")

    assert "I live in Bristol." in recalled(api, "Which airport should I use?")


def test_repeats_do_not_crowd_the_picture(api):
    api.remember("u", "I am allergic to peanuts.", occurred_at="2024-01-01")
    api.remember("u", *["I have asthma."] * 60, occurred_at="2025-01-01")

    assert quoted_in(ask(api, "Hello"), "standing") == ["I am allergic to peanuts.", "I have asthma."]


def test_reasoning_in_think_tags_is_no_memory(api):
    replies = ["<think>She may be pregnant.</think>Try a walk.", "<think>Pregnant, or"]
    api.remember("other", *map(assistant, replies), "<think>What is this tag?</think>")

    found = api.search(actor_id="other", query="pregnant walk tag")["results"]

    assert {one["content"] for one in found} == {"Try a walk.", "<think>What is this tag?</think>"}
