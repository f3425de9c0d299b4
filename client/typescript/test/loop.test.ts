// Runs of several steps: their prompts only grow, and what the SDK changes between steps is followed.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { isStepCount, type ModelMessage, tool } from "ai";
import type { Client } from "backstory-client";
import { memoryTools } from "backstory-client/ai-sdk";
import { z } from "zod";
import { thinking } from "./claude.js";
import { all, assistant, calling, faultyNetwork, type Loose, lines, newClient, stored, user } from "./support.js";
import { generated, setUp, streamed, tools } from "./wrapped.js";

const QUESTION = "Which tea helps me sleep?";
const REMINDER = "Reminder: answer in French.";
const weather = (id: string) => calling("weather", { city: "Oslo" }, id);

async function returning(client: Client): Promise<void> {
  await client.add({ actor_id: "u", turns: [assistant("Chamomile tea helps you sleep.")], wait: true });
  await client.profileSet({ actor_id: "u", key: "units", value: "metric" });
}

for (const history of ["app", "stored", undefined] as const) {
  describe(`history: ${history}`, () => {
    const run = history === "app" ? streamed : generated;

    /** Sends each question as such an app does. */
    function asker(send: (messages: ModelMessage[], more: Loose) => Promise<ModelMessage[]>, more: Loose) {
      const messages: ModelMessage[] = [];
      return async (question: string) => {
        messages.push(user(question));
        messages.push(...(await send(history === "stored" ? messages.slice(-1) : messages, more)));
      };
    }

    test("a returning user's prompts only grow, and Claude takes them, also after profile_set", async () => {
      const { fetch, calls } = faultyNetwork([]);
      const client = await newClient({ fetch });
      const saves = calling("profile_set", { key: "drink", value: "tea" });
      const replies = [thinking("Chamomile."), thinking(saves), thinking("Saved."), thinking("Good night.")];
      const { send, prompts, seen } = await setUp(replies, { client, history }, run);
      await returning(client);
      calls.length = 0;
      const ask = asker(send, { instructions: "Be brief.", tools: memoryTools({ client, actorId: "u" }) });
      for (const question of [QUESTION, "Note that down.", "Bye"]) await ask(question);

      const said = prompts.map((prompt) => lines(prompt));
      for (const [n, earlier] of said.slice(0, -1).entries()) {
        assert.deepEqual(said[n + 1]?.slice(0, earlier.length), earlier);
      }
      assert.equal(seen().join().split("<reasoning>").length - 1, 3);
      assert.match(JSON.stringify(prompts.at(-1)), /metric.*Chamomile tea.*<profile.*drink/);
      const operations = calls.map((call) => call.operation).join(" ");
      assert.equal(operations, "context add context add profile_set context add context add");
    });

    for (const [name, firstStep, isCarried] of [
      ["after each result", 1, true],
      ["at every step", 0, true],
      ["that lasts one step, as in version 6", 0, false],
    ] as const) {
      test(`a reminder ${name} is no memory, and displaces nothing`, async () => {
        const replies = [[weather("c1")], [weather("c2")], "Chamomile.", "Good night."];
        const { client, send, prompts } = await setUp(replies, { history }, run);
        await returning(client);
        const prepareStep = ({ messages, stepNumber }: Loose) => {
          const kept = messages.filter((message: Loose) => isCarried || message.content !== REMINDER);
          return stepNumber < firstStep ? {} : { messages: [...kept, user(REMINDER)] };
        };
        const ask = asker(send, { prepareStep });
        for (const question of [QUESTION, "Bye"]) await ask(question);

        for (const prompt of prompts) assert.match(lines(prompt).join(), /Chamomile tea helps/);
        for (const prompt of prompts.slice(1, 3))
          assert.deepEqual(lines(prompt).slice(-2), ["<tool-result>", REMINDER]);
        const steps = ["<tool-call>", "<tool-result>", "<tool-call>", "<tool-result>"];
        assert.deepEqual(await stored(client), [QUESTION, ...steps, "Chamomile.", "Bye", "Good night."]);
        assert.doesNotMatch(JSON.stringify(await all(client.iterRecords())), /French/);
      });
    }

    test("a call is stored as repairToolCall mended it", async () => {
      const { client, send, prompts } = await setUp([[calling("Wether", { city: "Oslo" })]], { history }, run);
      const ask = asker(send, {
        repairToolCall: async ({ toolCall }: Loose) => ({ ...toolCall, toolName: "weather" }),
      });
      for (const question of ["Weather?", "Thanks"]) await ask(question);
      assert.deepEqual(await stored(client), ["Weather?", "<tool-call>", "<tool-result>", "OK", "Thanks", "OK"]);
      assert.doesNotMatch(JSON.stringify([prompts, await all(client.iterRecords())]), /Wether/);
    });
  });
}

for (const run of [generated, streamed]) {
  test(`${run.name}: a user's turn after a run that stopped at a result is no reminder`, async () => {
    const { client, send } = await setUp([[weather("c1")]], {}, run);
    const steps = await send([user("Weather?")], { stopWhen: isStepCount(1) });
    await send([user("Weather?"), ...steps, user("I hate rain.")]);
    assert.deepEqual(await stored(client), ["Weather?", "<tool-call>", "<tool-result>", "I hate rain.", "OK"]);
  });
}

test("a message can say whether it is to be recorded", async () => {
  const { client, send } = await setUp([[weather("c1")]], { history: "app" });
  const marked = (text: string, record: boolean) => ({ ...user(text), providerOptions: { backstory: { record } } });
  const prepareStep = ({ messages, stepNumber }: Loose) => ({
    messages: [...messages, stepNumber ? marked("In Rome, I mean.", true) : marked(REMINDER, false)],
  });
  await send([user("Weather?")], { prepareStep });
  assert.deepEqual(await stored(client), ["Weather?", "<tool-call>", "<tool-result>", "In Rome, I mean.", "OK"]);
});

test("stored history is valid for Claude after a run with reminders", async () => {
  const { send } = await setUp([thinking(weather("c1")), thinking("Cold."), thinking("Bye.")], { history: "stored" });
  const prepareStep = ({ messages, stepNumber }: Loose) =>
    stepNumber ? { messages: [...messages, user(REMINDER)] } : {};
  await send([user("Weather?")], { prepareStep });
  await assert.doesNotReject(send([user("Thanks")]));
});

test("a model reads back a result that was shortened, unless it has been erased", async () => {
  const log = `${"A line of the log. ".repeat(600)}The code is ZX-81. ${"A line of the log. ".repeat(600)}`;
  const readBack = (id: string) => (prompt: Loose[]) => {
    const result = /\[result (\d+)\]/.exec(JSON.stringify(prompt))?.[1];
    return [calling("read_tool_result", { result: Number(result), offset: 10_000 }, id)];
  };
  const replies = [[calling("read", {})], [weather("c2")], readBack("c3"), "Done."];
  // Without memories, since recall may quote the result once it is indexed.
  const { client, send, prompts } = await setUp(replies, { maxTokens: 4000, memoryTokens: 0 });
  const memory: Loose = memoryTools({ client, actorId: "u", sessionId: "s" });
  const read = tool({ inputSchema: z.object({}), execute: () => log });
  await send([user("Find the code.")], { tools: { ...tools, ...memory, read } });
  assert.doesNotMatch(JSON.stringify(prompts[2]), /ZX-81/);
  const page = { text: log.slice(10_000, 20_000), length: log.length, next_offset: 20_000 };
  assert.deepEqual(prompts[3]?.at(-1)?.content[0].output.value, page);

  await client.delete({ actor_id: "u", selector: { contains: "ZX-81" }, reason: "test" });
  assert.deepEqual(await memory.read_tool_result.execute({ result: 3 }, {}), { erased: true });
  assert.match((await memory.read_tool_result.execute({ result: 1 }, {})).error, /no tool result/);
});

test("a tool loop is shortened only beyond a budget that the app set, and keeps its task and cache marks", async () => {
  const read = tool({ inputSchema: z.object({}), execute: () => "A line of the log. ".repeat(1200) });
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  for (const maxTokens of [undefined, 16_000]) {
    const reads = ["c1", "c2", "c3", "c4"].map((id) => thinking(calling("read", {}, id)));
    const { send, prompts } = await setUp([...reads, thinking("Done.")], { maxTokens });
    await send([{ ...user("Read the log. Do not deploy."), providerOptions }], { tools: { read } });
    const last = JSON.stringify(prompts.at(-1));
    assert.match(last, /Do not deploy.*ephemeral/);
    assert.equal(last.includes("[result 3]"), maxTokens !== undefined);
  }
});
