// Stands in for a view when the link asks for more than the key can reach.

import { h } from "../lib/dom.js";
import { changeKey } from "../lib/key.js";
import { link, name } from "../parts/content.js";
import { button } from "../parts/forms.js";
import { notice } from "../parts/states.js";

const KEYS = { write: "a key that can write", admin: "the admin key", search_actors: "a key that may search actors" };

/** Null if the key can follow the link. */
export function outOfReach(page, view) {
  const reason = reasonFor(page, view);
  if (!reason) return null;
  // The rest of the link is about other data, so none of it is carried over.
  const own = link("Go on with this key", page.href(page.can(view.needs) ? page.section : "search"));
  return [
    h("h1", {}, "This key cannot open that link"),
    notice(reason),
    h("div.choices", {}, button("Use another key", changeKey, "primary"), own),
  ];
}

function reasonFor(page, view) {
  const other = ["namespace", "actor"].find((scope) => page.params[scope] && page.params[scope] !== page[scope]);
  if (other) {
    return [
      `The link is for the ${other} `,
      name(page.params[other]),
      ", and this key reaches only ",
      name(page[other]),
      ".",
    ];
  }
  return !page.can(view.needs) && `${view.title} needs ${KEYS[view.needs]}.`;
}
