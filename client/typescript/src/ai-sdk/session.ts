// Keeping the stored session in step with the messages of each call.

import type { Client } from "../client.js";
import { ConflictError } from "../errors.js";
import type { CallOptions } from "../exchange.js";
import type { MessageItem } from "../generated/types.js";
import { batches, randomId } from "../wire.js";
import { ALL_NEW, type Alignment, Comparison, STARTED_OVER } from "./alignment.js";
import { type Message, type Part, partsOf, storable } from "./messages.js";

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
const STAND_IN = { type: "text", text: "[erased]" };
const ATTEMPTS = 3;

export class Session {
  constructor(
    readonly client: Client,
    readonly scope: { actor_id: string | undefined; session_id: string },
    readonly agentId: string | undefined,
  ) {}

  /** Undo what the app has taken back, and store what is new. */
  async follow(prompt: Message[], mode: HistoryMode | undefined, options: CallOptions): Promise<Followed> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#follow(prompt, mode, options);
      } catch (error) {
        const hasChanged = error instanceof ConflictError && error.message.startsWith("last_message_id");
        if (!hasChanged || attempt === ATTEMPTS) throw error;
      }
    }
  }

  async #follow(prompt: Message[], mode: HistoryMode | undefined, options: CallOptions): Promise<Followed> {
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
    // The session is all the history that there is, so it is never cleared. At worst a failed attempt stays in it.
    if (!isHistory && alignment.rewindTo !== undefined && compared.divergence(alignment).hasOthers) alignment = ALL_NEW;
    if (alignment.rewindTo === undefined) {
      await this.add(turns.slice(alignment.known), options);
    } else {
      options.signal?.throwIfAborted();
      alignment = await this.#changeCourse(compared, alignment, isHistory ? start : 0, mode);
    }
    return { inSession: messages.slice(alignment.outside), isComplete: isHistory && !!alignment.isComplete };
  }

  async add(turns: Part[], options?: CallOptions): Promise<void> {
    await this.#store(batches(turns.map(tracked)), options);
  }

  /**
   * Messages have no ids, so an edit looks like a second tab, a reloaded page or a prompt with examples. A question
   * is therefore undone only for an app that says it keeps the history. Otherwise the session is cleared, which
   * leaves it searchable. The turns before `start` may have been stored before. No signal ends the work halfway.
   */
  async #changeCourse(
    compared: Comparison,
    alignment: Alignment,
    start: number,
    mode: HistoryMode | undefined,
  ): Promise<Alignment> {
    const { dropped, dropsQuestion, isSameChat, hasOthers } = compared.divergence(alignment);
    const isTakenBack = !dropsQuestion || (mode === "app" && isSameChat);
    const { known, outside, rewindTo = 0 } = alignment;
    const replacing = restated(compared, known, start, rewindTo);
    // What goes back must travel with the rewind, or a failure would lose it.
    const fits = !start || [...batches(replacing)].length <= 1;
    if (isTakenBack && !hasOthers && fits) {
      await this.#replace(replacing, { to_seq: rewindTo, last_message_id: compared.stored.at(-1)?.message_id });
      return alignment;
    }
    if (isTakenBack) await this.#erase(dropped.map((item) => item.message_id));
    await this.#replace(restated(compared, outside, start, 0), { to_seq: 0, clear: true });
    return { ...alignment, isComplete: true };
  }

  async #replace(turns: Part[], what: { to_seq: number; last_message_id?: string; clear?: boolean }): Promise<void> {
    const [first, ...rest] = batches(turns);
    const rewound = await this.client.sessionRewind({ ...this.scope, ...what, turns: first, agent_id: this.agentId });
    const ids = [...(rewound.message_ids ?? []), ...(await this.#store(rest))];
    await this.#erase(ids.filter((_, n) => isStandIn(turns[n])));
  }

  async #erase(ids: string[]): Promise<void> {
    const reason = "The application changed or removed the message";
    for (const message_ids of batches(ids))
      await this.client.delete({ ...this.scope, selector: { message_ids }, reason });
  }

  /** Gives the messages' ids. */
  async #store(batched: Part[][], options?: CallOptions): Promise<string[]> {
    const ids = [];
    for (const turns of batched) {
      const added = await this.client.add({ ...this.scope, agent_id: this.agentId, turns }, options);
      ids.push(...added.message_ids);
    }
    return ids;
  }

  /** Oldest first. */
  async #latest(count: number, options: CallOptions): Promise<MessageItem[]> {
    const items = [];
    const request = { ...this.scope, order: "desc", limit: Math.min(count, LARGEST_PAGE) } as const;
    for await (const item of this.client.iterMessages(request, options)) {
      if (items.push(isStandIn(item.message) ? { ...item, erased: true } : item) === count) break;
    }
    return items.reverse();
  }
}

/** The turns from `from` on. One that goes back as it was stored keeps its date, and after a clear its memory too. */
function restated(compared: Comparison, from: number, start: number, afterSeq: number): Part[] {
  const earlier = compared.storedAs(from, start, afterSeq);
  return compared.turns.slice(from).map((turn, n) => {
    const item = earlier[n];
    if (item === "erased") return { role: turn.role, content: [STAND_IN] };
    return item ? { ...item.message, occurred_at: item.occurred_at } : tracked(turn);
  });
}

/** It holds the place of an erased message, also if a failure kept it from being erased in its turn. */
function isStandIn(turn: Part | undefined): boolean {
  return !!turn && !turn.tracking_id && partsOf(turn)[0]?.text === STAND_IN.text;
}

/** The id marks a turn as the adapter's own. */
function tracked(turn: Part): Part {
  return { ...turn, tracking_id: randomId() };
}
