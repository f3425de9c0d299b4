"""The architecture to build for. SAM tells a makefile build nothing, so this reads what a guided deployment saved."""

import re
import sys
import tomllib
from pathlib import Path


def saved_architecture(samconfig: Path) -> str:
    environments = tomllib.loads(samconfig.read_text()) if samconfig.exists() else {}
    named = set(re.findall(r"\bArchitecture\W+(?:ParameterValue\W+)?(arm64|x86_64)", str(environments)))
    if len(named) > 1:
        sys.exit(f"{samconfig.name} names both architectures. Choose one, as in: ARCHITECTURE=x86_64 sam build")
    return named.pop() if named else "arm64"
