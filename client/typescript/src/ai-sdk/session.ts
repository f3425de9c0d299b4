// Keeping the stored session in step with the messages of each call.

import type { Client } from "../client.js";
import type { CallOptions } from "../exchange.js";
import type { MessageItem } from "../generated/types.js";
import { batches, randomId } from "../wire.js";
import { Comparison, STARTED_OVER } from "./alignment.js";
import { type Message, type Part, storable } from "./messages.js";

export type HistoryMode = "app" | "stored";

export interface Followed {
  /** The messages of the call that the session now holds. */
  inSession: Message[];
  /** False if the session has earlier turns, which the app did not send. */
  isComplete: boolean;
}

// Enough for nearly every edit to be found in one page.
const MORE_THAN_SENT = 100;
const LARGEST_PAGE = 1000;

export class Session {
  constructor(
    readonly client: Client,
    readonly scope: { actor_id: string | undefined; session_id: string },
    readonly agentId: string | undefined,
  ) {}

  /** Undo what the app has taken back, and store what is new. */
  async follow(prompt: Message[], mode: HistoryMode | undefined, options: CallOptions): Promise<Followed> {
    const spoken = prompt.filter((message) => message.role !== "system" && message.content.length);
    const lastUser = spoken.findLastIndex((message) => message.role === "user");
    const start = spoken.findLastIndex((message, index) => index < lastUser && message.role !== "user") + 1;
    const isHistory = mode ? mode === "app" : start > 0;
    const messages = isHistory ? spoken : spoken.slice(start);
    const turns = messages.map(storable);

    const count = turns.length + MORE_THAN_SENT;
    const latest = await this.#latest(count, options);
    let compared = new Comparison(turns, latest);
    let alignment = isHistory ? compared.asHistory() : compared.asNewExchange(lastUser - start + 1);
    // Most calls only go on from the end. Before a history undoes anything, the whole session is compared.
    if (!alignment || (isHistory && alignment.rewindTo !== undefined)) {
      if (latest.length === count) compared = new Comparison(turns, await this.#latest(Infinity, options));
      alignment =
        compared.asHistory() ?? (start === 0 && compared.items.length ? STARTED_OVER : compared.asRewrittenHistory());
    }
    if (alignment.rewindTo !== undefined) await this.#rewind(alignment.rewindTo, compared.others, options);
    await this.add(turns.slice(alignment.known), options);
    return { inSession: messages.slice(alignment.outside), isComplete: isHistory && !!alignment.isComplete };
  }

  /** The id marks a turn as the adapter's own. */
  add(turns: Part[], options?: CallOptions): Promise<void> {
    return this.#store(
      turns.map((turn) => ({ ...turn, tracking_id: randomId() })),
      options,
    );
  }

  /** Other writers' turns are put back, with their dates. A signal must not end the work halfway. */
  async #rewind(seq: number, others: MessageItem[], options: CallOptions): Promise<void> {
    options.signal?.throwIfAborted();
    await this.client.sessionRewind({ ...this.scope, to_seq: seq });
    const undone = others.filter((item) => (item.seq ?? 0) > seq);
    await this.#store(undone.map(({ message, occurred_at }) => ({ ...message, occurred_at })));
  }

  async #store(turns: Part[], options?: CallOptions): Promise<void> {
    for (const batch of batches(turns)) {
      await this.client.add({ ...this.scope, agent_id: this.agentId, turns: batch }, options);
    }
  }

  /** Oldest first. */
  async #latest(count: number, options: CallOptions): Promise<MessageItem[]> {
    const items = [];
    const request = { ...this.scope, order: "desc", limit: Math.min(count, LARGEST_PAGE) } as const;
    for await (const item of this.client.iterMessages(request, options)) {
      if (items.push(item) === count) break;
    }
    return items.reverse();
  }
}
