// Why each memory is in a prompt, and why the nearest others are not.

import { h } from "../lib/dom.js";
import { count, label, number } from "../lib/format.js";
import { badge, name, stored, table } from "./content.js";
import { kindBadges, loadMemories, sourceLinks } from "./memories.js";
import { loaded } from "./states.js";

const SHOWN_ROWS = 200;
const BLOCKS = { standing: "Standing picture", memories: "Recalled", last_session: "Last session" };
const REASONS = {
  lasting: "It tells something lasting about the user.",
  matches: "It matches the request.",
  replaced: "A fact that matches replaced it.",
  leads_in: "It leads in to another memory.",
  last_session: "It is from the last session.",
};
const CAUSES = {
  no_room: "There was no room for it.",
  weak_match: "It did not match the request well enough.",
  retracted: "It had been retracted.",
};

export const causeInWords = (cause) => CAUSES[cause] ?? label(cause);

const scoreLine = (score) => score !== null && h("p.meta", {}, `Score ${score.toFixed(3)}`);

export function reasons(page, all) {
  return foldedTable(page, `${count(all.length, "memory", "memories")}, and why each is there`, all, {
    Why: ({ reason, score }) => [REASONS[reason] ?? label(reason), scoreLine(score)],
    Part: ({ block, is_new }) => [BLOCKS[block] ?? label(block), " ", is_new && badge("New", "good")],
  });
}

export function nearMisses(page, all) {
  return foldedTable(page, `${count(all.length, "near miss", "near misses")}, and why each was left out`, all, {
    Why: ({ cause, score }) => [causeInWords(cause), scoreLine(score)],
  });
}

function foldedTable(page, title, all, columns) {
  if (!all.length) return null;
  const shown = all.slice(0, SHOWN_ROWS);
  return h(
    "details.disclosure",
    {},
    h("summary", {}, title, shown.length < all.length && ` (the first ${number(shown.length)})`),
    loaded(
      () => loadMemories(page, shown),
      (memories) => table(shown, { Memory: (row) => quotation(page, row, memories.get(row.memory_id)), ...columns }),
    ),
  );
}

function quotation(page, { actor_id, text }, memory) {
  const owner = actor_id !== page.actor && h("span", {}, "of ", name(actor_id));
  const about = memory ? [kindBadges(memory), owner, sourceLinks(page.about(actor_id), memory, text)] : owner;
  return h("div.lines", {}, text && stored(text), h("div.meta", {}, about));
}
