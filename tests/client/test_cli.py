import json
import sys

import pytest

from tests.support.api import unique, user
from tests.support.client import SAMPLES, contents, faulty_network, history
from tests.support.provider import Http

HOSTILE = "tea \x1b]0;title\x07\x1b[2J \x9b31m \r \u202e [bold]x[/bold] \ud83c"


def test_a_day_with_the_cli(cli):
    name = unique("ns")
    assert "ACTIVE" in cli("namespaces", "create", name, "--config", '{"retention": {"days": 9}}').stdout
    assert name in cli("namespaces", "list").stdout
    key = cli("keys", "create", "--role", "write", "--actor", "ada", "-n", name).stdout.strip()
    as_ada = ("--api-key", key, "-n", name)

    added = cli("add", "-", "--session", "s1", "--metadata", '{"n": 1}', *as_ada, "--json", stdin="I keep bees\n")
    assert "I keep bees" in cli("search", "insects", "--filter", '{"n": 1}', *as_ada).stdout
    assert "No results" in cli("search", "insects", "--filter", '{"n": 2}', *as_ada).stdout
    (memory,) = cli("memories", *as_ada, "--json")["memories"]
    assert memory["id"] in cli("memories", *as_ada).stdout
    assert "s1" in cli("sessions", *as_ada).stdout and "I keep bees" in cli("sessions", "s1", *as_ada).stdout
    assert "READY" in cli("status", added["event_id"], *as_ada).stdout
    assert "ada" in cli("actors", "-n", name).stdout

    (listed,) = cli("keys", "list", "-n", name, "--json")["keys"]
    assert cli("keys", "revoke", listed["key_id"], "--json")["revoked_at"]
    changed = cli("namespaces", "update", name, "--state", "INACTIVE", "--json")
    assert (changed["state"], changed["config"]["retention"]) == ("INACTIVE", {"days": 9})
    assert "messages 1" in cli("namespaces", "delete", name, stdin="y\n").stdout
    assert "HTTP 404" in cli("status", "-n", name, exits=1).stderr


def test_a_statement_is_put_right_and_a_turn_erased_with_its_reply(cli, client):
    cli("add", "I'm vegetarian. I'm allergic to peanuts.", "-a", "u", "-s", "s")
    cli("add", "Enjoy your dinner", "--role", "assistant", "-a", "u", "-s", "s")
    cli("add", "I have asthma.", "--no-remember", "-a", "u", "-s", "s")
    correct = ("correct", cli("standing", "-a", "u", "--json")["statements"][0]["memory_id"], "-a", "u")
    assert "reads: I'm allergic to peanuts." in cli(*correct, "--quote", "I'm vegetarian", "--retract").stdout
    assert "version 2" in cli(*correct, "--no-standing", "--if-version", "1", exits=1).stderr
    cli(*correct, exits=2)
    assert [one["content"] for one in cli("standing", "-a", "u", "--json")["statements"]] == [
        "I'm allergic to peanuts."
    ]
    cli("namespaces", "update", client.default_namespace(), "--standing", "off")
    assert cli("standing", "-a", "u", "--json")["statements"] == []
    assert "messages 2" in cli("delete", "-a", "u", "--contains", "peanuts", "--with-replies", "--yes").stdout


def test_failed_events_are_listed_and_retried(cli, model):
    name = cli("namespaces", "create", unique("ns"), "--embedding", model.name, "--json")["name"]
    model.default = Http(404)
    assert "failed" in cli("add", "tea", "-a", "u", "-n", name, exits=1).stderr
    assert "FAILED: " in cli("status", "--status", "failed", "-n", name).stdout
    model.default = None
    assert "have failed" in cli("doctor", "-n", name).stdout
    assert cli("retry", "-n", name, "--json") == {"retried": 1, "released": 0}


def test_stored_text_cannot_command_the_terminal(cli, client):
    client.add(actor_id="u", session_id="s", turns=[user(HOSTILE, name=HOSTILE)], wait=True)
    client.profile_set(actor_id="u", key="k", value=[HOSTILE])
    for command in (["search", "tea"], ["memories"], ["sessions", "s"], ["profile"], ["export"]):
        printed = cli(*command, "-a", "u").stdout
        assert "[bold]x[/bold]" in printed and printed.replace("\n", "").isprintable()
    assert cli("memories", "-a", "u", "--json")["memories"][0]["content"] == HOSTILE


def test_a_list_says_when_it_is_cut(cli, client):
    client.add(actor_id="u", turns=[user("a"), user("b")], wait=True)
    assert "first 1 memories" in cli("memories", "-a", "u", "--limit", 1).stderr
    assert cli("memories", "-a", "u", "--limit", 2).stderr == ""


def test_delete_shows_what_would_go_and_asks_first(cli, client):
    client.add(actor_id="u", turns=[user("my secret"), user("my tea")], wait=True)
    delete = ("delete", "-a", "u", "--contains", "secret")
    assert cli(*delete, "--dry-run", "--yes", "--json")["deleted"]["messages"] == 1
    for answer in ("n\n", "\n", ""):
        assert "messages 1" in cli(*delete, stdin=answer, exits=1).stderr
    cli("delete", "-a", "u", "--yes", exits=2)
    cli(*delete, "--all", "--yes", exits=2)
    cli("delete", "-a", "u", "--all", "--session", "", "--yes", exits=1)
    assert contents(client, "u") == ["my secret", "my tea"]
    cli(*delete, "--reason", "Ticket 7", stdin="y\n")
    assert contents(client, "u") == ["my tea"]
    assert "Ticket 7" in cli("deletions").stdout


def test_an_export_restores_into_another_namespace(cli, client, tmp_path):
    cli("import", SAMPLES / "chat.jsonl", "-a", "u")
    client.add(actor_id="u", session_id="trip", turns=[user(HOSTILE)], wait=True)
    file, other = tmp_path / "backup.jsonl", client.init(name=unique("ns")).name
    count = cli("export", file, "--json")["exported"]
    assert file.stat().st_mode & 0o077 == 0
    assert cli("restore", file, "-n", other, "--json") == {"restored": count, "skipped": 0}
    assert cli("restore", file, "-n", other, "--json") == {"restored": 0, "skipped": count}
    restored = client.iter_messages(namespace=other, actor_id="u", session_id="trip")
    assert [item.message for item in restored] == history(client, "u", "trip")
    assert "backstory restore" in cli("import", file, exits=1).stderr

    first, *_ = file.read_text().splitlines()
    file.write_text(f"{first}\n\n{json.dumps({'type': 'spell'})}\n")
    assert "line 3" in cli("restore", file, exits=1).stderr
    for nothing in ("", "\ufeff\n \n"):
        file.write_text(nothing)
        assert "holds no records" in cli("restore", file, exits=1).stderr


def test_an_export_that_fails_leaves_the_old_file_and_no_part_of_the_new(cli, client, stack, tmp_path):
    client.add(actor_id="u", turns=[user("tea")])
    (file := tmp_path / "backup.jsonl").write_text("old")
    with faulty_network(stack.url, [lambda page: page | {"next_cursor": "more"}, Http(500)]) as network:
        cli("export", file, "--url", network.url, "--api-key", stack.admin_key, exits=1)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(file, "old")]


def test_mistakes_get_a_message_and_an_exit_code(cli, tmp_path):
    assert "backstory serve" in cli("status", "--data-dir", tmp_path, exits=3).stderr
    assert "URL must be" in cli("status", "--url", "127.0.0.1:1", exits=3).stderr
    assert "No such file" in cli("import", tmp_path / "none.json", exits=1).stderr
    assert "cannot be written" in cli("export", tmp_path / "no/such.jsonl", exits=1).stderr
    assert "JSON" in cli("add", "x", "-a", "u", "--metadata", "{", exits=2).stderr


def test_serve_names_the_extra_that_it_lacks(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "backstory_local.serve", None)
    assert "pip install 'backstory[local] @ file://" in cli("serve", exits=1).stderr


def verdicts(report):
    return {check["check"]: check["verdict"] for check in report["checks"] if check["verdict"] != "ok"}


def test_doctor_passes_a_working_stack_and_leaves_nothing_behind(cli, client):
    assert verdicts(cli("doctor", "--json")) == {"provider": "skipped"}
    assert not [namespace for namespace in client.iter_namespaces() if namespace.name.startswith("doctor-")]
    weaker = client.create_key(role="write").key
    assert "needs the admin key" in cli("doctor", "--api-key", weaker, exits=1).stdout


@pytest.mark.parametrize("part", ["embedding", "llm"])
def test_doctor_blames_the_provider_that_refuses(cli, client, model, part):
    name = client.init(name=unique("ns"), config={"model_spec": {part: model.name}}).name
    model.default = Http(401)
    found = verdicts(cli("doctor", "-n", name, "--json", exits=1))
    assert found == {"provider": "FAILED"} | ({"search": "FAILED"} if part == "embedding" else {})
    model.default = None if part == "embedding" else {"facts": []}
    assert verdicts(cli("doctor", "-n", name, "--json")) == {}


def test_doctor_blames_the_queue_when_nothing_takes_the_event(cli, stack):
    def untouched(answer):
        waiting = {"status": "ACCEPTED", "stage": "index", "attempts": 0}
        return answer | {"events": [event | waiting for event in answer.get("events", [])]}

    with faulty_network(stack.url, [untouched] * 99) as network:
        report = cli("doctor", "--timeout", 0, "--url", network.url, "--api-key", stack.admin_key, "--json", exits=1)
    assert [check for check, verdict in verdicts(report).items() if verdict == "FAILED"] == ["queue"]
    assert network.calls[-1] == "delete_namespace"
