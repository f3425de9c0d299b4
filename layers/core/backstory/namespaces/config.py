"""A namespace's configuration, and how a request changes it."""

import re
from typing import Annotated, Any, Literal

import Stemmer
from pydantic import AfterValidator, Field

from backstory.base import parsing, settings
from backstory.base.errors import BadInputError
from backstory.base.fields import GrantedActors, Identifier, Request, text_within
from backstory.providers.errors import ProviderError
from backstory.providers.registry import BUILTIN, provider_of

_UNSTEMMED_LANGUAGES = ["none", "chinese", "japanese", "korean", "thai", "vietnamese"]
_OF_THE_ASSISTANT = re.compile(r"\b(?:assistant|(?:the|your|our) agent|tool)", re.IGNORECASE)
_HOSTED_MODEL = r"[A-Za-z0-9_.-]{1,64}/[!-~]{1,256}"


def _known_language(language: str) -> str:
    known = sorted([*Stemmer.algorithms(), *_UNSTEMMED_LANGUAGES])
    if language not in known:
        raise ValueError(f"must be one of {', '.join(known)}")
    return language


ChatModelName = Annotated[str, Field(pattern=f"^{_HOSTED_MODEL}$", description="`<provider>/<model>`")]


class ModelSpec(Request):
    embedding: str = Field(BUILTIN, pattern=f"^({BUILTIN}|{_HOSTED_MODEL})$")
    llm: ChatModelName | None = Field(None, description="Extracts facts and writes summaries. Null for none.")


class Extraction(Request):
    instructions: Annotated[str, text_within(4000)] | None = Field(None, description="Steers which facts are kept.")
    assistant: bool | None = Field(
        None,
        description="Also keep what the assistant did and learnt. True shows the model tools' results too. "
        "Left out, it is on without them if `instructions` speak of the assistant, the agent or a tool.",
    )

    @property
    def roles(self) -> tuple[str, ...]:
        """The roles whose messages can state a fact."""
        if self.assistant:
            return "user", "assistant", "tool"
        is_asked_for = self.assistant is None and _OF_THE_ASSISTANT.search(self.instructions or "")
        return ("user", "assistant") if is_asked_for else ("user",)


class Tools(Request):
    remember: bool | Annotated[list[Identifier], Field(max_length=256)] = Field(
        True, description="Whether tools' results become memories, or the names of the tools whose results do."
    )


class Retention(Request):
    days: int | None = Field(None, ge=1, le=36500, description="Erase messages this long after they were added.")


class Limits(Request):
    tokens_per_day: int | None = Field(
        None,
        ge=1,
        le=10**15,
        description="Past this many tokens of hosted models, their work waits for the next UTC day.",
    )


class Auth(Request):
    """Lets callers in with a JWT, each bound to one actor."""

    issuer: Identifier = Field(description="Its name in the operator's `BACKSTORY_ISSUERS`.")
    role: Literal["read", "write"]
    actor_claim: Identifier = Field("sub", description="The claim that holds the caller's `actor_id`.")
    claims: dict[Identifier, Identifier | int | bool] | None = Field(
        None,
        max_length=16,
        description="Values that a token must carry. Without any, every user of the issuer is let in. "
        "Required where namespaces share an issuer, if only as `{}`.",
    )
    may_include: GrantedActors | None = Field(None, description="Actors that every such caller may name in `include`.")
    include_claim: Identifier | None = Field(None, description="A claim that lists more of them.")


class Config(Request):
    model_spec: ModelSpec = Field(default_factory=lambda: ModelSpec.model_validate({}))
    extraction: Extraction | None = None
    language: Annotated[str, AfterValidator(_known_language)] = Field("english", description="For keyword stemming.")
    standing: Literal["statements", "facts", "off"] = Field(
        "statements", description="What the standing picture is made from. `statements` also takes facts."
    )
    tools: Tools | None = Field(
        None,
        description="Null in a namespace of an earlier release. Results are then remembered, "
        "but not sent to a hosted embedding model.",
    )
    retention: Retention | None = None
    limits: Limits | None = None
    auth: Auth | None = None

    def remembers(self, tool_name: str) -> bool:
        wanted = self.tools.remember if self.tools else True
        return tool_name in wanted if isinstance(wanted, list) else wanted


_PARTS: dict[str, type[Request]] = {
    "model_spec": ModelSpec,
    "extraction": Extraction,
    "tools": Tools,
    "retention": Retention,
    "limits": Limits,
    "auth": Auth,
}


def read_stored(stored: dict[str, Any]) -> Config:
    """Read a stored config without validation, since a newer release may have written what this one would refuse."""
    known = {name: stored[name] for name in Config.model_fields if name in stored}
    for name, model in _PARTS.items():
        if known.get(name) is not None:
            known[name] = model.model_construct(**known[name])
    return Config.model_construct(**known)


def operator_defaults() -> dict[str, Any]:
    spec = {"embedding": settings.default_embedding(), "llm": settings.default_llm()}
    return parsing.validate(Config, {"model_spec": spec, "tools": {}}).model_dump()


def merged(stored: dict[str, Any], changes: Config | None) -> dict[str, Any]:
    """Apply `changes` to a stored config. Fields that it leaves out stay, even unknown ones. Null clears one."""
    result = dict(stored)
    for name, value in (changes.model_dump(exclude_unset=True) if changes else {}).items():
        result[name] = (result.get(name) or {}) | value if isinstance(value, dict) else value
    return result


def check_providers(spec: ModelSpec, unchanged_from: ModelSpec | None = None) -> None:
    for field, model_name in spec:
        if model_name not in (None, BUILTIN, getattr(unchanged_from, field, None)):
            try:
                provider_of(model_name)
            except ProviderError as error:
                raise BadInputError(f"config.model_spec.{field}: {error}") from None
