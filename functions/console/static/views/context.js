// What `context` would hand to the model, and where its tokens go.

import { h } from "../lib/dom.js";
import { count, label, number } from "../lib/format.js";
import { go } from "../lib/route.js";
import { readActors } from "../lib/typed.js";
import { bar, legend } from "../parts/bars.js";
import { bubbles } from "../parts/chat.js";
import { heading } from "../parts/content.js";
import { field, form, includeField, input, moreOptions, select, submit } from "../parts/forms.js";
import { reasons } from "../parts/reasons.js";
import { empty, loaded, warnings } from "../parts/states.js";

const STRATEGIES = ["retrieval", "hierarchical", "summarize", "truncate"].map((name) => [name, label(name)]);
const FORMATS = [
  ["", "OpenAI chat"],
  ["responses", "OpenAI Responses"],
  ["anthropic", "Anthropic"],
  ["bedrock", "Bedrock Converse"],
  ["ai-sdk", "AI SDK"],
];
const TONES = { profile: "amber", summary: "violet", memories: "teal", recent: "blue" };
const SUGGESTED_SESSIONS = 200;

export function context(page) {
  return [
    heading("Context", "The messages that the model would get for a session, a strategy and a budget."),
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

function controls(page, sessionIds) {
  const { session = sessionIds[0], strategy, budget = 2000, query, format, include } = page.params;
  return form(
    "form.toolbar",
    (values) => go(page.href("context", values)),
    field("Question", input("query", query, { placeholder: "The last user turn" })),
    field("Session", input("session", session, { list: "sessions", required: true })),
    field("Strategy", select("strategy", strategy, STRATEGIES)),
    field("Tokens", input("budget", budget, { type: "number", min: 1, required: true })),
    submit("Preview"),
    moreOptions(format || include, field("Format", select("format", format, FORMATS)), includeField(include)),
    h(
      "datalist",
      { id: "sessions" },
      sessionIds.map((value) => h("option", { value })),
    ),
  );
}

function preview(page) {
  const { session, strategy, budget, query, format, include } = page.params;
  if (!session || !budget) {
    return empty(
      "Choose a budget",
      "A preview records no prompt. If a summary is due, the namespace's chat model writes it.",
    );
  }
  const max_tokens = Number(budget);
  const request = { session_id: session, strategy, max_tokens, query, format, include: include && readActors(include) };
  return loaded(
    () => page.call("context", { ...request, explain: true, preview: true }),
    (answer) => [
      usage(answer.usage, max_tokens),
      warnings(answer.warnings),
      reasons(page, answer.reasons),
      prompt(answer),
    ],
  );
}

function prompt({ system, messages }) {
  // Some formats keep the system prompt apart from the messages.
  const turns = system?.length ? [{ role: "system", content: system }, ...messages] : messages;
  if (!turns.length) return empty("The context is empty", "There is no history, profile or matching memory that fits.");
  return [h("h2.caption", {}, count(turns.length, "message")), h("div.card.chat", {}, bubbles(turns))];
}

function usage({ total, ...tiers }, budget) {
  let used = 0;
  const parts = Object.entries(tiers).map(([tier, tokens]) => {
    const from = used / budget;
    used += tokens;
    return { title: label(tier), value: tokens, from, to: used / budget, tone: TONES[tier] ?? "slate" };
  });
  return h(
    "section.card.usage.stack",
    { "aria-label": "Token usage" },
    h("p", {}, h("strong", {}, number(total)), ` of ${count(budget, "token")}`),
    bar(parts, "thick"),
    legend([...parts, { title: "Free", value: budget - total, tone: "track" }]),
  );
}
