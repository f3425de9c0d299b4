"""The sample events of infra/events, in an order in which each finds its data."""

from backstory_local.template import load_template

FIRST = ["migrate", "init", "add", "put_document", "ingest", "processor"]
LAST = ["session_pop", "session_rewind", "delete", "session_clear", "session_delete", "delete_namespace"]
ORDER = [*FIRST, *(name for name in load_template().functions if name not in FIRST + LAST), *LAST]

# These name an id or a reply, which no sample can know.
NOT_FOUND = {"get_prompt", "revoke_key", "update_memory"}


def succeeded(name, result):
    match name:
        case "authorizer":
            return result["isAuthorized"]
        case "migrate":
            return result["Status"] == "SUCCESS"
        case "ingest":
            return result == {"batchItemFailures": []}
        case "processor" | "sweeper" | "keep_active":
            return result is None
        case _:
            return result.get("statusCode") in ((404,) if name in NOT_FOUND else (200, 202))
