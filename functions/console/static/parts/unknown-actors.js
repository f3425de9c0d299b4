// The API answers for any actor's id, so a mistyped one would look like a person with no memories.

import { fill, h } from "../lib/dom.js";
import { name } from "./content.js";
import { notice } from "./states.js";

const known = new Set();

/** Fills with a notice for each of the actors of whom nothing is stored. */
export function unknownActors(page, actors) {
  const element = h("div.region", {});
  const reachable = actors.filter((actor) => page.about(actor));
  const warn = (actor) =>
    notice("Nothing is stored for ", name(actor), " in ", name(page.namespace), ". Check the id, and its case.");
  // The view beside the notice reports a failure to reach the API.
  Promise.all(reachable.map(async (actor) => !(await isKnown(page, actor)) && warn(actor))).then(
    (notices) => fill(element, notices),
    () => element.remove(),
  );
  return element;
}

async function isKnown(page, actor_id) {
  const key = JSON.stringify([page.namespace, actor_id]);
  function first(operation, more) {
    page.left.throwIfAborted();
    return page.call(operation, { actor_id, limit: 1, ...more });
  }
  // An erased actor's events stay, without its id.
  const hasEvents = async () => (await first("status")).events.some((event) => event.actor_id !== null);
  const hasSessions = async () => (await first("list_sessions")).sessions.length > 0;
  const hasEntries = async () => {
    const { entries, session_ids } = await first("profile_get", { include_sessions: true });
    return entries.length + session_ids.length > 0;
  };
  if (known.has(key) || (await hasEvents()) || (await hasSessions()) || (await hasEntries())) known.add(key);
  return known.has(key);
}
