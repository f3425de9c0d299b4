import { wrapLanguageModel } from "ai";
import { Client } from "../client.js";
import { ConfigurationError } from "../errors.js";
import { isOutage } from "../exchange.js";
import type { Notice } from "../generated/types.js";
import { type Bookmark, History } from "./history.js";
import type { Model, Part } from "./messages.js";
import { changed, conversation, type HistoryMode } from "./prompt.js";
import { replyParts, saving, withoutBoundReasoning } from "./reply.js";
import { Run, unmarked } from "./runs.js";

export interface BackstoryOptions {
  /** Whose memory. A key that is bound to an actor needs none. */
  actorId?: string;
  /** The conversation, which may have one call under way at a time. */
  sessionId: string;
  agentId?: string;
  /** By default, a client that is set up from the environment. */
  client?: Client;
  /** More actors whose memories and profiles the model may draw on. */
  include?: string[];
  /** The budget for history and memory together. By default 16,000, and 100,000 while a tool loop is under way. */
  maxTokens?: number;
  /** The most of `maxTokens` that memories may take. */
  memoryTokens?: number;
  /**
   * Who keeps the conversation. With `app`, the messages are its history, and the session follows their edits.
   * With `stored`, only the last user turn is new, and any messages before it are examples.
   * By default, messages that hold an earlier reply are a history and others are new, and no question is ever undone.
   */
  history?: HistoryMode;
  /** Go on without memory when the service is away, instead of failing. */
  failOpen?: boolean;
  /** Told of what was cut or left out, and of calls that went without memory. By default the console gets the code. */
  onWarning?: (warning: Notice) => void;
}

type WrappedModel = Parameters<typeof wrapLanguageModel>[0]["model"];
type CallParameters = Parameters<Model["doGenerate"]>[0];

/** What this process knows of a session. It holds no text, and losing it only makes the next request larger. */
interface SessionState {
  bookmark?: Bookmark;
  reminders: Set<number>;
}

const DEFAULT_BUDGET = { max_tokens: 16_000, loop_tokens: 100_000 };
const MAX_SESSIONS = 1000;
// Apps often wrap the model anew for each request, so the cursors are kept here. The newest session is last.
const sessions = new Map<string, SessionState>();

/** The model, with memory: each turn is recorded once, and each prompt gets the profile and what bears on it. */
export function withBackstory(model: WrappedModel, options: BackstoryOptions): Model {
  if (typeof model === "string") throw new ConfigurationError(`Give a model object, such as gateway("${model}").`);
  if (!options.sessionId) throw new ConfigurationError("withBackstory needs a sessionId.");
  const { client = new Client(), include, maxTokens, onWarning = logWarning } = options;
  const scope = { actor_id: options.actorId, session_id: options.sessionId };
  const settings = {
    ...(maxTokens === undefined ? DEFAULT_BUDGET : { max_tokens: maxTokens }),
    memory_tokens: options.memoryTokens,
    include: include?.length ? include : undefined,
    format: "ai-sdk" as const,
  };

  function goOnOrThrow(error: unknown): void {
    if (!(options.failOpen && isOutage(error))) throw error;
    onWarning({ code: "service_unavailable", message: error.message });
  }

  /** Store the new turns. Returns the prompt for the model, and a function that saves the model's reply. */
  async function remember(params: CallParameters, run: Run, isTagged: boolean) {
    const call = { signal: params.abortSignal };
    const known = stateOf(JSON.stringify([client.url, await client.defaultNamespace(call), scope]));
    const reminders = run.reminders(params.prompt, known.reminders);
    const prompt = params.prompt.map(unmarked);
    const { places, mode } = conversation(prompt, reminders, options.history);
    // In this mode the cursor lives only as long as the run, or a later exchange with the same words would pass for a
    // retry.
    const keeper = mode === "latest" ? run : known;
    const history = new History(client, scope, { mode, agent_id: options.agentId }, keeper.bookmark);
    for (const place of places) history.push(prompt[place] as Part);

    const context = places.length
      ? await history.send((fields) => client.context({ ...settings, ...fields, changes: true }, call), call)
      : await client.context({ ...settings, ...scope }, call);
    keeper.bookmark = history.bookmark;
    for (const warning of context.warnings) onWarning(warning);
    const edits = [{ start: 0, stop: 0, turns: context.messages, prepend: null }];
    const changes = context.changes ?? { system: context.memory.system, instructions: "", edits };

    async function save(content: Part[]): Promise<void> {
      const parts = replyParts(content);
      if (!parts.length) return;
      // Later prompts lack the reminders, and Claude refuses reasoning whose prefix has changed.
      history.push({ role: "assistant", content: reminders.size ? withoutBoundReasoning(parts) : parts });
      await history.send((fields) => client.add(fields)).catch(goOnOrThrow);
      keeper.bookmark = history.bookmark;
    }
    return { prompt: changed(prompt, places, changes, isTagged), save };
  }

  async function prepare(params: CallParameters, { specificationVersion }: { specificationVersion: string }) {
    const run = Run.of(params.prompt);
    const { prompt, save } = await remember(params, run, specificationVersion !== "v3").catch((error) => {
      goOnOrThrow(error);
      // The question may not have been stored, so its reply is not stored either.
      return { prompt: params.prompt.map(unmarked), save: async () => {} };
    });
    return { params: { ...params, prompt }, save, run };
  }

  return wrapLanguageModel({
    model,
    middleware: {
      async wrapGenerate({ params, model }) {
        const call = await prepare(params, model);
        const result = await model.doGenerate(call.params);
        await call.save(result.content);
        return { ...result, content: result.content.map((part) => call.run.marked(part)) };
      },
      async wrapStream({ params, model }) {
        const call = await prepare(params, model);
        const result = await model.doStream(call.params);
        return { ...result, stream: result.stream.pipeThrough(saving(call.save, call.run)) };
      },
    },
  });
}

function stateOf(key: string): SessionState {
  const known = sessions.get(key) ?? { reminders: new Set() };
  sessions.delete(key);
  sessions.set(key, known);
  if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value as string);
  return known;
}

/** Log only the code, since a warning's message may name a user's profile keys. */
function logWarning({ code }: Notice): void {
  console.warn(`Backstory: ${code}`);
}
