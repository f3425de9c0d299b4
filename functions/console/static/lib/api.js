// The public API. Everything that a person types travels in a body or a header, never in a URL.

const ATTEMPTS = 4;
const READS = /^(list_|get_|search$|status$|whoami$)|_get$/;
const REFUSED_KEY = "This key was refused. It may be mistyped, revoked or expired.";

export function connect(key) {
  if (!/^[!-~]+$/.test(key)) throw new Error("A key has only ASCII characters, and no spaces. Copy it again.");
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };

  async function call(operation, body) {
    const request = { method: "POST", headers, body: JSON.stringify(body), credentials: "omit" };
    const response = await send(operation, request);
    const text = await response.text();
    if (response.ok) return parseJson(text);
    throw refusal(response, text);
  }

  return { call };
}

/** A paused database takes a while to wake. Only reads are sent again, since a write may have been carried out. */
async function send(operation, request, attempt = 1) {
  const response = await fetch(`/v1/${operation}`, request).catch((cause) => {
    throw new Error("Backstory did not answer. Check that it is running, and your connection.", { cause });
  });
  const seconds = Number(response.status === 503 && response.headers.get("retry-after"));
  if (!seconds || !READS.test(operation) || attempt === ATTEMPTS) return response;
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  return send(operation, request, attempt + 1);
}

function refusal({ status, headers }, text) {
  const { error } = headers.get("content-type")?.includes("json") ? JSON.parse(text) : {};
  if (error) return new Error(status >= 500 ? `${error.message} (request ${error.request_id})` : error.message);
  // The gateway's own refusals have another shape.
  return new Error([401, 403].includes(status) ? REFUSED_KEY : `The gateway answered ${status}. Try again shortly.`);
}

/** Keeps the digits of an integer too long for a JavaScript number, so that it is shown and saved unchanged. */
export function parseJson(text) {
  return JSON.parse(text, (_, value, { source } = {}) =>
    typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? JSON.rawJSON(source) : value,
  );
}
