import pytest

from backstory_client.cli import document_files
from tests.support.api import unique, user

POLICY = "# Refunds\n\nA café voucher is refunded within 30 days.\n"


def test_a_folder_of_documents_is_put_shared_replaced_and_erased(cli, client, tmp_path):
    files = {"refunds.md": POLICY, "hr/Leave.TXT": "Ask first.", ".git/x.md": "hidden", "logo.png": "x"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    acme = ("--actor", "acme")
    assert "actor_id: is required" in cli("documents", "put", tmp_path, exits=1).stderr
    first = cli("documents", "put", tmp_path, *acme)
    assert "Stored 2, unchanged 0" in first.stdout and "logo.png" in first.stderr and "x.md" not in first.stderr
    listed = cli("documents", "list", *acme, "--json")["documents"]
    assert {each["document_id"]: each["title"] for each in listed} == {"hr/Leave.TXT": "Leave", "refunds.md": "Refunds"}
    assert cli("documents", "get", "refunds.md", *acme).stdout == POLICY

    key = cli("keys", "create", "--role", "read", "--actor", "ada", "--may-include", "acme").stdout.strip()
    assert "acme" in cli("keys", "list").stdout
    for command in ("search", "context"):
        assert "30 days" in cli(command, "Is a voucher refunded?", "--include", "acme", "--api-key", key).stdout
        assert "403" in cli(command, "voucher", "--include", "bob", "--api-key", key, exits=1).stderr

    (tmp_path / "refunds.md").write_bytes(POLICY.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "old.txt").write_bytes(POLICY.encode("cp1252"))
    (tmp_path / "empty.md").touch()
    (tmp_path / "rich.txt").write_text(r"{\rtf1 Ask first.}")
    again = cli("documents", "put", tmp_path, *acme, exits=1)
    assert "Stored 0, unchanged 2, left out 3" in again.stdout and "old.txt: is not UTF-8" in again.stderr
    cli("documents", "put", "-", "--id", "refunds.md", *acme, "--no-wait", stdin="No refunds.")
    assert client.get_document(actor_id="acme", document_id="refunds.md").text == "No refunds."
    cli("documents", "delete", "refunds.md", *acme, stdin="y\n")
    assert "refunds.md" not in cli("documents", "list", *acme).stdout


def test_files_that_would_replace_each_other_are_refused(cli, client, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "README.md").write_text(folder)
    assert "both be" in cli("documents", "put", tmp_path / "a", tmp_path / "b", "-a", "u", exits=1).stderr
    cli("documents", "put", tmp_path, "--id", "one", "-a", "u", exits=2)
    assert not client.list_documents(actor_id="u").documents


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("\n## Learn C# ##\ntext", "Learn C#"),
        ("Refunds\n=======\ntext", "Refunds"),
        ('---\ndate: 1\ntitle: "Refunds: rules"\n---\n# Other', "Refunds: rules"),
        ("---\ndate: 1\n---\n\n# Refunds", "Refunds"),
        ("#hashtag\n# Later", None),
    ],
)
def test_a_title_comes_from_front_matter_or_the_opening_heading(text, title):
    assert document_files.title_of(text) == title


def test_a_merge_asks_first_and_says_what_it_renamed(cli, client):
    for actor_id in ("visitor", "ada"):
        client.add(actor_id=actor_id, session_id="s", turns=[user("tea")])
    assert "Nothing was merged" in cli("merge", "visitor", "--into", "ada", stdin="\n", exits=1).stderr
    assert "The session s of visitor is now s~2." in cli("merge", "visitor", "--into", "ada", "--yes").stdout


def test_usage_is_listed_and_added_up(cli, model):
    name = cli("namespaces", "create", unique("ns"), "--embedding", model.name, "--json")["name"]
    cli("add", "tea", "-a", "u", "-n", name)
    shown = cli("usage", "-n", name, "--since", "2026-01-01")
    assert model.name in shown.stdout and "1 input tokens" in shown.stderr
    assert cli("usage", "-n", name, "--json")["usage"][0]["calls"] == 1
    assert "No usage" in cli("usage", "-n", name, "--until", "2020-01-01").stdout


def test_staff_search_every_actor_with_a_key_made_for_it(cli):
    cli("add", "My kettle leaks.", "--actor", "ada")
    key = cli("keys", "create", "--role", "read", "--may-search-actors").stdout.strip()
    assert "ada" in cli("search", "kettle", "--all-actors", "--api-key", key).stdout
    cli("search", "kettle", "--all-actors", "--actor", "ada", exits=2)
