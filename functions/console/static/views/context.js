// What `context` would hand to the model now.

import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { go } from "../lib/route.js";
import { readActors, readObject } from "../lib/typed.js";
import { heading, link, name } from "../parts/content.js";
import { field, form, idInput, input, moreOptions, select, submit } from "../parts/forms.js";
import { agentField, filterField, includeField, kindsField } from "../parts/narrowing.js";
import { promptReport } from "../parts/prompt-report.js";
import { statementField } from "../parts/statement-check.js";
import { empty, loaded, notice } from "../parts/states.js";
import { unknownActors } from "../parts/unknown-actors.js";

const STRATEGIES = ["retrieval", "hierarchical", "summarize", "truncate"].map((name) => [name, label(name)]);
const FORMATS = [
  ["", "OpenAI chat"],
  ["responses", "OpenAI Responses"],
  ["anthropic", "Anthropic"],
  ["bedrock", "Bedrock Converse"],
  ["ai-sdk", "AI SDK"],
];
const SUGGESTED_SESSIONS = 200;

export function context(page) {
  const sessions = link("a session", page.href("sessions"));
  return [
    heading("Context", [
      "What the model would get now. For what it got before, open a reply's prompt in ",
      sessions,
      ".",
    ]),
    loaded(
      () => page.call("list_sessions", { limit: SUGGESTED_SESSIONS }),
      ({ sessions }) => [
        controls(
          page,
          sessions.map((session) => session.session_id),
        ),
        preview(page),
      ],
    ),
  ];
}

/** The address of a preview with the settings of a recorded prompt, which lack its query and its filter. */
export function previewParams({ strategy, format, agent_id, kinds, include, ...tokens }) {
  return {
    strategy,
    format,
    agent: agent_id,
    kind: kinds?.toSorted().join(),
    include: include.join(),
    budget: String(tokens.max_tokens),
    memory: tokens.memory_tokens?.toString(),
    reserve: tokens.reserve_tokens,
    loop: tokens.loop_tokens,
  };
}

function settingsOf({ strategy = "retrieval", format, query, agent, kind, filter, include = "", ...tokens }) {
  return {
    strategy,
    format,
    query,
    agent_id: agent,
    kinds: kind?.split(","),
    filter: filter && readObject(filter),
    include: readActors(include),
    max_tokens: Number(tokens.budget),
    memory_tokens: tokens.memory && Number(tokens.memory),
    reserve_tokens: tokens.reserve && Number(tokens.reserve),
    loop_tokens: tokens.loop && Number(tokens.loop),
  };
}

function controls(page, sessionIds) {
  const { strategy, budget, query, find, format, include, agent, kind, filter, memory, reserve, loop } = page.params;
  const session = page.params.session ?? (budget ? null : sessionIds[0]);
  const tokens = (title, name, value) => field(title, input(name, value, { type: "number", min: 0 }));
  return form(
    "form.toolbar",
    (values) => go(page.href("context", values)),
    field("Question", input("query", query, { placeholder: "The last user turn" })),
    field("Session", idInput("session", session, { list: "sessions", placeholder: "None: memory alone" })),
    field("Strategy", select("strategy", strategy, STRATEGIES)),
    field("Tokens", input("budget", budget ?? 2000, { type: "number", min: 1, required: true })),
    submit("Preview"),
    moreOptions(
      find || format || include || agent || kind || filter || memory || reserve || loop,
      statementField(find),
      field("Format", select("format", format, FORMATS)),
      [agentField(agent), kindsField(kind), filterField(filter), includeField(page)],
      tokens("Tokens for memories", "memory", memory),
      tokens("Tokens in reserve", "reserve", reserve),
      tokens("Tokens in a tool loop", "loop", loop),
    ),
    h(
      "datalist",
      { id: "sessions" },
      sessionIds.map((value) => h("option", { value })),
    ),
  );
}

function preview(page) {
  const { session: session_id, query, budget } = page.params;
  if (!budget || !(session_id || query)) {
    return empty(
      "Choose a session or ask a question, and press Preview",
      "A preview records no prompt. If a summary is due, the namespace's chat model writes it.",
    );
  }
  const ask = (options) => page.call("context", { ...settingsOf(page.params), session_id, preview: true, ...options });
  const readSession = () => session_id && page.call("list_sessions", { session_id });
  return loaded(
    () => Promise.all([ask({ explain: true, readable: true }), readSession()]),
    ([answer, found]) => [
      found?.sessions.length === 0 && notice("There is no session ", name(session_id), ", so this has no history."),
      unknownActors(page, settingsOf(page.params).include),
      promptReport(page, { ...answer, session_id, settings: settingsOf(page.params) }, ask),
    ],
  );
}
