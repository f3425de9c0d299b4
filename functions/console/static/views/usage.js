// What a namespace has spent on hosted models, day by day.

import { h } from "../lib/dom.js";
import { DAY_MILLISECONDS, count, day, number } from "../lib/format.js";
import { go } from "../lib/route.js";
import { columns, legend } from "../parts/bars.js";
import { figures, heading, name, table } from "../parts/content.js";
import { field, select } from "../parts/forms.js";
import { empty, loaded } from "../parts/states.js";

const PERIODS = ["7", "30", "90"];
const PURPOSES = {
  extract: { title: "Facts", tone: "teal" },
  summary: { title: "Summaries", tone: "violet" },
  embed: { title: "Embeddings", tone: "amber" },
};
const NOTHING_HINT = "Only calls to hosted models are counted. The built-in embedder costs no tokens.";

const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
const tokensOf = (rows) => sum(rows, "input_tokens") + sum(rows, "output_tokens");

export function usage(page) {
  const period = PERIODS.includes(page.params.days) ? page.params.days : "30";
  const dayBefore = (days) => new Date(Date.now() - days * DAY_MILLISECONDS).toISOString().split("T")[0];
  const days = Array.from({ length: Number(period) }, (_, index) => dayBefore(index)).reverse();
  const choices = PERIODS.map((days) => [days, `The last ${days} days`]);
  const onchange = ({ target }) => go(page.href("usage", { days: target.value }));
  return [
    heading("Usage", ["The tokens that ", name(page.namespace), " has spent on hosted models, for all of its actors."]),
    h("div.toolbar", {}, field("Period", select("days", period, choices, { onchange }))),
    loaded(
      () =>
        Promise.all([page.call("usage", { actor_id: undefined, since: days[0], until: days.at(-1) }), page.settings()]),
      ([{ usage: rows }, settings]) => (rows.length ? report(rows, days, settings) : empty("No usage", NOTHING_HINT)),
    ),
  ];
}

function report(rows, days, settings) {
  const byModel = Map.groupBy(rows, ({ model, purpose }) => `${purpose} ${model}`);
  const byDay = Map.groupBy(rows, (row) => row.day);
  const totals = {
    Calls: figures((group) => sum(group, "calls")),
    "Input tokens": figures((group) => sum(group, "input_tokens")),
    "Output tokens": figures((group) => sum(group, "output_tokens")),
  };
  const models = { Model: ([row]) => name(row.model), For: ([row]) => PURPOSES[row.purpose].title, ...totals };
  const daily = table([...byDay.values()].reverse(), { "Day (UTC)": ([row]) => day(row.day), ...totals });
  return [
    chart(rows, days, byDay, settings?.config.limits?.tokens_per_day),
    table([...byModel.values()], models),
    h("details", {}, h("summary", {}, "Each day's figures"), daily),
  ];
}

function chart(rows, days, byDay, limit) {
  const parts = (some) =>
    Object.entries(PURPOSES).map(([purpose, look]) => ({
      ...look,
      value: tokensOf(some.filter((row) => row.purpose === purpose)),
    }));
  const ofDay = (date) => byDay.get(date) ?? [];
  const most = Math.max(...days.map((date) => tokensOf(ofDay(date))));
  const stacks = days.map((date) => ({
    title: `${day(date)}: ${count(tokensOf(ofDay(date)), "token")}`,
    parts: parts(ofDay(date)),
  }));
  const today = `${number(tokensOf(ofDay(days.at(-1))))} today${limit ? `, of a daily limit of ${number(limit)}` : ""}`;
  return h(
    "section.card.usage.stack",
    { "aria-label": "Tokens by day" },
    h("p", {}, h("strong", {}, number(tokensOf(rows))), ` tokens in ${days.length} days. ${today}.`),
    h(
      "div",
      {},
      h("div.axis", {}, `Busiest day: ${number(most)}`),
      columns(stacks, most || 1),
      h("div.axis", {}, h("span", {}, day(days[0])), h("span", {}, "Today")),
    ),
    legend(parts(rows)),
  );
}
