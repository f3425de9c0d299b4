// Starting a new search index for a namespace, and how far it has come.

import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { bar } from "./bars.js";
import { name, stored } from "./content.js";
import { ask, button } from "./forms.js";
import { region, toast } from "./states.js";

/** The button that starts one, and its `progress`, which shows only while an index is being built. */
export function rebuild(page) {
  const progress = region();
  const read = async () => (await page.settings())?.rebuilding ?? null;
  const reload = () => progress.load(read, (rebuilding) => rebuilding && card(rebuilding));

  async function act() {
    const { events } = await page.call("reprocess", { stages: ["index", "embed"], actor_id: undefined });
    toast(`Queued ${count(events, "event")} to be indexed again.`);
  }

  const confirm = () =>
    ask(
      page,
      { title: "Rebuild the search index?", confirm: "Rebuild", act, done: reload },
      h("p", {}, "This covers all actors of ", name(page.namespace), ". Search uses the old index meanwhile."),
      h("p", {}, "Every passage is embedded again, which costs tokens if the embedding model is a hosted one."),
    );

  progress.show(h("div", { hidden: true }));
  reload();
  progress.watch(page.left);
  return { start: button("Rebuild the index", confirm, "plain"), progress: progress.element };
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
