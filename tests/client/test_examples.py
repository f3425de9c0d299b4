"""Runs the examples, and the Python in the docs, against a local stack and a scripted model."""

import io
import json
import re
import runpy

import pytest

from tests.support.client import ROOT, calls_tool, contents
from tests.support.pages import MODEL, blocks
from tests.support.provider import Http
from tests.support.vendor_apis import SAVE, assert_prompts_grow

CHATS = ["openai_agents_session", "strands_memory", "langgraph_agent"]
LOOPS = ["openai_chat", "anthropic_chat", "bedrock_chat"]
SCRIPTS = sorted(path.stem for path in (ROOT / "examples").glob("*.py") if path.stem not in [*CHATS, *LOOPS])
PRINTS = {"quickstart": "I am allergic to peanuts.", "sqs_producer": "READY"}
PAGES = ["README.md", "docs/integrations.md", "docs/import.md", "docs/sessions.md"]


def run_example(name):
    runpy.run_path(str(ROOT / f"examples/{name}.py"), run_name="__main__")


def say_noted(request):
    """In whichever of OpenAI's two APIs the request was made."""
    if "messages" in request:
        return "Noted"
    text = {"type": "output_text", "text": "Noted", "annotations": []}
    output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}]
    return Http(200, {"id": "r", "object": "response", "status": "completed", "output": output})


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_runs(client, capsys, name):
    run_example(name)
    printed = capsys.readouterr().out
    assert printed and PRINTS.get(name, "") in printed


@pytest.mark.parametrize("name", CHATS)
def test_a_chat_remembers_its_last_run(client, chat_model, monkeypatch, capsys, name):
    chat_model.default = say_noted
    for line in ("My cat is called Miso", "What is my cat called?"):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{line}\n"))
        run_example(name)
        assert line in contents(client, "ada")
    assert capsys.readouterr().out.count("Noted") == 2
    assert "Miso" in str(chat_model.requests[-1])


@pytest.mark.parametrize("name", LOOPS)
def test_a_plain_loop_is_valid_for_a_returning_user_and_remembers(client, vendor, monkeypatch, capsys, tmp_path, name):
    (photo := tmp_path / "cat.png").write_bytes(b"\x89PNG\xff")
    for lines in ("My cat is called Miso\n", f"What is my cat called?\nI like her. {SAVE}\n{photo}\nThanks\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        run_example(name)
        contents(client, "ada")
    _, *returning = vendor.requests
    assert_prompts_grow(returning)
    assert "Miso" in str(returning[0]) and "saved" in str(returning[2])
    assert ("'bytes': 'iVBOR/8='" in str(returning[3])) == (name == "bedrock_chat")
    assert capsys.readouterr().out.count("Reply") == 5 and client.profile_get(actor_id="ada").entries[0].key == "pet"


def test_the_loops_of_the_readme_are_valid_for_a_returning_user(client, vendor):
    client.add(actor_id="ada", turns=[{"role": "user", "content": "I am allergic to peanuts."}], wait=True)
    for block in blocks("README.md", "python") * 2:
        exec(block, {})
    assert len(vendor.requests) == 4 and "peanuts" in str(vendor.requests[0])
    assert [turn["role"] for turn in vendor.requests[-1]["messages"]].count("assistant") == 3


@pytest.fixture
def run_page(client, chat_model, provider, monkeypatch):
    """Runs a page's Python blocks in order. `chat_model` answers as the model that they name."""
    monkeypatch.chdir(ROOT)
    monkeypatch.setitem(provider.models, MODEL, chat_model)
    chat_model.default = "Noted"

    def run(page):
        names = {"__name__": "__main__"}
        for number, block in enumerate(blocks(page, "python"), 1):
            exec(compile(block, f"{page}, block {number}", "exec"), names)

    return run


@pytest.mark.parametrize("page", PAGES)
def test_the_blocks_of_a_page_run_in_order(client, run_page, page):
    run_page(page)
    assert client.list_actors().actors


def test_the_tool_loop_keeps_its_task_and_reads_back_a_shortened_result(client, chat_model, run_page, capsys):
    def read_back(request):
        number = re.search(r"\[result (\d+)\]", str(request["messages"]))[1]
        return calls_tool("read_tool_result", result=int(number))

    pages = sorted(path.name for path in (ROOT / "docs").glob("*.md") if path.name != "api.md")[:14]
    chat_model.replies.extend([*(calls_tool("read_page", page=name) for name in pages), read_back])
    run_page("docs/tool-loops.md")
    assert capsys.readouterr().out == "Noted\n"
    assert all("list the limits" in str(request["messages"]) for request in chat_model.requests)
    assert json.loads(chat_model.requests[-1]["messages"][-1]["content"])["text"].startswith("# ")


def test_the_guide_prints_the_prompt_that_it_shows_and_then_forgets(client, chat_model, run_page, capsys):
    run_page("docs/guide.md")
    [prompt] = blocks("docs/guide.md", "text")
    assert capsys.readouterr().out == f"{prompt}Noted\n"
    assert "allergic to peanuts" in chat_model.requests[0]["messages"][0]["content"]
    assert client.list_actors().actors == []
