// Tools that let a model search and change one actor's memory. The app binds the actors, and no argument changes them.

import { jsonSchema, type Tool, tool } from "ai";
import { Client } from "../client.js";
import { ApiError, BadInputError, ConfigurationError } from "../errors.js";
import type { CallOptions } from "../exchange.js";
import { DEFAULT_TOOLS, DEFINITIONS } from "../generated/tools.js";
import type { SearchResult, Selector } from "../generated/types.js";
import { sizeOf } from "../wire.js";

export type MemoryToolName = keyof typeof DEFINITIONS;

export interface MemoryToolsOptions<Name extends MemoryToolName> {
  /** Whose memory. A key that is bound to an actor needs none. */
  actorId?: string;
  /** The current conversation. A search leaves out its last question, and read_tool_result needs it. */
  sessionId?: string;
  agentId?: string;
  /** By default, a client that is set up from the environment. */
  client?: Client;
  /** More actors to search. */
  include?: string[];
  /** By default memory_search, memory_add, profile_set and, with a session, read_tool_result. */
  offer?: readonly Name[];
}

type Answer = Record<string, unknown>;

const PROFILE_BYTES = 4000;
const QUESTION_IS_OPEN_MS = 5 * 60_000;
const SHORTEST_PHRASE = 4;
const MAX_FORGOTTEN = 20;
const REASON = "The user asked the agent to forget it";
const MISTAKE_STATUSES = [400, 404, 409, 413];
const BOUND_FIELDS = /^(namespace|actor_id|agent_id|session_id|include)/;

/** The tools. A mistake of the model's comes back as a result with `error`, and any other failure is thrown. */
export function memoryTools<Name extends MemoryToolName = (typeof DEFAULT_TOOLS)[number]>(
  options: MemoryToolsOptions<Name> = {},
): Record<Name, Tool<Answer, Answer>> {
  const { client = new Client(), offer = DEFAULT_TOOLS } = options;
  const usable = [...offer].filter((name) => options.sessionId || name !== "read_tool_result");
  const tools = usable.map((name: MemoryToolName) => {
    if (!Object.hasOwn(DEFINITIONS, name)) {
      throw new ConfigurationError(`The tools to offer must be among ${Object.keys(DEFINITIONS).join(", ")}.`);
    }
    const { description, parameters } = DEFINITIONS[name];
    const execute = async (input: Answer, { abortSignal }: { abortSignal?: AbortSignal }) => {
      // Models send null for an argument that they leave out.
      const given = Object.fromEntries(Object.entries(input ?? {}).filter(([, value]) => value !== null));
      try {
        return await new ToolRunner(client, { ...options, offer }, { signal: abortSignal })[name](given);
      } catch (error) {
        const isMistake = error instanceof ApiError && MISTAKE_STATUSES.includes(error.status);
        if (isMistake && !BOUND_FIELDS.test(error.field ?? "")) return { error: error.message };
        throw error;
      }
    };
    return [name, tool({ description, inputSchema: jsonSchema<Answer>(parameters as object), execute })];
  });
  return Object.fromEntries(tools);
}

class ToolRunner {
  readonly #actor: { actor_id: string | undefined };

  constructor(
    readonly client: Client,
    readonly bound: MemoryToolsOptions<MemoryToolName>,
    readonly call: CallOptions,
  ) {
    this.#actor = { actor_id: bound.actorId };
  }

  async memory_search(input: Answer): Promise<Answer> {
    const limit = integer(input, "limit", DEFINITIONS.memory_search.parameters.properties.limit);
    const query = text(input, "query");
    const shared = this.bound.include?.length ? { include: this.bound.include } : {};
    const [found, asked, saved] = await Promise.all([
      this.client.search({ ...this.#actor, query, limit: limit + 1, ...shared }, this.call),
      this.#openQuestion(query),
      this.client.profileGet(this.#actor, this.call),
    ]);
    const memories = found.results.filter((memory) => memory.id !== asked && !memory.answers_erased).slice(0, limit);
    const warnings = found.warnings.map((warning) => warning.message);
    const profile = new Map<string, unknown>();
    let room = PROFILE_BYTES;
    for (const { key, value } of saved.entries) {
      const size = sizeOf([key, value]);
      if (size > room) continue;
      profile.set(key, value);
      room -= size;
    }
    if (saved.next_cursor || profile.size < saved.entries.length)
      warnings.push("The profile is too long to show in full.");
    const answer = { memories: memories.map((memory) => this.#shown(memory)), profile: Object.fromEntries(profile) };
    return warnings.length ? { ...answer, warnings } : answer;
  }

  async read_tool_result(input: Answer): Promise<Answer> {
    const { result, offset } = DEFINITIONS.read_tool_result.parameters.properties;
    const seq = integer(input, "result", result);
    const place = { session_id: this.bound.sessionId, after_seq: seq - 1, before_seq: seq + 1 };
    const request = { ...this.#actor, ...place, result_offset: integer(input, "offset", offset) };
    const [item] = (await this.client.getMessages(request, this.call)).messages;
    if (item?.erased) return { erased: true };
    if (item?.message.text == null) throw mistake("result: this conversation has no tool result with that number");
    return item.message;
  }

  async memory_add(input: Answer): Promise<Answer> {
    const turns = [{ role: "user", content: text(input, "content") }];
    const metadata = { tool: "memory_add" };
    await this.client.add({ ...this.#actor, agent_id: this.bound.agentId, turns, metadata }, this.call);
    return { stored: true };
  }

  async profile_set(input: Answer): Promise<Answer> {
    const key = text(input, "key");
    await this.client.profileSet({ ...this.#actor, key, value: text(input, "value") }, this.call);
    return { saved: key };
  }

  async memory_correct(input: Answer): Promise<Answer> {
    const [quote, content] = ["quote", "content"].map((name) => (input[name] ? text(input, name) : undefined));
    const retract = flag(input, "retract", false);
    if (Boolean(content) === retract || (retract && !quote)) {
      throw mistake("arguments: give content, or else a quote and retract: true");
    }
    const change = retract ? { retract } : { content, keep_rest: true };
    await this.client.updateMemory({ ...this.#actor, id: text(input, "id"), quote, ...change }, this.call);
    return { corrected: true };
  }

  async memory_forget(input: Answer): Promise<Answer> {
    const { ids = [] } = input;
    if (!Array.isArray(ids) || ids.length > MAX_FORGOTTEN) throw mistake(`ids: must list at most ${MAX_FORGOTTEN}`);
    const [phrase, key] = ["phrase", "profile_key"].map((name) => (input[name] ? text(input, name) : undefined));
    if (!(ids.length || phrase || key)) throw mistake("arguments: give ids, a phrase or a profile_key");
    const request = { ...this.#actor, reason: REASON };
    const with_replies = flag(input, "with_replies", true);
    const selectors: Selector[] = ids.length ? [{ ids }] : [];
    if (phrase) {
      if (phrase.trim().length < SHORTEST_PHRASE) {
        throw mistake(`phrase: must have at least ${SHORTEST_PHRASE} characters; use ids`);
      }
      const selector = { contains: phrase };
      const { deleted } = await this.client.delete({ ...request, selector, dry_run: true }, this.call);
      const count = deleted.messages + deleted.profile_entries;
      if (count > MAX_FORGOTTEN)
        throw mistake(`phrase: is in ${count} records, which is too many; use a longer one, or ids`);
      selectors.push(selector);
    }
    const erased = { memories: 0, profile_entries: 0 };
    for (const selector of selectors) {
      const { deleted } = await this.client.delete({ ...request, selector, with_replies }, this.call);
      erased.memories += deleted.memories;
      erased.profile_entries += deleted.profile_entries;
    }
    if (key) erased.profile_entries += (await this.client.profileDelete({ ...this.#actor, key }, this.call)).deleted;
    return { erased };
  }

  /** The memory id of the question that is being answered, which would otherwise be the search's best match. */
  async #openQuestion(query: string): Promise<string | undefined> {
    const { sessionId } = this.bound;
    const request = { ...this.#actor, session_id: sessionId, limit: sessionId ? 20 : 1 };
    const { memories } = await this.client.listMemories({ ...request, kinds: ["turn"] }, this.call);
    const turn = memories.find((memory) => memory.role === "user");
    if (!turn?.session_id) return undefined;
    // With no session to go by, only a question that was asked just now counts as the open one.
    const isQuestion = /[?？؟]$/.test(turn.content.trimEnd()) || turn.content.trim() === query.trim();
    const isOpen = isQuestion && Date.now() - Date.parse(turn.occurred_at) < QUESTION_IS_OPEN_MS;
    return sessionId || isOpen ? turn.id : undefined;
  }

  #shown(memory: SearchResult): Answer {
    const retracted = memory.ended_statements.filter((ended) => ended.retracted);
    const shown: Answer = {
      content: retracted.reduce((text, ended) => text.replaceAll(ended.content, "…"), memory.content),
      date: new Date(Date.parse(memory.occurred_at) + (memory.utc_offset ?? 0) * 60_000).toISOString().slice(0, 10),
      from: memory.role ?? memory.kind,
    };
    if (memory.name) shown.speaker = memory.name;
    if (memory.title) shown.title = memory.title;
    if (memory.tool_name) shown.tool = memory.tool_name;
    if (memory.outdated) shown.outdated = true;
    if (this.bound.include?.includes(memory.actor_id)) shown.shared_by = memory.actor_id;
    else if (this.bound.offer?.some((name) => name === "memory_correct" || name === "memory_forget"))
      shown.id = memory.id;
    return shown;
  }
}

function text(input: Answer, name: string): string {
  const value = input[name];
  if (typeof value !== "string" || !value.trim()) throw mistake(`${name}: must be a string that is not empty`);
  return value;
}

function integer(input: Answer, name: string, schema: { default?: number; minimum: number; maximum: number }): number {
  const value = Number(input[name] ?? schema.default);
  if (Number.isInteger(value) && value >= schema.minimum && value <= schema.maximum) return value;
  throw mistake(`${name}: must be a whole number from ${schema.minimum} to ${schema.maximum}`);
}

function flag(input: Answer, name: string, usual: boolean): boolean {
  const value = input[name] ?? usual;
  if (typeof value !== "boolean") throw mistake(`${name}: must be true or false`);
  return value;
}

function mistake(message: string): BadInputError {
  return new BadInputError(message, 400);
}
