"""Keeps a forgotten `claims` from opening one tenant's namespace to the users of another."""

from backstory.base.errors import BadInputError
from backstory.db.connection import Connection
from backstory.namespaces import issuers
from backstory.namespaces.config import Config

# Without this lock, two concurrent changes would each miss the other.
_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(hashtextextended('backstory.auth', 0))"
_ACCEPTING = """
SELECT name, jsonb_typeof(auth -> 'claims') IS DISTINCT FROM 'object' AS lacks_claims FROM backstory.namespaces
WHERE name IS NOT NULL AND auth ->> 'issuer' = ANY(%s)
ORDER BY lacks_claims DESC, name
LIMIT 2
"""


def check_auth(conn: Connection, changes: Config | None) -> None:
    """Refuse an `auth` that lets another namespace's users in. Call this in the transaction that stored the changes."""
    if not (changes and changes.auth):
        return
    named = issuers.named()
    if not (chosen := named.get(changes.auth.issuer)):
        raise BadInputError("config.auth.issuer: is not configured; the operator must add it to BACKSTORY_ISSUERS")
    conn.execute(_ONE_AT_A_TIME)
    alike = [name for name, issuer in named.items() if issuer.shares_tokens_with(chosen)]
    found = conn.execute(_ACCEPTING, [alike]).fetchall()
    if len(found) > 1 and found[0]["lacks_claims"]:
        exposed, other = (row["name"] for row in found)
        raise BadInputError(
            f"config.auth.claims: '{exposed}' has none and shares an issuer with '{other}', whose users could open it; "
            f"give '{exposed}' claims that only its own users carry, or {{}} to let everyone in"
        )
