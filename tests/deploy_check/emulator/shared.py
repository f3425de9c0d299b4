"""What the check tells the emulator, and the journal in which the emulator answers."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

SETUP = SimpleNamespace(**json.loads(os.environ["DEPLOY_CHECK_SETUP"]))
FOLDER = Path(SETUP.folder)


def record(**entry):
    with (FOLDER / "journal").open("a") as journal:
        journal.write(json.dumps(entry) + "\n")
