// Turns drawn as a chat.

import { h } from "../lib/dom.js";
import { json, label } from "../lib/format.js";
import { readTurn } from "../lib/turns.js";
import { stored } from "./content.js";

const PREVIEW_CHARACTERS = 120;

/** One element for each turn. `notes(index)` follows the speaker's name, and `finder(index)` finds what to mark. */
export function bubbles(turns, notes = () => [], finder = () => undefined) {
  const toolNames = new Map();
  return turns.map((turn, index) => {
    const { role, name, parts } = readTurn(turn);
    const find = finder(index);
    const source = h("button.quiet", { type: "button", "aria-expanded": "false", onclick: toggleSource }, "JSON");
    const element = h(
      `article.turn.${role === "developer" ? "system" : role}`,
      { tabindex: -1 },
      h("div.meta", {}, h("strong", {}, name ? h("bdi", {}, name) : label(role)), notes(index), source),
      parts.length ? parts.map(draw) : h("p.meta", {}, "This turn is empty."),
    );

    function draw(part) {
      if (part.kind === "Text") return stored(part.text, "p.bubble", find);
      if (part.kind === "Call" && part.id) toolNames.set(part.id, part.name);
      return folded(part.kind, part.name ?? toolNames.get(part.id), part.text, find);
    }

    function toggleSource() {
      const open = element.querySelector(".source");
      if (open) open.remove();
      else element.append(stored(json(turn), "pre.source"));
      source.ariaExpanded = String(!open);
    }

    return element;
  });
}

function folded(kind, toolName, text, find) {
  const preview = h("span.preview", {}, text.slice(0, PREVIEW_CHARACTERS));
  const title = h(kind === "Error" ? "span.error" : "span", {}, kind);
  const summary = h("summary", {}, title, toolName && h("bdi.name", {}, toolName), preview);
  const whole = stored(text, "pre", find);
  return h("details.folded", { open: whole.querySelector("mark") !== null }, summary, whole);
}
