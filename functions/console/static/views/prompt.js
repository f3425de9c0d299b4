// The prompt that the reply at `seq` of a `session` was given.

import { h } from "../lib/dom.js";
import { go } from "../lib/route.js";
import { bubbles } from "../parts/chat.js";
import { heading, link, name, time } from "../parts/content.js";
import { form, submit } from "../parts/forms.js";
import { promptReport } from "../parts/prompt-report.js";
import { statementField } from "../parts/statement-check.js";
import { empty, loaded } from "../parts/states.js";
import { previewParams } from "./context.js";

const NO_RECORD = "The agent did not call context for it, or only previewed, or the session was imported or restored. ";

export function prompt(page) {
  const { session, seq, find } = page.params;
  const lookFor = ({ find }) => go(page.href("prompt", { session, seq, find }));
  return [
    h("p.back", {}, link("← Conversation", page.href("conversation", { session, seq }))),
    heading("Prompt", ["What the model was given for reply #", seq, " in ", name(session ?? ""), "."]),
    form("form.toolbar", lookFor, statementField(find), submit("Check")),
    loaded(
      () => read(page, { session_id: session, seq: Number(seq) }),
      (found) => (found ? render(page, found) : missing(page)),
    ),
  ];
}

async function read(page, place) {
  const { session_id, seq } = place;
  const recorded = await page.find("get_prompt", { ...place, readable: true });
  if (!recorded) return null;
  const { messages } = await page.call("get_messages", { session_id, after_seq: seq - 1, limit: 1, readable: true });
  return { ...recorded, ...place, reply: messages.map((item) => item.message) };
}

function render(page, found) {
  const { session_id, seq, settings, epoch, created_at, reply } = found;
  const used = Object.entries(settings).filter(([, value]) => value !== null && value !== false && value.length !== 0);
  const setting = ([field, value]) => name(`${field}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  return [
    h(
      "div.meta",
      {},
      h("span", {}, time(created_at), ` UTC, in epoch ${epoch}`),
      used.filter(([field, value]) => field !== "reserve_tokens" || value).map(setting),
      link("Preview these settings now", page.href("context", { session: session_id, ...previewParams(settings) })),
    ),
    promptReport(page, found, () => page.call("get_prompt", { session_id, seq })),
    h("h2.caption", {}, "The reply"),
    h("div.card.chat", {}, bubbles(reply)),
  ];
}

function missing(page) {
  const preview = link("A preview", page.href("context", { session: page.params.session }));
  return empty("No prompt was recorded for this reply", NO_RECORD, preview, " shows only what it would get today.");
}
