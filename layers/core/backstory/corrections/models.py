"""The request of `update_memory`."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from backstory.base.fields import ActorRequest, Id, not_blank, text_within
from backstory.base.paging import BigInt

MAX_CHARS = 4000
Wording = Annotated[str, text_within(MAX_CHARS), AfterValidator(not_blank)]


class UpdateMemoryRequest(ActorRequest):
    id: Id = Field(description="A turn's or a fact's id, which stays the same.")
    quote: Wording | None = Field(
        None, description="The words to change, whatever their case and punctuation. By default, the whole memory."
    )
    content: Wording | None = Field(None, description="The right wording.")
    retract: Literal[True] | None = Field(None, description="Take it out, with nothing in its place.")
    standing: bool | None = Field(None, description="Put it in the standing picture, or take it out of that alone.")
    keep_rest: bool = Field(
        False, description="With `content` and no `quote`: change only the words of a turn that `content` resembles."
    )
    if_version: BigInt | None = Field(None, description="Refuse with 409 unless the memory is at this `version`.")

    @model_validator(mode="after")
    def _one_change(self) -> Self:
        is_kept = self.content is not None or self.standing is not None
        if is_kept == bool(self.retract):
            raise ValueError("pass either retract: true, or content and/or standing")
        return self
