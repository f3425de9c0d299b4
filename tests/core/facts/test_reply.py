import json

import pytest

from backstory.facts import credentials, reply
from backstory.providers.errors import UnusableReplyError

TEXT = 'The user writes ``` and {"facts": []} and </think> in notes.'
ANSWER = json.dumps({"facts": [{"from": "m1", "text": TEXT}]})


@pytest.mark.parametrize(
    "wrapping",
    [
        "ANSWER",
        "```json\nANSWER\n```",
        'Sure {here} it is, as {"facts": [...]}:\nANSWER\nAnything else? {"note": 1}',
        'A draft: {"facts": []}</think>\n\nANSWER',
    ],
)
def test_an_answer_is_found_inside_whatever_wraps_it(wrapping):
    assert [fact.text for fact in reply.read(wrapping.replace("ANSWER", ANSWER))] == [TEXT]


@pytest.mark.parametrize(
    "text", ["{}", "[]", '{"facts": null}', '{"memories": []}', '{"facts": []} ' + ANSWER[:-5], '{"a":' * 5000]
)
def test_a_broken_answer_is_never_read_as_no_facts(text):
    with pytest.raises(UnusableReplyError):
        reply.read(text)


def test_a_malformed_item_is_counted_and_the_rest_is_kept():
    assert list(map(bool, reply.read(json.dumps({"facts": [7, {"from": "m1", "text": "ok"}]})))) == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        "The user's password is tulips.",
        "The user's password for the office wifi is 'correct horse'.",
        "The user changed their PIN to 4921.",
        "The user's pin is 4921.",
        "The user logs in with password Tr0ub4dor.",
        "The user uses hunter2 as their bank password.",
        "The user's card is 4111-1111-1111-1111.",
        "The user's Amex is 3782 822463 10005.",
        "The user calls the API with sk-" + "a1" * 12,
        "The user deploys with AKIA" + "Q" * 16,
        "The database is at postgres://app:tulips@db.example.test/main.",
        "Das Passwort des Nutzers ist Sonnenblume.",
        "Das Bankpasswort des Nutzers ist Sonne123.",
        "La clave del usuario es tigre99.",
        "用户的密码是abc12345。",
        "ユーザーの暗証番号は4921である。",
        "ユーザーはabc123でログインする。",
    ],
)
def test_credentials_are_recognised(text):
    assert credentials.reveals(text, credentials.values_in(["パスワードはabc123です"]))


@pytest.mark.parametrize(
    "text",
    [
        "The user forgot their password on 3 May.",
        "The user's password manager is Bitwarden.",
        "The user's order number is 4111111111111112.",
        "The user's phone number is +4915112345678.",
        "The user's ticket is INC-20417.",
        "The user likes sk-learn-style-interfaces and bowling pins.",
        "The user's son Pin is 12.",
        "The user wants a pin to wear.",
        "La clave del usuario es practicar.",
        "The user needs a password to login.",
        "The user's password is stored in a vault.",
        "The user's favourite token is wooden.",
        "The user wants the team to pin the version to 3.11.",
    ],
)
def test_talk_about_credentials_is_not_one(text):
    assert not credentials.reveals(text, credentials.values_in(["My password is on the fridge, the user said."]))
