from backstory.text.gist import gist


def test_a_short_text_is_its_own_gist():
    assert gist("No, no, *never* nuts.") == "No, no, *never* nuts."


def test_a_long_text_keeps_each_word_once_in_order():
    text = "1. **Wine**: a crisp Albariño suits the fish.\n" + "- The fish suits the wine (the wine, the fish).\n" * 9
    assert gist(text) == "1 Wine a crisp Albariño suits the fish"


def test_a_long_query_keeps_both_of_its_ends():
    found = gist(f"Is this a scam? {' '.join(map(str, range(500)))} Should I pay?", 100)
    assert found.startswith("Is this a scam") and found.endswith("Should I pay") and len(found) < 110


def test_a_text_without_words_or_spaces_is_not_emptied():
    for text in ("-" * 400, "駅まで歩きます。" * 50):
        assert len(gist(text)) >= 399
