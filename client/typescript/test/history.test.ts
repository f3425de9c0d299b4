// How the stored session follows an app that edits, trims and sends its history again.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { ModelMessage } from "ai";
import { Client, UnavailableError } from "backstory-client";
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

const erase = (client: Client, contains: string) =>
  client.delete({ actor_id: "u", selector: { contains }, reason: "test" });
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
  await erase(client, "PIN is 9876");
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
      "is stored, also if the turns around the erased one have changed",
      ["A", "a", "B", "b", "PIN 9876", "c", "C"],
      ["A", "a", "edited", "x", "PIN 9876", "y", "C"],
      ["A", "a", "edited", "x", "[erased]", "y", "C"],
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
        await erase(client, "PIN 9876");
        await send(chat(...after, "reply", "Next"));
        assert.deepEqual(await stored(client), [...expected, "reply", "Next", "end"]);
      }
    });
  }
});

test("a failure during an edit loses and doubles no turn, and brings no erased one back", async () => {
  const edited = chat("A", "a", "edited", "b", "PIN 9876", "c", "D");
  for (const history of ["app", undefined] as const) {
    for (const fault of [away(), "drop"] as const) {
      const coming: Fault[] = [];
      const client = await newClient({ fetch: faultyNetwork(coming).fetch, maxRetries: 0 });
      const { send } = await setUp(["c", "d"], { client, history });
      await send(chat("A", "a", "B", "b", "PIN 9876"));
      await erase(client, "PIN 9876");
      coming.push(fault);
      await assert.rejects(send(edited));
      await send(edited);
      assert.deepEqual(await stored(client), ["A", "a", "edited", "b", "[erased]", "c", "D", "d"]);
      assert.deepEqual(await remembered(client), ["A", ...(history ? [] : ["B"]), "D", "a", "b", "c", "d", "edited"]);
    }
  }
});

describe("what is erased stays out", () => {
  const secret = chat("A", "a", "PIN 9876", "b", "C");
  const histories: Record<string, (client: Client, send: (messages: ModelMessage[]) => unknown) => Promise<unknown>> = {
    async "after an edit"(_, send) {
      await send(chat("A", "a", "PIN 1111", "b", "C"));
      await send(secret);
    },
    "in a session that add wrote": (client) => client.add({ ...S, turns: [...secret, assistant("OK")] }),
    async "after a merge"(client) {
      await (await setUp([], { client, actorId: "visitor", history: "app" })).send(secret);
      await client.mergeActors({ source: "visitor", into: "u" });
    },
    async "of a branch that was left"(_, send) {
      await send(secret);
      await send(chat("A", "a", "Another branch"));
    },
  };
  for (const [name, before] of Object.entries(histories)) {
    test(name, async () => {
      const { client, send, seen } = await setUp([], { history: "app" });
      await before(client, send);
      await erase(client, "PIN 9876");
      await send([...secret, assistant("OK"), user("D")]);
      assert.deepEqual(await stored(client), ["A", "a", "[erased]", "b", "C", "OK", "D", "OK"]);
      assert.doesNotMatch(JSON.stringify([seen(), await all(client.iterRecords())]), /PIN 9876/);
    });
  }
});

test("a session goes on whose turns have ids, as release 0.2.0 stored them", async () => {
  for (const history of ["app", "stored", undefined] as const) {
    const { client, send, seen } = await setUp([], { history, memoryTokens: 0 });
    const turns = chat("A", "a", "B", "b").map(({ role, content: text }, n) => {
      return { role, content: [{ type: "text", text }], tracking_id: `id-${n}` };
    });
    const { message_ids } = await client.add({ ...S, turns });
    await send(history === "stored" ? [user("C")] : chat("A", "a", "B", "b", "C"));
    const ids = (await all(client.iterMessages(S))).map((item) => item.message_id);
    assert.deepEqual([seen(), ids.length, ids.slice(0, 4)], [["A", "a", "B", "b", "C"], 6, message_ids]);
  }
});

test("a step takes two calls, which hold only what is new, also with a new wrapper and client each time", async () => {
  const namespace = await (await newClient()).defaultNamespace();
  const { fetch, calls } = faultyNetwork([]);
  const sent = async (messages: ModelMessage[], reply: string) => {
    await (await setUp([reply], { client: new Client({ namespace, fetch }), history: "app" })).send(messages);
    return calls.splice(0).map((call) => `${call.operation} ${lines(call.history)}`);
  };
  assert.deepEqual(await sent(chat("A", "a", "B"), "b"), ["context A,a,B", "add b"]);
  assert.deepEqual(await sent(chat("A", "a", "B", "b", "C"), "c"), ["context C", "add c"]);
  assert.deepEqual(await sent(chat("A", "a", "B", "x", "C"), "y"), ["context x,C", "add y"]);
  await new Client({ namespace }).sessionPop(S);
  assert.deepEqual(await sent(chat("A", "a", "B", "x", "C"), "z"), ["context ", "context A,a,B,x,C", "add z"]);

  for (const _ of [1, 2]) await new Client({ fetch }).defaultNamespace();
  assert.ok(calls.length <= 1);
});

test("agentId names the writer, and the model still gets other agents' memories", async () => {
  const { client, send, seen } = await setUp([], { agentId: "chef" });
  await client.add({ actor_id: "u", agent_id: "nurse", turns: [assistant("Chamomile tea helps sleep.")], wait: true });
  await send([user("Which tea helps me sleep?")]);
  assert.match(seen().join(), /Chamomile/);
  assert.equal((await client.listSessions({ actor_id: "u" })).sessions[0]?.agent_id, "chef");
});

test("a photo whose URL is signed anew is no edit", async () => {
  for (const history of ["app", undefined] as const) {
    const { client, send, prompts } = await setUp([], { history });
    const later: ModelMessage[] = [];
    for (const signature of [1, 2, 3]) {
      const data = new URL(`https://photos.example/cat.png?signature=${signature}`);
      await send([{ role: "user", content: [{ type: "file", mediaType: "image/png", data }] }, ...later]);
      later.push(assistant("OK"), user(`Question ${signature}`));
    }
    assert.match(JSON.stringify(prompts.at(-1)), /signature=3/);
    assert.deepEqual(
      (await all(client.iterMessages(S))).map((item) => item.seq),
      [1, 2, 3, 4, 5, 6],
    );
  }
});

describe("a history that is too large for one request", () => {
  // Four of these overflow a request.
  const photo = { type: "file" as const, mediaType: "image/png", data: new Uint8Array(700_000) };
  const later = ["B", "C", "D", "E"].flatMap((text): ModelMessage[] => [
    { role: "user", content: [{ type: "text", text }, photo] },
    assistant(text.toLowerCase()),
  ]);
  const edited = [...chat("A", "edited"), ...later, ...chat("PIN 9876", "f", "Next")];

  async function beforeTheEdit(client: Client) {
    const { send } = await setUp(["f", "g"], { client, history: "app" });
    await send([...chat("A", "a"), ...later, user("PIN 9876")]);
    await erase(client, "PIN 9876");
    return { send, kept: (await remembered(client)).filter((text) => text !== "a") };
  }

  test("takes an edit, with the same dates and memories, and nothing that was erased", async () => {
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
    let isFailing = true;
    const client = await newClient({
      maxRetries: 0,
      fetch: async (url, request) =>
        isFailing && String(request?.body).includes('"Next"') ? away() : fetch(url, request),
    });
    const { send, kept } = await beforeTheEdit(client);
    await assert.rejects(send(edited), UnavailableError);
    assert.deepEqual(await remembered(client), [...kept, "edited"].sort());
    isFailing = false;
    await send(edited);
    assert.deepEqual(await stored(client), ["A", "edited", ...lines(later), "[erased]", "f", "Next", "g"]);
  });

  test("starts the session afresh if its last part has lost a question", async () => {
    const { client, send } = await setUp([]);
    await send([...later, user("One tab")]);
    await send([...later, user("Another")]);
    assert.deepEqual(await stored(client), [...lines(later), "Another", "OK"]);
    assert.equal((await remembered(client)).filter((text) => ["B", "One tab"].includes(text)).length, 2);
  });
});
