// The public API. Everything that a person types travels in a body or a header, never in a URL.

import { refusal, unanswered } from "./problems.js";

const ATTEMPTS = 4;
// The gateway gives up after 30 seconds, so a longer silence is a lost connection.
const PATIENCE_MILLISECONDS = 40_000;
const READS = /^(list_|get_|(search|search_actors|status|whoami|context|usage)$)|_get$/;

export function connect(key) {
  if (!/^[!-~]+$/.test(key)) throw new Error("A key has only ASCII characters, and no spaces. Copy it again.");
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };

  /** A paused database takes a while to wake. Only reads are sent again, since a write may have been carried out. */
  async function call(operation, body, attempt = 1) {
    const isRead = READS.test(operation) || body.dry_run === true;
    const { response, text } = await post(operation, headers, body).catch((cause) => {
      throw unanswered(cause, isRead);
    });
    if (response.ok) return parseJson(text);
    const seconds = Number(response.status === 503 && response.headers.get("retry-after"));
    if (!seconds || !isRead || attempt === ATTEMPTS) throw refusal(response, text, isRead);
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    return call(operation, body, attempt + 1);
  }

  async function namespaces() {
    const all = [];
    let cursor;
    do {
      const page = await call("list_namespaces", { limit: 1000, cursor });
      all.push(...page.namespaces);
      cursor = page.next_cursor;
    } while (cursor);
    return all;
  }

  return { call, namespaces };
}

async function post(operation, headers, body) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  const request = { method: "POST", headers, body: JSON.stringify(body), credentials: "omit", signal };
  const response = await fetch(`/v1/${operation}`, request);
  return { response, text: await response.text() };
}

/** Keeps the digits of an integer too long for a JavaScript number, so that it is shown and saved unchanged. */
export function parseJson(text) {
  return JSON.parse(text, (_, value, { source } = {}) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? JSON.rawJSON(source) : value,
  );
}
