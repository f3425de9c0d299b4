// What a namespace has spent on hosted models, day by day.

import { h } from "../lib/dom.js";
import { DAY_MILLISECONDS, count, day, number } from "../lib/format.js";
import { go } from "../lib/route.js";
import { columns, legend } from "../parts/bars.js";
import { figures, heading, link, name, table } from "../parts/content.js";
import { field, form, input, submit } from "../parts/forms.js";
import { empty, loaded } from "../parts/states.js";

const PRESET_DAYS = [7, 30, 90];
const MAX_DAYS = 1100;
const PURPOSES = {
  extract: { title: "Facts", tone: "teal" },
  summary: { title: "Summaries", tone: "violet" },
  embed: { title: "Embeddings", tone: "amber" },
};
const NOTHING_HINT = "Only calls to hosted models are counted. The built-in embedder costs no tokens.";

const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
const tokensOf = (rows) => sum(rows, "input_tokens") + sum(rows, "output_tokens");

const dayAfter = (start, days) => new Date(start + days * DAY_MILLISECONDS).toISOString().split("T")[0];
const today = () => dayAfter(Date.now(), 0);
const lastDays = (days) => ({ from: dayAfter(Date.now(), 1 - days), to: today() });

export function usage(page) {
  const { from, to } = { ...lastDays(30), ...page.params };
  const dayField = (title, name, value) => field(title, input(name, value, { type: "date", required: true }));
  const presets = PRESET_DAYS.map((days) => link(`Last ${days} days`, page.href("usage", lastDays(days))));

  async function read() {
    const days = daysBetween(from, to);
    const request = { actor_id: undefined, since: from, until: to };
    const [answer, settings] = await Promise.all([page.call("usage", request), page.settings()]);
    return { rows: answer.usage, days, settings };
  }

  return [
    heading("Usage", ["The tokens that ", name(page.namespace), " has spent on hosted models, for all of its actors."]),
    form(
      "form.toolbar",
      (values) => go(page.href("usage", values)),
      dayField("From", "from", from),
      dayField("To", "to", to),
      submit("Show"),
      h("div.choices", {}, presets),
    ),
    loaded(read, ({ rows, days, settings }) =>
      rows.length ? report(rows, days, settings) : empty("No usage", NOTHING_HINT),
    ),
  ];
}

function daysBetween(from, to) {
  const length = (Date.parse(to) - Date.parse(from)) / DAY_MILLISECONDS + 1;
  if (length < 1) throw new Error("From is later than To. Swap them.");
  if (!(length <= MAX_DAYS)) throw new Error(`Choose two days that are at most ${number(MAX_DAYS)} days apart.`);
  return Array.from({ length }, (_, index) => dayAfter(Date.parse(from), index));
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
  const spentToday = days.includes(today()) && ` ${number(tokensOf(ofDay(today())))} today.`;
  const limited = limit && ` The daily limit is ${number(limit)}.`;
  return h(
    "section.card.usage.stack",
    { "aria-label": "Tokens by day" },
    h(
      "p",
      {},
      h("strong", {}, number(tokensOf(rows))),
      ` tokens in ${count(days.length, "day")}.`,
      spentToday,
      limited,
    ),
    h(
      "div",
      {},
      h("div.axis", {}, `Busiest day: ${number(most)}`),
      columns(stacks, most || 1),
      h("div.axis", {}, h("span", {}, day(days[0])), h("span", {}, day(days.at(-1)))),
    ),
    legend(parts(rows)),
  );
}
