import { parseJson } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { json } from "../lib/format.js";
import { go } from "../lib/route.js";
import { badge, heading, name, stored, table, time } from "../parts/content.js";
import { ask, button, field, form, input, select, submit } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { empty, toast } from "../parts/states.js";

const FORMATS = [
  ["text", "Text"],
  ["json", "JSON"],
];

export function profile(page) {
  const session_id = page.params.session;
  const actions = (entry) =>
    h(
      "div.meta",
      {},
      button("Edit", () => edit(page, entry, list.reload)),
      button("Delete", () => remove(page, entry, list.reload)),
    );
  const columns = {
    Key: (entry) => h("div.meta", {}, name(entry.key), entry.session_id && badge("This session", "violet")),
    Value: ({ value }) => (typeof value === "string" ? stored(value) : stored(json(value), "pre")),
    "Updated (UTC)": (entry) => [
      time(entry.updated_at),
      h("p.meta", {}, `Version ${entry.version}`),
      entry.expires_at && h("p.meta", {}, "Expires", time(entry.expires_at)),
    ],
    Actions: page.can("write") && actions,
  };
  const list = paged(
    (paging) => page.call("profile_get", { session_id, ...paging }),
    ({ entries }) =>
      entries.length ? table(entries, columns) : empty("The profile is empty", "An agent fills it with profile_set."),
  );
  const add = () => edit(page, { value: "", version: 0, session_id }, list.reload);
  return [
    heading(
      "Profile",
      "What was saved on purpose. It goes into the context before any memory does.",
      page.can("write") && button("Add an entry", add, "primary"),
    ),
    form(
      "form.toolbar",
      (values) => go(page.href("profile", values)),
      field("With the entries of one session", input("session", session_id, { placeholder: "Session id" })),
      submit("Show", "plain"),
    ),
    list.element,
    h("h2", {}, "Standing picture"),
    h("p.meta", {}, "Lasting things that the user has said. The most important go into every context."),
    standing(page),
  ];
}

function standing(page) {
  const columns = {
    Subject: ({ subject }) => badge(subject),
    Statement: ({ content, name: speaker }) => [speaker && name(speaker), stored(content)],
    "Said (UTC)": ({ occurred_at, session_id }) => [time(occurred_at), session_id && h("p.meta", {}, name(session_id))],
  };
  const nothing = () => empty("Nothing lasting yet", "Health, diet, home, tastes and how to answer are kept here.");
  return paged(
    () => page.call("get_standing", {}),
    ({ statements }) => (statements.length ? table(statements, columns) : nothing()),
  ).element;
}

function edit(page, entry, done) {
  const isNew = entry.key === undefined;
  // A text box would drop a first line break, and change carriage returns.
  const isText = typeof entry.value === "string" && !/^\n|[\r\0]/.test(entry.value) && entry.value.isWellFormed();

  async function act({ key = entry.key, value = "", format }) {
    await page.call("profile_set", {
      key,
      value: format === "json" ? parseJson(value) : value,
      session_id: entry.session_id,
      // Refused if the agent has written it since it was read.
      if_version: entry.version,
      ttl_seconds: entry.expires_at && Math.max(1, Math.round((Date.parse(entry.expires_at) - Date.now()) / 1000)),
    });
    toast("The entry was saved.");
  }

  ask(
    page,
    { title: isNew ? "Add an entry" : "Edit the entry", confirm: "Save", act, done },
    isNew ? field("Key", input("key", null, { required: true })) : name(entry.key),
    field("Value", h("textarea", { name: "value", rows: 6 }, isText ? entry.value : json(entry.value))),
    field("Format", select("format", isText ? "text" : "json", FORMATS)),
  );
}

function remove(page, { key, session_id }, done) {
  async function act() {
    await page.call("profile_delete", { key, session_id: session_id ?? undefined });
    toast("The entry was deleted.");
  }
  ask(page, { title: "Delete this entry?", confirm: "Delete", look: "danger", act, done }, name(key));
}
