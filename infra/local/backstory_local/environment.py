"""What the local stack takes from the user's environment, and what it keeps out."""

import os
from pathlib import Path

from pydantic import ValidationError

from backstory.base import settings
from backstory.base.errors import UnavailableError
from backstory.namespaces import issuers
from backstory.providers.registry import providers
from backstory_local.cors import check_origins
from backstory_local.data_dir import kept_secret
from backstory_local.errors import StartupError
from backstory_local.model import fetch_model, is_whole
from backstory_local.network import HOST
from backstory_local.queues import NO_AWS_ACCOUNT

_AWS_PREFIXES = ("AWS_", "BACKSTORY_BEDROCK_", "BACKSTORY_DATABASE_IAM_", "BACKSTORY_TRACING", "BACKSTORY_EVENT_BUS")


def admin_key_for(folder: Path) -> str:
    key = os.environ.get("BACKSTORY_ADMIN_KEY") or kept_secret(folder / "admin_key")
    if not all("!" <= character <= "~" for character in key):
        raise StartupError("BACKSTORY_ADMIN_KEY travels in a header, so it must be ASCII without spaces.")
    return key


def isolate_environment(host: str = HOST, *, embedded_database: bool) -> None:
    """Drop whatever could lead this process or a handler to the user's AWS account, or to another database."""
    prefixes = (*_AWS_PREFIXES, "PG") if embedded_database else _AWS_PREFIXES
    for name in list(os.environ):
        if name.startswith(prefixes) or (name.startswith("BACKSTORY_") and name.endswith("_SECRET_ARN")):
            del os.environ[name]
    no_proxy = ",".join(filter(None, (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), *{HOST, host})))
    os.environ.update(NO_AWS_ACCOUNT, no_proxy=no_proxy, NO_PROXY=no_proxy)
    # onnxruntime would otherwise report to Microsoft as it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # numpy's idle threads would otherwise spin after each search.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # glibc would otherwise keep a heap for each of a child's threads, and return little of any.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")


def check_settings() -> None:
    """Refuse now what would otherwise fail later, in the background."""
    try:
        providers()
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, found['loc']))} {found['msg']}".strip() for found in error.errors())
        raise StartupError(f"BACKSTORY_PROVIDERS is not valid: {'; '.join(problems)}") from None
    try:
        issuers.named()
    except UnavailableError as error:
        raise StartupError(str(error)) from None
    check_origins()
    try:
        settings.retry_period()
    except (ValueError, OverflowError):
        raise StartupError("BACKSTORY_RETRY_HOURS must be a number of hours.") from None


def find_model() -> Path:
    if not os.environ.get("BACKSTORY_MODEL_DIR"):
        return fetch_model()
    folder = settings.model_dir()
    if not is_whole(folder):
        raise StartupError(f"BACKSTORY_MODEL_DIR names {folder}, which does not hold this version's built-in model.")
    return folder
