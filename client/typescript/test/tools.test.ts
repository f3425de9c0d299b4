import assert from "node:assert/strict";
import { test } from "node:test";
import { generateText, isStepCount } from "ai";
import { Client, ConfigurationError, NotFoundError } from "backstory-client";
import { memoryTools, withBackstory } from "backstory-client/ai-sdk";
import { all, calling, type Loose, newClient, S, scripted, user } from "./support.js";

const offer = ["memory_search", "memory_add", "profile_set", "memory_correct", "memory_forget"] as const;

function caller(tools: Loose) {
  return (name: string, input: Loose): Promise<Loose> => tools[name].execute(input, {});
}

async function settled(client: Client): Promise<void> {
  for (const event of await all(client.iterEvents())) await client.wait(event.event_id);
}

test("a model can note, find, correct and forget, for the bound actor only", async () => {
  const client = await newClient();
  const call = caller(memoryTools({ client, actorId: "u", sessionId: "s", offer }));
  await client.add({ ...S, turns: [user("What is my cat called?")] });
  await call("memory_add", { content: "My cat is called Miso.", actor_id: "someone else" });
  await call("profile_set", { key: "units", value: "metric" });
  await settled(client);
  const found = await call("memory_search", { query: "What is my cat called?", limit: null });
  assert.deepEqual(
    [found.memories.map((memory: Loose) => memory.content), found.profile],
    [["My cat is called Miso."], { units: "metric" }],
  );

  await call("memory_correct", { id: found.memories[0].id, content: "My cat is called Mochi." });
  await settled(client);
  const erased = await call("memory_forget", { phrase: "Mochi", profile_key: "units" });
  assert.deepEqual(erased, { erased: { memories: 1, profile_entries: 1 } });
  assert.deepEqual(await call("memory_search", { query: "cat" }), { memories: [], profile: {} });
});

test("a correction changes only what it is about, and forgetting takes the reply", async () => {
  const client = await newClient();
  const turns = [
    { role: "user", content: "I live at 12 Elm Street. Never phone me. I have gout." },
    { role: "assistant", content: "Sorry about your foot." },
  ];
  await client.add({ ...S, turns });
  await settled(client);
  const call = caller(memoryTools({ client, actorId: "u", offer }));
  const remembered = async () => (await client.listMemories({ actor_id: "u" })).memories;
  const id = (await remembered()).find((memory) => memory.role === "user")?.id;
  await call("memory_correct", { id, content: "I live at 14 Elm Street." });
  await call("memory_correct", { id, quote: "I have gout", retract: true });
  assert.deepEqual(
    (await remembered()).map((memory) => memory.content),
    ["Sorry about your foot.", "I live at 14 Elm Street. Never phone me."],
  );
  await call("memory_forget", { ids: [id] });
  assert.deepEqual(await remembered(), []);
});

test("a model's mistake is a result, and the app's is thrown", async () => {
  const client = await newClient();
  assert.deepEqual(Object.keys(memoryTools({ client })), offer.slice(0, 3));
  const call = caller(memoryTools({ client, actorId: "u", offer }));
  const mistakes: [string, Loose][] = [
    ["memory_search", { query: "tea", limit: 500 }],
    ["memory_add", { content: 7 }],
    ["memory_correct", { id: "no id", content: "x" }],
    ["memory_forget", { phrase: "a" }],
    ["memory_forget", {}],
  ];
  for (const [name, input] of mistakes) assert.deepEqual(Object.keys(await call(name, input)), ["error"]);
  const lost = caller(memoryTools({ client: new Client({ namespace: "no-such" }), actorId: "u" }));
  await assert.rejects(lost("memory_add", { content: "tea" }), NotFoundError);
  assert.throws(() => memoryTools({ client, offer: ["delete" as never] }), ConfigurationError);
});

test("a phrase that the model forgets is not stored again with its call or the history", async () => {
  const chat = { client: await newClient(), actorId: "u", sessionId: "s" };
  const model = withBackstory(scripted([calling("memory_forget", { phrase: "555-0199" })], "Done.").model, chat);
  await generateText({
    model,
    tools: memoryTools({ ...chat, offer }),
    stopWhen: isStepCount(5),
    prompt: "Forget 555-0199.",
  });
  assert.equal((await chat.client.getMessages(S)).total_count, 4);
  assert.doesNotMatch(JSON.stringify(await all(chat.client.iterRecords())), /555-0199/);
});
