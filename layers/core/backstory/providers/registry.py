"""The providers that the operator has named. No request can supply a URL or a credential."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from backstory.base import settings
from backstory.providers.errors import (
    TOO_LONG,
    CredentialError,
    InputTooLongError,
    ProviderError,
    TimedOutError,
    UnusableReplyError,
    error_for_status,
)

if TYPE_CHECKING:
    from openai import OpenAI

BUILTIN = "builtin"
_OPENAI_URL = "https://api.openai.com/v1"
# Google answers a bad key with 400.
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key expired|valid API key")


class Provider(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    # Null stands for Bedrock, called with the function's role.
    base_url: str | None
    api_key: str | None = None
    # Sent unchanged with every call. They are the operator's, since no optional parameter is accepted by all servers.
    chat_params: dict[str, Any] = {}
    embedding_params: dict[str, Any] = {}
    # The time for one extraction call, which has to fit into one invocation of the processor.
    extraction_seconds: float = Field(default=60, gt=0, le=120)


_NAMED_PROVIDERS = TypeAdapter(dict[str, Provider], config=ConfigDict(hide_input_in_errors=True))


def providers() -> dict[str, Provider]:
    named = _NAMED_PROVIDERS.validate_json(settings.providers_json())
    key, url = settings.openai_api_key(), settings.openai_base_url()
    if key or url:
        named.setdefault("openai", Provider(base_url=url or _OPENAI_URL, api_key=key))
    if settings.bedrock_models():
        named.setdefault("bedrock", Provider(base_url=None))
    return named


def provider_of(model_name: str) -> tuple[Provider, str]:
    """The provider of `<provider>/<model>`, and the model's name there."""
    name, _, model = model_name.partition("/")
    known = providers()
    by_role = known[name].base_url is None if name in known else name == "bedrock"
    if by_role and model not in settings.bedrock_models():
        cure = "add it to the stack's BedrockModels, or name a provider with a key in BACKSTORY_PROVIDERS"
        raise ProviderError(f"this Bedrock model is not configured; the operator must {cure}", retryable=False)
    if name not in known:
        cure = "set OPENAI_API_KEY" if name == "openai" else "add it to BACKSTORY_PROVIDERS"
        raise ProviderError(f"the provider '{name}' is not configured; the operator must {cure}", retryable=False)
    return known[name], model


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
        if status == 413 or (status == 400 and TOO_LONG.search(error.response.text)):
            raise InputTooLongError from None
        if status == 400 and _BAD_KEY.search(error.response.text):
            raise CredentialError("the provider answered HTTP 400: it rejected the API key") from None
        raise error_for_status(status, error.response.headers, (error.code or error.type, error.param)) from None
    except (openai.APIResponseValidationError, ValueError, RecursionError):
        raise UnusableReplyError("the provider's answer was not in OpenAI's format") from None


def new_client(base_url: str, api_key: str | None) -> "OpenAI":
    from openai import OpenAI

    # Given no key, the SDK would send OPENAI_API_KEY to this provider. Retries are the processor's job.
    return OpenAI(base_url=base_url, api_key=api_key or "none", max_retries=0)


kept_client = lru_cache(maxsize=16)(new_client)
