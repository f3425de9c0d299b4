// These tests need a running stack, in BACKSTORY_URL and BACKSTORY_API_KEY. `make test-typescript` starts one.

import { type LanguageModel, simulateReadableStream } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { Client, type ClientOptions } from "backstory-client";

// biome-ignore lint/suspicious/noExplicitAny: tests look into messages of every kind
export type Loose = Record<string, any>;
export type Fault = Response | "drop" | undefined;

export const S = { actor_id: "u", session_id: "s" };
export const user = (content: string) => ({ role: "user" as const, content });
export const assistant = (content: string) => ({ role: "assistant" as const, content });

export async function newClient(options: ClientOptions = {}): Promise<Client> {
  const name = `ts-${crypto.randomUUID()}`;
  await new Client().init({ name });
  return new Client({ namespace: name, ...options });
}

/** Each call takes the next of `faults`: a response answers in its place, and "drop" loses its answer. */
export function faultyNetwork(faults: Fault[]) {
  const calls: Loose[] = [];
  const faulty: typeof fetch = async (url, request) => {
    calls.push({ operation: String(url).split("/").at(-1), ...JSON.parse(String(request?.body)) });
    const fault = faults.shift();
    if (fault instanceof Response) return fault;
    const response = await fetch(url, request);
    if (!fault) return response;
    await response.text();
    throw new TypeError("fetch failed");
  };
  return { fetch: faulty, calls };
}

export function away(status = 503, headers: Record<string, string> = { "retry-after": "0" }): Response {
  return new Response("{}", { status, headers });
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

/** A line for each message: its texts, and the types of its other parts. */
export function lines(messages: Loose[]): string[] {
  const shown = (part: Loose) => (part.type === "text" ? part.text : `<${part.type}>`);
  return messages.map(({ content }) => (typeof content === "string" ? content : content.map(shown).join(" ")));
}

export async function stored(client: Client): Promise<string[]> {
  return lines((await all(client.iterMessages(S))).map((item) => item.message));
}

export function calling(toolName: string, input: object, toolCallId = "c1"): Loose {
  return { type: "tool-call", toolCallId, toolName, input: JSON.stringify(input) };
}

/** Gives each reply in turn, whole or as a stream, and keeps the prompts. A string is a text, and an error is thrown. */
export function scripted(...replies: (string | Loose[] | Error | ((prompt: Loose[]) => Loose[]))[]) {
  const prompts: Loose[][] = [];
  const next = ({ prompt }: Loose) => {
    prompts.push(prompt);
    const given = replies.shift() ?? "OK";
    const reply = typeof given === "function" ? given(prompt) : given;
    if (reply instanceof Error) throw reply;
    const content: Loose[] = typeof reply === "string" ? [{ type: "text", text: reply }] : reply;
    const unified = content.some((part) => part.type === "tool-call") ? "tool-calls" : "stop";
    return { content, finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  };
  const model = new MockLanguageModelV4({
    supportedUrls: { "*/*": [/^https:/] },
    doGenerate: async (call) => next(call) as never,
    doStream: async (call) => {
      const { content, ...end } = next(call);
      const chunks = [...content.flatMap(streamed), { type: "finish", ...end }];
      return { stream: simulateReadableStream({ chunks, chunkDelayInMs: 1 }) } as never;
    },
  }) satisfies LanguageModel;
  return { model, prompts, seen: () => lines(prompts.at(-1) ?? []) };
}

function streamed({ text, providerMetadata, ...part }: Loose): Loose[] {
  if (text === undefined) return [{ ...part, providerMetadata }];
  const deltas = text.split(/(?= )/).map((delta: string) => ({ type: `${part.type}-delta`, id: "0", delta }));
  return [{ type: `${part.type}-start`, id: "0" }, ...deltas, { type: `${part.type}-end`, id: "0", providerMetadata }];
}
