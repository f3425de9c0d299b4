// A run is one `generateText` or `streamText`, with all its steps. A reminder is a user message that `prepareStep`
// adds.

import { hashOf } from "../wire.js";
import type { Bookmark } from "./history.js";
import { type Message, type Part, partsOf } from "./messages.js";

// Runs, by the metadata of their tool calls. The SDK passes that object itself to the next step, and gives the app a
// copy. Version 6's streams make no copy, so there a turn after a stopped run may be recorded only with a later
// request.
const runs = new WeakMap<object, Run>();

export class Run {
  bookmark: Bookmark | undefined;

  /** The run that made the prompt's last reply, or a new one. */
  static of(prompt: Message[]): Run {
    return runOf(prompt.findLast((message) => message.role === "assistant")) ?? new Run();
  }

  /** Tag a reply's tool call, so that the next step's prompt is recognised as this run's. */
  marked<Item extends Part>(part: Item): Item {
    if (part.type !== "tool-call") return part;
    const providerMetadata = { ...part.providerMetadata };
    runs.set(providerMetadata, this);
    return { ...part, providerMetadata };
  }

  /**
   * The indexes of the prompt's reminders: the user turns after the run's first reply. Before that reply, a reminder is
   * recognised only if it follows the question and its hash is in `seen`, which gains the new ones.
   */
  reminders(prompt: Message[], seen: Set<number>): Set<number> {
    const firstReply = prompt.findIndex((message) => runOf(message) === this);
    const found = new Set<number>();
    for (const [place, message] of [...prompt.entries()].reverse()) {
      if (message.role !== "user") continue;
      const record = message.providerOptions?.backstory?.record;
      const isInRun = firstReply >= 0 && place > firstReply;
      const isRepeat = prompt[place - 1]?.role === "user" && seen.has(wording(message));
      if (record === undefined && isInRun) seen.add(wording(message));
      if (record === undefined ? isInRun || isRepeat : !record) found.add(place);
    }
    return found;
  }
}

/** The message without the empty metadata that `marked` may have added to a call, and the SDK to its result. */
export function unmarked(message: Message): Message {
  const isMark = (part: Part) => "toolCallId" in part && JSON.stringify(part.providerOptions) === "{}";
  const parts = partsOf(message);
  if (!parts.some(isMark)) return message;
  const content = parts.map((part) => (isMark(part) ? { ...part, providerOptions: undefined } : part));
  return { ...message, content } as Message;
}

function runOf(message: Message | undefined): Run | undefined {
  const marked = message && partsOf(message).find((part) => runs.has(part.providerOptions));
  return marked && runs.get(marked.providerOptions);
}

/** A hash of a message's text without its numbers, since a reminder may count the steps. */
function wording(message: Message): number {
  return hashOf(partsOf(message).map((part) => part.text?.replace(/\d+/g, "") ?? part));
}
