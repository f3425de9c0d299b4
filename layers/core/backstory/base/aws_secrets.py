"""Secrets from Secrets Manager, cached briefly enough to follow a rotation."""

from functools import cache
from typing import TYPE_CHECKING

from backstory.base import aws
from backstory.base.errors import UnavailableError
from backstory.base.observability import log_failure

if TYPE_CHECKING:
    from aws_lambda_powertools.utilities.parameters import SecretsProvider

# The gateway caches the authorizer's answer for 30 seconds, so a replaced admin key stops working within a minute.
MAX_AGE_SECONDS = 25

_last_read: dict[str, str] = {}


def read(arn: str, *, fresh: bool = False, max_age: int = MAX_AGE_SECONDS) -> str:
    """The secret's text. While Secrets Manager is unavailable, the last value that was read is used."""
    from aws_lambda_powertools.utilities.parameters import GetParameterError

    try:
        _last_read[arn] = str(_provider().get(arn, max_age=max_age, force_fetch=fresh))
    except GetParameterError as error:
        log_failure("Secret not read", error, secret=arn)
        if arn not in _last_read:
            raise UnavailableError("Secrets Manager is away or refused a secret; try again shortly") from error
        # Cache the old value, or every call would wait for the same failure.
        _provider().add_to_cache((arn, None, False), _last_read[arn], max_age)
    return _last_read[arn]


@cache
def _provider() -> "SecretsProvider":
    from aws_lambda_powertools.utilities.parameters import SecretsProvider

    # Without our client, the provider would start a second session, which reads all of botocore's data again.
    return SecretsProvider(boto3_client=aws.new_client("secretsmanager", attempts=2, connect_seconds=1, read_seconds=2))
