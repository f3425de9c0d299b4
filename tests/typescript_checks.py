"""The TypeScript client. It needs Node, so `make test` does not collect this file: run `make test-typescript`."""

import json
import re
import shutil
import subprocess

import pytest

from scripts import generate_sdk, generate_typescript
from scripts.generate_typescript import PACKAGE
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


def test_the_tarball_works_alone_and_its_example_remembers_in_a_later_session(
    tarball, tmp_path, stack, live, provider, model
):
    install = ["npm", "install", "--prefix", tmp_path, "--prefer-offline", "--no-audit", "--no-fund"]
    settings = {"BACKSTORY_DATA_DIR": str(stack.data_dir), "BACKSTORY_NAMESPACE": live.namespace}
    run(*install, tarball, cwd=tmp_path)
    assert [path.name for path in tmp_path.glob("node_modules/[!.]*")] == ["backstory-client"]
    program = 'import { Client } from "backstory-client"; console.log((await new Client().whoami()).role)'
    assert run("node", "--input-type=module", "--eval", program, cwd=tmp_path, **settings) == "admin\n"

    # The other tests use version 7 of the AI SDK.
    run(*install, "ai@6", "@ai-sdk/openai@3", cwd=tmp_path)
    function = {"name": "profile_set", "arguments": json.dumps({"key": "temperature_unit", "value": "Fahrenheit"})}
    call = {"index": 0, "id": "c1", "type": "function", "function": function}
    model.replies += [streamed({"tool_calls": [call]}, "tool_calls"), streamed({"content": "Noted."})]
    model.replies.append(streamed({"content": "450 F."}))
    settings |= {"OPENAI_BASE_URL": provider.url, "OPENAI_API_KEY": "test", "MODEL": model.name.partition("/")[2]}
    example = shutil.copy(PACKAGE / "examples/remember.mjs", tmp_path)
    assert run("node", example, cwd=tmp_path, **settings) == "Noted.\n450 F.\n"

    system, question = model.requests[-1]["messages"]
    assert '"temperature_unit": "Fahrenheit"' in system["content"] and "oven" in str(question["content"])
    assert [session["message_count"] for session in live.list_sessions(actor_id="ada")["sessions"]] == [2, 4]
