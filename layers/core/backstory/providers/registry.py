"""The OpenAI-compatible providers that the operator has named. No request can supply a URL or a credential."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from backstory.base import settings
from backstory.providers.errors import InputTooLongError, ProviderError, TimedOutError, UnusableReplyError

if TYPE_CHECKING:
    from openai import OpenAI

BUILTIN = "builtin"
_OPENAI_URL = "https://api.openai.com/v1"
# Servers share no error code for this.
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too long", re.IGNORECASE)


class Provider(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    base_url: str
    api_key: str | None = None
    # Sent with every call as they are, since no optional parameter is accepted by all servers.
    chat_params: dict[str, Any] = {}
    embedding_params: dict[str, Any] = {}
    # For one extraction call. It has to fit into one invocation of the processor.
    extraction_seconds: float = Field(default=60, gt=0, le=120)


_NAMED_PROVIDERS = TypeAdapter(dict[str, Provider], config=ConfigDict(hide_input_in_errors=True))


def providers() -> dict[str, Provider]:
    named = _NAMED_PROVIDERS.validate_json(settings.providers_json())
    key, url = settings.openai_api_key(), settings.openai_base_url()
    if key or url:
        named.setdefault("openai", Provider(base_url=url or _OPENAI_URL, api_key=key))
    return named


def provider_of(model_name: str) -> tuple[Provider, str]:
    """The provider of `<provider>/<model>`, and the model's name there."""
    name, _, model = model_name.partition("/")
    known = providers()
    if name not in known:
        cure = "set OPENAI_API_KEY" if name == "openai" else "add it to BACKSTORY_PROVIDERS"
        raise ProviderError(f"the provider '{name}' is not configured; the operator must {cure}", retryable=False)
    return known[name], model


def client_for(model_name: str, timeout: float) -> tuple["OpenAI", str]:
    provider, model = provider_of(model_name)
    return _kept_client(provider.base_url, provider.api_key).with_options(timeout=timeout), model


@contextmanager
def provider_errors() -> Iterator[None]:
    """Turn the SDK's errors into ours. Their messages are dropped, because providers quote the input in them."""
    import openai

    try:
        yield
    except (openai.APITimeoutError, TimeoutError):
        raise TimedOutError from None
    except openai.APIConnectionError:
        raise ProviderError("the provider could not be reached", retryable=True) from None
    except openai.APIStatusError as error:
        status = error.status_code
        if status == 413 or (status == 400 and _TOO_LONG.search(error.response.text)):
            raise InputTooLongError from None
        hint = {401: ": it rejected the API key", 403: ": it denied access", 404: ": it has no such model"}
        wait = error.response.headers.get("retry-after", "")
        raise ProviderError(
            f"the provider answered HTTP {status}{hint.get(status, '')}",
            retryable=status in (408, 409, 429) or status >= 500,
            retry_after=int(wait) if wait.isdecimal() else 0,
        ) from None
    except (openai.APIResponseValidationError, ValueError):
        raise UnusableReplyError("the provider's answer was not in OpenAI's format") from None


def new_client(base_url: str, api_key: str | None) -> "OpenAI":
    from openai import OpenAI

    # Given no key, the SDK would send OPENAI_API_KEY to this provider. Retries are the processor's job.
    return OpenAI(base_url=base_url, api_key=api_key or "none", max_retries=0)


_kept_client = lru_cache(maxsize=16)(new_client)
