"""The TypeScript client. It needs Node, so `make test` does not collect this file: run `make test-typescript`."""

import json
import re
import shutil
import subprocess

import pytest

from scripts import generate_sdk, generate_typescript
from scripts.generate_typescript import PACKAGE
from tests.support.pages import MODEL, blocks
from tests.support.provider import Http
from tests.support.shapes import SHAPES
from tests.support.stack import clean_environment


def run(*command, cwd=PACKAGE, **variables):
    done = subprocess.run(command, cwd=cwd, env=clean_environment() | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    """Packing also builds."""
    folder = tmp_path_factory.mktemp("packed")
    run("npm", "pack", "--pack-destination", folder)
    return next(folder.iterdir())


def install(folder, *packages):
    run("npm", "install", "--prefix", folder, "--prefer-offline", "--no-audit", "--no-fund", *packages, cwd=folder)


@pytest.fixture(scope="module")
def project(tarball, tmp_path_factory):
    """A user's project, with version 6 of the AI SDK. The client's own tests use version 7."""
    folder = tmp_path_factory.mktemp("project")
    install(folder, tarball, "ai@6", "@ai-sdk/openai@3")
    return folder


@pytest.fixture
def settings(stack, live, provider):
    """With these, a program finds the local stack and the scripted provider."""
    backstory = {"BACKSTORY_DATA_DIR": str(stack.data_dir), "BACKSTORY_NAMESPACE": live.namespace}
    return backstory | {"OPENAI_BASE_URL": provider.url, "OPENAI_API_KEY": "test"}


def test_the_generated_code_matches_the_service():
    for path, source in generate_typescript.generate().items():
        is_current = path.read_text(encoding="utf-8") == source
        assert is_current, f"{path.name} is stale; run make generate"


def test_both_clients_repeat_the_same_operations():
    python = (generate_sdk.TARGET / "operations.py").read_text(encoding="utf-8")
    typescript = (PACKAGE / "src/generated/operations.ts").read_text(encoding="utf-8")
    repeated = re.findall(r"repeatable=True.*\n +def (\w+)", python)
    assert "add" in repeated and repeated == re.findall(r'"(\w+)", \{ repeatable: true', typescript)


def test_the_clients_own_tests_pass_against_a_stack(tarball, stack):
    shutil.rmtree(PACKAGE / "build/test", ignore_errors=True)
    run("node_modules/.bin/tsc", "--project", "test")
    files = sorted(PACKAGE.glob("build/test/*.test.js"))
    settings = {"BACKSTORY_URL": stack.url, "BACKSTORY_API_KEY": stack.admin_key}
    assert files
    run("node", "--test", "--test-reporter=spec", *files, SHAPES=json.dumps(SHAPES), **settings)


def streamed(delta, finish_reason="stop"):
    chunks = [
        {"choices": [{"index": 0, "delta": delta}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]},
    ]
    events = "".join(f"data: {chunk}\n\n" for chunk in [*map(json.dumps, chunks), "[DONE]"])
    return Http(200, events.encode(), {"content-type": "text/event-stream"})


def test_the_tarball_works_alone(tarball, tmp_path, settings):
    install(tmp_path, tarball)
    assert [path.name for path in tmp_path.glob("node_modules/[!.]*")] == ["backstory-client"]
    program = 'import { Client } from "backstory-client"; console.log((await new Client().whoami()).role)'
    assert run("node", "--input-type=module", "--eval", program, cwd=tmp_path, **settings) == "admin\n"


def test_the_example_remembers_in_a_later_session(project, settings, live, model):
    function = {"name": "profile_set", "arguments": json.dumps({"key": "temperature_unit", "value": "Fahrenheit"})}
    call = {"index": 0, "id": "c1", "type": "function", "function": function}
    model.replies += [streamed({"tool_calls": [call]}, "tool_calls"), streamed({"content": "Noted."})]
    model.replies.append(streamed({"content": "450 F."}))
    settings |= {"MODEL": model.name.partition("/")[2]}
    example = shutil.copy(PACKAGE / "examples/remember.mjs", project)
    assert run("node", example, cwd=project, **settings) == "Noted.\n450 F.\n"

    system, question = model.requests[-1]["messages"]
    assert '"temperature_unit": "Fahrenheit"' in system["content"] and "oven" in str(question["content"])
    assert [session["message_count"] for session in live.list_sessions(actor_id="ada")["sessions"]] == [2, 4]


@pytest.fixture
def run_page(project, settings, provider, model, monkeypatch):
    """Runs a page's TypeScript blocks as one file. `model` answers as the model that they name."""
    monkeypatch.setitem(provider.models, MODEL, model)
    model.default = "Noted"

    def run_blocks(page):
        (project / "page.mjs").write_text("".join(blocks(page, "ts")), encoding="utf-8")
        return run("node", "page.mjs", cwd=project, **settings)

    return run_blocks


def test_the_readmes_loop_stores_both_turns(run_page, live):
    run_page("README.md")
    assert [session["message_count"] for session in live.list_sessions(actor_id="ada")["sessions"]] == [2]


def test_the_guide_prints_the_prompt_that_it_shows_and_then_forgets(run_page, live, model):
    [prompt] = blocks("docs/guide.md", "text")
    assert run_page("docs/guide.md") == f"{prompt}Noted\n"
    assert "allergic to peanuts" in model.requests[0]["messages"][0]["content"]
    assert live.list_actors()["actors"] == []


def test_the_pages_blocks_are_strict_typescript(project):
    files = {"readme.mts": "README.md", "guide.mts": "docs/guide.md"}
    for name, page in files.items():
        (project / name).write_text("".join(blocks(page, "ts")), encoding="utf-8")
    options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext"]
    run(PACKAGE / "node_modules/.bin/tsc", *options, *files, cwd=project)
