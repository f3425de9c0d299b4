// The standing picture, and the ways to put it right.

import { h } from "../lib/dom.js";
import { day, label } from "../lib/format.js";
import { sentencesWith } from "../lib/passages.js";
import { badge, eraseLink, name, stored, table, time } from "./content.js";
import { field, form, input, submit } from "./forms.js";
import { memoryLines, passageLink } from "./memories.js";
import { putInButton, retractButton, rewordButton, takeOutButton } from "./memory-dialogs.js";
import { empty, region } from "./states.js";

const SEARCHED = 20;
const OFFERED = 5;

export function picture(page) {
  const lines = region();
  const reload = () => lines.load(() => page.call("get_standing", {}), render);

  function actions({ memory_id: id, kind, version, content }) {
    const buttons = [rewordButton, retractButton, takeOutButton];
    return buttons.map((make) => make(page, { id, kind, version, content }, reload));
  }

  function described(line) {
    const about = h(
      "div.meta",
      {},
      line.kind === "fact" && badge("Fact", "accent"),
      line.ended_on && badge(`Outdated since ${day(line.ended_on)}`, "warn"),
      line.name && name(line.name),
      passageLink(page, { memory: line.memory_id }, line.content),
      page.can("write") && actions(line),
      eraseLink(page, "ids", line.memory_id),
    );
    return h("div.lines", {}, stored(line.content), about);
  }

  function render({ statements }) {
    if (!statements.length)
      return empty("Nothing lasting yet", "Health, diet, home, tastes and how to answer go here.");
    return table(statements, {
      Subject: ({ subject }) => badge(label(subject)),
      Statement: described,
      "Said (UTC)": (line) => [time(line.occurred_at), line.session_id && h("p.meta", {}, name(line.session_id))],
    });
  }

  reload();
  return [
    h(
      "div.subheading",
      {},
      h("h2", {}, "Standing picture"),
      h("p.meta", {}, "Lasting things that the user has said. The most important go into every context."),
    ),
    lines.element,
    page.can("write") && missedLine(page, reload),
  ];
}

/** The picture only quotes the user, so a missed line has to be found among their words. */
function missedLine(page, reloadPicture) {
  const found = region();

  function done() {
    found.show();
    reloadPicture();
  }

  function render(words, { results }) {
    const said = results.filter(({ role }) => role === "user" || role === null).slice(0, OFFERED);
    if (!said.length) return empty("The user has said nothing like it", "Add a profile entry instead.");
    const row = (memory) => h("li", {}, memoryLines(page, memory, addToPicture(page, memory, words, done)));
    return h("ol.card.rows", {}, said.map(row));
  }

  const search = ({ missed }) =>
    found.load(
      () => page.call("search", { query: missed, kinds: ["turn", "fact"], limit: SEARCHED }),
      (answer) => render(missed, answer),
    );
  const words = input("missed", null, { type: "search", required: true, placeholder: "Some of the user's words" });
  return [form("form.toolbar", search, field("Is a line missing?", words), submit("Find", "plain")), found.element];
}

/** A button for a search result. It proposes the sentence that holds `words`, if there is one. */
export function addToPicture(page, memory, words, done) {
  const sentences = sentencesWith(words, memory.content);
  const content = memory.kind === "turn" && sentences.length === 1 ? sentences[0] : memory.content.trim();
  return putInButton(page, { ...memory, content }, done);
}
