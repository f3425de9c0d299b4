// Turns drawn as a chat. The API has read each vendor's shape already, when a call asks for `readable`.

import { parseJson } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { json, label } from "../lib/format.js";
import { stored } from "./content.js";
import { loaded } from "./states.js";

const PREVIEW_CHARACTERS = 120;
const FAILURES = ["error", "denied"];

/**
 * One element for each turn. `notes(index)` follows the speaker's name, `finder(index)` finds what to mark, and
 * `readJson(index)` fetches the turn as it was sent.
 */
export function bubbles(turns, { notes, finder, readJson } = {}) {
  const toolNames = new Map();
  return turns.map(({ role, name, parts }, index) => {
    const find = finder?.(index);
    const toggle = h("button.quiet", { type: "button", "aria-expanded": "false", onclick: toggleJson }, "JSON");
    const speaker = h("strong", {}, name ? h("bdi", {}, name) : label(role));
    const element = h(
      `article.turn.${role === "developer" ? "system" : role}`,
      { tabindex: -1 },
      h("div.meta", {}, speaker, notes?.(index), readJson && toggle),
      parts.length ? joinTexts(parts).map(draw) : h("p.meta", {}, "This turn is empty."),
    );

    function draw({ kind, text, name, call_id }) {
      if (kind === "text") return stored(text, "p.bubble", find);
      if (kind === "call" && call_id) toolNames.set(call_id, name);
      return folded(kind, name ?? toolNames.get(call_id), text, find);
    }

    function toggleJson() {
      const open = element.querySelector(".region");
      if (open) open.remove();
      else element.append(jsonOf(() => readJson(index)));
      toggle.ariaExpanded = String(!open);
    }

    return element;
  });
}

export const jsonOf = (request) => loaded(request, (value) => stored(json(value ?? null), "pre.source"));

/** Neighbouring texts share a bubble, joined as they are in a memory. */
function joinTexts(parts) {
  const joined = [];
  for (const part of parts) {
    if (part.kind === "text" && joined.at(-1)?.kind === "text") joined.at(-1).text += `\n${part.text}`;
    else joined.push({ ...part });
  }
  return joined;
}

function folded(kind, name, text, find) {
  const preview = h("span.preview", {}, text.slice(0, PREVIEW_CHARACTERS));
  const title = h(FAILURES.includes(kind) ? "span.error" : "span", {}, label(kind));
  const summary = h("summary", {}, title, name && h("bdi.name", {}, name), preview);
  const marked = [indented(text), text].find((each) => find?.(each).length > 0);
  return h("details.folded", { open: Boolean(marked) }, summary, stored(marked ?? indented(text), "pre", find));
}

/** JSON with line breaks, and with letters in place of their escapes. Any other text stays as it is. */
export function indented(text) {
  try {
    return /^[[{]/.test(text) ? json(parseJson(text)) : text;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return text;
  }
}
