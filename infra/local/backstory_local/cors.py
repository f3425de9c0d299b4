"""CORS as the HTTP API does it: the gateway answers preflights, and adds its headers to every answer."""

import os
import re
from collections.abc import Mapping

from backstory_local.errors import StartupError
from backstory_local.template import load_template


def origins() -> list[str]:
    return [origin.strip() for origin in os.environ.get("BACKSTORY_CORS_ORIGINS", "").split(",") if origin.strip()]


def check_origins() -> None:
    for origin in origins():
        if not re.fullmatch(load_template().cors_origins_pattern, origin):
            example = "https://app.example.com, in lower case and without a path"
            raise StartupError(f"BACKSTORY_CORS_ORIGINS holds {origin!r}. An origin is like {example}.")


def is_preflight(method: str, headers: Mapping[str, str]) -> bool:
    return method == "OPTIONS" and "access-control-request-method" in headers and bool(origins())


def headers_for(method: str, headers: Mapping[str, str]) -> dict[str, str]:
    origin, rules = headers.get("origin"), load_template().cors
    if origin is None or not {origin, "*"} & set(origins()):
        return {}
    allowed = {"access-control-allow-origin": "*" if "*" in origins() else origin, "vary": "origin"}
    if not is_preflight(method, headers):
        return allowed | {"access-control-expose-headers": ",".join(rules["ExposeHeaders"])}
    return allowed | {
        "access-control-allow-methods": ",".join(rules["AllowMethods"]),
        "access-control-allow-headers": ",".join(rules["AllowHeaders"]),
        "access-control-max-age": str(rules["MaxAge"]),
    }
