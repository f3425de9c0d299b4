// Search, and without a query every memory, newest first.

import { h } from "../lib/dom.js";
import { count, day, label } from "../lib/format.js";
import { go } from "../lib/route.js";
import { FILTER_EXAMPLE, readFilter } from "../lib/typed.js";
import { badge, eraseLink, heading, name, sourceLinks, stored, time } from "../parts/content.js";
import { field, form, input, select, submit } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { score } from "../parts/score.js";
import { empty, loaded, warnings } from "../parts/states.js";

const KINDS = [
  ["", "Turns and facts"],
  ["turn", "Turns"],
  ["fact", "Facts"],
];
const LIMITS = [
  ["", "10"],
  ["50", "50"],
  ["200", "200"],
];
const NOTHING_HINT = "Check the actor's id and the options. Events shows the turns that are still waiting.";

export function search(page) {
  const about = "What the agent finds, and why each memory ranks where it does. Open a label to see what it means.";
  return [heading("Search", about), controls(page), page.params.query?.trim() ? found(page) : newest(page)];
}

function controls(page) {
  const { query, kind, session, agent, filter, day: asOf, limit } = page.params;
  const more = h(
    "div.toolbar",
    {},
    field("Session", input("session", session, { placeholder: "Any" })),
    field("Agent", input("agent", agent, { placeholder: "Any" })),
    field("Metadata filter", input("filter", filter, { placeholder: FILTER_EXAMPLE })),
    field("As of", input("day", asOf, { type: "date" })),
    field("Results", select("limit", limit, LIMITS)),
  );
  return form(
    "form.toolbar",
    (values) => go(page.href("search", values)),
    field("Question", input("query", query, { type: "search", placeholder: "Ask what the agent would ask" })),
    field("Kind", select("kind", kind, KINDS)),
    submit("Search"),
    h(
      "details",
      { open: Boolean(session || agent || filter || asOf || limit) },
      h("summary", {}, "More options"),
      more,
    ),
  );
}

function narrowing({ kind, session, agent, filter }) {
  return { kinds: kind && [kind], session_id: session, agent_id: agent, filter: filter && readFilter(filter) };
}

const endOf = (date) => date && `${date}T23:59:59.999999Z`;

function found(page) {
  const { call, params } = page;
  const asked = { query: params.query, as_of: endOf(params.day), limit: params.limit && Number(params.limit) };
  return loaded(
    () => call("search", { ...narrowing(params), ...asked, explain: true }),
    (answer) => [
      warnings(answer.warnings),
      answer.results.length
        ? list(page, `${count(answer.results.length, "result")}, best first`, answer.results)
        : empty("No memories found", NOTHING_HINT),
    ],
  );
}

function newest(page) {
  const { call, params } = page;
  const caption = params.day ? "What held on that day, newest first" : "Newest memories";
  return paged(
    page,
    (paging) => call("list_memories", { ...narrowing(params), as_of: endOf(params.day), ...paging }),
    ({ memories }) => (memories.length ? list(page, caption, memories) : empty("No memories", NOTHING_HINT)),
  ).element;
}

function list(page, caption, memories) {
  return [
    h("h2.caption", {}, caption),
    h(
      "ol.card.rows",
      {},
      memories.map((memory) => row(page, memory)),
    ),
  ];
}

function row(page, memory) {
  const isFact = memory.kind === "fact";
  const about = h(
    "div.meta",
    {},
    isFact ? badge("Fact", "accent") : badge(label(memory.role)),
    memory.outdated && badge("Outdated", "warn"),
    memory.valid_to && badge(memory.retracted_at ? "Retracted" : `Until ${day(memory.valid_to)}`, "warn"),
    memory.name && h("bdi", {}, memory.name),
    time(memory.occurred_at, day),
    memory.session_id && name(memory.session_id),
  );
  const actions = h("div.meta", {}, sourceLinks(page, memory), eraseLink(page, "ids", memory.id));
  return h(
    "li.memory",
    {},
    h("div.lines", {}, about, stored(memory.content), actions),
    memory.explain && score(memory),
  );
}
