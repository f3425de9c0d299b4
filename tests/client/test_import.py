import json

import pytest

from backstory_client import BadFileError, Client, ConnectionFailedError
from backstory_client.importing import import_file, sender
from tests.support.api import assistant, unique, user
from tests.support.client import SAMPLES, contents, faulty_network, history
from tests.support.provider import Http


@pytest.fixture
def save(tmp_path):
    def save(records):
        path = tmp_path / f"{unique('chat')}.jsonl"
        path.write_text("".join(f"{record if isinstance(record, str) else json.dumps(record)}\n" for record in records))
        return path

    return save


def sessions(client, actor_id="u"):
    found = [history(client, actor_id, session.session_id) for session in client.iter_sessions(actor_id=actor_id)]
    return sorted(found, key=str)


@pytest.mark.parametrize(
    ("name", "turns", "query", "date"),
    [
        ("chat.jsonl", 5, "shellfish", "2025-03-02T18:05:10Z"),
        ("conversations.json", 3, "Björn", "2024-05-01T10:00:00.500000Z"),
        ("mem0.json", 2, "cello", "2025-01-20T17:15:00Z"),
        ("claude.json", 2, "Tromsø", "2025-04-06T08:00:02Z"),
        ("sharegpt.json", 2, "loom", "2023-04-02T12:00:00Z"),
        ("langchain.json", 4, "apiary", "2025-05-09T07:30:00Z"),
        ("ai_sdk.json", 2, "fern", "2025-08-11T19:00:05Z"),
        ("open_webui.json", 2, "canoe", "2025-03-10T10:00:05Z"),
        ("librechat.json", 2, "Dobsonian", "2025-02-14T21:10:00Z"),
        ("gemini.json", 4, "concertina", "2025-06-03T17:42:00Z"),
        ("claude_code.jsonl", 6, "guilders", "2025-09-18T09:00:20Z"),
        ("codex.jsonl", 4, "lighthouse", "2025-10-07T14:00:12Z"),
    ],
)
def test_each_format_becomes_searchable_with_its_dates_once(cli, name, turns, query, date):
    assert cli("import", SAMPLES / name, "--actor", "u", "--json")["imported"] == turns
    best = cli("search", query, "--actor", "u", "--json")["results"][0]
    assert query in best["content"] and best["occurred_at"] == date
    again = cli("import", SAMPLES / name, "--actor", "u", "--json")
    assert (again["imported"], again["already_there"]) == (0, turns)


@pytest.mark.parametrize(
    ("name", "session_id", "results"),
    [("claude_code.jsonl", "3e8a-invoices", ["toolu_1", "toolu_2"]), ("codex.jsonl", "0199c1f2-tides", ["call_1"])],
)
def test_a_coding_log_gives_a_prompt_with_its_calls_and_results(client, name, session_id, results):
    import_file(client, SAMPLES / name, actor_id="u")
    messages = client.context(actor_id="u", session_id=session_id, max_tokens=2000).messages
    assert [call["id"] for message in messages for call in message.get("tool_calls", [])] == results
    assert [message["tool_call_id"] for message in messages if message["role"] == "tool"] == results


def test_mem0s_memories_go_in_by_time(client, save):
    memories = [{"id": day, "memory": f"Day {day}", "created_at": f"2025-01-0{day}"} for day in (3, 1, 2)]
    import_file(client, save(memories), actor_id="u", session_id="s")
    assert history(client, "u", "s") == [user("Day 1"), user("Day 2"), user("Day 3")]


def test_a_file_that_was_mended_and_has_grown_adds_only_what_is_new(cli, client, save):
    turns = [user("Let us talk about my allotment."), *[assistant("Go on?"), user("yes")] * 20]
    broken = [*turns[:5], {"role": "human", "content": "x"}, "{oops", *turns[5:30]]
    result = cli("import", save(broken), "--actor", "u", exits=1)
    assert "line 6: role must be one of" in result.stderr and "line 7: is not valid JSON" in result.stderr
    assert "imported: 30" in result.stdout and "Refused: 2" in result.stdout

    report = import_file(client, save([*turns[:5], user("mended"), *turns[5:]]), actor_id="u")
    assert (report.imported, report.already_there) == (12, 30)
    assert sessions(client) == [[*turns[:30], user("mended"), *turns[30:]]]


def test_an_import_that_was_cut_off_resumes_without_duplicates(client, stack, save, monkeypatch):
    turns = [user(f"Entry number {number} of my diary") for number in range(60)]
    path = save(turns)
    monkeypatch.setattr(sender, "_MAX_TURNS", 24)
    with faulty_network(stack.url, [None, "drop"]) as network, pytest.raises(ConnectionFailedError):
        import_file(Client(network.url, stack.admin_key, max_retries=0), path, actor_id="u")
    assert network.calls == ["add", "add"]
    assert import_file(client, path, actor_id="u").imported == 12
    assert sessions(client) == [turns]


def test_conversations_that_open_alike_stay_apart(client, save):
    first, second = ([user("Hi"), assistant("Hello"), user(f"Tell me all about {pet}")] for pet in ("cats", "dogs"))
    import_file(client, save([{"messages": first}, first]), actor_id="u")
    import_file(client, save(second), actor_id="u")
    assert sessions(client) == [first, first, second]


@pytest.mark.parametrize("selector", [{"all": True}, {"contains": "shellfish"}])
def test_importing_again_does_not_undo_an_erasure(client, selector):
    import_file(client, SAMPLES / "chat.jsonl", actor_id="u")
    client.delete(actor_id="u", selector=selector, reason="test")
    assert import_file(client, SAMPLES / "chat.jsonl", actor_id="u").imported == 0
    assert "shellfish" not in str(contents(client, "u"))


def test_actors_are_never_merged_or_guessed(client, save):
    shared = save([user("Ann's", user_id="ann"), user("Bo's", user_id="bo"), user("Whose?"), user("x", user_id="\n")])
    with pytest.raises(BadFileError, match="several actors"):
        import_file(client, shared, actor_id="ann")
    with pytest.raises(BadFileError, match="--actor"):
        import_file(client, SAMPLES / "chat.jsonl")
    assert client.list_actors().actors == []
    assert [problem.position for problem in import_file(client, shared).problems] == ["line 3", "line 4"]
    assert (contents(client, "ann"), contents(client, "bo")) == (["Ann's"], ["Bo's"])


def test_only_the_turn_that_is_too_large_is_refused(client, save):
    large = [{"role": "tool", "content": letter * size} for letter, size in (("a", 10**6), ("b", 2 * 10**6))]
    report = import_file(client, save([user("tea\x00 \ud83c"), *large]), actor_id="u", session_id="s")
    assert [(problem.position, "1 MiB" in problem.message) for problem in report.problems] == [("line 3", True)]
    assert history(client, "u", "s") == [user("tea\x00 \ud83c"), large[0]]


def test_an_import_whose_processing_fails_says_so(cli, client, model):
    name = client.init(name=unique("ns"), config={"model_spec": {"embedding": model.name}}).name
    model.default = Http(404)
    assert "processing failed" in cli("import", SAMPLES / "mem0.json", "-n", name, exits=1).stderr


def test_a_time_keeps_its_offset_and_is_the_same_turn_in_any_zone(client, save):
    evening = user("I moved today.", timestamp="2026-03-01T23:30:00-08:00")
    assert import_file(client, save([evening]), actor_id="u").imported == 1
    (message,) = (record for record in client.iter_records() if record.type == "message")
    assert message.utc_offset == -480
    report = import_file(client, save([evening | {"timestamp": "2026-03-02T07:30:00Z"}]), actor_id="u")
    assert (report.imported, report.already_there) == (0, 1)
