// Search within an actor, or across all of them. Without a question, an actor's memories, newest first.

import { count } from "../lib/format.js";
import { go } from "../lib/route.js";
import { readActors, readObject } from "../lib/typed.js";
import { heading, name } from "../parts/content.js";
import { field, form, idInput, input, moreOptions, select, submit } from "../parts/forms.js";
import { memoryList } from "../parts/memories.js";
import { agentField, filterField, includeField, kindsField } from "../parts/narrowing.js";
import { paged } from "../parts/pager.js";
import { empty, loaded, notice, warnings } from "../parts/states.js";
import { unknownActors } from "../parts/unknown-actors.js";

const LIMITS = [
  ["", "10"],
  ["50", "50"],
  ["200", "200"],
];
const NOTHING_HINT = "Check the options. Events shows the turns that are still waiting.";

export function search(page) {
  const include = readActors(page.params.include ?? "");
  return [
    heading("Search", "What the agent finds, and why each memory ranks where it does."),
    controls(page, "Ask what the agent would ask", includeField(page)),
    unknownActors(page, include),
    page.params.query?.trim() ? found(page, "search", { include, explain: true }) : newest(page),
  ];
}

export function searchAll(page) {
  return [
    heading("Search all actors", ["The best memories in ", name(page.namespace), ", at most three of each actor."]),
    controls(page, "Who mentioned…"),
    page.params.query?.trim()
      ? found({ ...page, actor: undefined }, "search_actors", { actor_id: undefined })
      : empty("Ask a question", "Look for an order's number, say, or for who reported a fault."),
  ];
}

function controls(page, placeholder, ...moreFields) {
  const { query, kind, session, agent, filter, day: asOf, limit, include } = page.params;
  const more = moreOptions(
    session || agent || filter || asOf || limit || include,
    field("Session", idInput("session", session, { placeholder: "Any" })),
    agentField(agent),
    filterField(filter),
    field("As of", input("day", asOf, { type: "date" })),
    field("Results", select("limit", limit, LIMITS)),
    moreFields,
  );
  return form(
    "form.toolbar",
    (values) => go(page.href(page.name, values)),
    field("Question", input("query", query, { type: "search", placeholder })),
    kindsField(kind),
    submit("Search"),
    more,
  );
}

function narrowing({ kind, session, agent, filter, day }) {
  return {
    kinds: kind?.split(","),
    session_id: session,
    agent_id: agent,
    filter: filter && readObject(filter),
    as_of: day && `${day}T23:59:59.999999Z`,
  };
}

function found(page, operation, options) {
  const { query, limit } = page.params;
  return loaded(
    () => page.call(operation, { ...narrowing(page.params), query, limit: limit && Number(limit), ...options }),
    (answer) => [
      warnings(answer.warnings),
      answer.results.length
        ? memoryList(page, `${count(answer.results.length, "result")}, best first`, answer.results)
        : empty("No memories found", NOTHING_HINT),
    ],
  );
}

function newest(page) {
  const { call, params } = page;
  const caption = params.day ? "What held on that day, newest first" : "Newest memories";
  const list = paged(
    page,
    (paging) => call("list_memories", { ...narrowing(params), ...paging }),
    ({ memories }) => (memories.length ? memoryList(page, caption, memories) : empty("No memories", NOTHING_HINT)),
  );
  const unused = params.include && notice("Without a question, only this actor's own memories are listed.");
  return [unused, list.element];
}
