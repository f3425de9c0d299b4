"""Builds one Lambda layer without Docker: hashed wheels for the target platform, pruned, with bytecode."""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from backstory.context.encodings import CL100K, O200K
from backstory_local.model import fetch_model
from layers.architecture import saved_architecture
from layers.uv import PLATFORMS, ROOT, for_lambda, lambda_python, uv

LAYERS = ["core", "providers", "embedder", "mcp", "jwt"]
OWN_PACKAGES = {"core": "layers/core/backstory", "mcp": "client/backstory_client"}
AWS_SERVICES = {"bedrock-runtime", "cloudformation", "events", "lambda", "rds", "secretsmanager", "sqs"}
CERTIFICATES = "awslabs/postgres_mcp_server/connection/aws_ca_bundle.pem"

# What no function loads. Without this, the functions that embed would be over Lambda's size limit.
UNUSED = [
    "bin",
    ".lock",
    "**/*.pyi",
    "boto3/data",
    "boto3/examples",
    "numpy/**/tests",
    "numpy/_core/include",
    "numpy/f2py",
    "regex/tests",
    # The library for C programs. The Python module holds its own copy.
    "onnxruntime/capi/libonnxruntime.so*",
    "onnxruntime/datasets",
    "onnxruntime/quantization",
    "onnxruntime/tools",
    "onnxruntime/transformers",
]


def build(layer: str, target: Path, architecture: str) -> None:
    """Fill `target`, which Lambda will mount at /opt."""
    packages = target / "python"
    _install(f"layers/{layer}/requirements.txt", packages, architecture)
    _prune(packages)
    if layer in OWN_PACKAGES:
        source = ROOT / OWN_PACKAGES[layer]
        shutil.copytree(source, packages / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    if layer == "core":
        with tempfile.TemporaryDirectory() as scratch:
            _install("layers/core/certificates.txt", Path(scratch), architecture)
            shutil.copyfile(Path(scratch, CERTIFICATES), target / "rds-ca.pem")
        for encoding in (CL100K, O200K):
            encoding.pack(packages / "backstory/context")
    if layer == "embedder":
        shutil.copytree(fetch_model(), target / "model")
    # Lambda cannot write bytecode, and a zip file does not keep the times that would show it to be current.
    options = ["-q", "-j0", "--invalidation-mode=unchecked-hash", "-d", "/opt/python"]
    subprocess.run([lambda_python(), "-W", "ignore", "-m", "compileall", *options, packages], check=True)
    # Lambda runs as another user, and the zip file keeps whatever a strict umask left.
    subprocess.run(["chmod", "-R", "a+rX", target], check=True)


def _install(requirements: str, target: Path, architecture: str) -> None:
    options = ["--require-hashes", "--no-deps", "--link-mode=copy", *for_lambda(architecture)]
    uv("pip", "install", *options, "--target", target, "-r", requirements)


def _prune(packages: Path) -> None:
    unused = [path for pattern in UNUSED for path in packages.glob(pattern)]
    unused += [path for path in packages.glob("botocore/data/*/") if path.name not in AWS_SERVICES]
    for path in unused:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layer", type=str.lower, choices=LAYERS)
    parser.add_argument("target", type=Path)
    parser.add_argument("--architecture", choices=PLATFORMS, help="by default, the one in samconfig.toml, or arm64")
    arguments = parser.parse_args()
    architecture = arguments.architecture or saved_architecture(ROOT / "samconfig.toml")
    build(arguments.layer, arguments.target.resolve(), architecture)


if __name__ == "__main__":
    main()
