"""What operations return. Written by `make sdk`."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from backstory_client.wire import Model


class CreatedKey(Model):
    key_id: str
    key: str
    """Shown once. Only its hash is stored."""


class Document(Model):
    document_id: str
    title: str | None
    metadata: dict[str, Any]
    size_bytes: int
    event_id: str
    status: str
    """Its event's. It is `READY` once it is found by meaning too."""
    updated_at: datetime
    text: str


class Identity(Model):
    key_id: str
    role: str
    """`read`, `write` or `admin`."""
    namespace: str | None
    """Null for the admin key."""
    actor_id: str | None
    """Null unless the key is bound to an actor."""
    may_include: list[str]
    """The other actors that a bound key may name in `include`."""
    may_search_actors: bool


class ProfileDeleteResponse(Model):
    deleted: int


class ProfileSetResponse(Model):
    key: str
    value: Any
    version: int


class PutDocumentResponse(Model):
    event_id: str
    changed: bool
    """False if the document was already just like this, and was left as it is."""


class ReprocessResponse(Model):
    events: int
    """How many were queued, or would be."""
    estimated_tokens: int | None = None
    """With `extract`: about what the chat model will use."""


class RestoreResponse(Model):
    restored: int
    skipped: int
    """Records that were here already, or that this namespace has erased."""


class RetryResponse(Model):
    retried: int
    """Failed events that were queued again."""
    released: int
    """Events that were waiting for another attempt, which now comes at once."""


class RevokedKey(Model):
    key_id: str
    revoked_at: datetime


class SessionClearResponse(Model):
    cleared: int
    """How many messages left the history."""


class ActorActivity(Model):
    actor_id: str
    last_activity_at: datetime


class Change(Model):
    """The name of a session, document or profile entry is null once that has been erased."""

    number: int
    """Its place in the namespace's feed. Numbers rise, and some are left out."""
    cursor: str
    """Goes on after this change."""
    type: str
    """Such as `fact.learnt`. Pass over a type that you do not know."""
    at: datetime
    namespace: str
    actor_id: str | None
    """Null for an actor that is gone."""
    actor_hash: str | None
    """As in the audit log. `actor.erased` names its actor only by this."""
    memory_ids: list[str]
    message_ids: list[str]
    event_id: str | None
    session_id: str | None
    document_id: str | None
    entry_id: str | None
    """A profile entry's, from when it is first set until it is deleted."""
    key: str | None
    """A profile entry's."""
    source_actor_id: str | None
    """The actor that was merged into this one."""
    source_actor_hash: str | None
    deletion_id: str | None
    """The audit log's entry for an erased actor or namespace."""


class ContextMemory(Model):
    """All that this request needs besides the session's turns, for messages of your own. Either may be empty."""

    system: str
    """The profile, the standing picture and the summary. Add it to your system prompt."""
    recalled: str
    """What bears on this request. Put it at the start of the last user turn."""


class ContextReason(Model):
    memory_id: str
    actor_id: str
    """Whose memory it is."""
    block: str
    """`standing`, `memories` or `last_session`."""
    reason: str
    """It tells something `lasting` about the user, `matches` the request, was `replaced` by a fact that matches, `leads_in` to another memory, or is from the `last_session`."""
    score: float | None
    """As in `search`, if it matches."""
    text: str = ""
    """What was quoted of it."""
    is_new: bool = True
    """False if an earlier prompt of the session brought it in."""


class ContextUsage(Model):
    """Estimated tokens, by tier."""

    instructions: int
    """The system and developer turns that open the session."""
    profile: int
    summary: int
    memories: int
    """The standing picture, and all the recalled lines that the prompt holds."""
    recent: int
    total: int


class DailyUsage(Model):
    day: str
    """In UTC."""
    model: str
    purpose: str
    calls: int
    input_tokens: int
    output_tokens: int


class DeletedCounts(Model):
    memories: int = 0
    messages: int = 0
    summaries: int = 0
    """Summaries and handoffs."""
    profile_entries: int = 0
    sessions: int = 0
    documents: int = 0
    """Each is also one of the `messages` and one of the `memories`."""


class DocumentOverview(Model):
    document_id: str
    title: str | None
    metadata: dict[str, Any]
    size_bytes: int
    event_id: str
    status: str
    """Its event's. It is `READY` once it is found by meaning too."""
    updated_at: datetime


class EndedStatement(Model):
    content: str
    """The words of the turn that it is about."""
    fact_id: str
    valid_to: datetime
    retracted: bool
    """True if `update_memory` declared it wrong."""


class EventRecord(Model):
    version: Literal[1]
    """Of the record format."""
    actor_id: str
    type: Literal["event"]
    id: str
    session_id: str | None = None
    agent_id: str | None = None
    idempotency_key: str | None = None
    metadata: dict[str, Any] | None = None
    erased: bool = False
    """True if only placeholders are left of its messages."""
    facts_pending: bool = False
    """True if its facts had yet to be extracted."""
    created_at: datetime


class ImportResult(Model):
    session_id: str | None
    outcomes: list[str]
    """Of each record. With `more`, send any that have none again."""
    problems: list[str]
    """Of each record that was refused."""
    cursor: str | None


class Key(Model):
    key_id: str
    role: str
    actor_id: str | None
    may_include: list[str]
    may_search_actors: bool
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


class LeftOut(Model):
    memory_id: str
    actor_id: str
    text: str
    score: float | None
    cause: str
    """There was `no_room` for it, it is a `weak_match`, or it was `retracted`."""


class MessageItem(Model):
    kind: Literal["message"] = "message"
    message_id: str
    session_id: str | None
    seq: int | None
    """Its place in the session. A pop leaves a gap. Null without a session."""
    occurred_at: datetime
    erased: bool
    """True if `message` is only a placeholder."""
    remember: bool = True
    """False if it was added as history only."""
    message: dict[str, Any]
    """The turn, as it was sent."""


class Notice(Model):
    """A warning: the answer is usable, but less than it could have been."""

    code: str
    message: str


class ProfileEntry(Model):
    key: str
    value: Any
    version: int
    session_id: str | None
    updated_at: datetime
    expires_at: datetime | None


class ProfileEntryRecord(Model):
    version: Literal[1]
    """Of the record format."""
    actor_id: str
    type: Literal["profile_entry"]
    session_id: str | None = None
    key: str
    value: Any
    entry_version: int = 1
    expires_at: datetime | None = None
    updated_at: datetime


class PromptSettings(Model):
    """Those of the call to `context`. Its `query` and `filter` are never stored."""

    max_tokens: int
    reserve_tokens: int
    loop_tokens: int | None
    memory_tokens: int | None
    strategy: str
    format: str
    cache_breakpoints: bool
    agent_id: str | None
    include: list[str]
    kinds: list[str] | None
    is_filtered: bool = False
    """Whether it had a `filter`."""


class Rebuilding(Model):
    """How far the search index has been rebuilt, in passages."""

    done: int
    total: int
    error: str | None
    """Why the rebuild is waiting for another attempt."""


class Renamed(Model):
    kind: str
    old: str
    """Both actors had this id, and `into` keeps it."""
    new: str
    """What the source's is called now."""


class SearchResult(Model):
    id: str
    kind: str
    content: str
    """As `update_memory` left it. In a search result, a passage of a long turn or of a document."""
    version: int
    """1 at first. It goes up with each correction."""
    source_message_ids: list[str]
    session_id: str | None
    agent_id: str | None
    metadata: dict[str, Any]
    occurred_at: datetime
    utc_offset: int | None = None
    """Minutes east of UTC where it was said, if its sender gave that."""
    created_at: datetime
    role: str | None
    """Who said a turn, or `tool` for a result. `assistant` on a fact about what it did or learnt."""
    name: str | None
    """A turn's speaker, up to 256 characters."""
    tool_name: str | None = None
    """The tool that gave a result, if its call or message names one."""
    outdated: bool
    """Whether a statement of a turn is no longer current. In a search result, the one that matched."""
    ended_statements: list[EndedStatement]
    """The statements in `content` that are not current."""
    answers_erased: bool
    """True for a reply to an erased turn, which no prompt quotes."""
    document_id: str | None
    title: str | None
    """Documents only."""
    category: str | None
    """What a fact is about, such as `health`, `work` or `plan`."""
    date_precision: str | None
    """Set if only so much of a fact's date is known."""
    lapses_at: datetime | None
    """When a plan stops being current."""
    valid_from: datetime | None
    """Facts only."""
    valid_to: datetime | None
    """When a fact stopped being current."""
    superseded_by: str | None
    """The fact that took this one's place."""
    retracted_at: datetime | None
    """When `update_memory` declared all of this wording wrong."""
    actor_id: str
    """Whose memory it is."""
    score: float
    """From 0 to 1, and comparable between queries."""
    explain: dict[str, float] | None = None
    """Each feature's share of the score, if asked for."""


class SessionOverview(Model):
    session_id: str
    agent_id: str | None
    started_at: datetime
    updated_at: datetime
    closed_at: datetime | None
    message_count: int
    compacted_through_seq: int | None
    """The last message that a stored summary stands for."""
    compacted_summary: str | None = None
    """That summary, if the request names this session."""


class SessionRecord(Model):
    version: Literal[1]
    """Of the record format."""
    actor_id: str
    type: Literal["session"]
    session_id: str
    agent_id: str | None = None
    last_seq: int = 0
    cleared_through_seq: int = 0
    started_at: datetime
    updated_at: datetime
    closed_at: datetime | None = None


class StandingStatement(Model):
    memory_id: str
    """The turn or fact that it is from. `update_memory` takes it out."""
    version: int
    """That memory's, for `if_version`."""
    kind: str
    """`turn` for the user's own words, or `fact`."""
    subject: str
    """`health`, `diet`, `instruction`, `home`, `identity`, `preference`, `work` or `people`; or `pinned` if `update_memory` put it here."""
    content: str
    ended_on: str | None
    """When a fact that it backed stopped holding."""
    name: str | None
    session_id: str | None
    occurred_at: datetime


class SummaryItem(Model):
    kind: Literal["summary"] = "summary"
    content: str
    through_seq: int
    """The last message that it stands for."""
    method: str


class SummaryRecord(Model):
    version: Literal[1]
    """Of the record format."""
    actor_id: str
    session_id: str
    after_seq: int
    through_seq: int
    source_digest: str
    """Says which messages those were."""
    message_count: int
    created_at: datetime
    type: Literal["summary"]
    id: str
    content: str
    model: str
    budget_chars: int


class Auth(Model):
    """Lets callers in with a JWT, each bound to one actor."""

    issuer: str
    """Its name in the operator's `BACKSTORY_ISSUERS`."""
    role: str
    actor_claim: str = "sub"
    """The claim that holds the caller's `actor_id`."""
    claims: dict[str, str | int | bool] | None = None
    """Values that a token must carry. Without any, every user of the issuer is let in. Required where namespaces share an issuer, if only as `{}`."""
    may_include: list[str] | None = None
    """Actors that every such caller may name in `include`."""
    include_claim: str | None = None
    """A claim that lists more of them."""


class DeletionScope(Model):
    """How a deletion was narrowed. It names no session or agent."""

    one_session: bool
    one_agent: bool
    since: datetime | None
    before: datetime | None


class Edit(Model):
    """To the turns of the history from `start` up to `stop`, counted from its first, with those of any cursor."""

    start: int
    stop: int
    turns: list[dict[str, Any]] = []
    """They take their place, in `format`."""
    prepend: str | None = None
    """If set, the one turn stays, with this text at its start."""


class Extraction(Model):
    instructions: str | None = None
    """Steers which facts are kept."""
    assistant: bool | None = None
    """Also keep what the assistant did and learnt. True shows the model tools' results too. Left out, it is on without them if `instructions` speak of the assistant, the agent or a tool."""


class HandoffTurn(Model):
    message_id: str
    seq: int
    occurred_at: datetime
    erased: bool
    message: dict[str, Any]


class Limits(Model):
    tokens_per_day: int | None = None
    """Past this many tokens of hosted models, their work waits for the next UTC day."""


class ModelSpec(Model):
    embedding: str = "builtin"
    llm: str | None = None
    """Extracts facts and writes summaries. Null for none."""


class PreviewedEntry(Model):
    key: str
    session_id: str | None
    text: str
    """Its value, cut as `texts` are."""


class Retention(Model):
    days: int | None = None
    """Erase messages this long after they were added."""


class Tools(Model):
    remember: bool | list[str] = True
    """Whether tools' results become memories, or the names of the tools whose results do."""


class Usage(Model):
    """Chat model tokens spent on extracting facts."""

    input_tokens: int
    output_tokens: int


class Mark(Model):
    quote: str | None
    """Null for the whole memory."""
    standing: bool
    """True if it was put in the standing picture, false if it was taken out."""


class Retraction(Model):
    said: str
    kept: str
    """Its words that still stand."""
    at: datetime


class ActorPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    actors: list[ActorActivity]


class AddResponse(Model):
    event_id: str
    status: str
    replayed: bool
    message_ids: list[str]
    """One for each turn, in order. With `history`, for each new one."""
    history_cursor: str | None = None
    """With `history`: stands for all of it in a later call."""
    imported: ImportResult | None = None
    warnings: list[Notice] = Field([], validate_default=True)
    """Names the turns that hold content in no known shape."""


class ChangePage(Model):
    changes: list[Change]
    """Oldest first."""
    next_cursor: str
    """Never null. Come back with it for later changes."""
    has_more: bool
    """False once the reader has caught up."""


class DocumentPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    documents: list[DocumentOverview]
    """In order of id."""


class GetPromptResponse(Model):
    system: str | list[dict[str, Any]] | None = None
    """For `anthropic`, `bedrock` and `ai-sdk`: pass it as `system`. Otherwise null."""
    messages: list[dict[str, Any]]
    """Pass them as `messages` or `input`. For `bedrock`, bytes are in base64."""
    usage: ContextUsage
    memory_ids: list[str]
    """The quoted memories that bear on this request, best first."""
    standing_ids: list[str]
    """The memories that the standing picture quotes."""
    reasons: list[ContextReason] | None = None
    """With `explain`: one for each memory."""
    left_out: list[LeftOut] | None = None
    """With `explain`: the nearest misses."""
    warnings: list[Notice]
    epoch: int
    repeated_messages: int
    """How many of `messages` the prompt before had too. 0 in a new epoch."""
    settings: PromptSettings
    created_at: datetime


class KeyPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    keys: list[Key]


class Memory(Model):
    id: str
    kind: str
    content: str
    """As `update_memory` left it. In a search result, a passage of a long turn or of a document."""
    version: int
    """1 at first. It goes up with each correction."""
    source_message_ids: list[str]
    session_id: str | None
    agent_id: str | None
    metadata: dict[str, Any]
    occurred_at: datetime
    utc_offset: int | None = None
    """Minutes east of UTC where it was said, if its sender gave that."""
    created_at: datetime
    role: str | None
    """Who said a turn, or `tool` for a result. `assistant` on a fact about what it did or learnt."""
    name: str | None
    """A turn's speaker, up to 256 characters."""
    tool_name: str | None = None
    """The tool that gave a result, if its call or message names one."""
    outdated: bool
    """Whether a statement of a turn is no longer current. In a search result, the one that matched."""
    ended_statements: list[EndedStatement]
    """The statements in `content` that are not current."""
    answers_erased: bool
    """True for a reply to an erased turn, which no prompt quotes."""
    document_id: str | None
    title: str | None
    """Documents only."""
    category: str | None
    """What a fact is about, such as `health`, `work` or `plan`."""
    date_precision: str | None
    """Set if only so much of a fact's date is known."""
    lapses_at: datetime | None
    """When a plan stops being current."""
    valid_from: datetime | None
    """Facts only."""
    valid_to: datetime | None
    """When a fact stopped being current."""
    superseded_by: str | None
    """The fact that took this one's place."""
    retracted_at: datetime | None
    """When `update_memory` declared all of this wording wrong."""


class MemoryPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    memories: list[Memory]
    """Newest first, by `occurred_at`."""
    total_count: int | None = None
    """If asked for: how many there are on all pages."""


class MergeResponse(Model):
    state: str
    """While it is `PENDING`, calls about `into` answer 503. Repeat this call to see when that ends."""
    renamed: list[Renamed]
    """The first 1,000 ids that both actors had."""


class MessagePage(Model):
    next_cursor: str | None
    """Null on the last page."""
    messages: list[MessageItem]
    total_count: int
    """All the messages of the session's history, or all that the ids found."""


class ProfilePage(Model):
    next_cursor: str | None
    """Null on the last page."""
    entries: list[ProfileEntry]
    session_ids: list[str] | None = None
    """If asked for: up to 1,000 sessions that have entries, last changed first."""


class SearchResponse(Model):
    results: list[SearchResult]
    """Best first."""
    warnings: list[Notice]


class SessionPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    sessions: list[SessionOverview]


class SessionPopResponse(Model):
    message: MessageItem | None
    """Null if the history was empty. A replay repeats it for ten minutes, or until the next `delete`."""
    replayed: bool


class SessionRewindResponse(Model):
    removed: int
    """How many messages this call undid or cleared. A replay removes none."""
    replayed: bool
    event_id: str | None = None
    """Of the turns. Null without any."""
    message_ids: list[str] = []
    """One for each turn, in order."""
    warnings: list[Notice] = Field([], validate_default=True)
    """Names the turns that hold content in no known shape."""


class StandingResponse(Model):
    statements: list[StandingStatement]
    """Most important first, and up to 50 of each subject."""


class UsageResponse(Model):
    usage: list[DailyUsage]
    """Oldest day first."""


class Changes(Model):
    system: str
    """Add it to the end of your system prompt."""
    instructions: str
    """The system turns that open the session, unless the history has them."""
    edits: list[Edit]
    """In order. Any turn that none of them names stays as it is."""


class Config(Model):
    model_spec: ModelSpec | None = None
    extraction: Extraction | None = None
    language: str = "english"
    """For keyword stemming."""
    standing: str = "statements"
    """What the standing picture is made from. `statements` also takes facts."""
    tools: Tools | None = None
    """Null in a namespace of an earlier release. Results are then remembered, but not sent to a hosted embedding model."""
    retention: Retention | None = None
    limits: Limits | None = None
    auth: Auth | None = None


class Deletion(Model):
    deletion_id: str
    created_at: datetime
    finished_at: datetime | None
    key_id: str | None
    """The key that asked: `admin` for the admin key, null for retention."""
    reason: str | None
    selector: str
    scope: DeletionScope | None
    """Null for a namespace, retention and older releases' entries."""
    actor_hash: str | None
    """A keyed hash of the actor's id."""
    state: str
    deleted: DeletedCounts


class Event(Model):
    event_id: str
    status: str
    stage: str | None
    """The stage that is next, or that failed: `index`, `embed` or `extract`."""
    actor_id: str | None
    session_id: str | None
    agent_id: str | None
    idempotency_key: str | None
    attempts: int
    memory_count: int
    dropped_facts: int
    """Facts that the model proposed and the grounding checks refused."""
    dropped_reasons: dict[str, int]
    """How many for each reason: `malformed`; `no_quotation` of the user's words; `not_a_fact`; `unsupported` by its quotation; `read_back` from the assistant or the record; a `secret`; `retracted` before. `supersession` counts refused claims that one fact ends another. Both facts are kept."""
    usage: Usage
    error: str | None
    """Why it failed, or why it is waiting for another attempt."""
    next_attempt_at: datetime | None
    """When that wait ends, unless `retry` ends it sooner."""
    created_at: datetime
    updated_at: datetime


class Handoff(Model):
    """What a session leaves to the next one."""

    session_id: str
    notes: str | None
    started_at: datetime
    closed_at: datetime
    message_count: int
    summary: str | None
    """Null if the session was empty."""
    last_turns: list[MessageItem]


class HandoffRecord(Model):
    version: Literal[1]
    """Of the record format."""
    actor_id: str
    session_id: str
    after_seq: int
    through_seq: int
    source_digest: str
    """Says which messages those were."""
    message_count: int
    created_at: datetime
    type: Literal["handoff"]
    notes: str | None = None
    summary: str | None = None
    last_turns: list[HandoffTurn]


class Preview(Model):
    """The start of what a deletion would take."""

    message_ids: list[str]
    """Up to 50. `get_messages` reads them."""
    texts: list[str]
    """Up to 50 facts, summaries and other values that would go or be reworded, each cut to 2,000 characters."""
    profile_entries: list[PreviewedEntry] = Field([], validate_default=True)
    """Up to 50."""
    erases_actor_id: bool
    """True if the actor's id is stored, and would go."""
    bound_key_ids: list[str]
    """Working keys that are bound to the actor. They stay, with its id."""


class Correction(Model):
    version: int = 1
    content: str | None = None
    """A turn's text as it stands now, if that has changed."""
    retracted_at: datetime | None = None
    """Set while nothing of a turn is left."""
    answers_erased: bool = False
    """True for a reply to an erased turn."""
    marks: list[Mark] = Field([], validate_default=True)
    claims: list[Retraction] = Field([], validate_default=True)
    """Retracted statements, by which later echoes are known."""


class ContextResponse(Model):
    system: str | list[dict[str, Any]] | None = None
    """For `anthropic`, `bedrock` and `ai-sdk`: pass it as `system`. Otherwise null."""
    messages: list[dict[str, Any]]
    """Pass them as `messages` or `input`. For `bedrock`, bytes are in base64."""
    usage: ContextUsage
    memory_ids: list[str]
    """The quoted memories that bear on this request, best first."""
    standing_ids: list[str]
    """The memories that the standing picture quotes."""
    reasons: list[ContextReason] | None = None
    """With `explain`: one for each memory."""
    left_out: list[LeftOut] | None = None
    """With `explain`: the nearest misses."""
    warnings: list[Notice]
    memory: ContextMemory
    epoch: int = 0
    """While it stays the same, each prompt begins with the one before."""
    changes: Changes | None = None
    """If asked for: what turns the history into the prompt."""
    event_id: str | None = None
    """The event that holds `turns`, if any were sent."""
    history_cursor: str | None = None
    """With `history`: stands for all of it in a later call."""


class DeleteResponse(Model):
    deletion_id: str | None
    """Null for a dry run."""
    state: str
    """`PENDING` data is out of reach, and is being removed. `list_deletions` shows when that ends."""
    deleted: DeletedCounts
    warnings: list[Notice]
    """`counts_incomplete` when there was too much to count in one call."""
    preview: Preview | None = None
    """If `explain` asked for it."""


class DeletionPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    deletions: list[Deletion]
    """Newest first."""


class EventPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    events: list[Event]


class Namespace(Model):
    id: str
    name: str
    config: Config
    state: str
    created_at: datetime
    updated_at: datetime
    rebuilding: Rebuilding | None = None
    """Null when the search index is current."""


class NamespacePage(Model):
    next_cursor: str | None
    """Null on the last page."""
    namespaces: list[Namespace]


class SessionEndResponse(Model):
    session_id: str
    closed_at: datetime
    handoff: Handoff | None
    """Null once a message that it was made from is erased or popped."""


class SessionGetResponse(Model):
    items: list[SummaryItem | MessageItem]
    """Oldest first. Only the first can be a summary."""
    overflow_chars: int
    """What was left out without being summarised."""
    compacted_entries: int
    """How many messages the summary stands for."""
    handoff: Handoff | None
    """This session's own, once it has ended."""
    warnings: list[Notice]


class SessionStartResponse(Model):
    session_id: str
    prev_handoff: Handoff | None
    """Of the session that this actor and agent ended last."""
    started_at: datetime
    closed_at: datetime | None


class FactRecord(Model):
    version: Literal[1]
    """Of the record format."""
    actor_id: str
    type: Literal["fact"]
    id: str
    event_id: str
    """Gives it its session, agent and metadata."""
    content: str
    source_message_ids: list[str]
    confirmed_by: list[str] = []
    """Those of its sources that only said it again."""
    context_ids: list[str] = []
    """Messages that it does not cite, but took a name or number from."""
    occurred_at: datetime
    valid_from: datetime
    valid_to: datetime | None = None
    superseded_by: str | None = None
    version_of: str | None = None
    """The corrected fact, of which this is an earlier wording."""
    retracted_at: datetime | None = None
    created_at: datetime
    quotes: dict[str, list[str]] = {}
    """For each source, its clauses that state the fact. Left out for none."""
    role: str | None = None
    """Set if it is about what the assistant did or learnt. Left out for none."""
    category: str | None = None
    """What it is about. Left out for none."""
    date_precision: str | None = None
    """Set if only so much of its date is known. Left out for none."""
    lapses_at: datetime | None = None
    """When a plan stops being current. Left out for none."""
    utc_offset: int | None = None
    """Minutes east of UTC. Left out for none."""
    correction: Correction | None = None
    """What has been changed about its memory. Left out for nothing."""


class MessageRecord(Model):
    version: Literal[1]
    """Of the record format."""
    actor_id: str
    type: Literal["message"]
    id: str
    event_id: str
    session_id: str | None = None
    seq: int | None = None
    message: dict[str, Any]
    erased: bool = False
    remember: bool = True
    """False if it is history only. Left out if true."""
    outdated: bool = False
    """True if it backed a fact that is no longer current."""
    correction: Correction | None = None
    """What has been changed about its memory. Left out for nothing."""
    result_corrections: dict[str, Any] = {}
    """The same for its further memories, which are tools' results, numbered from 1. Left out for none."""
    repeat_of: str | None = None
    """An equal message, cleared from the session, whose memory it shares."""
    occurred_at: datetime
    utc_offset: int | None = None
    """Minutes east of UTC where it was said. Left out for none."""
    created_at: datetime


class ExportPage(Model):
    next_cursor: str | None
    """Null on the last page."""
    records: list[
        SessionRecord | EventRecord | MessageRecord | FactRecord | SummaryRecord | HandoffRecord | ProfileEntryRecord
    ]
    """Parents first. A page before the last can be short, or empty."""
