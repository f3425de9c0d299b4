"""Facts as a kind of data. Their rows are memories."""

from backstory.facts import erasing, records
from backstory.facts.extraction import EXTRACT
from backstory.kinds.kind import Kind


class FactKind(Kind):
    name = erasing.SELECTED
    stages = (EXTRACT,)
    sections = (records.SECTION,)

    find_text = staticmethod(erasing.find_text)
    find_ids = staticmethod(erasing.find_ids)
    erase = staticmethod(erasing.erase)
