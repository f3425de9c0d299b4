// Small pieces that most views use.

import { fill, h } from "../lib/dom.js";
import { count, day, label, minute, number } from "../lib/format.js";
import { fingerprint } from "../lib/passages.js";

const SHOWN_CHARACTERS = 1200;
const CHARACTERS_AROUND_MARK = 300;
const UNFOLDED_SOURCES = 3;
export const STATUS_TONES = { ACCEPTED: "blue", PROCESSING: "blue", READY: "good", SKIPPED: "plain", FAILED: "bad" };

export function heading(title, about, ...actions) {
  return h("header.heading", {}, h("div", {}, h("h1", {}, title), h("p", {}, about)), actions);
}

export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, {}, text);
export const statusBadge = (status) => badge(label(status), STATUS_TONES[status]);
export const time = (value, format = minute) => h("time", { datetime: value, title: value }, format(value));
export const name = (value) => h("bdi.name", {}, value);
export const link = (text, href) => h("a", { href }, text);

/** Stored text. A turn can be a megabyte long, so only its start is shown at first, or the part that `find` marks. */
export function stored(text, selector = "p", find) {
  const [start, end] = find?.(text) ?? [0, 0];
  const element = h(`${selector}.stored`, { dir: "auto", tabindex: -1 });

  function draw(from, to) {
    const more = (characters, noun, ...range) => {
      const onclick = () => draw(...range).focus({ preventScroll: true });
      return h("button.quiet", { type: "button", onclick }, `Show ${count(characters, noun)}`);
    };
    return fill(
      element,
      from > 0 && [more(from, "earlier character", 0, to), " …"],
      end > 0 && [text.slice(from, start), h("mark", {}, text.slice(start, end))],
      text.slice(end, to),
      to < text.length && ["… ", more(text.length - to, "more character", from, text.length)],
    );
  }

  if (end <= SHOWN_CHARACTERS) return draw(0, SHOWN_CHARACTERS);
  return draw(Math.max(0, start - CHARACTERS_AROUND_MARK), end + CHARACTERS_AROUND_MARK);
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

/** Leads to the turn at `place`, with the passage marked in it. */
export function passageLink(page, place, passage, text = "Source turn") {
  return link(text, page.href("conversation", { ...place, passage: fingerprint(passage) }));
}

export function sourceLinks(page, memory) {
  if (memory.kind === "document") {
    return link(
      "Open the document",
      page.href("document", { id: memory.document_id, passage: fingerprint(memory.content) }),
    );
  }
  const ids = memory.source_message_ids;
  const text = (index) => (ids.length > 1 ? `Source ${index + 1}` : "Source turn");
  const links = ids.map((message, index) => passageLink(page, { message }, memory.content, text(index)));
  if (ids.length <= UNFOLDED_SOURCES) return links;
  return h("details", {}, h("summary", {}, count(ids.length, "source turn")), h("div.meta", {}, links));
}

/** What a fact is about, and whose it is. The category `other` says nothing. */
export function factBadges({ category, role }) {
  const subject = category && category !== "other" && badge(label(category));
  return [subject, role === "assistant" && badge("About the assistant", "violet")];
}

/** What a memory is, and whether it still holds. */
export function memoryBadges(memory) {
  return [
    memory.kind === "turn" ? badge(label(memory.role)) : badge(label(memory.kind), "accent"),
    memory.kind === "fact" && factBadges(memory),
    memory.outdated && badge("Outdated", "warn"),
    memory.valid_to && badge(memory.retracted_at ? "Retracted" : `Until ${day(memory.valid_to)}`, "warn"),
  ];
}

export function eraseLink(page, selector, value) {
  return page.can("write") && h("a.erase", { href: page.href("erase", { selector, value }) }, "Erase…");
}

/** The five numbers of a deletion, as `["2 messages", ...]`, without those that are zero. */
export function deletedCounts(deleted) {
  const nouns = {
    messages: ["message"],
    memories: ["memory", "memories"],
    summaries: ["summary or handoff", "summaries and handoffs"],
    profile_entries: ["profile entry", "profile entries"],
    sessions: ["session"],
  };
  return Object.entries(nouns).flatMap(([kind, noun]) => (deleted[kind] ? count(deleted[kind], ...noun) : []));
}
