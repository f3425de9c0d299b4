"""Who signs in to the database: a user with a token from IAM, one with a secret's password, or the one in the URL."""

from psycopg.conninfo import conninfo_to_dict

from backstory.base import aws, settings


def application(*, fresh: bool = False) -> dict[str, str]:
    """The functions' login. `fresh` reads the secret again, in case it has been rotated."""
    if user := settings.database_iam_user():
        return _with_token(user)
    return settings.database_login(fresh=fresh)


def owner() -> dict[str, str]:
    if user := settings.database_iam_owner():
        return _with_token(user)
    return settings.database_owner_login()


def _with_token(user: str) -> dict[str, str]:
    """A token lasts 15 minutes and is signed without a call to AWS, so each connection gets its own."""
    address = conninfo_to_dict(settings.database_url())
    token = aws.client("rds").generate_db_auth_token(address["host"], address["port"], user)
    return {"user": user, "password": token}
