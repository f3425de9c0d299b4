import { h } from "../lib/dom.js";
import { minute } from "../lib/format.js";
import { badge, deletedCounts, heading, name, stored, table, time, whose } from "../parts/content.js";
import { paged } from "../parts/pager.js";
import { empty } from "../parts/states.js";

const SHOWN_HASH_CHARACTERS = 8;
const SELECTED = {
  ids: "Chosen memories",
  message_ids: "Chosen messages",
  event_ids: "Chosen events",
  document_ids: "Chosen documents",
  filter: "Messages with certain metadata",
  contains: "Whatever contained a text",
  since: "Messages in a period",
  before: "Messages in a period",
  all: "Everything",
  namespace: "The whole namespace",
  retention: "Messages past their retention",
};

export function deletions(page) {
  const columns = {
    State: ({ state }) => (state === "DONE" ? badge("Done", "good") : badge("Pending", "blue")),
    Erased: (deletion) => [
      scopeInWords(deletion),
      h("p.meta", {}, deletedCounts(deletion.deleted).join(", ") || "No stored items"),
    ],
    Reason: ({ reason, deletion_id }) =>
      h("div.lines", {}, reason && stored(reason), h("p.meta", {}, name(deletion_id))),
    "Actor hash": ({ actor_hash }) => actor_hash && name(actor_hash.slice(0, SHOWN_HASH_CHARACTERS)),
    Key: ({ key_id }) => key_id && name(key_id),
    "Asked (UTC)": (deletion) => time(deletion.created_at),
  };
  const list = paged(
    page,
    (paging) => page.call("list_deletions", paging),
    (answer) =>
      answer.deletions.length
        ? table(answer.deletions, columns)
        : empty("No deletions", "Each erasure is logged here."),
  );
  list.watch(page.left);
  return [heading("Deletions", ["Who erased how much, and why. It holds no erased text. ", whose(page)]), list.element];
}

function scopeInWords({ selector, scope, actor_hash }) {
  const selected = SELECTED[selector] ?? selector;
  if (!scope) return actor_hash ? `${selected} (scope not recorded)` : selected;
  const { since, before, one_session, one_agent } = scope;
  const period = [since && `from ${minute(since)}`, before && `before ${minute(before)}`].filter(Boolean);
  const limits = [one_session && "in one session", one_agent && "with one agent"].filter(Boolean);
  if (selector === "all" && !limits.length) return "The whole actor";
  return [period.length ? `Messages ${period.join(" and ")}` : selected, ...limits].join(" ");
}
