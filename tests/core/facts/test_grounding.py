"""Which facts a quotation bears out, and which claims of contradiction are believed."""

import pytest

from tests.support.api import assistant, user
from tests.support.facts import current, fact, facts_of, history, shown
from tests.support.prompts import ask, text_of
from tests.support.turns import calls, result

HOTELS = assistant("Three hotels: the Aurora, by the river; the Belmont, near the station; and the Corbel.")


@pytest.mark.parametrize(
    ("turns", "quote", "text"),
    [
        (["Back to being veggie"], None, "The user is vegetarian again."),
        (["I don't eat meat or fish"], "don’t eat meat ... FISH", "The user is vegetarian."),
        (["Ich bin nach München gezogen"], "nach München gezogen", "The user moved to Munich."),
        (["Mia's birthday is 12 June", "Sorry, typo: the 21st"], "the 21st", "Mia's birthday is 21 June."),
        (["down to 4900!!"], None, "The user has $4,900 in credit card debt left."),
        (["Invoice INV-2026-0318 was charged twice"], None, "The user was charged twice for INV-2026-0318."),
        (["I'm a CPA"], None, "The user is a certified public accountant."),
        (["Handed in my badge"], None, "The user left their job."),
        ([HOTELS, "the second one"], None, "The user chose the Belmont hotel."),
        ([HOTELS, "das zweite"], None, "Der Nutzer hat das Hotel Belmont gewählt."),
        ([assistant("糖尿病ですか？"), "はい"], None, "ユーザーは糖尿病である。"),
        (["I'm 7 months pregnant, what exercise is safe?"], None, "The user is seven months pregnant."),
        (["Any snacks that suit my nut allergy?"], "my nut allergy", "The user has a nut allergy."),
        (["My son Pin is 12"], None, "The user's son Pin is 12."),
        (["I want a pin to wear at the wedding"], None, "The user wants a pin to wear at the wedding."),
    ],
)
def test_a_paraphrase_of_what_the_user_said_is_kept(api, tell, turns, quote, text):
    tell(turns, fact(text, quote=quote))
    assert current(api) == [text]


@pytest.mark.parametrize(
    ("turns", "quote", "text", "reason"),
    [
        (["I like rowing"], "I own a yacht", "The user owns a yacht.", "no_quotation"),
        (["I know"], "no", "The user said no.", "no_quotation"),
        ([assistant("You like ferns"), "I had lunch"], "You like ferns", "The user likes ferns.", "no_quotation"),
        (["The printer is jammed"], None, "The user is allergic to shellfish.", "unsupported"),
        (["Flask is slow for me"], None, "You can try a cache to make Flask faster.", "not_a_fact"),
        (["I live in a flat"], None, "The user lives in Monaco.", "unsupported"),
        (["My booking is confirmed"], None, "The user's booking is QX7741.", "unsupported"),
        ([assistant("You like ferns."), "ok, thanks"], None, "The user likes ferns.", "read_back"),
        (["Remind me what I like", assistant("Ferns.")], None, "The user likes ferns.", "read_back"),
        (["Do I like ferns?"], None, "The user likes ferns.", "read_back"),
        (["Mag ich Farne?"], None, "Der Nutzer mag Farne.", "read_back"),
        (["Der Drucker ist kaputt"], None, "Der Nutzer ist gegen Schalentiere allergisch.", "unsupported"),
        (["Vivo en un piso"], None, "El usuario vive en Mónaco.", "unsupported"),
        (["Flask me va lento"], None, "Puedes probar una caché para acelerar Flask.", "not_a_fact"),
        (["屋上で会議をしている"], None, "ユーザーは犬を飼っている。", "unsupported"),
    ],
)
def test_invention_and_reading_back_are_dropped(api, tell, turns, quote, text, reason):
    added = tell(turns, fact(text, quote=quote))
    assert (current(api), api.event(added)["dropped_reasons"]) == ([], {reason: 1})


PREGNANT = ("I'm five months pregnant", "The user is five months pregnant.")
INSULIN = ("I inject 12 units of insulin", "The user injects 12 units of insulin.")
ERDNUESSE = ("Ich bin gegen Erdnüsse allergisch", "Der Nutzer ist gegen Erdnüsse allergisch.")
PINATTSU = ("ピーナッツアレルギーです", "ユーザーはピーナッツアレルギーがある。")
SEVILLA = ("Vivo en Sevilla", "El usuario vive en Sevilla.")
PEANUTS = ("I am allergic to peanuts", "The user is allergic to peanuts.")


@pytest.mark.parametrize(
    ("old", "new", "is_believed"),
    [
        (PEANUTS, ("Started guitar lessons", "The user started guitar lessons."), False),
        (PEANUTS, ("I'm not allergic to cats", "The user is not allergic to cats."), False),
        (PEANUTS, ("Allergic to peanuts plus shellfish", "The user is allergic to peanuts plus shellfish."), False),
        (INSULIN, ("I keep insulin at the office", "The user keeps a spare pen of insulin at the office."), False),
        (INSULIN, ("Insulin aside I'm healthy", "The user is healthy apart from needing insulin."), False),
        (PREGNANT, ("Otis arrived on the 18th!", "The user's son Otis was born on 18 May."), True),
        (PREGNANT, ("I come from Leeds", "The user was born in Leeds."), False),
        (ERDNUESSE, ("Katzen vertrage ich", "Der Nutzer ist nicht gegen Katzen allergisch."), False),
        (ERDNUESSE, ("Erdnüsse vertrage ich wieder", "Der Nutzer ist nicht mehr gegen Erdnüsse allergisch."), True),
        (PINATTSU, ("ナッツはもう平気", "ユーザーはもうナッツアレルギーがない。"), False),
        (SEVILLA, ("Mis padres viven en Vigo", "Los padres del usuario viven en Vigo."), False),
        (SEVILLA, ("Me mudé a Vigo", "El usuario se mudó a Vigo."), True),
        (PEANUTS, ("I grow peanuts", "The user grows peanuts."), False),
        (PEANUTS, ("Started guitar lessons", "The user started guitar lessons, and has no peanut allergy."), False),
        (PEANUTS, ("Tests say I outgrew the peanut thing", "The user is no longer allergic to peanuts."), True),
        (
            ("I'm on 20mg lisinopril", "The user takes 20 mg of lisinopril."),
            ("I take zinc", "The user takes zinc."),
            False,
        ),
        (("I live in Leeds", "The user lives in Leeds."), ("I keep bees", "The user keeps bees."), False),
        (("My son swims", "The user's son swims."), ("My wife never swims", "The user's wife never swims."), False),
        (
            ("I work at Harrow Books", "The user works at Harrow Books."),
            ("Handed in my badge", "The user left their job."),
            True,
        ),
        (("I eat meat", "The user eats meat."), ("Back to being veggie", "The user is vegetarian again."), True),
    ],
)
def test_a_contradiction_is_believed_only_between_facts_about_one_thing(api, tell, old, new, is_believed):
    tell(old[0], fact(old[1]))
    added = tell(new[0], fact(new[1], supersedes=[old[1]]))
    assert current(api) == sorted([new[1]] if is_believed else [old[1], new[1]])
    assert api.event(added)["dropped_reasons"] == ({} if is_believed else {"supersession": 1})


def test_the_model_reads_all_of_a_long_reply_that_the_user_refers_back_to(model, tell):
    padding = "Es gibt viele schöne Hotels in der Stadt. " * 8
    for answer, is_whole in (("Das zweite klingt gut, nimm das", True), ("Wie wird das Wetter morgen in Köln?", False)):
        tell([assistant(f"{padding}Aurora, Belmont und Corbel. {padding}"), answer])
        assert ("Belmont" in str(shown(model.requests[-1])["new"])) == is_whole


def test_every_known_fact_is_shown_while_they_all_fit(api, model, tell):
    hobbies = [f"collects wine glasses from vineyard {n}" for n in range(40)]
    tell(["I'm a teetotaller", ". ".join(hobbies)], fact("The user is a teetotaller.", source="m1"),
         *(fact(f"The user {hobby}.", quote=hobby) for hobby in hobbies))  # fmt: skip
    tell("Had a glass of Rioja with dinner")
    assert len(shown(model.requests[-1])["known"]) == 41


def test_a_lasting_fact_joins_the_standing_picture_unless_its_own_words_are_there(api, tell):
    tell("Sesam vertrage ich gar nicht", fact("The user cannot eat sesame.", category="health"))
    tell("I am allergic to cashews.", fact("The user is allergic to cashews.", category="health"))
    tell("Saw a heron", fact("The user saw a heron.", category="event"))
    picture = [said["content"] for said in api.get_standing(actor_id="u")["statements"]]
    assert sorted(picture) == [
        "I am allergic to cashews.",
        "Sesam vertrage ich gar nicht",
        "The user cannot eat sesame.",
    ]
    prompt = text_of(ask(api, "Suggest a dinner"))
    assert (prompt.count("sesame"), prompt.count("cashews")) == (1, 1)


WORK = [user("Export the report"), calls("c"), result("c", "413: exports are limited to 500 rows"),
        assistant("I exported the report in two halves. You live in Leeds.")]  # fmt: skip


@pytest.mark.parametrize(
    ("extraction", "kept"),
    [
        ({}, 0),
        ({"instructions": "Also keep what the assistant did."}, 1),
        ({"instructions": "Also keep what the assistant did.", "assistant": False}, 0),
        ({"assistant": True}, 2),
    ],
)
def test_a_namespace_can_keep_what_the_assistant_did_and_learnt(api, model, tell, extraction, kept):
    api.update_namespace(name=api.namespace, config={"extraction": extraction})
    did, learnt = "The assistant exported the report in two halves.", "The export tool is limited to 500 rows."
    tell(
        WORK,
        fact(did, quote="exported the report in two halves"),
        fact(learnt, quote="limited to 500 rows"),
        fact("The user lives in Leeds.", quote="You live in Leeds"),
    )
    assert (current(api), [found["role"] for found in facts_of(api)]) == ([did, learnt][:kept], ["assistant"] * kept)
    assert ("500 rows" in str(model.requests)) == (kept == 2)
    assert (f'assistant fact: "{did}"' in text_of(ask(api, "How was the report exported?", kinds=["fact"]))) == bool(
        kept
    )


def test_a_fact_about_nobody_stays_out_of_the_standing_picture(api, tell):
    advice, true = "The way to run Flask is on port 5000.", "Mia's doctor is Dr Okafor."
    items = fact(advice, category="health"), fact(true, category="people")
    tell("Flask runs on port 5000 here. Mia sees Dr Okafor.", *items)
    assert {text: found["category"] for text, found in history(api).items()} == {advice: "other", true: "people"}
    assert advice not in str(api.get_standing(actor_id="u"))


@pytest.mark.parametrize("remember", [True, False])
def test_the_model_sees_a_remembered_result_that_comes_in_an_add_of_its_own(api, model, remember):
    api.update_namespace(
        name=api.namespace, config={"extraction": {"assistant": True}, "tools": {"remember": remember}}
    )
    for turn in WORK:
        api.remember("u", turn, session_id="s")
    assert ("limited to 500 rows" in str(model.requests)) == remember
