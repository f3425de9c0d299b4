// A search result's score, and what each feature added to it or took from it.

import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { bar } from "./bars.js";
import { FEATURES } from "./features.js";

const ALWAYS_SHOWN = 3;

export function score({ score: total, explain }) {
  const shares = Object.entries(explain ?? {}).filter(([, share]) => share !== 0);
  shares.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  const values = shares.map(([, share]) => share);
  // The shares' scale reaches below zero only if one of them does.
  const [least, most] = [Math.min(0, ...values), Math.max(1, ...values)];
  const place = (share) => (share - least) / (most - least);

  const rows = shares.map(([feature, share]) =>
    line(
      feature,
      bar([{ from: place(0), to: place(share), tone: share < 0 ? "negative" : tone(feature) }], "bare"),
      `${share < 0 ? "−" : "+"}${Math.abs(share).toFixed(3)}`,
    ),
  );
  // What counts against a result is never folded away.
  const isShown = (_, index) => index < ALWAYS_SHOWN || values[index] < 0;
  const folded = rows.filter((row, index) => !isShown(row, index));
  return h(
    "div.score",
    {},
    line("score", bar([{ from: 0, to: total, tone: "ink" }]), total.toFixed(3)),
    rows.filter(isShown),
    folded.length > 0 && h("details", {}, h("summary", {}, `${folded.length} more`), folded),
  );
}

/** It opens to say what its label means, if that is known here. */
function line(feature, drawing, figure) {
  const meaning = FEATURES[feature];
  const parts = [h("span.term", { title: meaning }, label(feature)), drawing, h("span.figure", {}, figure)];
  const look = feature === "score" ? "share.total" : "share";
  if (!meaning) return h(`div.${look}`, {}, parts);
  return h("details", {}, h(`summary.${look}`, {}, parts), h("p.meaning", {}, meaning));
}

function tone(feature) {
  if (feature.startsWith("meaning")) return "teal";
  return feature.startsWith("keywords") ? "amber" : "slate";
}
