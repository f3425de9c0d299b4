"""Starts Lambda's own runtime client, and notes each setting that the function asks for and was not given."""

import json
import os
import socket
import sys
import traceback
from pathlib import Path

from awslambdaric.__main__ import main

journal, function, handler = sys.argv[1:]
read_variable = type(os.environ).__getitem__


def watched(environment, name):
    try:
        return read_variable(environment, name)
    except KeyError:
        callers = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(sys._getframe()))
        if name.startswith("BACKSTORY_") and "backstory.base.settings" in callers:
            problem = f"{function} reads {name}, which the template does not give it"
            with Path(journal).open("a") as file:
                file.write(json.dumps({"problem": problem}) + "\n")
        raise


type(os.environ).__getitem__ = watched
# The emulator may be busy for much longer than a function waits for AWS.
set_timeout = socket.socket.settimeout
socket.socket.settimeout = lambda self, seconds: set_timeout(self, seconds and max(seconds, 300))
main(["awslambdaric", handler])
