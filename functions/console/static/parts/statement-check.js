// Whether a prompt holds a statement that the person names, and if it does not, why.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { byPhrase, sentencesWith } from "../lib/passages.js";
import { go } from "../lib/route.js";
import { indented } from "./chat.js";
import { badge, name } from "./content.js";
import { field, input } from "./forms.js";
import { loadMemories, memoryLines, retractedStatements } from "./memories.js";
import { addToPicture } from "./picture.js";
import { causeInWords } from "./reasons.js";
import { loaded } from "./states.js";

const SEARCHED = 50;
const SEARCHED_CORRECTIONS = 200;
const SHOWN_EXACT = 8;
const SHOWN_CLOSEST = 3;
// What may explain a wrong reply comes first.
const STATES = { "Left out": "bad", "Partly there": "warn", Unknown: "warn", "In the prompt": "good", Later: "plain" };
const NO_SUCH_MEMORY = "No memory has these very words. Text that was erased, or added as history only, is no memory.";

export const statementField = (value) =>
  field("Look for a statement", input("find", value, { type: "search", placeholder: "What the agent forgot" }));

/** A prompt quotes a memory as a JSON string, with its angle brackets escaped. */
const asQuoted = (text) => JSON.stringify(text).slice(1, -1).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e");
const isMissing = ({ state }) => state === "Left out" || state === "Partly there";
const textsOf = (turn) => turn.parts.map(({ text }) => text);

export const inPrompt = (words) => byPhrase(words, asQuoted(words));

/** The memory of a tool's result rewrites its JSON as `key: value, …`, so only the values can be compared. */
const valuesOf = (line) =>
  line
    .split(/[,()[\]>]|\S+: /)
    .map((value) => value.trim())
    .filter(Boolean);

export function statementCheck(page, prompt, words) {
  const texts = [prompt.system ?? "", ...prompt.messages.flatMap(textsOf)];
  const whole = [...texts, ...texts.map(indented)].join("\n").toLowerCase();
  const holds = (phrase) => [phrase, asQuoted(phrase)].some((spelling) => whole.includes(spelling.toLowerCase()));

  function row({ memory, state, why, pictureWouldHelp }) {
    const canAdd = pictureWouldHelp && memory.role === "user" && page.can("write") && memory.actor_id === page.actor;
    return h(
      "li.memory",
      {},
      memoryLines(page, memory, canAdd && addToPicture(page, memory, words, () => go(location.hash))),
      h("div.verdict", {}, badge(state, STATES[state]), h("p", {}, why)),
    );
  }

  function render({ memories, isExact }) {
    const rank = ({ state }) => Object.keys(STATES).indexOf(state);
    const verdicts = memories.map((memory) => ({ memory, ...verdict(prompt, memory, words, holds) }));
    if (isExact) verdicts.sort((a, b) => rank(a) - rank(b));
    return [
      headline(holds(words), isExact ? verdicts.filter(isMissing).length : 0),
      !isExact && h("p.caption", {}, NO_SUCH_MEMORY, memories.length > 0 && " These come closest:"),
      memories.length > 0 && h("ol.card.rows", {}, verdicts.slice(0, SHOWN_EXACT).map(row)),
    ];
  }

  const check = loaded(() => candidates(page, prompt.settings, words), render);
  return h("section", { "aria-label": "Statement" }, check);
}

/** The words may be in the question alone, so holding them is not yet good news. */
function headline(isHeld, missing) {
  const lacks = missing > 0 && `The prompt lacks ${count(missing, "memory", "memories")} with these words.`;
  const held = lacks
    ? " Where it does have them, they are marked below."
    : "The prompt holds these words, marked below.";
  const text = [lacks, isHeld ? held : !lacks && "The prompt does not hold these words."];
  return h(isHeld && !lacks ? "div.notice.good" : "div.notice.warn", {}, h("p", {}, text));
}

/** The memories that have or had the words, or else the closest. Each says whether it `failsFilter`. */
async function candidates(page, { include, filter }, words) {
  const hasWords = (text) => byPhrase(words)(text).length > 0;
  const [{ results }, corrected] = await Promise.all([
    page.call("search", { query: words, include, limit: SEARCHED }),
    correctedAway(page, hasWords),
  ]);
  const exact = [...corrected, ...results.filter(({ content }) => hasWords(content))];
  const found = exact.length ? exact : results.slice(0, SHOWN_CLOSEST);
  // Only the API can tell which memories a filter passes.
  const passing = filter && (await loadMemories(page, found, { filter }));
  const failsFilter = (memory) => passing && page.about(memory.actor_id) && !passing.has(memory.id);
  const memories = found.map((memory) => ({ ...memory, failsFilter: failsFilter(memory) }));
  return { memories, isExact: exact.length > 0 };
}

/** Turns from which a correction took the words, each with its text as it was sent. Search cannot find these. */
async function correctedAway(page, hasWords) {
  const request = { kinds: ["turn"], corrected: true, include_history: true, limit: SEARCHED_CORRECTIONS };
  const { memories } = await page.call("list_memories", request);
  const lacking = memories.filter(({ content, retracted_at }) => retracted_at || !hasWords(content));
  if (!lacking.length) return [];
  const bySource = new Map(lacking.map((memory) => [memory.source_message_ids[0], memory]));
  const message_ids = [...bySource.keys()];
  const { messages } = await page.call("get_messages", { message_ids, limit: message_ids.length, readable: true });
  const asSent = ({ message_id, message }) => ({ ...bySource.get(message_id), content: textsOf(message).join("\n") });
  const turns = messages.map(asSent).filter(({ content }) => hasWords(content));
  return turns.map((memory) => ({ ...memory, actor_id: page.actor, hasLostWords: true }));
}

function verdict(prompt, memory, words, holds) {
  const sentences = sentencesWith(words, memory.content);
  const isHeld = (sentence) => (memory.role === "tool" ? valuesOf(sentence) : [sentence]).every(holds);
  const held = sentences.filter(isHeld).length;
  const isInSession = memory.kind === "turn" && memory.session_id === prompt.session_id;
  const isQuoted = prompt.reasons.some(({ memory_id }) => memory_id === memory.id);
  if (held === sentences.length) return { state: "In the prompt" };
  if (Date.parse(memory.created_at) > Date.parse(prompt.created_at)) {
    return { state: "Later", why: "It was stored only after this prompt was made." };
  }
  if (memory.version > 1 && prompt.warnings.some(({ code }) => code === "prompt_changed")) {
    return { state: "Unknown", why: "It has been corrected, which takes a memory out of the record of past prompts." };
  }
  if (memory.hasLostWords || retractedStatements(memory).some((wrong) => byPhrase(words)(wrong).length > 0)) {
    return { state: "Left out", why: "These words have been retracted or reworded, so prompts do not quote them." };
  }
  if (isQuoted || (isInSession && held > 0)) {
    return { state: "Partly there", why: "Only another part of it is there.", pictureWouldHelp: true };
  }
  const cut = isInSession && "The session's history was cut or shortened here, so it had to be recalled. ";
  const excluded = whyExcluded(prompt.settings, memory);
  return { state: "Left out", why: [cut, excluded ?? whyNotChosen(prompt, memory)], pictureWouldHelp: !excluded };
}

/** Null if the call could have recalled the memory. */
function whyExcluded({ strategy, memory_tokens, agent_id, kinds }, memory) {
  if (strategy !== "retrieval") return ["The strategy ", name(strategy), " recalls nothing."];
  if (memory_tokens === 0) return "The call allowed no tokens for memories.";
  if (agent_id && memory.agent_id !== agent_id) return ["The call used only the memories of the agent ", name(agent_id), "."];
  if (kinds && !kinds.includes(memory.kind)) return `The call used no memories of the kind ${memory.kind}.`;
  if (memory.failsFilter) return "Its metadata does not pass the call's filter.";
  return memory.answers_erased ? "It answers an erased turn, so no prompt quotes it." : null;
}

function whyNotChosen({ settings: { is_filtered }, left_out }, memory) {
  const miss = left_out.find(({ memory_id }) => memory_id === memory.id);
  if (miss) return [causeInWords(miss.cause), miss.score !== null && ` Its score was ${miss.score.toFixed(3)}.`];
  if (is_filtered) return "Either the call's filter, which is not recorded, excluded it, or it was not a close match.";
  if (memory.kind === "fact") return "It was not among the best matches, or it only repeats a turn that is there.";
  return "It was not among the best matches for the request, and the prompt's standing picture did not have it.";
}
