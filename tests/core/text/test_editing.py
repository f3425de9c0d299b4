import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory.text import claims, clauses, editing, words

HOUSE = "I live at 12 Elm Street, and never phone me."
SON = "I live in Bath with my diabetic son."


@pytest.mark.parametrize(
    ("text", "quote", "left"),
    [
        ("I'm vegetarian. I'm allergic to peanuts.", "I’M VEGETARIAN", "I'm allergic to peanuts."),
        ("I'm vegetarian. I'm allergic to peanuts.", "vegetarian", "I'm allergic to peanuts."),
        ("I'm allergic to peanuts and shellfish.", "and shellfish", "I'm allergic to peanuts …."),
        ("I have asthma, I'm vegan. My sister is deaf.", "I'm vegan", "I have asthma, …. My sister is deaf."),
        (SON, "in Bath", "I live … with my diabetic son."),
        ("Flat 120, number 12", "12", "Flat 120, number …"),
        ("¿Sabes que soy vegana? Tengo asma.", "sabes que soy vegana", "Tengo asma."),
        (
            "私はベジタリアンです。ピーナッツアレルギーがあります。",
            "私はベジタリアンです",
            "ピーナッツアレルギーがあります。",
        ),
        ("मैं शाकाहारी हूँ, मुझे दमा है", "मैं शाकाहारी हूँ", "… मुझे दमा है"),
        ("I'm vegan!", "I'm vegan", ""),
        ("Ich bin Veganerin. Ich habe Asthma.", "Veganerin", "Ich habe Asthma."),
    ],
)
def test_a_cut_takes_the_quoted_words_and_nothing_that_says_more(text, quote, left):
    assert editing.cut(text, words.find(quote, text)) == left


@pytest.mark.parametrize(
    ("text", "quote", "content", "result"),
    [
        *(
            (HOUSE, quote, content, HOUSE.replace("12", "14"))
            for quote, content in [
                ("12", "14"),
                ("12 Elm Street", "I live at 14 Elm Street."),
                ("I live at 12 Elm Street", "I live at 14 Elm Street."),
                ("12", HOUSE.replace("12", "14")),
            ]
        ),
        (SON, "Bath", "I live in Leeds.", "I live in Leeds with my diabetic son."),
        (SON, "Bath", "I moved to Leeds", "I moved to Leeds with my diabetic son."),
        ("I am deaf and live in Bath.", "Bath", "I live in Leeds", "I am deaf and I live in Leeds."),
        ("I live in Bath. I like tea.", "Bath", "Leeds, which I love", "I live in Leeds, which I love. I like tea."),
        ("I take 5 mg daily.", "daily", "weekly", "I take 5 mg weekly."),
        ("I'm vegetarian. Hi!", "I'm vegetarian.", "I eat fish", "I eat fish. Hi!"),
        ("My budget is $50 a week", "$50", "£50", "My budget is £50 a week"),
        ("我住在榆树街12号，别给我打电话。", "12号", "我住在榆树街14号", "我住在榆树街14号，别给我打电话。"),
    ],
)
def test_a_replacement_fits_in_however_much_of_the_statement_it_says_again(text, quote, content, result):
    (place,) = words.find(quote, text)
    assert editing.replace(text, place, content) == result


@pytest.mark.parametrize(
    ("text", "content", "result"),
    [
        (HOUSE, "I live at 14 Elm Street.", HOUSE.replace("12", "14")),
        (HOUSE, HOUSE.replace("12", "14"), HOUSE.replace("12", "14")),
        ("Never phone me. I live at 12 Elm St", "I live at 14 Elm St", "Never phone me. I live at 14 Elm St"),
        ("im at 12 elm st never phone me", "im at 14 elm st", "im at 14 elm st never phone me"),
        ("Ich wohne in Köln. Ruf nie an.", "Ich wohne in Bonn.", "Ich wohne in Bonn. Ruf nie an."),
        ("My cat is Mizo", "My cat is Miso", "My cat is Miso"),
        ("Vegetarian", "Vegan", "Vegan"),
        (SON, "I live in Leeds.", None),
        ("I live in Bath. I have asthma.", "I moved to Leeds.", None),
        ("I'm a strict vegetarian. I'm deaf.", "I'm vegan.", None),
        ("I'm allergic to nuts and fish.", "I'm allergic to nuts.", None),
    ],
)
def test_without_a_quote_only_what_is_plainly_meant_is_replaced(text, content, result):
    assert editing.replace_alike(text, content) == result


@pytest.mark.parametrize(
    ("said", "copy", "other"),
    [
        ("I'm vegetarian.", "i am a vegetarian", "I'm not vegetarian"),
        ("I'm vegetarian.", "Remember that I'm vegetarian!", "My son is vegetarian."),
        ("I can eat gluten", "I CAN EAT GLUTEN!", "I can't eat gluten"),
        ("I'm allergic to nuts", "im allergic to nuts", "I'm allergic to nuts and fish"),
        ("Como carne roja.", "como carne roja", "No como carne roja."),
        ("Soy alérgico al pan", "y soy alergico al pan", "Mi hijo es alérgico al pan"),
        ("大阪に住んでいます。", "私は大阪に住んでいます。", "両親は大阪に住んでいます。"),
        ("我吃牛肉。", "我吃牛肉！", "我不吃牛肉。"),
    ],
)
def test_a_copy_is_the_same_statement_and_not_its_denial_or_another_persons(said, copy, other):
    (claim,) = claims.between(said, "")
    assert claim.copy_in(copy) and claim.may_be_in(claims.folded(copy))
    assert not claim.copy_in(other)


@pytest.mark.parametrize(
    ("said", "echo", "other"),
    [
        ("I'm allergic to peanuts", "Given your peanut allergy,", "Hay fever is an allergic reaction."),
        ("I have asthma", "With your asthma,", "Have a good trip!"),
        ("I live in Bath", "As you live in Bath,", "You could live in Leeds."),
        ("Soy vegetariana", "Como eres vegetariana,", "Soy tu asistente."),
        ("Ich wohne in Köln", "Da du in Köln wohnst,", "Ich helfe dir in Ruhe."),
        ("Я вегетарианец", "Раз вы вегетарианец,", "Я помогу вам."),
        ("私はベジタリアンです", "ベジタリアンの方には豆腐がおすすめです", "私は元気です"),
        ("我对花生过敏", "因为你对花生过敏", "我对此很抱歉"),
        ("저는 채식주의자입니다", "채식주의자시군요", "저는 도우미입니다"),
    ],
)
def test_an_echo_shares_the_key_words(said, echo, other):
    (claim,) = claims.between(said, "")
    assert claim.is_echoed_by(echo, in_reply=True) and claim.may_be_in(claims.folded(echo))
    assert not claim.is_echoed_by(other)


@pytest.mark.parametrize(
    ("said", "echo", "other"),
    [
        ("I have a cat", "Since you have a cat,", "Have a good time"),
        ("I really like tea", "As you really like tea,", "I really like that idea"),
        ("I'm vegetarian now", "As a vegetarian,", "I'm ready now"),
        ("Tengo un gato", "Como tienes un gato,", "Tengo un consejo"),
        ("Ich habe eine Katze", "Da du eine Katze hast,", "Ich habe eine Idee"),
        ("大阪に住んでいます", "大阪にお住まいなので、", "京都に住んでいる人が多いです"),
        ("猫を飼っています", "猫を飼っているなら、", "犬を飼っています"),
        ("我很喜欢猫", "你很喜欢猫", "我很喜欢这个主意"),
    ],
)
def test_a_later_reply_is_no_echo_without_the_point_of_the_statement(said, echo, other):
    (claim,) = claims.between(said, "")
    assert claim.is_echoed_by(echo) and not claim.is_echoed_by(other)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Ich bin Veganer und ich habe Asthma", 2),
        ("Soy vegano y tengo asma", 2),
        ("ベジタリアンなので、豆腐がおすすめです", 2),
        ("I'm allergic to peanuts and tree nuts", 1),
        ("Soy alérgico al huevo y a las nueces", 1),
        ("娘は、ベジタリアンです", 1),
    ],
)
def test_a_clause_has_a_subject_of_its_own(text, count):
    assert len(clauses.split(text)) == count


TEXTS = st.lists(st.sampled_from([*"aI1 .,\n…!猫。¿'ß½\x00\ud83c😀", "live ", "Bath"]), max_size=12).map("".join)


@settings(max_examples=300)
@given(TEXTS, TEXTS, TEXTS.filter(str.strip))
def test_no_text_trips_an_edit(text, quote, content):
    editing.replace_alike(text, content)
    for place in words.find(quote, text + quote):
        editing.replace(text + quote, place, content)
        assert len(words.split(editing.cut(text + quote, [place]))) < len(words.split(text + quote))
    for claim in claims.between(text, content):
        claim.copy_in(quote + text)
        claims.of_fact(quote, content, claim.said)
