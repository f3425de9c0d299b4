from datetime import UTC, datetime, timedelta

import pytest

from backstory.base.scope import ADMIN, Scope
from backstory.db.trips import run
from backstory.search import candidates, index_totals
from benchmarks.timing import round_trips
from tests.support.api import assistant, user
from tests.support.prompts import ask, quoted_in, recalled
from tests.support.provider import Http

SMALL_TALK = [
    "My dog Biscuit is afraid of thunder.",
    "I work night shifts at the ferry terminal.",
    "We are repainting the kitchen yellow.",
    "I am allergic to penicillin.",
    "My sister teaches cello in Porto.",
]


def found(api, query, actor_id="u", **fields):
    return [result["content"] for result in api.search(actor_id=actor_id, query=query, **fields)["results"]]


def test_a_turn_is_found_by_its_meaning_and_comes_back_whole(api):
    api.remember("u", *SMALL_TALK[1:])
    turn = user(SMALL_TALK[0], name="Ines")
    added = api.remember(
        "u", turn, session_id="s", agent_id="a", metadata={"topic": "pets"}, occurred_at="2024-03-01T10:00:00+01:00"
    )

    answer = api.search(actor_id="u", query="puppy scared during storms")

    expected = {
        "kind": "turn",
        "content": SMALL_TALK[0],
        "source_message_ids": added["message_ids"],
        "session_id": "s",
        "agent_id": "a",
        "metadata": {"topic": "pets"},
        "occurred_at": "2024-03-01T09:00:00Z",
        "role": "user",
        "name": "Ines",
        "outdated": False,
    }
    assert expected.items() <= answer["results"][0].items()
    scores = [result["score"] for result in answer["results"]]
    assert len(scores) == 5
    assert 1 >= scores[0] > scores[1] >= scores[-1] >= 0
    assert answer["warnings"] == []
    assert api.event(added)["status"] == "READY"


def test_an_actor_without_memories_gets_none_and_an_unknown_namespace_is_refused(api):
    assert found(api, "anything") == []
    assert "namespace" in api.refused(404, "search", namespace="nowhere", actor_id="u", query="anything")


def test_only_what_users_and_assistants_say_is_found(api):
    call = {"id": "c1", "type": "function", "function": {"name": "ferns", "arguments": "{}"}}
    parts = [{"type": "text", "text": "a photo of ferns"}, {"type": "image_url", "image_url": {"url": "data:,AAAA"}}]
    api.remember(
        "u",
        {"role": "system", "content": "likes ferns"},
        user(parts),
        assistant(None, tool_calls=[call]),
        {"role": "tool", "tool_call_id": "c1", "content": ""},
    )

    assert found(api, "ferns") == ["a photo of ferns"]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("tea\0pot on the shelf", "shelf\0"),
        ("great trip \ud83c", "trip \ud83c"),
        ("ends in <|endoftext|>", "ends [SEP]"),
    ],
)
def test_awkward_characters_are_kept_and_found(api, text, query):
    api.remember("u", *SMALL_TALK)
    api.remember("u", user(text, name=text), metadata={text: text})

    assert found(api, query)[0] == text
    assert found(api, "dog", filter={text: text}) == [text]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("周末喜欢去图书馆看书", "图书馆"),
        ("来週は京都へ旅行します", "京都"),
        ("ฉันชอบไปห้องสมุดวันหยุด", "ห้องสมุด"),
        ("주말에 도서관에서 공부해요", "도서관"),
        ("मुझे किताबें पसंद हैं", "किताबें"),
        ("Я живу в МОСКВЕ", "москве"),
        ("We met at the Café Müller", "cafe muller"),
        ("I bought two bicycles", "buy bicycle"),
    ],
)
def test_keywords_alone_find_any_script_while_the_embedder_is_down(admin, model, text, query):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    model.default = Http(503)
    api.remember("u", "我每天早上喝咖啡", text, "明天要去医院", "วันนี้อากาศร้อน", *SMALL_TALK)

    answer = api.search(actor_id="u", query=query)

    assert answer["results"][0]["content"] == text
    assert [warning["code"] for warning in answer["warnings"]] == ["embedding_unavailable"]


def test_words_are_stemmed_in_the_language_of_the_namespace(admin, model):
    api = admin.new_namespace(language="russian", model_spec={"embedding": model.name})
    api.remember("u", "Я люблю чай", "Мы гуляли с собаками", "Завтра будет дождь")
    model.default = Http(503)

    assert found(api, "собака")[0] == "Мы гуляли с собаками"


@pytest.mark.parametrize("query", ["INC-20417", "inc20417", "What happened with ticket INC-20417?"])
def test_an_identifier_beats_its_near_misses_and_its_neighbours(api, query):
    tickets = [f"What happened: ticket INC-{number} was closed" for number in range(20410, 20430) if number != 20417]
    asked = "Could you look at INC-20417?"
    api.remember(
        "u", *tickets[:9], asked, assistant("Yes, I am looking at that ticket now."), *tickets[9:], session_id="s"
    )

    assert found(api, query)[0] == asked


def test_a_small_actor_beside_a_large_one_gets_its_own_rows(admin, model):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    for _ in range(5):
        api.remember("large", *["tea"] * 1000)
    own = [f"far away {number}" for number in range(12)]
    api.remember("small", *own)

    results = found(api, "tea", actor_id="small")

    assert len(results) == 10
    assert set(results) <= set(own)
    assert len(found(api, "tea", actor_id="large", limit=200)) == 200


def test_the_first_pass_by_sign_bits_keeps_the_nearest_passage(api):
    api.remember("u", *[f"Invoice {number} is paid" for number in range(400)], *SMALL_TALK)

    assert found(api, "puppy scared during storms")[0] == SMALL_TALK[0]
    assert found(api, "puppy scared during storms", kinds=["turn"])[0] == SMALL_TALK[0]


def test_a_filter_fills_the_limit_whether_it_lets_through_few_or_many_or_only_the_farthest(api, monkeypatch):
    api.remember("u", *[f"Invoice {number} is paid" for number in range(200)], metadata={"topic": "bills"})
    api.remember("u", *[f"Tulip {number} is in flower" for number in range(200)], metadata={"topic": "garden"})
    api.remember("u", *SMALL_TALK, metadata={"topic": "chat"})
    monkeypatch.setattr(candidates, "DEPTH", 20)

    def openings(topic):
        return [text.split()[0] for text in found(api, "Which bills were settled?", filter={"topic": topic})]

    assert (openings("bills"), openings("garden")) == (["Invoice"] * 10, ["Tulip"] * 10)
    assert len(openings("chat")) == len(SMALL_TALK)


def test_a_long_turn_appears_once_as_its_best_passage(api):
    filler = "\n\n".join(["The committee reviewed the minutes and moved on to the next item of business. " * 7] * 205)
    answer = "The spare key is under the blue flowerpot behind the greenhouse."
    api.remember("u", f"{filler}\n\n{answer}", *SMALL_TALK)

    results = found(api, "Where is the spare key?")

    assert len(filler.split()) > 20_000
    assert answer in results[0]
    assert len(results[0]) <= 800
    assert sorted(results[1:]) == sorted(SMALL_TALK)


def test_a_long_turn_that_matches_throughout_leaves_room_for_others(api):
    api.remember("u", "The committee reviewed the budget for the harbour. " * 2000)
    api.remember("u", *SMALL_TALK)

    assert len(found(api, "committee budget")) == 6


@pytest.mark.parametrize(
    ("narrowing", "expected"),
    [
        ({"session_id": "s1"}, ["tea one"]),
        ({"agent_id": "a2"}, ["tea two"]),
        ({"filter": {"n": 1}}, ["tea one"]),
        ({"since": "2024-02-01", "until": "2024-03-01"}, ["tea two"]),
        ({"until": "2024-02-01T00:00:00Z"}, ["tea one"]),
        ({"as_of": "2024-01-15"}, ["tea one"]),
        ({"kinds": ["fact"]}, []),
    ],
)
def test_filters_apply_before_the_best_are_chosen(admin, model, narrowing, expected):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    api.remember("u", *["tea"] * 400)
    api.remember("u", "tea one", session_id="s1", agent_id="a1", metadata={"n": 1}, occurred_at="2024-01-01")
    api.remember("u", "tea two", session_id="s2", agent_id="a2", metadata={"n": 2}, occurred_at="2024-02-01")

    assert found(api, "tea", **narrowing) == expected
    model.default = Http(503)
    assert found(api, "tea", **narrowing) == expected


def test_a_named_speaker_is_preferred(api):
    api.remember("u", user("I play the oboe.", name="Ana Ruiz"), user("I play the drums.", name="Bo"))

    assert found(api, "What does Ana play?")[0] == "I play the oboe."
    assert found(api, "What is Bo's instrument?")[0] == "I play the drums."


def test_the_question_says_whether_the_user_or_the_assistant_spoke(api):
    api.remember("u", "Chamomile tea helps with sleep.")
    api.remember("u", assistant("Valerian tea helps with sleep."))

    assert found(api, "Which tea did you suggest for sleep?")[0].startswith("Valerian")
    assert found(api, "Which tea did I mention for sleep?")[0].startswith("Chamomile")


def test_a_named_time_is_preferred(api, one_day):
    now = datetime.now(UTC)
    times = {"stew": "2023-05-08", "curry": "2023-08-20", "pie": (now - timedelta(days=7)).isoformat()}
    for dish, occurred_at in times.items():
        api.remember("u", f"I cooked a {dish}.", occurred_at=occurred_at)

    assert "stew" in found(api, "What did I cook in May 2023?")[0]
    assert "curry" in found(api, "What did I cook on 2023-08-20?")[0]
    assert "pie" in found(api, "What did I cook last week?")[0]


def test_of_two_statements_on_a_subject_the_later_comes_first(api):
    api.remember("u", "My favourite colour is green.", occurred_at="2024-06-01")
    api.remember("u", "My favourite colour is blue.", occurred_at="2023-06-01")
    api.remember("u", *SMALL_TALK)

    assert "green" in found(api, "What is my favourite colour these days?")[0]


def test_a_search_takes_three_round_trips(api):
    api.remember("u", *SMALL_TALK)

    assert round_trips(lambda: found(api, "dog", filter={"topic": "pets"}, since="2020-01-01")) == 2
    assert round_trips(lambda: found(api, "kitchen")) == 3


def test_a_change_of_language_is_noticed(admin, model):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    assert found(api, "собака") == []
    api.update_namespace(name=api.namespace, config={"language": "russian"})
    api.remember("u", "Мы гуляли с собаками")
    model.default = Http(503)

    assert found(api, "собаки") == ["Мы гуляли с собаками"]


def test_an_answer_is_found_through_its_question(api):
    asked = assistant("What is your favourite film?")
    api.remember("u", *SMALL_TALK, asked, "Probably Stalker.", assistant("Noted."), session_id="s")

    assert "Probably Stalker." in found(api, "favourite film")[:2]


def test_the_shares_of_a_score_add_up_to_it(api):
    api.remember("u", *SMALL_TALK)

    best = api.search(actor_id="u", query="penicillin allergy", explain=True)["results"][0]

    assert sum(best["explain"].values()) == pytest.approx(best["score"])
    assert best["explain"]["keywords"] > 0
    assert best["explain"]["meaning"] > 0
    assert best["explain"]["date"] == 0


def test_one_min_score_separates_matches_from_the_rest_across_queries(api):
    api.remember("u", *SMALL_TALK)

    assert found(api, "What am I allergic to?", min_score=0.5) == [SMALL_TALK[3]]
    assert found(api, "Where does my sister live?", min_score=0.5) == [SMALL_TALK[4]]
    assert found(api, "How do quasars form?", min_score=0.2) == []
    assert len(found(api, "How do quasars form?")) == 5


def test_context_gets_an_update_or_a_paraphrase_that_shares_no_word_with_the_query(api):
    api.remember("u", "I live in Lisbon.", occurred_at="2022-01-01")
    api.remember("u", "I moved to Porto last week.", occurred_at="2026-01-01")
    api.remember("u", "I take metformin for my diabetes.", *SMALL_TALK[:3])

    assert "I moved to Porto last week." in recalled(api, "where do I live?")
    assert "I take metformin for my diabetes." in recalled(api, "what medication am I on?")


def test_a_question_that_is_often_asked_does_not_bury_its_answer(api):
    answer, question = "I can't eat gluten, and I love Thai food.", "What should I eat tonight?"
    api.remember("u", answer, session_id="first")
    for day in range(45):
        reply = assistant(["How about a curry tonight?", "You could eat a salad.", "Try a stir fry."][day % 3])
        api.add(actor_id="u", session_id=f"day {day}", turns=[user(question), reply])
    api.remember("u", *SMALL_TALK)

    assert answer in found(api, question)


def test_a_bare_word_finds_the_turn_that_holds_it_before_the_reply(api):
    asked = "Why is Björn so slow today?"
    api.remember("u", asked, assistant("It is probably cold, and tortoises slow down in cool weather."), session_id="s")

    assert found(api, "Björn")[0] == asked


def test_context_gets_nothing_without_a_match_and_none_of_the_messages_it_holds(api):
    api.remember("u", *SMALL_TALK)
    api.remember("u", "Can I take penicillin?", session_id="today")

    quoted = recalled(api, "Can I take penicillin?", session_id="today")

    assert SMALL_TALK[3] in quoted
    assert "Can I take penicillin?" not in quoted
    assert quoted_in(ask(api, "How do quasars form?"), "memories") == []


def test_the_built_in_vectors_do_not_count_for_text_that_the_model_cannot_read(api):
    api.remember("u", "Mi factura de marzo se cobró dos veces.")

    assert api.search(actor_id="u", query="¿Olvidé mi contraseña?")["results"][0]["score"] < 0.2
    assert api.search(actor_id="u", query="¿Qué pasó con mi factura de marzo?")["results"][0]["score"] > 0.4


def test_a_full_name_picks_its_speaker_from_others_of_that_first_name(api):
    smith, jones = (
        user("I am allergic to penicillin.", name="Anna Smith"),
        user("I am allergic to peanuts.", name="Anna Jones"),
    )
    api.remember("u", smith, jones, session_id="clinic")

    assert found(api, "What is Anna Smith allergic to?")[0] == smith["content"]
    assert found(api, "What is Anna Jones allergic to?")[0] == jones["content"]


@pytest.mark.parametrize(
    ("when", "day"),
    [("on Jun 3 2023", "2023-06-03"), ("before 2023", "2022-05-01"), ("since March 2024", "2024-09-01")],
)
def test_a_day_or_an_open_period_picks_its_turn(api, when, day):
    for said_on in ("2022-05-01", "2023-06-03", "2023-11-01", "2024-09-01"):
        api.remember("u", f"I bought a lamp, number {said_on.replace('-', '')}.", occurred_at=said_on)

    assert api.search(actor_id="u", query=f"What did I buy {when}?")["results"][0]["occurred_at"].startswith(day)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"query": " "}, "query"),
        ({"limit": 201}, "limit"),
        ({"session_id": ""}, "session_id"),
        ({"kinds": ["summary"]}, "kinds"),
        ({"filter": {"priority": {"above": 1}}}, "filter"),
        ({"filter": {"priority": {"in": 1}}}, "filter"),
        ({"filter": {"priority": {"gt": None}}}, "filter"),
        ({"since": "last week"}, "since"),
        ({"filters": {}}, "filters"),
    ],
)
def test_bad_input_is_refused_by_name(api, fields, named):
    assert named in api.refused(400, "search", **{"actor_id": "u", "query": "tea"} | fields)


def test_only_a_few_of_many_speakers_who_share_a_word_are_looked_for_in_a_query(admin, model):
    api = admin.new_namespace(model_spec={"embedding": model.name})
    api.remember("u", *(user("My order is late", name=f"Customer {number}") for number in range(300)))
    known = run(index_totals.read(Scope(api.namespace, "u", ADMIN), ["customer", "217"]))
    assert len(known.speaker_names) == 16 and "Customer 217" in known.speaker_names.values()
    assert api.search(actor_id="u", query="What did Customer 217 order?")["results"][0]["name"] == "Customer 217"
    assert api.search(actor_id="u", query="Customer " * 880)["results"]
