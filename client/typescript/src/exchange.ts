// One call with its retries.

import * as errors from "./errors.js";
import { checkedKey, type Settings } from "./settings.js";

export interface CallOptions {
  /** Ends the call, its retries and its waiting. A write that was already sent may still take effect. */
  signal?: AbortSignal;
}

export interface Rules {
  /** A second delivery is harmless. */
  repeatable: boolean;
  /** The call takes an idempotency key, which is what makes it repeatable. */
  keyed: boolean;
  inNamespace: boolean;
}

type Json = Record<string, unknown>;
type Outcome = { response: Response; body: Json | undefined } | { response?: undefined; failure: unknown };

const MAX_WAIT_SECONDS = 30;
// Node's codes for a failure to connect. A browser gives no cause, so there every call may have been sent.
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];
const BY_STATUS: Record<number, typeof errors.ApiError> = {
  400: errors.BadInputError,
  401: errors.AuthenticationError,
  403: errors.ForbiddenError,
  404: errors.NotFoundError,
  409: errors.ConflictError,
  413: errors.TooLargeError,
  429: errors.ThrottledError,
  503: errors.UnavailableError,
};
const GATEWAY_ADVICE: Record<number, string> = {
  401: "The call carried no key",
  403: "The key is unknown, expired or revoked",
  404: "There is no such operation at this URL; check the URL, or upgrade the stack",
  413: "The request is too large; split it into several calls",
  429: "The gateway is throttling calls; slow down, or raise its limit",
};

/** Make one call, with retries. Unless it is `repeatable`, it is sent again only if known to have done nothing. */
export async function exchange(
  settings: Settings,
  operation: string,
  body: string,
  repeatable: boolean,
  signal: AbortSignal | undefined,
): Promise<Json> {
  const url = `${settings.url}/v1/${operation}`;
  for (let retries = 0; ; retries++) {
    const outcome = await send(settings, url, body, signal);
    if (outcome.response?.ok) {
      if (outcome.body) return outcome.body;
      throw new errors.UnexpectedResponseError(`${url} did not answer as Backstory does; check the URL`);
    }
    if (retries >= settings.maxRetries || !(didNothing(outcome) || (repeatable && isTransient(outcome)))) {
      if (outcome.response) throw refusal(outcome.response, outcome.body);
      const doubt = repeatable || didNothing(outcome) ? "" : " The call may have taken effect, so it was not repeated.";
      throw new errors.ConnectionFailedError(`No answer from ${url}.${doubt}`, { cause: outcome.failure });
    }
    await sleep(waitSeconds(outcome, retries) * 1000, signal);
  }
}

/** Whether the service is away or overloaded, so that the same call may work later. */
export function isOutage(error: unknown): error is Error {
  if (error instanceof errors.ApiError) return error.status === 429 || error.status >= 500;
  return error instanceof errors.ConnectionFailedError;
}

export function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, milliseconds);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

async function send(settings: Settings, url: string, body: string, signal: AbortSignal | undefined): Promise<Outcome> {
  signal?.throwIfAborted();
  const { apiKey, fetch } = settings;
  const key = typeof apiKey === "function" ? checkedKey(await apiKey()) : apiKey;
  // AbortSignal.timeout is avoided: once only AbortSignal.any holds it, Node may collect it, and it never fires.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error("The time ran out")), settings.timeoutMs);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body,
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
    });
    return { response, body: jsonObject(await response.text()) };
  } catch (failure) {
    signal?.throwIfAborted();
    return { failure };
  } finally {
    clearTimeout(timer);
  }
}

function jsonObject(text: string): Json | undefined {
  try {
    return text.trimStart().startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function didNothing(outcome: Outcome): boolean {
  if (!outcome.response) {
    return NEVER_SENT.includes((outcome.failure as { cause?: { code?: string } })?.cause?.code ?? "");
  }
  // A 503 without Retry-After is the gateway's timeout, and the function may have finished since.
  const { status, headers } = outcome.response;
  return status === 429 || (status === 503 && headers.has("retry-after"));
}

function isTransient({ response }: Outcome): boolean {
  return !response || [502, 503, 504].includes(response.status);
}

function waitSeconds({ response }: Outcome, retries: number): number {
  const asked = response?.headers.get("retry-after") ?? "";
  const seconds = /^\d+$/.test(asked) ? Number(asked) : 0.25 * 2 ** retries;
  return Math.min(seconds, MAX_WAIT_SECONDS) * (1 + Math.random() / 4);
}

function refusal({ status, headers }: Response, body: Json | undefined): errors.ApiError {
  const ErrorType = BY_STATUS[status] ?? errors.ApiError;
  const error = body?.error as Record<string, string | undefined> | undefined;
  if (error?.message && error.code) {
    const { message, code, request_id, field, reason } = error;
    return new ErrorType(message, status, code, request_id, field ?? undefined, reason ?? undefined);
  }
  const message = GATEWAY_ADVICE[status] ?? `The answer was HTTP ${status}`;
  return new ErrorType(message, status, undefined, headers.get("apigw-requestid") ?? undefined);
}
