// Written by `make generate`.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        ActorActivity: {
            actor_id: string;
            /** Format: date-time */
            last_activity_at: string;
        };
        ActorPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            actors: components["schemas"]["ActorActivity"][];
        };
        AddRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id?: string | null;
            /** @description Messages of OpenAI, Anthropic, Bedrock Converse or the Vercel AI SDK, or Responses items. Bytes go in base64. Each may have its own `occurred_at`. */
            turns?: {
                [key: string]: any;
            }[] | null;
            /** @description In place of `turns`: the whole conversation, as your application holds it. The session is brought into line with it, so a turn that differs is an edit. Each turn may have a `tracking_id` and `remember`. */
            history?: {
                [key: string]: any;
            }[] | null;
            history_options?: components["schemas"]["HistoryOptions"];
            agent_id?: string | null;
            /** @description Makes a repeat of this call harmless. */
            idempotency_key?: string | null;
            metadata?: {
                [key: string]: any;
            } | null;
            /** @description When the turns were said. Now, by default. */
            occurred_at?: string | null;
            /**
             * @description False keeps the turns as history only: never searched, recalled or read for facts.
             * @default true
             */
            remember?: boolean;
            /** @description In place of `turns`: a file's conversation. Only what is neither stored nor erased is added. */
            imported?: components["schemas"]["ImportPart"] | null;
            /**
             * @description Return only once the turns are searchable.
             * @default false
             */
            wait?: boolean;
        };
        AddResponse: {
            /** Format: uuid */
            event_id: string;
            /** @enum {string} */
            status: "ACCEPTED" | "PROCESSING" | "READY" | "SKIPPED" | "FAILED";
            replayed: boolean;
            /** @description One for each turn, in order. With `history`, for each new one. */
            message_ids: string[];
            /** @description With `history`: stands for all of it in a later call. */
            history_cursor: string | null;
            imported: components["schemas"]["ImportResult"] | null;
            /**
             * @description Names the turns that hold content in no known shape.
             * @default []
             */
            warnings: components["schemas"]["Notice"][];
        };
        /** @description Lets callers in with a JWT, each bound to one actor. */
        Auth: {
            /** @description Its name in the operator's `BACKSTORY_ISSUERS`. */
            issuer: string;
            /** @enum {string} */
            role: "read" | "write";
            /**
             * @description The claim that holds the caller's `actor_id`.
             * @default sub
             */
            actor_claim?: string;
            /** @description Values that a token must carry. Without any, every user of the issuer is let in. Required where namespaces share an issuer, if only as `{}`. */
            claims?: {
                [key: string]: string | number | boolean;
            } | null;
            /** @description Actors that every such caller may name in `include`. */
            may_include?: string[] | null;
            /** @description A claim that lists more of them. */
            include_claim?: string | null;
        };
        /** @description The name of a session, document or profile entry is null once that has been erased. */
        Change: {
            /** @description Its place in the namespace's feed. Numbers rise, and some are left out. */
            number: number;
            /** @description Goes on after this change. */
            cursor: string;
            /** @description Such as `fact.learnt`. Pass over a type that you do not know. */
            type: string;
            /** Format: date-time */
            at: string;
            namespace: string;
            /** @description Null for an actor that is gone. */
            actor_id: string | null;
            /** @description As in the audit log. `actor.erased` names its actor only by this. */
            actor_hash: string | null;
            memory_ids: string[];
            message_ids: string[];
            event_id: string | null;
            session_id: string | null;
            document_id: string | null;
            /** @description A profile entry's, from when it is first set until it is deleted. */
            entry_id: string | null;
            /** @description A profile entry's. */
            key: string | null;
            /** @description The actor that was merged into this one. */
            source_actor_id: string | null;
            source_actor_hash: string | null;
            /** @description The audit log's entry for an erased actor or namespace. */
            deletion_id: string | null;
        };
        ChangePage: {
            /** @description Oldest first. */
            changes: components["schemas"]["Change"][];
            /** @description Never null. Come back with it for later changes. */
            next_cursor: string;
            /** @description False once the reader has caught up. */
            has_more: boolean;
        };
        Changes: {
            /** @description Add it to the end of your system prompt. */
            system: string;
            /** @description The system turns that open the session, unless the history has them. */
            instructions: string;
            /** @description In order. Any turn that none of them names stays as it is. */
            edits: components["schemas"]["Edit"][];
        };
        Config: {
            model_spec?: components["schemas"]["ModelSpec"];
            extraction?: components["schemas"]["Extraction"] | null;
            /**
             * @description For keyword stemming.
             * @default english
             */
            language?: string;
            /**
             * @description What the standing picture is made from. `statements` also takes facts.
             * @default statements
             * @enum {string}
             */
            standing?: "statements" | "facts" | "off";
            /** @description Null in a namespace of an earlier release. Results are then remembered, but not sent to a hosted embedding model. */
            tools?: components["schemas"]["Tools"] | null;
            retention?: components["schemas"]["Retention"] | null;
            limits?: components["schemas"]["Limits"] | null;
            auth?: components["schemas"]["Auth"] | null;
        };
        /** @description All that this request needs besides the session's turns, for messages of your own. Either may be empty. */
        ContextMemory: {
            /** @description The profile, the standing picture and the summary. Add it to your system prompt. */
            system: string;
            /** @description What bears on this request. Put it at the start of the last user turn. */
            recalled: string;
        };
        ContextReason: {
            /** Format: uuid */
            memory_id: string;
            /** @description Whose memory it is. */
            actor_id: string;
            /** @description `standing`, `memories` or `last_session`. */
            block: string;
            /** @description It tells something `lasting` about the user, `matches` the request, was `replaced` by a fact that matches, `leads_in` to another memory, or is from the `last_session`. */
            reason: string;
            /** @description As in `search`, if it matches. */
            score: number | null;
            /**
             * @description What was quoted of it.
             * @default
             */
            text: string;
            /**
             * @description False if an earlier prompt of the session brought it in.
             * @default true
             */
            is_new: boolean;
        };
        ContextRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @description With a `query` it may be left out, for memory alone. */
            session_id?: string | null;
            /** @description Added to the session first, as by `add`. Needs the role `write`. */
            turns?: {
                [key: string]: any;
            }[] | null;
            /** @description In place of `turns`: the whole conversation, as your application holds it. The session is brought into line with it, so a turn that differs is an edit. Each turn may have a `tracking_id` and `remember`. */
            history?: {
                [key: string]: any;
            }[] | null;
            history_options?: components["schemas"]["HistoryOptions"];
            /** @example 4000 */
            max_tokens: number;
            /**
             * @description Held back, for the reply and for what you add to the prompt.
             * @default 0
             */
            reserve_tokens?: number;
            /** @description A larger budget for a step that brings tool results. */
            loop_tokens?: number | null;
            /**
             * @description Each adds a tier to the one before: recent turns, a summary, the profile, memories.
             * @default retrieval
             * @enum {string}
             */
            strategy?: "truncate" | "summarize" | "hierarchical" | "retrieval";
            /** @description What to find memories for. By default, what the user last asked. */
            query?: string | null;
            /** @description Use only this agent's memories, and add `turns` as this agent. */
            agent_id?: string | null;
            include?: string[] | null;
            /** @description Use only memories of these kinds. */
            kinds?: ("turn" | "fact" | "document")[] | null;
            /** @description Use only memories whose metadata matches. */
            filter?: {
                [key: string]: any;
            } | null;
            /** @description The most that memories may take, the standing picture included. */
            memory_tokens?: number | null;
            /**
             * @description Say why each memory is in the prompt, and why the nearest others are not.
             * @default false
             */
            explain?: boolean;
            /**
             * @description For people, not models: `system` is plain text, and `messages` are as `get_messages` makes them with it.
             * @default false
             */
            readable?: boolean;
            /**
             * @description Record nothing, so that the session's next prompt is not affected.
             * @default false
             */
            preview?: boolean;
            /**
             * @description Add the format's own cache marks, after the head and at the end.
             * @default false
             */
            cache_breakpoints?: boolean;
            /**
             * @description With `history`: answer with `changes` to it, in place of `messages`.
             * @default false
             */
            changes?: boolean;
            /**
             * @description Input for Chat Completions, the Responses API, Anthropic, Bedrock Converse or the Vercel AI SDK.
             * @default chat
             * @enum {string}
             */
            format?: "chat" | "responses" | "anthropic" | "bedrock" | "ai-sdk";
            /** @description With `turns`: a repeat of this call adds nothing. */
            idempotency_key?: string | null;
            /** @description With `turns`: their metadata. */
            metadata?: {
                [key: string]: any;
            } | null;
            /**
             * @description False keeps the turns as history only: never searched, recalled or read for facts.
             * @default true
             */
            remember?: boolean;
        };
        ContextResponse: {
            /** @description For `anthropic`, `bedrock` and `ai-sdk`: pass it as `system`. Otherwise null. */
            system: string | {
                [key: string]: any;
            }[] | null;
            /** @description Pass them as `messages` or `input`. For `bedrock`, bytes are in base64. */
            messages: {
                [key: string]: any;
            }[];
            usage: components["schemas"]["ContextUsage"];
            /** @description The quoted memories that bear on this request, best first. */
            memory_ids: string[];
            /** @description The memories that the standing picture quotes. */
            standing_ids: string[];
            /** @description With `explain`: one for each memory. */
            reasons: components["schemas"]["ContextReason"][] | null;
            /** @description With `explain`: the nearest misses. */
            left_out: components["schemas"]["LeftOut"][] | null;
            warnings: components["schemas"]["Notice"][];
            memory: components["schemas"]["ContextMemory"];
            /**
             * @description While it stays the same, each prompt begins with the one before.
             * @default 0
             */
            epoch: number;
            /** @description If asked for: what turns the history into the prompt. */
            changes: components["schemas"]["Changes"] | null;
            /** @description The event that holds `turns`, if any were sent. */
            event_id: string | null;
            /** @description With `history`: stands for all of it in a later call. */
            history_cursor: string | null;
        };
        /** @description Estimated tokens, by tier. */
        ContextUsage: {
            /** @description The system and developer turns that open the session. */
            instructions: number;
            profile: number;
            summary: number;
            /** @description The standing picture, and all the recalled lines that the prompt holds. */
            memories: number;
            recent: number;
            total: number;
        };
        Correction: {
            /** @default 1 */
            version?: number;
            /** @description A turn's text as it stands now, if that has changed. */
            content?: string | null;
            /** @description Set while nothing of a turn is left. */
            retracted_at?: string | null;
            /**
             * @description True for a reply to an erased turn.
             * @default false
             */
            answers_erased?: boolean;
            /** @default [] */
            marks?: components["schemas"]["Mark"][];
            /**
             * @description Retracted statements, by which later echoes are known.
             * @default []
             */
            claims?: components["schemas"]["Retraction"][];
        };
        CreateKeyRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @enum {string} */
            role: "read" | "write";
            /** @description Bind the key to this actor alone. */
            actor_id?: string | null;
            /** @description Actors that a bound key may name in `include`. It can do nothing else with them. */
            may_include?: string[] | null;
            /**
             * @description Let a key that is bound to no actor call `search_actors`.
             * @default false
             */
            may_search_actors?: boolean;
            expires_at?: string | null;
        };
        CreatedKey: {
            /** Format: uuid */
            key_id: string;
            /** @description Shown once. Only its hash is stored. */
            key: string;
        };
        DailyUsage: {
            /**
             * Format: date
             * @description In UTC.
             */
            day: string;
            model: string;
            /** @enum {string} */
            purpose: "extract" | "summary" | "embed";
            calls: number;
            input_tokens: number;
            output_tokens: number;
        };
        DeleteNamespaceRequest: {
            name: string;
            /** @description For the audit log, which keeps it. */
            reason: string;
            /**
             * @description Only count what would go.
             * @default false
             */
            dry_run?: boolean;
        };
        DeleteRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            selector: components["schemas"]["Selector"];
            /** @description Only within this session. */
            session_id?: string;
            /** @description Only what was said with this agent. */
            agent_id?: string;
            /**
             * @description Also erase the assistant's replies to the selected turns, with their tools' results.
             * @default false
             */
            with_replies?: boolean;
            /** @description For the audit log, which keeps it. The actor's id and quotations of the erased text are blanked. */
            reason: string;
            /**
             * @description Only count what would go.
             * @default false
             */
            dry_run?: boolean;
            /**
             * @description With `dry_run`: also answer with a `preview`.
             * @default false
             */
            explain?: boolean;
        };
        DeleteResponse: {
            /** @description Null for a dry run. */
            deletion_id: string | null;
            /**
             * @description `PENDING` data is out of reach, and is being removed. `list_deletions` shows when that ends.
             * @enum {string}
             */
            state: "DONE" | "PENDING" | "PREVIEW";
            deleted: components["schemas"]["DeletedCounts"];
            /** @description `counts_incomplete` when there was too much to count in one call. */
            warnings: components["schemas"]["Notice"][];
            /** @description If `explain` asked for it. */
            preview: components["schemas"]["Preview"] | null;
        };
        DeletedCounts: {
            /** @default 0 */
            memories: number;
            /** @default 0 */
            messages: number;
            /**
             * @description Summaries and handoffs.
             * @default 0
             */
            summaries: number;
            /** @default 0 */
            profile_entries: number;
            /** @default 0 */
            sessions: number;
            /**
             * @description Each is also one of the `messages` and one of the `memories`.
             * @default 0
             */
            documents: number;
        };
        Deletion: {
            /** Format: uuid */
            deletion_id: string;
            /** Format: date-time */
            created_at: string;
            finished_at: string | null;
            /** @description The key that asked: `admin` for the admin key, null for retention. */
            key_id: string | null;
            reason: string | null;
            /** @enum {string} */
            selector: "ids" | "message_ids" | "event_ids" | "document_ids" | "filter" | "before" | "since" | "contains" | "all" | "namespace" | "retention";
            /** @description Null for a namespace, retention and older releases' entries. */
            scope: components["schemas"]["DeletionScope"] | null;
            /** @description A keyed hash of the actor's id. */
            actor_hash: string | null;
            /** @enum {string} */
            state: "DONE" | "PENDING";
            deleted: components["schemas"]["DeletedCounts"];
        };
        DeletionPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            /** @description Newest first. */
            deletions: components["schemas"]["Deletion"][];
        };
        /** @description How a deletion was narrowed. It names no session or agent. */
        DeletionScope: {
            one_session: boolean;
            one_agent: boolean;
            since: string | null;
            before: string | null;
        };
        Document: {
            document_id: string;
            title: string | null;
            metadata: {
                [key: string]: any;
            };
            size_bytes: number;
            /** Format: uuid */
            event_id: string;
            /**
             * @description Its event's. It is `READY` once it is found by meaning too.
             * @enum {string}
             */
            status: "ACCEPTED" | "PROCESSING" | "READY" | "SKIPPED" | "FAILED";
            /** Format: date-time */
            updated_at: string;
            text: string;
        };
        DocumentOverview: {
            document_id: string;
            title: string | null;
            metadata: {
                [key: string]: any;
            };
            size_bytes: number;
            /** Format: uuid */
            event_id: string;
            /**
             * @description Its event's. It is `READY` once it is found by meaning too.
             * @enum {string}
             */
            status: "ACCEPTED" | "PROCESSING" | "READY" | "SKIPPED" | "FAILED";
            /** Format: date-time */
            updated_at: string;
        };
        DocumentPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            /** @description In order of id. */
            documents: components["schemas"]["DocumentOverview"][];
        };
        DocumentRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @example refunds */
            document_id: string;
        };
        /** @description To the turns of the history from `start` up to `stop`, counted from its first, with those of any cursor. */
        Edit: {
            start: number;
            stop: number;
            /**
             * @description They take their place, in `format`.
             * @default []
             */
            turns: {
                [key: string]: any;
            }[];
            /** @description If set, the one turn stays, with this text at its start. */
            prepend: string | null;
        };
        EndedStatement: {
            /** @description The words of the turn that it is about. */
            content: string;
            /** Format: uuid */
            fact_id: string;
            /** Format: date-time */
            valid_to: string;
            /** @description True if `update_memory` declared it wrong. */
            retracted: boolean;
        };
        Event: {
            /** Format: uuid */
            event_id: string;
            /** @enum {string} */
            status: "ACCEPTED" | "PROCESSING" | "READY" | "SKIPPED" | "FAILED";
            /** @description The stage that is next, or that failed: `index`, `embed` or `extract`. */
            stage: string | null;
            actor_id: string | null;
            session_id: string | null;
            agent_id: string | null;
            idempotency_key: string | null;
            attempts: number;
            memory_count: number;
            /** @description Facts that the model proposed and the grounding checks refused. */
            dropped_facts: number;
            /** @description How many for each reason: `malformed`; `no_quotation` of the user's words; `not_a_fact`; `unsupported` by its quotation; `read_back` from the assistant or the record; a `secret`; `retracted` before. `supersession` counts refused claims that one fact ends another. Both facts are kept. */
            dropped_reasons: {
                [key: string]: number;
            };
            usage: components["schemas"]["Usage"];
            /** @description Why it failed, or why it is waiting for another attempt. */
            error: string | null;
            /** @description When that wait ends, unless `retry` ends it sooner. */
            next_attempt_at: string | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            updated_at: string;
        };
        EventPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            events: components["schemas"]["Event"][];
        };
        EventRecord: {
            /**
             * @description Of the record format.
             * @constant
             */
            version: 1;
            actor_id: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "event";
            /** Format: uuid */
            id: string;
            session_id?: string | null;
            agent_id?: string | null;
            idempotency_key?: string | null;
            metadata?: {
                [key: string]: any;
            } | null;
            /**
             * @description True if only placeholders are left of its messages.
             * @default false
             */
            erased?: boolean;
            /**
             * @description True if its facts had yet to be extracted.
             * @default false
             */
            facts_pending?: boolean;
            /** Format: date-time */
            created_at: string;
        };
        ExportPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            /** @description Parents first. A page before the last can be short, or empty. */
            records: (components["schemas"]["SessionRecord"] | components["schemas"]["EventRecord"] | components["schemas"]["MessageRecord"] | components["schemas"]["FactRecord"] | components["schemas"]["SummaryRecord"] | components["schemas"]["HandoffRecord"] | components["schemas"]["ProfileEntryRecord"])[];
        };
        ExportRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
        };
        Extraction: {
            /** @description Steers which facts are kept. */
            instructions?: string | null;
            /** @description Also keep what the assistant did and learnt. True shows the model tools' results too. Left out, it is on without them if `instructions` speak of the assistant, the agent or a tool. */
            assistant?: boolean | null;
        };
        FactRecord: {
            /**
             * @description Of the record format.
             * @constant
             */
            version: 1;
            actor_id: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "fact";
            /** Format: uuid */
            id: string;
            /**
             * Format: uuid
             * @description Gives it its session, agent and metadata.
             */
            event_id: string;
            content: string;
            source_message_ids: string[];
            /**
             * @description Those of its sources that only said it again.
             * @default []
             */
            confirmed_by?: string[];
            /**
             * @description Messages that it does not cite, but took a name or number from.
             * @default []
             */
            context_ids?: string[];
            /** Format: date-time */
            occurred_at: string;
            /** Format: date-time */
            valid_from: string;
            valid_to?: string | null;
            superseded_by?: string | null;
            /** @description The corrected fact, of which this is an earlier wording. */
            version_of?: string | null;
            retracted_at?: string | null;
            /** Format: date-time */
            created_at: string;
            /**
             * @description For each source, its clauses that state the fact. Left out for none.
             * @default {}
             */
            quotes?: {
                [key: string]: string[];
            };
            /** @description Set if it is about what the assistant did or learnt. Left out for none. */
            role?: string | null;
            /** @description What it is about. Left out for none. */
            category?: string | null;
            /** @description Set if only so much of its date is known. Left out for none. */
            date_precision?: ("year" | "month") | null;
            /** @description When a plan stops being current. Left out for none. */
            lapses_at?: string | null;
            /** @description Minutes east of UTC. Left out for none. */
            utc_offset?: number | null;
            /** @description What has been changed about its memory. Left out for nothing. */
            correction?: components["schemas"]["Correction"] | null;
        };
        GetMessagesRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
            session_id?: string | null;
            /** @description Also finds cleared messages. Unknown ids are left out. */
            message_ids?: string[] | null;
            /**
             * @default asc
             * @enum {string}
             */
            order?: "asc" | "desc";
            /** @description With `session_id`: only messages after this one. */
            after_seq?: number | null;
            /** @description With `session_id`: only messages before this one. */
            before_seq?: number | null;
            /** @description Makes each `message` a page of its tool results as plain text, from this character on: `text` of up to 10 KB, which is null if it has no result, the `length` of the whole, and `next_offset`. */
            result_offset?: number | null;
            /**
             * @description Makes each `message` its `role`, `name` and `parts`, for people to read. A part has a `kind` (`text`, `attachment`, `reasoning`, `call`, `result`, `error`, `denied`, `approval`, `source` or `other`), a `text`, and may have a `name` and a `call_id`.
             * @default false
             */
            readable?: boolean;
        };
        GetPromptRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id: string;
            /** @description Of the reply. */
            seq: number;
            /**
             * @description For people, not models: `system` is plain text, and `messages` are as `get_messages` makes them with it.
             * @default false
             */
            readable?: boolean;
        };
        GetPromptResponse: {
            /** @description For `anthropic`, `bedrock` and `ai-sdk`: pass it as `system`. Otherwise null. */
            system: string | {
                [key: string]: any;
            }[] | null;
            /** @description Pass them as `messages` or `input`. For `bedrock`, bytes are in base64. */
            messages: {
                [key: string]: any;
            }[];
            usage: components["schemas"]["ContextUsage"];
            /** @description The quoted memories that bear on this request, best first. */
            memory_ids: string[];
            /** @description The memories that the standing picture quotes. */
            standing_ids: string[];
            /** @description With `explain`: one for each memory. */
            reasons: components["schemas"]["ContextReason"][] | null;
            /** @description With `explain`: the nearest misses. */
            left_out: components["schemas"]["LeftOut"][] | null;
            warnings: components["schemas"]["Notice"][];
            epoch: number;
            /** @description How many of `messages` the prompt before had too. 0 in a new epoch. */
            repeated_messages: number;
            settings: components["schemas"]["PromptSettings"];
            /** Format: date-time */
            created_at: string;
        };
        /** @description What a session leaves to the next one. */
        Handoff: {
            session_id: string;
            notes: string | null;
            /** Format: date-time */
            started_at: string;
            /** Format: date-time */
            closed_at: string;
            message_count: number;
            /** @description Null if the session was empty. */
            summary: string | null;
            last_turns: components["schemas"]["MessageItem"][];
        };
        HandoffRecord: {
            /**
             * @description Of the record format.
             * @constant
             */
            version: 1;
            actor_id: string;
            session_id: string;
            after_seq: number;
            through_seq: number;
            /** @description Says which messages those were. */
            source_digest: string;
            message_count: number;
            /** Format: date-time */
            created_at: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "handoff";
            notes?: string | null;
            summary?: string | null;
            last_turns: components["schemas"]["HandoffTurn"][];
        };
        HandoffTurn: {
            /** Format: uuid */
            message_id: string;
            seq: number;
            /** Format: date-time */
            occurred_at: string;
            erased: boolean;
            message: {
                [key: string]: any;
            };
        };
        HistoryOptions: {
            /**
             * @description What becomes of stored turns that `history` lacks. `whole` undoes them. `shared` does too, but only those that were in a history before. `cautious` undoes no question, and starts the session afresh instead. `tracked` keeps all but the `removed`. With `latest`, `history` is only the exchange in progress.
             * @default whole
             * @enum {string}
             */
            mode?: "whole" | "shared" | "cautious" | "tracked" | "latest";
            /** @description `history_cursor` of an earlier answer. `history` then holds only the turns after its own. */
            cursor?: string | null;
            /** @description How many of the cursor's turns are unchanged. All, by default. */
            known?: number | null;
            /**
             * @description The cursor is also stale if another writer has added to the session since.
             * @default false
             */
            exact?: boolean;
            /**
             * @description With `tracked`: a prompt also shows the turns before the history.
             * @default false
             */
            shows_trimmed?: boolean;
            /**
             * @description The history goes on in another call, so nothing after this part is undone.
             * @default false
             */
            more?: boolean;
            /**
             * @description With `tracked`: the `tracking_id` of each turn taken back.
             * @default []
             */
            removed?: string[];
            /**
             * @description With `tracked`: also undo a branch that the history has left.
             * @default false
             */
            forks?: boolean;
            /**
             * @description Start the session afresh from the history. Its old turns stay searchable.
             * @default false
             */
            clear?: boolean;
            /** @description Stores the turns as this agent's. Unlike `agent_id` of `context`, it narrows no recall. */
            agent_id?: string | null;
        };
        Identity: {
            key_id: string;
            /** @description `read`, `write` or `admin`. */
            role: string;
            /** @description Null for the admin key. */
            namespace: string | null;
            /** @description Null unless the key is bound to an actor. */
            actor_id: string | null;
            /** @description The other actors that a bound key may name in `include`. */
            may_include: string[];
            may_search_actors: boolean;
        };
        ImportPart: {
            /** @description Each has a `turn`, and may have its `id` in the file, an `agent_id` and `metadata`. `after_gap` says that a bad record came before it, `repeat` numbers equal turns, and `place_in_file` undoes a sort. */
            records: {
                [key: string]: any;
            }[];
            /**
             * @description Without a `session_id`: continue a session that fits, or name one.
             * @default false
             */
            finds_session?: boolean;
            /**
             * @description Sessions of the file's other conversations.
             * @default []
             */
            taken?: string[];
            /**
             * @description The conversation goes on in another call.
             * @default false
             */
            more?: boolean;
            /** @description From the answer to the part before. */
            cursor?: string | null;
        };
        ImportResult: {
            session_id: string | null;
            /** @description Of each record. With `more`, send any that have none again. */
            outcomes: ("new" | "present" | "erased" | "refused")[];
            /** @description Of each record that was refused. */
            problems: string[];
            cursor: string | null;
        };
        InitRequest: {
            name: string;
            config?: components["schemas"]["Config"] | null;
        };
        Key: {
            /** Format: uuid */
            key_id: string;
            /** @enum {string} */
            role: "read" | "write";
            actor_id: string | null;
            may_include: string[];
            may_search_actors: boolean;
            /** Format: date-time */
            created_at: string;
            expires_at: string | null;
            revoked_at: string | null;
        };
        KeyPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            keys: components["schemas"]["Key"][];
        };
        LeftOut: {
            /** Format: uuid */
            memory_id: string;
            actor_id: string;
            text: string;
            score: number | null;
            /** @description There was `no_room` for it, it is a `weak_match`, or it was `retracted`. */
            cause: string;
        };
        Limits: {
            /** @description Past this many tokens of hosted models, their work waits for the next UTC day. */
            tokens_per_day?: number | null;
        };
        ListActorsRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
        };
        ListChangesRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
            /** @description Only this actor's changes. */
            actor_id?: string | null;
            /**
             * @description Without a `cursor`: start after the newest change, not at the oldest.
             * @default false
             */
            from_now?: boolean;
        };
        ListDeletionsRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
            /** @description One deletion. */
            id?: string | null;
        };
        ListDocumentsRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
        };
        ListKeysRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
        };
        ListMemoriesRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id?: string | null;
            agent_id?: string | null;
            kinds?: ("turn" | "fact" | "document")[] | null;
            filter?: {
                [key: string]: any;
            } | null;
            /** @description Only what occurred at or after this time. */
            since?: string | null;
            /** @description Only what occurred before this time. */
            until?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
            /**
             * @description Also list retracted turns, and facts that are no longer current.
             * @default false
             */
            include_history?: boolean;
            /** @description The facts that held at this time, and the turns up to it. */
            as_of?: string | null;
            /** @description Only these memories. */
            ids?: string[] | null;
            /**
             * @description Only those that `update_memory` has changed.
             * @default false
             */
            corrected?: boolean;
            /**
             * @description Also answer with `total_count`.
             * @default false
             */
            include_total?: boolean;
        };
        ListSessionsRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
            agent_id?: string | null;
            session_id?: string | null;
        };
        Mark: {
            /** @description Null for the whole memory. */
            quote: string | null;
            /** @description True if it was put in the standing picture, false if it was taken out. */
            standing: boolean;
        };
        Memory: {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            kind: "turn" | "fact" | "document";
            /** @description As `update_memory` left it. In a search result, a passage of a long turn or of a document. */
            content: string;
            /** @description 1 at first. It goes up with each correction. */
            version: number;
            source_message_ids: string[];
            session_id: string | null;
            agent_id: string | null;
            metadata: {
                [key: string]: any;
            };
            /** Format: date-time */
            occurred_at: string;
            /** @description Minutes east of UTC where it was said, if its sender gave that. */
            utc_offset: number | null;
            /** Format: date-time */
            created_at: string;
            /** @description Who said a turn, or `tool` for a result. `assistant` on a fact about what it did or learnt. */
            role: string | null;
            /** @description A turn's speaker, up to 256 characters. */
            name: string | null;
            /** @description The tool that gave a result, if its call or message names one. */
            tool_name: string | null;
            /** @description Whether a statement of a turn is no longer current. In a search result, the one that matched. */
            outdated: boolean;
            /** @description The statements in `content` that are not current. */
            ended_statements: components["schemas"]["EndedStatement"][];
            /** @description True for a reply to an erased turn, which no prompt quotes. */
            answers_erased: boolean;
            document_id: string | null;
            /** @description Documents only. */
            title: string | null;
            /** @description What a fact is about, such as `health`, `work` or `plan`. */
            category: string | null;
            /** @description Set if only so much of a fact's date is known. */
            date_precision: ("year" | "month") | null;
            /** @description When a plan stops being current. */
            lapses_at: string | null;
            /** @description Facts only. */
            valid_from: string | null;
            /** @description When a fact stopped being current. */
            valid_to: string | null;
            /** @description The fact that took this one's place. */
            superseded_by: string | null;
            /** @description When `update_memory` declared all of this wording wrong. */
            retracted_at: string | null;
        };
        MemoryPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            /** @description Newest first, by `occurred_at`. */
            memories: components["schemas"]["Memory"][];
            /** @description If asked for: how many there are on all pages. */
            total_count: number | null;
        };
        MergeRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description The actor that ends empty, such as an anonymous visitor. */
            source: string;
            /** @description The actor that gets its data. It need not exist yet. */
            into: string;
        };
        MergeResponse: {
            /**
             * @description While it is `PENDING`, calls about `into` answer 503. Repeat this call to see when that ends.
             * @enum {string}
             */
            state: "DONE" | "PENDING";
            /** @description The first 1,000 ids that both actors had. */
            renamed: components["schemas"]["Renamed"][];
        };
        MessageItem: {
            /**
             * @default message
             * @constant
             */
            kind: "message";
            /** Format: uuid */
            message_id: string;
            session_id: string | null;
            /** @description Its place in the session. A pop leaves a gap. Null without a session. */
            seq: number | null;
            /** Format: date-time */
            occurred_at: string;
            /** @description True if `message` is only a placeholder. */
            erased: boolean;
            /**
             * @description False if it was added as history only.
             * @default true
             */
            remember: boolean;
            /** @description The turn, as it was sent. */
            message: {
                [key: string]: any;
            };
        };
        MessagePage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            messages: components["schemas"]["MessageItem"][];
            /** @description All the messages of the session's history, or all that the ids found. */
            total_count: number;
        };
        MessageRecord: {
            /**
             * @description Of the record format.
             * @constant
             */
            version: 1;
            actor_id: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "message";
            /** Format: uuid */
            id: string;
            /** Format: uuid */
            event_id: string;
            session_id?: string | null;
            seq?: number | null;
            message: {
                [key: string]: any;
            };
            /** @default false */
            erased?: boolean;
            /**
             * @description False if it is history only. Left out if true.
             * @default true
             */
            remember?: boolean;
            /**
             * @description True if it backed a fact that is no longer current.
             * @default false
             */
            outdated?: boolean;
            /** @description What has been changed about its memory. Left out for nothing. */
            correction?: components["schemas"]["Correction"] | null;
            /**
             * @description The same for its further memories, which are tools' results, numbered from 1. Left out for none.
             * @default {}
             */
            result_corrections?: {
                [key: string]: components["schemas"]["Correction"];
            };
            /** @description An equal message, cleared from the session, whose memory it shares. */
            repeat_of?: string | null;
            /** Format: date-time */
            occurred_at: string;
            /** @description Minutes east of UTC where it was said. Left out for none. */
            utc_offset?: number | null;
            /** Format: date-time */
            created_at: string;
        };
        ModelSpec: {
            /** @default builtin */
            embedding?: string;
            /** @description Extracts facts and writes summaries. Null for none. */
            llm?: string | null;
        };
        Namespace: {
            /** Format: uuid */
            id: string;
            name: string;
            config: components["schemas"]["Config"];
            /** @enum {string} */
            state: "ACTIVE" | "INACTIVE";
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            updated_at: string;
            /** @description Null when the search index is current. */
            rebuilding: components["schemas"]["Rebuilding"] | null;
        };
        NamespacePage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            namespaces: components["schemas"]["Namespace"][];
        };
        /** @description A warning: the answer is usable, but less than it could have been. */
        Notice: {
            code: string;
            message: string;
        };
        PageRequest: {
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
        };
        /** @description The start of what a deletion would take. */
        Preview: {
            /** @description Up to 50. `get_messages` reads them. */
            message_ids: string[];
            /** @description Up to 50 facts, summaries and other values that would go or be reworded, each cut to 2,000 characters. */
            texts: string[];
            /**
             * @description Up to 50.
             * @default []
             */
            profile_entries: components["schemas"]["PreviewedEntry"][];
            /** @description True if the actor's id is stored, and would go. */
            erases_actor_id: boolean;
            /** @description Working keys that are bound to the actor. They stay, with its id. */
            bound_key_ids: string[];
        };
        PreviewedEntry: {
            key: string;
            session_id: string | null;
            /** @description Its value, cut as `texts` are. */
            text: string;
        };
        ProfileDeleteRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            key?: string | null;
            all?: boolean | null;
            /** @description Delete this session's entries, not the actor's own. */
            session_id?: string | null;
            /** @description With `key`: refuse with 409 unless it is at this version. */
            if_version?: number | null;
        };
        ProfileDeleteResponse: {
            deleted: number;
        };
        ProfileEntry: {
            key: string;
            value: unknown;
            version: number;
            session_id: string | null;
            /** Format: date-time */
            updated_at: string;
            expires_at: string | null;
        };
        ProfileEntryRecord: {
            /**
             * @description Of the record format.
             * @constant
             */
            version: 1;
            actor_id: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "profile_entry";
            session_id?: string | null;
            key: string;
            value: unknown;
            /** @default 1 */
            entry_version?: number;
            expires_at?: string | null;
            /** Format: date-time */
            updated_at: string;
        };
        ProfileGetRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
            key?: string | null;
            /** @description Lays this session's entries over the actor's. */
            session_id?: string | null;
            /**
             * @description Also answer with `session_ids`.
             * @default false
             */
            include_sessions?: boolean;
        };
        ProfilePage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            entries: components["schemas"]["ProfileEntry"][];
            /** @description If asked for: up to 1,000 sessions that have entries, last changed first. */
            session_ids: string[] | null;
        };
        ProfileSetRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            key: string;
            /**
             * @description Any JSON.
             * @example penicillin
             */
            value: unknown;
            /** @description Keeps the entry to this session, until it ends. */
            session_id?: string | null;
            /** @description How long until it expires. */
            ttl_seconds?: number | null;
            /** @description In place of `ttl_seconds`. With neither, it never expires. */
            expires_at?: string | null;
            /** @description Refuse with 409 unless the entry is at this version. 0 means that it must not exist. */
            if_version?: number | null;
        };
        ProfileSetResponse: {
            key: string;
            value: unknown;
            version: number;
        };
        /** @description Those of the call to `context`. Its `query` and `filter` are never stored. */
        PromptSettings: {
            max_tokens: number;
            reserve_tokens: number;
            loop_tokens: number | null;
            memory_tokens: number | null;
            strategy: string;
            format: string;
            cache_breakpoints: boolean;
            agent_id: string | null;
            include: string[];
            kinds: string[] | null;
            /**
             * @description Whether it had a `filter`.
             * @default false
             */
            is_filtered: boolean;
        };
        PutDocumentRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @example refunds */
            document_id: string;
            /** @description Plain text or Markdown. Each paragraph is found by itself. */
            text: string;
            title?: string | null;
            metadata?: {
                [key: string]: any;
            } | null;
        };
        PutDocumentResponse: {
            /** Format: uuid */
            event_id: string;
            /** @description False if the document was already just like this, and was left as it is. */
            changed: boolean;
        };
        /** @description How far the search index has been rebuilt, in passages. */
        Rebuilding: {
            done: number;
            total: number;
            /** @description Why the rebuild is waiting for another attempt. */
            error: string | null;
        };
        Renamed: {
            /** @enum {string} */
            kind: "session" | "profile_key" | "document";
            /** @description Both actors had this id, and `into` keeps it. */
            old: string;
            /** @description What the source's is called now. */
            new: string;
        };
        ReprocessRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /**
             * @description Keywords, vectors or facts.
             * @example [
             *       "embed"
             *     ]
             */
            stages: ("index" | "embed" | "extract")[];
            /** @description Only events with a message that occurred at or after this time. */
            since?: string | null;
            /**
             * @description Only count.
             * @default false
             */
            dry_run?: boolean;
        };
        ReprocessResponse: {
            /** @description How many were queued, or would be. */
            events: number;
            /** @description With `extract`: about what the chat model will use. */
            estimated_tokens: number | null;
        };
        Request: Record<string, unknown>;
        RestoreRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description From `export`, in its order. */
            records: (components["schemas"]["SessionRecord"] | components["schemas"]["EventRecord"] | components["schemas"]["MessageRecord"] | components["schemas"]["FactRecord"] | components["schemas"]["SummaryRecord"] | components["schemas"]["HandoffRecord"] | components["schemas"]["ProfileEntryRecord"])[];
        };
        RestoreResponse: {
            restored: number;
            /** @description Records that were here already, or that this namespace has erased. */
            skipped: number;
        };
        Retention: {
            /** @description Erase messages this long after they were added. */
            days?: number | null;
        };
        Retraction: {
            said: string;
            /** @description Its words that still stand. */
            kept: string;
            /** Format: date-time */
            at: string;
        };
        RetryRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description One event. Without it, every failed or waiting event in the namespace. */
            id?: string | null;
        };
        RetryResponse: {
            /** @description Failed events that were queued again. */
            retried: number;
            /** @description Events that were waiting for another attempt, which now comes at once. */
            released: number;
        };
        RevokeKeyRequest: {
            /** Format: uuid */
            key_id: string;
        };
        RevokedKey: {
            /** Format: uuid */
            key_id: string;
            /** Format: date-time */
            revoked_at: string;
        };
        SearchActorsRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            session_id?: string | null;
            agent_id?: string | null;
            kinds?: ("turn" | "fact" | "document")[] | null;
            filter?: {
                [key: string]: any;
            } | null;
            /** @description Only what occurred at or after this time. */
            since?: string | null;
            /** @description Only what occurred before this time. */
            until?: string | null;
            query: string;
            /** @default 10 */
            limit?: number;
            /** @description The facts that held at this time, and the turns up to it. */
            as_of?: string | null;
            min_score?: number | null;
        };
        SearchRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id?: string | null;
            agent_id?: string | null;
            kinds?: ("turn" | "fact" | "document")[] | null;
            filter?: {
                [key: string]: any;
            } | null;
            /** @description Only what occurred at or after this time. */
            since?: string | null;
            /** @description Only what occurred before this time. */
            until?: string | null;
            query: string;
            include?: string[] | null;
            /** @default 10 */
            limit?: number;
            /** @description The facts that held at this time, and the turns up to it. */
            as_of?: string | null;
            min_score?: number | null;
            /** @default false */
            explain?: boolean;
        };
        SearchResponse: {
            /** @description Best first. */
            results: components["schemas"]["SearchResult"][];
            warnings: components["schemas"]["Notice"][];
        };
        SearchResult: {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            kind: "turn" | "fact" | "document";
            /** @description As `update_memory` left it. In a search result, a passage of a long turn or of a document. */
            content: string;
            /** @description 1 at first. It goes up with each correction. */
            version: number;
            source_message_ids: string[];
            session_id: string | null;
            agent_id: string | null;
            metadata: {
                [key: string]: any;
            };
            /** Format: date-time */
            occurred_at: string;
            /** @description Minutes east of UTC where it was said, if its sender gave that. */
            utc_offset: number | null;
            /** Format: date-time */
            created_at: string;
            /** @description Who said a turn, or `tool` for a result. `assistant` on a fact about what it did or learnt. */
            role: string | null;
            /** @description A turn's speaker, up to 256 characters. */
            name: string | null;
            /** @description The tool that gave a result, if its call or message names one. */
            tool_name: string | null;
            /** @description Whether a statement of a turn is no longer current. In a search result, the one that matched. */
            outdated: boolean;
            /** @description The statements in `content` that are not current. */
            ended_statements: components["schemas"]["EndedStatement"][];
            /** @description True for a reply to an erased turn, which no prompt quotes. */
            answers_erased: boolean;
            document_id: string | null;
            /** @description Documents only. */
            title: string | null;
            /** @description What a fact is about, such as `health`, `work` or `plan`. */
            category: string | null;
            /** @description Set if only so much of a fact's date is known. */
            date_precision: ("year" | "month") | null;
            /** @description When a plan stops being current. */
            lapses_at: string | null;
            /** @description Facts only. */
            valid_from: string | null;
            /** @description When a fact stopped being current. */
            valid_to: string | null;
            /** @description The fact that took this one's place. */
            superseded_by: string | null;
            /** @description When `update_memory` declared all of this wording wrong. */
            retracted_at: string | null;
            /** @description Whose memory it is. */
            actor_id: string;
            /** @description From 0 to 1, and comparable between queries. */
            score: number;
            /** @description Each feature's share of the score, if asked for. */
            explain: {
                [key: string]: number;
            } | null;
        };
        /** @description Exactly one of these, except that `since` and `before` can go together. */
        Selector: {
            /** @description Memories: turns, facts or documents. */
            ids?: string[];
            /** @description Messages. */
            message_ids?: string[];
            /** @description Everything that these calls of `add` stored. */
            event_ids?: string[];
            /** @description Documents. */
            document_ids?: string[];
            /** @description Metadata keys, each with a value or with operators: eq, ne, in, gt, gte, lt, lte. */
            filter?: {
                [key: string]: any;
            };
            /**
             * Format: date-time
             * @description Messages that occurred at or after this time.
             */
            since?: string;
            /**
             * Format: date-time
             * @description Messages that occurred before this time.
             */
            before?: string;
            /** @description Whatever holds this text, in any case. */
            contains?: string;
            /** @description Everything in scope, with its sessions, and the actor's own profile unless a session or agent is named. */
            all?: boolean;
        };
        SessionClearResponse: {
            /** @description How many messages left the history. */
            cleared: number;
        };
        SessionDeleteRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id: string;
            /** @description For the audit log, which keeps it. The actor's id and quotations of the erased text are blanked. */
            reason?: string | null;
        };
        SessionEndRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id: string;
            /** @description For the next session. */
            notes?: string | null;
        };
        SessionEndResponse: {
            session_id: string;
            /** Format: date-time */
            closed_at: string;
            /** @description Null once a message that it was made from is erased or popped. */
            handoff: components["schemas"]["Handoff"] | null;
        };
        SessionGetRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id: string;
            /** @description Counts text and tool-call arguments. */
            limit_chars?: number | null;
            /** @description Writes the summary if the namespace has no chat model. Needs a `write` key. */
            fallback_model?: string | null;
        };
        SessionGetResponse: {
            /** @description Oldest first. Only the first can be a summary. */
            items: (components["schemas"]["SummaryItem"] | components["schemas"]["MessageItem"])[];
            /** @description What was left out without being summarised. */
            overflow_chars: number;
            /** @description How many messages the summary stands for. */
            compacted_entries: number;
            /** @description This session's own, once it has ended. */
            handoff: components["schemas"]["Handoff"] | null;
            warnings: components["schemas"]["Notice"][];
        };
        SessionOverview: {
            session_id: string;
            agent_id: string | null;
            /** Format: date-time */
            started_at: string;
            /** Format: date-time */
            updated_at: string;
            closed_at: string | null;
            message_count: number;
            /** @description The last message that a stored summary stands for. */
            compacted_through_seq: number | null;
            /** @description That summary, if the request names this session. */
            compacted_summary: string | null;
        };
        SessionPage: {
            /** @description Null on the last page. */
            next_cursor: string | null;
            sessions: components["schemas"]["SessionOverview"][];
        };
        SessionPopRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id: string;
            /** @description Makes a repeat of this call harmless. */
            idempotency_key?: string | null;
        };
        SessionPopResponse: {
            /** @description Null if the history was empty. A replay repeats it for ten minutes, or until the next `delete`. */
            message: components["schemas"]["MessageItem"] | null;
            replayed: boolean;
        };
        SessionRecord: {
            /**
             * @description Of the record format.
             * @constant
             */
            version: 1;
            actor_id: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "session";
            session_id: string;
            agent_id?: string | null;
            /** @default 0 */
            last_seq?: number;
            /** @default 0 */
            cleared_through_seq?: number;
            /** Format: date-time */
            started_at: string;
            /** Format: date-time */
            updated_at: string;
            closed_at?: string | null;
        };
        SessionRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id: string;
        };
        SessionRewindRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            session_id: string;
            /** @description The last message to keep, or 0 for none. */
            to_seq: number;
            /**
             * @description With `to_seq` 0: clear the messages as `session_clear` does, so that they stay searchable.
             * @default false
             */
            clear?: boolean;
            /** @description The newest message that you read. If the history now ends otherwise, the answer is 409. */
            last_message_id?: string | null;
            /** @description Added in place of what is undone, as by `add`. Each may have its own `occurred_at`. */
            turns?: {
                [key: string]: any;
            }[] | null;
            /** @description Of the turns. */
            agent_id?: string | null;
            /** @description Of the turns. */
            metadata?: {
                [key: string]: any;
            } | null;
            /**
             * @description False keeps the turns as history only: never searched, recalled or read for facts.
             * @default true
             */
            remember?: boolean;
            /** @description Makes a repeat of this call harmless. */
            idempotency_key?: string | null;
        };
        SessionRewindResponse: {
            /** @description How many messages this call undid or cleared. A replay removes none. */
            removed: number;
            replayed: boolean;
            /** @description Of the turns. Null without any. */
            event_id: string | null;
            /**
             * @description One for each turn, in order.
             * @default []
             */
            message_ids: string[];
            /**
             * @description Names the turns that hold content in no known shape.
             * @default []
             */
            warnings: components["schemas"]["Notice"][];
        };
        SessionStartRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            agent_id?: string | null;
            /** @description A new one is made up without it. */
            session_id?: string | null;
        };
        SessionStartResponse: {
            session_id: string;
            /** @description Of the session that this actor and agent ended last. */
            prev_handoff: components["schemas"]["Handoff"] | null;
            /** Format: date-time */
            started_at: string;
            closed_at: string | null;
        };
        StandingRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @description Only what was said to this agent. */
            agent_id?: string | null;
        };
        StandingResponse: {
            /** @description Most important first, and up to 50 of each subject. */
            statements: components["schemas"]["StandingStatement"][];
        };
        StandingStatement: {
            /**
             * Format: uuid
             * @description The turn or fact that it is from. `update_memory` takes it out.
             */
            memory_id: string;
            /** @description That memory's, for `if_version`. */
            version: number;
            /** @description `turn` for the user's own words, or `fact`. */
            kind: string;
            /** @description `health`, `diet`, `instruction`, `home`, `identity`, `preference`, `work` or `people`; or `pinned` if `update_memory` put it here. */
            subject: string;
            content: string;
            /** @description When a fact that it backed stopped holding. */
            ended_on: string | null;
            name: string | null;
            session_id: string | null;
            /** Format: date-time */
            occurred_at: string;
        };
        StatusRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /** @default 100 */
            limit?: number;
            /** @description `next_cursor` of the page before. */
            cursor?: string | null;
            id?: string | null;
            session_id?: string | null;
            agent_id?: string | null;
            idempotency_key?: string | null;
            status?: ("ACCEPTED" | "PROCESSING" | "READY" | "SKIPPED" | "FAILED") | null;
            /** @default 0 */
            offset?: number;
        };
        SummaryItem: {
            /**
             * @default summary
             * @constant
             */
            kind: "summary";
            content: string;
            /** @description The last message that it stands for. */
            through_seq: number;
            /** @enum {string} */
            method: "model" | "extractive";
        };
        SummaryRecord: {
            /**
             * @description Of the record format.
             * @constant
             */
            version: 1;
            actor_id: string;
            session_id: string;
            after_seq: number;
            through_seq: number;
            /** @description Says which messages those were. */
            source_digest: string;
            message_count: number;
            /** Format: date-time */
            created_at: string;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "summary";
            /** Format: uuid */
            id: string;
            content: string;
            model: string;
            budget_chars: number;
        };
        Tools: {
            /**
             * @description Whether tools' results become memories, or the names of the tools whose results do.
             * @default true
             */
            remember?: boolean | string[];
        };
        UpdateMemoryRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description Whose data. A key bound to an actor may leave it out. */
            actor_id?: string | null;
            /**
             * Format: uuid
             * @description A turn's or a fact's id, which stays the same.
             */
            id: string;
            /** @description The words to change, whatever their case and punctuation. By default, the whole memory. */
            quote?: string | null;
            /** @description The right wording. */
            content?: string | null;
            /** @description Take it out, with nothing in its place. */
            retract?: true | null;
            /** @description Put it in the standing picture, or take it out of that alone. */
            standing?: boolean | null;
            /**
             * @description With `content` and no `quote`: change only the words of a turn that `content` resembles.
             * @default false
             */
            keep_rest?: boolean;
            /** @description Refuse with 409 unless the memory is at this `version`. */
            if_version?: number | null;
        };
        UpdateNamespaceRequest: {
            name: string;
            /** @description Parts left out stay as they are. Null clears a part. */
            config?: components["schemas"]["Config"] | null;
            /** @description An inactive namespace refuses new data, and still reads and deletes. */
            state?: ("ACTIVE" | "INACTIVE") | null;
        };
        /** @description Chat model tokens spent on extracting facts. */
        Usage: {
            input_tokens: number;
            output_tokens: number;
        };
        UsageRequest: {
            /** @description A key that belongs to one may leave it out. */
            namespace?: string;
            /** @description The first day, such as `2026-03-01`. A time stands for its UTC day. */
            since?: string | null;
            /** @description The last day, which is included. */
            until?: string | null;
        };
        UsageResponse: {
            /** @description Oldest day first. */
            usage: components["schemas"]["DailyUsage"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type ActorActivity = components['schemas']['ActorActivity'];
export type ActorPage = components['schemas']['ActorPage'];
export type AddRequest = components['schemas']['AddRequest'];
export type AddResponse = components['schemas']['AddResponse'];
export type Auth = components['schemas']['Auth'];
export type Change = components['schemas']['Change'];
export type ChangePage = components['schemas']['ChangePage'];
export type Changes = components['schemas']['Changes'];
export type Config = components['schemas']['Config'];
export type ContextMemory = components['schemas']['ContextMemory'];
export type ContextReason = components['schemas']['ContextReason'];
export type ContextRequest = components['schemas']['ContextRequest'];
export type ContextResponse = components['schemas']['ContextResponse'];
export type ContextUsage = components['schemas']['ContextUsage'];
export type Correction = components['schemas']['Correction'];
export type CreateKeyRequest = components['schemas']['CreateKeyRequest'];
export type CreatedKey = components['schemas']['CreatedKey'];
export type DailyUsage = components['schemas']['DailyUsage'];
export type DeleteNamespaceRequest = components['schemas']['DeleteNamespaceRequest'];
export type DeleteRequest = components['schemas']['DeleteRequest'];
export type DeleteResponse = components['schemas']['DeleteResponse'];
export type DeletedCounts = components['schemas']['DeletedCounts'];
export type Deletion = components['schemas']['Deletion'];
export type DeletionPage = components['schemas']['DeletionPage'];
export type DeletionScope = components['schemas']['DeletionScope'];
export type Document = components['schemas']['Document'];
export type DocumentOverview = components['schemas']['DocumentOverview'];
export type DocumentPage = components['schemas']['DocumentPage'];
export type DocumentRequest = components['schemas']['DocumentRequest'];
export type Edit = components['schemas']['Edit'];
export type EndedStatement = components['schemas']['EndedStatement'];
export type Event = components['schemas']['Event'];
export type EventPage = components['schemas']['EventPage'];
export type EventRecord = components['schemas']['EventRecord'];
export type ExportPage = components['schemas']['ExportPage'];
export type ExportRequest = components['schemas']['ExportRequest'];
export type Extraction = components['schemas']['Extraction'];
export type FactRecord = components['schemas']['FactRecord'];
export type GetMessagesRequest = components['schemas']['GetMessagesRequest'];
export type GetPromptRequest = components['schemas']['GetPromptRequest'];
export type GetPromptResponse = components['schemas']['GetPromptResponse'];
export type Handoff = components['schemas']['Handoff'];
export type HandoffRecord = components['schemas']['HandoffRecord'];
export type HandoffTurn = components['schemas']['HandoffTurn'];
export type HistoryOptions = components['schemas']['HistoryOptions'];
export type Identity = components['schemas']['Identity'];
export type ImportPart = components['schemas']['ImportPart'];
export type ImportResult = components['schemas']['ImportResult'];
export type InitRequest = components['schemas']['InitRequest'];
export type Key = components['schemas']['Key'];
export type KeyPage = components['schemas']['KeyPage'];
export type LeftOut = components['schemas']['LeftOut'];
export type Limits = components['schemas']['Limits'];
export type ListActorsRequest = components['schemas']['ListActorsRequest'];
export type ListChangesRequest = components['schemas']['ListChangesRequest'];
export type ListDeletionsRequest = components['schemas']['ListDeletionsRequest'];
export type ListDocumentsRequest = components['schemas']['ListDocumentsRequest'];
export type ListKeysRequest = components['schemas']['ListKeysRequest'];
export type ListMemoriesRequest = components['schemas']['ListMemoriesRequest'];
export type ListSessionsRequest = components['schemas']['ListSessionsRequest'];
export type Mark = components['schemas']['Mark'];
export type Memory = components['schemas']['Memory'];
export type MemoryPage = components['schemas']['MemoryPage'];
export type MergeRequest = components['schemas']['MergeRequest'];
export type MergeResponse = components['schemas']['MergeResponse'];
export type MessageItem = components['schemas']['MessageItem'];
export type MessagePage = components['schemas']['MessagePage'];
export type MessageRecord = components['schemas']['MessageRecord'];
export type ModelSpec = components['schemas']['ModelSpec'];
export type Namespace = components['schemas']['Namespace'];
export type NamespacePage = components['schemas']['NamespacePage'];
export type Notice = components['schemas']['Notice'];
export type PageRequest = components['schemas']['PageRequest'];
export type Preview = components['schemas']['Preview'];
export type PreviewedEntry = components['schemas']['PreviewedEntry'];
export type ProfileDeleteRequest = components['schemas']['ProfileDeleteRequest'];
export type ProfileDeleteResponse = components['schemas']['ProfileDeleteResponse'];
export type ProfileEntry = components['schemas']['ProfileEntry'];
export type ProfileEntryRecord = components['schemas']['ProfileEntryRecord'];
export type ProfileGetRequest = components['schemas']['ProfileGetRequest'];
export type ProfilePage = components['schemas']['ProfilePage'];
export type ProfileSetRequest = components['schemas']['ProfileSetRequest'];
export type ProfileSetResponse = components['schemas']['ProfileSetResponse'];
export type PromptSettings = components['schemas']['PromptSettings'];
export type PutDocumentRequest = components['schemas']['PutDocumentRequest'];
export type PutDocumentResponse = components['schemas']['PutDocumentResponse'];
export type Rebuilding = components['schemas']['Rebuilding'];
export type Renamed = components['schemas']['Renamed'];
export type ReprocessRequest = components['schemas']['ReprocessRequest'];
export type ReprocessResponse = components['schemas']['ReprocessResponse'];
export type Request = components['schemas']['Request'];
export type RestoreRequest = components['schemas']['RestoreRequest'];
export type RestoreResponse = components['schemas']['RestoreResponse'];
export type Retention = components['schemas']['Retention'];
export type Retraction = components['schemas']['Retraction'];
export type RetryRequest = components['schemas']['RetryRequest'];
export type RetryResponse = components['schemas']['RetryResponse'];
export type RevokeKeyRequest = components['schemas']['RevokeKeyRequest'];
export type RevokedKey = components['schemas']['RevokedKey'];
export type SearchActorsRequest = components['schemas']['SearchActorsRequest'];
export type SearchRequest = components['schemas']['SearchRequest'];
export type SearchResponse = components['schemas']['SearchResponse'];
export type SearchResult = components['schemas']['SearchResult'];
export type Selector = components['schemas']['Selector'];
export type SessionClearResponse = components['schemas']['SessionClearResponse'];
export type SessionDeleteRequest = components['schemas']['SessionDeleteRequest'];
export type SessionEndRequest = components['schemas']['SessionEndRequest'];
export type SessionEndResponse = components['schemas']['SessionEndResponse'];
export type SessionGetRequest = components['schemas']['SessionGetRequest'];
export type SessionGetResponse = components['schemas']['SessionGetResponse'];
export type SessionOverview = components['schemas']['SessionOverview'];
export type SessionPage = components['schemas']['SessionPage'];
export type SessionPopRequest = components['schemas']['SessionPopRequest'];
export type SessionPopResponse = components['schemas']['SessionPopResponse'];
export type SessionRecord = components['schemas']['SessionRecord'];
export type SessionRequest = components['schemas']['SessionRequest'];
export type SessionRewindRequest = components['schemas']['SessionRewindRequest'];
export type SessionRewindResponse = components['schemas']['SessionRewindResponse'];
export type SessionStartRequest = components['schemas']['SessionStartRequest'];
export type SessionStartResponse = components['schemas']['SessionStartResponse'];
export type StandingRequest = components['schemas']['StandingRequest'];
export type StandingResponse = components['schemas']['StandingResponse'];
export type StandingStatement = components['schemas']['StandingStatement'];
export type StatusRequest = components['schemas']['StatusRequest'];
export type SummaryItem = components['schemas']['SummaryItem'];
export type SummaryRecord = components['schemas']['SummaryRecord'];
export type Tools = components['schemas']['Tools'];
export type UpdateMemoryRequest = components['schemas']['UpdateMemoryRequest'];
export type UpdateNamespaceRequest = components['schemas']['UpdateNamespaceRequest'];
export type Usage = components['schemas']['Usage'];
export type UsageRequest = components['schemas']['UsageRequest'];
export type UsageResponse = components['schemas']['UsageResponse'];
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
