// Which of the app's messages are the conversation, and the prompt that the service's changes make of them.

import type { Changes } from "../generated/types.js";
import { forProvider, type Message, partsOf } from "./messages.js";

export type HistoryMode = "app" | "stored";
type Edit = Changes["edits"][number];

/** The indexes of the messages that are the conversation, and the service's history mode for them. */
export function conversation(prompt: Message[], reminders: Set<number>, history: HistoryMode | undefined) {
  const places = [...prompt.keys()].filter(
    (place) => prompt[place]?.role !== "system" && prompt[place]?.content.length && !reminders.has(place),
  );
  const isUsers = places.map((place) => prompt[place]?.role === "user");
  const lastQuestion = isUsers.slice(0, isUsers.lastIndexOf(true) + 1).lastIndexOf(false) + 1;
  if (history === "app") return { places, mode: "shared" as const };
  if (!history && lastQuestion) return { places, mode: "cautious" as const };
  return { places: places.slice(lastQuestion), mode: "latest" as const };
}

/** Apply the service's edits. Messages that no edit names stay the app's own, with their cache marks and options. */
export function changed(prompt: Message[], places: number[], changes: Changes, isTagged: boolean): Message[] {
  const written = (edit: Edit | undefined) => edit?.turns?.map((turn) => forProvider(turn, isTagged)) ?? [];
  const before = new Map<number, Edit>();
  const prepended = new Map<number, string>();
  const replaced = new Set<number>();
  for (const edit of changes.edits) {
    if (edit.prepend) {
      prepended.set(edit.start, edit.prepend);
    } else {
      before.set(edit.stop, edit);
      for (let index = edit.start; index < edit.stop; index++) replaced.add(index);
    }
  }

  const opening = prompt.slice(0, places[0]);
  const rest: Message[] = [];
  for (const [index, place] of places.entries()) {
    const between = prompt.slice((places[index - 1] ?? place) + 1, place);
    if (replaced.has(index)) {
      // When turns are replaced, the system messages between them move to the opening, and reminders are dropped.
      opening.push(...between.filter((message) => message.role === "system"));
    } else {
      rest.push(...written(before.get(index)), ...between, withText(prompt[place] as Message, prepended.get(index)));
    }
  }
  const closing = prompt.slice((places.at(-1) ?? prompt.length) + 1);
  return withInstructions([...opening, ...rest, ...written(before.get(places.length)), ...closing], changes.system);
}

/** Many models take only one system message, so the app's own is extended. */
function withInstructions(messages: Message[], text: string): Message[] {
  if (!text) return messages;
  const spoken = messages.findIndex((message) => message.role !== "system");
  const index = (spoken < 0 ? messages.length : spoken) - 1;
  const system = messages[index];
  if (system?.role !== "system") return [{ role: "system", content: text }, ...messages];
  return messages.with(index, { ...system, content: `${system.content}\n\n${text}` });
}

function withText(message: Message, text: string | undefined): Message {
  return text ? ({ ...message, content: [{ type: "text", text }, ...partsOf(message)] } as Message) : message;
}
