import { generateText, isStepCount, type ModelMessage, streamText, tool } from "ai";
import { type BackstoryOptions, withBackstory } from "backstory-client/ai-sdk";
import { z } from "zod";
import { type Loose, newClient, scripted } from "./support.js";

export const tools = {
  weather: tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => ({ city, c: 4 }) }),
};

export async function generated(call: Parameters<typeof generateText>[0]): Promise<ModelMessage[]> {
  return (await generateText(call)).responseMessages;
}

export async function streamed(call: Parameters<typeof generateText>[0]): Promise<ModelMessage[]> {
  const result = streamText({ ...call, onError: () => {} } as Parameters<typeof streamText>[0]);
  for await (const part of result.stream) if (part.type === "error") throw part.error;
  return result.responseMessages;
}

export async function setUp(
  replies: Parameters<typeof scripted> = [],
  options: Partial<BackstoryOptions> = {},
  run = generated,
) {
  const client = options.client ?? (await newClient());
  const warnings: string[] = [];
  const { model: bare, ...script } = scripted(...replies);
  const model = withBackstory(bare, {
    client,
    actorId: "u",
    sessionId: "s",
    onWarning: ({ code }) => warnings.push(code),
    ...options,
  });
  const send = (messages: ModelMessage[], more: Loose = {}) =>
    run({ model, messages, tools, stopWhen: isStepCount(5), ...more });
  return { client, model, send, warnings, ...script };
}
