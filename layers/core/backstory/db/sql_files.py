"""Files of SQL statements, each after a line `-- name: ...`."""

from collections.abc import Iterator
from pathlib import Path


def named_statements(path: Path) -> Iterator[tuple[str, str]]:
    """Each statement's name, and its SQL on one line without comments, so that it can be a subquery."""
    for part in path.read_text().split("-- name: ")[1:]:
        name, *lines = map(str.strip, part.splitlines())
        yield name, " ".join(line for line in lines if not line.startswith("--")).rstrip("; ")
