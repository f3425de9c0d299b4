"""Leaves the run's stack too little time for many deletions and merges, as if its actors were very large.

It also gives the gateway the run's own time limit for a call, and spares the model from labelling the same two
sentences over and over.

Python imports this at startup, because the run puts this folder on the stack's PYTHONPATH.
"""

import os
import sys
from itertools import cycle
from unittest.mock import patch

_SLICE_SECONDS = 0.01
_MERGED_ROWS = 10


class _SecondsInTurn:
    """Stands for a number of seconds, and gives each deadline that is made from it the next of these."""

    def __init__(self, *seconds):
        self._seconds = cycle(seconds)

    def __radd__(self, now):
        return now + next(self._seconds)


def _once_for_each_shape(label):
    """The run's sentences differ only in one made-up word, so those of one length and opening share their labels."""
    known = {}

    def remembering(tokens):
        if (shape := (len(tokens), *tokens[:2])) not in known:
            known[shape] = label(tokens)
        return known[shape]

    return remembering


def _shorten():
    from backstory.erasure import background, delete, selection
    from backstory.kinds import merging
    from backstory.portability import merge
    from backstory.providers import builtin
    from backstory_local import gateway

    within_batch = selection.within_batch
    for module, name, value in [
        # A third of the deletions stop after one batch, and another third before they clear what no caller sees.
        (delete, "TAKING_SECONDS", _SecondsInTurn(0, delete.TAKING_SECONDS, delete.TAKING_SECONDS)),
        (delete, "CLEARING_SECONDS", _SecondsInTurn(0, delete.CLEARING_SECONDS)),
        (merge, "EAGER_SECONDS", _SecondsInTurn(0, 0, merge.EAGER_SECONDS)),
        # The jobs take many transactions, so that faults fall between them.
        (background, "_SLICE_SECONDS", _SLICE_SECONDS),
        (merge, "SLICE_SECONDS", _SLICE_SECONDS),
        (merging, "_BATCH_ROWS", _MERGED_ROWS),
        # Half of what is left makes a few batches for an actor of any size.
        (selection, "within_batch", lambda events: within_batch(events[: len(events) // 2 + 1])),
        (builtin, "label", _once_for_each_shape(builtin.label)),
        (gateway, "TIMEOUT_SECONDS", int(os.environ["FAULT_RUN_CALL_SECONDS"])),
    ]:
        # Unlike an assignment, this fails on a name that the product no longer has.
        patch.object(module, name, value).start()


if {"backstory_local.api", "backstory_local.worker"} & set(sys.orig_argv):
    _shorten()
