import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  APICallError,
  convertToModelMessages,
  generateText,
  isStepCount,
  type ModelMessage,
  streamText,
  tool,
  type UIMessage,
} from "ai";
import { ForbiddenError, UnavailableError } from "backstory-client";
import { memoryTools } from "backstory-client/ai-sdk";
import { z } from "zod";
import {
  all,
  assistant,
  away,
  calling,
  type Fault,
  faultyNetwork,
  type Loose,
  lines,
  newClient,
  S,
  scripted,
  stored,
  user,
} from "./support.js";
import { generated, setUp, streamed, tools } from "./wrapped.js";

const SIGNED = { anthropic: { signature: "signed" } };
const LOOKS_IT_UP = [
  { type: "reasoning", text: "Look it up.", providerMetadata: SIGNED },
  calling("weather", { city: "Oslo" }),
  calling("weather", { city: "Rome" }, "c2"),
];
const EXCHANGE = ["Weather?", "<reasoning> <tool-call> <tool-call>", "<tool-result> <tool-result>", "It is cold."];
const json = (value: unknown) => JSON.parse(JSON.stringify(value));

for (const run of [generated, streamed]) {
  describe(run.name, () => {
    for (const sendsHistory of [true, false]) {
      test(`the model sees what it would without Backstory, when the app sends ${sendsHistory ? "history" : "the new turn"}`, async () => {
        const replies = [LOOKS_IT_UP, "It is cold.", "You are welcome.", "Again welcome."];
        const plain = scripted(...replies);
        const { client, send, prompts } = await setUp(replies, { memoryTokens: 0 }, run);
        const history: ModelMessage[] = [];
        for (const turn of [user("Weather?"), user("Thanks"), user("Thanks")]) {
          history.push(turn);
          await send(sendsHistory ? history : [turn], { instructions: "Be brief." });
          history.push(
            ...(await run({
              model: plain.model,
              messages: history,
              instructions: "Be brief.",
              tools,
              stopWhen: isStepCount(5),
            })),
          );
        }
        assert.deepEqual(json(prompts), json(plain.prompts));
        assert.deepEqual(await stored(client), [...EXCHANGE, "Thanks", "You are welcome.", "Thanks", "Again welcome."]);
      });
    }

    test("a call that is retried, by the SDK or by the app, is recorded once", async () => {
      const busy = new APICallError({
        message: "busy",
        url: "",
        requestBodyValues: {},
        statusCode: 429,
        responseHeaders: { "retry-after-ms": "1" },
      });
      const replies = [busy, LOOKS_IT_UP, new Error("down"), LOOKS_IT_UP, busy, "It is cold."];
      const { client, send } = await setUp(replies, {}, run);
      await assert.rejects(send([user("Weather?")]), /down/);
      await send([user("Weather?")]);
      assert.deepEqual(await stored(client), EXCHANGE);
    });

    test("when the service is away the call fails, or with failOpen goes on without memory", async () => {
      const faults: Fault[] = [away()];
      const client = await newClient({ fetch: faultyNetwork(faults).fetch, maxRetries: 0 });
      const strict = await setUp([], { client }, run);
      await assert.rejects(strict.send([user("One")]), UnavailableError);
      faults.push(undefined, away());
      await assert.rejects(strict.send([user("One")]), UnavailableError);

      const lenient = await setUp([], { client, failOpen: true }, run);
      faults.push(away());
      await lenient.send([user("One"), assistant("OK"), user("Two")]);
      assert.deepEqual([lenient.seen(), lenient.warnings], [["One", "OK", "Two"], ["service_unavailable"]]);
      await lenient.send([user("One"), assistant("OK"), user("Two"), assistant("OK"), user("Three")]);
      assert.deepEqual(await stored(client), ["One", "OK", "Two", "OK", "Three", "OK"]);
      faults.push(away(403));
      await assert.rejects(lenient.send([user("Four")]), ForbiddenError);
    });
  });
}

test("the profile joins the app's system message, and memories go with the question but are not stored", async () => {
  const { client, send, prompts, seen } = await setUp();
  await client.add({ actor_id: "u", turns: [assistant("Chamomile tea helps you sleep.")], wait: true });
  await client.profileSet({ actor_id: "u", key: "units", value: "metric" });
  await send([user("Which tea helps me sleep?")], { instructions: "Be brief." });
  assert.deepEqual(
    prompts[0]?.map((message) => message.role),
    ["system", "user"],
  );
  assert.match(
    seen().join("|"),
    /^Be brief\.\n\n.*"units": "metric".*\|.*Chamomile.*<\/memories> Which tea helps me sleep\?$/s,
  );
  assert.deepEqual(await stored(client), ["Which tea helps me sleep?", "OK"]);
});

test("include reaches the prompt and the tools", async () => {
  const { client, send, seen } = await setUp([], { include: ["team"] });
  const text = "Refunds are paid within 14 days.";
  await client.wait(
    (await client.putDocument({ actor_id: "team", document_id: "d", title: "Refunds", text })).event_id,
  );
  await send([user("When are refunds paid?")]);
  assert.match(seen().join(), /14 days/);
  const search: Loose = memoryTools({ client, actorId: "u", sessionId: "s", include: ["team"] }).memory_search;
  const [found] = (await search.execute({ query: "When are refunds paid?" }, {})).memories;
  assert.deepEqual([found.content, found.title, found.shared_by], [text, "Refunds", "team"]);
});

test("a chat that comes back as UI messages is recognised", async () => {
  const { client, model, send } = await setUp([LOOKS_IT_UP, "It is cold."], { history: "app" });
  let messages: UIMessage[] = [{ id: "1", role: "user", parts: [{ type: "text", text: "Weather?" }] }];
  const result = streamText({
    model,
    messages: await convertToModelMessages(messages),
    tools,
    stopWhen: isStepCount(5),
  });
  await all(
    result.toUIMessageStream({
      originalMessages: messages,
      onFinish: (end) => {
        messages = json(end.messages);
      },
    }),
  );
  await send([...(await convertToModelMessages(messages)), user("Thanks")]);
  assert.deepEqual(
    (await all(client.iterMessages(S))).map((item) => item.seq),
    [1, 2, 3, 4, 5, 6],
  );

  await client.add({ ...S, session_id: "ui", turns: messages });
  const context = await client.context({
    ...S,
    session_id: "ui",
    max_tokens: 1000,
    format: "ai-sdk",
    strategy: "truncate",
  });
  assert.deepEqual(context.messages, json(await convertToModelMessages(messages)));
});

test("a stream that is aborted stores no reply, unless the app keeps what it got", async () => {
  const { client, model, send } = await setUp(["Once upon a time ".repeat(500)]);
  const stop = new AbortController();
  const { textStream } = streamText({ model, prompt: "A story", abortSignal: stop.signal });
  for await (const _ of textStream) stop.abort();
  assert.deepEqual(await stored(client), ["A story"]);
  await send([user("A story"), assistant("Once"), user("Shorter")]);
  assert.deepEqual(await stored(client), ["A story", "Once", "Shorter", "OK"]);
});

test("a long history gives way to a summary, and is stored once", async () => {
  const { client, send, seen } = await setUp([], { maxTokens: 600, memoryTokens: 0 });
  const history = Array.from({ length: 121 }, (_, n) => (n % 2 ? assistant : user)(`Turn ${n} is about the weather.`));
  await send(history);
  const [system, ...recent] = seen().filter((line) => line !== "[start]");
  assert.match(system ?? "", /<summary>/);
  assert.equal(seen().includes("[start]"), recent.length % 2 === 0, "only an assistant's turn gets [start] before it");
  assert.ok(recent.length > 10 && recent.length < 60);
  assert.deepEqual(recent, lines(history.slice(-recent.length)));
  await send([...history.slice(0, 2), user("Edited long ago")]);
  assert.deepEqual(await stored(client), [...lines(history.slice(0, 2)), "Edited long ago", "OK"]);
});

test("the model gets large media and results whole, and what fits is stored", async () => {
  const { client, send, prompts } = await setUp([[calling("read", {})]], { maxTokens: 4000 });
  const photo = (size: number) => ({ type: "file" as const, mediaType: "image/png", data: new Uint8Array(size) });
  const read = tool({ inputSchema: z.object({}), execute: () => ({ log: "line ".repeat(300_000) }) });
  await send([{ role: "user", content: [{ type: "text", text: "Look" }, photo(5_000_000), photo(3)] }], {
    tools: { read },
  });
  const [asked, , answered] = prompts[1]?.slice(-3) ?? [];
  assert.deepEqual(
    [asked?.content.at(-2).data.data.length, answered?.content[0].output.value.log.length],
    [5_000_000, 1_500_000],
  );
  assert.deepEqual(await stored(client), ["Look [image omitted] <file>", "<tool-call>", "<tool-result>", "OK"]);
});

test("stored turns of any shape reach the model, by the middleware or as the SDK's own input", async () => {
  const shapes: Record<string, Loose[]> = JSON.parse(process.env.SHAPES ?? "");
  for (const turns of Object.values(shapes)) {
    const { client, send, prompts } = await setUp([], { memoryTokens: 0 });
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "iVBORw0K" } };
    const shows = [
      { role: "assistant", content: [{ type: "tool_use", id: "c3", name: "show", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "c3", content: [image] }] },
    ];
    await client.add({ ...S, turns: [...turns, ...shows] });
    const request = { ...S, max_tokens: 9000, format: "ai-sdk", memory_tokens: 0, preview: true } as const;
    const { system, messages } = await client.context(request);
    const plain = scripted();
    await generateText({
      model: plain.model,
      instructions: system as string,
      messages: [...(messages as ModelMessage[]), user("So?")],
    });
    await send([user("So?")]);
    assert.deepEqual(json(prompts), json(plain.prompts));
  }
});
