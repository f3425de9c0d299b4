"""Runs the examples, and the Python in the docs, against a local stack and a scripted model."""

import io
import re
import runpy

import pytest

from tests.support.client import ROOT, calls_tool, contents
from tests.support.provider import Http

CHATS = ["openai_chat", "openai_agents_session", "strands_memory", "langgraph_agent"]
SCRIPTS = sorted(path.stem for path in (ROOT / "examples").glob("*.py") if path.stem not in CHATS)
PRINTS = {"quickstart": "I am allergic to peanuts.", "sqs_producer": "READY"}
SNIPPET = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in ("README.md", "docs/integrations.md", "docs/cli.md", "docs/import.md")
    if "```python" in (ROOT / page).read_text("utf-8")
]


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
    if name == "openai_chat":
        chat_model.replies.append(calls_tool("save_memory", key="pet", value="cat"))
    for line in ("My cat is called Miso", "What is my cat called?"):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{line}\n"))
        run_example(name)
        assert line in contents(client, "ada")
    assert capsys.readouterr().out.count("Noted") == 2
    assert "Miso" in str(chat_model.requests[-1])


@pytest.mark.parametrize("page", PAGES)
def test_the_snippets_of_a_page_run_in_order(client, monkeypatch, page):
    monkeypatch.chdir(ROOT)
    names = {"__name__": "__main__"}
    for number, snippet in enumerate(SNIPPET.findall((ROOT / page).read_text("utf-8")), 1):
        exec(compile(snippet, f"{page}, snippet {number}", "exec"), names)
    assert client.list_actors().actors
