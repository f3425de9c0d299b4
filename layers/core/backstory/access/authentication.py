"""From an Authorization header to a caller: in the authorizer, and then in the function behind it."""

import hashlib
import hmac
import importlib
import json
from typing import Any

import psycopg

from backstory.access import token_callers
from backstory.base import settings
from backstory.base.errors import BadCredentialError, UnauthorizedError, UnavailableError
from backstory.base.observability import log_failure
from backstory.base.scope import ADMIN, Access, Caller
from backstory.db.connection import connection

_LIVE_KEY = """
SELECT k.id, k.role, k.actor_id, k.may_include, k.may_search_actors, n.name AS namespace, k.namespace_key
FROM backstory.api_keys k
JOIN backstory.namespaces n ON n.key = k.namespace_key
WHERE k.secret_hash = %s AND n.name IS NOT NULL
  AND k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > now())
"""


def hash_secret(secret: str) -> bytes:
    # Keys are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode("utf-8", "surrogatepass")).digest()


def authorize(event: dict[str, Any]) -> dict[str, Any]:
    """The authorizer's verdict. The gateway caches it across routes, so it says who calls, not what they may do."""
    verdict = _judge(_bearer(event))
    if not verdict["isAuthorized"] and event.get("routeKey", "").endswith(" /mcp"):
        # The gateway would answer 403, where MCP asks for 401. The function is left to refuse.
        return {"isAuthorized": True, "context": {"access": "REFUSED"}}
    return verdict


def caller_of(event: dict[str, Any], namespace: object = None) -> Caller:
    """The request's caller. `namespace` is the one that the request names, since a JWT may open several."""
    verdict = (event["requestContext"].get("authorizer") or {}).get("lambda")
    if not verdict:
        raise UnauthorizedError("Authorization: send 'Bearer <key>'")
    if verdict["access"] == "TOKEN":
        return token_callers.caller_with(json.loads(verdict["issuers"]), json.loads(verdict["claims"]), namespace)
    if verdict["access"] == "UNAVAILABLE":
        raise UnavailableError("Authorization: the token cannot be checked against its issuer now; try again shortly")
    if verdict["access"] == "REFUSED":
        raise BadCredentialError("Authorization: this key or token is not valid")
    if verdict["access"] != "UNCHECKED":
        return Caller(
            key_id=verdict["key_id"],
            access=Access[verdict["access"]],
            namespace=verdict.get("namespace") or None,
            actor_id=verdict.get("actor_id") or None,
            namespace_key=int(verdict.get("namespace_key") or 0) or None,
            may_include=frozenset(json.loads(verdict.get("may_include") or "[]")),
            may_search_actors=verdict.get("may_search_actors") == "true",
        )
    if caller := _look_up(_bearer(event)):
        return caller
    raise BadCredentialError("Authorization: this key is unknown, expired or revoked")


def load_jwt_libraries() -> None:
    """A stack with no issuers does not wait for the cryptography to load."""
    if settings.issuers_json() != "{}":
        importlib.import_module("backstory.access.jwt_verification")


def _bearer(event: dict[str, Any]) -> str:
    header: str = event["headers"].get("authorization", "")
    scheme, _, secret = header.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def _judge(secret: str) -> dict[str, Any]:
    if not secret:
        return {"isAuthorized": False}
    if hmac.compare_digest(hash_secret(secret), hash_secret(settings.admin_key())):
        return _admit(ADMIN)
    if secret.count(".") == 2:
        return _judge_token(secret)
    try:
        connection(wait_for_waking=False)
        caller = _look_up(secret)
    except psycopg.OperationalError as error:
        # An authorizer cannot answer 503. The function can, so it is left to look the key up itself.
        log_failure("Key lookup deferred", error)
        return {"isAuthorized": True, "context": {"access": "UNCHECKED"}}
    return _admit(caller) if caller else {"isAuthorized": False}


def _judge_token(token: str) -> dict[str, Any]:
    # Only the authorizer carries these libraries.
    from backstory.access.jwt_verification import IssuerAwayError, verify

    try:
        issuers, claims = verify(token)
    except (IssuerAwayError, UnavailableError) as error:
        log_failure("JWT not checked", error)
        return {"isAuthorized": True, "context": {"access": "UNAVAILABLE"}}
    if not issuers:
        return {"isAuthorized": False}
    context = {"access": "TOKEN", "issuers": json.dumps(issuers), "claims": json.dumps(claims)}
    return {"isAuthorized": True, "context": context}


def _look_up(secret: str) -> Caller | None:
    row = connection().execute(_LIVE_KEY, [hash_secret(secret)]).fetchone()
    if row is None:
        return None
    reach = (row["namespace"], row["actor_id"], row["namespace_key"], frozenset(row["may_include"]))
    return Caller(str(row["id"]), Access[row["role"].upper()], *reach, row["may_search_actors"])


def _admit(caller: Caller) -> dict[str, Any]:
    context = {
        "key_id": caller.key_id,
        "access": caller.access.name,
        "namespace": caller.namespace or "",
        "actor_id": caller.actor_id or "",
        "namespace_key": str(caller.namespace_key or ""),
        "may_include": json.dumps(sorted(caller.may_include)),
        "may_search_actors": json.dumps(caller.may_search_actors),
    }
    return {"isAuthorized": True, "context": context}
