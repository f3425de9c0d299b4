// Sending a conversation as `history`: only what is new where a cursor allows it, and in parts if it is large.

import type { Client } from "../client.js";
import { ApiError } from "../errors.js";
import type { CallOptions } from "../exchange.js";
import type { HistoryOptions } from "../generated/types.js";
import { batches, hashOf } from "../wire.js";
import { asTurn, type Part, storable, type Turn } from "./messages.js";

export interface Scope {
  actor_id: string | undefined;
  session_id: string;
}

/** The service's history cursor, and a hash of each turn that the service then had. */
export interface Bookmark {
  cursor: string;
  hashes: number[];
}

type Fields = Scope & { history: Part[]; history_options: HistoryOptions };

export class History {
  readonly #turns: Turn[] = [];
  readonly #hashes: number[] = [];

  constructor(
    readonly client: Client,
    readonly scope: Scope,
    readonly options: Pick<HistoryOptions, "mode" | "agent_id">,
    public bookmark: Bookmark | undefined,
  ) {}

  push(message: Part): void {
    const turn = asTurn(message);
    this.#turns.push(turn);
    this.#hashes.push(hashOf(turn));
  }

  /** Bring the session into line with the turns. `finish` makes the last call, which is nearly always the only one. */
  async send<Answer extends { history_cursor?: string | null }>(
    finish: (fields: Fields) => Promise<Answer>,
    call?: CallOptions,
  ): Promise<Answer> {
    let known = 0;
    while (known < this.#hashes.length && this.#hashes[known] === this.bookmark?.hashes[known]) known++;
    const attempts: HistoryOptions[] = known ? [{ cursor: this.bookmark?.cursor, known }, {}] : [{}];
    // The last resort is to start the session afresh. A history in parts has to ask for that in its first part.
    attempts.push(this.options.mode === "latest" ? {} : { clear: true });
    for (;;) {
      try {
        const answer = await this.#sendFrom(attempts.shift() ?? {}, finish, call);
        this.bookmark = { cursor: answer.history_cursor ?? "", hashes: [...this.#hashes] };
        return answer;
      } catch (error) {
        if (!(error instanceof ApiError && error.reason === "stale_cursor" && attempts.length)) throw error;
      }
    }
  }

  async #sendFrom<Answer>(start: HistoryOptions, finish: (fields: Fields) => Promise<Answer>, call?: CallOptions) {
    const parts = batches(this.#turns.slice(start.known ?? 0).map(storable));
    const last = parts.pop() ?? [];
    let position = start;
    for (const history of parts) {
      const history_options = { ...this.options, ...position, more: true };
      position = { cursor: (await this.client.add({ ...this.scope, history, history_options }, call)).history_cursor };
    }
    return finish({ ...this.scope, history: last, history_options: { ...this.options, ...position } });
  }
}
