// Loading, empty and error states.

import { fill, h } from "../lib/dom.js";
import { changeKey } from "../lib/key.js";

const TOAST_MILLISECONDS = 8000;
const WATCH_MILLISECONDS = 3000;

export const empty = (title, ...hint) => h("div.state", {}, h("strong", {}, title), h("p", {}, hint));
export const notice = (...text) => h("div.notice.warn", {}, h("p", {}, text));
export const warnings = (notices) => notices.map(({ message }) => notice(message));

/** Offers only what can help. A form needs no `retry`, since it can be sent again. */
export function failure({ message, wayOut }, retry) {
  const [text, onclick] = { key: ["Use another key", changeKey], retry: ["Try again", retry] }[wayOut] ?? [];
  const button = onclick && h("button", { type: "button", onclick }, text);
  return h("div.notice.bad", { role: "alert" }, h("p", {}, message), button);
}

/** A part of the page that waits for the API. Only the latest `load` is ever shown. */
export function region() {
  const element = h("div.region", { tabindex: -1 });
  let latest;
  let last;

  function show(...content) {
    latest = null;
    const hadFocus = element.contains(document.activeElement);
    fill(element, content).removeAttribute("aria-busy");
    if (hadFocus) element.focus({ preventScroll: true });
  }

  /** What is there stays, dimmed, until `render` can draw what `request` answers. Then `after` runs. */
  async function load(request, render, after) {
    if (!element.hasChildNodes()) show(h("p.state.loading", { role: "status" }, "Loading…"));
    element.setAttribute("aria-busy", "true");
    const attempt = (latest = Symbol());
    try {
      const answer = await request();
      if (attempt !== latest) return;
      last = { request, render, after, answer };
      show(render(answer));
      after?.(answer);
    } catch (error) {
      if (attempt !== latest) return;
      last = { request, render, after, error };
      show(failure(error, () => load(request, render, after)));
    }
  }

  /** Redraws only after a change, so that watching does not disturb reading. */
  async function check() {
    const seen = last;
    if (document.hidden || element.ariaBusy || (seen.error && seen.error.wayOut !== "retry")) return;
    // A failure counts as a change from any answer, and the load that follows reports it.
    const now = await seen.request().catch(() => undefined);
    const hasChanged = JSON.stringify(now) !== JSON.stringify(seen.answer);
    if (hasChanged && last === seen && !element.ariaBusy) await load(seen.request, seen.render, seen.after);
  }

  /** Keeps the region up to date until the signal `left`, as long as its answer `mayChange`. */
  function watch(left, mayChange = () => true) {
    const isSettled = () => last && !last.error && !mayChange(last.answer);
    setTimeout(() => left.aborted || isSettled() || check().then(() => watch(left, mayChange)), WATCH_MILLISECONDS);
  }

  return { element, load, show, watch };
}

/** A region that loads once. */
export function loaded(request, render, after) {
  const { element, load } = region();
  load(request, render, after);
  return element;
}

/** Outlives the view, so that a change is reported even if the person has moved on. */
export function toast(message, tone = "good") {
  const element = h(`div.toast.${tone}`, {}, h("p", {}, message));
  element.append(h("button.quiet", { type: "button", onclick: () => element.remove() }, "Dismiss"));
  document.getElementById("toasts").append(element);
  if (tone === "good") setTimeout(() => element.remove(), TOAST_MILLISECONDS);
}
