// Adding, editing and deleting a profile entry. Each names the version that the person saw, so none overwrites unseen.

import { h } from "../lib/dom.js";
import { json } from "../lib/format.js";
import { readJson } from "../lib/typed.js";
import { name, stored, time } from "./content.js";
import { ask, button, field, idInput, input, select } from "./forms.js";
import { notice, toast } from "./states.js";

const FORMATS = [
  ["text", "Text"],
  ["json", "JSON"],
];
const JSON_ADVICE = "The value is not valid JSON. Check its quotes and brackets, or choose the format Text.";
const toMinute = (moment) => moment?.slice(0, "2026-01-01T00:00".length);

export const entryValue = ({ value }) => (typeof value === "string" ? stored(value) : stored(json(value), "pre"));

export function addEntry(page, sessionId, done) {
  const act = ({ key, session, ...typed }) =>
    save(page, { key, session_id: session, version: 0, ...readValue(typed) }, done);
  const session = idInput("session", sessionId, { placeholder: "Every session" });
  ask(
    page,
    { title: "Add an entry", confirm: "Save", act, done },
    h("p", {}, "To the profile of ", name(page.actor), "."),
    field("Key", idInput("key", null, { required: true })),
    field("Only in session", session, "An entry of one session ends with it."),
    valueFields({ value: "" }),
  );
}

export function editEntry(page, entry, done) {
  const act = (typed) => save(page, { ...entry, ...readValue(typed, entry) }, done);
  ask(page, { title: "Edit the entry", confirm: "Save", act, done }, whichEntry(page, entry), valueFields(entry));
}

export function deleteEntry(page, entry, done, hasChanged = false) {
  async function act() {
    const { key, session_id, version } = entry;
    const request = { key, session_id: session_id ?? undefined, if_version: version };
    const { conflict, now } = await attempt(page, "profile_delete", request);
    if (now) deleteEntry(page, now, done, true);
    else toast(conflict ? "The entry was already gone." : "The entry was deleted.");
  }
  ask(
    page,
    { title: "Delete this entry?", confirm: "Delete", look: "danger", act, done },
    hasChanged && notice("It was changed after you loaded it, so it was not deleted. This is its new value."),
    whichEntry(page, entry),
    version(entry),
  );
}

/** Gives the entry if it was saved. After a conflict it lets the person choose instead. */
async function save(page, mine, done) {
  const { key, session_id, value, expires_at, version: if_version } = mine;
  const { conflict, now } = await attempt(page, "profile_set", { key, session_id, value, expires_at, if_version });
  if (!conflict) {
    toast("The entry was saved.");
    return mine;
  }
  const act = () => save(page, { ...mine, version: now?.version ?? 0 }, done);
  const title = if_version ? "The entry changed while you edited it" : "This key has an entry already";
  ask(
    page,
    { title, cancel: now ? "Keep what is stored" : "Leave it deleted", confirm: "Save mine", act, done },
    whichEntry(page, mine),
    now ? version(now, "Stored now") : notice("It was deleted, or it expired."),
    version(mine, "Yours"),
  );
}

/** After a conflict, `now` is what is stored in the entry's place, if anything. */
async function attempt(page, operation, request) {
  try {
    await page.call(operation, request);
    return { conflict: false };
  } catch (error) {
    if (error.status !== 409) throw error;
    const { key, session_id = null } = request;
    const { entries } = await page.call("profile_get", { key, session_id });
    const now = entries.find((entry) => entry.session_id === session_id);
    // An inactive namespace is a 409 too.
    if ((now?.version ?? 0) === request.if_version) throw error;
    return { conflict: true, now };
  }
}

function whichEntry(page, { key, session_id }) {
  const scope = session_id ? [", only in session ", name(session_id)] : ", in every session";
  return h("p", {}, name(key), " of ", name(page.actor), scope, ".");
}

function version(entry, title) {
  const expiry = entry.expires_at && h("p.meta", {}, "Expires", time(entry.expires_at), "UTC");
  return h("div.lines", {}, title && h("h3.caption", {}, title), h("blockquote", {}, entryValue(entry), expiry));
}

function valueFields({ value, expires_at }) {
  // A text box would drop a first line break, and change carriage returns.
  const isText = typeof value === "string" && !/^\n|[\r\0]/.test(value) && value.isWellFormed();
  const expiry = input("expiry", toMinute(expires_at), { type: "datetime-local", max: "9998-12-31T00:00" });
  const never = button("Never expire", () => (expiry.value = ""));
  return [
    field("Value", h("textarea", { name: "value", rows: 6 }, isText ? value : json(value))),
    h(
      "div.pair",
      {},
      field("Format", select("format", isText ? "text" : "json", FORMATS)),
      field("Expires (UTC)", expiry, never),
    ),
  ];
}

/** The field shows whole minutes, so an expiry that was left alone is sent back as it came. */
function readValue({ value = "", format, expiry }, { expires_at } = {}) {
  return {
    value: format === "json" ? readJson(value, JSON_ADVICE) : value,
    expires_at: expiry === toMinute(expires_at) ? expires_at : expiry && `${expiry}:00Z`,
  };
}
