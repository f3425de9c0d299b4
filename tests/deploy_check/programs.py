"""The programs that the check needs: the SAM CLI and MiniStack, Lambda's Python, and a Postgres."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from backstory_local import postgres_launch
from layers.uv import PYTHON, ROOT, uv

TOOLS = ROOT / ".venv-deploy"
RUNTIME_CLIENT = "awslambdaric==4.2.3"
_PINS = Path(__file__).with_name("tools.txt")


def install_tools():
    """In an environment of their own, because their pins conflict with ours."""
    uv("venv", "--quiet", "--allow-existing", "--python", sys.executable, TOOLS)
    uv("pip", "install", "--quiet", "--python", TOOLS / "bin/python", "--no-deps", "-r", _PINS)


def install_runtime_client(python, target):
    uv("pip", "install", "--quiet", "--python", python, "--only-binary=:all:", "--target", target, RUNTIME_CLIENT)


def lambda_python(scratch):
    if named := os.environ.get("LAMBDA_PYTHON"):
        return _of_version(Path(named), f"Python {PYTHON}.", "LAMBDA_PYTHON")
    try:
        return Path(uv("python", "find", "--no-project", PYTHON).strip())
    except subprocess.CalledProcessError:
        cure = f"Put python{PYTHON} on PATH, name it in LAMBDA_PYTHON"
        return _from_conda_forge(scratch / "python", [f"python={PYTHON}"], cure) / "python"


def postgres_17(scratch):
    """The folder of its programs."""
    if named := os.environ.get("POSTGRES_BIN"):
        return _of_version(Path(named, "postgres"), "(PostgreSQL) 17.", "POSTGRES_BIN").parent
    cure = "Name the bin folder of a Postgres 17 with pgvector in POSTGRES_BIN"
    return _from_conda_forge(scratch / "postgres", ["postgresql=17", "pgvector"], cure)


def embedded_postgres(scratch):
    """A copy, which Postgres can reach even where it has to run as another user than root."""
    for part in (postgres_launch.INSTALLATION, postgres_launch.BUNDLED_LIBRARIES):
        shutil.copytree(postgres_launch.SITE_PACKAGES / part, scratch / part, ignore=shutil.ignore_patterns("include"))
    return scratch / postgres_launch.INSTALLATION / "bin"


def _of_version(program, version, variable):
    if not (found := shutil.which(program)):
        sys.exit(f"{variable}: there is no program {program}.")
    reported = subprocess.run([found, "--version"], capture_output=True, text=True).stdout.strip()
    if version not in reported:
        sys.exit(f"{variable}: needs {version}x, but {program} is {reported or 'something else'}.")
    return Path(found).absolute()


def _from_conda_forge(prefix, packages, cure):
    if not shutil.which("micromamba"):
        sys.exit(f"The check needs {' and '.join(packages)}. {cure}, or install micromamba, which then fetches it.")
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, *channel, *packages], check=True)
    return prefix / "bin"
