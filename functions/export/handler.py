from typing import Annotated

from pydantic import Field

from backstory.base.paging import Page
from backstory.base.scope import Access, NamespaceScope
from backstory.kinds.records import Record
from backstory.portability.export import export
from backstory.portability.models import ExportRequest, any_record_of
from backstory.registry import KINDS
from backstory.web.operation import operation


class ExportPage(Page):
    records: list[Annotated[Record, any_record_of(KINDS)]] = Field(
        description="Parents first. A page before the last can be short, or empty."
    )


@operation("export", needs=Access.WRITE)
def handler(request: ExportRequest, scope: NamespaceScope) -> ExportPage:
    """Read everything that is held about an actor or, with the admin key, in a namespace.

    Each page is small enough for one `restore`.
    """
    records, cursor = export(scope, request, KINDS)
    return ExportPage.model_construct(records=records, next_cursor=cursor)
