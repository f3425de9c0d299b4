// How the stored session follows an app that edits, trims and sends its history again.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { ModelMessage } from "ai";
import { type Client, UnavailableError } from "backstory-client";
import { all, assistant, away, type Fault, faultyNetwork, lines, newClient, S, stored, user } from "./support.js";
import { setUp } from "./wrapped.js";

test("the session follows regeneration, edits and redaction", async () => {
  const { client, send, seen } = await setUp(["a", "b", "b2", "c", "d", "e"], { history: "app", memoryTokens: 0 });
  const follows = async (texts: string[], reply: string) => {
    await send(texts.map((text, index) => (index % 2 ? assistant : user)(text)));
    assert.deepEqual([seen(), await stored(client)], [texts, [...texts, reply]]);
  };
  await follows(["Card 4111 1111"], "a");
  await follows(["Card 4111 1111", "a", "Book Paris"], "b");
  await follows(["Card 4111 1111", "a", "Book Paris"], "b2");
  await follows(["Card 4111 1111", "a", "Book Rome"], "c");
  await follows(["Card ****", "a", "Book Rome", "c", "When?"], "d");
  await follows(["Card ****", "a", "When?", "d", "Fine"], "e");
  assert.doesNotMatch(JSON.stringify(await all(client.iterRecords())), /4111 1111|Paris|Rome/);
});

test("with history: app, the first turn can be regenerated and edited too", async () => {
  const { client, send, seen } = await setUp(["a", "b", "c"], { history: "app", memoryTokens: 0 });
  for (const [text, reply] of [
    ["Hi", "a"],
    ["Hi", "b"],
    ["Hello", "c"],
  ] as const) {
    await send([user(text)]);
    assert.deepEqual([seen(), await stored(client)], [[text], [text, reply]]);
  }
});

test("with history: stored, earlier messages are examples", async () => {
  const { client, send, seen } = await setUp([], { history: "stored", memoryTokens: 0 });
  for (const text of ["One", "Two"]) await send([user("Example"), assistant("Like so"), user(text)]);
  assert.deepEqual(seen(), ["Example", "Like so", "One", "OK", "Two"]);
  assert.deepEqual(await stored(client), ["One", "OK", "Two", "OK"]);
});

test("an app that trims or summarises its history loses nothing, and its summary is not stored", async () => {
  const { client, send, seen } = await setUp(["b", "c", "d"], { memoryTokens: 0 });
  await send([user("A"), assistant("a"), user("B")]);
  await send([user("B"), assistant("b"), user("C")]);
  await send([user("Summary"), user("C"), assistant("c"), user("D")]);
  assert.deepEqual(await stored(client), ["A", "a", "B", "b", "C", "c", "D", "d"]);
  assert.deepEqual(seen(), ["Summary", "A", "a", "B", "b", "C", "c", "D"]);
});

const chat = (...texts: string[]) => texts.map((text, index) => (index % 2 ? assistant : user)(text));

/** Of every message that has a memory of its own, in the history or cleared from it. */
async function remembered(client: Client): Promise<string[]> {
  for (const event of await all(client.iterEvents())) await client.wait(event.event_id);
  return (await all(client.iterMemories({ actor_id: "u" }))).map((memory) => memory.content).sort();
}

for (const [name, history, first, next] of [
  ["examples before each new turn", undefined, chat("Ex", "ex", "A"), chat("Ex", "ex", "B")],
  ["a second tab", undefined, chat("A", "a", "B", "b", "C"), chat("A", "a", "D")],
  ["a reloaded page", "app", chat("A", "a", "B"), chat("C")],
  ["a reloaded page that opens alike", "app", [assistant("Hi"), ...chat("A", "a", "B")], [assistant("Hi"), user("C")]],
  ["a window that pins the first turn", "app", chat("A", "a", "B", "b", "C"), [user("A"), ...chat("C", "one", "D")]],
] as const) {
  test(`nothing is lost or doubled with ${name}`, async () => {
    const { client, send, seen } = await setUp(["one", "two"], { history, memoryTokens: 0 });
    await send([...first]);
    await send([...next]);
    assert.deepEqual([seen(), await stored(client)], [lines([...next]), [...lines([...next]), "two"]]);
    assert.deepEqual(await remembered(client), [...new Set([...lines([...first, ...next]), "one", "two"])].sort());
  });
}

test("another writer's turn stays, and is not shown among the app's history", async () => {
  const { client, send, seen } = await setUp(["a", "b", "c"], { history: "app", memoryTokens: 0 });
  await send([user("A")]);
  const note = await client.add({ ...S, turns: [user("A note")] });
  await send(chat("A", "a", "B"));
  assert.deepEqual(
    [seen(), await stored(client)],
    [
      ["A", "a", "B"],
      ["A", "a", "A note", "B", "b"],
    ],
  );
  await send(chat("Z", "a", "B", "b", "C"));
  assert.deepEqual(await remembered(client), ["A note", "B", "C", "Z", "a", "b", "c"]);
  const { messages } = await client.getMessages({ actor_id: "u", message_ids: note.message_ids });
  assert.equal(messages.length, 1);
});

test("a turn that was erased is not stored again from the app's history, and the others keep their dates", async () => {
  const { client, send } = await setUp(["b", "c", "d"], { history: "app" });
  await send(chat("A", "a", "My PIN is 9876"));
  await client.delete({ actor_id: "u", selector: { contains: "PIN is 9876" }, reason: "test" });
  await send(chat("A", "a", "My PIN is 9876", "b", "Next"));
  const dates = async () => (await all(client.iterMessages(S))).slice(3, 6).map((item) => item.occurred_at);
  const before = await dates();
  await send(chat("A", "edited", "My PIN is 9876", "b", "Next", "c", "Bye"));
  assert.deepEqual(await stored(client), ["A", "edited", "[erased]", "b", "Next", "c", "Bye", "d"]);
  assert.deepEqual(await remembered(client), ["A", "Bye", "Next", "b", "c", "d", "edited"]);
  assert.deepEqual(await dates(), before);
});

describe("an edit of an earlier turn, in a session with an erased one of the same role", () => {
  const cases: [string, string[], string[], string[]][] = [
    [
      "is stored, if the erased turn is still between its neighbours",
      ["A", "a", "B", "b", "PIN 9876", "c", "C"],
      ["A", "a", "edited", "b", "PIN 9876", "c", "C"],
      ["A", "a", "edited", "b", "[erased]", "c", "C"],
    ],
    [
      "is stored, if the erased turn still opens the conversation",
      ["PIN 9876", "a", "B", "b", "C"],
      ["PIN 9876", "a", "edited", "b", "C"],
      ["[erased]", "a", "edited", "b", "C"],
    ],
    [
      "is left out, if the erased turn has moved and either could be its copy",
      ["A", "a", "B", "b", "PIN 9876", "c", "C"],
      ["A", "a", "edited", "x", "PIN 9876", "y", "C"],
      ["A", "a", "[erased]", "x", "[erased]", "y", "C"],
    ],
    [
      "does not bring the erased turn back where replies repeat",
      ["A", "a", "B", "ok", "PIN 9876", "ok", "C", "ok", "D", "ok", "E"],
      ["A", "a", "B", "x", "PIN 9876", "y", "C", "ok", "D", "ok", "E"],
      ["A", "a", "B", "x", "[erased]", "y", "C", "ok", "D", "ok", "E"],
    ],
  ];
  for (const [name, before, after, expected] of cases) {
    test(name, async () => {
      // With `history` the session is rewound, and without it cleared.
      for (const options of [{ history: "app" } as const, {}]) {
        const { client, send } = await setUp(["reply", "end"], options);
        await send(chat(...before));
        await client.delete({ actor_id: "u", selector: { contains: "PIN 9876" }, reason: "test" });
        await send(chat(...after, "reply", "Next"));
        assert.deepEqual(await stored(client), [...expected, "reply", "Next", "end"]);
      }
    });
  }
});

test("a failure at any call of an edit loses no turn, and brings no erased one back", async () => {
  const edited = chat("A", "edited", "PIN 9876", "b", "C", "c", "D");
  for (const [operation, faults] of [
    ["session_rewind", [undefined, away()]],
    ["session_rewind", [undefined, "drop"]],
    ["delete", [undefined, undefined, away()]],
  ] as const) {
    const coming: Fault[] = [];
    const { fetch, calls } = faultyNetwork(coming);
    const client = await newClient({ fetch, maxRetries: 0 });
    const { send } = await setUp(["c", "d"], { client, history: "app" });
    await send(chat("A", "a", "PIN 9876", "b", "C"));
    await client.delete({ actor_id: "u", selector: { contains: "PIN 9876" }, reason: "test" });
    coming.push(...faults);
    await assert.rejects(send(edited));
    assert.equal(calls.at(-1)?.operation, operation);
    assert.deepEqual((await stored(client)).slice(2, 6), ["[erased]", "b", "C", "c"]);
    await send(edited);
    assert.deepEqual(await stored(client), ["A", "edited", "[erased]", "b", "C", "c", "D", "d"]);
  }
});

test("a failure while a session starts again doubles no turn, and brings no erased one back", async () => {
  const edited = chat("edited", "PIN 9876", "B", "b", "C");
  for (const [failing, fault] of [
    ["session_rewind", "refused"],
    ["session_rewind", "unanswered"],
    ["delete", "refused"],
  ]) {
    let isFailing = false;
    const client = await newClient({
      maxRetries: 0,
      async fetch(url, request) {
        if (!isFailing || !String(url).endsWith(`/${failing}`)) return fetch(url, request);
        if (fault === "unanswered") await fetch(url, request);
        return away();
      },
    });
    // Without `history`, a changed question is not undone, so the session is cleared.
    const { send } = await setUp(["b", "c"], { client });
    await send(chat("A", "PIN 9876", "B"));
    await client.delete({ actor_id: "u", selector: { contains: "PIN 9876" }, reason: "test" });
    isFailing = true;
    await assert.rejects(send(edited), UnavailableError);
    isFailing = false;
    await send(edited);
    assert.deepEqual(await stored(client), ["edited", "[erased]", "B", "b", "C", "c"]);
    const said = (await remembered(client)).filter((text) => text !== "[erased]");
    assert.deepEqual(said, ["A", "B", "C", "b", "c", "edited"]);
  }
});

describe("an edit before more than one request can put back", () => {
  // Four of these overflow a request as 1,001 turns would, and leave far less to embed.
  const photo = { type: "file" as const, mediaType: "image/png", data: new Uint8Array(700_000) };
  const later = ["B", "C", "D", "E"].flatMap((text): ModelMessage[] => [
    { role: "user", content: [{ type: "text", text }, photo] },
    assistant(text.toLowerCase()),
  ]);
  const edited = [...chat("A", "edited"), ...later, ...chat("PIN 9876", "f", "Next")];

  async function beforeTheEdit(client: Client) {
    const { send } = await setUp(["f", "g"], { client, history: "app" });
    await send([...chat("A", "a"), ...later, user("PIN 9876")]);
    await client.delete({ actor_id: "u", selector: { contains: "PIN 9876" }, reason: "test" });
    return { send, kept: (await remembered(client)).filter((text) => text !== "a") };
  }

  test("starts the session again, with the same dates and memories, and nothing that was erased", async () => {
    const client = await newClient();
    const { send, kept } = await beforeTheEdit(client);
    const dates = async () => (await all(client.iterMessages(S))).slice(2, 10).map((item) => item.occurred_at);
    const before = await dates();
    await send(edited);
    assert.deepEqual(await stored(client), ["A", "edited", ...lines(later), "[erased]", "f", "Next", "g"]);
    assert.deepEqual(await remembered(client), [...kept, "edited", "Next", "g"].sort());
    assert.deepEqual(await dates(), before);
  });

  test("loses no memory if its last request fails", async () => {
    const client = await newClient({
      maxRetries: 0,
      fetch: async (url, request) => (String(request?.body).includes('"Next"') ? away() : fetch(url, request)),
    });
    const { send, kept } = await beforeTheEdit(client);
    await assert.rejects(send(edited), UnavailableError);
    assert.deepEqual(await remembered(client), [...kept, "edited"].sort());
  });
});

test("a turn that comes just before the rewind is not undone", async () => {
  const notes = [user("A note")];
  const client: Client = await newClient({
    async fetch(url, request) {
      if (String(url).endsWith("session_rewind") && notes.length) await client.add({ ...S, turns: notes.splice(0) });
      return fetch(url, request);
    },
  });
  const { send } = await setUp(["b", "c"], { client, history: "app" });
  await send(chat("A", "a", "B"));
  await send(chat("A", "edited", "B", "b", "C"));
  assert.deepEqual(await remembered(client), ["A", "A note", "B", "C", "b", "c", "edited"]);
});
