from typing import Annotated

from pydantic import Field

from backstory.base.fields import NamespaceRequest, at_most
from backstory.base.scope import Access, NamespaceScope
from backstory.kinds.records import MAX_RECORDS, Record
from backstory.portability.models import RestoreResponse, any_record_of
from backstory.portability.restore import restore
from backstory.registry import KINDS
from backstory.web.operation import operation


class RestoreRequest(NamespaceRequest):
    records: Annotated[
        list[Annotated[Record, any_record_of(KINDS)]], Field(max_length=MAX_RECORDS), at_most(MAX_RECORDS, "records")
    ] = Field(description="From `export`, in its order.")


@operation("restore", needs=Access.ADMIN)
def handler(request: RestoreRequest, scope: NamespaceScope) -> RestoreResponse:
    """Take exported records into a namespace, and queue them to be embedded with its model.

    It overwrites nothing, and skips what the namespace has erased, so a call can be repeated.
    """
    return restore(scope, request.records, KINDS)
