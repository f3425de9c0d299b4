// The JSON of requests.

const BATCH_ITEMS = 20_000;
const BATCH_BYTES = 3_500_000;
const BYTES_AT_ONCE = 8192;

/** JSON, with bytes as base64, as the service takes them. */
export function encode(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, name, converted) {
    // Look at the original, since a Buffer's toJSON has already turned it into a list of numbers.
    const original = this[name];
    if (original instanceof ArrayBuffer) return base64(new Uint8Array(original));
    return original instanceof Uint8Array ? base64(original) : converted;
  });
}

export function sizeOf(value: unknown): number {
  return new TextEncoder().encode(encode(value)).length;
}

/** A 53-bit hash, to tell whether a value has changed. `crypto.subtle` is missing on pages without HTTPS. */
export function hashOf(value: unknown): number {
  const text = encode(value);
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let place = 0; place < text.length; place++) {
    low = Math.imul(low ^ text.charCodeAt(place), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ low, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Cut items into lists that each fit in one request. */
export function batches<Item>(items: Item[]): Item[][] {
  const all: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > room || all.at(-1)?.length === BATCH_ITEMS) {
      all.push([]);
      room = BATCH_BYTES;
    }
    all.at(-1)?.push(item);
    room -= size;
  }
  return all;
}

/** `crypto.randomUUID` is missing on pages that are not served over HTTPS. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function base64(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
    binary += String.fromCharCode(...bytes.subarray(start, start + BYTES_AT_ONCE));
  }
  return btoa(binary);
}
