// Small pieces that most views use.

import { fill, h } from "../lib/dom.js";
import { count, label, minute, number } from "../lib/format.js";

const SHOWN_CHARACTERS = 1200;
const CHARACTERS_BEFORE_MARK = 300;
export const STATUS_TONES = { ACCEPTED: "blue", PROCESSING: "blue", READY: "good", SKIPPED: "plain", FAILED: "bad" };

export function heading(title, about, ...actions) {
  return h("header.heading", {}, h("div", {}, h("h1", {}, title), h("p", {}, about)), actions);
}

export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, {}, text);
export const statusBadge = (status) => badge(label(status), STATUS_TONES[status]);
export const time = (value, format = minute) => h("time", { datetime: value, title: value }, format(value));
/** An id. Quotation marks show spaces at its ends. */
export const name = (value) => h("bdi.name", {}, value === value.trim() ? value : `“${value}”`);
export const link = (text, href) => h("a", { href }, text);

/** Stored text. A turn can be a megabyte long, so only its start is shown at first, or the part that `find` marks. */
export function stored(text, selector = "p", find) {
  const ranges = find?.(text) ?? [];
  const element = h(`${selector}.stored`, { dir: "auto", tabindex: -1 });

  function draw(from, to) {
    const more = (characters, noun, ...range) => {
      const onclick = () => draw(...range).focus({ preventScroll: true });
      return h("button.quiet", { type: "button", onclick }, `Show ${count(characters, noun)}`);
    };
    const marked = ranges.filter(([start]) => start < to).flat();
    const edges = [from, ...marked.map((edge) => Math.min(edge, to)), to];
    const pieces = edges.slice(1).map((end, index) => text.slice(edges[index], end));
    return fill(
      element,
      from > 0 && [more(from, "earlier character", 0, to), " …"],
      pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece)),
      to < text.length && ["… ", more(text.length - to, "more character", from, text.length)],
    );
  }

  const [start, end] = ranges[0] ?? [0, 0];
  const from = end <= SHOWN_CHARACTERS ? 0 : Math.max(0, start - CHARACTERS_BEFORE_MARK);
  return draw(from, from + SHOWN_CHARACTERS);
}

/** A table's column of numbers, which line up on their last digit. */
export const figures = (read) => Object.assign((row) => number(read(row)), { look: "figure" });

/** `columns` maps each title to the function that fills its cells. On a phone, each row becomes a card. */
export function table(rows, columns) {
  const entries = Object.entries(columns).filter(([, cell]) => cell);
  const titles = entries.map(([title, cell]) => h("th", { scope: "col", class: cell.look }, title));
  const cells = (row) =>
    entries.map(([title, cell]) => h("td", { "data-title": title, class: cell.look }, h("div", {}, cell(row))));
  const body = rows.map((row) => h("tr", {}, cells(row)));
  return h("table.card", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, body));
}

/** For the views that cover a whole namespace until an actor is chosen. */
export function whose(page) {
  if (!page.actor) return "Showing all actors.";
  const widen =
    !page.isActorFixed && link("Show all actors", page.href(page.name, { ...page.params, actor: null, after: null }));
  return ["Showing only ", name(page.actor), ". ", widen];
}

export function eraseLink(page, selector, value) {
  return page.can("write") && h("a.erase", { href: page.href("erase", { selector, value }) }, "Erase…");
}

/** A deletion's numbers, as `["2 messages", ...]`. The API counts each document as a message and a memory. */
export function deletedCounts(deleted) {
  const { messages, memories, documents } = deleted;
  const counts = { ...deleted, messages: messages - documents, memories: memories - documents };
  const nouns = {
    messages: ["message"],
    memories: ["memory", "memories"],
    documents: ["document"],
    summaries: ["summary or handoff", "summaries and handoffs"],
    profile_entries: ["profile entry", "profile entries"],
    sessions: ["session"],
  };
  return Object.entries(nouns).flatMap(([kind, noun]) => (counts[kind] > 0 ? count(counts[kind], ...noun) : []));
}
