// A streamed chat that remembers a preference in a later session. Needs `backstory serve` and OPENAI_API_KEY.

import { openai } from "@ai-sdk/openai";
import { stepCountIs, streamText } from "ai";
import { memoryTools, withBackstory } from "backstory-client/ai-sdk";

async function say(sessionId, prompt) {
  const chat = { actorId: "ada", sessionId };
  const { textStream } = streamText({
    model: withBackstory(openai.chat(process.env.MODEL ?? "gpt-6-luna"), chat),
    tools: memoryTools(chat),
    stopWhen: stepCountIs(5),
    prompt,
  });
  for await (const text of textStream) process.stdout.write(text);
  console.log();
}

await say(crypto.randomUUID(), "From now on, give me temperatures in Fahrenheit.");
await say(crypto.randomUUID(), "How hot should the oven be for bread?");
