// How far a namespace's new search index has come. It shows only while one is being built.

import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { bar } from "./bars.js";
import { stored } from "./content.js";
import { region } from "./states.js";

export function rebuildProgress(page) {
  const progress = region();
  const read = async () => (await page.settings())?.rebuilding ?? null;
  progress.show(h("div", { hidden: true }));
  progress.load(read, (rebuilding) => rebuilding && card(rebuilding));
  progress.watch(page.left);
  return progress.element;
}

function card({ done, total, error }) {
  return h(
    "section.card.usage.stack",
    { "aria-label": "Rebuild" },
    h("h2", {}, "The search index is being rebuilt"),
    bar([{ from: 0, to: Math.min(done / (total || 1), 1), tone: "teal" }]),
    h("p", {}, `${number(done)} of ${count(total, "passage")} are done. Search uses the old index meanwhile.`),
    error && stored(`It is waiting to try again: ${error}`, "p.error"),
  );
}
