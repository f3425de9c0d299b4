import pytest

from backstory.turns.parts import Result, Text
from backstory.turns.stubs import has_failed

FAILURES = [
    "Error: payment method not found",
    'Traceback (most recent call last):\n  File "a.py"\nKeyError: 3',
    "ok\n" * 99 + "===== 1 failed, 9 passed in 2s =====",
    "a.c:3:1: error: expected a name",
    "cat: /etc/shadow: Permission denied",
    "fatal: not a git repository",
    "Build failed.",
    "Failed to connect to the host",
    "2026-03-01 09:30:00 ERROR no space left",
    "Process exited with code 2",
    '{"ok": false, "error": "channel_not_found"}',
]
OTHERS = [
    "from app.errors import BadInputError\n\nclass Denied(Exception):\n    pass",
    'def f():\n    try:\n        g()\n    except ValueError:\n        raise RuntimeError("failed")',
    "     1\t# Report an error if the call failed.\n     2\terror = None",
    "export class ApiError extends Error {\n  error: string;\n}",
    "app/errors.py:12:    except KeyError:",
    "9 passed, 0 failed",
    '{"error": null, "items": []}',
]


@pytest.mark.parametrize("text", FAILURES + OTHERS)
def test_a_report_of_a_failure_is_told_from_code_that_names_one(text):
    assert has_failed(Result("c", [Text(text)])) == (text in FAILURES)
