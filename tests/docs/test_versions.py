import json
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_package_has_the_version_of_the_changelogs_first_heading():
    newest = re.search(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == newest
    assert json.loads((ROOT / "client/typescript/package.json").read_text())["version"] == newest
