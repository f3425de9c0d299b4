import { EventFailedError, NotFoundError, WaitTimeoutError } from "./errors.js";
import { type CallOptions, exchange, isOutage, type Rules, sleep } from "./exchange.js";
import { Operations } from "./generated/operations.js";
import type { Change, Event, ListChangesRequest } from "./generated/types.js";
import { type ClientOptions, type Settings, settingsFrom } from "./settings.js";
import { encode, randomId } from "./wire.js";

const POLL_MS = 1000;

export interface WaitOptions extends CallOptions {
  namespace?: string;
  /** Two minutes by default. */
  timeoutMs?: number;
}

interface CommonFields {
  namespace?: string;
  idempotency_key?: string | null;
  wait?: boolean;
}

// The last key's namespace. Apps often make a client for each request, and each would call `whoami` again.
let lastFound: { url: string; apiKey: string; namespace: string } | undefined;

/** Has a method for each operation, which takes the fields of the API reference. */
export class Client extends Operations {
  // Private, so that logging a client does not print its key.
  readonly #settings: Settings;

  constructor(options: ClientOptions = {}) {
    super();
    this.#settings = settingsFrom(options);
  }

  get url(): string {
    return this.#settings.url;
  }

  /** The namespace of calls that name none. */
  async defaultNamespace(options?: CallOptions): Promise<string> {
    const { url, apiKey } = this.#settings;
    if (lastFound?.url === url && lastFound.apiKey === apiKey) this.#settings.namespace ??= lastFound.namespace;
    if (this.#settings.namespace == null) {
      const namespace = (await this.whoami({}, options)).namespace ?? "default";
      if (typeof apiKey === "string") lastFound = { url, apiKey, namespace };
      this.#settings.namespace = namespace;
    }
    return this.#settings.namespace;
  }

  /** Wait until an event is READY or SKIPPED. Throws EventFailedError or WaitTimeoutError otherwise. */
  async wait(eventId: string, { namespace, timeoutMs = 120_000, signal }: WaitOptions = {}): Promise<Event> {
    const deadline = performance.now() + timeoutMs;
    for (let pause = 20; ; pause = Math.min(pause * 1.3, 1000)) {
      const [event] = (await this.status({ namespace, id: eventId }, { signal })).events;
      if (!event) throw new NotFoundError(`There is no event ${eventId}`, 404);
      if (event.status === "READY" || event.status === "SKIPPED") return event;
      if (event.status === "FAILED") throw new EventFailedError(`Event ${eventId} failed: ${event.error}`, event);
      const remaining = deadline - performance.now();
      if (remaining <= 0) {
        const reason = event.error ? `: ${event.error}` : "";
        throw new WaitTimeoutError(`Event ${eventId} is still ${event.status} after ${timeoutMs} ms${reason}`, event);
      }
      await sleep(Math.min(pause, remaining), signal);
    }
  }

  /** Every change, as it comes, until `signal` aborts. It waits through outages. */
  async *followChanges(fields: ListChangesRequest = {}, options?: CallOptions): AsyncGenerator<Change> {
    let cursor = fields.cursor;
    for (;;) {
      const page = await this.listChanges({ ...fields, cursor }, options).catch((error) => {
        // Before the first answer, a failure more likely means a wrong URL than an outage.
        if (!(isOutage(error) && cursor)) throw error;
      });
      yield* page?.changes ?? [];
      cursor = page?.next_cursor ?? cursor;
      if (!page?.has_more) await sleep(POLL_MS, options?.signal);
    }
  }

  protected async call<Answer>(name: string, rules: Rules, given: object, options?: CallOptions): Promise<Answer> {
    const { wait, ...fields }: CommonFields = given;
    if (rules.inNamespace) fields.namespace ??= await this.defaultNamespace(options);
    if (rules.keyed) fields.idempotency_key ??= randomId();
    const answer = await exchange(this.#settings, name, encode(fields), rules.repeatable, options?.signal);
    if (wait) {
      answer.status = (await this.wait(String(answer.event_id), { ...options, namespace: fields.namespace })).status;
    }
    return answer as Answer;
  }
}
