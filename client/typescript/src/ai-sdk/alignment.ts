// Where an app's messages meet the stored session: which are stored already, and which stored ones they replace.

import type { MessageItem } from "../generated/types.js";
import { type Part, partsOf, type Turn } from "./messages.js";

export interface Alignment {
  /** How many of the first turns are no part of the session, such as the app's own summary. */
  outside: number;
  /** How many of the first turns need no storing. */
  known: number;
  /** If the session goes on otherwise than the turns do: the last message that they share. */
  rewindTo?: number;
  /** Whether the turns are all of the conversation, so that no stored one comes before them. */
  isComplete?: boolean;
}

export interface Divergence {
  /** The adapter's own messages that the app no longer has. */
  dropped: MessageItem[];
  /** Whether one of the user's turns would go. A regeneration drops none. */
  dropsQuestion: boolean;
  /** Whether the two share an exchange, or meet again. A greeting or a pinned first turn proves nothing. */
  isSameChat: boolean;
  /** Whether another writer's messages are among them. */
  hasOthers: boolean;
}

/** Turn `turn` is the stored message `item`, and so are the next ones, for `length` in all. */
interface Run {
  turn: number;
  item: number;
  length: number;
}

export const ALL_NEW: Alignment = { outside: 0, known: 0 };
export const STARTED_OVER: Alignment = { ...ALL_NEW, rewindTo: 0, isComplete: true };

export class Comparison {
  /** The stored messages that came through the adapter, or that the app has too. */
  readonly items: MessageItem[];
  /** Another writer's, which the app cannot have taken back. */
  readonly others: MessageItem[];
  readonly #turns: number[];
  readonly #items: (number | undefined)[];

  constructor(
    readonly turns: Turn[],
    readonly stored: MessageItem[],
  ) {
    // Numbers compare faster than long texts.
    const prints = turns.map(fingerprint);
    const numbers = new Map(prints.map((print, number) => [print, number]));
    const numberOf = new Map(stored.map((item) => [item, numbers.get(fingerprint(item.message))]));
    const isOthers = (item: MessageItem) =>
      !(item.erased || item.message.tracking_id) && numberOf.get(item) === undefined;
    this.others = stored.filter(isOthers);
    this.items = stored.filter((item) => !isOthers(item));
    this.#turns = prints.map((print) => numbers.get(print) as number);
    this.#items = this.items.map((item) => numberOf.get(item));
  }

  /** For turns that open with `asked` turns of the user's. They are new, unless they go on or retry the last exchange. */
  asNewExchange(asked: number): Alignment {
    const lastUser = this.items.findLastIndex((item) => item.message.role === "user");
    const item = asked ? lastUser - asked + 1 : this.items.findLastIndex((_, index) => this.#isSame(0, index));
    const run = this.#runFrom(0, item);
    if (!run.length || run.length < asked || item + asked <= lastUser) return ALL_NEW;
    // Once it has been answered, the same words are a new turn.
    const isRetry = this.#isReal(run) && !isAnswer(this.items.at(-1)?.message);
    return this.turns.length > asked || isRetry ? this.#after(run) : ALL_NEW;
  }

  /** For turns that are the session's history, or its latest part. Undefined if the first one is not stored. */
  asHistory(): Alignment | undefined {
    const runs = this.items.map((_, item) => this.#runFrom(0, item));
    const run = longest(runs.filter((run) => this.#isReal(run) || (run.length && run.item === 0)));
    return run && this.#after(run);
  }

  /** For a history whose start the app has rewritten, or the session has lost. `items` must be the whole session. */
  asRewrittenHistory(): Alignment {
    const run = longest(this.#realRuns());
    if (!run) return ALL_NEW;
    // Everything is still in its place, so the first turns were edited where they stand.
    return run.turn === run.item ? STARTED_OVER : this.#after(run);
  }

  /** What the session holds past the point where the turns part from it. */
  divergence({ known, rewindTo = 0 }: Alignment): Divergence {
    const first = this.items.findIndex((item) => (item.seq ?? 0) > rewindTo);
    const [shared, later] = [this.items.slice(0, first), this.items.slice(first)];
    const dropped = later.filter((item, n) => !item.erased && this.#items[first + n] === undefined);
    const asked = (messages: Part[]) => messages.filter((message) => message.role === "user").length;
    const askedIn = (items: MessageItem[]) => asked(items.map((item) => item.message));
    const answered = shared.findLastIndex((item) => item.message.role === "assistant");
    return {
      dropped,
      dropsQuestion: askedIn(dropped) > 0 || askedIn(later) > asked(this.turns.slice(known)),
      isSameChat:
        askedIn(shared.slice(0, Math.max(answered, 0))) > 0 ||
        later.some((item, n) => !item.erased && this.#isSame(known + n, first + n)),
      hasOthers: this.others.some((item) => (item.seq ?? 0) > rewindTo),
    };
  }

  /**
   * For each of the turns from `from` to `to`, its stored message after `seq`. One that has none is "erased" if it may
   * be the app's copy of an erased message.
   */
  storedAs(from: number, to: number, seq: number): (MessageItem | "erased" | undefined)[] {
    const free = new Set([...this.items.keys()].filter((item) => (this.items[item]?.seq ?? 0) > seq));
    const { copies, located } = this.#copiesOfErased(free);
    return this.turns.slice(from, to).map((_, n) => {
      const fitting = [...free].filter((item) => this.#isSame(from + n, item));
      const found = fitting.find((item) => !this.items[item]?.erased);
      if (found === undefined)
        return copies.has(from + n) || fitting.some((item) => !located.has(item)) ? "erased" : undefined;
      free.delete(found);
      return this.items[found];
    });
  }

  /**
   * The turns that stand where an erased message stood. The message is located if both its neighbours agree, and
   * then no turn elsewhere is its copy.
   */
  #copiesOfErased(among: Set<number>): { copies: Set<number>; located: Set<number> } {
    const [copies, located] = [new Set<number>(), new Set<number>()];
    if (![...among].some((item) => this.items[item]?.erased)) return { copies, located };
    const readable = new Set(this.#items.filter((_, item) => !this.items[item]?.erased));
    for (const { turn, item, length } of this.#realRuns()) {
      const run = this.items.slice(item, item + length);
      const first = turn === 0 && item === 0 ? 0 : run.findIndex((stored) => !stored.erased);
      const last = item + length === this.items.length ? length : run.findLastIndex((stored) => !stored.erased);
      for (const [n, stored] of run.entries()) {
        if (!stored.erased || !among.has(item + n) || readable.has(this.#turns[turn + n])) continue;
        copies.add(turn + n);
        if (first <= n && n <= last) located.add(item + n);
      }
    }
    return { copies, located };
  }

  /** An erased message stands for whatever the app still has in its place, which must not be stored again. */
  #isSame(turn: number, item: number): boolean {
    const stored = this.items[item];
    if (!stored || !this.turns[turn]) return false;
    return stored.erased ? stored.message.role === this.turns[turn].role : this.#turns[turn] === this.#items[item];
  }

  #isReal({ item, length }: Run): boolean {
    return this.items.slice(item, item + length).some((stored) => !stored.erased);
  }

  /** Every stretch that the two share, whole, unless all its messages are erased. */
  #realRuns(): Run[] {
    const runs = this.turns.flatMap((_, turn) =>
      this.items.flatMap((_, item) =>
        this.#isSame(turn, item) && !this.#isSame(turn - 1, item - 1) ? [this.#runFrom(turn, item)] : [],
      ),
    );
    return runs.filter((run) => this.#isReal(run));
  }

  #runFrom(turn: number, item: number): Run {
    let length = 0;
    while (this.#isSame(turn + length, item + length)) length++;
    return { turn, item, length };
  }

  #after({ turn, item, length }: Run): Alignment {
    const rewindTo = item + length < this.items.length ? (this.items[item + length - 1]?.seq ?? 0) : undefined;
    return { outside: turn, known: turn + length, rewindTo, isComplete: item === 0 };
  }
}

/** Of equals, the latest, which undoes least. */
function longest(runs: Run[]): Run | undefined {
  return runs.toSorted((one, other) => one.length - other.length || one.item - other.item).at(-1);
}

function isAnswer(message: Part | undefined): boolean {
  const waits = (part: Part) => part.type === "tool-call" && !part.providerExecuted;
  return message?.role === "assistant" && !partsOf(message).some(waits);
}

/** What survives the way through an app's own storage, which may drop reasoning and providers' fields. */
function fingerprint(message: Part): string {
  const parts = partsOf(message);
  const text = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  const others = parts.flatMap((part) => {
    if (part.type === "tool-call") return [part.toolCallId, part.input];
    if (part.type === "tool-result" && message.role === "tool") return [part.toolCallId, part.output?.value];
    return part.type === "file" && message.role === "user" ? [part.data] : [];
  });
  return JSON.stringify([message.role, text.trim(), others], withSortedKeys);
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
