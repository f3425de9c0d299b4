import json

import pytest

from tests.support import leftovers
from tests.support.api import assistant, process, skip_waits, user
from tests.support.changes import Follower
from tests.support.erasing import copy, erase, exported, history, marker, remembered
from tests.support.facts import current, fact, restate, says
from tests.support.prompts import ask, lines_in, text_of
from tests.support.turns import small_talk

S = {"actor_id": "u", "session_id": "s"}
BOTH, ECHO = "I'm vegetarian. I'm allergic to peanuts.", "Got it, you're vegetarian."
QUESTIONS = ("What should I cook tonight?", "Am I vegetarian?", "Where did we leave off?", "What am I allergic to?")


def turn(api, words, actor_id="u"):
    memories = api.list_memories(actor_id=actor_id, kinds=["turn"], limit=1000)["memories"]
    return next(memory for memory in memories if words in memory["content"])


def update(api, words, **fields):
    return api.update_memory(actor_id="u", id=turn(api, words)["id"], **fields)


def told(api, actor_id="u", questions=QUESTIONS):
    """All that later prompts, the picture and searches say."""
    prompts = [text_of(ask(api, question, actor_id=actor_id)) for question in questions]
    found = [one["content"] for query in questions for one in api.search(actor_id=actor_id, query=query)["results"]]
    return "\n".join([*prompts, *found, *picture(api, actor_id)])


def picture(api, actor_id="u"):
    return [statement["content"] for statement in api.get_standing(actor_id=actor_id)["statements"]]


def assert_retracted(api, actor_id="u"):
    said = told(api, actor_id)
    assert "vegetarian" not in said and "peanuts" in said


@pytest.fixture
def retracted(api):
    api.remember("u", "i am vegetarian", assistant("Noted!"), session_id="first")
    api.remember("u", "Hello there", assistant("Hi!"), BOTH, assistant(ECHO), session_id="s")
    api.remember("u", "Any lunch ideas?", assistant("Since you're vegetarian, try falafel."), session_id="later")
    assert "vegetarian" in told(api)
    return update(api, BOTH, quote="I'm vegetarian.", retract=True)


def test_a_retracted_statement_leaves_with_its_copies_and_echoes_and_the_rest_stays(api, retracted):
    assert (retracted["content"], retracted["version"]) == ("I'm allergic to peanuts.", 2)
    assert_retracted(api)
    assert picture(api) == ["I'm allergic to peanuts."]
    assert "falafel" in told(api, questions=["falafel for lunch"])
    assert history(api)[2:] == [BOTH, ECHO]
    assert api.update_memory(actor_id="u", id=retracted["id"], quote="I'm vegetarian.", retract=True) == retracted
    listed = api.list_memories(actor_id="u", session_id="first", include_history=True)["memories"]
    assert [(one["content"], bool(one["retracted_at"])) for one in listed] == [("Noted!", False), ("", True)]
    assert len(api.list_memories(actor_id="u", session_id="first")["memories"]) == 1
    corrected = api.list_memories(actor_id="u", session_id="first", include_history=True, corrected=True)["memories"]
    assert corrected == listed[1:]
    assert api.get_standing(actor_id="u")["statements"][0]["version"] == 2


@pytest.mark.parametrize(
    ("claim", "rest", "echo", "word"),
    [
        ("Soy vegetariana. ", "Tengo asma.", "Entendido, eres vegetariana.", "vegetariana"),
        ("Я живу в Казани. ", "У меня астма.", "Казань — красивый город.", "Казан"),
        ("私はベジタリアンです。", "喘息があります。", "ベジタリアンなんですね。", "ベジタリアン"),
        ("我对花生过敏。", "我有哮喘。", "好的，你对花生过敏。", "花生"),
    ],
)
def test_it_works_in_any_language(api, claim, rest, echo, word):
    api.remember("u", claim, session_id="first")
    api.remember("u", claim + rest, assistant(echo), session_id="s")
    assert update(api, rest, quote=claim, retract=True)["content"] == rest
    assert word not in "".join(remembered(api))


def test_what_only_resembles_it_stays(api):
    others = ["My sister is vegetarian.", "A vegetarian sister will like dal.", "I'm not vegetarian!"]
    api.remember("u", others[0], assistant(others[1]), others[2], user(BOTH, name="Bo"), session_id="other")
    api.remember("u", "I'm vegetarian", session_id="s")
    assert update(api, "I'm vegetarian", retract=True)["retracted_at"]
    assert remembered(api) == sorted(["", BOTH, *others])


def test_it_survives_rebuilds_restores_merges_and_edits(admin, api, model, retracted):
    api.reprocess(stages=["index", "embed"])
    api.update_namespace(name=api.namespace, config={"language": "german"})
    skip_waits()
    assert_retracted(api)

    restored = admin.new_namespace()
    copy(api, restored, limit=3)
    assert_retracted(restored)
    assert turn(restored, "peanuts") == retracted
    assert exported(restored) == exported(api)

    edited = [user("Hello again"), assistant("Hi!"), user(BOTH), assistant(ECHO)]
    api.session_rewind(actor_id="u", session_id="s", to_seq=0, turns=edited)
    process()
    assert_retracted(api)

    api.add(actor_id="u", session_id="s", history=[user("Hello once more"), *edited[1:]])
    process()
    assert_retracted(api)

    model.default = restate
    api.update_namespace(name=api.namespace, config={"model_spec": {"llm": model.name}})
    api.merge_actors(source="u", into="v")
    api.reprocess(stages=["extract"])
    skip_waits()
    assert_retracted(api, "v")
    assert "peanuts" in json.dumps(model.requests) and "vegetarian" not in json.dumps(model.requests)


def test_it_covers_waiting_copies_and_later_echoes_until_the_user_says_it_again(api):
    api.remember("u", BOTH, session_id="s")
    api.add(actor_id="u", session_id="t", turns=[user("I'm vegetarian!"), assistant(ECHO)])
    update(api, BOTH, quote="I'm vegetarian", retract=True)
    api.remember("u", "Dinner?", assistant("As you're vegetarian, have dal."), session_id="s")
    assert_retracted(api)

    api.remember("u", "I'm vegetarian.", assistant(ECHO), session_id="again")
    api.remember("u", "Lunch?", assistant("A vegetarian wrap, then."), session_id="again")
    assert "I'm vegetarian." in picture(api)
    assert {ECHO, "A vegetarian wrap, then."} <= set(remembered(api))


def test_a_repeat_keeps_the_retraction_of_its_erased_original(api):
    api.remember("u", BOTH, session_id="s", occurred_at="2020-01-01")
    update(api, BOTH, quote="I'm vegetarian", retract=True)
    api.session_clear(actor_id="u", session_id="s")
    api.remember("u", BOTH, session_id="s")
    assert erase(api, {"before": "2021-01-01"})["messages"] == 1
    process()
    assert remembered(api) == ["I'm allergic to peanuts."]


@pytest.fixture(params=["turn", "fact"])
def retract(request, api, model):
    """Say BOTH and its echo in the session `s`. Gives a function that retracts the statement or its fact."""
    api.update_namespace(name=api.namespace, config={"model_spec": {"llm": model.name}})
    model.replies.append(says(fact("The user is vegetarian.", quote="I'm vegetarian.")))
    api.remember("u", BOTH, assistant(ECHO), session_id="s")
    (memory,) = api.list_memories(actor_id="u", kinds=[request.param])["memories"][-1:]
    quote = "I'm vegetarian." if request.param == "turn" else None
    return lambda: api.update_memory(actor_id="u", id=memory["id"], quote=quote, retract=True)


@pytest.mark.parametrize("is_ended_first", [True, False])
def test_a_handoff_does_not_bring_it_back(admin, api, retract, is_ended_first):
    if is_ended_first:
        assert "vegetarian" in json.dumps(api.session_end(**S, notes="Call back"))
    older = exported(api)
    retract()
    ended = api.session_end(**S, notes="Call back")
    api.restore(records=older)
    restored = admin.new_namespace()
    copy(api, restored)
    for each in (api, restored):
        handoff = each.session_start(actor_id="u", session_id="next")["prev_handoff"]
        assert handoff == ended["handoff"] == each.session_get(**S)["handoff"]
        assert handoff["notes"] == "Call back" and "user: I'm allergic to peanuts." in handoff["summary"]
        assert "vegetarian" not in json.dumps(handoff) + text_of(ask(each, "Where did we leave off?"))


@pytest.mark.parametrize("by_model", [True, False])
def test_a_summary_does_not_bring_it_back(api, model, retract, by_model):
    model.default = restate
    if not by_model:
        api.update_namespace(name=api.namespace, config={"model_spec": {"llm": None}})
    api.add(**S, turns=small_talk(60))

    def summaries():
        prompt = api.context(**S, turns=[assistant("Indeed."), user("Go on")], max_tokens=600, memory_tokens=0)
        return [text_of(prompt), api.session_get(**S, limit_chars=1200)["items"][0]["content"]]

    assert all("vegetarian" in summary for summary in summaries())
    older = exported(api)
    retract()
    api.restore(records=older)
    assert all("vegetarian" not in summary and "peanuts" in summary for summary in summaries())


def test_a_reworded_statement_is_found_by_its_new_words_and_keeps_its_place(api, sql):
    house = "I live at 12 Elm Street. Never phone me."
    api.remember("u", "I live at 12 Elm Street.", session_id="first")
    api.remember("u", house, assistant("I will write to 12 Elm Street. No calls."), "Thanks", session_id="s")
    places = "SELECT address FROM backstory.passages WHERE memory_id = %s AND embedding IS NOT NULL ORDER BY 1"
    before = sql(places, turn(api, house)["id"])
    for _ in range(2):
        updated = update(api, "Never phone", quote="12 Elm Street", content="14 Larch Street")
        assert (updated["content"], updated["version"]) == ("I live at 14 Larch Street. Never phone me.", 2)
    assert sql(places, updated["id"]) == before
    assert api.search(actor_id="u", query="larch")["results"][0]["id"] == updated["id"]
    assert remembered(api) == ["", updated["content"], "No calls.", "Thanks"]
    assert "14 Larch" in told(api, questions=["What is my address?"])


def test_the_feed_names_each_turn_whose_text_changed(api):
    api.remember("u", BOTH, assistant(ECHO), session_id="s")
    follower, expected = Follower(api), [("turn.corrected", [turn(api, words)["id"]]) for words in (BOTH, ECHO)]
    follower.read()
    update(api, BOTH, quote="I'm vegetarian", retract=True)
    assert sorted(follower.news("memory_ids")) == sorted(expected)


def test_a_turn_may_outgrow_its_place_in_the_index(api):
    api.remember("u", "First of all", "Then the second", session_id="s")
    update(api, "First", content=" ".join(f"I own {n}." for n in range(300)))
    assert "299" in api.search(actor_id="u", query="299")["results"][0]["content"]
    assert api.search(actor_id="u", query="second")["results"][0]["content"] == "Then the second"


@pytest.mark.parametrize("by", ["new words", "old words", "id", "actor", "retention"])
def test_erasure_reaches_all_that_a_correction_stores(api, sql, by):
    old, new = marker(), marker()
    api.remember("u", f"I live in {old} Street.", session_id="s")
    memory = update(api, old, quote=old, content=new, standing=True)
    assert "corrections" in leftovers.holders(new)
    if by == "retention":
        sql("UPDATE backstory.events SET created_at = '2020-01-01' WHERE actor_key = %s", leftovers.actor_key(api, "u"))
        api.update_namespace(name=api.namespace, config={"retention": {"days": 1}})
    else:
        selectors = {"new words": {"contains": new}, "old words": {"contains": old}, "id": {"ids": [memory["id"]]}}
        erase(api, selectors.get(by, {"all": True}))
    skip_waits()
    assert not leftovers.holders(old, new)


def test_a_version_guards_against_anothers_change(api):
    api.remember("u", BOTH)
    memory_id = update(api, BOTH, quote="peanuts", content="walnuts", if_version=1)["id"]
    assert "version 2" in api.refused(409, "update_memory", actor_id="u", id=memory_id, retract=True, if_version=1)
    assert update(api, "walnuts", retract=True, if_version=2)["version"] == 3
    assert api.update_memory(actor_id="u", id=memory_id, content=BOTH)["retracted_at"] is None
    assert "I'm vegetarian." in picture(api)


def test_bad_requests_name_their_cure_and_change_nothing(api):
    api.remember("u", BOTH, "word " * 20_000)
    api.put_document(actor_id="u", document_id="d", text="Refunds take a week.")

    def refused(status, words=BOTH, **fields):
        return api.refused(status, "update_memory", **{"actor_id": "u", "id": turn(api, words)["id"]} | fields)

    assert "not in this memory" in refused(400, quote="vegan", retract=True) + refused(400, quote="veg", content="x")
    assert "2 times" in refused(400, quote="I'm", retract=True)
    assert "quote: is needed" in refused(400, content="I like jazz music", keep_rest=True)
    assert "either" in refused(400, quote="vegetarian") and "either" in refused(400, retract=True, standing=True)
    assert "too long" in refused(413, "word", quote="word", retract=True)
    assert "one statement" in refused(413, "word", standing=True)
    (document,) = api.list_memories(actor_id="u", kinds=["document"])["memories"]
    assert "put_document" in refused(400, id=document["id"], retract=True)
    assert turn(api, BOTH)["version"] == 1
    assert update(api, "word", retract=True)["content"] == ""


def test_a_statement_can_be_taken_out_of_the_picture_alone_or_put_in_it(admin, api):
    missed = "the gate code is 4471"
    api.remember("u", "I'm vegetarian!", session_id="first")
    api.remember("u", BOTH, f"What time is it? Also, {missed}", session_id="s")
    update(api, BOTH, quote="I'm vegetarian.", standing=False)
    update(api, missed, quote=missed, standing=True)

    restored = admin.new_namespace()
    copy(api, restored)
    for each in (api, restored):
        assert picture(each) == [missed, "I'm allergic to peanuts."]
        assert "4471" in "".join(lines_in(ask(each, "Tell me a joke"), "standing"))
        assert "vegetarian" in "".join(lines_in(ask(each, "Am I vegetarian?"), "memories"))

    update(api, missed, quote="4471", content="9902")
    update(api, BOTH, quote="I'm vegetarian.", standing=True)
    assert "9902" in picture(api)[0] and picture(api)[1:] == ["I'm vegetarian.", "I'm allergic to peanuts."]
    update(api, "9902", standing=False)
    update(api, BOTH, quote="I'm vegetarian.", retract=True)
    assert picture(api) == ["I'm allergic to peanuts."]


@pytest.fixture
def with_facts(admin, model):
    model.default = says()
    return admin.new_namespace(model_spec={"llm": model.name})


@pytest.mark.parametrize("kind", ["fact", "turn"])
@pytest.mark.parametrize("has_sons_fact", [False, True])
def test_correcting_the_home_leaves_the_sons_diabetes(with_facts, model, kind, has_sons_fact):
    api, son = with_facts, ["The user's son is diabetic."] * has_sons_fact
    model.replies.append(says(fact("The user lives in Bath.", category="home"), *map(fact, son)))
    api.remember("u", "I live in Bath with my diabetic son.", assistant("Bath is lovely."), session_id="s")
    if kind == "fact":
        (home,) = (one for one in api.list_memories(actor_id="u")["memories"] if one["category"] == "home")
        api.update_memory(actor_id="u", id=home["id"], content="The user lives in Leeds.")
    else:
        update(api, "diabetic", quote="Bath", content="Leeds")

    prompts = [text_of(ask(api, question)) for question in ("Is my son diabetic?", "Do I live in Bath?")]

    assert "diabetic" in prompts[0] and "Leeds" in prompts[1] and "Bath" not in "".join(prompts)
    assert current(api) == ["The user lives in Leeds."] * (kind == "fact") + son


def test_the_namespace_chooses_what_the_picture_is_made_from(with_facts, model):
    api, said, known = with_facts, "I'm allergic to peanuts.", "The user has a dangerous peanut allergy."
    model.replies.append(says(fact(known, category="health")))
    api.remember("u", said, session_id="s")
    for standing, expected in (("statements", [said, known]), ("facts", [known]), ("off", [])):
        assert api.update_namespace(name=api.namespace, config={"standing": standing})["config"]["standing"] == standing
        assert picture(api) == expected
        assert len(lines_in(ask(api, "Tell me a joke"), "standing")) == len(expected)
    assert "peanuts" in text_of(ask(api, "What am I allergic to?"))


@pytest.mark.parametrize("kind", ["fact", "turn"])
def test_neither_a_fact_nor_its_statement_takes_the_others_place_in_the_picture(with_facts, model, kind):
    api = with_facts
    model.replies.append(says(fact("The user is vegetarian.", quote="I'm vegetarian.", category="diet")))
    api.remember("u", BOTH, session_id="s")
    (memory,) = api.list_memories(actor_id="u", kinds=[kind])["memories"]
    api.update_memory(actor_id="u", id=memory["id"], quote="vegetarian", standing=False)
    assert picture(api) == ["I'm allergic to peanuts."]
    assert current(api) == ["The user is vegetarian."]
