// A prompt, past or previewed: where its tokens go, what it quotes and why, and its messages.

import { h } from "../lib/dom.js";
import { count, label, number } from "../lib/format.js";
import { bar, legend } from "./bars.js";
import { bubbles, jsonOf } from "./chat.js";
import { nearMisses, reasons } from "./reasons.js";
import { inPrompt, statementCheck } from "./statement-check.js";
import { empty, warnings } from "./states.js";

const TONES = { profile: "amber", summary: "violet", memories: "teal", recent: "blue" };

/** `prompt` is a readable answer, with its `settings` and `session_id`. `readJson` fetches it in its own format. */
export function promptReport(page, prompt, readJson) {
  const words = page.params.find?.trim();
  return [
    warnings(prompt.warnings),
    words && statementCheck(page, prompt, words),
    usage(prompt),
    reasons(page, prompt.reasons),
    nearMisses(page, prompt.left_out),
    messages(prompt, words && inPrompt(words)),
    asJson(readJson),
  ];
}

function messages({ system, messages, repeated_messages: repeated }, find) {
  // Some formats keep the system prompt apart from the messages.
  const head = system ? [{ role: "system", parts: [{ kind: "text", text: system }] }] : [];
  const turns = bubbles([...head, ...messages], { finder: find ? () => find : undefined });
  if (!turns.length) return empty("The context is empty", "There is no history, profile or matching memory that fits.");
  const old = turns.splice(0, repeated ? head.length + repeated : 0);
  const title = count(turns.length, old.length ? "new message" : "message");
  return [
    old.length > 0 &&
      h(
        "details.disclosure",
        { open: old.some((turn) => turn.querySelector("mark")) },
        h("summary", {}, `${count(old.length, "message")} that the prompt before had too`),
        h("div.card.chat", {}, old),
      ),
    h("h2.caption", {}, title, repeated === 0 && ". All are new, since this prompt opened an epoch."),
    h("section.card.chat", { "aria-label": old.length ? "New messages" : "Messages" }, turns),
  ];
}

function asJson(readJson) {
  const request = async () => {
    const { system, messages } = await readJson();
    return { system: system ?? undefined, messages };
  };
  const ontoggle = ({ target }) => target.querySelector(".region") ?? target.append(jsonOf(request));
  return h("details.disclosure", { ontoggle }, h("summary", {}, "As JSON, in its own format"));
}

function usage({ usage: { total, ...tiers }, settings: { max_tokens, loop_tokens, reserve_tokens = 0 } }) {
  const budget = (total + reserve_tokens > max_tokens ? loop_tokens : max_tokens) - reserve_tokens;
  let used = 0;
  const parts = Object.entries(tiers).map(([tier, tokens]) => {
    const from = used;
    used += tokens / (budget || 1);
    return { title: label(tier), value: tokens, from, to: used, tone: TONES[tier] ?? "slate" };
  });
  return h(
    "section.card.usage.stack",
    { "aria-label": "Token usage" },
    h("p", {}, h("strong", {}, number(total)), ` of ${count(budget, "token")}`),
    bar(parts, "thick"),
    legend([...parts, { title: "Free", value: budget - total, tone: "track" }]),
  );
}
