// Rewording and retracting a fact or a statement, and moving it into or out of the standing picture.
// A `statement` is `{ id, kind, version, content }`. For a turn, `content` is the part of it that is on show.

import { h } from "../lib/dom.js";
import { stored } from "./content.js";
import { ask, button, field } from "./forms.js";
import { notice, toast } from "./states.js";

const textBox = (name, text) => h("textarea", { name, rows: 4, required: true, dir: "auto" }, text);
const quoteOf = ({ kind, content }) => (kind === "turn" ? content : undefined);

/** A sentence can hold two claims, so the person can narrow it. A fact is changed as a whole. */
function chosenWords({ kind, content }, title) {
  if (kind !== "turn") return stored(content, "blockquote");
  return field(title, textBox("quote", content), "Shorten them to leave the rest as it is.");
}

export function rewordButton(page, statement, done) {
  const act = ({ content }) =>
    update(page, statement, { quote: quoteOf(statement), content }, "The wording was changed.", done);
  const hint = "Prompts and searches get the new wording. The conversation keeps the old one.";
  const wording = () => field("Right wording", textBox("content", statement.content), hint);
  return button("Reword", () => ask(page, { title: "Reword this", confirm: "Save", act, done }, wording()));
}

export function retractButton(page, statement, done) {
  const act = ({ quote }) => update(page, statement, { quote, retract: true }, "It was retracted.", done);
  return button("Retract", () =>
    ask(
      page,
      { title: "Retract this?", confirm: "Retract", look: "danger", act, done },
      chosenWords(statement, "Words that are wrong"),
      h("p", {}, "Prompts stop quoting it, and its copies too. It stays in the history; to remove the text, erase it."),
    ),
  );
}

export function takeOutButton(page, statement, done) {
  const act = ({ quote }) => update(page, statement, { quote, standing: false }, "It left the picture.", done);
  return button("Take out", () =>
    ask(
      page,
      { title: "Take this out of the picture?", confirm: "Take out", act, done },
      chosenWords(statement, "Words to take out"),
      h("p", {}, "It can still be recalled when a request bears on it."),
    ),
  );
}

export function putInButton(page, statement, done) {
  const act = ({ quote }) => update(page, statement, { quote, standing: true }, "It is in the picture now.", done);
  return button("Add to the picture", () =>
    ask(
      page,
      { title: "Add this to the standing picture?", confirm: "Add", act, done },
      chosenWords(statement, "Words to add"),
      h("p", {}, "It then goes into this actor's prompts, whatever the request."),
    ),
  );
}

/** Names the version that the person saw. After a conflict, it shows what is stored now and lets them choose. */
async function update(page, { id, version }, change, report, done) {
  try {
    await page.call("update_memory", { id, if_version: version, ...change });
    toast(report);
  } catch (error) {
    if (error.status !== 409) throw error;
    const [now] = (await page.call("list_memories", { ids: [id], include_history: true })).memories;
    // An inactive namespace is a 409 too.
    if (!now || now.version === version) throw error;
    const act = () => update(page, now, change, report, done);
    const wording = (title, text) => h("div.lines", {}, h("h3.caption", {}, title), stored(text, "blockquote"));
    ask(
      page,
      { title: "Someone else changed this meanwhile", cancel: "Keep theirs", confirm: "Make my change", act, done },
      now.retracted_at ? notice("It was retracted.") : wording("Stored now", now.content),
      change.content && wording("Yours", change.content),
    );
  }
}
