"""Every setting that a function reads from its environment or, on AWS, from a secret that its environment names."""

import json
import os
from datetime import timedelta
from pathlib import Path

from backstory.base import aws_secrets
from backstory.base.errors import UnavailableError

_LOGIN_SECONDS = 24 * 3600


def database_url() -> str:
    return os.environ["BACKSTORY_DATABASE_URL"]


def database_login(*, fresh: bool = False) -> dict[str, str]:
    """The user and password, where the URL does not hold them. They are kept until `fresh` asks again."""
    return _login(os.environ.get("BACKSTORY_DATABASE_SECRET_ARN"), fresh)


def database_owner_login() -> dict[str, str]:
    return _login(os.environ.get("BACKSTORY_DATABASE_OWNER_SECRET_ARN"), fresh=True)


def database_is_proxied() -> bool:
    return os.environ.get("BACKSTORY_DATABASE_PROXY") == "true"


def admin_key() -> str:
    if arn := os.environ.get("BACKSTORY_ADMIN_KEY_SECRET_ARN"):
        return aws_secrets.read(arn).strip()
    return os.environ["BACKSTORY_ADMIN_KEY"]


def event_queue_url() -> str:
    return os.environ["BACKSTORY_EVENT_QUEUE_URL"]


def background_queue_url() -> str:
    return os.environ["BACKSTORY_BACKGROUND_QUEUE_URL"]


def queue_concurrency() -> int:
    """How many workers each queue can have."""
    return int(os.environ.get("BACKSTORY_QUEUE_CONCURRENCY") or 10)


def ingest_queue_url() -> str:
    return os.environ["BACKSTORY_INGEST_QUEUE_URL"]


def ingest_dead_letter_queue_url() -> str:
    return os.environ["BACKSTORY_INGEST_DEAD_LETTER_QUEUE_URL"]


def model_dir() -> Path:
    return Path(os.environ["BACKSTORY_MODEL_DIR"])


def providers_json() -> str:
    return _provider_setting("BACKSTORY_PROVIDERS") or "{}"


def openai_api_key() -> str | None:
    return _provider_setting("OPENAI_API_KEY")


def openai_base_url() -> str | None:
    return _provider_setting("OPENAI_BASE_URL")


def default_llm() -> str | None:
    return os.environ.get("BACKSTORY_DEFAULT_LLM") or None


def default_embedding() -> str:
    return os.environ.get("BACKSTORY_DEFAULT_EMBEDDING") or "builtin"


def retry_period() -> timedelta:
    """How long a provider outage is retried before its events fail."""
    return timedelta(hours=float(os.environ.get("BACKSTORY_RETRY_HOURS") or 24))


def _login(arn: str | None, fresh: bool) -> dict[str, str]:
    if not arn:
        return {}
    secret = json.loads(aws_secrets.read(arn, fresh=fresh, max_age=_LOGIN_SECONDS))
    return {"user": secret["username"], "password": secret["password"]}


def _provider_setting(name: str) -> str | None:
    arn = os.environ.get("BACKSTORY_PROVIDERS_SECRET_ARN")
    if not arn:
        return os.environ.get(name) or None
    try:
        value = dict(json.loads(aws_secrets.read(arn))).get(name)
    except (ValueError, TypeError):
        raise UnavailableError("The providers secret is not a JSON object; the operator must correct it") from None
    return json.dumps(value) if isinstance(value, dict) else value or None
