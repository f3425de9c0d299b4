"""Loading what a function needs while Lambda initialises it, which is also when SnapStart takes its snapshot.

Every instance starts from that one snapshot, so nothing here may connect, read a secret or fetch credentials.
"""

import gc
import importlib
import random
from collections.abc import Callable
from functools import cache

from backstory.base import aws, settings


def preload(module: str, *loaders: Callable[[], object]) -> None:
    """Does nothing unless `module` is Lambda's handler. The local stack and `openapi` import every handler."""
    if settings.lambda_handler() == f"{module}.handler":
        _load_shared()
        for load in loaders:
            load()
        # What is loaded by now stays, so no call need wait while the collector looks through it.
        gc.freeze()
        gc.set_threshold(100_000)


@cache
def _load_shared() -> None:
    importlib.import_module("aws_lambda_powertools.utilities.parameters")
    aws.load_descriptions("sqs", "secretsmanager", *(["rds"] if settings.database_iam_user() else []))
    if settings.takes_snapshot():
        # Lambda's runtime has this module. Keys and ids come from the kernel's generator, which Lambda reseeds.
        importlib.import_module("snapshot_restore_py").register_after_restore(random.seed)
