"""Within an epoch each prompt is the one before, plus what is new."""

import pytest

from backstory.context import assembly
from tests.support import leftovers
from tests.support.api import assistant, process, sweep, user
from tests.support.erasing import erase
from tests.support.loop import Loop, S, text_in
from tests.support.model_input import FORMATS

VET = "The vet said that the tortoise Quibblewick needs dandelions."
ASKED = "What did the vet say about my tortoise?"


@pytest.fixture
def api(api):
    api.remember("u", "I'm severely allergic to cashews.", VET, session_id="before")
    api.profile_set(actor_id="u", key="units", value="metric")
    return api


def thoughts(prompt):
    return text_in(prompt).count('"signature"')


@pytest.mark.parametrize("adds_first", [False, True])
@pytest.mark.parametrize("format_", FORMATS)
def test_a_returning_users_loop_is_one_epoch(api, format_, adds_first):
    loop = Loop(api, format=format_, adds_first=adds_first)
    loop.say(ASKED, reply=None)
    loop.use_tool("ls", "a.txt")
    loop.use_tool("save", "ok", meanwhile=lambda: api.profile_set(actor_id="u", key="units", value="imperial"))
    assert "imperial" in str(loop.prompt["messages"][-1]) and "imperial" in loop.prompt["memory"]["system"]
    assert "metric" not in loop.prompt["memory"]["system"] and VET in loop.prompt["memory"]["recalled"]
    loop.reply("Dandelions.")
    loop.say("ok continue")
    again = loop.say("Remind me, what did the vet say about my tortoise?")
    assert loop.epochs == 1 and text_in(again).count(VET) == 1 and VET in again["memory"]["recalled"]
    assert again["memory_ids"] and thoughts(again) == (4 if format_ in ("anthropic", "bedrock") else 0)


@pytest.mark.parametrize("strategy", ["truncate", "summarize", "hierarchical", "retrieval"])
def test_a_session_that_is_being_cut_seldom_changes_its_start(api, strategy):
    loop = Loop(api, max_tokens=3000, strategy=strategy)
    for day in range(50):
        loop.say(f"On day {day} the tortoise walked across the garden and back.", "What a walk that was. " * 12)
        if day % 10 == 0:
            process()
    assert 2 <= loop.epochs <= 8 and min(prompt["usage"]["total"] for prompt in loop.prompts[30:]) > 1200


def test_a_step_with_only_results_does_not_search(api, monkeypatch):
    loop = Loop(api)
    loop.say(ASKED, reply=None)
    monkeypatch.setattr(assembly, "recall", None)
    assert loop.use_tool("ls", "a.txt")["memory"] == loop.prompts[0]["memory"]


def test_news_of_the_picture_is_told_at_the_end_and_reaches_the_head_of_the_next_epoch(api):
    loop = Loop(api)
    loop.say("Hello")
    api.remember("u", "I have asthma.", session_id="elsewhere")
    told = loop.say("Any ideas for the weekend?")
    assert "asthma" in str(told["messages"][-1]) and "asthma" not in told["system"] and loop.epochs == 1
    loop.settings["max_tokens"] = 16_000
    opened = loop.say("And on Monday?")
    assert loop.epochs == 2 and "asthma" in opened["system"] and text_in(opened).count("asthma") == 1
    assert thoughts(opened) == 0


def test_lines_that_a_new_filter_forbids_are_not_carried_on(api):
    loop = Loop(api)
    assert VET in text_in(loop.say(ASKED))
    loop.settings["filter"] = {"topic": "work"}
    assert VET not in text_in(loop.say("Thanks"))


def test_a_repeated_call_and_a_regeneration_keep_the_epoch_but_an_edit_ends_it(api):
    loop = Loop(api)
    loop.say(ASKED)
    second = loop.say("And then?", reply=None)
    assert loop.send()["messages"] == second["messages"]
    loop.reply("Then nothing.")
    api.session_pop(**S)
    assert loop.send()["messages"] == second["messages"] and loop.epochs == 1
    api.session_pop(**S)
    edited = loop.say("And before?")
    assert loop.epochs == 2 and VET in text_in(edited) and "And then?" not in text_in(edited)


def test_a_preview_disturbs_nothing_and_memory_alone_needs_no_session(api):
    loop = Loop(api)
    loop.say("Hello", reply=None)
    assert VET in text_in(api.context(**S, max_tokens=500, query=ASKED, preview=True))
    loop.reply("Hi")
    assert VET not in text_in(loop.say("Thanks")) and loop.epochs == 1
    assert VET in api.context(actor_id="u", max_tokens=2000, query=ASKED)["memory"]["recalled"]
    assert "session_id" in api.refused(400, "context", actor_id="u", max_tokens=100)
    assert "preview" in api.refused(400, "context", **S, max_tokens=100, preview=True, turns=[user("Hi")])


def test_a_reply_that_arrives_after_another_turn_loses_its_thinking(api):
    loop = Loop(api)
    loop.say("One", reply=None)
    api.add(**S, turns=[user("Two")])
    loop.reply("An answer to one")
    assert thoughts(loop.say("Three")) == 0 and thoughts(loop.say("Four")) == 1


def test_memories_keep_to_their_tokens_over_a_whole_session(api):
    things = ["kettle", "bicycle", "piano", "ladder", "camera", "tent", "drill", "sofa"]
    api.remember("u", *(f"I paid {n + 3}0 pounds for the {thing} at the market." for n, thing in enumerate(things)))
    loop = Loop(api, memory_tokens=250)
    for n, thing in enumerate(things):
        assert f"{n + 3}0 pounds" in text_in(loop.say(f"How much did I pay for the {thing}?"))


def test_an_ordinary_turn_recalls_little_however_large_the_budget(api):
    api.remember("u", *(f"Bed {n} of the allotment grew {n * 3} kilos of potatoes last year." for n in range(150)))
    loop = Loop(api, max_tokens=100_000)
    assert loop.say("Help me plan the potato beds of the allotment.")["usage"]["memories"] < 900
    assert loop.say("How many kilos of potatoes did I say the beds grew?")["usage"]["memories"] > 1200


def expire_entry(api, actor, sql):
    sql("UPDATE backstory.profile_entries SET expires_at = now() WHERE key = 'pet'")
    sweep()


WITHDRAWALS = {
    "a phrase": lambda api, actor, sql: api.delete(actor_id=actor, selector={"contains": "Quibblewick"}, reason="test"),
    "an entry that expires": expire_entry,
    "an entry": lambda api, actor, sql: api.profile_delete(actor_id=actor, key="pet"),
    "a session": lambda api, actor, sql: api.session_delete(actor_id=actor, session_id="pets", reason="test"),
    "a rewind": lambda api, actor, sql: api.session_rewind(actor_id=actor, session_id="pets", to_seq=0),
}


@pytest.mark.parametrize("actor", ["u", "team"])
@pytest.mark.parametrize("how", WITHDRAWALS)
def test_what_is_withdrawn_leaves_the_prompt_and_every_table(admin, sql, how, actor):
    api, word = admin.new_namespace(), "Quibblewick" if how == "a phrase" else f"Zarq{len(how)}{actor}ble"
    if "entry" in how:
        api.profile_set(actor_id=actor, key="pet", value=word)
    else:
        word = word if how != "a phrase" else f"Quibblewick{actor}x"
        api.remember(actor, VET.replace("Quibblewick", word), session_id="pets")
    loop = Loop(api, include=["team"])
    assert word in text_in(loop.say(ASKED))
    loop.say("Thanks")
    WITHDRAWALS[how](api, actor, sql)
    assert leftovers.holders(word) == set()
    assert word not in str(api.get_prompt(**S, seq=4)) and word not in text_in(loop.say("Bye")) and loop.epochs == 2


@pytest.mark.parametrize("actor", ["u", "team"])
@pytest.mark.parametrize(
    "change", [{"retract": True}, {"content": "The vet said that my tortoise needs rest."}], ids=str
)
def test_a_statement_that_is_corrected_leaves_the_prompt_at_once(api, actor, change):
    api.remember(actor, "The vet said that my tortoise needs tulips.", session_id="pets")
    loop = Loop(api, include=["team"], explain=True)
    (line,) = [reason for reason in loop.say(ASKED)["reasons"] if "tulips" in reason["text"]]
    api.update_memory(actor_id=actor, id=line["memory_id"], **change)
    assert "tulips" not in text_in(loop.say("Thanks")) + text_in(api.get_prompt(**S, seq=2)) and loop.epochs == 2


@pytest.mark.parametrize("how", ["erased", "merged"])
def test_an_included_actor_that_is_gone_leaves_no_line(api, how):
    api.remember("Wobblecorp", "Refunds of vouchers are paid within 14 days.")
    loop = Loop(api, include=["Wobblecorp"])
    assert "14 days" in text_in(loop.say("When are refunds of vouchers paid?"))
    if how == "erased":
        api.delete(actor_id="Wobblecorp", selector={"all": True}, reason="test")
    else:
        api.merge_actors(source="Wobblecorp", into="other")
    # The feed names the source of a merge.
    assert leftovers.holders("Wobblecorp") == ({"changes"} if how == "merged" else set())
    assert "14 days" not in text_in(loop.say("Bye"))


def test_a_merged_session_keeps_its_lines_and_erasure_still_reaches_them(api):
    api.remember("u", "The vet also clipped Fizzlebrook, my tortoise.", session_id="before")
    Loop(api).say(ASKED)
    api.merge_actors(source="u", into="v")
    assert "Fizzlebrook" in text_in(api.get_prompt(actor_id="v", session_id="s", seq=2))
    api.delete(actor_id="v", selector={"contains": "Fizzlebrook"}, reason="test")
    assert leftovers.holders("Fizzlebrook") == set()


def test_an_entrys_earlier_value_is_found_by_a_deletion(api):
    api.profile_set(actor_id="u", key="street", value="Grumbleton Road")
    Loop(api).say("Hello")
    api.profile_set(actor_id="u", key="street", value="Elm Road")
    erase(api, {"contains": "Grumbleton"})
    assert leftovers.holders("Grumbleton") == set()


def test_a_query_and_a_filter_are_not_stored(api):
    """They often repeat a turn that is added afterwards, and a deletion of that turn by id would miss them."""
    asked, labels = "Is Zorbulax safe for my tortoise?", {"clinic": "Plimberly"}
    api.add(**S, turns=[user("Hello")])
    api.context(**S, query=asked, filter=labels, max_tokens=2000)
    added = api.add(**S, turns=[assistant("Hello"), user(asked)], metadata=labels)
    assert api.get_prompt(**S, seq=2)["settings"]["is_filtered"]
    erase(api, {"event_ids": [added["event_id"]]})
    assert leftovers.holders("Zorbulax", "Plimberly") == set()


@pytest.mark.parametrize("actor", ["u", "team"])
def test_a_line_that_is_erased_while_its_prompt_is_built_is_not_recorded(api, monkeypatch, actor):
    api.remember(actor, f"The vet gave my tortoise Snorkle{actor}d drops.")
    record, deletions = assembly.store.record, [{"contains": "Snorkle"}]

    def erase_first(*arguments):
        for selector in deletions:
            api.delete(actor_id=actor, selector=selector, reason="test")
        deletions.clear()
        return record(*arguments)

    monkeypatch.setattr(assembly.store, "record", erase_first)
    assert "Snorkle" not in text_in(Loop(api, include=["team"]).say(ASKED))
    assert leftovers.holders(f"Snorkle{actor}d") == set()


def test_a_prompt_that_is_overtaken_every_time_is_in_no_epoch(api, monkeypatch):
    loop, record = Loop(api, format="chat"), assembly.store.record
    loop.say("Hello")

    def erase_first(*arguments):
        erase(api, {"message_ids": api.add(actor_id="u", turns=[user("Forget this")])["message_ids"]})
        return record(*arguments)

    with monkeypatch.context() as patched:
        patched.setattr(assembly.store, "record", erase_first)
        assert VET in text_in(loop.say(ASKED))
    loop.say("Thanks")
    assert [prompt["epoch"] for prompt in loop.prompts] == [1, 0, 1]


def test_get_prompt_gives_what_each_reply_was_given(api):
    api.remember("team", "The tortoise club meets at the vet on Fridays.")
    loop = Loop(api, max_tokens=900, include=["team"], explain=True)
    given = {}
    for text in (ASKED, *(f"Day {day} was wet. " * 30 for day in range(8))):
        loop.say(text, reply=None)
        given[loop.reply("I see.")] = loop.prompt
    assert loop.epochs > 1
    for seq, prompt in given.items():
        past, before = api.get_prompt(**S, seq=seq), given.get(seq - 2, {"epoch": None})
        assert past["repeated_messages"] == (len(before["messages"]) if before["epoch"] == past["epoch"] else 0)
        assert all(past[name] == prompt[name] for name in ("system", "messages", "epoch", "usage", "reasons"))
        assert past["warnings"] == []
    assert past["settings"].items() >= {"max_tokens": 900, "include": ["team"], "format": "anthropic"}.items()
    assert not past["settings"]["is_filtered"]
    assert "seq" in api.refused(404, "get_prompt", **S, seq=3)

    bound = api.with_key("read", actor_id="u").get_prompt(**S, seq=2)
    assert "Fridays" in text_in(given[2]) and VET in text_in(bound) and "team" not in str(bound)


def test_explain_gives_the_quoted_text_and_why_others_were_left_out(api):
    filler = " ".join(f"Sheet {n} of the report has totals that fail to add up." for n in range(12))
    api.remember(
        "u", f"{filler} By the way, my bike lock code is 4417. Which formula is wrong?", assistant("Row nine.")
    )
    request = {"actor_id": "u", "query": "What is the code of my bike lock?", "explain": True}
    found = api.context(**request, max_tokens=2000)
    assert any("4417" in reason["text"] and filler not in reason["text"] for reason in found["reasons"])
    assert "weak_match" in {miss["cause"] for miss in found["left_out"]}
    tight = api.context(**request, max_tokens=2000, memory_tokens=10)
    assert any("4417" in miss["text"] and miss["cause"] == "no_room" for miss in tight["left_out"])


def test_an_allergy_that_does_not_fit_gets_a_warning(api):
    prompt = Loop(api, max_tokens=150).say("Suggest a film")
    assert "cashews" in text_in(prompt) or "standing_truncated" in str(prompt["warnings"])
    assert "standing_truncated" in str(Loop(api, max_tokens=40).say("Suggest a film")["warnings"])


def test_what_was_recalled_for_erased_messages_goes_in_every_session(api, sql):
    recalled = """SELECT session_id FROM backstory.prompt_lines l JOIN backstory.prompts p ON p.key = prompt_key
                  JOIN backstory.sessions s ON s.key = p.session_key
                  WHERE l.actor_key = %s AND l.body::text LIKE '%%Quibblewick%%' ORDER BY 1"""
    for session_id in "abc":
        turns = [user(ASKED, occurred_at="2020-01-01" if session_id != "b" else "2022-01-01")]
        api.context(actor_id="u", session_id=session_id, turns=turns, max_tokens=2000)
    key = leftovers.actor_key(api, "u")
    assert [line["session_id"] for line in sql(recalled, key)] == ["a", "b", "c"]
    erase(api, {"before": "2021-01-01"})
    assert [line["session_id"] for line in sql(recalled, key)] == ["b"]
