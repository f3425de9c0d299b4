"""Brings existing history in: from chat apps' exports, frameworks' dumps and mem0."""

from backstory_client.importing.entries import Problem
from backstory_client.importing.importer import import_file
from backstory_client.importing.report import ImportReport
from backstory_client.importing.waiting import wait_until_searchable

__all__ = ["ImportReport", "Problem", "import_file", "wait_until_searchable"]
