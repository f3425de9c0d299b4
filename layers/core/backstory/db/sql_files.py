"""Files of SQL statements, each after a line `-- name: ...`."""

from collections.abc import Iterator
from pathlib import Path


def named_statements(path: Path) -> Iterator[tuple[str, str]]:
    """Comments and indentation are dropped, since psycopg parses a statement of over 4,096 bytes at every call."""
    for part in path.read_text().split("-- name: ")[1:]:
        name, *lines = map(str.strip, part.splitlines())
        yield name, " ".join(line for line in lines if not line.startswith("--")).rstrip("; ")
