// What is said of a memory wherever it is listed: what it is, whether it holds, and where it came from.

import { h } from "../lib/dom.js";
import { count, day, label } from "../lib/format.js";
import { byPhrase, fingerprint } from "../lib/passages.js";
import { badge, eraseLink, link, name, stored, time } from "./content.js";
import { score } from "./score.js";

const UNFOLDED_SOURCES = 3;

/** Leads to the turn at `place`, with the passage marked in it. */
export function passageLink(page, place, passage, text = "Source turn") {
  return link(text, page.href("conversation", { ...place, passage: fingerprint(passage) }));
}

export function sourceLinks(page, memory, passage = memory.content) {
  if (memory.kind === "document") {
    return link("Open the document", page.href("document", { id: memory.document_id, passage: fingerprint(passage) }));
  }
  const ids = memory.source_message_ids;
  const text = (index) => (ids.length > 1 ? `Source ${index + 1}` : "Source turn");
  const links = ids.map((message, index) => passageLink(page, { message }, passage, text(index)));
  if (ids.length <= UNFOLDED_SOURCES) return links;
  return h("details", {}, h("summary", {}, count(ids.length, "source turn")), h("div.meta", {}, links));
}

/** What a fact is about, and whose it is. The category `other` says nothing. */
export function factBadges({ category, role }) {
  const subject = category && category !== "other" && badge(label(category));
  return [subject, role === "assistant" && badge("About the assistant", "violet")];
}

export function kindBadges(memory) {
  if (memory.kind !== "turn")
    return [badge(label(memory.kind), "accent"), memory.kind === "fact" && factBadges(memory)];
  return [
    badge(label(memory.role), memory.role === "tool" ? "blue" : "plain"),
    memory.tool_name && name(memory.tool_name),
  ];
}

export const retractedStatements = (memory) =>
  memory.ended_statements.filter(({ retracted }) => retracted).map(({ content }) => content);

function stateBadges(memory) {
  const ended = memory.ended_statements;
  const isOutdated = ended.length ? ended.some(({ retracted }) => !retracted) : memory.outdated;
  return [
    isOutdated && badge("Outdated", "warn"),
    (memory.retracted_at || retractedStatements(memory).length > 0) && badge("Retracted", "bad"),
    memory.valid_to && !memory.retracted_at && badge(`Until ${day(memory.valid_to)}`, "warn"),
  ];
}

/** A memory with its badges and links. `actions` follow the links. */
export function memoryLines(page, memory, ...actions) {
  const actor = memory.actor_id ?? page.actor;
  const theirs = page.about(actor);
  const owner = theirs ? link(name(actor), theirs.href("search")) : name(actor);
  const byline = memory.title || memory.name;
  const about = h(
    "div.meta",
    {},
    kindBadges(memory),
    stateBadges(memory),
    actor !== page.actor && h("span", {}, "of ", owner),
    byline && h("bdi", {}, byline),
    time(memory.occurred_at, day),
    memory.session_id && name(memory.session_id),
  );
  const text = stored(memory.content.trim(), "p.with-retractions", byPhrase(...retractedStatements(memory)));
  return h("div.lines", {}, about, text, theirs && h("div.meta", {}, sourceLinks(theirs, memory), actions));
}

export function memoryList(page, caption, memories) {
  function row(memory) {
    const theirs = page.about(memory.actor_id ?? page.actor);
    const lines = memoryLines(page, memory, theirs && eraseLink(theirs, "ids", memory.id));
    return h("li.memory", {}, lines, "score" in memory && score(memory));
  }
  return [h("h2.caption", {}, caption), h("ol.card.rows", {}, memories.map(row))];
}

/** By id. A bound key may draw on another actor's memories without being able to list them. */
export async function loadMemories(page, references, narrowing) {
  const byActor = [...Map.groupBy(references, (each) => each.actor_id)].filter(([actor]) => page.about(actor));
  const read = ([actor_id, own]) => {
    const ids = own.map((each) => each.memory_id ?? each.id);
    return page.call("list_memories", { actor_id, ids, include_history: true, limit: ids.length, ...narrowing });
  };
  const answers = await Promise.all(byActor.map(read));
  return new Map(answers.flatMap(({ memories }) => memories.map((memory) => [memory.id, memory])));
}
