"""One package writes each table, and the manual says which."""

import re
from collections import defaultdict
from pathlib import Path

import backstory
from backstory.erasure import purge
from backstory.registry import KINDS
from tests.support import leftovers

CORE = Path(backstory.__file__).parent
WRITE = re.compile(r"(?:INSERT INTO|MERGE INTO|UPDATE|DELETE FROM|COPY)\s+backstory\.(\w+)")


def documented_owners():
    page = (CORE.parents[2] / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \|[^|]+\|([^|]+)\|$", page, re.MULTILINE)
    return {table: {package} for package, tables in rows for table in re.findall(r"`(\w+)`", tables)}


def test_each_table_is_written_only_by_its_documented_owner(admin):
    writers = defaultdict(set, {"installation": {"db"}})
    for path in CORE.rglob("*.py"):
        for table in WRITE.findall(path.read_text(encoding="utf-8")):
            writers[table].add(path.relative_to(CORE).parts[0])
    assert writers == documented_owners()
    assert writers.keys() == {table["name"] for table in leftovers.tables()}


def test_every_table_with_rows_of_actors_belongs_to_history_or_to_a_kind(admin):
    catalogued = {table["name"] for table in leftovers.tables("actor_key")}
    assert catalogued - {"deletion_jobs"} == {table.name for table in purge.tables_of(KINDS)}
