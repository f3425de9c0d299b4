import os
import subprocess
import sys

from backstory_local.template import load_template

IMPORT_EVERY_HANDLER = """
import runpy, sys

def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "os.mkdir"):
        raise SystemExit(f"{event} at import")
    if event == "open" and arguments[2] & 3:
        raise SystemExit(f"{arguments[0]} opened for writing at import")

sys.addaudithook(forbid)
for path in sys.argv[1:]:
    assert callable(runpy.run_path(path)["handler"]), path
"""


def test_every_handler_imports_without_settings_a_home_or_a_network():
    sources = [str(function.source) for function in load_template().functions.values()]
    command = [sys.executable, "-B", "-c", IMPORT_EVERY_HANDLER, *sources]
    result = subprocess.run(command, env={"HOME": os.devnull}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
