// Long lists, one page at a time, so that the document stays small however long the list is.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { region } from "./states.js";

export const PAGE_SIZE = 50;

/** A button that keeps the keyboard's focus when there is nowhere further to go. */
export function stepButton(text, step) {
  const element = h("button", { type: "button", onclick: () => element.ariaDisabled === "true" || step() }, text);
  return { element, enable: (enabled) => (element.ariaDisabled = String(!enabled)) };
}

/** `fetchPage({ limit, cursor })` calls a list operation, and `render` draws its answer. */
export function paged(page, fetchPage, render) {
  // A cursor only leads forward, so the address holds all that led here.
  let cursors = page.params.after?.split(".") ?? [];
  let nextCursor;
  const list = region();
  const previous = stepButton("Previous", () => turnTo(cursors.slice(0, -1)));
  const next = stepButton("Next", () => turnTo([...cursors, nextCursor]));
  const position = h("span", { "aria-live": "polite" });
  const controls = h("nav.pager", { "aria-label": "Pages" }, previous.element, position, next.element);
  const element = h("div.stack", {}, list.element, controls);

  function load() {
    const cursor = cursors.at(-1);
    controls.hidden &&= !cursor;
    position.textContent = `Page ${number(cursors.length + 1)}`;
    previous.enable(cursors.length > 0);
    next.enable(false);
    return list.load(
      () => fetchPage({ limit: PAGE_SIZE, cursor }),
      render,
      (answer) => {
        nextCursor = answer.next_cursor;
        next.enable(nextCursor);
        controls.hidden = !cursor && !nextCursor;
      },
    );
  }

  async function turnTo(path) {
    cursors = path;
    page.moveTo({ ...page.params, after: path.join(".") });
    await load();
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  }

  controls.hidden = true;
  load();
  return { element, reload: load, watch: list.watch };
}
