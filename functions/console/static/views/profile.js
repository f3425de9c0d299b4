// The entries that were saved on purpose, and the standing picture.

import { h } from "../lib/dom.js";
import { go } from "../lib/route.js";
import { badge, heading, name, table, time } from "../parts/content.js";
import { addEntry, deleteEntry, editEntry, entryValue } from "../parts/entry-dialogs.js";
import { button } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { picture } from "../parts/picture.js";
import { empty } from "../parts/states.js";

export function profile(page) {
  const session_id = page.params.session;
  const actions = (entry) =>
    h(
      "div.meta",
      {},
      button("Edit", () => editEntry(page, entry, list.reload)),
      button("Delete", () => deleteEntry(page, entry, list.reload)),
    );
  const columns = {
    Key: (entry) => h("div.meta", {}, name(entry.key), entry.session_id && badge("This session", "violet")),
    Value: entryValue,
    "Updated (UTC)": (entry) => [
      time(entry.updated_at),
      h("p.meta", {}, `Version ${entry.version}`),
      entry.expires_at && h("p.meta", {}, "Expires", time(entry.expires_at)),
    ],
    Actions: page.can("write") && actions,
  };
  const list = paged(
    page,
    (paging) => page.call("profile_get", { session_id, include_sessions: true, ...paging }),
    ({ entries, session_ids }) => [
      sessionChoice(page, session_ids),
      entries.length ? table(entries, columns) : empty("The profile is empty", "An agent fills it with profile_set."),
    ],
  );
  // A new entry may belong to another session than the one on show.
  const showAdded = (entry) => entry && go(page.href("profile", { session: entry.session_id ?? session_id }));
  return [
    heading(
      "Profile",
      "What was saved on purpose. It goes into the context before any memory does.",
      page.can("write") && button("Add an entry", () => addEntry(page, session_id, showAdded), "primary"),
    ),
    list.element,
    picture(page),
  ];
}

function sessionChoice(page, sessionIds) {
  const shown = page.params.session;
  const sessions = [...new Set([...sessionIds, shown])].filter(Boolean);
  const choice = (text, session) =>
    h("a", { href: page.href("profile", { session }), "aria-current": session === shown && "true" }, text);
  return (
    sessions.length > 0 &&
    h(
      "nav.choices",
      { "aria-label": "Sessions with entries" },
      choice("The actor's own"),
      sessions.map((session) => choice(["With session ", name(session)], session)),
    )
  );
}
