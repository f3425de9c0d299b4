import pytest

from backstory.actor_search import candidates, search
from tests.support import leftovers
from tests.support.api import assistant, process, user
from tests.support.facts import fact, facts_of, says
from tests.support.provider import Http

LEAKS = {
    "ada": "My kettle is leaking from the bottom.",
    "bo": "Water drips out of the electric jug whenever I boil it.",
}
OTHERS = {"cy": "The toaster burns my bread.", "di": "Please change the address on order KX-20417."}


@pytest.fixture
def shop(api):
    for actor_id, text in (LEAKS | OTHERS).items():
        turns = [user("Good morning."), assistant("Hello, is your kettle leaking?"), user(text)]
        api.add(actor_id=actor_id, session_id="s", turns=turns, metadata={"shop": actor_id})
    process()
    return api


def found(api, query="leaking kettle", **fields):
    return [(result["actor_id"], result["content"]) for result in api.search_actors(query=query, **fields)["results"]]


def said(api, query="leaking kettle", **fields):
    return [actor_id for actor_id, text in found(api, query, **fields) if text in (LEAKS | OTHERS).values()]


def warnings(api, query="leaking kettle", **fields):
    return [warning["code"] for warning in api.search_actors(query=query, **fields)["warnings"]]


def test_it_finds_by_keyword_and_by_meaning_in_one_namespace(shop):
    shop.new_namespace().remember("stranger", "Leaking kettle.")
    assert said(shop, "Which customers mentioned a leaking kettle?")[:2] == ["ada", "bo"]
    assert found(shop, "kx-20417")[0] == ("di", OTHERS["di"])
    assert "stranger" not in dict(found(shop, limit=200)) and warnings(shop) == []
    best = shop.search_actors(query=LEAKS["ada"], limit=1)["results"]
    own = shop.search(actor_id="ada", query=LEAKS["ada"], limit=1)["results"]
    assert [best[0] | {"score": 0}] == [own[0] | {"score": 0}]
    assert said(shop, "toaster", min_score=0.5) == ["cy"]
    assert found(shop.new_namespace()) == []


def test_an_actor_with_much_to_say_takes_three_places_and_crowds_out_nobody(shop, monkeypatch):
    monkeypatch.setattr(candidates, "FIRST_PASS", 30)
    monkeypatch.setattr(candidates, "_MIN_FOR_EACH_ACTOR", 1)
    shop.remember("loud", *(f"Leaking kettle {number}." for number in range(100)))
    actors = [actor_id for actor_id, _ in found(shop, limit=6)]
    assert actors.count("loud") == 3 and "ada" in actors


def test_filters_apply_before_the_first_pass(shop, monkeypatch):
    monkeypatch.setattr(candidates, "FIRST_PASS", 3)
    monkeypatch.setattr(candidates, "_MIN_FOR_EACH_ACTOR", 1)
    shop.remember("old", "I like tea.", occurred_at="2020-05-01", session_id="then", agent_id="barista")
    for narrowing in (
        {"until": "2021-01-01"},
        {"as_of": "2021-01-01"},
        {"session_id": "then"},
        {"agent_id": "barista"},
    ):
        assert found(shop, limit=1, **narrowing) == [("old", "I like tea.")]
    assert set(dict(found(shop, filter={"shop": {"in": ["cy"]}}))) == {"cy"}
    assert found(shop, kinds=["document"]) == []
    assert found(shop, "What did they drink in May 2020?", limit=1) == [("old", "I like tea.")]


def test_what_is_erased_retracted_or_merged_is_followed(admin, model):
    api = admin.new_namespace(model_spec={"llm": model.name})
    model.default = says(fact("The user's kettle leaks."))
    for actor_id in "uvwx":
        api.remember(actor_id, LEAKS["ada"])
    api.update_memory(actor_id="u", id=facts_of(api)[0]["id"], retract=True)
    api.delete(actor_id="v", selector={"all": True}, reason="asked")
    api.delete(actor_id="w", selector={"contains": "kettle"}, reason="asked")
    api.merge_actors(source="x", into="heir")
    assert found(api, kinds=["fact"]) == [("heir", "The user's kettle leaks.")]
    assert not {"v", "w", "x"} & set(dict(found(api)))


def test_it_says_when_it_has_looked_at_less_than_everything(shop, sql, monkeypatch):
    assert warnings(shop, " ".join(f"word{letter}" for letter in "abcdefghijklmnopq")) == ["partial_search"]
    for module, limit, fields in (
        (search, "MAX_ACTORS", {}),
        (search, "MAX_PASSAGES", {}),
        (candidates, "MAX_FILTERED", {"filter": {"shop": "di"}}),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, 1)
            assert (warnings(shop, **fields), set(dict(found(shop, **fields)))) == (["partial_search"], {"di"})
    sql("UPDATE backstory.actors SET erasing = true WHERE key = %s", leftovers.actor_key(shop, "ada"))
    assert warnings(shop) == ["partial_search"] and "ada" not in dict(found(shop))


def test_actors_are_found_during_a_change_of_model_and_without_their_model(shop, model):
    shop.update_namespace(name=shop.namespace, config={"model_spec": {"embedding": model.name}})
    shop.add(actor_id="new", turns=[user("A leaking kettle.")])
    process("EventQueue")
    assert {"ada", "new"} <= set(dict(found(shop)))
    process()
    model.default = Http(500)
    assert "ada" in dict(found(shop)) and warnings(shop) == ["embedding_unavailable"]
