// The entries that were saved on purpose, and the standing picture.

import { h } from "../lib/dom.js";
import { day, label } from "../lib/format.js";
import { go } from "../lib/route.js";
import { badge, eraseLink, heading, name, passageLink, stored, table, time } from "../parts/content.js";
import { addEntry, deleteEntry, editEntry, entryValue } from "../parts/entry-dialogs.js";
import { button } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { empty, loaded } from "../parts/states.js";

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
  function showAdded(entry) {
    const session = entry?.session_id ?? session_id;
    if (session === session_id) list.reload();
    else go(page.href("profile", { session }));
  }
  return [
    heading(
      "Profile",
      "What was saved on purpose. It goes into the context before any memory does.",
      page.can("write") && button("Add an entry", () => addEntry(page, session_id, showAdded), "primary"),
    ),
    list.element,
    h(
      "div.subheading",
      {},
      h("h2", {}, "Standing picture"),
      h("p.meta", {}, "Lasting things that the user has said. The most important go into every context."),
    ),
    standing(page),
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

function statement({ content, kind, name: speaker, ended_on }) {
  const about = [
    kind === "fact" && badge("Fact", "accent"),
    ended_on && badge(`Outdated since ${day(ended_on)}`, "warn"),
    speaker && name(speaker),
  ];
  return [stored(content), h("div.meta", {}, about)];
}

function standing(page) {
  const columns = {
    Subject: ({ subject }) => badge(label(subject)),
    Statement: statement,
    "Said (UTC)": ({ occurred_at, session_id }) => [time(occurred_at), session_id && h("p.meta", {}, name(session_id))],
    Source: ({ memory_id, content }) =>
      h("div.meta", {}, passageLink(page, { memory: memory_id }, content), eraseLink(page, "ids", memory_id)),
  };
  const nothing = () => empty("Nothing lasting yet", "Health, diet, home, tastes and how to answer are kept here.");
  return loaded(
    () => page.call("get_standing", {}),
    ({ statements }) => (statements.length ? table(statements, columns) : nothing()),
  );
}
