"""What became of the files' records."""

from collections import Counter
from dataclasses import dataclass, field

from backstory_client.importing.entries import Problem

ERASED = "turns that were erased since an earlier import"


@dataclass
class ImportReport:
    imported: int = 0
    already_there: int = 0
    refused: int = 0
    undated: int = 0
    """How many turns had no time, and were given the present one."""
    left_out: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    """The first hundred problems. `on_problem` is told of all."""
    last_events: dict[tuple[str | None, int], str] = field(default_factory=dict, repr=False)
    """Each actor's last event in each thousand turns. Events are processed in order, so only these need waiting for."""
