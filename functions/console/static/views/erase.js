// Erasing takes two steps. This is the first: choosing what goes.

import { fill, h } from "../lib/dom.js";
import { DAY_MILLISECONDS } from "../lib/format.js";
import { FILTER_EXAMPLE, readObject, readIds } from "../lib/typed.js";
import { heading, name } from "../parts/content.js";
import { dryRun } from "../parts/dry-run.js";
import { checkbox, field, form, idInput, input, select, submit } from "../parts/forms.js";
import { region } from "../parts/states.js";

const IDS_HINT = "Separate several with spaces or commas.";

/** A selector that takes one value, which `read` makes from what was typed. */
const oneValue = (kind, title, asks, hint, read) => ({
  title,
  fields: (value) => field(asks, input("value", value, { required: true }), hint),
  read: ({ value }) => ({ [kind]: read(value) }),
});
const SELECTORS = {
  contains: oneValue("contains", "Whatever contains a text", "Text", "Matched literally, in any case.", String),
  period: { title: "A period of time", fields: periodFields, read: readPeriod },
  ids: oneValue("ids", "Memories", "Memory ids", `A fact takes its source turns with it. ${IDS_HINT}`, readIds),
  message_ids: oneValue("message_ids", "Messages", "Message ids", IDS_HINT, readIds),
  event_ids: oneValue("event_ids", "Events", "Event ids", IDS_HINT, readIds),
  document_ids: oneValue("document_ids", "A document", "Document id", null, (id) => [id]),
  filter: oneValue("filter", "By metadata", "Filter", `JSON, such as ${FILTER_EXAMPLE}.`, readObject),
  all: { title: "Everything", fields: () => null, read: () => ({ all: true }) },
};
const CHOICES = Object.entries(SELECTORS).map(([kind, { title }]) => [kind, title]);

export function erase(page) {
  const outcome = region();
  const valueSlot = h("div", {});
  const askForValue = (value) => fill(valueSlot, SELECTORS[kindChoice.value].fields(value));
  const kindChoice = select("selector", page.params.selector, CHOICES, { onchange: () => askForValue() });

  const requestOf = ({ selector, session, agent, replies, reason, ...typed }) => ({
    selector: SELECTORS[selector].read(typed),
    session_id: session,
    agent_id: agent,
    with_replies: Boolean(replies),
    reason,
  });
  const choices = form(
    "form.card.padded.stack",
    (values) => dryRun(page, outcome, () => requestOf(values)),
    h("div.pair", {}, field("What to erase", kindChoice), valueSlot),
    h(
      "div.pair",
      {},
      field("Only in session", idInput("session", page.params.session, { placeholder: "Any" })),
      field("Only with agent", idInput("agent", null, { placeholder: "Any" })),
    ),
    checkbox("replies", "Also erase the assistant's replies to it"),
    field("Reason", input("reason", null, { required: true }), "The deletion log keeps it."),
    h("div", {}, submit("Dry run")),
  );
  // Any edit takes away the last dry run, and one that is still on its way.
  choices.addEventListener("input", () => outcome.show());
  askForValue(page.params.value);
  const about = ["Remove data of ", name(page.actor), " for good, with all that was made from it."];
  return [heading("Erase", about), choices, outcome.element];
}

function periodFields() {
  const day = (title, name, hint) => field(title, input(name, null, { type: "date", max: "9998-12-30" }), hint);
  return h(
    "div.pair",
    {},
    day("From", "from", "The first day, in UTC."),
    day("To", "to", "The last day. It goes too."),
  );
}

function readPeriod({ from, to }) {
  if (!from && !to) throw new Error("Choose a day for From, for To, or for both.");
  if (from > to) throw new Error("From is later than To. Swap them.");
  return { since: from, before: to && new Date(Date.parse(to) + DAY_MILLISECONDS).toISOString() };
}
