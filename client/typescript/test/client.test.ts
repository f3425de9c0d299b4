import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { inspect } from "node:util";
import * as backstory from "backstory-client";
import { Client } from "backstory-client";
import { all, away, faultyNetwork, newClient, S, stored, user } from "./support.js";

test("what is added is found, and every string and byte survives", async () => {
  const client = await newClient();
  const odd = "I am allergic to peanuts. \0 \ud83c 组";
  const image = (data: unknown) => ({ role: "user", content: [{ type: "file", mediaType: "image/png", data }] });
  const images = [Buffer.from("png"), new TextEncoder().encode("png").buffer].map(image);
  const added = await client.add({ ...S, turns: [user(odd), ...images], wait: true });
  assert.equal(added.status, "READY");
  assert.equal((await client.search({ actor_id: "u", query: "Which foods to avoid?" })).results[0]?.content, odd);
  const turns = (await client.getMessages(S)).messages.map((item) => item.message);
  assert.deepEqual(turns.slice(1), [image("cG5n"), image("cG5n")]);
});

test("a timeout may be endless, but it and the retries must be numbers", async () => {
  assert.equal((await new Client({ timeoutMs: Infinity, maxRetries: 0 }).whoami()).role, "admin");
  for (const name of ["timeoutMs", "maxRetries"]) assert.throws(() => new Client({ [name]: NaN }), new RegExp(name));
});

test("an iterator goes through every page", async () => {
  const client = await newClient();
  for (const text of ["1", "2", "3", "4", "5"]) await client.add({ ...S, turns: [user(text)] });
  const items = await all(client.iterMessages({ ...S, limit: 2 }));
  assert.deepEqual(
    items.map((item) => item.seq),
    [1, 2, 3, 4, 5],
  );
  assert.equal((await all(client.iterEvents({ limit: 2, offset: 1 }))).length, 4);
});

test("the feed is read to its end, or followed until the signal aborts", async () => {
  const client = await newClient();
  for (const key of ["a", "b", "c"]) await client.profileSet({ actor_id: "u", key, value: 1 });
  const [first, ...rest] = await all(client.iterChanges({ limit: 2 }));
  assert.equal(rest.length, 2);
  const stop = new AbortController();
  const keys: unknown[] = [];
  await assert.rejects(async () => {
    for await (const { key } of client.followChanges({ cursor: first?.cursor }, { signal: stop.signal })) {
      keys.push(key);
      if (key === "c") await client.profileSet({ actor_id: "u", key: "d", value: 1 });
      if (key === "d") stop.abort();
    }
  }, /abort/i);
  assert.deepEqual(keys, ["b", "c", "d"]);
});

test("a write whose answer is lost is repeated, and takes effect once", async () => {
  const network = faultyNetwork(["drop", undefined, "drop"]);
  const client = await newClient({ fetch: network.fetch });
  assert.equal((await client.add({ ...S, turns: [user("one")] })).replayed, true);
  await client.context({ ...S, max_tokens: 100, strategy: "truncate", turns: [user("two")] });
  assert.deepEqual(await stored(client), ["one", "two"]);
});

test("a call that is not safe to repeat is repeated only if it did nothing", async () => {
  const network = faultyNetwork([away(429), away(), undefined, away(503, {}), "drop"]);
  const client = await newClient({ fetch: network.fetch });
  await client.sessionClear(S);
  await assert.rejects(client.sessionClear(S), backstory.UnavailableError);
  await assert.rejects(client.sessionClear(S), /may have taken effect/);
  assert.equal(network.calls.length, 5);
});

test("a closed port is tried again, a silent one times out, and a signal ends the call", async (t) => {
  const listening = async () => {
    const server = createServer((socket) => t.after(() => socket.destroy())).listen(0, "127.0.0.1");
    await once(server, "listening");
    return server;
  };
  const urlOf = (server: Server) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const server = await listening();
  const options = { url: urlOf(server), apiKey: "k", namespace: "n" };
  await assert.rejects(new Client({ ...options, timeoutMs: 20 }).sessionClear(S), backstory.ConnectionFailedError);
  await assert.rejects(new Client(options).whoami({}, { signal: AbortSignal.timeout(20) }), { name: "TimeoutError" });
  const waiting = new Client({ ...options, fetch: async () => away(429, { "retry-after": "30" }) });
  await assert.rejects(waiting.whoami({}, { signal: AbortSignal.timeout(20) }), { name: "TimeoutError" });
  server.close();

  const closed = await listening();
  const url = urlOf(closed);
  await once(closed.close(), "close");
  let attempts = 0;
  const refused = new Client({ ...options, url, maxRetries: 1, apiKey: () => `key-${++attempts}` });
  await assert.rejects(refused.sessionClear(S), (error: Error) => !error.message.includes("may have taken effect"));
  assert.equal(attempts, 2);
});

test("errors are typed, and name the cause", async () => {
  const client = await newClient();
  await assert.rejects(client.search({ actor_id: "u", query: "tea", limit: 0 }), (error) => {
    assert.ok(error instanceof backstory.BadInputError && error.requestId);
    assert.deepEqual([error.name, error.status, error.code], ["BadInputError", 400, "bad_input"]);
    return error.field === "limit";
  });
  await assert.rejects(new Client({ apiKey: "unknown" }).whoami(), backstory.ApiError);
  const page = new Client({ fetch: async () => new Response("<html>") });
  await assert.rejects(page.whoami(), backstory.UnexpectedResponseError);
});

test("wait says when an event has failed or is late", async () => {
  const status = (status: string) => Response.json({ events: [{ status, error: "no model" }] });
  const client = await newClient({ fetch: faultyNetwork([status("FAILED"), status("PROCESSING")]).fetch });
  await assert.rejects(client.wait("e"), backstory.EventFailedError);
  await assert.rejects(client.wait("e", { timeoutMs: 0 }), backstory.WaitTimeoutError);
});

test("a key from a function brings its own namespace and actor", async () => {
  const admin = await newClient();
  const { key } = await admin.createKey({ role: "write", actor_id: "u" });
  await new Client({ apiKey: async () => key }).add({ session_id: "s", turns: [user("mine")] });
  assert.deepEqual(await stored(admin), ["mine"]);
  assert.ok(!inspect(new Client({ apiKey: key }), { depth: null }).includes(key));
});

test("the local stack is found, and its admin key goes nowhere else", async (t) => {
  const environment = process.env;
  const dataDir = mkdtempSync(`${tmpdir()}/backstory-`);
  t.after(() => {
    process.env = environment;
    rmSync(dataDir, { recursive: true });
  });
  process.env = {};
  assert.throws(() => new Client({ dataDir }), /No local stack is running/);
  const stack = { url: environment.BACKSTORY_URL, admin_key: environment.BACKSTORY_API_KEY };
  writeFileSync(`${dataDir}/stack.json`, JSON.stringify(stack));
  assert.equal((await new Client({ dataDir }).whoami()).role, "admin");
  for (const options of [{ url: "http://127.0.0.1:1" }, { apiKey: "" }, { apiKey: "“k”" }, { url: "x", apiKey: "k" }]) {
    assert.throws(() => new Client({ dataDir, ...options }), backstory.ConfigurationError);
  }
});
