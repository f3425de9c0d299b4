import { wrapLanguageModel } from "ai";
import { Client } from "../client.js";
import { ApiError, ConfigurationError, ConnectionFailedError } from "../errors.js";
import type { Notice } from "../generated/types.js";
import { type Model, type Part, storable } from "./messages.js";
import { withMemory } from "./prompt.js";
import { replyParts, saving } from "./reply.js";
import { type HistoryMode, Session } from "./session.js";

export interface BackstoryOptions {
  /** A key that is bound to an actor needs none. */
  actorId?: string;
  /** One conversation, with one call under way at a time. */
  sessionId: string;
  agentId?: string;
  /** By default, one that is set up from the environment. */
  client?: Client;
  /** More actors whose memories and profiles the model may draw on. */
  include?: string[];
  /** For the history and memory together. Older turns give way to a summary. 16,000 by default. */
  maxTokens?: number;
  /** The most of that which memories may take. */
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

/** The model, with memory: each turn is recorded once, and each prompt gets the profile and what bears on it. */
export function withBackstory(model: WrappedModel, options: BackstoryOptions): Model {
  if (typeof model === "string") throw new ConfigurationError(`Give a model object, such as gateway("${model}").`);
  if (!options.sessionId) throw new ConfigurationError("withBackstory needs a sessionId.");
  const { client = new Client(), include, maxTokens = 16_000, onWarning = logWarning } = options;
  const session = new Session(client, { actor_id: options.actorId, session_id: options.sessionId }, options.agentId);

  function goOnOrThrow(error: unknown): void {
    if (!(options.failOpen && isAway(error))) throw error;
    onWarning({ code: "service_unavailable", message: error.message });
  }

  /** The call as the model gets it, and what saves its reply. */
  async function prepare(params: CallParameters, { specificationVersion }: { specificationVersion: string }) {
    const call = { signal: params.abortSignal };
    try {
      const followed = await session.follow(params.prompt, options.history, call);
      const budget = { max_tokens: maxTokens, memory_tokens: options.memoryTokens };
      const shared = include?.length ? { include } : {};
      const context = await client.context({ ...session.scope, ...budget, ...shared, format: "ai-sdk" }, call);
      for (const warning of context.warnings) onWarning(warning);
      const prompt = withMemory(params.prompt, followed, context, specificationVersion !== "v3");
      return { params: { ...params, prompt }, save };
    } catch (error) {
      goOnOrThrow(error);
      // The question may not be stored, so its reply is not either.
      return { params, save: async () => {} };
    }
  }

  async function save(content: Part[]): Promise<void> {
    const parts = replyParts(content);
    if (parts.length) await session.add([storable({ role: "assistant", content: parts })]).catch(goOnOrThrow);
  }

  return wrapLanguageModel({
    model,
    middleware: {
      async wrapGenerate({ params, model }) {
        const call = await prepare(params, model);
        const result = await model.doGenerate(call.params);
        await call.save(result.content);
        return result;
      },
      async wrapStream({ params, model }) {
        const call = await prepare(params, model);
        const result = await model.doStream(call.params);
        return { ...result, stream: result.stream.pipeThrough(saving(call.save)) };
      },
    },
  });
}

function isAway(error: unknown): error is Error {
  const isOverloaded = error instanceof ApiError && (error.status === 429 || error.status >= 500);
  return isOverloaded || error instanceof ConnectionFailedError;
}

/** A message may name a user's profile keys. */
function logWarning({ code }: Notice): void {
  console.warn(`Backstory: ${code}`);
}
