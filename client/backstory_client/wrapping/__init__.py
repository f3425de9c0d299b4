"""Gives memory to a vendor's own client."""

from typing import Any, Literal, TypeVar, Unpack

from backstory_client.adapters.settings import Options, Settings
from backstory_client.client import AnyClient, Client
from backstory_client.errors import ConfigurationError
from backstory_client.wrapping.clients import wrap_bedrock, wrap_sdk
from backstory_client.wrapping.conversation import Conversation

Vendor = TypeVar("Vendor")


def wrap(
    client: Vendor,
    *,
    session_id: str,
    actor_id: str | None = None,
    memory: AnyClient | None = None,
    history: Literal["app", "stored"] | None = None,
    **options: Unpack[Options],
) -> Vendor:
    """A copy of an openai, anthropic or bedrock-runtime client, which adds memory to prompts and records the turns.

    `memory` is the Backstory client, `Client()` by default. `history` says whether the application sends the whole
    conversation or only the new turn. Without it, messages that hold an earlier reply count as the whole.
    """
    if history not in (None, "app", "stored"):
        raise ConfigurationError('history must be "app" or "stored".')
    names = {f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(client).__mro__}
    wrappers: dict[str, Any] = {
        "openai.BaseClient": wrap_sdk,
        "anthropic.BaseClient": wrap_sdk,
        "botocore.BedrockRuntime": wrap_bedrock,
    }
    if not (known := names & wrappers.keys()):
        raise ConfigurationError(
            f"wrap takes a client of openai, anthropic or boto3's bedrock-runtime, and not {type(client).__name__}."
        )
    scope = {"actor_id": actor_id, "session_id": session_id}
    wrapped: Vendor = wrappers[known.pop()](
        client, Conversation(memory or Client(), scope, Settings(**options), history)
    )
    return wrapped
