// Where the service is and which key opens it: from options, then the environment, then a running local stack.

import { ConfigurationError } from "./errors.js";

/** An API key, or a function that gives a fresh JWT. It is called for each attempt, so it should keep its token. */
export type ApiKey = string | (() => string | Promise<string>);

export interface ClientOptions {
  /** BACKSTORY_URL by default, and failing that the local stack's. */
  url?: string;
  /** BACKSTORY_API_KEY by default, and failing that the local stack's admin key. */
  apiKey?: ApiKey;
  /** BACKSTORY_NAMESPACE by default, and failing that the key's own, or `default` for the admin key. */
  namespace?: string;
  /** For each attempt. 35 seconds by default. */
  timeoutMs?: number;
  /** 4 by default. */
  maxRetries?: number;
  /** The local stack's folder. BACKSTORY_DATA_DIR or ~/.backstory by default. */
  dataDir?: string;
  fetch?: typeof fetch;
}

export interface Settings {
  url: string;
  apiKey: ApiKey;
  namespace: string | undefined;
  timeoutMs: number;
  maxRetries: number;
  fetch: typeof fetch;
}

// A timer that is set for longer fires at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function settingsFrom(options: ClientOptions): Settings {
  const [timeoutMs, maxRetries] = [options.timeoutMs ?? 35_000, options.maxRetries ?? 4];
  // NaN, which an unset variable turns into, would end every call at once, or retry for ever.
  if (!(timeoutMs > 0)) throw new ConfigurationError("timeoutMs must be a number above 0.");
  if (!(maxRetries >= 0)) throw new ConfigurationError("maxRetries must be a number, 0 or more.");
  if (options.url === "" || options.apiKey === "") {
    // An empty value is most likely an unset variable, which must not fall back to the local stack's admin key.
    throw new ConfigurationError(`The ${options.url === "" ? "URL" : "key"} is empty.`);
  }
  let url = (options.url ?? variable("BACKSTORY_URL"))?.trim().replace(/\/+$/, "");
  let apiKey = options.apiKey ?? variable("BACKSTORY_API_KEY");
  const stack = url && apiKey ? undefined : localStack(options.dataDir);
  url ??= stack?.url;
  // The local admin key goes to the local stack and nowhere else.
  apiKey ??= url === stack?.url ? stack?.admin_key : undefined;
  if (!url) {
    throw new ConfigurationError(
      "No local stack is running and BACKSTORY_URL is not set. Start one with `backstory serve`, or give a url and an apiKey.",
    );
  }
  if (!(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    throw new ConfigurationError(`The URL must be like https://example.com or http://127.0.0.1:8420, not "${url}".`);
  }
  if (!apiKey) throw new ConfigurationError(`No key for ${url}. Set BACKSTORY_API_KEY, or give an apiKey.`);
  return {
    url,
    apiKey: typeof apiKey === "function" ? apiKey : checkedKey(apiKey),
    namespace: options.namespace ?? variable("BACKSTORY_NAMESPACE"),
    timeoutMs: Math.min(timeoutMs, LONGEST_TIMER_MS),
    maxRetries,
    fetch: options.fetch ?? ((...request) => fetch(...request)),
  };
}

export function checkedKey(key: unknown): string {
  if (typeof key !== "string" || !key.trim()) {
    throw new ConfigurationError("apiKey must be a key, or a function that returns one.");
  }
  if (!/^[ -~]+$/.test(key.trim())) {
    throw new ConfigurationError("The key holds a character that no key has. Copy it again.");
  }
  return key.trim();
}

function variable(name: string): string | undefined {
  return globalThis.process?.env?.[name]?.trim() || undefined;
}

function localStack(dataDir: string | undefined): { url: string; admin_key: string } | undefined {
  // An import would break the bundles for browsers and the edge, which have no files.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!fs) return undefined;
  const folder = dataDir ?? variable("BACKSTORY_DATA_DIR") ?? "~/.backstory";
  const path = `${folder.replace(/^~(?=$|\/)/, () => process.getBuiltinModule("node:os").homedir())}/stack.json`;
  try {
    return fs.existsSync(path) ? JSON.parse(fs.readFileSync(path, "utf8")) : undefined;
  } catch (cause) {
    throw new ConfigurationError(`Cannot read the local stack's ${path}.`, { cause });
  }
}
