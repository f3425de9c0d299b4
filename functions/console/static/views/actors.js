// Also stands in for any view that needs an actor, until one is chosen.

import { go } from "../lib/route.js";
import { heading, link, name, table, time } from "../parts/content.js";
import { field, form, idInput, submit } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { empty } from "../parts/states.js";

export function actors(page) {
  const destination = page.name === "actors" ? "search" : page.section;
  const address = (actor) => page.href(destination, { actor });
  const byId = form(
    "form.toolbar",
    ({ id }) => go(address(id)),
    field("Actor id", idInput("id", null, { required: true })),
    submit("Open"),
  );
  if (!page.can("admin")) {
    return [
      heading("Choose an actor", "Only the admin key can list actors, so type the id that your agent uses."),
      byId,
    ];
  }

  const list = paged(
    page,
    (paging) => page.call("list_actors", { ...paging, actor_id: undefined }),
    (answer) =>
      answer.actors.length
        ? table(answer.actors, {
            Actor: (actor) => link(name(actor.actor_id), address(actor.actor_id)),
            "Last active (UTC)": (actor) => time(actor.last_activity_at),
          })
        : empty("No actors yet", "An actor appears with the first turn that is added for it."),
  );
  const title = page.name === "actors" ? "Actors" : "Choose an actor";
  return [heading(title, "Each actor is someone whom your agent remembers."), byId, list.element];
}
