"""Drawing on other actors' memories."""

import pytest

from tests.support.api import process, user
from tests.support.prompts import ask, lines_in, text_of

OWN = "My router kept dropping its connection last week."


@pytest.fixture
def teams(api):
    api.remember("u", OWN, session_id="earlier")
    notes = (f"If the router of model {n} keeps dropping its connection, restart it twice." for n in range(40))
    api.put_document(actor_id="acme", document_id="routers", text="\n\n".join(notes))
    api.put_document(actor_id="acme", document_id="refunds", text="Refunds take five working days.")
    api.profile_set(actor_id="acme", key="plan", value="gold")
    api.remember("rival", "Our refunds take ninety days.")
    process()


def test_results_share_one_scale_and_a_large_actor_does_not_drown_the_users_own(api, teams):
    def search(query, **fields):
        return api.search(actor_id="u", query=query, include=["acme", "nobody"], **fields)["results"]

    refunds = search("How long do refunds take?")
    assert (refunds[0]["actor_id"], refunds[0]["document_id"]) == ("acme", "refunds")
    routers = search("the router keeps dropping its connection, restart it", limit=4)
    assert next(found["content"] for found in routers if found["actor_id"] == "u") == OWN
    assert [found["score"] for found in routers] == sorted((found["score"] for found in routers), reverse=True)
    assert "ninety" not in str(refunds)


def test_a_prompt_says_whose_each_memory_is_within_one_budget(api, teams):
    prompt = ask(api, "My router keeps dropping its connection", include=["acme"], max_tokens=400, explain=True)
    shared = [line for line in lines_in(prompt, "memories") if 'shared by "acme"' in line]
    assert OWN in text_of(prompt) and "restart it twice" in shared[0] and OWN not in shared[0]
    assert lines_in(prompt, "shared_profile") == ['"plan": "gold"'] and prompt["usage"]["total"] <= 400
    assert {reason["memory_id"] for reason in prompt["reasons"]} == {*prompt["memory_ids"], *prompt["standing_ids"]}
    assert {reason["actor_id"] for reason in prompt["reasons"] if reason["reason"] == "matches"} == {"u", "acme"}


def test_a_user_with_no_memory_of_their_own_still_gets_the_shared(api, teams):
    assert "five working days" in text_of(ask(api, "How long do refunds take?", actor_id="new", include=["acme"]))


def test_a_bound_key_includes_only_what_it_was_granted_and_a_refused_call_stores_nothing(api, teams):
    bound = api.with_key("write", actor_id="u", may_include=["acme"])
    assert bound.search(query="refunds", include=["acme"])["results"][0]["actor_id"] == "acme"
    bound.refused(403, "search", query="refunds", include=["acme", "rival"])
    bound.refused(403, "context", session_id="s", max_tokens=500, turns=[user("hi")], include=["rival"])
    assert api.get_messages(actor_id="u", session_id="s")["messages"] == []
    assert "include" in api.refused(400, "search", actor_id="u", query="refunds", include=list("abcdefghi"))


def test_an_included_actor_that_is_being_erased_is_left_out_with_a_warning(api, teams, sql):
    close = "UPDATE backstory.actors SET erasing = %s WHERE actor_id = 'acme' RETURNING key"
    sql(close, True)
    found = api.search(actor_id="u", query="router refunds", include=["acme"])
    prompt = ask(api, "My router keeps dropping its connection", include=["acme"])
    sql(close, False)
    assert [result["content"] for result in found["results"]] == [OWN]
    assert OWN in text_of(prompt) and "gold" not in text_of(prompt) and "restart" not in text_of(prompt)
    assert [warning["code"] for warning in found["warnings"] + prompt["warnings"]] == ["include_unavailable"] * 2


def test_a_prompt_quotes_the_part_of_a_handbook_that_is_asked_about_ahead_of_small_talk(api):
    sections = [
        "Refunds go back to the card that paid, within thirty days of delivery.",
        "Shipping to the mainland takes two working days, and to the islands five.",
        "The warranty covers motors for three years, and batteries for one.",
        "Passwords can be reset from the sign-in page, by a link that lasts an hour.",
        "We were founded in a garage by two cyclists who hated hills.",
    ]
    api.put_document(actor_id="u", document_id="handbook", title="Shop handbook", text="\n\n".join(sections))
    api.remember("u", "I am vegetarian, and I have been for years.", "I drive an old motor car.", session_id="old")
    asked = "How long is the warranty on a battery?"
    assert api.search(actor_id="u", query=asked)["results"][0]["content"].strip() == sections[2]
    assert [section for section in sections if section in text_of(ask(api, asked))] == [sections[2]]
