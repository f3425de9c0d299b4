"""What the requests and responses of `export` and `restore` are made of."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Annotated

from pydantic import BaseModel, Field, GetPydanticSchema

from backstory.base.fields import ActorRequest
from backstory.base.paging import PageRequest
from backstory.kinds.exporting import Section
from backstory.kinds.kind import Kind
from backstory.portability import history_export


def sections_of(kinds: Sequence[Kind]) -> list[Section]:
    """Every section of an export, parents first."""
    return [*history_export.sections(kinds), *(section for kind in kinds for section in kind.sections)]


def any_record_of(kinds: Sequence[Kind]) -> GetPydanticSchema:
    """An annotation for a field that holds a record of any of these kinds, or of history."""
    union = reduce(operator.or_, (model for section in sections_of(kinds) for model in section.restorers))
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(Annotated[union, Field(discriminator="type")]))


class ExportRequest(PageRequest, ActorRequest):
    pass


class RestoreResponse(BaseModel):
    restored: int
    skipped: int = Field(description="Records that were here already, or that this namespace has erased.")
