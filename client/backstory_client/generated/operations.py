# mypy: disable-error-code="empty-body, assignment"
"""A method for each operation. Written by `make sdk`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from backstory_client.generated import models, params
from backstory_client.methods import operation


class Operations:
    @operation(repeatable=True, keyed=True)
    def add(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        session_id: str | None = None,
        turns: Sequence[Mapping[str, Any] | BaseModel] | None = None,
        history: Sequence[Mapping[str, Any] | BaseModel] | None = None,
        history_options: params.HistoryOptions = ...,
        agent_id: str | None = None,
        idempotency_key: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        occurred_at: datetime | str | None = None,
        remember: bool = True,
        imported: params.ImportPart | None = None,
        wait: bool = False,
    ) -> models.AddResponse:
        """Store turns, or bring a session into line with a `history`.

        They are in the session's history when this returns, and searchable once `status` says `READY`.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        turns: Messages of OpenAI, Anthropic, Bedrock Converse or the Vercel AI SDK, or Responses items. Bytes go
        in base64. Each may have its own `occurred_at`.
        history: In place of `turns`: the whole conversation, as your application holds it. The session is
        brought into line with it, so a turn that differs is an edit. Each turn may have a `tracking_id` and
        `remember`.
        idempotency_key: Makes a repeat of this call harmless.
        occurred_at: When the turns were said. Now, by default.
        remember: False keeps the turns as history only: never searched, recalled or read for facts.
        imported: In place of `turns`: a file's conversation. Only what is neither stored nor erased is added.
        wait: Return only once the turns are searchable.
        """

    @operation(repeatable=True)
    def context(
        self,
        *,
        max_tokens: int,
        namespace: str | None = None,
        actor_id: str | None = None,
        session_id: str | None = None,
        turns: Sequence[Mapping[str, Any] | BaseModel] | None = None,
        history: Sequence[Mapping[str, Any] | BaseModel] | None = None,
        history_options: params.HistoryOptions = ...,
        reserve_tokens: int = 0,
        loop_tokens: int | None = None,
        strategy: Literal["truncate", "summarize", "hierarchical", "retrieval"] = "retrieval",
        query: str | None = None,
        agent_id: str | None = None,
        include: Sequence[str] | None = None,
        kinds: Sequence[Literal["turn", "fact", "document"]] | None = None,
        filter: Mapping[str, Any] | None = None,
        memory_tokens: int | None = None,
        explain: bool = False,
        readable: bool = False,
        preview: bool = False,
        cache_breakpoints: bool = False,
        changes: bool = False,
        format: Literal["chat", "responses", "anthropic", "bedrock", "ai-sdk"] = "chat",
        idempotency_key: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        remember: bool = True,
    ) -> models.ContextResponse:
        """Build the next prompt: the profile, a summary, recent turns and memories, within a budget of tokens.

        Send the user's turn as `turns` or in `history`, or add it first. `messages`, and `system` if the format
        has one,
        can go to the model as they are.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        session_id: With a `query` it may be left out, for memory alone.
        turns: Added to the session first, as by `add`. Needs the role `write`.
        history: In place of `turns`: the whole conversation, as your application holds it. The session is
        brought into line with it, so a turn that differs is an edit. Each turn may have a `tracking_id` and
        `remember`.
        reserve_tokens: Held back, for the reply and for what you add to the prompt.
        loop_tokens: A larger budget for a step that brings tool results.
        strategy: Each adds a tier to the one before: recent turns, a summary, the profile, memories.
        query: What to find memories for. By default, what the user last asked.
        agent_id: Use only this agent's memories, and add `turns` as this agent.
        kinds: Use only memories of these kinds.
        filter: Use only memories whose metadata matches.
        memory_tokens: The most that memories may take, the standing picture included.
        explain: Say why each memory is in the prompt, and why the nearest others are not.
        readable: For people, not models: `system` is plain text, and `messages` are as `get_messages` makes them
        with it.
        preview: Record nothing, so that the session's next prompt is not affected.
        cache_breakpoints: Add the format's own cache marks, after the head and at the end.
        changes: With `history`: answer with `changes` to it, in place of `messages`.
        format: Input for Chat Completions, the Responses API, Anthropic, Bedrock Converse or the Vercel AI SDK.
        idempotency_key: With `turns`: a repeat of this call adds nothing.
        metadata: With `turns`: their metadata.
        remember: False keeps the turns as history only: never searched, recalled or read for facts.
        """

    @operation(repeatable=False)
    def create_key(
        self,
        *,
        role: Literal["read", "write"],
        namespace: str | None = None,
        actor_id: str | None = None,
        may_include: Sequence[str] | None = None,
        may_search_actors: bool = False,
        expires_at: datetime | str | None = None,
    ) -> models.CreatedKey:
        """Create a key for one namespace, or for one actor in it.

        namespace: The client's own, by default.
        actor_id: Bind the key to this actor alone.
        may_include: Actors that a bound key may name in `include`. It can do nothing else with them.
        may_search_actors: Let a key that is bound to no actor call `search_actors`.
        """

    @operation(repeatable=False)
    def delete(
        self,
        *,
        selector: params.Selector,
        reason: str,
        namespace: str | None = None,
        actor_id: str | None = None,
        session_id: str = ...,
        agent_id: str = ...,
        with_replies: bool = False,
        dry_run: bool = False,
        explain: bool = False,
    ) -> models.DeleteResponse:
        """Erase an actor's data, or part of it, with everything that was made from it.

        It cannot be undone. A deletion too large for one call answers 202, and ends in the background.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        session_id: Only within this session.
        agent_id: Only what was said with this agent.
        with_replies: Also erase the assistant's replies to the selected turns, with their tools' results.
        reason: For the audit log, which keeps it. The actor's id and quotations of the erased text are blanked.
        dry_run: Only count what would go.
        explain: With `dry_run`: also answer with a `preview`.
        """

    @operation(repeatable=False)
    def delete_namespace(self, *, name: str, reason: str, dry_run: bool = False) -> models.DeleteResponse:
        """Erase a namespace, with its keys and every actor's data.

        The name is free again at once, and its deletion log stays.

        reason: For the audit log, which keeps it.
        dry_run: Only count what would go.
        """

    @operation(repeatable=True)
    def export(
        self, *, namespace: str | None = None, actor_id: str | None = None, limit: int = 100, cursor: str | None = None
    ) -> models.ExportPage:
        """Read everything that is held about an actor or, with the admin key, in a namespace.

        Each page is small enough for one `restore`.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        cursor: `next_cursor` of the page before.
        """

    iter_records = export.each(lambda page: page.records)

    @operation(repeatable=True)
    def get_document(
        self, *, document_id: str, namespace: str | None = None, actor_id: str | None = None
    ) -> models.Document:
        """Read one document.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        """

    @operation(repeatable=True)
    def get_messages(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        limit: int = 100,
        cursor: str | None = None,
        session_id: str | None = None,
        message_ids: Sequence[str] | None = None,
        order: Literal["asc", "desc"] = "asc",
        after_seq: int | None = None,
        before_seq: int | None = None,
        result_offset: int | None = None,
        readable: bool = False,
    ) -> models.MessagePage:
        """Read messages as they were sent, by session or by id.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        cursor: `next_cursor` of the page before.
        message_ids: Also finds cleared messages. Unknown ids are left out.
        after_seq: With `session_id`: only messages after this one.
        before_seq: With `session_id`: only messages before this one.
        result_offset: Makes each `message` a page of its tool results as plain text, from this character on:
        `text` of up to 10 KB, which is null if it has no result, the `length` of the whole, and `next_offset`.
        readable: Makes each `message` its `role`, `name` and `parts`, for people to read. A part has a `kind`
        (`text`, `attachment`, `reasoning`, `call`, `result`, `error`, `denied`, `approval`, `source` or
        `other`), a `text`, and may have a `name` and a `call_id`.
        """

    iter_messages = get_messages.each(lambda page: page.messages)

    @operation(repeatable=True)
    def get_prompt(
        self,
        *,
        session_id: str,
        seq: int,
        namespace: str | None = None,
        actor_id: str | None = None,
        readable: bool = False,
    ) -> models.GetPromptResponse:
        """Show what `context` gave for a past reply, with its settings and reasons.

        It lacks whatever has been erased since, and the lines of actors that this key may not include.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        seq: Of the reply.
        readable: For people, not models: `system` is plain text, and `messages` are as `get_messages` makes them
        with it.
        """

    @operation(repeatable=True)
    def get_standing(
        self, *, namespace: str | None = None, actor_id: str | None = None, agent_id: str | None = None
    ) -> models.StandingResponse:
        """Read the standing picture: the lasting things that the user has said, which `context` puts in each
        prompt.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        agent_id: Only what was said to this agent.
        """

    @operation(repeatable=True)
    def init(self, *, name: str, config: params.Config | None = None) -> models.Namespace:
        """Create a namespace. One that exists comes back unchanged."""

    @operation(repeatable=True)
    def list_actors(
        self, *, namespace: str | None = None, limit: int = 100, cursor: str | None = None
    ) -> models.ActorPage:
        """List a namespace's actors by id.

        namespace: The client's own, by default.
        cursor: `next_cursor` of the page before.
        """

    iter_actors = list_actors.each(lambda page: page.actors)

    @operation(repeatable=True)
    def list_changes(
        self,
        *,
        namespace: str | None = None,
        limit: int = 100,
        cursor: str | None = None,
        actor_id: str | None = None,
        from_now: bool = False,
    ) -> models.ChangePage:
        """Read what has happened to a namespace's memory, or to one actor's.

        Changes hold ids and no text. They are kept for 7 days, and an older cursor gets 409 with the code
        `cursor_expired`.

        namespace: The client's own, by default.
        cursor: `next_cursor` of the page before.
        actor_id: Only this actor's changes.
        from_now: Without a `cursor`: start after the newest change, not at the oldest.
        """

    iter_changes = list_changes.each(lambda page: page.changes)
    follow_changes = list_changes.following(lambda page: page.changes)

    @operation(repeatable=True)
    def list_deletions(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        limit: int = 100,
        cursor: str | None = None,
        id: str | None = None,
    ) -> models.DeletionPage:
        """Read the audit log of deletions, also of a namespace that is gone.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        cursor: `next_cursor` of the page before.
        id: One deletion.
        """

    iter_deletions = list_deletions.each(lambda page: page.deletions)

    @operation(repeatable=True)
    def list_documents(
        self, *, namespace: str | None = None, actor_id: str | None = None, limit: int = 100, cursor: str | None = None
    ) -> models.DocumentPage:
        """List an actor's documents, without their text.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        cursor: `next_cursor` of the page before.
        """

    iter_documents = list_documents.each(lambda page: page.documents)

    @operation(repeatable=True)
    def list_keys(self, *, namespace: str | None = None, limit: int = 100, cursor: str | None = None) -> models.KeyPage:
        """List a namespace's keys, without their secrets.

        namespace: The client's own, by default.
        cursor: `next_cursor` of the page before.
        """

    iter_keys = list_keys.each(lambda page: page.keys)

    @operation(repeatable=True)
    def list_memories(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        session_id: str | None = None,
        agent_id: str | None = None,
        kinds: Sequence[Literal["turn", "fact", "document"]] | None = None,
        filter: Mapping[str, Any] | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        limit: int = 100,
        cursor: str | None = None,
        include_history: bool = False,
        as_of: datetime | str | None = None,
        ids: Sequence[str] | None = None,
        corrected: bool = False,
        include_total: bool = False,
    ) -> models.MemoryPage:
        """List the actor's memories, newest first.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        since: Only what occurred at or after this time.
        until: Only what occurred before this time.
        cursor: `next_cursor` of the page before.
        include_history: Also list retracted turns, and facts that are no longer current.
        as_of: The facts that held at this time, and the turns up to it.
        ids: Only these memories.
        corrected: Only those that `update_memory` has changed.
        include_total: Also answer with `total_count`.
        """

    iter_memories = list_memories.each(lambda page: page.memories)

    @operation(repeatable=True)
    def list_namespaces(self, *, limit: int = 100, cursor: str | None = None) -> models.NamespacePage:
        """List the namespaces by name.

        cursor: `next_cursor` of the page before.
        """

    iter_namespaces = list_namespaces.each(lambda page: page.namespaces)

    @operation(repeatable=True)
    def list_sessions(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        limit: int = 100,
        cursor: str | None = None,
        agent_id: str | None = None,
        session_id: str | None = None,
    ) -> models.SessionPage:
        """List an actor's sessions, latest activity first.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        cursor: `next_cursor` of the page before.
        """

    iter_sessions = list_sessions.each(lambda page: page.sessions)

    @operation(repeatable=False)
    def merge_actors(self, *, source: str, into: str, namespace: str | None = None) -> models.MergeResponse:
        """Move all of one actor's data to another, as when a visitor signs in.

        It needs a key that is bound to no actor, and cannot be undone. Where both have a session, a profile key
        or a
        document with the same id, the source's becomes `<id>~2`.

        namespace: The client's own, by default.
        source: The actor that ends empty, such as an anonymous visitor.
        into: The actor that gets its data. It need not exist yet.
        """

    @operation(repeatable=False)
    def profile_delete(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        key: str | None = None,
        all: bool | None = None,
        session_id: str | None = None,
        if_version: int | None = None,
    ) -> models.ProfileDeleteResponse:
        """Delete one or all of the actor's own profile entries, or of one session's.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        session_id: Delete this session's entries, not the actor's own.
        if_version: With `key`: refuse with 409 unless it is at this version.
        """

    @operation(repeatable=True)
    def profile_get(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        limit: int = 100,
        cursor: str | None = None,
        key: str | None = None,
        session_id: str | None = None,
        include_sessions: bool = False,
    ) -> models.ProfilePage:
        """Read profile entries, in order of key.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        cursor: `next_cursor` of the page before.
        session_id: Lays this session's entries over the actor's.
        include_sessions: Also answer with `session_ids`.
        """

    iter_entries = profile_get.each(lambda page: page.entries)

    @operation(repeatable=False)
    def profile_set(
        self,
        *,
        key: str,
        value: Any,
        namespace: str | None = None,
        actor_id: str | None = None,
        session_id: str | None = None,
        ttl_seconds: int | None = None,
        expires_at: datetime | str | None = None,
        if_version: int | None = None,
    ) -> models.ProfileSetResponse:
        """Save a value that `context` puts in every prompt, for the actor or for one session.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        value: Any JSON.
        session_id: Keeps the entry to this session, until it ends.
        ttl_seconds: How long until it expires.
        expires_at: In place of `ttl_seconds`. With neither, it never expires.
        if_version: Refuse with 409 unless the entry is at this version. 0 means that it must not exist.
        """

    @operation(repeatable=False)
    def put_document(
        self,
        *,
        document_id: str,
        text: str,
        namespace: str | None = None,
        actor_id: str | None = None,
        title: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> models.PutDocumentResponse:
        """Store a document or note.

        It replaces the one with the same id, whose text is erased.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        text: Plain text or Markdown. Each paragraph is found by itself.
        """

    @operation(repeatable=False)
    def reprocess(
        self,
        *,
        stages: Sequence[Literal["index", "embed", "extract"]],
        namespace: str | None = None,
        actor_id: str | None = None,
        since: datetime | str | None = None,
        dry_run: bool = False,
    ) -> models.ReprocessResponse:
        """Index, embed or read stored turns again, in the background.

        Search goes on serving. The namespace's `rebuilding` shows how far the new index is, and `status` follows
        facts.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        stages: Keywords, vectors or facts.
        since: Only events with a message that occurred at or after this time.
        dry_run: Only count.
        """

    @operation(repeatable=True)
    def restore(
        self,
        *,
        records: Sequence[
            params.SessionRecord
            | params.EventRecord
            | params.MessageRecord
            | params.FactRecord
            | params.SummaryRecord
            | params.HandoffRecord
            | params.ProfileEntryRecord
            | BaseModel
        ],
        namespace: str | None = None,
    ) -> models.RestoreResponse:
        """Take exported records into a namespace, and queue them to be embedded with its model.

        It overwrites nothing, and skips what the namespace has erased, so a call can be repeated.

        namespace: The client's own, by default.
        records: From `export`, in its order.
        """

    @operation(repeatable=False)
    def retry(self, *, namespace: str | None = None, id: str | None = None) -> models.RetryResponse:
        """Queue failed events again, from the stage where they failed, and end other events' waits for a provider.

        namespace: The client's own, by default.
        id: One event. Without it, every failed or waiting event in the namespace.
        """

    @operation(repeatable=True)
    def revoke_key(self, *, key_id: str) -> models.RevokedKey:
        """Revoke a key. It stops working within a minute."""

    @operation(repeatable=True)
    def search(
        self,
        *,
        query: str,
        namespace: str | None = None,
        actor_id: str | None = None,
        session_id: str | None = None,
        agent_id: str | None = None,
        kinds: Sequence[Literal["turn", "fact", "document"]] | None = None,
        filter: Mapping[str, Any] | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        include: Sequence[str] | None = None,
        limit: int = 10,
        as_of: datetime | str | None = None,
        min_score: float | None = None,
        explain: bool = False,
    ) -> models.SearchResponse:
        """Find the actor's memories that best answer a question.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        since: Only what occurred at or after this time.
        until: Only what occurred before this time.
        as_of: The facts that held at this time, and the turns up to it.
        """

    @operation(repeatable=True)
    def search_actors(
        self,
        *,
        query: str,
        namespace: str | None = None,
        session_id: str | None = None,
        agent_id: str | None = None,
        kinds: Sequence[Literal["turn", "fact", "document"]] | None = None,
        filter: Mapping[str, Any] | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        limit: int = 10,
        as_of: datetime | str | None = None,
        min_score: float | None = None,
    ) -> models.SearchResponse:
        """Find the best memories among all of a namespace's actors, at most three of each.

        It needs the admin key, or a key that was made with `may_search_actors`.

        namespace: The client's own, by default.
        since: Only what occurred at or after this time.
        until: Only what occurred before this time.
        as_of: The facts that held at this time, and the turns up to it.
        """

    @operation(repeatable=False)
    def session_clear(
        self, *, session_id: str, namespace: str | None = None, actor_id: str | None = None
    ) -> models.SessionClearResponse:
        """Start a session's history and summaries afresh.

        The messages stay searchable. To erase them, use `session_delete`.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        """

    @operation(repeatable=False)
    def session_delete(
        self, *, session_id: str, namespace: str | None = None, actor_id: str | None = None, reason: str | None = None
    ) -> models.DeleteResponse:
        """Erase a session, with its messages, its profile entries and everything that was made from them.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        reason: For the audit log, which keeps it. The actor's id and quotations of the erased text are blanked.
        """

    @operation(repeatable=True)
    def session_end(
        self, *, session_id: str, namespace: str | None = None, actor_id: str | None = None, notes: str | None = None
    ) -> models.SessionEndResponse:
        """Close a session and leave a handoff for the next one.

        The session's profile entries end with it. It still takes late turns, and a repeat returns the stored
        handoff.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        notes: For the next session.
        """

    @operation(repeatable=True)
    def session_get(
        self,
        *,
        session_id: str,
        namespace: str | None = None,
        actor_id: str | None = None,
        limit_chars: int | None = None,
        fallback_model: str | None = None,
    ) -> models.SessionGetResponse:
        """Read a session's history within a budget.

        If it is longer than `limit_chars`, a summary stands for its oldest part. No message is removed.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        limit_chars: Counts text and tool-call arguments.
        fallback_model: Writes the summary if the namespace has no chat model. Needs a `write` key.
        """

    @operation(repeatable=True, keyed=True)
    def session_pop(
        self,
        *,
        session_id: str,
        namespace: str | None = None,
        actor_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.SessionPopResponse:
        """Undo the newest message.

        What was made from it goes too, and a fact that it superseded is current again.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        idempotency_key: Makes a repeat of this call harmless.
        """

    @operation(repeatable=True, keyed=True)
    def session_rewind(
        self,
        *,
        session_id: str,
        to_seq: int,
        namespace: str | None = None,
        actor_id: str | None = None,
        clear: bool = False,
        last_message_id: str | None = None,
        turns: Sequence[Mapping[str, Any] | BaseModel] | None = None,
        agent_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        remember: bool = True,
        idempotency_key: str | None = None,
    ) -> models.SessionRewindResponse:
        """Undo every message after one, for an edit or a regenerated answer.

        It does what `session_pop` would do for each of them, and then adds `turns`. Both happen, or neither.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        to_seq: The last message to keep, or 0 for none.
        clear: With `to_seq` 0: clear the messages as `session_clear` does, so that they stay searchable.
        last_message_id: The newest message that you read. If the history now ends otherwise, the answer is 409.
        turns: Added in place of what is undone, as by `add`. Each may have its own `occurred_at`.
        agent_id: Of the turns.
        metadata: Of the turns.
        remember: False keeps the turns as history only: never searched, recalled or read for facts.
        idempotency_key: Makes a repeat of this call harmless.
        """

    @operation(repeatable=False)
    def session_start(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        agent_id: str | None = None,
        session_id: str | None = None,
    ) -> models.SessionStartResponse:
        """Get or create a session, with the handoff of the one before.

        It never reopens a session, and `add` does not need it.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        session_id: A new one is made up without it.
        """

    @operation(repeatable=True)
    def status(
        self,
        *,
        namespace: str | None = None,
        actor_id: str | None = None,
        limit: int = 100,
        cursor: str | None = None,
        id: str | None = None,
        session_id: str | None = None,
        agent_id: str | None = None,
        idempotency_key: str | None = None,
        status: Literal["ACCEPTED", "PROCESSING", "READY", "SKIPPED", "FAILED"] | None = None,
        offset: int = 0,
    ) -> models.EventPage:
        """Say what became of calls to `add`, newest first.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        cursor: `next_cursor` of the page before.
        """

    iter_events = status.each(lambda page: page.events)

    @operation(repeatable=False)
    def update_memory(
        self,
        *,
        id: str,
        namespace: str | None = None,
        actor_id: str | None = None,
        quote: str | None = None,
        content: str | None = None,
        retract: Literal[True] | None = None,
        standing: bool | None = None,
        keep_rest: bool = False,
        if_version: int | None = None,
    ) -> models.Memory:
        """Reword or retract a statement or a fact, or put it in the standing picture or take it out.

        The wrong words leave later prompts, with their copies and the assistant's echoes. History is untouched.

        namespace: The client's own, by default.
        actor_id: Whose data. A key bound to an actor may leave it out.
        id: A turn's or a fact's id, which stays the same.
        quote: The words to change, whatever their case and punctuation. By default, the whole memory.
        content: The right wording.
        retract: Take it out, with nothing in its place.
        standing: Put it in the standing picture, or take it out of that alone.
        keep_rest: With `content` and no `quote`: change only the words of a turn that `content` resembles.
        if_version: Refuse with 409 unless the memory is at this `version`.
        """

    @operation(repeatable=True)
    def update_namespace(
        self, *, name: str, config: params.Config | None = None, state: Literal["ACTIVE", "INACTIVE"] | None = None
    ) -> models.Namespace:
        """Change a namespace's configuration or state.

        A new embedding model or language rebuilds the search index in the background, while the old one serves.

        config: Parts left out stay as they are. Null clears a part.
        state: An inactive namespace refuses new data, and still reads and deletes.
        """

    @operation(repeatable=True)
    def usage(
        self, *, namespace: str | None = None, since: datetime | str | None = None, until: datetime | str | None = None
    ) -> models.UsageResponse:
        """Count a namespace's calls to hosted models and their tokens, by day, model and purpose.

        The built-in embedder has no provider to pay, and is not counted.

        namespace: The client's own, by default.
        since: The first day, such as `2026-03-01`. A time stands for its UTC day.
        until: The last day, which is included.
        """

    @operation(repeatable=True)
    def whoami(self) -> models.Identity:
        """Say what the calling key may do, and where."""
