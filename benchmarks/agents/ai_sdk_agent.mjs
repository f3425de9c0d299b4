// An AI SDK agent whose model gives the reply that it is told to. `beside_release` describes its input.

import { createInterface } from "node:readline";
import { generateText } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { withBackstory } from "./dist/ai-sdk/index.js";

const chats = {};

for await (const line of createInterface({ input: process.stdin })) {
  const [actorId, question, text] = JSON.parse(line);
  const usage = { inputTokens: {}, outputTokens: {} };
  const reply = { content: [{ type: "text", text }], finishReason: { unified: "stop" }, usage, warnings: [] };
  const options = { actorId, sessionId: "AI SDK", maxTokens: 16_000, onWarning() {} };
  chats[actorId] ??= [];
  const messages = chats[actorId];
  messages.push({ role: "user", content: question });
  const before = process.cpuUsage();
  const model = withBackstory(new MockLanguageModelV4({ doGenerate: async () => reply }), options);
  messages.push(...(await generateText({ model, messages })).response.messages);
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / 1000);
}
