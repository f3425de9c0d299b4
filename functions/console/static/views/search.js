// Search, and without a query every memory, newest first.

import { h } from "../lib/dom.js";
import { count, day } from "../lib/format.js";
import { go } from "../lib/route.js";
import { FILTER_EXAMPLE, readActors, readObject } from "../lib/typed.js";
import { eraseLink, heading, memoryBadges, name, sourceLinks, stored, time } from "../parts/content.js";
import { field, form, includeField, input, moreOptions, select, submit } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { score } from "../parts/score.js";
import { empty, loaded, notice, warnings } from "../parts/states.js";

const KINDS = [
  ["", "All kinds"],
  ["turn", "Turns"],
  ["fact", "Facts"],
  ["document", "Documents"],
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
  const { query, kind, session, agent, filter, day: asOf, limit, include } = page.params;
  const more = moreOptions(
    session || agent || filter || asOf || limit || include,
    field("Session", input("session", session, { placeholder: "Any" })),
    field("Agent", input("agent", agent, { placeholder: "Any" })),
    field("Metadata filter", input("filter", filter, { placeholder: FILTER_EXAMPLE })),
    field("As of", input("day", asOf, { type: "date" })),
    field("Results", select("limit", limit, LIMITS)),
    includeField(include),
  );
  return form(
    "form.toolbar",
    (values) => go(page.href("search", values)),
    field("Question", input("query", query, { type: "search", placeholder: "Ask what the agent would ask" })),
    field("Kind", select("kind", kind, KINDS)),
    submit("Search"),
    more,
  );
}

function narrowing({ kind, session, agent, filter }) {
  return { kinds: kind && [kind], session_id: session, agent_id: agent, filter: filter && readObject(filter) };
}

const endOf = (date) => date && `${date}T23:59:59.999999Z`;

function found(page) {
  const { call, params } = page;
  const asked = { query: params.query, as_of: endOf(params.day), limit: params.limit && Number(params.limit) };
  const include = params.include && readActors(params.include);
  return loaded(
    () => call("search", { ...narrowing(params), ...asked, include, explain: true }),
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
  const memoryList = paged(
    page,
    (paging) => call("list_memories", { ...narrowing(params), as_of: endOf(params.day), ...paging }),
    ({ memories }) => (memories.length ? list(page, caption, memories) : empty("No memories", NOTHING_HINT)),
  );
  const unused = params.include && notice("Without a question, only this actor's own memories are listed.");
  return [unused, memoryList.element];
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
  const isOwn = (memory.actor_id ?? page.actor) === page.actor;
  const theirs = isOwn ? page : page.about(memory.actor_id);
  const byline = memory.title || memory.name;
  const about = h(
    "div.meta",
    {},
    memoryBadges(memory),
    !isOwn && h("span", {}, "of ", name(memory.actor_id)),
    byline && h("bdi", {}, byline),
    time(memory.occurred_at, day),
    memory.session_id && name(memory.session_id),
  );
  const actions = theirs && h("div.meta", {}, sourceLinks(theirs, memory), eraseLink(theirs, "ids", memory.id));
  return h(
    "li.memory",
    {},
    h("div.lines", {}, about, stored(memory.content.trim()), actions),
    memory.explain && score(memory),
  );
}
