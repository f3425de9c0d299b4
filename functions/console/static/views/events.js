import { h } from "../lib/dom.js";
import { count, label, second } from "../lib/format.js";
import { go } from "../lib/route.js";
import {
  STATUS_TONES,
  figures,
  heading,
  link,
  name,
  statusBadge,
  stored,
  table,
  time,
  whose,
} from "../parts/content.js";
import { actionForm, ask, button, field, select, submit } from "../parts/forms.js";
import { paged } from "../parts/pager.js";
import { rebuild } from "../parts/rebuild.js";
import { empty, toast } from "../parts/states.js";

const STATUSES = [["", "Any"], ...Object.keys(STATUS_TONES).map((status) => [status, label(status)])];
const DROPPED = {
  malformed: "the model's answer for it could not be read",
  no_quotation: "the model quoted no words of the user for it",
  not_a_fact: "it was a question, a label or otherwise no fact",
  unsupported: "the quoted words do not say it",
  read_back: "it came from the assistant or the record, not from the user",
  secret: "it held a password or another secret",
  retracted: "it had been retracted before",
};

export function events(page) {
  const { status } = page.params;
  const onchange = ({ target }) => go(page.href("events", { status: target.value }));

  async function retry(id) {
    toast(retryInWords(await page.call("retry", { id, actor_id: undefined })));
  }

  const retryOne = (event) =>
    actionForm("form", () => retry(event.event_id).then(list.reload), submit("Retry", "plain"));
  const retryAll = () =>
    ask(
      page,
      { title: "Retry every failed or waiting event?", confirm: "Retry", act: () => retry(), done: list.reload },
      h("p", {}, "This covers all actors of ", name(page.namespace), ", and may call its models again."),
    );

  const columns = {
    Status: (event) => statusBadge(event.status),
    Event: (event) =>
      h(
        "div.lines",
        {},
        origin(page, event),
        h("p.meta", {}, name(event.event_id)),
        Object.entries(event.dropped_reasons).map(dropped),
        event.error && stored(`${label(event.stage ?? "error")}: ${event.error}`, "p.error"),
        event.next_attempt_at && h("p.meta", {}, "Next attempt", time(event.next_attempt_at, second), "UTC"),
        (event.status === "FAILED" || event.next_attempt_at) && page.can("admin") && retryOne(event),
      ),
    Memories: figures((event) => event.memory_count),
    Attempts: figures((event) => event.attempts),
    "Model tokens": figures(({ usage }) => usage.input_tokens + usage.output_tokens),
    "Added (UTC)": (event) => time(event.created_at),
  };
  const list = paged(
    page,
    (paging) => page.call("status", { status, ...paging }),
    (answer) =>
      answer.events.length
        ? table(answer.events, columns)
        : empty(status ? "No events have that status" : "No events", "Each call of add is one event."),
  );
  list.watch(page.left);
  const index = page.can("admin") ? rebuild(page) : null;
  return [
    heading(
      "Events",
      ["What became of each call of add, as it happens. ", whose(page)],
      index && h("div.buttons", {}, index.start, button("Retry all", retryAll, "plain")),
    ),
    index?.progress,
    h("div.toolbar", {}, field("Status", select("status", status, STATUSES, { onchange }))),
    list.element,
  ];
}

function retryInWords({ retried, released }) {
  const queued = retried > 0 && `Queued ${count(retried, "failed event")} again.`;
  const freed = released > 0 && `Ended the wait of ${count(released, "event")}. The next attempt is now.`;
  return [queued, freed].filter(Boolean).join(" ") || "No event had failed, and none was waiting.";
}

function dropped([reason, times]) {
  const text =
    reason === "supersession"
      ? `Refused ${count(times, "claim")} that one fact ends another, and kept both.`
      : `Dropped ${count(times, "fact")}: ${DROPPED[reason] ?? label(reason)}.`;
  return h("p.dropped", {}, text);
}

function origin(page, { actor_id: actor, session_id: session }) {
  if (actor === null) return h("p.meta", {}, "An erased actor");
  return h(
    "p",
    {},
    name(actor),
    session && [" in ", link(name(session), page.href("conversation", { actor, session }))],
  );
}
