// The fields that narrow or widen the memories of a search or a prompt.

import { FILTER_EXAMPLE } from "../lib/typed.js";
import { field, idInput, input, select } from "./forms.js";

const KINDS = [
  ["", "All kinds"],
  ["turn", "Turns"],
  ["fact", "Facts"],
  ["document", "Documents"],
  ["fact,turn", "Turns and facts"],
  ["document,turn", "Turns and documents"],
  ["document,fact", "Facts and documents"],
];

export const kindsField = (value) => field("Kind", select("kind", value, KINDS));
export const agentField = (value) => field("Agent", idInput("agent", value, { placeholder: "Any" }));
export const filterField = (value) => field("Metadata filter", input("filter", value, { placeholder: FILTER_EXAMPLE }));

/** Nothing for a bound key that may include no other actor. */
export function includeField({ isActorFixed, mayInclude, params }) {
  if (isActorFixed && !mayInclude.length) return null;
  const placeholder = isActorFixed ? mayInclude.join(", ") : "Actor ids, with commas";
  return field("Also draw on", input("include", params.include, { placeholder }));
}
