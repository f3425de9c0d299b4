// Why each memory is in a prompt.

import { h } from "../lib/dom.js";
import { count, label, number } from "../lib/format.js";
import { memoryBadges, name, sourceLinks, stored, table } from "./content.js";
import { loaded } from "./states.js";

const SHOWN_REASONS = 200;
const BLOCKS = { standing: "Standing picture", memories: "Recalled", last_session: "Last session" };
const REASONS = {
  lasting: "It tells something lasting about the user.",
  matches: "It matches the request.",
  replaced: "A fact that matches replaced it.",
  leads_in: "It leads in to another memory.",
  last_session: "It is from the last session.",
};

export function reasons(page, all) {
  if (!all.length) return null;
  const shown = all.slice(0, SHOWN_REASONS);
  const some = shown.length < all.length && ` (the first ${number(shown.length)})`;
  return h(
    "details.reasons",
    {},
    h("summary", {}, `${count(all.length, "memory", "memories")}, and why each is there`, some),
    loaded(
      () => memoriesOf(page, shown),
      (memories) => table(shown, columns(page, memories)),
    ),
  );
}

/** By id. A bound key may draw on another actor's memories without being able to list them. */
async function memoriesOf(page, shown) {
  const byActor = [...Map.groupBy(shown, (reason) => reason.actor_id)].filter(([actor]) => page.about(actor));
  const read = ([actor_id, own]) =>
    page.call("list_memories", {
      actor_id,
      ids: own.map((reason) => reason.memory_id),
      include_history: true,
      limit: SHOWN_REASONS,
    });
  const answers = await Promise.all(byActor.map(read));
  return new Map(answers.flatMap(({ memories }) => memories.map((memory) => [memory.id, memory])));
}

function columns(page, memories) {
  function described({ memory_id, actor_id }) {
    const memory = memories.get(memory_id);
    const owner = actor_id !== page.actor && h("span", {}, "of ", name(actor_id));
    const about = memory ? [memoryBadges(memory), owner, sourceLinks(page.about(actor_id), memory)] : owner;
    return h("div.lines", {}, memory ? stored(memory.content.trim()) : name(memory_id), h("div.meta", {}, about));
  }
  return {
    Memory: described,
    Why: ({ reason, score }) => [
      REASONS[reason] ?? label(reason),
      score !== null && h("p.meta", {}, `Score ${score.toFixed(3)}`),
    ],
    Part: ({ block }) => BLOCKS[block] ?? label(block),
  };
}
