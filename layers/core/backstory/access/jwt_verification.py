"""Checks a JWT's signature, issuer, audience and times. Only the authorizer carries the libraries for this."""

import json
import time
from functools import lru_cache
from typing import Any

import jwt

from backstory.base.observability import log_failure, logger
from backstory.namespaces import issuers
from backstory.namespaces.issuers import Issuer

# Only public-key algorithms are allowed. With a shared secret, whoever can read the issuer's keys could also sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_TIMES = ("exp", "nbf", "iat")
_KEYS_KEPT_SECONDS = 300
_FETCH_SECONDS = 3
# Anyone can send a token with an unknown key id, so fetches are spaced out, whether they work or not.
SECONDS_BETWEEN_FETCHES = 5
# Allows for an issuer whose clock is ahead. `token_callers` checks expiry again, with no allowance.
_CLOCK_SKEW_SECONDS = 30


class IssuerAwayError(Exception):
    pass


class _Keys(jwt.PyJWKClient):
    _failed_at = -float("inf")

    def fetch_data(self) -> Any:
        if time.monotonic() - self._failed_at < self.cooldown_duration:
            raise IssuerAwayError
        try:
            return super().fetch_data()
        except (jwt.PyJWTError, OSError, ValueError) as error:
            log_failure("Issuer's keys not fetched", error, url=self.uri)
            self._failed_at = time.monotonic()
            raise IssuerAwayError from None


@lru_cache(maxsize=64)
def keys_at(url: str) -> _Keys:
    return _Keys(url, lifespan=_KEYS_KEPT_SECONDS, timeout=_FETCH_SECONDS, cooldown_duration=SECONDS_BETWEEN_FETCHES)


def verify(token: str) -> tuple[list[str], dict[str, Any]]:
    """The names of the issuers under which the token is valid, if any, and its claims."""
    try:
        claims = jwt.decode(token, options={"verify_signature": False})
        # Python reads NaN, infinities and numbers of any size, which neither JSON nor a clock allows.
        json.dumps([claims, [float(claims.get(name, 0)) for name in _TIMES]], allow_nan=False)
    except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
        logger.info("JWT refused", reason=type(error).__name__)
        return [], {}
    claimed = {name: issuer for name, issuer in issuers.named().items() if issuer.issuer == claims.get("iss")}
    if not claimed:
        logger.info("JWT refused", reason="UnknownIssuer")
    return [name for name, issuer in claimed.items() if _is_valid(token, claims, issuer)], claims


def _is_valid(token: str, unverified: dict[str, Any], issuer: Issuer) -> bool:
    # In place of an audience, Cognito's access tokens name their app client, and Clerk's the origin that asked.
    names_client = "aud" not in unverified and unverified.get("client_id", unverified.get("azp")) in issuer.audiences
    try:
        jwt.decode(
            token,
            keys_at(issuer.keys_url).get_signing_key_from_jwt(token),
            _ALGORITHMS,
            {"require": ["exp"]},
            issuer=issuer.issuer,
            audience=None if names_client else issuer.audiences,
            leeway=_CLOCK_SKEW_SECONDS,
        )
    except jwt.PyJWTError as error:
        logger.info("JWT refused", reason=type(error).__name__)
        return False
    return True
