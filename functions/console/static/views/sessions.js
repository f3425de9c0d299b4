import { h } from "../lib/dom.js";
import { badge, figures, heading, link, name, table, time } from "../parts/content.js";
import { paged } from "../parts/pager.js";
import { empty } from "../parts/states.js";

export function sessions(page) {
  const columns = {
    Session: (session) => link(name(session.session_id), page.href("conversation", { session: session.session_id })),
    Agent: (session) => session.agent_id && name(session.agent_id),
    Messages: figures((session) => session.message_count),
    State: (session) => h("div.meta", {}, sessionBadges(session)),
    "Last active (UTC)": (session) => time(session.updated_at),
  };
  const list = paged(
    page,
    (paging) => page.call("list_sessions", paging),
    (answer) =>
      answer.sessions.length
        ? table(answer.sessions, columns)
        : empty("No sessions", "A session starts with the first turn that is added with a session_id."),
  );
  return [heading("Sessions", "This actor's conversations, latest first."), list.element];
}

export function sessionBadges(session) {
  return [
    session.closed_at ? badge("Ended") : badge("Open", "good"),
    session.compacted_through_seq !== null && badge("Compacted", "violet"),
  ];
}
