"""The objects inside requests. Written by `make sdk`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, Required, TypedDict

from pydantic import BaseModel


class EventRecord(TypedDict, total=False):
    version: Required[Literal[1]]
    """Of the record format."""
    actor_id: Required[str]
    type: Required[Literal["event"]]
    id: Required[str]
    session_id: str | None
    agent_id: str | None
    idempotency_key: str | None
    metadata: Mapping[str, Any] | None
    erased: bool
    """True if only placeholders are left of its messages."""
    facts_pending: bool
    """True if its facts had yet to be extracted."""
    created_at: Required[datetime | str]


class HistoryOptions(TypedDict, total=False):
    mode: Literal["whole", "shared", "cautious", "tracked", "latest"]
    """What becomes of stored turns that `history` lacks. `whole` undoes them. `shared` does too, but only those that were in a history before. `cautious` undoes no question, and starts the session afresh instead. `tracked` keeps all but the `removed`. With `latest`, `history` is only the exchange in progress."""
    cursor: str | None
    """`history_cursor` of an earlier answer. `history` then holds only the turns after its own."""
    known: int | None
    """How many of the cursor's turns are unchanged. All, by default."""
    exact: bool
    """The cursor is also stale if another writer has added to the session since."""
    shows_trimmed: bool
    """With `tracked`: a prompt also shows the turns before the history."""
    more: bool
    """The history goes on in another call, so nothing after this part is undone."""
    removed: Sequence[str]
    """With `tracked`: the `tracking_id` of each turn taken back."""
    forks: bool
    """With `tracked`: also undo a branch that the history has left."""
    clear: bool
    """Start the session afresh from the history. Its old turns stay searchable."""
    agent_id: str | None
    """Stores the turns as this agent's. Unlike `agent_id` of `context`, it narrows no recall."""


class ImportPart(TypedDict, total=False):
    records: Required[Sequence[Mapping[str, Any] | BaseModel]]
    """Each has a `turn`, and may have its `id` in the file, an `agent_id` and `metadata`. `after_gap` says that a bad record came before it, `repeat` numbers equal turns, and `place_in_file` undoes a sort."""
    finds_session: bool
    """Without a `session_id`: continue a session that fits, or name one."""
    taken: Sequence[str]
    """Sessions of the file's other conversations."""
    more: bool
    """The conversation goes on in another call."""
    cursor: str | None
    """From the answer to the part before."""


class ProfileEntryRecord(TypedDict, total=False):
    version: Required[Literal[1]]
    """Of the record format."""
    actor_id: Required[str]
    type: Required[Literal["profile_entry"]]
    session_id: str | None
    key: Required[str]
    value: Required[Any]
    entry_version: int
    expires_at: datetime | str | None
    updated_at: Required[datetime | str]


class Selector(TypedDict, total=False):
    """Exactly one of these, except that `since` and `before` can go together."""

    ids: Sequence[str]
    """Memories: turns, facts or documents."""
    message_ids: Sequence[str]
    """Messages."""
    event_ids: Sequence[str]
    """Everything that these calls of `add` stored."""
    document_ids: Sequence[str]
    """Documents."""
    filter: Mapping[str, Any]
    """Metadata keys, each with a value or with operators: eq, ne, in, gt, gte, lt, lte."""
    since: datetime | str
    """Messages that occurred at or after this time."""
    before: datetime | str
    """Messages that occurred before this time."""
    contains: str
    """Whatever holds this text, in any case."""
    all: bool
    """Everything in scope, with its sessions, and the actor's own profile unless a session or agent is named."""


class SessionRecord(TypedDict, total=False):
    version: Required[Literal[1]]
    """Of the record format."""
    actor_id: Required[str]
    type: Required[Literal["session"]]
    session_id: Required[str]
    agent_id: str | None
    last_seq: int
    cleared_through_seq: int
    started_at: Required[datetime | str]
    updated_at: Required[datetime | str]
    closed_at: datetime | str | None


class SummaryRecord(TypedDict, total=False):
    version: Required[Literal[1]]
    """Of the record format."""
    actor_id: Required[str]
    session_id: Required[str]
    after_seq: Required[int]
    through_seq: Required[int]
    source_digest: Required[str]
    """Says which messages those were."""
    message_count: Required[int]
    created_at: Required[datetime | str]
    type: Required[Literal["summary"]]
    id: Required[str]
    content: Required[str]
    model: Required[str]
    budget_chars: Required[int]


class Auth(TypedDict, total=False):
    """Lets callers in with a JWT, each bound to one actor."""

    issuer: Required[str]
    """Its name in the operator's `BACKSTORY_ISSUERS`."""
    role: Required[Literal["read", "write"]]
    actor_claim: str
    """The claim that holds the caller's `actor_id`."""
    claims: Mapping[str, str | int | bool] | None
    """Values that a token must carry. Without any, every user of the issuer is let in. Required where namespaces share an issuer, if only as `{}`."""
    may_include: Sequence[str] | None
    """Actors that every such caller may name in `include`."""
    include_claim: str | None
    """A claim that lists more of them."""


class Extraction(TypedDict, total=False):
    instructions: str | None
    """Steers which facts are kept."""
    assistant: bool | None
    """Also keep what the assistant did and learnt. True shows the model tools' results too. Left out, it is on without them if `instructions` speak of the assistant, the agent or a tool."""


class HandoffTurn(TypedDict, total=False):
    message_id: Required[str]
    seq: Required[int]
    occurred_at: Required[datetime | str]
    erased: Required[bool]
    message: Required[Mapping[str, Any]]


class Limits(TypedDict, total=False):
    tokens_per_day: int | None
    """Past this many tokens of hosted models, their work waits for the next UTC day."""


class ModelSpec(TypedDict, total=False):
    embedding: str
    llm: str | None
    """Extracts facts and writes summaries. Null for none."""


class Retention(TypedDict, total=False):
    days: int | None
    """Erase messages this long after they were added."""


class Tools(TypedDict, total=False):
    remember: bool | Sequence[str]
    """Whether tools' results become memories, or the names of the tools whose results do."""


class Mark(TypedDict, total=False):
    quote: Required[str | None]
    """Null for the whole memory."""
    standing: Required[bool]
    """True if it was put in the standing picture, false if it was taken out."""


class Retraction(TypedDict, total=False):
    said: Required[str]
    kept: Required[str]
    """Its words that still stand."""
    at: Required[datetime | str]


class Config(TypedDict, total=False):
    model_spec: ModelSpec
    extraction: Extraction | None
    language: str
    """For keyword stemming."""
    standing: Literal["statements", "facts", "off"]
    """What the standing picture is made from. `statements` also takes facts."""
    tools: Tools | None
    """Null in a namespace of an earlier release. Results are then remembered, but not sent to a hosted embedding model."""
    retention: Retention | None
    limits: Limits | None
    auth: Auth | None


class HandoffRecord(TypedDict, total=False):
    version: Required[Literal[1]]
    """Of the record format."""
    actor_id: Required[str]
    session_id: Required[str]
    after_seq: Required[int]
    through_seq: Required[int]
    source_digest: Required[str]
    """Says which messages those were."""
    message_count: Required[int]
    created_at: Required[datetime | str]
    type: Required[Literal["handoff"]]
    notes: str | None
    summary: str | None
    last_turns: Required[Sequence[HandoffTurn | BaseModel]]


class Correction(TypedDict, total=False):
    version: int
    content: str | None
    """A turn's text as it stands now, if that has changed."""
    retracted_at: datetime | str | None
    """Set while nothing of a turn is left."""
    answers_erased: bool
    """True for a reply to an erased turn."""
    marks: Sequence[Mark | BaseModel]
    claims: Sequence[Retraction | BaseModel]
    """Retracted statements, by which later echoes are known."""


class FactRecord(TypedDict, total=False):
    version: Required[Literal[1]]
    """Of the record format."""
    actor_id: Required[str]
    type: Required[Literal["fact"]]
    id: Required[str]
    event_id: Required[str]
    """Gives it its session, agent and metadata."""
    content: Required[str]
    source_message_ids: Required[Sequence[str]]
    confirmed_by: Sequence[str]
    """Those of its sources that only said it again."""
    context_ids: Sequence[str]
    """Messages that it does not cite, but took a name or number from."""
    occurred_at: Required[datetime | str]
    valid_from: Required[datetime | str]
    valid_to: datetime | str | None
    superseded_by: str | None
    version_of: str | None
    """The corrected fact, of which this is an earlier wording."""
    retracted_at: datetime | str | None
    created_at: Required[datetime | str]
    quotes: Mapping[str, Sequence[str]]
    """For each source, its clauses that state the fact. Left out for none."""
    role: str | None
    """Set if it is about what the assistant did or learnt. Left out for none."""
    category: str | None
    """What it is about. Left out for none."""
    date_precision: Literal["year", "month"] | None
    """Set if only so much of its date is known. Left out for none."""
    lapses_at: datetime | str | None
    """When a plan stops being current. Left out for none."""
    utc_offset: int | None
    """Minutes east of UTC. Left out for none."""
    correction: Correction | None
    """What has been changed about its memory. Left out for nothing."""


class MessageRecord(TypedDict, total=False):
    version: Required[Literal[1]]
    """Of the record format."""
    actor_id: Required[str]
    type: Required[Literal["message"]]
    id: Required[str]
    event_id: Required[str]
    session_id: str | None
    seq: int | None
    message: Required[Mapping[str, Any]]
    erased: bool
    remember: bool
    """False if it is history only. Left out if true."""
    outdated: bool
    """True if it backed a fact that is no longer current."""
    correction: Correction | None
    """What has been changed about its memory. Left out for nothing."""
    result_corrections: Mapping[str, Any]
    """The same for its further memories, which are tools' results, numbered from 1. Left out for none."""
    repeat_of: str | None
    """An equal message, cleared from the session, whose memory it shares."""
    occurred_at: Required[datetime | str]
    utc_offset: int | None
    """Minutes east of UTC where it was said. Left out for none."""
    created_at: Required[datetime | str]
