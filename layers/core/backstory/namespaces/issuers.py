"""The issuers of JWTs that the operator has named. No request can supply a URL."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, RootModel, ValidationError, model_validator

from backstory.base import settings
from backstory.base.errors import UnavailableError

_Text = Annotated[str, Field(min_length=1)]


class Issuer(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    issuer: _Text
    audience: _Text | Annotated[list[_Text], Field(min_length=1)]
    jwks_url: str | None = None

    @property
    def audiences(self) -> list[str]:
        return [self.audience] if isinstance(self.audience, str) else self.audience

    @property
    def keys_url(self) -> str:
        return self.jwks_url or f"{self.issuer.rstrip('/')}/.well-known/jwks.json"

    def shares_tokens_with(self, other: "Issuer") -> bool:
        return self.issuer == other.issuer and not set(self.audiences).isdisjoint(other.audiences)

    @model_validator(mode="after")
    def _keys_come_safely(self) -> Self:
        url = urlsplit(self.keys_url)
        is_local = url.scheme == "http" and url.hostname in ("127.0.0.1", "::1", "localhost")
        if not (is_local or (url.scheme == "https" and url.hostname)):
            raise ValueError("jwks_url, or else issuer, must be an https URL")
        return self


class _Named(RootModel[dict[str, Issuer]]):
    model_config = ConfigDict(defer_build=True)


def named() -> dict[str, Issuer]:
    try:
        return _Named.model_validate_json(settings.issuers_json()).root
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, found['loc']))} {found['msg']}".strip() for found in error.errors())
        raise UnavailableError(f"BACKSTORY_ISSUERS is not valid: {'; '.join(problems)}") from None
