"""Randomness that a test meets in the same way in every run, whichever tests ran before it."""

import os
import random
from functools import cache

_seeded = cache(random.Random)


def chance():
    """The running test's own generator, seeded with its name."""
    return _seeded(os.environ["PYTEST_CURRENT_TEST"])
