// Bars are SVG, whose sizes are attributes. The page's policy allows no inline style.

import { h, svg } from "../lib/dom.js";
import { number } from "../lib/format.js";

const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** Each span is `{ from, to, tone }`, on a track from 0 to 1. The same figures always stand beside it as text. */
export function bar(spans, look = "") {
  const rectangles = spans.map(({ from, to, tone }) => {
    const place = { x: percent(Math.min(from, to)), width: percent(Math.abs(to - from)), height: "100%" };
    return svg("rect", { class: tone, ...place });
  });
  return svg("svg", { class: `bar ${look}`, "aria-hidden": "true" }, rectangles);
}

/** Each stack is `{ title, parts }`, and each part `{ value, tone }`. A stack of `most` has the full height. */
export function columns(stacks, most) {
  const drawn = stacks.map(({ title, parts }, index) => {
    const across = { x: percent((index + 0.1) / stacks.length), width: percent(0.8 / stacks.length) };
    let top = 1;
    const rectangles = parts.map(({ value, tone }) => {
      top -= value / most;
      return svg("rect", { class: tone, ...across, y: percent(top), height: percent(value / most) });
    });
    return svg("g", {}, svg("title", {}, title), rectangles);
  });
  return svg("svg", { class: "columns", "aria-hidden": "true" }, drawn);
}

export function legend(parts) {
  const key = ({ title, value, tone }) =>
    h("li", {}, h(`span.swatch.${tone}`, {}), title, " ", h("strong", {}, number(value)));
  return h("ul.legend", {}, parts.map(key));
}
