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


def database_writer_url() -> str:
    """The writer's URL. It differs from `database_url` only for a function that may read from a replica."""
    return os.environ.get("BACKSTORY_DATABASE_WRITER_URL") or database_url()


def database_login(*, fresh: bool = False) -> dict[str, str]:
    """The user and password, where the URL does not hold them. They are cached unless `fresh` is set."""
    return _login(os.environ.get("BACKSTORY_DATABASE_SECRET_ARN"), fresh)


def database_owner_login() -> dict[str, str]:
    return _login(os.environ.get("BACKSTORY_DATABASE_OWNER_SECRET_ARN"), fresh=True)


def database_is_proxied() -> bool:
    return os.environ.get("BACKSTORY_DATABASE_PROXY") == "true"


def database_iam_user() -> str | None:
    return os.environ.get("BACKSTORY_DATABASE_IAM_USER") or None


def database_iam_owner() -> str | None:
    return os.environ.get("BACKSTORY_DATABASE_IAM_OWNER") or None


def database_may_pause() -> bool:
    return float(os.environ.get("BACKSTORY_DATABASE_MIN_CAPACITY") or 1) == 0


def express_cluster() -> str | None:
    return os.environ.get("BACKSTORY_EXPRESS_CLUSTER") or None


def express_parameter_groups() -> dict[str, str]:
    return dict(json.loads(os.environ["BACKSTORY_EXPRESS_PARAMETER_GROUPS"]))


def stack_id() -> str:
    return os.environ["BACKSTORY_STACK_ID"]


def lambda_handler() -> str | None:
    return os.environ.get("_HANDLER")


def takes_snapshot() -> bool:
    return os.environ.get("AWS_LAMBDA_INITIALIZATION_TYPE") == "snap-start"


def sampled_trace() -> dict[str, str] | None:
    """The Root and Parent that Lambda gave this invocation, if it is being traced."""
    if os.environ.get("BACKSTORY_TRACING") != "true":
        return None
    parts = (part.partition("=") for part in (os.environ.get("_X_AMZN_TRACE_ID") or "").split(";"))
    fields = {name: value for name, _, value in parts}
    return fields if fields.get("Sampled") == "1" and fields.keys() >= {"Root", "Parent"} else None


def xray_daemon() -> tuple[str, int] | None:
    host, _, port = (os.environ.get("AWS_XRAY_DAEMON_ADDRESS") or "").rpartition(":")
    return (host, int(port)) if port.isdecimal() else None


def admin_key() -> str:
    if arn := os.environ.get("BACKSTORY_ADMIN_KEY_SECRET_ARN"):
        return aws_secrets.read(arn).strip()
    return os.environ["BACKSTORY_ADMIN_KEY"]


def issuers_json() -> str:
    return os.environ.get("BACKSTORY_ISSUERS") or "{}"


def event_queue_url() -> str:
    return os.environ["BACKSTORY_EVENT_QUEUE_URL"]


def background_queue_url() -> str:
    return os.environ["BACKSTORY_BACKGROUND_QUEUE_URL"]


def reminder_queue_url() -> str:
    return os.environ["BACKSTORY_REMINDER_QUEUE_URL"]


def event_bus() -> str | None:
    return os.environ.get("BACKSTORY_EVENT_BUS") or None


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


def bedrock_models() -> list[str]:
    """The Bedrock models that the functions' IAM role may call."""
    return [model for model in (os.environ.get("BACKSTORY_BEDROCK_MODELS") or "").split(",") if model]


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
