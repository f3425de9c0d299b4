// Facts on one time axis. Those that replaced each other stand together, newest first.

import { h } from "../lib/dom.js";
import { count, day, month, number, year } from "../lib/format.js";
import { bar } from "../parts/bars.js";
import { badge, eraseLink, heading, stored, time } from "../parts/content.js";
import { button } from "../parts/forms.js";
import { factBadges, sourceLinks } from "../parts/memories.js";
import { retractButton, rewordButton } from "../parts/memory-dialogs.js";
import { empty, region } from "../parts/states.js";

const FACTS_PER_PAGE = 200;
// A fact that held for a moment must still be visible.
const SHORTEST_SPAN = 0.012;

export function facts(page) {
  const list = region();
  let pages = Math.max(1, Number.parseInt(page.params.pages) || 1);

  async function countFacts(include_history) {
    const request = { kinds: ["fact"], include_history, include_total: true, limit: 1 };
    return (await page.call("list_memories", request)).total_count;
  }

  // Pages add up rather than replace each other, since a chain can reach from the first into the last.
  async function read() {
    const [total, current] = await Promise.all([true, false].map(countFacts));
    const all = [];
    let cursor;
    for (let done = 0; done < pages && cursor !== null; done++) {
      const request = { kinds: ["fact"], include_history: true, limit: FACTS_PER_PAGE, cursor };
      const answer = await page.call("list_memories", request);
      all.push(...answer.memories);
      cursor = answer.next_cursor;
    }
    const totals = `${count(current, "current fact")}, ${number(total - current)} past`;
    return { all, totals, hasOlder: cursor !== null };
  }

  function showOlder() {
    pages *= 2;
    page.moveTo({ pages });
    reload();
  }

  function render({ all, totals, hasOlder }) {
    if (!all.length) {
      return empty(
        "No facts",
        "Facts are distilled from turns when the namespace has a chat model. Search needs none.",
      );
    }
    const older = hasOlder && h("div.pager", {}, button("Show older facts", showOlder, "plain"));
    const caption = hasOlder ? `${totals}. The newest ${number(all.length)} are shown.` : totals;
    return [timeline(page, all, caption, reload), older];
  }

  const reload = () => list.load(read, render);
  reload();
  return [heading("Facts", "What was true and when, and what superseded what."), list.element];
}

function timeline(page, all, caption, reload) {
  const starts = all.map((fact) => Date.parse(fact.valid_from));
  const now = Date.now();
  const [first, last] = [starts.reduce((a, b) => Math.min(a, b)), starts.reduce((a, b) => Math.max(a, b), now)];
  const place = (moment) => Math.min((moment - first) / (last - first || 1), 1);

  function row(fact) {
    const { state, tone, paint } = stateOf(fact);
    const from = Math.min(place(Date.parse(fact.valid_from)), 1 - SHORTEST_SPAN);
    const to = Math.max(fact.valid_to ? place(Date.parse(fact.valid_to)) : 1, from + SHORTEST_SPAN);
    const about = h(
      "div.meta",
      {},
      badge(state, tone),
      factBadges(fact),
      h("div.meta", {}, sourceLinks(page, fact), actions(page, fact, reload)),
    );
    const start = time(fact.valid_from, { month, year }[fact.date_precision] ?? day);
    const lapses = fact.lapses_at && [", lapses ", time(fact.lapses_at, day)];
    const held = h("small", {}, fact.valid_to ? [start, " to ", time(fact.valid_to, day)] : ["Since ", start, lapses]);
    return h(
      fact.valid_to ? "div.fact.ended" : "div.fact",
      {},
      h("div.lines", {}, stored(fact.content), about),
      h("div.lines", {}, bar([{ from, to, tone: paint }]), held),
    );
  }

  const axis = h("div.axis", {}, h("span", {}, day(first)), h("span", {}, last === now ? "Today" : day(last)));
  return [
    h("div.fact.scale", {}, h("h2.caption", {}, caption), axis),
    h(
      "ol.card.rows",
      {},
      chains(all).map((chain) => h("li.chain", {}, chain.map(row))),
    ),
  ];
}

/** Each chain starts with a fact that nothing here superseded, and goes on to all that it replaced. */
function chains(all) {
  const ids = new Set(all.map((fact) => fact.id));
  const replacedBy = Map.groupBy(all, (fact) => fact.superseded_by);
  const withEarlier = (fact) => [fact, ...(replacedBy.get(fact.id) ?? []).flatMap(withEarlier)];
  return all.filter((fact) => !ids.has(fact.superseded_by)).map(withEarlier);
}

function stateOf(fact) {
  if (fact.retracted_at) return { state: "Retracted", tone: "bad", paint: "negative" };
  const ending = fact.valid_to === fact.lapses_at ? "Lapsed" : "Ended";
  if (fact.valid_to) return { state: fact.superseded_by ? "Superseded" : ending, tone: "plain", paint: "slate" };
  return { state: "Current", tone: "good", paint: "teal" };
}

function actions(page, fact, done) {
  const canChange = page.can("write") && !fact.retracted_at;
  return [
    canChange && [rewordButton(page, fact, done), retractButton(page, fact, done)],
    eraseLink(page, "ids", fact.id),
  ];
}
