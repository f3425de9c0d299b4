// The second step of erasing. It shows what would go, and then sends exactly the request that it showed.

import { h } from "../lib/dom.js";
import { count, day, number } from "../lib/format.js";
import { byPhrase } from "../lib/passages.js";
import { bubbles } from "./chat.js";
import { deletedCounts, link, name, stored, time } from "./content.js";
import { actionForm, submit } from "./forms.js";
import { empty, notice, toast, warnings } from "./states.js";

const isComplete = (answer) => answer.warnings.every(({ code }) => code !== "counts_incomplete");

/** Shows in the region `outcome` what the request that `readRequest` gives would erase. */
export async function dryRun(page, outcome, readRequest) {
  outcome.show();
  await outcome.load(
    async () => plan(page, readRequest()),
    (planned) => confirmation(page, outcome, planned),
  );
  reveal(outcome);
}

/** Scrolls only as far as the outcome's first words, so that "Erase for good" does not slide under a finger. */
function reveal(outcome) {
  outcome.element.querySelector(".notice, .counts, .state")?.scrollIntoView({ block: "nearest" });
}

async function plan(page, request) {
  const answer = await page.call("delete", { ...request, dry_run: true, explain: true });
  const { message_ids } = answer.preview;
  const { messages } = message_ids.length
    ? await page.call("get_messages", { message_ids, readable: true })
    : { messages: [] };
  return { ...answer, request, messages };
}

function confirmation(page, outcome, planned, hasChanged = false) {
  const { request, preview } = planned;
  const going = [...deletedCounts(planned.deleted), ...(preview.erases_actor_id ? ["The actor's id"] : [])];
  if (!going.length && isComplete(planned)) {
    return [empty("Nothing matches", "There is nothing to erase."), boundKeys(page, preview)];
  }

  async function confirm() {
    // The agent goes on writing while a person reads, so look once more.
    const now = await plan(page, request);
    if (!element.isConnected) throw new Error("Nothing was erased, because the form or the view changed.");
    if (!isSame(now, planned)) return outcome.show(confirmation(page, outcome, now, true));
    const report = reportOf(await page.call("delete", request), preview);
    if (!element.isConnected) return toast(report);
    const log = page.can("admin") && link("Deletion log", page.href("deletions"));
    outcome.show(h("div.notice.good", { role: "status" }, h("p", {}, report), log), boundKeys(page, preview));
  }

  const element = actionForm(
    "form.card.padded.stack.dry-run",
    () => confirm().then(() => reveal(outcome)),
    h("h2", {}, "This would erase"),
    hasChanged && notice("The data changed after the dry run, so nothing was erased. Check it again."),
    h(
      "ul.counts",
      { role: "status" },
      going.map((text) => h("li", {}, text)),
    ),
    warnings(planned.warnings),
    texts(planned),
    boundKeys(page, preview),
    h("p", {}, scopeInWords(page, request), ". This cannot be undone."),
    h("div", {}, submit("Erase for good", "danger")),
  );
  return element;
}

function scopeInWords(page, { session_id, agent_id, selector: { since, before } }) {
  return [
    ["From ", name(page.actor), " in ", name(page.namespace)],
    session_id && [", only in session ", name(session_id)],
    agent_id && [", only with agent ", name(agent_id)],
    since && `, starting on ${day(since)}`,
    before && `, through ${day(Date.parse(before) - 1)}`,
    (since || before) && " (UTC)",
  ];
}

/** Counts that are only lower bounds differ from one run to the next. */
function isSame(now, before) {
  const gist = (answer) => JSON.stringify([answer.deleted, answer.preview.message_ids]);
  return isComplete(now) ? gist(now) === gist(before) : !isComplete(before);
}

function texts({ request, messages, preview, deleted }) {
  const find = request.selector.contains && byPhrase(request.selector.contains);
  const part = (title, content) => [h("h3.caption", {}, title), h("div.card.chat.excerpt", {}, content)];
  const notes = (index) => [
    messages[index].session_id && name(messages[index].session_id),
    time(messages[index].occurred_at),
  ];
  const turns = bubbles(
    messages.map((item) => item.message),
    { notes, finder: () => find },
  );
  const some = `The first ${number(turns.length)} of ${number(deleted.messages)}`;
  const all = deleted.documents ? "Messages and documents" : "Messages";
  const entries = preview.profile_entries.map(({ key, session_id, text }) =>
    h("div", {}, h("p.meta", {}, name(key), session_id && ["in session", name(session_id)]), stored(text, "p", find)),
  );
  const values = new Set(preview.profile_entries.map(({ text }) => text));
  const others = preview.texts.filter((text) => !values.has(text)).map((text) => stored(text, "blockquote", find));
  return [
    turns.length > 0 && part(turns.length < deleted.messages ? some : all, turns),
    entries.length > 0 &&
      part(entries.length < deleted.profile_entries ? "Profile entries, including" : "Profile entries", entries),
    others.length > 0 && part("Facts, summaries and other text, including", others),
  ];
}

function boundKeys(page, { bound_key_ids: ids }) {
  if (!ids.length) return null;
  return notice(
    ["Erasing leaves ", count(ids.length, "working key"), " bound to ", name(page.actor), ", and so holding that id. "],
    ["To end that, revoke with ", h("code", {}, "backstory keys revoke"), " and then erase everything: "],
    name(ids.join(", ")),
  );
}

function reportOf({ state, deleted }, preview) {
  if (state === "PENDING") return "The data is out of reach, and is being removed in the background.";
  const gone = [...deletedCounts(deleted), ...(preview.erases_actor_id ? ["the actor's id"] : [])];
  return `Erased ${gone.join(", ") || "nothing"}.`;
}
