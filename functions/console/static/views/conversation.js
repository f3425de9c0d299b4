// One session as a chat. The address names a `message`, a `memory` whose source that is, or a `session`.
// In a session, `seq` goes to a message's number, and `from` or `before` to a page.

import { h } from "../lib/dom.js";
import { clock, count, day, minute, number } from "../lib/format.js";
import { byFingerprint } from "../lib/passages.js";
import { isId } from "../lib/typed.js";
import { bubbles } from "../parts/chat.js";
import { badge, eraseLink, heading, link, name, stored, time } from "../parts/content.js";
import { form, input } from "../parts/forms.js";
import { PAGE_SIZE, stepButton } from "../parts/pager.js";
import { empty, loaded, notice, region } from "../parts/states.js";
import { sessionBadges } from "./sessions.js";

const TURNS_BEFORE_TARGET = 10;
const LAST_SEQ = 2 ** 31 - 1;

export function conversation(page) {
  const back = h("p.back", {}, link("← Sessions", page.href("sessions")));
  return [
    back,
    loaded(
      () => locate(page),
      (found) => render(page, found),
      ({ session }) => session || reveal(page, document.querySelector(".turn")),
    ),
  ];
}

async function locate(page) {
  const { message, memory, session: asked } = page.params;
  const id = isId(memory)
    ? (await page.call("list_memories", { ids: [memory], include_history: true })).memories[0]?.source_message_ids[0]
    : message;
  const [source] = isId(id) ? await readMessages(page, [id]) : [];
  const session_id = message || memory ? source?.session_id : asked;
  if (!session_id) return { source };
  const [session] = (await page.call("list_sessions", { session_id })).sessions;
  // With no room for history, this reads the handoff alone and never has a summary written.
  const { handoff } = session?.closed_at ? await page.call("session_get", { session_id, limit_chars: 0 }) : {};
  if (!handoff) return { source, session };
  const lastIds = handoff.last_turns.map((item) => item.message_id);
  return { source, session, handoff: { ...handoff, last_turns: await readMessages(page, lastIds) } };
}

async function readMessages(page, message_ids, readable = true) {
  return message_ids.length ? (await page.call("get_messages", { message_ids, readable })).messages : [];
}

function render(page, { source, session, handoff }) {
  if (!session && !source) {
    return [
      h("h1", {}, "Conversation"),
      empty("Not found", "It was erased, is another actor's, or the link is cut short."),
    ];
  }
  if (!session) {
    return [heading("A turn outside any session", "It was added without a session_id."), chat(page, [source], source)];
  }
  const about = h(
    "span.meta",
    {},
    sessionBadges(session),
    count(session.message_count, "message"),
    session.agent_id && h("span", {}, "with ", name(session.agent_id)),
    h("span", {}, "since ", time(session.started_at), " UTC"),
  );
  const inSession = { session: session.session_id };
  const actions = h(
    "div.meta",
    {},
    link("Preview context", page.href("context", inSession)),
    page.can("write") &&
      h("a.erase", { href: page.href("erase", { selector: "all", ...inSession }) }, "Erase session…"),
  );
  return [heading(h("bdi", {}, session.session_id), about, actions), history(page, { source, session, handoff })];
}

/** The messages at a place, and the `target` among them if the place is one message. */
async function readPlace(page, session_id, { seq, from, before }) {
  const read = (range) => page.call("get_messages", { session_id, readable: true, ...range });
  const start =
    seq === "last" ? LAST_SEQ : Math.max(1, Math.min(Number.parseInt(seq ?? from ?? before) || LAST_SEQ, LAST_SEQ));
  const room = from ? 0 : seq && start < LAST_SEQ ? TURNS_BEFORE_TARGET : PAGE_SIZE;
  const [earlier, later] = await Promise.all([
    read({ before_seq: start, order: "desc", limit: room || 1 }),
    read({ after_seq: start - 1, limit: PAGE_SIZE - room || 1 }),
  ]);
  const items = [...earlier.messages.slice(0, room).reverse(), ...later.messages.slice(0, PAGE_SIZE - room)];
  // A link can outlive its page, when messages are undone or cleared.
  if (!items.length && later.total_count && !seq) return readPlace(page, session_id, { seq: String(start) });
  return {
    items,
    target: seq && (later.messages[0] ?? items.at(-1)),
    hasEarlier: room ? earlier.next_cursor !== null : earlier.messages.length > 0,
    hasLater: room < PAGE_SIZE ? later.next_cursor !== null : later.messages.length > 0,
  };
}

function history(page, { source, session, handoff }) {
  const list = region();
  const position = h("span", { "aria-live": "polite" });
  let shown = [];

  function draw({ items, target, hasLater }, { seq, isSource }) {
    const wasCleared = isSource && target?.seq !== source.seq;
    const isNearest = !isSource && target && seq > 0 && target.seq !== Number(seq);
    const marked = isSource ? source : target;
    return [
      wasCleared && [
        h("h2.caption", {}, "Cleared from the history, and still searchable"),
        chat(page, [source], source),
      ],
      items.length ? chat(page, items, marked, session) : empty("No messages", "This session's history is empty."),
      isNearest && notice(`There is no message #${number(Number(seq))}, so #${number(target.seq)} is marked.`),
      !hasLater && session.closed_at && handoffCard(handoff),
    ];
  }

  function show(place) {
    list.load(
      () => readPlace(page, session.session_id, place),
      (found) => draw(found, place),
      ({ items, hasEarlier, hasLater }) => {
        shown = items;
        [hasEarlier, hasEarlier, hasLater].forEach((enabled, index) => steps[index].enable(enabled));
        position.textContent = items.length ? `#${number(items[0].seq)} to #${number(items.at(-1).seq)}` : "";
        controls.hidden = !hasEarlier && !hasLater;
        reveal(page, list.element.querySelector("[aria-current]"));
      },
    );
  }

  function moveTo(place) {
    page.moveTo({ session: session.session_id, ...place });
    show(place);
  }

  const steps = [
    stepButton("First", () => moveTo({ from: 1 })),
    stepButton("Earlier", () => moveTo({ before: shown[0].seq })),
    stepButton("Later", () => moveTo({ from: shown.at(-1).seq + 1 })),
    stepButton("Latest", () => moveTo({ seq: "last" })),
  ];
  const [first, earlier, later, latest] = steps.map((step) => step.element);
  const seqField = { type: "number", min: 1, required: true, placeholder: "Go to #", "aria-label": "Go to message" };
  const jump = form("form", moveTo, input("seq", null, seqField));
  const controls = h(
    "nav.pager",
    { "aria-label": "Pages", hidden: true },
    first,
    earlier,
    position,
    later,
    latest,
    jump,
  );

  const { seq, from, before } = page.params;
  show(source ? { seq: source.seq, isSource: true } : { seq, from, before });
  return h("div.stack", {}, list.element, controls);
}

function reveal(page, turn) {
  if (page.left.aborted) return;
  if (!turn) return scrollTo(0, 0);
  turn.focus({ preventScroll: true });
  (turn.querySelector("mark") ?? turn).scrollIntoView({ block: "center" });
}

function chat(page, items, marked, session) {
  const markedAt = items.findIndex((item) => item.message_id === marked?.message_id);
  const { passage } = page.params;
  const turns = bubbles(
    items.map((item) => item.message),
    {
      notes: (index) => notes(page, items[index], items[index - 1]),
      finder: (index) => (passage && index === markedAt ? byFingerprint(passage) : undefined),
      readJson: async (index) => (await readMessages(page, [items[index].message_id], false))[0]?.message,
    },
  );
  turns[markedAt]?.setAttribute("aria-current", "true");
  const through = session?.compacted_through_seq;
  const compacted = through ? items.filter((item) => item.seq <= through).length : 0;
  const mark = through && `A stored summary can stand in for the messages through #${number(through)}`;
  const summary = session?.compacted_summary;
  return h(
    "div.card.chat",
    {},
    compacted > 0 &&
      h(
        "section.compacted",
        { "aria-label": "Compacted messages" },
        h("p.meta", {}, badge("Compacted", "violet"), mark),
        turns.slice(0, compacted),
        summary && h("aside.summary", {}, h("h2", {}, "Summary"), stored(summary)),
      ),
    turns.slice(compacted),
  );
}

function notes(page, item, previous) {
  const isSameDay = previous && day(previous.occurred_at) === day(item.occurred_at);
  const isReply = item.message.role === "assistant" && item.seq !== null;
  const href = page.href("conversation", { message: item.message_id });
  return [
    h("a.permalink.pinned", { href, title: "Link to this turn" }, item.seq === null ? "Link" : `#${number(item.seq)}`),
    time(item.occurred_at, isSameDay ? clock : minute),
    isReply && h("a.pinned", { href: page.href("prompt", { session: item.session_id, seq: item.seq }) }, "Prompt"),
    item.erased ? badge("Erased", "bad") : eraseLink(page, "message_ids", item.message_id),
  ];
}

function handoffCard(handoff) {
  if (!handoff) return empty("No handoff", "It went with a message that it was made from.");
  const part = (title, text) => text && h("div.lines", {}, h("h3.caption", {}, title), stored(text));
  const lastTurns = bubbles(handoff.last_turns.map((item) => item.message));
  return h(
    "section.card.handoff.stack",
    { "aria-label": "Handoff" },
    h("div.meta", {}, h("h2", {}, "Handoff"), h("span", {}, "left for the next session on ", time(handoff.closed_at))),
    part("Notes", handoff.notes),
    part("Summary", handoff.summary),
    h("details", {}, h("summary", {}, `Last ${count(lastTurns.length, "turn")}`), h("div.chat", {}, lastTurns)),
  );
}
