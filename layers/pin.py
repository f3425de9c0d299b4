"""Rewrites the layers' exact, hashed requirements from their .in files, within the bounds in pyproject.toml.

It also pins the tools of `make deploy-check`.
"""

import re
import tempfile
from pathlib import Path

from layers.uv import ROOT, for_lambda, uv

HEADER = "# Written by `make pins`.\n"
COMPILE = ["pip", "compile", "--no-header", "--no-annotate", *for_lambda("arm64")]


def pin(source: str, *options: str | Path) -> list[str]:
    """Write the .txt beside a .in file, and return the names in it."""
    path = ROOT / "layers" / source
    pins = uv(*COMPILE, "--generate-hashes", path, *options)
    path.with_suffix(".txt").write_text(HEADER + pins)
    return re.findall(r"^(\S+)==", pins, re.MULTILINE)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # One resolution for all layers, so that they agree with each other and with what the tests run on.
        versions = Path(scratch, "versions.txt")
        versions.write_text(uv(*COMPILE, "pyproject.toml", "--extra", "dev", "--no-emit-package", "backstory"))
        in_core = [f"--no-emit-package={name}" for name in pin("core/requirements.in", "-c", versions)]
        pin("providers/requirements.in", "-c", versions, *in_core)
        pin("mcp/requirements.in", "-c", versions, *in_core)
        pin("jwt/requirements.in", "-c", versions, *in_core)
        pin("embedder/requirements.in", "-c", versions, "--no-deps")
    pin("core/certificates.in", "--no-deps")
    # The SAM CLI and MiniStack each pin a botocore of their own, and either will do.
    tools = ROOT / "tests/deploy_check/tools.in"
    options = ["--no-header", "--no-annotate", "--python-version=3.11", "--override", str(tools)]
    tools.with_suffix(".txt").write_text(HEADER + uv("pip", "compile", "--quiet", tools, *options))


if __name__ == "__main__":
    main()
