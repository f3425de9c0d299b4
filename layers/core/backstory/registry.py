"""The kinds of data, and the background work that follows from them."""

from backstory.corrections.kind import CorrectionKind
from backstory.documents.kind import DocumentKind
from backstory.erasure import background
from backstory.facts.kind import FactKind
from backstory.feed import publishing
from backstory.feed.kind import FeedKind
from backstory.history import stages
from backstory.index.kind import IndexKind
from backstory.jobs.worker import Task
from backstory.kinds.kind import Kind
from backstory.memories.results import ResultKind
from backstory.memories.turns import TurnKind
from backstory.portability import merge
from backstory.profile.kind import ProfileKind
from backstory.prompts.kind import PromptKind
from backstory.reprocessing.walk import WALK
from backstory.summaries.kind import HandoffKind, SummaryKind

# A kind may be derived from those before it. Stages and exports follow this order, and erasure goes backwards.
KINDS: list[Kind] = [
    TurnKind(),
    ResultKind(),
    CorrectionKind(),
    DocumentKind(),
    IndexKind(),
    FactKind(),
    SummaryKind(),
    HandoffKind(),
    ProfileKind(),
    PromptKind(),
    FeedKind(),
]


def tasks() -> list[Task]:
    return [
        *stages.tasks_of([stage for kind in KINDS for stage in kind.stages]),
        *(task for kind in KINDS for task in kind.tasks),
        background.task(KINDS),
        merge.task(KINDS),
        WALK,
        *publishing.tasks(),
    ]
