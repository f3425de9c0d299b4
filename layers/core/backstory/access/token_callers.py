"""From a verified JWT to a caller. It is worked out for each request, so no cached verdict names a namespace."""

import time
from typing import Any

from psycopg.types.json import Json

from backstory.base.errors import BadCredentialError, BadInputError, ForbiddenError
from backstory.base.fields import is_identifier
from backstory.base.scope import Access, Caller
from backstory.db.connection import connection

# The namespaces that accept a token. A claim that is a list has to hold the wanted value.
_OPENED = """
SELECT key, name, config FROM backstory.namespaces
WHERE {which} AND auth ->> 'issuer' = ANY(%(issuers)s)
  AND NOT EXISTS (SELECT FROM jsonb_each(coalesce(nullif(auth -> 'claims', 'null'), '{{}}')) AS wanted
                  WHERE ((SELECT backstory.comparable(%(claims)s)) -> wanted.key @> wanted.value) IS NOT TRUE)
LIMIT 2
"""


def caller_with(issuers: list[str], claims: dict[str, Any], namespace: object) -> Caller:
    """The caller for a verified token. `namespace` is the one that the request names, if any."""
    if float(claims["exp"]) <= time.time():
        raise BadCredentialError("Authorization: this token has expired")
    if namespace is not None and not is_identifier(namespace):
        raise BadInputError("namespace: must be a namespace's name")
    query = _OPENED.format(which="name IS NOT NULL" if namespace is None else "name = %(name)s")
    opened = connection().execute(query, {"name": namespace, "issuers": issuers, "claims": Json(claims)}).fetchall()
    if not opened:
        refuser = "Authorization: no namespace accepts" if namespace is None else "namespace: does not accept"
        raise ForbiddenError(f"{refuser} this token's issuer and claims")
    if len(opened) > 1:
        raise BadInputError("namespace: is required, because this token opens more than one")

    (row,) = opened
    auth = row["config"]["auth"]
    actor_claim, shared = auth.get("actor_claim", "sub"), auth.get("may_include") or []
    actor_id = claims.get(actor_claim)
    actor_id = str(actor_id) if type(actor_id) is int else actor_id
    if not is_identifier(actor_id):
        raise ForbiddenError(f"Authorization: this token has no actor's id in its claim '{actor_claim}'")
    # Where users choose their own names, one could otherwise become a shared actor, and write what all the others read.
    if actor_id in shared:
        raise ForbiddenError("Authorization: a token cannot be an actor that is in the namespace's may_include")
    listed = claims.get(auth.get("include_claim"))
    granted = [*shared, *filter(is_identifier, listed if isinstance(listed, list) else [listed])]
    access = Access.WRITE if auth["role"] == "write" else Access.READ
    return Caller(f"jwt:{auth['issuer']}", access, row["name"], actor_id, row["key"], frozenset(granted))
