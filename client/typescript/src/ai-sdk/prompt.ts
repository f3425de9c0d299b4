// The app's prompt, with memory.

import type { ContextResponse } from "../generated/types.js";
import { forProvider, isFromUser, type Message } from "./messages.js";
import type { Followed } from "./session.js";

/**
 * The app's own messages are used wherever the budget keeps them, so nothing in them changes. Stored turns stand only
 * for those that the app did not send.
 */
export function withMemory(
  prompt: Message[],
  { inSession, isComplete }: Followed,
  context: ContextResponse,
  isTagged: boolean,
): Message[] {
  const stored = context.messages.map((message) => forProvider(message, isTagged));
  const asked = inSession.filter(isFromUser);
  const kept = stored.filter(isFromUser);
  const own = new Set(inSession);
  const notInSession = (messages: Message[]) => messages.filter((message) => !own.has(message));
  const instructed = (messages: Message[]) => withInstructions(messages, context.memory.system);

  // Only tool results were sent. The stored turns have the question, and what was recalled for it.
  if (!asked.length) return instructed([...notInSession(prompt), ...stored]);

  let messages = prompt;
  if (!isComplete || context.usage.summary || kept.length < asked.length) {
    // The two lists end alike, so they meet at the same one of the user's turns, counted from the end.
    const shared = Math.max(1, Math.min(kept.length, asked.length));
    const from = prompt.indexOf(asked.at(-shared) as Message);
    const earlier = stored.slice(0, kept.length ? stored.indexOf(kept.at(-shared) as Message) : 0);
    messages = [...notInSession(prompt.slice(0, from)), ...earlier, ...prompt.slice(from)];
  }
  return instructed(withRecalled(messages, asked.at(-1), context.memory.recalled));
}

/** Many models take only one system message, so the app's own is extended. */
function withInstructions(messages: Message[], text: string): Message[] {
  if (!text) return messages;
  const index = messages.findIndex((message) => message.role !== "system") - 1;
  const system = messages[index];
  if (system?.role !== "system") return [{ role: "system", content: text }, ...messages];
  return messages.with(index, { ...system, content: `${system.content}\n\n${text}` });
}

function withRecalled(messages: Message[], question: Message | undefined, text: string): Message[] {
  if (!text || question?.role !== "user") return messages;
  return messages.with(messages.lastIndexOf(question), {
    ...question,
    content: [{ type: "text", text }, ...question.content],
  });
}
